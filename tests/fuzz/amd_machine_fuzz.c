/* KFD's topology, the variables that steer AMD's runtime, and its answer, through to the verdict.
 */
#include "report_properties.h"

#define NODES "root/sys/devices/virtual/kfd/kfd/topology/nodes/"

static void examine(gp_context *context, const gp_text *input) {
    static const char *const files[] = {NODES "1/properties", NODES "2/properties", "root/dev/kfd",
                                        "root/dev/dri/renderD128"};
    static const char *const variables[] = {"HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                                            "HSA_OVERRIDE_GFX_VERSION"};
    size_t offset = 0;
    for (size_t i = 0; i < GP_COUNT(files); i++)
        lay_out(context, files[i], next_part(input, &offset));
    for (size_t i = 0; i < GP_COUNT(variables); i++) {
        const char *part = next_part(input, &offset).data; /* "=value", or else it is unset. */
        PROPERTY(!(*part == '=' ? setenv(variables[i], part + 1, 1) : unsetenv(variables[i])));
    }
    gp_backend_id hip = gp_backend_named("hip");
    gp_settings settings = {.sysroot = "root", .timeout_ms = 1000};
    gp_probe probe = probe_after(context, &settings, hip, next_part(input, &offset).data);
    gp_report report = gp_probe_finish(&probe);
    check_verdict(context, &report, hip);
    PROPERTY(gp_report_usable_count(&report, hip) <= probe.items->driver.devices.count);

    /* No two GPUs have one index, and the list never makes more of them than it has entries. */
    gp_strings indices = {0};
    for (size_t i = 0; i < report.devices.count; i++)
        if (report.devices.items[i].uses[hip].usable)
            gp_strings_add_new(
                context, &indices,
                gp_format(context, "%" PRId64, report.devices.items[i].uses[hip].index));
    PROPERTY(indices.count == gp_report_usable_count(&report, hip));
    const char *list = getenv(variables[0]);
    PROPERTY(!list || indices.count <= gp_split(context, list, ",").count);
}
