#include "plan/fit.h"

#include "base/number.h"
#include "detect/detector.h"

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
