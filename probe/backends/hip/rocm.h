/* Where ROCm may be. Detection and the toolkit's search both go by this one list, so that the
 * runtime that is asked is the one that a program will load. */
#ifndef GP_BACKENDS_HIP_ROCM_H
#define GP_BACKENDS_HIP_ROCM_H

#include "detect/settings.h"

#define GP_HSA_LIBRARY "libhsa-runtime64.so.1"

typedef enum {
    GP_ROCM_NAMED,        /* By the user. */
    GP_ROCM_OF_HIPCONFIG, /* The one on PATH. */
    GP_ROCM_USUAL,        /* Where CMake would look next. */
    GP_ROCM_SPARE         /* Only if the system has none. */
} gp_rocm_rank;

typedef struct {
    const char *path, *origin;
    gp_rocm_rank rank;
    bool is_systems; /* A sysroot moves its compiler too, and not only its runtime. */
} gp_rocm_root;

typedef struct {
    gp_rocm_root *items;
    size_t count;
} gp_rocm_roots;

/* Best first. They need not exist. */
GP_INTERNAL gp_rocm_roots gp_rocm_search(gp_context *context, const gp_settings *settings,
                                         const gp_toolkit_hints *hints);
/* The HSA runtime in a prefix, or NULL. */
GP_INTERNAL const char *gp_rocm_runtime_in(gp_context *context, const char *prefix);
/* The folder that hipconfig prints for an option, or NULL. */
GP_INTERNAL const char *gp_hipconfig_folder(gp_context *context, const char *option);

#endif
