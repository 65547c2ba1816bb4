#include "sources/pci.h"

#include "base/number.h"
#include "sources/system_files.h"

static int64_t address_of_card(gp_context *context, const gp_settings *settings,
                               const char *device) {
    int64_t address = gp_pci_address_parse(gp_system_link(context, settings, device));
    if (address != GP_UNKNOWN)
        return address;
    const char *uevent = gp_system_lines(context, settings, gp_path_join(context, device, "uevent"),
                                         "PCI_SLOT_NAME=");
    return gp_pci_address_parse(gp_labelled_value(context, uevent, "PCI_SLOT_NAME="));
}

void gp_read_drm(gp_context *context, const gp_settings *settings, gp_sightings *sightings) {
    gp_settings unrecorded = gp_without_recording(settings);
    gp_strings names = gp_system_list(context, &unrecorded, "/sys/class/drm", "card");
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *number = name;
        if (!gp_skip(&number, "card") || gp_parse_decimal(number) == GP_UNKNOWN)
            continue; /* A connector or a render node. */
        const char *device = gp_format(context, "/sys/class/drm/%s/device", name);
        gp_sighting seen = gp_sighting_new("drm", address_of_card(context, settings, device));
        seen.drm_card = gp_parse_decimal(number);
        if (seen.address == GP_UNKNOWN || !gp_pci_function_read(context, settings, device, &seen)) {
            gp_log(context, "drm: skipped %s: not a readable, physical PCI function", name);
            continue;
        }
        gp_log(context, "drm: %s is %s", name, gp_pci_address_text(context, seen.address));
        GP_APPEND(context, sightings, seen);
    }
}
