#include "plan/plan.h"

#include "base/number.h"
#include "plan/fit.h"

#define MAX_NOTES 4

typedef struct {
    gp_context *context;
    const gp_component *component;
    const gp_target *target;
    const gp_repertoire *toolkit;
    gp_backend_id backend;
    const gp_code *code;
    gp_choice choice;
    gp_plan plan;
    gp_strings notes; /* Why a machine or a GPU is left out, or served poorly. */
} planning;

static const gp_verdict *verdict_on(const planning *work, const gp_report *machine) {
    return &machine->verdicts[gp_component_backend(work->component)];
}

gp_plan gp_plan_refusal(const gp_component *component, const char *reason) {
    gp_plan plan = {.reason = reason};
    plan.outcome = component->mode == GP_MODE_ON ? GP_PLAN_IMPOSSIBLE : GP_PLAN_OFF;
    return plan;
}

static void add_note(planning *work, const gp_report *machine, const char *note) {
    if (machine && machine->origin && work->target->kind == GP_FOR_REPORTS)
        note = gp_format(work->context, "%s: %s", machine->origin, note);
    if (work->notes.count < MAX_NOTES)
        gp_strings_add_new(work->context, &work->notes, note);
}

static gp_plan conclude_plan(planning *work, bool on, const char *headline) {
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

static gp_plan plan_for_vendor(planning *work) {
    const gp_reports *machines = &work->target->machines;
    if (!machines->count)
        return conclude_plan(work, true, "the target names no machine, so the GPU is assumed");
    for (size_t i = 0; i < machines->count; i++) {
        const char *misfit =
            gp_component_misfit(work->context, work->component, &machines->items[i]);
        if (!misfit) {
            work->notes.count = 0;
            return conclude_plan(work, true,
                                 gp_format(work->context, "found a GPU from the vendor %s",
                                           work->component->vendor));
        }
        add_note(work, &machines->items[i], misfit);
    }
    work->plan.warn = work->component->mode == GP_MODE_ON;
    return conclude_plan(work, work->plan.warn,
                         work->plan.warn ? "required, but it cannot run here" : "");
}

/* Adds the code that one GPU needs. False, with a note, if there is none. */
static bool serve_gpu(planning *work, const gp_report *machine, const gp_device *device,
                      gp_archs *archs) {
    gp_service service = work->code->serve(&work->choice, machine, device);
    gp_arch gpu;
    if (service.note)
        add_note(work, machine, service.note);
    work->plan.toolkit_misfit |= service.toolkit_misfit;
    work->plan.leaves_out_gpu |= service.toolkit_misfit && !service.code.count;
    if (!service.code.count || !work->code->arch_of_gpu(device, &gpu))
        return false;
    gp_archs_merge(work->context, archs, &service.code);
    gp_archs_add(work->context, &work->plan.gpus, gpu);
    return true;
}

static bool knows_an_architecture(const planning *work, const gp_report *machine) {
    gp_arch unused;
    for (size_t i = 0; i < machine->devices.count; i++)
        if (machine->devices.items[i].uses[gp_component_backend(work->component)].usable &&
            work->code->arch_of_gpu(&machine->devices.items[i], &unused))
            return true;
    return false;
}

static void serve_portably(planning *work) {
    gp_archs portable = work->code->portable(&work->choice);
    gp_archs_merge(work->context, &work->plan.archs, &portable);
}

/* Adds code that is sure to run on the machine's GPUs that meet the needs. */
static void serve_machine(planning *work, const gp_report *machine) {
    gp_context *context = work->context;
    const gp_component *component = work->component;
    gp_archs archs = {0};
    int64_t served = 0;
    if (verdict_on(work, machine)->forced && !knows_an_architecture(work, machine)) {
        serve_portably(work);
        add_note(work, machine, "usable was forced and no GPU is known, so the build is portable");
        return;
    }
    const char *obstacle =
        work->code->rules_out ? work->code->rules_out(&work->choice, machine) : NULL;
    if (obstacle) {
        add_note(work, machine, obstacle);
        work->plan.toolkit_misfit = work->plan.leaves_out_gpu = true;
        return;
    }
    for (size_t i = 0; i < machine->devices.count; i++) {
        const gp_device *device = &machine->devices.items[i];
        if (gp_component_fits_device(component, machine, device))
            served += serve_gpu(work, machine, device, &archs);
    }
    if (served >= component->needs.min_devices)
        gp_archs_merge(context, &work->plan.archs, &archs);
    else
        add_note(work, machine,
                 gp_format(context, "needs %" PRId64 " GPUs, and can be built for only %" PRId64,
                           component->needs.min_devices, served));
}

/* For a required component: code for the GPUs that are there, whether or not it can run now. */
static void serve_regardless(planning *work, bool usable_only) {
    int64_t min_cc = work->component->needs.min_cc;
    const gp_reports *machines = &work->target->machines;
    for (size_t m = 0; m < machines->count; m++) {
        for (size_t i = 0; i < machines->items[m].devices.count; i++) {
            const gp_device *device = &machines->items[m].devices.items[i];
            if ((usable_only && !device->uses[gp_component_backend(work->component)].usable) ||
                (min_cc && device->capability < min_cc))
                continue;
            gp_service service = work->code->serve(&work->choice, NULL, device);
            gp_archs_merge(work->context, &work->plan.archs, &service.code);
        }
    }
}

static const char *for_archs(const planning *work) {
    gp_archs archs = gp_archs_without_conflicts(work->context, &work->plan.archs);
    return gp_format(work->context, "for %s", gp_archs_text(work->context, &archs));
}

static gp_plan refuse_for_lack_of_archs(planning *work) {
    const gp_component *component = work->component;
    gp_context *context = work->context;
    gp_text reason = gp_text_new(context);
    gp_text_format(&reason, "the target '%s' and %s leave no architecture", work->target->request,
                   work->toolkit->label);
    if (component->needs.min_cc)
        gp_text_format(&reason, " from %s up",
                       gp_capability_text(context, component->needs.min_cc));
    if (component->architectures.count)
        gp_text_format(&reason, " among %s", gp_archs_text(context, &component->architectures));
    return conclude_plan(work, false, reason.data);
}

static void serve_list(planning *work) {
    gp_strings changes = {0};
    gp_archs listed = work->code->listed(&work->choice, &changes);
    gp_archs_merge(work->context, &work->plan.archs, &listed);
    gp_text note = gp_text_new(work->context);
    for (size_t i = 0; i < changes.count; i++)
        gp_text_join(&note, ", ", changes.items[i]);
    if (note.length)
        add_note(work, NULL, gp_format(work->context, "by its ARCHITECTURES, %s", note.data));
}

static void add_forward_code_if_asked(planning *work) {
    if (work->target->with_forward_code && work->code->add_forward_code)
        work->code->add_forward_code(&work->choice, &work->plan.archs);
}

static gp_plan plan_kernels_for_machines(planning *work) {
    const gp_reports *machines = &work->target->machines;
    for (size_t i = 0; i < machines->count; i++)
        if (!gp_component_misfit(work->context, work->component, &machines->items[i]))
            serve_machine(work, &machines->items[i]);
    work->plan.warn = work->plan.warn && !work->plan.archs.count;
    add_forward_code_if_asked(work);
    serve_list(work);
    if (work->plan.archs.count)
        return conclude_plan(work, true, for_archs(work));
    if (work->component->mode != GP_MODE_ON)
        return conclude_plan(work, false, "");
    serve_regardless(work, true);
    if (!work->plan.archs.count)
        serve_regardless(work, false);
    add_forward_code_if_asked(work);
    if (!work->plan.archs.count)
        serve_portably(work);
    if (!work->plan.archs.count)
        return refuse_for_lack_of_archs(work);
    work->plan.warn = true;
    return conclude_plan(
        work, true,
        gp_format(work->context, "%s, as required, but it cannot run here", for_archs(work)));
}

static gp_plan plan_kernels_without_machines(planning *work) {
    const gp_target *target = work->target;
    if (target->kind == GP_FOR_OWN_FLAGS)
        return conclude_plan(work, true, "for the architectures in the project's own flags");
    if (target->kind == GP_FOR_NATIVE_OR_PORTABLE)
        serve_portably(work);
    serve_list(work);
    work->plan.toolkit_misfit = !work->plan.archs.count;
    if (!work->plan.archs.count)
        return refuse_for_lack_of_archs(work);
    work->plan.warn = false;
    return conclude_plan(work, true, for_archs(work));
}

static gp_plan plan_without_kernels(planning *work, bool by_machines, bool fits) {
    const gp_reports *machines = &work->target->machines;
    const gp_component *component = work->component;
    work->plan.warn = !fits;
    if (!fits)
        return conclude_plan(work, true, "required, but it cannot run here");
    if (!by_machines)
        return conclude_plan(work, true, "the target does not ask for a GPU here");
    for (size_t m = 0; component->kind == GP_USES_GPU && m < machines->count; m++) {
        for (size_t i = 0; i < machines->items[m].devices.count; i++) {
            const gp_device *device = &machines->items[m].devices.items[i];
            gp_arch gpu;
            if (gp_device_meets(&machines->items[m], device, &component->needs) &&
                gp_arch_of_gpu(work->backend, device, &gpu))
                gp_archs_add(work->context, &work->plan.archs, gpu);
        }
    }
    return conclude_plan(work, true, "a usable GPU meets its needs");
}

static const char *with_advice_on_targets(const planning *work, const char *shortfall) {
    const char *list =
        work->code ? gp_format(work->context, ", to a list such as '%s',", work->code->example)
                   : "";
    return gp_format(work->context,
                     "%s. To build for other machines, set GPUPROBE_BUILD_FOR to portable%s or to "
                     "a report saved there with gpuprobe --json",
                     shortfall, list);
}

/* Notes each machine that falls short, and returns whether any does not. */
static bool some_machine_fits(planning *work) {
    const gp_reports *machines = &work->target->machines;
    bool fits = false;
    for (size_t i = 0; i < machines->count; i++) {
        const gp_report *machine = &machines->items[i];
        const char *shortfall = gp_component_misfit(work->context, work->component, machine);
        if (shortfall && !gp_verdict_saw_hardware(verdict_on(work, machine)) &&
            !verdict_on(work, machine)->forced && work->target->kind == GP_FOR_NATIVE &&
            !gp_target_has_list(work->target) && work->component->kind != GP_USES_GPU)
            shortfall = with_advice_on_targets(work, shortfall);
        if (shortfall)
            add_note(work, machine, shortfall);
        fits = fits || !shortfall;
        work->plan.warn = work->plan.warn || gp_verdict_saw_hardware(verdict_on(work, machine)) ||
                          verdict_on(work, machine)->failed_to_look;
    }
    return fits;
}

static const char *why_toolkit_falls_short(planning *work) {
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
    planning work = {context,
                     component,
                     target,
                     toolkit,
                     backend,
                     gp_code_of(backend),
                     {context, component, target, toolkit},
                     {0},
                     {0}};
    if (component->mode == GP_MODE_OFF)
        return conclude_plan(&work, false, "switched off");
    if (component->kind == GP_USES_VENDOR)
        return plan_for_vendor(&work);
    if (target->kind == GP_FOR_NONE)
        return conclude_plan(&work, false, "the target is none");
    if (work.code && target->kind == GP_FOR_LIST && !gp_target_has_list(target) &&
        (component->mode == GP_MODE_AUTO || component->kind == GP_USES_COMPILER))
        return conclude_plan(&work, false,
                             gp_format(context, "the target '%s' lists nothing for %s",
                                       target->request, gp_backend_at(backend)->title));

    bool by_machines = target->machines.count > 0;
    if (target->kind == GP_FOR_NATIVE_OR_PORTABLE &&
        verdict_on(&work, target->machines.items)->status != GP_USABLE) {
        by_machines = false;
        work.plan.warn = gp_verdict_saw_hardware(verdict_on(&work, target->machines.items));
        add_note(&work, NULL,
                 gp_format(context, "portable, since this machine is %s",
                           gp_status_name(verdict_on(&work, target->machines.items)->status)));
    }
    bool fits = !by_machines || some_machine_fits(&work);
    if (!fits && gp_target_has_list(target)) { /* Of a union, the list remains. */
        by_machines = false;
        fits = true;
    }
    if (!fits && component->mode == GP_MODE_AUTO)
        return conclude_plan(&work, false, "");
    if (component->kind != GP_USES_GPU) {
        if (!toolkit)
            return (gp_plan){.outcome = GP_PLAN_NEEDS_TOOLKIT};
        const char *shortfall = why_toolkit_falls_short(&work);
        if (shortfall) {
            work.notes.count = 0;
            return conclude_plan(&work, false, shortfall);
        }
    }
    if (component->kind != GP_USES_COMPILER || !work.code)
        return plan_without_kernels(&work, by_machines, fits);
    return by_machines ? plan_kernels_for_machines(&work) : plan_kernels_without_machines(&work);
}
