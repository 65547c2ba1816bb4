#include "sources/sighting.h"

gp_sighting gp_sighting_new(const char *source, int64_t address) {
    gp_sighting sighting = {.source = source, .address = address};
    sighting.vendor_id = sighting.device_id = sighting.pci_class = GP_UNKNOWN;
    sighting.drm_card = sighting.capability = GP_UNKNOWN;
    return sighting;
}

const gp_sighting *gp_sighting_at(const gp_sightings *seen, int64_t vendor_id, int64_t address) {
    for (size_t i = 0; i < seen->count; i++)
        if (seen->items[i].vendor_id == vendor_id && seen->items[i].address == address)
            return &seen->items[i];
    return NULL;
}
