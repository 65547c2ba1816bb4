/* The goal of a build: what it is built for. */
#ifndef GP_PLAN_GOAL_H
#define GP_PLAN_GOAL_H

#include "detect/report.h"
#include "plan/archs.h"

/* Which machines the goal names, or why it names none. */
typedef enum {
    GP_FOR_NATIVE,
    GP_FOR_NATIVE_OR_PORTABLE,
    GP_FOR_REPORTS,
    GP_FOR_LIST,
    GP_FOR_OWN_FLAGS, /* CMAKE_<LANG>_ARCHITECTURES=OFF: the project's flags decide. */
    GP_FOR_NONE
} gp_goal_kind;

typedef struct {
    gp_report *items;
    size_t count;
} gp_reports;

typedef struct {
    gp_goal_kind kind;
    const char *wording; /* As it was typed, with the paths of reports made absolute. */
    gp_reports machines; /* Saved reports; for the native kinds this machine, once it is probed. */
    bool with_forward_code; /* native+PTX */

    /* What is built whatever the machines have. */
    gp_archs listed;
    gp_strings generations; /* Such as "ampere" or "hopper+ptx". */
    bool portable, all, all_major;

    const struct gp_code *spelling; /* Explains a word that is no architecture. It may be NULL. */
    const char *processor;          /* That the code is for, as CMake names it; or NULL. */
    const char *setting;            /* What the user types to choose, for advice. It may be NULL. */

    /* The rest is for a user who has not chosen. */
    bool is_default;  /* Its list may name what a toolkit lacks. */
    bool unchosen;    /* The project has not chosen either. */
    const char *sign; /* The variable for which it is portable, and not native; or NULL. */
    /* A list that should also run on this machine, though the generated values describe none. */
    bool should_run_here, adds_local_gpus;
    const gp_report *local_machine; /* For that list, once the machine is probed; else NULL. */
} gp_goal;

/* Adds words such as "native" and "80 90" to a goal, which starts as an empty GP_FOR_LIST. Fails
 * on any other word, and on words that contradict each other or the goal's reports. */
GP_INTERNAL void gp_goal_add_words(gp_context *context, gp_goal *goal, const char *words);
GP_INTERNAL bool gp_goal_is_this_machine(const gp_goal *goal);
GP_INTERNAL bool gp_goal_has_list(const gp_goal *goal);
/* The report behind the generated values: the goal's machines as one. */
GP_INTERNAL gp_report gp_goal_summary(gp_context *context, const gp_goal *goal);

#endif
