/* Whether a component is built, and for what. A pure function of its arguments. */
#ifndef GP_PLAN_PLAN_H
#define GP_PLAN_PLAN_H

#include "plan/code.h"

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
    bool warn;           /* The user would not expect this. */
    bool has_notes;      /* The reason says more than what is built. */
    bool toolkit_misfit; /* Another toolkit might do better. */
    bool leaves_out_gpu; /* Because of the toolkit. */
} gp_plan;

/* The toolkit may be NULL, so that it is asked only when it matters. */
GP_INTERNAL gp_plan gp_plan_component(gp_context *context, const gp_component *component,
                                      const gp_target *target, const gp_repertoire *toolkit);
/* Off, or impossible if the component is required. */
GP_INTERNAL gp_plan gp_plan_refusal(const gp_component *component, const char *reason);

#endif
