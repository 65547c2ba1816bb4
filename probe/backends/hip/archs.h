/* AMD's architectures. Code runs only on the chip that it was built for, unless it is for a generic
 * target or is SPIR-V; those two are built when asked for, and never chosen. */
#ifndef GP_BACKENDS_HIP_ARCHS_H
#define GP_BACKENDS_HIP_ARCHS_H

#include "plan/code.h"

#define GP_HIP_SPIRV "amdgcnspirv"

GP_INTERNAL_OBJECT const gp_code gp_hip_code;

/* Reads "gfx90a", "gfx90a:xnack+" or "gfx11-generic", in lower case. False for anything else. */
GP_INTERNAL bool gp_gfx_read(const char *word, gp_arch *arch);
/* Whether it names one chip, with no features. */
GP_INTERNAL bool gp_gfx_is_plain(const gp_arch *arch);
/* The same architecture without its features. */
GP_INTERNAL gp_arch gp_gfx_processor(const gp_arch *arch);
GP_INTERNAL bool gp_gfx_runs(const gp_arch *code, const gp_arch *gpu);

/* choose.c: the hooks of plan/code.h that choose. */
GP_INTERNAL gp_service gp_hip_serve(const gp_choice *choice, const gp_report *machine,
                                    const gp_device *device);
GP_INTERNAL gp_archs gp_hip_portable(const gp_choice *choice);
GP_INTERNAL gp_archs gp_hip_listed(const gp_choice *choice, gp_strings *changes);
GP_INTERNAL gp_archs gp_hip_current_chips(gp_context *context, int64_t any_version);

#endif
