/* Lists of architectures, and the targets that hold them. */
#include "detect/saved_report.h"
#include "fuzz.h"

#include "toolkit/build.h"

static void parse_goal(gp_context *context, void *data) {
    gp_goal *goal = data;
    *goal = gp_goal_choose(context, &(gp_goal_choices){.cmake = goal->wording}, GP_PLAIN_BACKEND);
}

static gp_archs reread(gp_context *context, const gp_archs *list, const char *format) {
    gp_archs again = gp_archs_parse(context, gp_archs_spelt_for(context, list, format));
    PROPERTY(again.count == list->count);
    return again;
}

static void check_list(gp_context *context, const gp_archs *list) {
    gp_archs cmake = reread(context, list, "cmake"), torch = reread(context, list, "torch");
    const char *nvcc = gp_format(context, "%s ", gp_archs_spelt_for(context, list, "nvcc"));
    for (size_t i = 0; i < list->count; i++) {
        const gp_arch *arch = &list->items[i];
        const char *name = arch->name;
        PROPERTY(arch->machine_code || arch->intermediate);
        PROPERTY(!i || arch[-1].rank < arch->rank);
        PROPERTY(gp_equal(name, cmake.items[i].name));
        PROPERTY(gp_equal(name, torch.items[i].name));
        PROPERTY(cmake.items[i].machine_code == arch->machine_code);
        PROPERTY(cmake.items[i].intermediate == arch->intermediate &&
                 torch.items[i].intermediate == arch->intermediate);
        PROPERTY(gp_contains(nvcc, gp_format(context, "code=sm_%s ", name)) == arch->machine_code);
        PROPERTY(gp_contains(nvcc, gp_format(context, "code=compute_%s ", name)) ==
                 arch->intermediate);
        PROPERTY(gp_archs_run_on(list, arch));
    }
}

static void check_gfx_list(gp_context *context, const gp_archs *list) {
    gp_archs again = reread(context, list, "cmake");
    for (size_t i = 0; i < list->count; i++) {
        const gp_arch *arch = &list->items[i];
        PROPERTY(gp_equal(arch->name, again.items[i].name));
        PROPERTY(!i || (arch[-1].rank <= arch->rank && !gp_equal(arch[-1].name, arch->name)));
        PROPERTY(!arch->name[strspn(arch->name, "abcdefghijklmnopqrstuvwxyz:+-" GP_DIGITS)]);
        PROPERTY(gp_archs_run_on(list, arch));
    }
}

static void parse_list(gp_context *context, void *data) {
    gp_goal *goal = data;
    goal->listed = gp_archs_parse(context, goal->wording);
}

static void examine(gp_context *context, const gp_text *input) {
    const char *lower = gp_lower(context, input->data);
    if (strpbrk(lower, "/\\") || gp_contains(lower, ".json")) /* It would name a file. */
        return;
    gp_goal mixed = {.wording = input->data};
    if (accepts(context, parse_list, &mixed)) {
        gp_archs of_hip = gp_archs_of(context, &mixed.listed, gp_backend_named("hip"));
        gp_archs resolved = gp_archs_without_conflicts(context, &mixed.listed);
        check_gfx_list(context, &of_hip);
        PROPERTY(!gp_archs_conflict(context, &resolved));
    }
    gp_goal goal = {.wording = input->data}, in_lower_case = {.wording = lower};
    bool accepted = accepts(context, parse_goal, &goal);
    PROPERTY(accepted == accepts(context, parse_goal, &in_lower_case));
    if (!accepted)
        return;
    PROPERTY(goal.kind == in_lower_case.kind);
    PROPERTY(goal.kind != GP_FOR_LIST || gp_goal_has_list(&goal));
    PROPERTY(goal.kind != GP_FOR_NONE || !gp_goal_has_list(&goal));
    PROPERTY(!gp_archs_conflict(context, &goal.listed));
    check_list(context, &goal.listed);
}
