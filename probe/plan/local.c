/* A list that the user did not choose must still run on the machine that builds it, if it can. */
#include "plan/planning.h"

static const gp_device *first_gpu_left_out(gp_planning *work, const gp_component *built,
                                           const gp_report *machine) {
    const gp_device *left_out = NULL;
    for (size_t i = 0; i < machine->devices.count; i++) {
        const gp_device *device = &machine->devices.items[i];
        gp_arch gpu;
        if (!gp_component_fits_device(work->component, machine, device))
            continue;
        if (!gp_component_fits_device(built, machine, device))
            left_out = left_out ? left_out : device;
        else if (gp_arch_of_gpu(work->backend, device, &gpu))
            gp_archs_add(work->context, &work->plan.gpus, gpu);
    }
    return left_out;
}

void gp_plan_check_locally(gp_planning *work) {
    gp_context *context = work->context;
    gp_plan *plan = &work->plan;
    const gp_report *machine = work->goal->local_machine;
    if (!machine)
        return;
    const char *misfit = gp_component_misfit(context, work->component, machine);
    bool is_explained = plan->leaves_out_gpu; /* By the notes on code for this machine's GPUs. */
    if (!misfit && plan->archs.count) {
        gp_component built = *work->component;
        built.architectures = plan->archs;
        built.built_by = work->toolkit->version;
        misfit = gp_component_misfit(context, &built, machine);
        const gp_device *left_out = first_gpu_left_out(work, &built, machine);
        plan->leaves_out_gpu = misfit || left_out;
        plan->toolkit_misfit = plan->toolkit_misfit || plan->leaves_out_gpu;
        if (left_out && !misfit && !is_explained)
            gp_plan_note(work, NULL,
                         gp_format(context, "it cannot run on this machine's %s",
                                   gp_device_label(context, left_out)));
    }
    plan->serves_a_gpu = !misfit;
    plan->warn = misfit && work->component->kind != GP_USES_VENDOR &&
                 gp_verdict_saw_hardware(gp_verdict_on(work, machine));
    if (plan->warn)
        gp_plan_note(work, NULL,
                     is_explained ? "so it cannot run here"
                                  : gp_format(context, "it cannot run here: %s", misfit));
}
