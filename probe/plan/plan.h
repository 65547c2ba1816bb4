/* Whether a component is built, and for what. Pure functions of their arguments. */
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
    bool warn;              /* The user would not expect this. */
    bool serves_a_gpu;      /* It is on for a GPU that is usable on a machine of the request. */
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
                                      const gp_target *target, const gp_repertoire *toolkit);
/* Off, or impossible if the component is required. */
GP_INTERNAL gp_plan gp_plan_refusal(const gp_component *component, const char *reason);

/* Whether a component can run on a machine: for the plan, for tests and for the library. */

GP_INTERNAL bool gp_component_fits_device(const gp_component *component, const gp_report *machine,
                                          const gp_device *device);
/* NULL if it can run there once it is shown only the GPUs that fit, else why not. */
GP_INTERNAL const char *gp_component_lacks_gpus(gp_context *context, const gp_component *component,
                                                const gp_report *machine);
/* NULL if it can run there as the machine is, else why not. */
GP_INTERNAL const char *gp_component_misfit(gp_context *context, const gp_component *component,
                                            const gp_report *machine);

/* Whether code runs on those of a machine's GPUs that meet some needs. A GPU whose architecture is
 * unknown is not judged. */
typedef struct {
    int64_t served;
    const gp_device *left_out; /* The first GPU that it does not run on; or NULL. */
    gp_judgement judgement;    /* For that GPU. */
    const char *hiding_fix;    /* If it runs on some of them: how to hide the others. */
} gp_coverage;

GP_INTERNAL gp_coverage gp_judge_machine(gp_context *context, const gp_built_code *code,
                                         const gp_needs *needs, const gp_report *machine);

/* Why it cannot run there, as a sentence, for a component that was built for this list. An empty
 * one may run. The toolkit's version may be GP_UNKNOWN; no driver is then too old. */
GP_INTERNAL const char *gp_built_code_misfit(gp_context *context, const char *name,
                                             const gp_archs *archs, int64_t toolkit_version,
                                             const gp_report *machine);

/* A list of architectures that a project set on one of its CMake targets. Pure. */

typedef struct {
    const char *architectures; /* For the component's sources, as CMake takes them. */
    gp_archs archs;            /* The same as code; empty if that is unknown. */
    bool departs;              /* They are not the component's. */
    gp_archs stranded;         /* GPUs that the component is on for, and that cannot run them. */
} gp_own_list_plan;

GP_INTERNAL gp_own_list_plan gp_plan_own_list(gp_context *context, const gp_component *component,
                                              const gp_plan *plan, int64_t toolkit_version,
                                              const char *list);

/* A plan in the making: plan.c decides whether a component is built, and kernels.c for what. */

typedef struct {
    gp_context *context;
    const gp_component *component;
    const gp_target *target;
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
