/* GPU architectures, lists of them, and what runs where. */
#ifndef GP_PLAN_ARCHS_H
#define GP_PLAN_ARCHS_H

#include "base/text.h"

typedef struct {
    int64_t number; /* 86 */
    char suffix;    /* 'a' for that capability alone, 'f' for its family, or none */
    bool machine_code, ptx;
} gp_arch;

/* Ascending, with one entry for each number and suffix. */
typedef struct {
    gp_arch *items;
    size_t count;
} gp_archs;

typedef enum { GP_AS_CMAKE, GP_AS_NVCC, GP_AS_CLANG, GP_AS_TORCH } gp_arch_format;

#define GP_LIST_SEPARATORS ";," GP_SPACE

GP_INTERNAL void gp_archs_add(gp_context *context, gp_archs *list, gp_arch arch);
GP_INTERNAL void gp_archs_merge(gp_context *context, gp_archs *list, const gp_archs *more);
GP_INTERNAL const gp_arch *gp_archs_find(const gp_archs *list, int64_t number, char suffix);
/* nvcc refuses machine code for both 100 and 100f. Returns such a number, or GP_UNKNOWN. */
GP_INTERNAL int64_t gp_archs_conflict(const gp_archs *list);
/* Keeps the family's machine code of each such pair: it runs on the same GPUs. */
GP_INTERNAL void gp_archs_resolve_conflicts(gp_archs *list);

GP_INTERNAL bool gp_arch_can_exist(const gp_arch *arch);
/* One entry in any spelling, with the meaning it has in the tool that spells it so. */
GP_INTERNAL gp_arch gp_arch_parse(gp_context *context, const char *word);
GP_INTERNAL gp_archs gp_archs_parse(gp_context *context, const char *list);
GP_INTERNAL const char *gp_arch_name(gp_context *context, const gp_arch *arch); /* "90a" */
GP_INTERNAL const char *gp_archs_text(gp_context *context, const gp_archs *list,
                                      gp_arch_format format);
/* The nearest list that PyTorch accepts: it knows neither 8.8 nor the f forms. */
GP_INTERNAL gp_archs gp_archs_for_torch(gp_context *context, const gp_archs *list);

/* Whether its code is never chosen for a GPU of another capability. */
GP_INTERNAL bool gp_arch_stands_alone(int64_t number);
/* Whether code for the architecture, if there is any of that kind, runs on such a GPU. */
GP_INTERNAL bool gp_machine_code_runs(const gp_arch *arch, int64_t capability);
GP_INTERNAL bool gp_ptx_runs(const gp_arch *arch, int64_t capability);
GP_INTERNAL bool gp_archs_run_on(const gp_archs *list, int64_t capability);

#endif
