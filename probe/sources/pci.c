#include "sources/pci.h"

#include "base/number.h"
#include "sources/system_files.h"

#include <stdio.h>

/* Allocates nothing: it runs for every function of the machine. */
static int64_t read_pci_number(const char *folder, const char *entry, const char *file,
                               int64_t largest) {
    char path[GP_PATH_SIZE], text[32];
    if (snprintf(path, sizeof path, "%s/%s/%s", folder, entry, file) >= (int)sizeof path ||
        gp_file_read_start(path, text, sizeof text) < 0)
        return GP_UNKNOWN;
    int64_t number = gp_parse_hex(text);
    return number <= largest ? number : GP_UNKNOWN;
}

bool gp_pci_function_read(gp_context *context, const char *folder, gp_sighting *sighting) {
    sighting->vendor_id = read_pci_number(folder, ".", "vendor", 0xffff);
    if (sighting->vendor_id == GP_UNKNOWN)
        return false;
    sighting->device_id = read_pci_number(folder, ".", "device", 0xffff);
    const char *driver = gp_link_read(context, gp_path_join(context, folder, "driver"));
    sighting->kernel_driver = driver ? gp_path_name(driver) : NULL;
    if (sighting->pci_class == GP_UNKNOWN)
        sighting->pci_class = read_pci_number(folder, ".", "class", 0xffffff);
    return true;
}

static bool may_be_of_a_gpu(int64_t pci_class) {
    return pci_class >> 16 == GP_PCI_VGA >> 8 || pci_class >> 16 == GP_PCI_ACCELERATOR >> 8 ||
           pci_class >> 8 == GP_PCI_OTHER_BRIDGE;
}

bool gp_read_pci(gp_context *context, const gp_settings *settings, gp_sightings *sightings) {
    bool listed = false;
    const char *folder = gp_system_path(context, settings, "/sys/bus/pci/devices");
    gp_strings names = gp_folder_list_sorted(context, folder);
    gp_log(context, "pci: %zu functions in %s", names.count, folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        gp_sighting seen = gp_sighting_new("pci", gp_pci_address_parse(name));
        seen.pci_class = read_pci_number(folder, name, "class", 0xffffff);
        if (seen.address == GP_UNKNOWN || seen.pci_class == GP_UNKNOWN) {
            gp_log(context, "pci: skipped %s: no readable address and class", name);
            continue;
        }
        listed = true;
        if (!may_be_of_a_gpu(seen.pci_class) ||
            !gp_pci_function_read(context, gp_path_join(context, folder, name), &seen))
            continue;
        gp_log(context, "pci: %s is %04x:%04x, class %06x, driver %s", name,
               (unsigned)seen.vendor_id, (unsigned)seen.device_id, (unsigned)seen.pci_class,
               gp_or(seen.kernel_driver, "none"));
        GP_APPEND(context, sightings, seen);
    }
    return listed;
}
