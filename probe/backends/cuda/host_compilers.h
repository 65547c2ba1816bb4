/* The C++ compilers that nvcc could use. Nothing is run. */
#ifndef GP_BACKENDS_CUDA_HOST_COMPILERS_H
#define GP_BACKENDS_CUDA_HOST_COMPILERS_H

#include "backends/cuda/toolkit.h"

/* Whether the user chose one, by an option, a variable or a -ccbin among the flags. */
GP_INTERNAL bool gp_host_compiler_is_named(const gp_toolkit *toolkit, const gp_build_setup *setup);
/* The project's C++ compiler, or the one beside its C compiler; or NULL. */
GP_INTERNAL const char *gp_host_compiler_of_project(gp_context *context,
                                                    const gp_build_setup *setup);
/* The project's, nvcc's default as "", and then perhaps the others, newest first. */
GP_INTERNAL gp_strings gp_host_compilers(gp_context *context, const gp_build_setup *setup,
                                         bool with_others);

#endif
