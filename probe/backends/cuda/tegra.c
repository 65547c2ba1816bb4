/* Jetson and other Tegra boards, whose GPU is not on PCI. */
#include "backends/cuda/detect.h"

#include "base/number.h"
#include "sources/system_files.h"

void gp_cuda_read_tegra(gp_evidence *evidence, gp_cuda_evidence *own) {
    gp_context *context = evidence->context;
    const gp_settings *settings = evidence->settings;
    const char *compatible = gp_system_text(context, settings, "/proc/device-tree/compatible");
    if (!compatible) /* Containers mask the path above. */
        compatible = gp_system_text(context, settings, "/sys/firmware/devicetree/base/compatible");
    const char *chip = gp_labelled_value(context, compatible, "nvidia,tegra");
    int64_t number = chip ? gp_read_digits(&chip, 10, 4) : GP_UNKNOWN;
    own->tegra = chip || gp_system_has(context, settings, "/etc/nv_tegra_release") ||
                 gp_equal(gp_system_text(context, settings, "/sys/devices/soc0/family"), "Tegra") ||
                 gp_system_has(context, settings, "/dev/nvgpu") ||
                 gp_system_has(context, settings, "/dev/nvhost-gpu");
    if (!own->tegra)
        return;
    gp_log(context, "tegra: a Tegra board, chip %" PRId64, number);
    gp_sighting seen = gp_sighting_new("tegra", GP_UNKNOWN);
    seen.vendor_id = GP_NVIDIA_ID;
    seen.kind = "integrated";
    seen.capability = gp_capability_of_tegra(number);
    GP_APPEND(context, &evidence->sightings, seen);
}
