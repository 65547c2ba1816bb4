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
    };
    return &backend;
}
