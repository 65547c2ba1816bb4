/* PCI functions, as sysfs and pci.ids describe them. */
#ifndef GP_SOURCES_PCI_H
#define GP_SOURCES_PCI_H

#include "sources/sighting.h"

/* False if no function at all is listed, as in some sandboxes. */
GP_INTERNAL bool gp_read_pci(gp_context *context, const gp_settings *settings,
                             gp_sightings *sightings);
GP_INTERNAL void gp_read_drm(gp_context *context, const gp_settings *settings,
                             gp_sightings *sightings);
/* Reads the ids and the bound driver from a function's sysfs folder. False if it has no vendor,
 * or is a virtual function: that is a share of a GPU, kept for a virtual machine. */
GP_INTERNAL bool gp_pci_function_read(gp_context *context, const gp_settings *settings,
                                      const char *folder, gp_sighting *sighting);

typedef struct {
    int64_t vendor_id, device_id;
    const char **name;
} gp_name_request;
/* Slow: it reads a large file. */
GP_INTERNAL void gp_read_pci_names(gp_context *context, const gp_settings *settings,
                                   gp_name_request *requests, size_t count);

#endif
