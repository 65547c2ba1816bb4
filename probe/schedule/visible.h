/* How CUDA_VISIBLE_DEVICES must name a GPU for another process to get that same GPU. */
#ifndef GP_SCHEDULE_VISIBLE_H
#define GP_SCHEDULE_VISIBLE_H

#include "machine/report.h"

/* A name for each CUDA index of the report. `outer` is the CUDA_VISIBLE_DEVICES, or NULL, under
 * which the report was made. With `any_order` the names hold under every CUDA_DEVICE_ORDER. */
GP_INTERNAL gp_strings gp_visible_names(gp_context *context, const gp_report *report,
                                        const char *outer, bool any_order);
/* Whether a command or an environment seems to give its process a CUDA_DEVICE_ORDER. */
GP_INTERNAL bool gp_sets_device_order(gp_strings words);

#endif
