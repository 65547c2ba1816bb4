/* Which of CUDA's architectures to build: the hooks of plan/code.h that choose. */
#ifndef GP_BACKENDS_CUDA_CHOOSE_H
#define GP_BACKENDS_CUDA_CHOOSE_H

#include "backends/cuda/archs.h"

GP_INTERNAL const char *gp_cuda_rules_out(const gp_choice *choice, const gp_report *machine);
/* Machine code if any runs, else PTX if the driver can load it. */
GP_INTERNAL gp_service gp_cuda_serve(const gp_choice *choice, const gp_report *machine,
                                     const gp_device *device);
GP_INTERNAL gp_archs gp_cuda_portable(const gp_choice *choice);
GP_INTERNAL gp_archs gp_cuda_listed(const gp_choice *choice, gp_strings *changes);
GP_INTERNAL void gp_cuda_add_forward_ptx(const gp_choice *choice, gp_archs *archs);

#endif
