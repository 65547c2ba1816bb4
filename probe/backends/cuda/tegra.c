/* Jetson and other Tegra boards, whose GPU is not on PCI. */
#include "backends/cuda/detect.h"

#include "base/number.h"
#include "sources/system_files.h"

/* Docker hides the device tree, but not this. The ids are those of Linux's soc/tegra/fuse.h. */
static int64_t chip_of_soc_id(int64_t id) {
    static const int chips[][2] = {{0x40, 124}, {0x21, 210}, {0x18, 186},
                                   {0x19, 194}, {0x23, 234}, {0x26, 264}};
    for (size_t i = 0; i < GP_COUNT(chips); i++)
        if (chips[i][0] == id)
            return chips[i][1];
    return GP_UNKNOWN;
}

void gp_cuda_read_tegra(gp_evidence *evidence, gp_cuda_evidence *own) {
    gp_context *context = evidence->context;
    const gp_settings *settings = evidence->settings;
    const char *compatible =
        gp_system_lines(context, settings, "/proc/device-tree/compatible", "nvidia,tegra");
    if (!compatible) /* Containers mask the path above. */
        compatible = gp_system_lines(context, settings, "/sys/firmware/devicetree/base/compatible",
                                     "nvidia,tegra");
    const char *chip = gp_labelled_value(context, compatible, "nvidia,tegra");
    int64_t number = chip ? gp_read_digits(&chip, 10, 4) : GP_UNKNOWN;
    own->tegra = chip || gp_system_has(context, settings, "/etc/nv_tegra_release") ||
                 gp_equal(gp_system_text(context, settings, "/sys/devices/soc0/family"), "Tegra") ||
                 gp_system_has(context, settings, "/dev/nvgpu") ||
                 gp_system_has(context, settings, "/dev/nvhost-gpu");
    if (!own->tegra)
        return;
    if (number == GP_UNKNOWN)
        number = chip_of_soc_id(
            gp_parse_decimal(gp_system_text(context, settings, "/sys/devices/soc0/soc_id")));
    gp_log(context, "tegra: a Tegra board, chip %" PRId64, number);
    gp_sighting seen = gp_sighting_new("tegra", GP_UNKNOWN);
    seen.vendor_id = GP_NVIDIA_ID;
    seen.kind = "integrated";
    seen.capability = gp_capability_of_tegra(number);
    GP_APPEND(context, &evidence->sightings, seen);
}
