/* The machine: a verdict and its GPUs. Unknown is GP_UNKNOWN or NULL. */
#ifndef GP_MACHINE_REPORT_H
#define GP_MACHINE_REPORT_H

#include "sources/evidence.h"

/* X(constant, name, lasting). A lasting status holds until the machine visibly changes. */
#define GP_STATUSES(X)                                                                             \
    X(GP_NOT_PROBED, "not-probed", false)                                                          \
    X(GP_USABLE, "usable", true)                                                                   \
    X(GP_NO_GPU, "no-gpu", true)                                                                   \
    X(GP_NO_DRIVER, "no-driver", false)                                                            \
    X(GP_DRIVER_STUB, "driver-stub", true)                                                         \
    X(GP_DRIVER_MISMATCH, "driver-mismatch", false)                                                \
    X(GP_DRIVER_ERROR, "driver-error", false)                                                      \
    X(GP_HIDDEN, "hidden", false)                                                                  \
    X(GP_NO_ACCESS, "no-access", false)                                                            \
    X(GP_PASSTHROUGH, "passthrough", true)                                                         \
    X(GP_TIMEOUT, "timeout", false)                                                                \
    X(GP_CRASHED, "crashed", false)

#define GP_STATUS_CONSTANT(constant, name, lasting) constant,
typedef enum { GP_STATUSES(GP_STATUS_CONSTANT) GP_STATUS_COUNT } gp_status;

GP_INTERNAL const char *gp_status_name(gp_status status);
GP_INTERNAL bool gp_status_is_lasting(gp_status status);
GP_INTERNAL const char *gp_source_name(gp_source source);

/* The compute mode that admits one process at a time. */
#define GP_EXCLUSIVE_PROCESS "exclusive-process"

typedef struct {
    bool usable;
    const char *name, *uuid, *vendor, *pci_bus_id, *kind, *kernel_driver, *compute_mode;
    int64_t cuda_index, vendor_id, device_id, drm_card, capability, multiprocessors, cuda_cores,
        concurrent_threads, clock_mhz, memory_clock_mhz, total_memory, free_memory;
    unsigned sources; /* A bit for each gp_source. */
} gp_device;

typedef struct {
    gp_device *items;
    size_t count;
} gp_devices;

typedef struct {
    gp_status status;
    const char *reason, *fix;
    bool forced;         /* The user overruled the status. */
    bool failed_to_look; /* not-probed, although the hardware should have been. */
    const char *driver_path, *kernel_version, *error_name;
    int64_t driver_version, error_code;
    gp_devices devices;
    const char *origin; /* The file that a saved report came from. */
} gp_report;

GP_INTERNAL gp_device gp_device_new(void);
GP_INTERNAL bool gp_device_is_nvidia(const gp_device *device);
/* "NVIDIA A10G (compute capability 8.6)", or the best that is known. */
GP_INTERNAL const char *gp_device_label(gp_context *context, const gp_device *device);

GP_INTERNAL gp_report gp_report_not_probed(const char *reason);
GP_INTERNAL size_t gp_report_usable_count(const gp_report *report);
/* GPUs of that vendor, not counting display-only adapters. */
GP_INTERNAL size_t gp_report_vendor_count(const gp_report *report, const char *vendor);
GP_INTERNAL bool gp_report_saw_nvidia(const gp_report *report);
/* "status: reason. Fix: fix" */
GP_INTERNAL const char *gp_report_explain(gp_context *context, const gp_report *report);

#endif
