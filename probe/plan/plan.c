/* Whether a component is built. */
#include "plan/planning.h"

#include "base/number.h"
#include "detect/detector.h"

static gp_plan plan_for_vendor(gp_planning *work) {
    const gp_reports *machines = &work->goal->machines;
    if (!machines->count) {
        gp_plan_check_locally(work);
        return gp_plan_conclude(work, true,
                                "it is built for no particular machine, so the GPU is assumed");
    }
    for (size_t i = 0; i < machines->count; i++) {
        const char *misfit =
            gp_component_misfit(work->context, work->component, &machines->items[i]);
        if (!misfit) {
            work->notes.count = 0;
            work->plan.serves_a_gpu = true;
            return gp_plan_conclude(work, true,
                                    gp_format(work->context, "found a GPU from the vendor %s",
                                              work->component->vendor));
        }
        gp_plan_note(work, &machines->items[i], misfit);
    }
    work->plan.warn = work->component->mode == GP_MODE_ON;
    return gp_plan_conclude(work, work->plan.warn,
                            work->plan.warn ? "required, but it cannot run here" : "");
}

static gp_plan plan_without_kernels(gp_planning *work, bool by_machines, bool fits) {
    const gp_reports *machines = &work->goal->machines;
    const gp_component *component = work->component;
    work->plan.warn = !fits;
    work->plan.serves_a_gpu = fits && by_machines;
    if (!fits)
        return gp_plan_conclude(work, true, "required, but it cannot run here");
    if (!by_machines) {
        gp_plan_check_locally(work);
        return gp_plan_conclude(work, true, "this build does not depend on a GPU in this machine");
    }
    for (size_t m = 0; component->kind == GP_USES_GPU && m < machines->count; m++) {
        for (size_t i = 0; i < machines->items[m].devices.count; i++) {
            const gp_device *device = &machines->items[m].devices.items[i];
            gp_arch gpu;
            if (gp_device_meets(&machines->items[m], device, &component->needs) &&
                gp_arch_of_gpu(work->backend, device, &gpu))
                gp_archs_add(work->context, &work->plan.archs, gpu);
        }
    }
    return gp_plan_conclude(work, true, "a usable GPU meets its needs");
}

static const char *with_advice_on_goals(const gp_planning *work, const char *shortfall) {
    const char *list =
        work->code && work->component->kind == GP_USES_COMPILER
            ? gp_format(work->context, "a list such as '%s', or ", work->code->example)
            : "";
    return gp_format(work->context,
                     "%s. To build for other machines, use %s=portable. Its value may also be %sa "
                     "report saved there with gpuprobe --json",
                     shortfall, gp_or(work->goal->setting, "GPUPROBE_BUILD_FOR"), list);
}

/* Notes each machine that falls short, and returns whether any does not. */
static bool some_machine_fits(gp_planning *work) {
    const gp_reports *machines = &work->goal->machines;
    bool fits = false;
    for (size_t i = 0; i < machines->count; i++) {
        const gp_report *machine = &machines->items[i];
        const char *shortfall = gp_component_misfit(work->context, work->component, machine);
        if (shortfall && !gp_verdict_saw_hardware(gp_verdict_on(work, machine)) &&
            !gp_verdict_on(work, machine)->forced && work->goal->kind == GP_FOR_NATIVE &&
            !gp_goal_has_list(work->goal) && work->component->kind != GP_USES_GPU &&
            !work->component->has_successor)
            shortfall = with_advice_on_goals(work, shortfall);
        if (shortfall)
            gp_plan_note(work, machine, shortfall);
        fits = fits || !shortfall;
        work->plan.warn = work->plan.warn ||
                          gp_verdict_saw_hardware(gp_verdict_on(work, machine)) ||
                          gp_verdict_on(work, machine)->failed_to_look;
    }
    return fits;
}

static const char *why_toolkit_falls_short(gp_planning *work) {
    const gp_repertoire *toolkit = work->toolkit;
    int64_t needed = work->component->min_toolkit;
    work->plan.toolkit_misfit = toolkit->problem || (needed && toolkit->version < needed);
    if (toolkit->problem || !work->plan.toolkit_misfit)
        return toolkit->problem;
    return gp_format(work->context, "needs %s %s or later, and the toolkit is %s",
                     gp_backend_at(work->backend)->title, gp_version_text(work->context, needed),
                     toolkit->label);
}

gp_plan gp_plan_component(gp_context *context, const gp_component *component, const gp_goal *goal,
                          const gp_repertoire *toolkit) {
    gp_backend_id backend = gp_component_backend(component);
    gp_planning work = {context,
                        component,
                        goal,
                        toolkit,
                        backend,
                        gp_code_of(backend),
                        {context, component, goal, toolkit},
                        {0},
                        {0}};
    if (component->mode == GP_MODE_OFF)
        return gp_plan_conclude(&work, false, "switched off");
    if (component->kind == GP_USES_VENDOR &&
        (goal->kind != GP_FOR_NONE || component->mode == GP_MODE_ON))
        return plan_for_vendor(&work);
    if (goal->kind == GP_FOR_NONE)
        return gp_plan_conclude(&work, false, "GPUPROBE_BUILD_FOR is none");
    if (work.code && goal->kind == GP_FOR_LIST && !gp_goal_has_list(goal) &&
        (component->mode == GP_MODE_AUTO || component->kind == GP_USES_COMPILER))
        return gp_plan_conclude(&work, false,
                                gp_format(context,
                                          "the build is for '%s', which lists nothing for %s",
                                          goal->wording, gp_backend_at(backend)->title));

    bool by_machines = goal->machines.count > 0;
    if (goal->kind == GP_FOR_NATIVE_OR_PORTABLE &&
        gp_verdict_on(&work, goal->machines.items)->status != GP_USABLE) {
        by_machines = false;
        work.plan.warn = gp_verdict_saw_hardware(gp_verdict_on(&work, goal->machines.items));
        gp_plan_note(&work, NULL,
                     gp_format(context, "portable, since this machine is %s",
                               gp_status_name(gp_verdict_on(&work, goal->machines.items)->status)));
    }
    bool fits = !by_machines || some_machine_fits(&work);
    if (!fits && gp_goal_has_list(goal)) { /* Of a union, the list remains. */
        by_machines = false;
        fits = true;
    }
    if (!fits && component->mode == GP_MODE_AUTO)
        return gp_plan_conclude(&work, false, "");
    if (component->kind != GP_USES_GPU) {
        if (!toolkit)
            return (gp_plan){.outcome = GP_PLAN_NEEDS_TOOLKIT};
        const char *shortfall = why_toolkit_falls_short(&work);
        if (shortfall) {
            work.notes.count = 0;
            return gp_plan_conclude(&work, false, shortfall);
        }
    }
    if (component->kind != GP_USES_COMPILER || !work.code)
        return plan_without_kernels(&work, by_machines, fits);
    return gp_plan_kernels(&work, by_machines);
}
