#include "backends/cuda/toolkit/toolkit.h"
#include "backends/list.h"

#include "backends/cuda/detect/detect.h"

const gp_backend *gp_cuda_backend(void) {
    static const gp_backend backend = {
        .name = "cuda",
        .title = "CUDA",
        .vendor = "nvidia",
        .vendor_title = "NVIDIA",
        .vendor_id = GP_NVIDIA_ID,
        .detector = gp_cuda_detector,
        .code = &gp_cuda_code,
        .builder = gp_cuda_builder,
    };
    return &backend;
}
