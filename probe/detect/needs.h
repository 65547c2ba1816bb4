/* What a program needs of a machine. Zero means no need. */
#ifndef GP_DETECT_NEEDS_H
#define GP_DETECT_NEEDS_H

#include "detect/report.h"

typedef struct {
    int64_t min_cc, min_memory, min_devices, min_driver;
    gp_backend_id backend;
    const char *memory_as_typed; /* For messages. It may be NULL. */
} gp_needs;

/* Raises the need named "min-cc", "min-memory" and so on, or sets "backend". False if the key names
 * none. */
GP_INTERNAL bool gp_needs_raise(gp_context *context, gp_needs *needs, const char *key,
                                const char *value);
/* Raises each need. The back end stays. */
GP_INTERNAL void gp_needs_merge(gp_needs *needs, const gp_needs *more);
/* Fails if a need means nothing for the back end. */
GP_INTERNAL void gp_needs_check(gp_context *context, const gp_needs *needs);
GP_INTERNAL int64_t gp_version_parse(gp_context *context, const char *key, const char *value);

/* Whether the device is usable and meets the needs that concern one device. */
GP_INTERNAL bool gp_device_meets(const gp_report *report, const gp_device *device,
                                 const gp_needs *needs);
/* NULL if the machine meets the needs, else why not. */
GP_INTERNAL const char *gp_needs_unmet(gp_context *context, const gp_report *report,
                                       const gp_needs *needs);

#endif
