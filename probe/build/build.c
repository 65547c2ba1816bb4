#include "build/build.h"

#include "build/choose_toolkit.h"
#include "formats/saved_report.h"
#include "machine/probe.h"

/* Gives this machine to each target that means it. It is looked at once, for all of them. */
static void examine_targets(gp_build *build) {
    gp_context *context = build->context;
    gp_backend_set native = 0;
    for (gp_backend_id id = 0; id < gp_backend_count() && !build->used_target; id++)
        if (build->asked & GP_ONLY_BACKEND(id) &&
            gp_target_is_this_machine(&build->parts[id].target))
            native |= GP_ONLY_BACKEND(id);
    build->used_target = true;
    if (!native)
        return;
    gp_report machine = gp_report_not_probed("this is a cross build, and no emulator is set");
    if (build->machine_report) {
        machine = gp_saved_report_read(context, build->machine_report);
        machine.origin = NULL;
    } else if (!build->is_cross) {
        machine = gp_probe_machine(context, build->settings, native,
                                   build->memo.folder ? &build->memo : NULL);
    }
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (native & GP_ONLY_BACKEND(id))
            GP_APPEND(context, &build->parts[id].target.machines, machine);
}

const gp_target *gp_build_main_target(const gp_build *build) {
    const gp_target *first = NULL;
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        const gp_target *target = &build->parts[id].target;
        if (!(build->asked & GP_ONLY_BACKEND(id)))
            continue;
        if (gp_target_is_this_machine(target) || target->machines.count)
            return target;
        first = first ? first : target;
    }
    return first ? first : &build->parts[GP_DEFAULT_BACKEND].target;
}

gp_report gp_build_summary(gp_build *build) {
    examine_targets(build);
    /* A saved report knows every back end, and must give the same files as its machine does. */
    return gp_report_about(build->context,
                           gp_target_summary(build->context, gp_build_main_target(build)),
                           build->asked);
}

gp_decisions gp_build_survey(gp_build *build, const gp_component *component) {
    examine_targets(build);
    return gp_decide_with_each_toolkit(build, component);
}

static const gp_decision *find_decision(const gp_build *build, const char *name) {
    const char *identifier = gp_identifier(build->context, name, false);
    for (size_t i = 0; i < build->decisions.count; i++)
        if (gp_equal(build->decisions.items[i].identifier, identifier))
            return &build->decisions.items[i];
    return NULL;
}

void gp_build_add_decision(gp_build *build, gp_decision decision) {
    if (find_decision(build, decision.name))
        gp_fail(build->context, "the component %s is declared twice", decision.name);
    decision.identifier = gp_identifier(build->context, decision.name, false);
    GP_APPEND(build->context, &build->decisions, decision);
}

static const char *why_dependency_is_missing(const gp_build *build, const gp_component *component) {
    const char *missing = NULL;
    for (size_t i = 0; i < component->depends.count; i++) {
        const gp_decision *other = find_decision(build, component->depends.items[i]);
        if (!other)
            gp_fail(build->context,
                    "the component %s depends on %s, which is not declared before it",
                    component->name, component->depends.items[i]);
        if (other->plan.outcome != GP_PLAN_ON && !missing)
            missing = gp_format(build->context, "it depends on %s, which is off", other->name);
    }
    return missing;
}

gp_decision gp_build_decide(gp_build *build, const gp_component *component) {
    gp_context *context = build->context;
    gp_decision decision = {0};
    const char *missing = why_dependency_is_missing(build, component);
    const gp_target *target = &build->parts[gp_component_backend(component)].target;
    bool is_off = component->mode == GP_MODE_OFF;
    if (!is_off && !missing)
        examine_targets(build);
    decision.plan = missing && !is_off ? gp_plan_refusal(component, missing)
                                       : gp_plan_component(context, component, target, NULL);
    if (decision.plan.outcome == GP_PLAN_NEEDS_TOOLKIT && build->setup_unknown)
        return decision;
    if (decision.plan.outcome == GP_PLAN_NEEDS_TOOLKIT)
        decision = gp_decide_with_best_toolkit(build, component);
    decision.name = component->name;
    gp_log(context, "plan: %s is %s: %s", component->name,
           decision.plan.outcome == GP_PLAN_ON ? "on" : "off", decision.plan.reason);
    gp_build_add_decision(build, decision);
    return decision;
}
