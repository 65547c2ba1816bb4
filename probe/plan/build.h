/* One build's questions. It looks at the machine and the toolkit only when an answer depends on
 * them, and hands what it finds to the pure plan. */
#ifndef GP_PLAN_BUILD_H
#define GP_PLAN_BUILD_H

#include "plan/libraries.h"
#include "plan/plan.h"

/* What it takes to compile and link a component here. */
typedef struct {
    const char *compiler, *arguments, *host_compiler, *toolkit_version;
    bool clang, chose_host_compiler;
    gp_strings include_folders, library_files;
} gp_recipe;

typedef struct {
    const char *name, *identifier;
    gp_plan plan;
    gp_toolkit toolkit;
    gp_linked_libraries libraries;
    gp_recipe recipe; /* Its toolkit_version is NULL unless it is on, and uses a toolkit. */
} gp_decision;

typedef struct {
    gp_decision *items;
    size_t count;
} gp_decisions;

typedef struct {
    gp_context *context;
    const gp_settings *settings;
    gp_memo memo;
    gp_toolchain toolchain;
    gp_target target;
    const char *machine_report; /* A saved report that stands for this machine. */
    bool skip_trial; /* Of the toolkit in use. Another is never taken or advised untried. */
    bool may_choose; /* To move on to a toolkit that serves the target better. */
    bool system_finds_libraries; /* The build system searches too, and has the last word. */
    const char *lacking_library; /* The one that it did not find. */

    gp_decisions decisions;
    gp_toolkit toolkit;
    gp_strings notices; /* What was chosen, and why. */
    bool used_target, used_toolkit;
} gp_build;

/* The report behind the values. */
GP_INTERNAL gp_report gp_build_summary(gp_build *build);
/* Decides, and adds the decision to the build's. */
GP_INTERNAL gp_decision gp_build_decide(gp_build *build, const gp_component *component);
GP_INTERNAL void gp_build_add_decision(gp_build *build, gp_decision decision);
/* For a component whose plan needs a toolkit: the plan with the best one that may be used. */
GP_INTERNAL gp_decision gp_build_with_toolkit(gp_build *build, const gp_component *component);

#endif
