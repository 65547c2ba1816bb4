/* Whether a component can run on a machine: for the plan, for tests and for the library. */
#ifndef GP_PLAN_FIT_H
#define GP_PLAN_FIT_H

#include "plan/code.h"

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

#endif
