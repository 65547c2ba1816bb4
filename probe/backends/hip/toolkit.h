/* A HIP toolkit: a Clang, with the headers, the device libraries and the runtime that it finds. */
#ifndef GP_BACKENDS_HIP_TOOLKIT_H
#define GP_BACKENDS_HIP_TOOLKIT_H

#include "plan/code.h"
#include "toolkit/pitfalls.h"

GP_INTERNAL const gp_builder *gp_hip_builder(void);
GP_INTERNAL_OBJECT const gp_pitfalls gp_hip_pitfalls;
GP_INTERNAL void gp_hip_steer(struct gp_steering *steering);

GP_INTERNAL gp_toolkit gp_hip_find(gp_context *context, const gp_settings *settings,
                                   const gp_build_setup *setup);
GP_INTERNAL gp_toolkits gp_hip_installed(gp_context *context, const gp_settings *settings,
                                         const gp_build_setup *setup);
/* A notice if the root that was named holds nothing of ROCm; else NULL. */
GP_INTERNAL const char *gp_hip_notice(gp_context *context, const gp_build_setup *setup,
                                      const gp_memo *memo);
/* The folder of its headers, or NULL. */
GP_INTERNAL const char *gp_hip_header(gp_context *context, const gp_toolkit *toolkit);
/* The same, and sets the toolkit's version from those headers. */
GP_INTERNAL const char *gp_hip_read_version(gp_context *context, gp_toolkit *toolkit);
GP_INTERNAL gp_linked_library gp_hip_find_library(gp_context *context, const gp_toolkit *toolkit,
                                                  const gp_build_setup *setup, const char *name);

/* Changes when the compiler does, or what tells it where its files are. */
GP_INTERNAL const char *gp_hip_toolkit_fingerprint(gp_context *context, const gp_toolkit *toolkit,
                                                   const gp_build_setup *setup);
GP_INTERNAL void gp_hip_ask_compiler(gp_context *context, gp_toolkit *toolkit,
                                     const gp_build_setup *setup, const gp_memo *memo);

/* AMD's architectures. Code runs only on the chip that it was built for, unless it is for a generic
 * target or is SPIR-V; those two are built when asked for, and never chosen. */

#define GP_HIP_SPIRV "amdgcnspirv"

GP_INTERNAL_OBJECT const gp_code gp_hip_code;

/* Reads "gfx90a", "gfx90a:xnack+" or "gfx11-generic", in lower case. False for anything else. */
GP_INTERNAL bool gp_gfx_read(const char *word, gp_arch *arch);
/* Whether it names one chip, with no features. */
GP_INTERNAL bool gp_gfx_is_plain(const gp_arch *arch);
/* The same architecture without its features. */
GP_INTERNAL gp_arch gp_gfx_processor(const gp_arch *arch);
GP_INTERNAL bool gp_gfx_runs(const gp_arch *code, const gp_arch *gpu);
GP_INTERNAL gp_archs gp_hip_current_chips(gp_context *context, int64_t any_version);

#endif
