#include "plan/own_list.h"

static void read_own_list(gp_context *context, void *data) {
    gp_target *target = data;
    gp_target_add_words(context, target, target->request);
}

gp_own_list_plan gp_plan_own_list(gp_context *context, const gp_component *component,
                                  const gp_plan *plan, int64_t toolkit_version, const char *list) {
    gp_backend_id backend = gp_component_backend(component);
    const gp_code *code = gp_code_of(backend);
    gp_own_list_plan own = {.architectures = list, .departs = true};
    gp_target target = {.kind = GP_FOR_LIST, .request = list};
    /* OFF, and what we cannot read, is left to CMake, as it would be without GpuProbe. */
    if (!code || !gp_attempt(context, read_own_list, &target) ||
        gp_archs_of(context, &target.listed, backend).count != target.listed.count)
        return own;
    if (gp_target_is_this_machine(&target))
        gp_archs_merge(context, &target.listed, &plan->gpus);

    /* Likewise an entry that the toolkit lacks: the compiler will say so. */
    gp_repertoire toolkit = {.archs = code->archs_of_release(context, toolkit_version)};
    gp_archs_merge(context, &toolkit.archs, &target.listed);
    gp_component literal = *component;
    literal.preferred = (gp_archs){0};
    gp_strings changes = {0};
    gp_archs archs = code->listed(&(gp_choice){context, &literal, &target, &toolkit}, &changes);
    archs = gp_archs_without_conflicts(context, &archs);
    if (!archs.count)
        archs = plan->archs;

    const char *text = gp_archs_text(context, &archs);
    bool is_whole = (!component->needs.min_cc && !component->architectures.count) ||
                    gp_equal(text, gp_archs_text(context, &target.listed));
    if (!is_whole && archs.count)
        own.architectures = text;
    own.departs = !gp_equal(text, gp_archs_text(context, &plan->archs));
    for (size_t i = 0; i < plan->gpus.count; i++)
        if (!gp_archs_run_on(&archs, &plan->gpus.items[i]))
            gp_archs_add(context, &own.stranded, plan->gpus.items[i]);
    return own;
}
