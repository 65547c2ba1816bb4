#include "backends/list.h"
#include "backends/ze/ze.h"

const gp_backend *gp_ze_backend(void) {
    static const gp_backend backend = {
        .name = "ze",
        .title = "Level Zero",
        .vendor = "intel",
        .vendor_title = "Intel",
        .vendor_id = GP_INTEL_ID,
        .detector = gp_ze_detector,
        .builder = gp_ze_builder,
    };
    return &backend;
}
