#include "plan/plan.h"

#include "base/number.h"
#include "detect/detector.h"
#include "plan/code.h"

static gp_judgement judge_component(gp_context *context_or_null, const gp_component *component,
                                    const gp_report *machine, const gp_device *device) {
    gp_built_code code = {gp_component_backend(component), component->architectures,
                          component->built_by, 0};
    return gp_judge_code(context_or_null, &code, device,
                         machine->verdicts[code.backend].driver_version);
}

static bool has_code_for(const gp_component *component, const gp_report *machine,
                         const gp_device *device) {
    gp_backend_id backend = gp_component_backend(component);
    gp_arch unused;
    if (!component->architectures.count)
        return true;
    return gp_arch_of_gpu(backend, device, &unused)
               ? judge_component(NULL, component, machine, device).runs
               : machine->verdicts[backend].forced;
}

bool gp_component_fits_device(const gp_component *component, const gp_report *machine,
                              const gp_device *device) {
    return gp_device_meets(machine, device, &component->needs) &&
           has_code_for(component, machine, device);
}

static const char *vendor_misfit(gp_context *context, const gp_component *component,
                                 const gp_report *machine, int64_t wanted) {
    size_t count = gp_report_vendor_count(machine, component->vendor);
    if ((int64_t)count >= wanted)
        return NULL;
    if (machine->verdicts[gp_component_backend(component)].status == GP_NOT_PROBED)
        return gp_verdict_explain(context, &machine->verdicts[gp_component_backend(component)]);
    return gp_format(context, "needs %" PRId64 " GPU%s from the vendor %s, and found %zu", wanted,
                     wanted == 1 ? "" : "s", component->vendor, count);
}

const char *gp_component_lacks_gpus(gp_context *context, const gp_component *component,
                                    const gp_report *machine) {
    int64_t wanted = component->needs.min_devices ? component->needs.min_devices : 1, fitting = 0;
    if (component->kind == GP_USES_VENDOR)
        return vendor_misfit(context, component, machine, wanted);
    const char *unmet = gp_needs_unmet(context, machine, &component->needs);
    if (unmet)
        return unmet;
    const gp_device *unserved = NULL;
    for (size_t i = 0; i < machine->devices.count; i++) {
        const gp_device *device = &machine->devices.items[i];
        if (gp_component_fits_device(component, machine, device))
            fitting++;
        else if (gp_device_meets(machine, device, &component->needs))
            unserved = device;
    }
    if (fitting >= wanted || !unserved)
        return NULL;
    gp_judgement judgement = judge_component(context, component, machine, unserved);
    return gp_format(context, "its code is for %s, %s%s%s",
                     gp_archs_text(context, &component->architectures), judgement.cause,
                     judgement.fix ? ". Fix: " : "", gp_or(judgement.fix, ""));
}

static const char *name_in_list(gp_context *context, const gp_use *use) {
    return gp_or(use->name, gp_format(context, "%" PRId64, use->index));
}

gp_coverage gp_judge_machine(gp_context *context, const gp_built_code *code, const gp_needs *needs,
                             const gp_report *machine) {
    gp_backend_id id = code->backend;
    gp_coverage coverage = {0};
    gp_text served = gp_text_new(context);
    int64_t left_out = 0;
    for (size_t i = 0; i < machine->devices.count; i++) {
        const gp_device *device = &machine->devices.items[i];
        gp_arch unused;
        if (!gp_device_meets(machine, device, needs) || !gp_arch_of_gpu(id, device, &unused))
            continue;
        gp_judgement judgement =
            gp_judge_code(context, code, device, machine->verdicts[id].driver_version);
        if (judgement.runs) {
            coverage.served++;
            gp_text_join(&served, ",", name_in_list(context, &device->uses[id]));
        } else if (left_out++ == 0) {
            coverage.left_out = device;
            coverage.judgement = judgement;
        }
    }
    if (coverage.served && left_out)
        coverage.hiding_fix = gp_format(
            context, "set %s=%s", gp_backend_at(id)->detector()->list_variables[0], served.data);
    return coverage;
}

const char *gp_component_misfit(gp_context *context, const gp_component *component,
                                const gp_report *machine) {
    gp_backend_id id = gp_component_backend(component);
    const gp_backend *backend = gp_backend_at(id);
    const char *lack = gp_component_lacks_gpus(context, component, machine);
    if (lack || !gp_needs_code_for_every_gpu(id, machine))
        return lack;
    const gp_device *unserved = NULL;
    gp_text served = gp_text_new(context);
    for (size_t i = 0; i < machine->devices.count; i++) {
        const gp_device *device = &machine->devices.items[i];
        const gp_use *use = &device->uses[id];
        if (use->usable && has_code_for(component, machine, device))
            gp_text_join(&served, ",", name_in_list(context, use));
        else if (use->usable && !unserved)
            unserved = device;
    }
    if (!unserved)
        return NULL;
    return gp_format(context,
                     "its code is for %s, and a %s program needs code for every visible GPU, %s "
                     "too. Fix: set %s=%s, here and where it runs",
                     gp_archs_text(context, &component->architectures), backend->title,
                     gp_device_label(context, unserved), backend->detector()->list_variables[0],
                     served.data);
}

