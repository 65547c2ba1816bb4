/* One build's questions. It looks at the machine and a toolkit only when an answer depends on
 * them, and hands what it finds to the pure plan. */
#ifndef GP_TOOLKIT_BUILD_H
#define GP_TOOLKIT_BUILD_H

#include "plan/goal.h"
#include "plan/plan.h"
#include "toolkit/builder.h"
#include "toolkit/sign.h"

typedef struct {
    const char *name, *identifier;
    gp_backend_id backend;
    gp_backend_set backends; /* All that the component was declared for; none for a vendor's. */
    gp_plan plan;
    gp_toolkit toolkit;
    gp_linked_libraries libraries;
    gp_recipe recipe;
    bool has_other_package; /* The libraries that CMake has found are another toolkit's. */
} gp_decision;

typedef struct {
    gp_decision *items;
    size_t count;
} gp_decisions;

static inline void gp_decision_describe(gp_decision *decision, const gp_component *component) {
    decision->name = component->name;
    decision->backend = gp_component_backend(component);
    decision->backends = component->kind == GP_USES_VENDOR ? 0 : component->backends;
}

/* The name of the back end that builds the component; "" if none does. */
static inline const char *gp_decision_winner(const gp_decision *decision) {
    bool has_winner = decision->plan.outcome == GP_PLAN_ON && decision->backends;
    return has_winner ? gp_backend_at(decision->backend)->name : "";
}

/* What a build has for each back end. */
typedef struct {
    gp_build_setup setup;
    gp_goal goal;
    bool may_choose; /* To move on to a toolkit that serves the goal better. */
    bool has_toolkit;
    gp_toolkit toolkit;
    gp_linked_libraries found; /* By the build system, once it has searched. */
} gp_build_part;

typedef struct {
    gp_context *context;
    const gp_settings *settings;
    gp_memo memo;
    gp_backend_set
        asked; /* The back ends in question, at least one. Only their parts have a goal. */
    gp_build_part parts[GP_MAX_BACKENDS];
    bool is_cross;
    const char *machine_report; /* A saved report that stands for this machine. */
    bool skip_trial; /* Of the toolkit in use. Another is never taken or advised untried. */
    bool system_finds_libraries; /* The build system searches too, and has the last word. */

    gp_decisions decisions;
    gp_strings notices; /* What was chosen, and why. */
    bool used_goal;
} gp_build;

/* The goal that the values go by: the first that names machines, else the first. */
GP_INTERNAL const gp_goal *gp_build_main_goal(const gp_build *build);
/* The report behind the values. */
GP_INTERNAL gp_report gp_build_summary(gp_build *build);
/* Looks at the machines that a back end's components depend on, unless that has been done. */
GP_INTERNAL const gp_goal *gp_build_examine(gp_build *build, gp_backend_id backend);
/* Decides, and leaves the build's decisions as they are. */
GP_INTERNAL gp_decision gp_build_weigh(gp_build *build, const gp_component *component);
/* Decides, and adds the decision to the build's. */
GP_INTERNAL gp_decision gp_build_decide(gp_build *build, const gp_component *component);
GP_INTERNAL void gp_build_add_decision(gp_build *build, gp_decision decision);
/* For each toolkit of the component's back end, the first choice first: what it would build, after
 * a trial, or why not. The build's decisions stay as they are. */
GP_INTERNAL gp_decisions gp_build_survey(gp_build *build, const gp_component *component);

/* Every way of choosing a goal, strongest first. Each may be NULL. `torch` and `cmake` speak of
 * one back end alone. */
typedef struct {
    const char *own, *torch, *cmake, *project_default;
    const char *sign;                         /* See toolkit/sign.h. */
    const char *cmake_variable;               /* The one that `cmake` is from. */
    gp_strings user_folders, project_folders; /* Where a relative path of a report may start. */
} gp_goal_choices;

/* Its list has only the entries of that back end. */
GP_INTERNAL gp_goal gp_goal_choose(gp_context *context, const gp_goal_choices *choices,
                                   gp_backend_id backend);
/* Fills in a back end's part of a build that asks about it. */
GP_INTERNAL void gp_build_prepare(gp_build *build, gp_backend_id backend, gp_build_setup setup,
                                  const gp_goal_choices *choices);
/* The back ends that a component makes a build ask about, if any. One that is switched off keeps
 * its runtime from being started, unless the values of that back end are `always` given. */
GP_INTERNAL gp_backend_set gp_backends_in_question(const gp_alternatives *alternatives,
                                                   gp_backend_id always);

#endif
