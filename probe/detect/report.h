/* The machine: its GPUs, and a verdict for each back end. Unknown is GP_UNKNOWN or NULL. */
#ifndef GP_DETECT_REPORT_H
#define GP_DETECT_REPORT_H

#include "detect/backend.h"
#include "detect/survey.h"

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

/* The compute mode that admits one process at a time. */
#define GP_EXCLUSIVE_PROCESS "exclusive-process"

/* The reason of a back end that is not-probed because the question was about another. */
#define GP_NOT_ASKED "nothing asked about this back end"

/* What one back end makes of one GPU. */
typedef struct {
    bool usable;
    int64_t index;
    /* How the back end's list of visible devices must name it for another process to get it, and
     * a name that holds whatever order that process counts in. A saved report has neither. */
    const char *name, *name_in_any_order;
} gp_use;

typedef struct {
    gp_use uses[GP_MAX_BACKENDS];
    const char *name, *uuid, *vendor, *pci_bus_id, *kind, *kernel_driver, *compute_mode;
    const char *architecture; /* As its vendor's tools spell it. */
    const char *isa; /* Each kind of code that its runtime loads, separated by semicolons. */
    /* "NAME=value", of a variable that makes it pass for `architecture`, and what it really is. */
    const char *override, *real_architecture;
    int64_t capability; /* 86 for 8.6, where a back end has such numbers. */
    int64_t vendor_id, device_id, drm_card, multiprocessors, cores, concurrent_threads, clock_mhz,
        memory_clock_mhz, total_memory, free_memory;
    gp_strings sources;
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
} gp_verdict;

typedef struct {
    gp_verdict verdicts[GP_MAX_BACKENDS];
    gp_devices devices;
    const char *origin; /* The file that a saved report came from. */
} gp_report;

GP_INTERNAL gp_device gp_device_new(void);
/* Whether the back end's driver lists it, or should: it computes, and is of that vendor. */
GP_INTERNAL bool gp_device_is_for(const gp_device *device, gp_backend_id id);
/* Its name and its capability or architecture, or the best that is known. */
GP_INTERNAL const char *gp_device_label(gp_context *context, const gp_device *device);

/* Every back end gets this reason. */
GP_INTERNAL gp_report gp_report_not_probed(const char *reason);
/* The report as if only these back ends had been asked about. */
GP_INTERNAL gp_report gp_report_about(gp_context *context, gp_report report, gp_backend_set asked);
GP_INTERNAL size_t gp_report_usable_count(const gp_report *report, gp_backend_id id);
/* GPUs of that vendor, not counting display-only adapters. */
GP_INTERNAL size_t gp_report_vendor_count(const gp_report *report, const char *vendor);

GP_INTERNAL bool gp_verdict_saw_hardware(const gp_verdict *verdict);
/* "status: reason. Fix: fix" */
GP_INTERNAL const char *gp_verdict_explain(gp_context *context, const gp_verdict *verdict);

#endif