const char *gp_built_code_misfit(gp_context *context, const char *name, const gp_archs *archs,
                                 int64_t toolkit_version, const gp_report *machine) {
    if (!archs->count || machine->verdicts[archs->items[0].backend].status == GP_NOT_PROBED)
        return NULL;
    gp_component built = {.architectures = *archs,
                          .built_by = toolkit_version,
                          .needs.backend = archs->items[0].backend};
    const char *misfit = gp_component_misfit(context, &built, machine);
    return misfit ? gp_format(context, "the component %s cannot run here: %s", name, misfit) : NULL;
}

#define MAX_NOTES 4

gp_plan gp_plan_refusal(const gp_component *component, const char *reason) {
    gp_plan plan = {.reason = reason};
    plan.outcome = component->mode == GP_MODE_ON ? GP_PLAN_IMPOSSIBLE : GP_PLAN_OFF;
    return plan;
}

void gp_plan_note(gp_planning *work, const gp_report *machine, const char *note) {
    if (machine && machine->origin && work->target->kind == GP_FOR_REPORTS)
        note = gp_format(work->context, "%s: %s", machine->origin, note);
    if (work->notes.count < MAX_NOTES)
        gp_strings_add_new(work->context, &work->notes, note);
}

gp_plan gp_plan_conclude(gp_planning *work, bool on, const char *headline) {
    gp_text reason = gp_text_new(work->context);
    gp_text_add(&reason, headline);
    for (size_t i = 0; i < work->notes.count; i++)
        gp_text_join(&reason, "; ", work->notes.items[i]);
    if (on) {
        work->plan.archs = gp_archs_without_conflicts(work->context, &work->plan.archs);
        work->plan.outcome = GP_PLAN_ON;
    } else {
        work->plan.archs = (gp_archs){0};
        work->plan.outcome = gp_plan_refusal(work->component, NULL).outcome;
    }
    work->plan.reason = reason.data;
    work->plan.has_notes = work->notes.count > 0;
    return work->plan;
}

static gp_plan plan_for_vendor(gp_planning *work) {
    const gp_reports *machines = &work->target->machines;
    if (!machines->count) {
        gp_plan_check_locally(work);
        return gp_plan_conclude(work, true, "the request names no machine, so the GPU is assumed");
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
    const gp_reports *machines = &work->target->machines;
    const gp_component *component = work->component;
    work->plan.warn = !fits;
    work->plan.serves_a_gpu = fits && by_machines;
    if (!fits)
        return gp_plan_conclude(work, true, "required, but it cannot run here");
    if (!by_machines) {
        gp_plan_check_locally(work);
        return gp_plan_conclude(work, true, "the request does not ask for a GPU here");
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

static const char *with_advice_on_targets(const gp_planning *work, const char *shortfall) {
    const char *list =
        work->code && work->component->kind == GP_USES_COMPILER
            ? gp_format(work->context, "a list such as '%s', or ", work->code->example)
            : "";
    return gp_format(work->context,
                     "%s. To build for other machines, use %s=portable. Its value may also be %sa "
                     "report saved there with gpuprobe --json",
                     shortfall, gp_or(work->target->setting, "GPUPROBE_BUILD_FOR"), list);
}

/* Notes each machine that falls short, and returns whether any does not. */
static bool some_machine_fits(gp_planning *work) {
    const gp_reports *machines = &work->target->machines;
    bool fits = false;
    for (size_t i = 0; i < machines->count; i++) {
        const gp_report *machine = &machines->items[i];
        const char *shortfall = gp_component_misfit(work->context, work->component, machine);
        if (shortfall && !gp_verdict_saw_hardware(gp_verdict_on(work, machine)) &&
            !gp_verdict_on(work, machine)->forced && work->target->kind == GP_FOR_NATIVE &&
            !gp_target_has_list(work->target) && work->component->kind != GP_USES_GPU &&
            !work->component->has_successor)
            shortfall = with_advice_on_targets(work, shortfall);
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

gp_plan gp_plan_component(gp_context *context, const gp_component *component,
                          const gp_target *target, const gp_repertoire *toolkit) {
    gp_backend_id backend = gp_component_backend(component);
    gp_planning work = {context,
                        component,
                        target,
                        toolkit,
                        backend,
                        gp_code_of(backend),
                        {context, component, target, toolkit},
                        {0},
                        {0}};
    if (component->mode == GP_MODE_OFF)
        return gp_plan_conclude(&work, false, "switched off");
    if (component->kind == GP_USES_VENDOR &&
        (target->kind != GP_FOR_NONE || component->mode == GP_MODE_ON))
        return plan_for_vendor(&work);
    if (target->kind == GP_FOR_NONE)
        return gp_plan_conclude(&work, false, "the request is to build for none");
    if (work.code && target->kind == GP_FOR_LIST && !gp_target_has_list(target) &&
        (component->mode == GP_MODE_AUTO || component->kind == GP_USES_COMPILER))
        return gp_plan_conclude(&work, false,
                                gp_format(context, "the request '%s' lists nothing for %s",
                                          target->request, gp_backend_at(backend)->title));

    bool by_machines = target->machines.count > 0;
    if (target->kind == GP_FOR_NATIVE_OR_PORTABLE &&
        gp_verdict_on(&work, target->machines.items)->status != GP_USABLE) {
        by_machines = false;
        work.plan.warn = gp_verdict_saw_hardware(gp_verdict_on(&work, target->machines.items));
        gp_plan_note(
            &work, NULL,
            gp_format(context, "portable, since this machine is %s",
                      gp_status_name(gp_verdict_on(&work, target->machines.items)->status)));
    }
    bool fits = !by_machines || some_machine_fits(&work);
    if (!fits && gp_target_has_list(target)) { /* Of a union, the list remains. */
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
