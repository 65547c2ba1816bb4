/* CUDA's architectures: a number such as 86 and a suffix, 'a' for that capability alone, 'f' for
 * its family, or none. Their intermediate code is PTX. */
#ifndef GP_BACKENDS_CUDA_TOOLKIT_ARCHS_H
#define GP_BACKENDS_CUDA_TOOLKIT_ARCHS_H

#include "plan/code.h"

GP_INTERNAL_OBJECT const gp_code gp_cuda_code;
GP_INTERNAL_OBJECT const gp_arch_format gp_cuda_formats[5];

GP_INTERNAL gp_arch gp_sm(int64_t number, char suffix, bool machine_code, bool ptx);
GP_INTERNAL int64_t gp_sm_number(const gp_arch *arch);
GP_INTERNAL char gp_sm_suffix(const gp_arch *arch);
GP_INTERNAL const gp_arch *gp_sm_find(const gp_archs *list, int64_t number, char suffix);
GP_INTERNAL bool gp_sm_can_exist(int64_t number, char suffix);
GP_INTERNAL gp_arch gp_sm_parse(gp_context *context, const char *word);
/* The numbers that a word in lower case, such as "ampere" or "ada+ptx", stands for; or NULL. */
GP_INTERNAL const char *gp_cuda_generation(const char *word);

/* Whether its code is never chosen for a GPU of another capability. */
GP_INTERNAL bool gp_sm_stands_alone(int64_t number);
/* Whether code for the architecture, if there is any of that kind, runs on such a GPU. */
GP_INTERNAL bool gp_sm_machine_code_runs(const gp_arch *arch, int64_t capability);
GP_INTERNAL bool gp_sm_ptx_runs(const gp_arch *arch, int64_t capability);

/* What that release of nvcc builds for, by NVIDIA's release notes. */
GP_INTERNAL gp_archs gp_cuda_release_archs(gp_context *context, int64_t version);
/* Adds the a and f forms that the release takes. */
GP_INTERNAL gp_archs gp_cuda_with_suffixes(gp_context *context, const gp_archs *plain,
                                           int64_t version);
/* The releases that have an architecture. All, if it is unknown. */
GP_INTERNAL gp_releases gp_cuda_releases_for(int64_t number);
/* "CUDA 12.8 or later", "CUDA 12.9 or earlier"; NULL if no known release has the architecture. */
GP_INTERNAL const char *gp_cuda_releases_having(gp_context *context, int64_t number,
                                                int64_t version);

/* Whether a translator offers another vendor's GPU, which runs PTX alone. */
GP_INTERNAL bool gp_cuda_is_translated(const gp_device *device);

#endif
