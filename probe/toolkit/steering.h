/* The variables that lead a build which has never heard of GpuProbe to a decision's toolchain and
 * architectures. Each back end's builder says which variables those are. */
#ifndef GP_TOOLKIT_STEERING_H
#define GP_TOOLKIT_STEERING_H

#include "toolkit/torch.h"

typedef struct gp_steering {
    gp_build *build; /* Its notices get what the user should know. */
    const gp_decision *decision;
    const gp_python *python;
    const char *cmake; /* The command's program, if that is CMake; else NULL. */

    gp_records *exports;  /* As gp_export keeps them. */
    gp_records toolchain; /* Variables that wait for their trial. */
} gp_steering;

/* Sets the variables in this process. */
GP_INTERNAL void gp_steer(gp_steering *steering);

/* For the back ends. The first two leave a value of the user's as it is, and skip NULL. */

GP_INTERNAL void gp_steer_list(gp_steering *steering, const char *name, const char *value);
GP_INTERNAL void gp_steer_toolchain(gp_steering *steering, const char *name, const char *value);
/* Replaces a value of the user's. */
GP_INTERNAL void gp_steer_regardless(gp_steering *steering, const char *name, const char *value);
/* Puts flags before those that the variable has. */
GP_INTERNAL void gp_steer_flags(gp_steering *steering, const char *name, const char *flags);
/* Makes PATH lead to a program in a folder, unless that would change the build's other tools. */
GP_INTERNAL void gp_steer_path(gp_steering *steering, const char *folder, const char *program);
GP_INTERNAL void gp_steering_notice(gp_steering *steering, const char *text);

#endif
