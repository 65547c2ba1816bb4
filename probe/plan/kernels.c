/* Which architectures a component's kernels are built for. */
#include "plan/planning.h"

#include "base/number.h"

/* Adds the code that one GPU needs. False, with a note, if there is none. */
static bool serve_gpu(gp_planning *work, const gp_report *machine, const gp_device *device,
                      gp_archs *archs) {
    gp_service service = work->code->serve(&work->choice, machine, device);
    gp_arch gpu;
    if (service.note)
        gp_plan_note(work, machine, service.note);
    work->plan.toolkit_misfit |= service.toolkit_misfit;
    work->plan.leaves_out_gpu |= service.toolkit_misfit && !service.code.count;
    if (!service.code.count || !work->code->arch_of_gpu(device, &gpu))
        return false;
    gp_archs_merge(work->context, archs, &service.code);
    gp_archs_add(work->context, &work->plan.gpus, gpu);
    return true;
}

static bool knows_an_architecture(const gp_planning *work, const gp_report *machine) {
    gp_arch unused;
    for (size_t i = 0; i < machine->devices.count; i++)
        if (machine->devices.items[i].uses[gp_component_backend(work->component)].usable &&
            work->code->arch_of_gpu(&machine->devices.items[i], &unused))
            return true;
    return false;
}

static void serve_portably(gp_planning *work) {
    gp_archs portable = work->code->portable(&work->choice);
    gp_archs_merge(work->context, &work->plan.archs, &portable);
}

/* Adds code that is sure to run on the machine's GPUs that meet the needs. */
static void serve_machine(gp_planning *work, const gp_report *machine) {
    gp_context *context = work->context;
    const gp_component *component = work->component;
    gp_archs archs = {0};
    int64_t served = 0;
    bool needs_all = gp_needs_code_for_every_gpu(work->backend, machine);
    if (gp_verdict_on(work, machine)->forced && !knows_an_architecture(work, machine)) {
        serve_portably(work);
        gp_plan_note(work, machine,
                     "usable was forced and no GPU is known, so the build is portable");
        return;
    }
    const char *obstacle =
        work->code->rules_out ? work->code->rules_out(&work->choice, machine) : NULL;
    if (obstacle) {
        gp_plan_note(work, machine, obstacle);
        work->plan.toolkit_misfit = work->plan.leaves_out_gpu = work->plan.driver_is_too_old = true;
        return;
    }
    for (size_t i = 0; i < machine->devices.count; i++) {
        const gp_device *device = &machine->devices.items[i];
        if (gp_component_fits_device(component, machine, device))
            served += serve_gpu(work, machine, device, &archs);
        else if (needs_all && device->uses[work->backend].usable)
            serve_gpu(work, machine, device, &archs);
    }
    gp_component built = *component;
    built.architectures = archs;
    if (served < component->needs.min_devices)
        obstacle = gp_format(context, "needs %" PRId64 " GPUs, and can be built for only %" PRId64,
                             component->needs.min_devices, served);
    else if (needs_all)
        obstacle = gp_component_misfit(context, &built, machine);
    if (obstacle)
        gp_plan_note(work, machine, obstacle);
    else
        gp_archs_merge(context, &work->plan.archs, &archs);
}

/* For a required component: code for the GPUs that are there, whether or not it can run now. */
static void serve_regardless(gp_planning *work, bool usable_only) {
    int64_t min_cc = work->component->needs.min_cc;
    const gp_reports *machines = &work->goal->machines;
    for (size_t m = 0; m < machines->count; m++) {
        for (size_t i = 0; i < machines->items[m].devices.count; i++) {
            const gp_device *device = &machines->items[m].devices.items[i];
            if ((usable_only && !device->uses[work->backend].usable) ||
                (min_cc && device->capability < min_cc))
                continue;
            gp_service service = work->code->serve(&work->choice, NULL, device);
            gp_archs_merge(work->context, &work->plan.archs, &service.code);
        }
    }
}

static const char *for_archs(const gp_planning *work) {
    gp_archs archs = gp_archs_without_conflicts(work->context, &work->plan.archs);
    return gp_format(work->context, "for %s", gp_archs_text(work->context, &archs));
}

static gp_plan refuse_for_lack_of_archs(gp_planning *work) {
    const gp_component *component = work->component;
    gp_context *context = work->context;
    gp_text reason = gp_text_new(context);
    gp_text_format(&reason, "for '%s', %s builds no architecture", work->goal->wording,
                   work->toolkit->label);
    if (component->needs.min_cc)
        gp_text_format(&reason, " from %s up",
                       gp_capability_text(context, component->needs.min_cc));
    if (component->architectures.count)
        gp_text_format(&reason, " among %s", gp_archs_text(context, &component->architectures));
    return gp_plan_conclude(work, false, reason.data);
}

static void serve_list(gp_planning *work) {
    gp_strings changes = {0};
    gp_archs listed = work->code->listed(&work->choice, &changes);
    gp_archs_merge(work->context, &work->plan.archs, &listed);
    gp_text note = gp_text_new(work->context);
    for (size_t i = 0; i < changes.count; i++)
        gp_text_join(&note, ", ", changes.items[i]);
    if (note.length)
        gp_plan_note(work, NULL, gp_format(work->context, "by its ARCHITECTURES, %s", note.data));
}

