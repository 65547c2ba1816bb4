/* The part of the CUDA Driver API that GpuProbe calls. tests/programs/cuda_api.cpp holds every
 * entry here against the toolkit's cuda.h. */
#ifndef GP_BACKENDS_CUDA_DETECT_CUDA_API_H
#define GP_BACKENDS_CUDA_DETECT_CUDA_API_H

#include "base/compiler.h"

#if defined(_WIN32) && !defined(_WIN64)
#define GP_CUDA_CALL __stdcall
#else
#define GP_CUDA_CALL
#endif

typedef struct {
    unsigned char bytes[16];
} gp_cuda_uuid;

#if UINTPTR_MAX > UINT32_MAX
typedef unsigned long long gp_cuda_pointer;
#else
typedef unsigned gp_cuda_pointer;
#endif

/* X(symbol, required, parameters). Each returns an error code. Only what the oldest drivers have
 * is required. The memory calls without _v2 count in 32 bits. */
#define GP_CUDA_FUNCTIONS(X)                                                                       \
    X(cuInit, true, (unsigned))                                                                    \
    X(cuDeviceGetCount, true, (int *))                                                             \
    X(cuDeviceGet, true, (int *, int))                                                             \
    X(cuDriverGetVersion, false, (int *))                                                          \
    X(cuGetErrorName, false, (int, const char **))                                                 \
    X(cuDeviceGetName, false, (char *, int, int))                                                  \
    X(cuDeviceGetAttribute, false, (int *, int, int))                                              \
    X(cuDeviceComputeCapability, false, (int *, int *, int))                                       \
    X(cuDeviceGetPCIBusId, false, (char *, int, int))                                              \
    X(cuDeviceGetUuid, false, (gp_cuda_uuid *, int))                                               \
    X(cuDeviceGetUuid_v2, false, (gp_cuda_uuid *, int))                                            \
    X(cuDeviceTotalMem_v2, false, (size_t *, int))                                                 \
    X(cuCtxCreate_v2, false, (void **, unsigned, int))                                             \
    X(cuCtxDestroy_v2, false, (void *))                                                            \
    X(cuMemGetInfo_v2, false, (size_t *, size_t *))                                                \
    X(cuModuleLoadData, false, (void **, const void *))                                            \
    X(cuModuleGetFunction, false, (void **, void *, const char *))                                 \
    X(cuMemAlloc_v2, false, (gp_cuda_pointer *, size_t))                                           \
    X(cuMemcpyHtoD_v2, false, (gp_cuda_pointer, const void *, size_t))                             \
    X(cuMemcpyDtoH_v2, false, (void *, gp_cuda_pointer, size_t))                                   \
    X(cuLaunchKernel, false,                                                                       \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,       \
       void **, void **))                                                                          \
    X(cuStreamSynchronize, false, (void *))

/* X(name after CU_DEVICE_ATTRIBUTE_, number) */
#define GP_CUDA_ATTRIBUTES(X)                                                                      \
    X(CLOCK_RATE, 13)                                                                              \
    X(MULTIPROCESSOR_COUNT, 16)                                                                    \
    X(INTEGRATED, 18)                                                                              \
    X(COMPUTE_MODE, 20)                                                                            \
    X(PCI_BUS_ID, 33)                                                                              \
    X(PCI_DEVICE_ID, 34)                                                                           \
    X(MEMORY_CLOCK_RATE, 36)                                                                       \
    X(MAX_THREADS_PER_MULTIPROCESSOR, 39)                                                          \
    X(PCI_DOMAIN_ID, 50)                                                                           \
    X(COMPUTE_CAPABILITY_MAJOR, 75)                                                                \
    X(COMPUTE_CAPABILITY_MINOR, 76)

/* X(name after CUDA_ERROR_, code), for stubs and old drivers, which cannot name their errors. */
#define GP_CUDA_ERRORS(X)                                                                          \
    X(INVALID_VALUE, 1)                                                                            \
    X(OUT_OF_MEMORY, 2)                                                                            \
    X(NOT_INITIALIZED, 3)                                                                          \
    X(DEINITIALIZED, 4)                                                                            \
    X(STUB_LIBRARY, 34)                                                                            \
    X(DEVICE_UNAVAILABLE, 46)                                                                      \
    X(NO_DEVICE, 100)                                                                              \
    X(INVALID_DEVICE, 101)                                                                         \
    X(DEVICE_NOT_LICENSED, 102)                                                                    \
    X(ECC_UNCORRECTABLE, 214)                                                                      \
    X(INVALID_PTX, 218)                                                                            \
    X(JIT_COMPILER_NOT_FOUND, 221)                                                                 \
    X(UNSUPPORTED_PTX_VERSION, 222)                                                                \
    X(JIT_COMPILATION_DISABLED, 223)                                                               \
    X(SHARED_OBJECT_SYMBOL_NOT_FOUND, 302)                                                         \
    X(SHARED_OBJECT_INIT_FAILED, 303)                                                              \
    X(OPERATING_SYSTEM, 304)                                                                       \
    X(NOT_FOUND, 500)                                                                              \
    X(ILLEGAL_ADDRESS, 700)                                                                        \
    X(LAUNCH_FAILED, 719)                                                                          \
    X(NOT_PERMITTED, 800)                                                                          \
    X(NOT_SUPPORTED, 801)                                                                          \
    X(SYSTEM_NOT_READY, 802)                                                                       \
    X(SYSTEM_DRIVER_MISMATCH, 803)                                                                 \
    X(COMPAT_NOT_SUPPORTED_ON_DEVICE, 804)                                                         \
    X(MPS_CONNECTION_FAILED, 805)                                                                  \
    X(MPS_RPC_FAILURE, 806)                                                                        \
    X(MPS_SERVER_NOT_READY, 807)                                                                   \
    X(UNKNOWN, 999)

#define GP_CUDA_ATTRIBUTE_CONSTANT(name, number) GP_CUDA_##name = (number),
#define GP_CUDA_ERROR_CONSTANT(name, code) GP_CUDA_ERROR_##name = (code),
enum { GP_CUDA_ATTRIBUTES(GP_CUDA_ATTRIBUTE_CONSTANT) GP_CUDA_ATTRIBUTE_LIMIT };
enum { GP_CUDA_ERRORS(GP_CUDA_ERROR_CONSTANT) GP_CUDA_SUCCESS = 0 };
enum { GP_CUDA_COMPUTEMODE_PROHIBITED = 2 };

#endif
