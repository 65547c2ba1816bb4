#include "square.h"

#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif

__global__ void square(int *number) {
    *number *= *number;
}

const char *square_on_gpu(int *number) {
    int *copy = nullptr;
    GPU(Error_t) error = GPU(Malloc)(&copy, sizeof *copy);
    if (error)
        return GPU(GetErrorString)(error);
    error = GPU(Memcpy)(copy, number, sizeof *copy, GPU(MemcpyHostToDevice));
    if (!error) {
        square<<<1, 1>>>(copy);
        error = GPU(GetLastError)();
    }
    if (!error)
        error = GPU(Memcpy)(number, copy, sizeof *copy, GPU(MemcpyDeviceToHost));
    (void)GPU(Free)(copy);
    return error ? GPU(GetErrorString)(error) : nullptr;
}
