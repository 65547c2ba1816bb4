// Compiles only if backends/cuda/cuda_api.h agrees with the toolkit's cuda.h.
#include "backends/cuda/detect/cuda_api.h"

#include <cuda.h>
#include <cudaTypedefs.h>
#include <type_traits>

// cuda.h's types as GpuProbe declares them, where the layouts are the same.
template <class T, bool = std::is_enum<T>::value> struct plain { using type = T; };
template <class T> struct plain<T, true> {
    static_assert(sizeof(T) == sizeof(int), "an enumeration is passed as an int");
    using type = int;
};
template <class T> struct plain<T *, false> { using type = typename plain<T>::type *; };
template <> struct plain<CUctx_st, false> { using type = void; };
template <> struct plain<CUmod_st, false> { using type = void; };
template <> struct plain<CUfunc_st, false> { using type = void; };
template <> struct plain<CUstream_st, false> { using type = void; };
template <> struct plain<CUuuid, false> {
    static_assert(sizeof(CUuuid) == sizeof(gp_cuda_uuid), "the UUID's size");
    using type = gp_cuda_uuid;
};
template <class Result, class... Parameters> struct plain<Result(Parameters...), false> {
    using type = typename plain<Result>::type(typename plain<Parameters>::type...);
};

// CUDA 13 declares this version only by its type.
#if CUDA_VERSION >= 13000
extern "C" std::remove_pointer<PFN_cuCtxCreate_v3020>::type cuCtxCreate_v2;
#endif

#define CHECK_FUNCTION(name, required, parameters)                                                 \
    static_assert(std::is_same<plain<decltype(name)>::type, int parameters>::value, #name);
#define CHECK_ATTRIBUTE(name, number) static_assert(CU_DEVICE_ATTRIBUTE_##name == (number), #name);
#define CHECK_ERROR(name, code) static_assert(CUDA_ERROR_##name == (code), #name);

GP_CUDA_FUNCTIONS(CHECK_FUNCTION)
GP_CUDA_ATTRIBUTES(CHECK_ATTRIBUTE)
GP_CUDA_ERRORS(CHECK_ERROR)
static_assert(int{CUDA_SUCCESS} == int{GP_CUDA_SUCCESS}, "success");
static_assert(int{CU_COMPUTEMODE_PROHIBITED} == int{GP_CUDA_COMPUTEMODE_PROHIBITED}, "prohibited");
