/* What to build for. */
#ifndef GP_PLAN_TARGET_H
#define GP_PLAN_TARGET_H

#include "detect/report.h"
#include "plan/archs.h"

/* Which machines the target names, or why it names none. */
typedef enum {
    GP_FOR_NATIVE,
    GP_FOR_NATIVE_OR_PORTABLE,
    GP_FOR_REPORTS,
    GP_FOR_LIST,
    GP_FOR_OWN_FLAGS, /* CMAKE_<LANG>_ARCHITECTURES=OFF: the project's flags decide. */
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
} gp_target;

/* Adds words such as "native" and "80 90" to a target, which starts as an empty GP_FOR_LIST. Fails
 * on any other word, and on words that contradict each other or the target's reports. */
GP_INTERNAL void gp_target_add_words(gp_context *context, gp_target *target, const char *words);
GP_INTERNAL bool gp_target_is_this_machine(const gp_target *target);
GP_INTERNAL bool gp_target_has_list(const gp_target *target);
/* The report behind the generated values: the target's machines as one. */
GP_INTERNAL gp_report gp_target_summary(gp_context *context, const gp_target *target);

#endif
