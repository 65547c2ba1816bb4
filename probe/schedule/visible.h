/* The variables with which a process is shown only some GPUs. */
#ifndef GP_SCHEDULE_VISIBLE_H
#define GP_SCHEDULE_VISIBLE_H

#include "machine/report.h"

/* A device for each index of the back end. One that failed leaves a gap, which is not usable. */
GP_INTERNAL gp_devices gp_listed_gpus(gp_context *context, const gp_report *report,
                                      gp_backend_id id);
/* The variable that a process is given. */
GP_INTERNAL const char *gp_list_variable(gp_backend_id id);
/* If "NAME=value" sets a variable that picks the back end's GPUs, its value; else NULL. */
GP_INTERNAL const char *gp_list_set_by(const char *setting, gp_backend_id id);
/* Whether shell code seems to set such a variable, other than to its own value. */
GP_INTERNAL bool gp_script_sets_list(gp_context *context, const char *script, gp_backend_id id);
/* Whether a command or an environment seems to make its process count the GPUs in another order. */
GP_INTERNAL bool gp_sets_device_order(gp_context *context, gp_strings words, gp_backend_id id);

#endif
