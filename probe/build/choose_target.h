/* Which of the requests for a target wins, and the saved reports that it names. */
#ifndef GP_BUILD_CHOOSE_TARGET_H
#define GP_BUILD_CHOOSE_TARGET_H

#include "plan/target.h"

/* Every way of choosing a target, strongest first. Each may be NULL. `torch` and `cmake` speak of
 * one back end alone. */
typedef struct {
    const char *own, *torch, *cmake, *project_default;
    gp_strings user_folders, project_folders; /* Where a relative path of a report may start. */
} gp_target_choices;

/* Its list has only the entries of that back end. */
GP_INTERNAL gp_target gp_target_choose(gp_context *context, const gp_target_choices *choices,
                                       gp_backend_id backend);

#endif
