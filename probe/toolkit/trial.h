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

/* What CMake needs to enable the language, in the scratch check and in the build alike. */
typedef struct {
    const char *architecture; /* One that every CMake accepts; NULL if none is built for. */
    bool lacks_default;       /* CMake must not be left to find a default architecture. */
    gp_strings cache;         /* "NAME=value": entries to make, unless they exist. */
    gp_strings environment;   /* Likewise, while it examines the compiler. */
} gp_enabling;

/* What the back end says about a trial. */
typedef struct {
    const char *file_name, *source;
    const char
        *second_source;      /* Optional: is linked with the first. CMake's check leaves it out. */
    gp_strings flags;        /* They follow the source, and the user's flags. */
    const char *fingerprint; /* Changes when the toolchain does. */
    const char *subject;     /* Optional: tells it from other trials of the same toolchain. */
    gp_enabling enabling;
    bool cmake_builds_no_kernel; /* As it enables the language. */
} gp_trial_details;

/* These three return NULL if it passed, else why not. The first compiles and links a kernel. */
GP_INTERNAL const char *gp_trial_kernel(gp_context *context, const gp_trial *trial);
/* The scratch check if CMake will enable the language, else the kernel. */
GP_INTERNAL const char *gp_trial_run(gp_context *context, const gp_trial *trial);
/* Compiles what the details say, in place of the back end's usual kernel. */
GP_INTERNAL const char *gp_trial_compile(gp_context *context, const gp_trial *trial,
                                         const gp_trial_details *details);

/* A failure of gp_trial_run as a reason: whether the compiler or CMake is at fault, and how. */
GP_INTERNAL const char *gp_trial_explain(gp_context *context, const gp_trial *trial,
                                         const char *failure);
/* Ends the problem of a toolkit that has failed with a fix, unless that is NULL. */
GP_INTERNAL void gp_toolkit_add_fix(gp_context *context, gp_toolkit *toolkit, const char *fix);
/* Whether gp_trial_run would pass without running anything. */
GP_INTERNAL bool gp_trial_passed_before(gp_context *context, const gp_trial *trial);
/* CMAKE_<LANG>_ARCHITECTURES while CMake examines the compiler; NULL to leave it unset. */
GP_INTERNAL const char *gp_enabling_architecture(const gp_enabling *enabling,
                                                 const gp_cmake_setup *cmake);

#endif
