/* A HIP toolkit: a Clang, with the headers, the device libraries and the runtime that it finds. */
#ifndef GP_BACKENDS_HIP_TOOLKIT_H
#define GP_BACKENDS_HIP_TOOLKIT_H

#include "backends/hip/archs.h"
#include "build/builder.h"

GP_INTERNAL const gp_builder *gp_hip_builder(void);

/* toolkit_find.c */
GP_INTERNAL gp_toolkit gp_hip_find(gp_context *context, const gp_settings *settings,
                                   const gp_build_setup *setup);
GP_INTERNAL gp_toolkits gp_hip_installed(gp_context *context, const gp_settings *settings,
                                         const gp_build_setup *setup);
/* A notice if the root that was named holds nothing of ROCm; else NULL. */
GP_INTERNAL const char *gp_hip_notice(gp_context *context, const gp_build_setup *setup,
                                      const gp_memo *memo);
/* The folder of its headers, and the version in them; or NULL. */
GP_INTERNAL const char *gp_hip_header(gp_context *context, const gp_toolkit *toolkit,
                                      int64_t *version);
GP_INTERNAL gp_linked_library gp_hip_find_library(gp_context *context, const gp_toolkit *toolkit,
                                                  const gp_build_setup *setup, const char *name);

/* toolkit_ask.c */
/* Changes when the compiler does, or what tells it where its files are. */
GP_INTERNAL const char *gp_hip_toolkit_fingerprint(gp_context *context, const gp_toolkit *toolkit,
                                                   const gp_build_setup *setup);
GP_INTERNAL void gp_hip_ask_compiler(gp_context *context, gp_toolkit *toolkit,
                                     const gp_build_setup *setup, const gp_memo *memo);

#endif
