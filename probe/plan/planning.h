/* A plan in the making: plan.c decides whether a component is built, and kernels.c for what. */
#ifndef GP_PLAN_PLANNING_H
#define GP_PLAN_PLANNING_H

#include "plan/plan.h"

typedef struct {
    gp_context *context;
    const gp_component *component;
    const gp_goal *goal;
    const gp_repertoire *toolkit;
    gp_backend_id backend;
    const gp_code *code;
    gp_choice choice;
    gp_plan plan;
    gp_strings notes; /* Why a machine or a GPU is left out, or served poorly. */
} gp_planning;

static inline const gp_verdict *gp_verdict_on(const gp_planning *work, const gp_report *machine) {
    return &machine->verdicts[gp_component_backend(work->component)];
}

/* The machine may be NULL. */
GP_INTERNAL void gp_plan_note(gp_planning *work, const gp_report *machine, const char *note);
/* The reason is the headline, followed by the notes. */
GP_INTERNAL gp_plan gp_plan_conclude(gp_planning *work, bool on, const char *headline);

/* For a component that is on whatever this machine has: notes whether it runs there. */
GP_INTERNAL void gp_plan_check_locally(gp_planning *work);
/* For a component with kernels, whose toolkit is sound. */
GP_INTERNAL gp_plan gp_plan_kernels(gp_planning *work, bool by_machines);

#endif
