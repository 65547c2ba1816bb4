#include "backends/hip/toolkit.h"
#include "backends/list.h"

#include "backends/hip/detect.h"

const gp_backend *gp_hip_backend(void) {
    static const gp_backend backend = {
        .name = "hip",
        .title = "HIP",
        .vendor = "amd",
        .vendor_title = "AMD",
        .vendor_id = GP_AMD_ID,
        .detector = gp_hip_detector,
        .code = &gp_hip_code,
        .builder = gp_hip_builder,
    };
    return &backend;
}
