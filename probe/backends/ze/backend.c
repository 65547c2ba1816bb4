#include "backends/list.h"

const gp_backend *gp_ze_backend(void) {
    static const gp_backend backend = {
        .name = "ze",
        .title = "Level Zero",
        .vendor = "intel",
        .vendor_title = "Intel",
        .vendor_id = 0x8086,
    };
    return &backend;
}
