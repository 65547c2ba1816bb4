#include "backends/list.h"

const gp_backend *gp_hip_backend(void) {
    static const gp_backend backend = {
        .name = "hip",
        .title = "HIP",
        .vendor = "amd",
        .vendor_title = "AMD",
        .vendor_id = 0x1002,
    };
    return &backend;
}
