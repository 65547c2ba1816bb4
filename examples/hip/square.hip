#include "square.h"

#include <hip/hip_runtime.h>

__global__ void square(int *number) {
    *number *= *number;
}

const char *square_on_gpu(int *number) {
    int *copy = nullptr;
    hipError_t error = hipMalloc(&copy, sizeof *copy);
    if (error)
        return hipGetErrorString(error);
    error = hipMemcpy(copy, number, sizeof *copy, hipMemcpyHostToDevice);
    if (!error) {
        square<<<1, 1>>>(copy);
        error = hipGetLastError();
    }
    if (!error)
        error = hipMemcpy(number, copy, sizeof *copy, hipMemcpyDeviceToHost);
    (void)hipFree(copy);
    return error ? hipGetErrorString(error) : nullptr;
}
