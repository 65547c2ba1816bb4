/* Showing that a toolchain works, by building with it. A success is kept in the memo until the
 * toolchain changes; a failure only for this session. */
#ifndef GP_PLAN_TRIAL_H
#define GP_PLAN_TRIAL_H

#include "plan/toolkit.h"

typedef struct {
    gp_toolkit toolkit;
    gp_toolchain toolchain; /* Its host compiler is the one to try; NULL for nvcc's default. */
    const gp_memo *memo;
    gp_archs archs; /* One of the architectures that will be built, or none. */
} gp_trial;

typedef struct {
    const char *failure;  /* NULL if it passed. */
    const char *takeover; /* What a rehearsal that passed leaves for the real build. */
} gp_trial_result;

/* Compiles and links a small kernel. */
GP_INTERNAL gp_trial_result gp_trial_kernel(gp_context *context, const gp_trial *trial);
/* CMake's rehearsal if the toolchain has one, else the kernel. */
GP_INTERNAL gp_trial_result gp_trial_run(gp_context *context, const gp_trial *trial);
/* Whether gp_trial_run would pass without running anything. */
GP_INTERNAL bool gp_trial_passed_before(gp_context *context, const gp_trial *trial);

#endif
