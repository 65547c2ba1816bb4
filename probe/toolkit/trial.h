/* Showing that a toolchain works, by building with it. A success is kept in the memo until the
 * toolchain changes; a failure only for this session. */
#ifndef GP_TOOLKIT_TRIAL_H
#define GP_TOOLKIT_TRIAL_H

#include "toolkit/toolkit.h"

typedef struct {
    gp_toolkit toolkit;
    gp_build_setup setup; /* Its host compiler is the one to try; NULL for the default. */
    const gp_memo *memo;
    gp_archs archs; /* Of those that will be built; perhaps none. */
} gp_trial;

/* What the back end says about a trial. */
typedef struct {
    const char *file_name, *source;
    gp_strings flags;        /* They follow the source, and the user's flags. */
    const char *fingerprint; /* Changes when the toolchain does. */
    const char *subject;     /* Optional: tells it from other trials of the same toolchain. */
    /* For the rehearsal, and optional. */
    const char *architecture, *root, *runtime_folder;
} gp_trial_details;

typedef struct {
    const char *failure;  /* NULL if it passed. */
    const char *takeover; /* What a rehearsal that passed leaves for the real build. */
} gp_trial_result;

/* Compiles and links a small kernel. */
GP_INTERNAL gp_trial_result gp_trial_kernel(gp_context *context, const gp_trial *trial);
/* CMake's rehearsal if the toolchain has one, else the kernel. */
GP_INTERNAL gp_trial_result gp_trial_run(gp_context *context, const gp_trial *trial);
/* Compiles what the details say, in place of the back end's usual kernel. */
GP_INTERNAL gp_trial_result gp_trial_compile(gp_context *context, const gp_trial *trial,
                                             const gp_trial_details *details);
/* A failure of gp_trial_run as a reason: whether the compiler or CMake is at fault, and how. */
GP_INTERNAL const char *gp_trial_explain(gp_context *context, const gp_trial *trial,
                                         const char *failure);
/* Whether gp_trial_run would pass without running anything. */
GP_INTERNAL bool gp_trial_passed_before(gp_context *context, const gp_trial *trial);

#endif
