/* A list of architectures that a project set on one of its CMake targets. Pure. */
#ifndef GP_PLAN_OWN_LIST_H
#define GP_PLAN_OWN_LIST_H

#include "plan/plan.h"

typedef struct {
    const char *architectures; /* For the component's sources, as CMake takes them. */
    bool departs;              /* They are not the component's. */
    gp_archs stranded;         /* GPUs that the component is on for, and that cannot run them. */
} gp_own_list_plan;

GP_INTERNAL gp_own_list_plan gp_plan_own_list(gp_context *context, const gp_component *component,
                                              const gp_plan *plan, int64_t toolkit_version,
                                              const char *list);

#endif
