#ifndef GP_SOURCES_SIGHTING_H
#define GP_SOURCES_SIGHTING_H

#include "sources/pci_address.h"
#include "sources/settings.h"

#define GP_MAX_DEVICES 4096
#define GP_NAME_SIZE 256

/* One source's view of something that may be a GPU. */
typedef struct {
    const char *source; /* As a report names it. */
    int64_t address, vendor_id, device_id, pci_class, drm_card, capability;
    const char *kernel_driver, *name, *uuid, *kind, *architecture;
} gp_sighting;

typedef struct {
    gp_sighting *items;
    size_t count;
} gp_sightings;

/* The classes of PCI functions that are sighted, without their last byte. */
enum {
    GP_PCI_VGA = 0x0300,
    GP_PCI_3D = 0x0302,
    GP_PCI_DISPLAY = 0x0380,
    GP_PCI_OTHER_BRIDGE = 0x0680, /* Such as a switch between GPUs. */
    GP_PCI_ACCELERATOR = 0x1200
};

GP_INTERNAL gp_sighting gp_sighting_new(const char *source, int64_t address);
/* The first of that vendor at that address, or NULL. */
GP_INTERNAL const gp_sighting *gp_sighting_at(const gp_sightings *seen, int64_t vendor_id,
                                              int64_t address);

#endif
