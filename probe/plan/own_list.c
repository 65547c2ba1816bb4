#include "plan/own_list.h"

typedef struct {
    gp_target_choices choices;
    gp_target target;
} own_list_reader;

static void read_own_list(gp_context *context, void *data) {
    own_list_reader *reader = data;
    reader->target = gp_target_choose(context, &reader->choices);
}

gp_own_list_plan gp_plan_own_list(gp_context *context, const gp_component *component,
                                  const gp_plan *plan, int64_t toolkit_version, const char *list) {
    gp_own_list_plan own = {.architectures = list, .departs = true};
    own_list_reader reader = {.choices = {.cmake = list}};
    /* What we cannot read is left to CMake, as it would be without GpuProbe. */
    if (!gp_attempt(context, read_own_list, &reader) || reader.target.kind == GP_FOR_OWN_FLAGS)
        return own;
    gp_target *target = &reader.target;
    if (gp_target_is_this_machine(target))
        gp_archs_merge(context, &target->listed, &plan->gpus);

    /* Likewise an entry that the toolkit lacks: the compiler will say so. */
    gp_archs released = gp_release_archs(context, toolkit_version);
    gp_toolkit toolkit = {.archs = gp_release_with_suffixes(context, &released, toolkit_version)};
    gp_archs_merge(context, &toolkit.archs, &target->listed);
    gp_component literal = *component;
    literal.preferred = (gp_archs){0};
    gp_strings changes = {0};
    gp_archs archs = gp_choose_listed(context, &literal, &toolkit, target, &changes);
    gp_archs_resolve_conflicts(&archs);
    if (!archs.count)
        archs = plan->archs;

    const char *text = gp_archs_text(context, &archs, GP_AS_CMAKE);
    bool is_whole = (!component->needs.min_cc && !component->architectures.count) ||
                    gp_equal(text, gp_archs_text(context, &target->listed, GP_AS_CMAKE));
    if (!is_whole && archs.count)
        own.architectures = text;
    own.departs = !gp_equal(text, gp_archs_text(context, &plan->archs, GP_AS_CMAKE));
    for (size_t i = 0; i < plan->gpus.count; i++)
        if (!gp_archs_run_on(&archs, plan->gpus.items[i].number))
            gp_archs_add(context, &own.stranded, plan->gpus.items[i]);
    return own;
}
