#include "plan/fit.h"

#include "plan/code.h"

bool gp_component_fits_device(const gp_component *component, const gp_report *machine,
                              const gp_device *device) {
    gp_arch gpu;
    if (!gp_device_meets(machine, device, &component->needs))
        return false;
    if (!component->architectures.count)
        return true;
    if (!gp_arch_of_gpu(gp_component_backend(component), device, &gpu))
        return machine->verdicts[gp_component_backend(component)].forced;
    return gp_archs_run_on(&component->architectures, &gpu);
}

static const char *vendor_misfit(gp_context *context, const gp_component *component,
                                 const gp_report *machine, int64_t wanted) {
    size_t count = gp_report_vendor_count(machine, component->vendor);
    if ((int64_t)count >= wanted)
        return NULL;
    if (machine->verdicts[GP_DEFAULT_BACKEND].status == GP_NOT_PROBED)
        return gp_verdict_explain(context, &machine->verdicts[GP_DEFAULT_BACKEND]);
    return gp_format(context, "needs %" PRId64 " GPU%s from the vendor %s, and found %zu", wanted,
                     wanted == 1 ? "" : "s", component->vendor, count);
}

const char *gp_component_misfit(gp_context *context, const gp_component *component,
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
    return gp_format(context, "its code is for %s, which does not run on %s",
                     gp_archs_text(context, &component->architectures),
                     gp_device_label(context, unserved));
}
