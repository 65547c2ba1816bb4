/* What keeps a sound toolkit from building, or its libraries from running. Each back end that
 * compiles kernels names its own pitfalls. */
#ifndef GP_TOOLKIT_PITFALLS_H
#define GP_TOOLKIT_PITFALLS_H

#include "plan/component.h"
#include "toolkit/builder.h"

typedef struct gp_pitfalls {
    /* A flag that distributions give every build, and with which kernels do not build; a flag that
     * undoes it; and what goes before either to reach the compiler of the host's code. */
    const char *bad_flag, *antidote, *host_flag_start;
    /* Optional: a source that is linked with the trial's, if the bad flag shows only then. */
    const char *second_source;
    const char *own_variables; /* That the compiler reads flags from, separated by spaces. */

    /* Optional, for a trial that has passed: what many projects would fail at all the same, and the
     * fix for that; else NULL. */
    const char *(*hidden_defect)(gp_context *context, const gp_trial *trial, const char **fix);

    /* Optional, as a pair: the architectures of the kernels that a library keeps in files of their
     * own, none if they are unknown; and the library of that kind that most programs use. */
    gp_archs (*kernels_of)(gp_context *context, const gp_linked_library *library);
    const char *usual_library;
} gp_pitfalls;

/* flags.c */

/* Whether the trial's compiler is given the bad flag, in any way. */
GP_INTERNAL bool gp_trial_has_bad_flag(gp_context *context, const gp_trial *trial);
/* For a trial that has failed: a change to the user's flags with which its kernel builds; or NULL.
 */
GP_INTERNAL const char *gp_fix_among_flags(gp_context *context, const gp_trial *trial);
/* For a trial that has passed: whether it would fail if it were handed the bad flag from these
 * flags of a host compiler, which may be NULL. */
GP_INTERNAL bool gp_trial_refuses_host_flags(gp_context *context, const gp_trial *trial,
                                             const char *flags);

/* library_kernels.c */

typedef struct {
    const char *problem, *fix; /* NULL if the library has kernels for each GPU. */
    bool serves_enough;        /* It has them for as many GPUs as the component needs. */
} gp_library_verdict;

/* Whether a library has kernels for the machine's GPUs that fit the component. */
GP_INTERNAL gp_library_verdict gp_judge_library(gp_context *context, const gp_component *component,
                                                const gp_linked_library *library,
                                                const gp_report *machine);

#endif
