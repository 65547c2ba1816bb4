/* The CUDA toolkit: finding it, asking it, and trying it. */
#ifndef GP_BACKENDS_CUDA_TOOLKIT_TOOLKIT_H
#define GP_BACKENDS_CUDA_TOOLKIT_TOOLKIT_H

#include "backends/cuda/toolkit/archs.h"
#include "toolkit/pitfalls.h"

GP_INTERNAL const gp_builder *gp_cuda_builder(void);
GP_INTERNAL_OBJECT const gp_pitfalls gp_cuda_pitfalls;
GP_INTERNAL void gp_cuda_steer(struct gp_steering *steering);

/* These only look at files. */
GP_INTERNAL gp_toolkit gp_cuda_find(gp_context *context, const gp_settings *settings,
                                    const gp_build_setup *setup);
GP_INTERNAL gp_toolkits gp_cuda_installed(gp_context *context, const gp_settings *settings,
                                          const gp_build_setup *setup);
/* The folder of cuda.h, or NULL. The file is large, and is read only if its version is wanted. */
GP_INTERNAL const char *gp_cuda_header(gp_context *context, const gp_toolkit *toolkit,
                                       const gp_build_setup *setup, int64_t *version_or_null);
/* The folders in CUDAToolkit_ROOT or --toolkit-root, which may be a list. */
GP_INTERNAL gp_strings gp_cuda_named_roots(gp_context *context, const gp_build_setup *setup);
/* The folders that may hold its include and lib, best first. */
GP_INTERNAL gp_strings gp_cuda_trees(gp_context *context, const gp_toolkit *toolkit,
                                     const gp_build_setup *setup);
GP_INTERNAL gp_strings gp_cuda_trees_below(gp_context *context, gp_strings roots,
                                           const gp_build_setup *setup);
GP_INTERNAL gp_linked_library gp_cuda_find_library(gp_context *context, const gp_toolkit *toolkit,
                                                   const gp_build_setup *setup, const char *name);
/* Whether the compiler is nvcc itself, among its files, so that it need not be asked for them. */
GP_INTERNAL bool gp_cuda_is_plain(gp_context *context, const gp_toolkit *toolkit,
                                  const gp_build_setup *setup);
/* Changes when the compiler, the one that it wraps or its host compiler does. */
GP_INTERNAL const char *gp_cuda_toolkit_fingerprint(gp_context *context, const gp_toolkit *toolkit,
                                                    const gp_build_setup *setup);

/* These run the compiler, unless the memo has the answer. A failure sets `problem`. */
GP_INTERNAL void gp_cuda_ask_compiler(gp_context *context, gp_toolkit *toolkit,
                                      const gp_build_setup *setup, const gp_memo *memo);
GP_INTERNAL void gp_cuda_try(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                             const gp_memo *memo, const gp_archs *archs);
/* A notice if no named root holds a toolkit, or CUDA_HOME and PATH lead to different ones; else
 * NULL. */
GP_INTERNAL const char *gp_cuda_notice(gp_context *context, const gp_build_setup *setup,
                                       const gp_memo *memo);
GP_INTERNAL bool gp_cuda_is_default_list(gp_context *context, gp_toolkit toolkit, const char *list);
/* Runs it, and sets `wrapped` and `stated_roots` if it answers as nvcc does. */
GP_INTERNAL void gp_cuda_ask_home(gp_context *context, gp_toolkit *toolkit);

/* The C++ compilers that nvcc could use. Nothing is run. */

/* Whether the user chose one, by an option, a variable or a -ccbin among the flags. */
GP_INTERNAL bool gp_host_compiler_is_named(const gp_toolkit *toolkit, const gp_build_setup *setup);
/* The project's C++ compiler, or the one beside its C compiler; or NULL. */
GP_INTERNAL const char *gp_host_compiler_of_project(gp_context *context,
                                                    const gp_build_setup *setup);
/* The project's, the g++ on PATH, and perhaps the others, newest first. "" leaves it to nvcc. */
GP_INTERNAL gp_strings gp_host_compilers(gp_context *context, const gp_build_setup *setup,
                                         bool with_others);

#endif
