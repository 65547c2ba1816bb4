/* What to build for. */
#ifndef GP_PLAN_TARGET_H
#define GP_PLAN_TARGET_H

#include "machine/report.h"
#include "plan/archs.h"

/* Which machines the target names, or why it names none. */
typedef enum {
    GP_FOR_NATIVE,
    GP_FOR_NATIVE_OR_PORTABLE,
    GP_FOR_REPORTS,
    GP_FOR_LIST,
    GP_FOR_OWN_FLAGS, /* CMAKE_CUDA_ARCHITECTURES=OFF: the project's flags decide. */
    GP_FOR_NONE
} gp_target_kind;

typedef struct {
    gp_report *items;
    size_t count;
} gp_reports;

typedef struct {
    gp_target_kind kind;
    const char *request; /* As it was typed, with the paths of reports made absolute. */
    gp_reports machines; /* Saved reports; for the native kinds this machine, once it is probed. */
    bool with_ptx;       /* native+PTX */

    /* What is built whatever the machines have. */
    gp_archs listed;
    bool portable, all, all_major;

    bool unchosen;    /* Nobody asked for it: it is the default. */
    bool is_default;  /* The project's, whose list may name what a toolkit lacks. */
    bool with_tegras; /* The processor is one that Jetsons have. */
} gp_target;

/* Every way of choosing a target, strongest first. Each may be NULL. */
typedef struct {
    const char *own, *torch, *cmake, *project_default;
    gp_strings user_folders, project_folders; /* Where a relative path of a report may start. */
} gp_target_choices;

/* Reads the choice that wins, and the reports that it names. */
GP_INTERNAL gp_target gp_target_choose(gp_context *context, const gp_target_choices *choices);
GP_INTERNAL bool gp_target_is_this_machine(const gp_target *target);
GP_INTERNAL bool gp_target_has_list(const gp_target *target);
/* The report behind the generated values: the target's machines as one. */
GP_INTERNAL gp_report gp_target_summary(gp_context *context, const gp_target *target);

#endif
