/* GPU architectures, and lists of them. What a name means is up to its back end. */
#ifndef GP_PLAN_ARCHS_H
#define GP_PLAN_ARCHS_H

#include "detect/backend.h"

typedef struct {
    gp_backend_id backend;
    char name[40]; /* "90a" */
    int64_t rank;  /* Orders a back end's architectures, oldest first. */
    /* The kinds of code. A driver compiles intermediate code as it loads it. */
    bool machine_code, intermediate;
} gp_arch;

/* Ascending within each back end, with one entry for each name. */
typedef struct {
    gp_arch *items;
    size_t count;
} gp_archs;

#define GP_LIST_SEPARATORS ";," GP_SPACE

GP_INTERNAL void gp_archs_add(gp_context *context, gp_archs *list, gp_arch arch);
GP_INTERNAL void gp_archs_merge(gp_context *context, gp_archs *list, const gp_archs *more);
/* The entry of the same name, or NULL. */
GP_INTERNAL const gp_arch *gp_archs_find(const gp_archs *list, const gp_arch *arch);
/* The entries that belong to one back end. */
GP_INTERNAL gp_archs gp_archs_of(gp_context *context, const gp_archs *list, gp_backend_id backend);

/* Why a compiler would refuse two of the entries together; else NULL. */
GP_INTERNAL const char *gp_archs_conflict(gp_context *context, const gp_archs *list);
/* A list without such pairs, that runs on the same GPUs. */
GP_INTERNAL gp_archs gp_archs_without_conflicts(gp_context *context, const gp_archs *list);

/* One entry in any spelling, with the meaning it has in the tool that spells it so. */
GP_INTERNAL gp_arch gp_arch_parse(gp_context *context, const char *word);
GP_INTERNAL gp_archs gp_archs_parse(gp_context *context, const char *list);
/* For a list that was written for another tool. One that cannot be read is empty. */
GP_INTERNAL gp_archs gp_archs_parse_or_empty(gp_context *context, const char *list);
/* As CMake takes it. */
GP_INTERNAL const char *gp_archs_text(gp_context *context, const gp_archs *list);
/* As a tool takes it, such as "clang". Entries of a back end without that format are left out. */
GP_INTERNAL const char *gp_archs_spelt_for(gp_context *context, const gp_archs *list,
                                           const char *format);
/* The same, with the nearest that the tool accepts in place of each entry that it does not. */
GP_INTERNAL const char *gp_archs_accepted_by(gp_context *context, const gp_archs *list,
                                             const char *format);

/* Whether any entry runs on a GPU of that architecture. */
GP_INTERNAL bool gp_archs_run_on(const gp_archs *list, const gp_arch *gpu);

#endif
