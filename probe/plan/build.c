#include "plan/build.h"

#include "machine/probe.h"
#include "machine/saved_report.h"

static const gp_target *examined_target(gp_build *build) {
    gp_context *context = build->context;
    build->used_target = true;
    if (!gp_target_is_this_machine(&build->target) || build->target.machines.count)
        return &build->target;
    gp_report machine = gp_report_not_probed("this is a cross build, and no emulator is set");
    if (build->machine_report) {
        machine = gp_saved_report_read(context, build->machine_report);
        machine.origin = NULL;
    } else if (!build->toolchain.processor) {
        machine =
            gp_probe_machine(context, build->settings, build->memo.folder ? &build->memo : NULL);
    }
    GP_APPEND(context, &build->target.machines, machine);
    return &build->target;
}

gp_report gp_build_summary(gp_build *build) {
    return gp_target_summary(build->context, examined_target(build));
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
    if (component->mode == GP_MODE_OFF)
        decision.plan = gp_plan_component(context, component, &build->target, NULL);
    else if (missing)
        decision.plan = gp_plan_refusal(component, missing);
    else
        decision.plan = gp_plan_component(context, component, examined_target(build), NULL);
    if (decision.plan.outcome == GP_PLAN_NEEDS_TOOLKIT)
        decision = gp_build_with_toolkit(build, component);
    decision.name = component->name;
    gp_log(context, "plan: %s is %s: %s", component->name,
           decision.plan.outcome == GP_PLAN_ON ? "on" : "off", decision.plan.reason);
    gp_build_add_decision(build, decision);
    return decision;
}
