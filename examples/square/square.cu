#include "square.h"

static __global__ void square_kernel(float *values, size_t count) {
    for (size_t i = threadIdx.x; i < count; i += blockDim.x)
        values[i] *= values[i];
}

const char *square_on_gpu(float *values, size_t count) {
    const size_t size = count * sizeof *values;
    float *copy = nullptr;
    cudaError_t error = cudaMalloc(&copy, size);
    if (error == cudaSuccess)
        error = cudaMemcpy(copy, values, size, cudaMemcpyHostToDevice);
    if (error == cudaSuccess) {
        square_kernel<<<1, 256>>>(copy, count);
        error = cudaGetLastError();
    }
    if (error == cudaSuccess)
        error = cudaMemcpy(values, copy, size, cudaMemcpyDeviceToHost);
    cudaFree(copy);
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
