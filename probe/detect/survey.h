/* What the system shows to every back end. It records facts, and draws no conclusion. */
#ifndef GP_DETECT_SURVEY_H
#define GP_DETECT_SURVEY_H

#include "base/text.h"
#include "detect/settings.h"

/* A PCI address is one number that sorts as its text does. A domain may have 32 bits. */

GP_INTERNAL int64_t gp_pci_address(int64_t domain, int64_t bus, int64_t slot, int64_t function);
GP_INTERNAL int64_t gp_pci_address_parse(const char *text);
GP_INTERNAL const char *gp_pci_address_text(gp_context *context, int64_t address);
/* The address of function 0 in the same slot. */
GP_INTERNAL int64_t gp_pci_slot_of(int64_t address);

#define GP_MAX_DEVICES 4096
#define GP_NAME_SIZE 256

/* One source's view of something that may be a GPU. */
typedef struct {
    const char *source; /* As a report names it. */
    int64_t address, vendor_id, device_id, pci_class, drm_card, capability;
    const char *kernel_driver, *name, *uuid, *kind, *architecture, *override, *real_architecture;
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

/* PCI functions, as sysfs and pci.ids describe them. */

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
} gp_name_lookup;
/* Slow: it reads a large file. */
GP_INTERNAL void gp_read_pci_names(gp_context *context, const gp_settings *settings,
                                   gp_name_lookup *lookups, size_t count);

/* Device nodes. None is opened: that can wake a GPU or trip a sandbox. */

typedef struct {
    const char *path;
    bool open_to_us;
    const char *group; /* Only if it is closed to us. */
    unsigned permissions;
} gp_node;

typedef struct {
    gp_node *items;
    size_t count;
} gp_nodes;

/* Adds the node if it exists. */
GP_INTERNAL void gp_nodes_add(gp_context *context, const gp_settings *settings, gp_nodes *nodes,
                              const char *path);
GP_INTERNAL const gp_node *gp_nodes_find(const gp_nodes *nodes, const char *path);

typedef struct {
    gp_context *context;
    const gp_settings *settings;
    gp_sightings sightings;
    bool taken, pci_listed, windows, wsl, container;
} gp_survey;

/* Runs every shared source, in place of what they saw before. None is slow or wakes a GPU. */
GP_INTERNAL void gp_survey_take(gp_survey *survey);

#endif
