#include "backends/cuda/toolkit.h"
#include "backends/list.h"

const gp_backend *gp_cuda_backend(void) {
    static const gp_backend backend = {
        .name = "cuda",
        .title = "CUDA",
        .vendor = "nvidia",
        .vendor_title = "NVIDIA",
        .vendor_id = 0x10de,
        .code = &gp_cuda_code,
        .builder = &gp_cuda_builder,
    };
    return &backend;
}
