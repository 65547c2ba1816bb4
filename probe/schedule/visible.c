#include "schedule/visible.h"

#include <string.h>

static bool is_mig_instance(const gp_report *report, const gp_device *device) {
    if (gp_contains(device->name, " MIG "))
        return true;
    for (size_t i = 0; i < report->devices.count && device->pci_bus_id; i++) {
        const gp_device *other = &report->devices.items[i];
        if (other != device && other->cuda_index != GP_UNKNOWN &&
            gp_equal(other->pci_bus_id, device->pci_bus_id))
            return true;
    }
    return false;
}

gp_strings gp_visible_names(gp_context *context, const gp_report *report, const char *outer,
                            bool any_order) {
    /* A new list replaces the outer one, so it must use the outer one's names. */
    gp_strings listed = gp_split(context, outer, "," GP_SPACE), names = {0};
    /* An index in the list counts whole GPUs, whereas CUDA's own indices count instances. */
    bool indices_mislead = any_order;
    for (size_t i = 0; i < report->devices.count; i++) {
        const gp_device *device = &report->devices.items[i];
        if (device->cuda_index == GP_UNKNOWN)
            continue;
        indices_mislead = indices_mislead || is_mig_instance(report, device);
        while ((int64_t)names.count <= device->cuda_index) /* A device that failed leaves a gap. */
            gp_strings_add(context, &names,
                           names.count < listed.count ? listed.items[names.count]
                                                      : gp_format(context, "%zu", names.count));
    }
    for (size_t i = 0; i < report->devices.count && indices_mislead; i++) {
        const gp_device *device = &report->devices.items[i];
        if ((size_t)device->cuda_index >= names.count || !gp_is_uuid(device->uuid))
            continue;
        const char **name = &names.items[device->cuda_index];
        /* Before CUDA 11.4 the driver gives an instance its GPU's UUID: the list knows better. */
        if (gp_starts_with(*name, "MIG-") && listed.count >= names.count)
            continue;
        *name = is_mig_instance(report, device)
                    ? gp_format(context, "MIG-%s", device->uuid + strlen("GPU-"))
                    : device->uuid;
    }
    return names;
}

bool gp_sets_device_order(gp_strings words) {
    for (size_t i = 0; i < words.count; i++)
        if (gp_contains(words.items[i], "CUDA_DEVICE_ORDER="))
            return true;
    return false;
}
