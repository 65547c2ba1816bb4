/* Whether a component is built, and for what. Pure functions of their arguments. */
#ifndef GP_PLAN_PLAN_H
#define GP_PLAN_PLAN_H

#include "plan/fit.h"

typedef enum {
    GP_PLAN_OFF,
    GP_PLAN_ON,
    GP_PLAN_IMPOSSIBLE,   /* It is required, and cannot be built. */
    GP_PLAN_NEEDS_TOOLKIT /* Ask again with a toolkit. */
} gp_outcome;

typedef struct {
    gp_outcome outcome;
    gp_archs archs;
    gp_archs gpus; /* The architectures of the GPUs that it was planned for. */
    const char *reason;
    bool warn;              /* The user would not expect this. */
    bool serves_a_gpu;      /* It is on for a GPU that is usable on a machine of the goal. */
    bool has_notes;         /* The reason says more than what is built. */
    bool toolkit_misfit;    /* Another toolkit might do better. */
    bool driver_is_too_old; /* For the toolkit. */
    bool leaves_out_gpu;    /* Because of the toolkit. */
    /* A sentence that says why PTX from the toolkit does not load on the driver of a machine that
     * the plan is for, though its machine code does; else NULL. */
    const char *ptx_problem;
    bool wanted_ptx_fails; /* It has that problem, and the user asked for PTX with native+PTX. */
} gp_plan;

/* The toolkit may be NULL, so that it is asked only when it matters. */
GP_INTERNAL gp_plan gp_plan_component(gp_context *context, const gp_component *component,
                                      const gp_goal *goal, const gp_repertoire *toolkit);
/* Off, or impossible if the component is required. */
GP_INTERNAL gp_plan gp_plan_refusal(const gp_component *component, const char *reason);

/* What comes of a list of architectures that a project set on one of its CMake targets. */
typedef struct {
    const char *architectures; /* For the component's sources, as CMake takes them. */
    gp_archs archs;            /* The same as code; empty if that is unknown. */
    bool departs;              /* They are not the component's. */
    gp_archs stranded;         /* GPUs that the component is on for, and that cannot run them. */
} gp_own_list_plan;

GP_INTERNAL gp_own_list_plan gp_plan_own_list(gp_context *context, const gp_component *component,
                                              const gp_plan *plan, int64_t toolkit_version,
                                              const char *list);

#endif
