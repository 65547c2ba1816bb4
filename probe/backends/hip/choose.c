/* Which of AMD's architectures to build, given what the toolkit and the component offer. */
#include "backends/hip/archs.h"

gp_archs gp_hip_current_chips(gp_context *context, int64_t any_version) {
    (void)any_version;
    return gp_archs_parse(context, "gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1102 "
                                   "gfx1150 gfx1151 gfx1200 gfx1201");
}

/* No compiler lists SPIR-V, so only a trial can tell. */
static bool toolkit_has_gfx(const gp_choice *choice, const gp_arch *arch) {
    gp_arch processor = gp_gfx_processor(arch);
    return gp_equal(arch->name, GP_HIP_SPIRV) || gp_archs_find(&choice->toolkit->archs, arch) ||
           gp_archs_find(&choice->toolkit->archs, &processor);
}

/* The component's entries that run on a chip: those for the chip itself, else a generic target,
 * else SPIR-V. That is their order in the list. */
static gp_archs own_code_for(const gp_choice *choice, const gp_arch *chip) {
    const gp_archs *own = &choice->component->architectures;
    gp_archs code = {0};
    for (size_t i = 0; i < own->count; i++)
        if (gp_gfx_runs(&own->items[i], chip) && toolkit_has_gfx(choice, &own->items[i]) &&
            (!code.count || code.items[0].rank == own->items[i].rank))
            gp_archs_add(choice->context, &code, own->items[i]);
    return code;
}

gp_service gp_hip_serve(const gp_choice *choice, const gp_report *machine,
                        const gp_device *device) {
    gp_context *context = choice->context;
    const char *gpu = gp_device_label(context, device);
    gp_service service = {0};
    gp_arch chip;
    (void)machine;
    if (!gp_hip_code.arch_of_gpu(device, &chip))
        return (gp_service){.note = gp_format(context, "the architecture of %s is unknown", gpu)};
    if (choice->component->architectures.count)
        service.code = own_code_for(choice, &chip);
    else if (toolkit_has_gfx(choice, &chip))
        gp_archs_add(context, &service.code, chip);
    if (service.code.count)
        return service;
    /* Most desktop processors have such a GPU, and nobody wants another toolkit for its sake. */
    bool is_integrated = gp_equal(device->kind, "integrated");
    service.toolkit_misfit = !is_integrated;
    service.note =
        gp_format(context, "%s%s is left out, since %s or its device libraries lack %s",
                  is_integrated ? "the integrated " : "", gpu, choice->toolkit->label, chip.name);
    return service;
}

gp_archs gp_hip_portable(const gp_choice *choice) {
    gp_archs wanted = choice->component->architectures, archs = {0};
    if (!wanted.count)
        wanted = gp_hip_current_chips(choice->context, GP_UNKNOWN);
    for (size_t i = 0; i < wanted.count; i++)
        if (toolkit_has_gfx(choice, &wanted.items[i]))
            gp_archs_add(choice->context, &archs, wanted.items[i]);
    return archs;
}

/* The nearest that a component with ARCHITECTURES has to a listed entry. */
static gp_archs own_code_in_place_of(const gp_choice *choice, const gp_arch *wanted) {
    const gp_archs *own = &choice->component->architectures;
    gp_archs code = {0};
    if (gp_archs_find(own, wanted)) {
        gp_archs_add(choice->context, &code, *wanted);
        return code;
    }
    for (size_t i = 0; i < own->count; i++) /* The chips that a generic target stands for. */
        if (gp_gfx_runs(wanted, &own->items[i]) && toolkit_has_gfx(choice, &own->items[i]))
            gp_archs_add(choice->context, &code, own->items[i]);
    return code.count ? code : own_code_for(choice, wanted);
}

gp_archs gp_hip_listed(const gp_choice *choice, gp_strings *changes) {
    gp_context *context = choice->context;
    const gp_target *target = choice->target;
    gp_archs archs = {0};
    /* To AMD's own libraries too, `all` means the chips that are current. */
    if (target->portable || target->all || target->all_major)
        archs = gp_hip_portable(choice);
    for (size_t i = 0; i < target->listed.count; i++) {
        gp_arch wanted = target->listed.items[i];
        bool is_buildable = toolkit_has_gfx(choice, &wanted);
        if (!is_buildable && !target->is_default)
            gp_fail(context,
                    "the architecture %s was asked for, but %s and its device libraries have "
                    "only %s",
                    wanted.name, choice->toolkit->label,
                    gp_archs_text(context, &choice->toolkit->archs));
        if (!is_buildable)
            continue;
        gp_archs code = {&wanted, 1};
        if (choice->component->architectures.count)
            code = own_code_in_place_of(choice, &wanted);
        gp_archs_merge(context, &archs, &code);
        const char *text = gp_archs_text(context, &code);
        if (!gp_equal(text, wanted.name))
            gp_strings_add(context, changes,
                           gp_format(context, "%s %s%s", wanted.name,
                                     code.count ? "becomes " : "is left out", text));
    }
    return archs;
}