/* NULL also if the driver loads nothing from the toolkit, which has a note of its own. */
static const char *why_ptx_does_not_load(const gp_planning *work, const gp_report *machine) {
    gp_context *context = work->context;
    gp_built_code code = {.backend = work->backend, .toolkit = work->toolkit->version};
    int64_t driver = gp_verdict_on(work, machine)->driver_version;
    int64_t needed = gp_oldest_driver_for(&code, true);
    if (gp_verdict_on(work, machine)->status != GP_USABLE || driver >= needed ||
        driver < gp_oldest_driver_for(&code, false))
        return NULL;
    const char *title = gp_backend_at(work->backend)->title;
    const char *version = gp_version_text(context, driver);
    return gp_format(context,
                     "PTX from %s does not load on the driver of %s, which is for %s %s. Install "
                     "%s, or build with %s %s or earlier",
                     work->toolkit->label, gp_or(machine->origin, "this machine"), title, version,
                     work->code->describe_driver(context, needed), title, version);
}

static void check_that_ptx_loads(gp_planning *work) {
    const gp_goal *goal = work->goal;
    const char **problem = &work->plan.ptx_problem;
    *problem = goal->local_machine ? why_ptx_does_not_load(work, goal->local_machine) : NULL;
    for (size_t i = 0; i < goal->machines.count && !*problem; i++)
        *problem = why_ptx_does_not_load(work, &goal->machines.items[i]);
}

static void add_forward_code_if_asked(gp_planning *work) {
    gp_plan *plan = &work->plan;
    if (!work->goal->with_forward_code || !work->code->add_forward_code)
        return;
    work->code->add_forward_code(&work->choice, &plan->archs);
    if (plan->archs.count && plan->ptx_problem) {
        gp_plan_note(work, NULL, plan->ptx_problem);
        plan->toolkit_misfit = plan->wanted_ptx_fails = true;
    }
}

static gp_plan plan_kernels_for_machines(gp_planning *work) {
    const gp_reports *machines = &work->goal->machines;
    for (size_t i = 0; i < machines->count; i++)
        if (!gp_component_misfit(work->context, work->component, &machines->items[i]))
            serve_machine(work, &machines->items[i]);
    work->plan.serves_a_gpu = work->plan.archs.count > 0;
    work->plan.warn = work->plan.warn && !work->plan.serves_a_gpu;
    add_forward_code_if_asked(work);
    serve_list(work);
    if (work->plan.archs.count)
        return gp_plan_conclude(work, true, for_archs(work));
    if (work->component->mode != GP_MODE_ON)
        return gp_plan_conclude(work, false, "");
    serve_regardless(work, true);
    if (!work->plan.archs.count)
        serve_regardless(work, false);
    add_forward_code_if_asked(work);
    if (!work->plan.archs.count)
        serve_portably(work);
    if (!work->plan.archs.count)
        return refuse_for_lack_of_archs(work);
    work->plan.warn = true;
    return gp_plan_conclude(
        work, true,
        gp_format(work->context, "%s, as required, but it cannot run here", for_archs(work)));
}

static gp_plan plan_kernels_without_machines(gp_planning *work) {
    const gp_goal *goal = work->goal;
    if (goal->kind == GP_FOR_OWN_FLAGS)
        return gp_plan_conclude(work, true, "for the architectures in the project's own flags");
    if (goal->kind == GP_FOR_NATIVE_OR_PORTABLE)
        serve_portably(work);
    if (goal->adds_local_gpus && goal->local_machine &&
        !gp_component_misfit(work->context, work->component, goal->local_machine))
        serve_machine(work, goal->local_machine);
    serve_list(work);
    if (!work->plan.archs.count) {
        work->plan.toolkit_misfit = true;
        return refuse_for_lack_of_archs(work);
    }
    work->plan.warn = false;
    gp_plan_check_locally(work);
    return gp_plan_conclude(work, true, for_archs(work));
}

gp_plan gp_plan_kernels(gp_planning *work, bool by_machines) {
    check_that_ptx_loads(work);
    return by_machines ? plan_kernels_for_machines(work) : plan_kernels_without_machines(work);
}

static void read_own_list(gp_context *context, void *data) {
    gp_goal *goal = data;
    gp_goal_add_words(context, goal, goal->wording);
}

gp_own_list_plan gp_plan_own_list(gp_context *context, const gp_component *component,
                                  const gp_plan *plan, int64_t toolkit_version, const char *list) {
    gp_backend_id backend = gp_component_backend(component);
    const gp_code *code = gp_code_of(backend);
    gp_own_list_plan own = {.architectures = list, .departs = true};
    gp_goal goal = {.kind = GP_FOR_LIST, .wording = list};
    /* OFF, and what we cannot read, is left to CMake, as it would be without GpuProbe. */
    if (!code || !gp_attempt(context, read_own_list, &goal) ||
        gp_archs_of(context, &goal.listed, backend).count != goal.listed.count)
        return own;
    if (gp_goal_is_this_machine(&goal))
        gp_archs_merge(context, &goal.listed, &plan->gpus);

    /* Likewise an entry that the toolkit lacks: the compiler will say so. */
    gp_repertoire toolkit = {.archs = code->archs_of_release(context, toolkit_version)};
    gp_archs_merge(context, &toolkit.archs, &goal.listed);
    gp_component literal = *component;
    literal.preferred = (gp_archs){0};
    gp_strings changes = {0};
    gp_archs archs = code->listed(&(gp_choice){context, &literal, &goal, &toolkit}, &changes);
    archs = gp_archs_without_conflicts(context, &archs);
    if (!archs.count)
        archs = plan->archs;

    const char *text = gp_archs_text(context, &archs);
    bool is_whole = (!component->needs.min_cc && !component->architectures.count) ||
                    gp_equal(text, gp_archs_text(context, &goal.listed));
    if (!is_whole && archs.count)
        own.architectures = text;
    own.archs = archs;
    own.departs = !gp_equal(text, gp_archs_text(context, &plan->archs));
    for (size_t i = 0; i < plan->gpus.count; i++)
        if (!gp_archs_run_on(&archs, &plan->gpus.items[i]))
            gp_archs_add(context, &own.stranded, plan->gpus.items[i]);
    return own;
}
