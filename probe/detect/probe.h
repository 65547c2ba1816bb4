/* Asks the sources, in the right order and no more than needed, and has their evidence judged. */
#ifndef GP_DETECT_PROBE_H
#define GP_DETECT_PROBE_H

#include "detect/detector.h"
#include "detect/memo.h"

/* The whole report, in which the back ends that are not asked about are not-probed. With a memo,
 * a driver is not started while its last answer holds. */
GP_INTERNAL gp_report gp_probe_machine(gp_context *context, const gp_settings *settings,
                                       gp_backend_set asked, const gp_memo *memo_or_null);
/* The same verdict and usable devices for one back end. When the default driver offers a device,
 * nothing else is looked at. */
GP_INTERNAL gp_report gp_probe_briefly(gp_context *context, const gp_settings *settings,
                                       gp_backend_id id);

/* The stages on their own, for a caller that may want the last one later. */
typedef struct {
    gp_evidence *items; /* Of each back end that is asked about. */
    size_t count;
    int64_t time_left_ms; /* For slow sources: what the default driver left of the timeout. */
} gp_probe;

/* Has looked at nothing yet. */
GP_INTERNAL gp_probe gp_probe_new(gp_context *context, const gp_settings *settings,
                                  gp_backend_set asked);
GP_INTERNAL void gp_probe_ask_drivers(gp_probe *probe);
/* Right about what is usable; for a failure, the status may not be the precise one. */
GP_INTERNAL gp_report gp_probe_judge_drivers(gp_probe *probe);
/* Leaves the probe as it was, so it can be tried again after a failure. */
GP_INTERNAL gp_report gp_probe_finish(const gp_probe *probe);

/* For main. If the command asks this process to talk to a driver, it does so and never returns. */
GP_INTERNAL void gp_probe_serve_parent(gp_strings command);

/* Text that changes when the driver might answer differently. It never loads the driver. */
GP_INTERNAL const char *gp_machine_fingerprint(const gp_evidence *evidence);
/* Without it a reboot would go unnoticed, so nothing is kept for long. */
GP_INTERNAL const char *gp_boot_id(const gp_evidence *evidence);

#endif
