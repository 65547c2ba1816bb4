#include "sources/pci.h"

#include "base/number.h"
#include "sources/system_files.h"

#include <stdio.h>

#define PCI_FUNCTIONS "/sys/bus/pci/devices"

static int64_t read_pci_number(gp_context *context, const gp_settings *settings, const char *folder,
                               const char *file, int64_t largest) {
    int64_t number =
        gp_parse_hex(gp_system_text(context, settings, gp_path_join(context, folder, file)));
    return number <= largest ? number : GP_UNKNOWN;
}

bool gp_pci_function_read(gp_context *context, const gp_settings *settings, const char *folder,
                          gp_sighting *sighting) {
    sighting->pci_class = read_pci_number(context, settings, folder, "class", 0xffffff);
    sighting->vendor_id = read_pci_number(context, settings, folder, "vendor", 0xffff);
    sighting->device_id = read_pci_number(context, settings, folder, "device", 0xffff);
    sighting->kernel_driver =
        gp_system_link(context, settings, gp_path_join(context, folder, "driver"));
    return sighting->vendor_id != GP_UNKNOWN &&
           !gp_system_link(context, settings, gp_path_join(context, folder, "physfn"));
}

static bool may_be_of_a_gpu(int64_t pci_class) {
    return pci_class >> 16 == GP_PCI_VGA >> 8 || pci_class >> 16 == GP_PCI_ACCELERATOR >> 8 ||
           pci_class >> 8 == GP_PCI_OTHER_BRIDGE;
}

/* Allocates nothing: it runs for every function of the machine. */
static bool is_plainly_no_gpu(const char *real_folder, const char *name) {
    char path[GP_PATH_SIZE], text[32];
    return snprintf(path, sizeof path, "%s/%s/class", real_folder, name) < (int)sizeof path &&
           gp_file_read_start(path, text, sizeof text) >= 0 && gp_parse_hex(text) != GP_UNKNOWN &&
           !may_be_of_a_gpu(gp_parse_hex(text));
}

bool gp_read_pci(gp_context *context, const gp_settings *settings, gp_sightings *sightings) {
    bool listed = false;
    /* A server has hundreds of functions. A capture gets those that matter, and one other. */
    gp_settings unrecorded = gp_without_recording(settings);
    gp_strings names = gp_system_list(context, &unrecorded, PCI_FUNCTIONS, "");
    const char *real_folder = gp_system_path(context, settings, PCI_FUNCTIONS);
    gp_log(context, "pci: %zu functions in " PCI_FUNCTIONS, names.count);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (listed && !gp_is_replayed(settings->capture) && is_plainly_no_gpu(real_folder, name))
            continue;
        const char *folder = gp_path_join(context, PCI_FUNCTIONS, name);
        gp_sighting seen = gp_sighting_new("pci", gp_pci_address_parse(name));
        seen.pci_class = read_pci_number(context, settings, folder, "class", 0xffffff);
        if (seen.address == GP_UNKNOWN || seen.pci_class == GP_UNKNOWN) {
            gp_log(context, "pci: skipped %s: no readable address and class", name);
            continue;
        }
        listed = true;
        if (!may_be_of_a_gpu(seen.pci_class) ||
            !gp_pci_function_read(context, settings, folder, &seen))
            continue;
        gp_log(context, "pci: %s is %04x:%04x, class %06x, driver %s", name,
               (unsigned)seen.vendor_id, (unsigned)seen.device_id, (unsigned)seen.pci_class,
               gp_or(seen.kernel_driver, "none"));
        GP_APPEND(context, sightings, seen);
    }
    return listed;
}
