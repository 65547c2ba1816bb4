#include "plan/choose.h"

#include "machine/hardware.h"

enum { FUTURE_CAPABILITY = 999 };

/* The form that the component would rather have than a plain entry, if the toolkit has it. */
static char preferred_suffix(const gp_component *component, const gp_toolkit *toolkit,
                             int64_t number) {
    for (size_t i = 0; i < component->preferred.count; i++) {
        const gp_arch *form = &component->preferred.items[i];
        if (form->number == number && gp_archs_find(&toolkit->archs, number, form->suffix))
            return form->suffix;
    }
    return '\0';
}

static bool is_on_offer(const gp_component *component, const gp_toolkit *toolkit,
                        const gp_arch *arch) {
    if (component->architectures.count)
        return gp_archs_find(&toolkit->archs, arch->number, arch->suffix) != NULL;
    /* Code below min-cc might not compile. */
    return arch->suffix == preferred_suffix(component, toolkit, arch->number) &&
           arch->number >= component->needs.min_cc;
}

/* Higher is closer to the GPU; at one number, the more specific code can use more of it. */
static int64_t closeness(const gp_arch *arch) {
    return arch->number * 3 + (arch->suffix == 'a' ? 2 : arch->suffix == 'f');
}

typedef enum { MACHINE_CODE, ANY_PTX, PLAIN_PTX } code_kind;

static bool runs_as(const gp_arch *arch, code_kind kind, int64_t capability) {
    if (kind == MACHINE_CODE)
        return arch->machine_code && gp_machine_code_runs(arch, capability);
    return arch->ptx && gp_ptx_runs(arch, capability) && (kind == ANY_PTX || !arch->suffix);
}

static bool choose_code(const gp_component *component, const gp_toolkit *toolkit,
                        int64_t capability, code_kind kind, gp_arch *chosen) {
    const gp_archs *offered =
        component->architectures.count ? &component->architectures : &toolkit->archs;
    const gp_arch *best = NULL;
    for (size_t i = 0; i < offered->count; i++) {
        const gp_arch *arch = &offered->items[i];
        if (is_on_offer(component, toolkit, arch) && runs_as(arch, kind, capability) &&
            (arch->number == capability || !gp_arch_stands_alone(arch->number)) &&
            (!best || closeness(arch) > closeness(best)))
            best = arch;
    }
    if (best)
        *chosen = (gp_arch){best->number, best->suffix, kind == MACHINE_CODE, kind != MACHINE_CODE};
    return best != NULL;
}

bool gp_choose_for_gpu(const gp_component *component, const gp_toolkit *toolkit, int64_t capability,
                       bool ptx_allowed, gp_arch *chosen) {
    return choose_code(component, toolkit, capability, MACHINE_CODE, chosen) ||
           (ptx_allowed && choose_code(component, toolkit, capability, ANY_PTX, chosen));
}

void gp_choose_forward_ptx(gp_context *context, const gp_component *component,
                           const gp_toolkit *toolkit, gp_archs *archs) {
    gp_arch ptx;
    if (archs->count &&
        choose_code(component, toolkit, archs->items[archs->count - 1].number, PLAIN_PTX, &ptx))
        gp_archs_add(context, archs, ptx);
}

static gp_archs oldest_of_each_major(gp_context *context, const gp_toolkit *toolkit, int64_t min_cc,
                                     bool with_tegras) {
    gp_archs archs = {0};
    int64_t covered_major = GP_UNKNOWN, newest = GP_UNKNOWN;
    for (size_t i = 0; i < toolkit->archs.count; i++) {
        int64_t number = toolkit->archs.items[i].number;
        bool covered = number / 10 == covered_major;
        if (number < min_cc || (covered && !(with_tegras && gp_capability_is_tegra(number))))
            continue;
        gp_archs_add(context, &archs, (gp_arch){number, '\0', true, false});
        newest = covered ? newest : number;
        if (!gp_arch_stands_alone(number))
            covered_major = number / 10;
    }
    if (archs.count)
        gp_archs_add(context, &archs, (gp_arch){newest, '\0', false, true});
    return archs;
}

static gp_arch in_preferred_form(const gp_component *component, const gp_toolkit *toolkit,
                                 gp_arch arch) {
    if (!arch.suffix)
        arch.suffix = preferred_suffix(component, toolkit, arch.number);
    return arch;
}

/* A preferred form runs on fewer GPUs than the plain one. The others get older PTX. */
static gp_archs portable_as_preferred(gp_context *context, const gp_component *component,
                                      const gp_toolkit *toolkit, const gp_archs *plain) {
    gp_archs archs = {0};
    for (size_t i = 0; i < plain->count; i++)
        gp_archs_add(context, &archs, in_preferred_form(component, toolkit, plain->items[i]));
    for (size_t i = 0; i <= toolkit->archs.count; i++) {
        int64_t gpu = i < toolkit->archs.count ? toolkit->archs.items[i].number : FUTURE_CAPABILITY;
        gp_arch code;
        if (gp_archs_run_on(plain, gpu) && !gp_archs_run_on(&archs, gpu) &&
            (choose_code(component, toolkit, gpu, PLAIN_PTX, &code) ||
             choose_code(component, toolkit, gpu, MACHINE_CODE, &code)))
            gp_archs_add(context, &archs, code);
    }
    return archs;
}

gp_archs gp_choose_portable(gp_context *context, const gp_component *component,
                            const gp_toolkit *toolkit, const gp_target *target) {
    gp_archs archs = {0};
    if (!component->architectures.count) {
        archs =
            oldest_of_each_major(context, toolkit, component->needs.min_cc, target->with_tegras);
        return portable_as_preferred(context, component, toolkit, &archs);
    }
    for (size_t i = 0; i < component->architectures.count; i++) {
        const gp_arch *arch = &component->architectures.items[i];
        if (is_on_offer(component, toolkit, arch) && arch->number >= component->needs.min_cc)
            gp_archs_add(context, &archs, *arch);
    }
    return archs;
}

static GP_NORETURN void refuse_listed(gp_context *context, const gp_toolkit *toolkit,
                                      const gp_arch *arch) {
    gp_text known = gp_text_new(context);
    for (size_t i = 0; i < toolkit->archs.count; i++)
        gp_text_join(&known, " ", gp_arch_name(context, &toolkit->archs.items[i]));
    const char *releases = gp_releases_having(context, arch->number, toolkit->version);
    if (arch->number == 101 && gp_archs_find(&toolkit->archs, 110, '\0'))
        gp_text_add(&known, "; since CUDA 13, Thor's 101 is 110");
    else if (releases)
        gp_text_format(&known, "; it takes %s", releases);
    gp_fail(context, "the architecture %s was asked for, but %s has only %s",
            gp_arch_name(context, arch), gp_toolkit_label(context, toolkit), known.data);
}

/* The target's list, with all and all-major spelt out as nvcc means them. */
static gp_archs expand_listed(gp_context *context, const gp_component *component,
                              const gp_toolkit *toolkit, const gp_target *target) {
    gp_archs archs = {0};
    if (target->all || target->all_major)
        archs = oldest_of_each_major(context, toolkit, component->needs.min_cc, false);
    for (size_t i = 0; target->all && i < toolkit->archs.count; i++)
        gp_archs_add(context, &archs, (gp_arch){toolkit->archs.items[i].number, '\0', true, false});
    for (size_t i = 0; i < target->listed.count; i++) {
        const gp_arch *arch = &target->listed.items[i];
        if (gp_archs_find(&toolkit->archs, arch->number, arch->suffix))
            gp_archs_add(context, &archs, *arch);
        else if (!target->is_default)
            refuse_listed(context, toolkit, arch);
    }
    return archs;
}

/* The nearest that a component with ARCHITECTURES has to a listed entry. */
static bool choose_among_own(const gp_component *component, const gp_toolkit *toolkit,
                             const gp_arch *wanted, gp_arch *chosen) {
    const gp_arch *same = gp_archs_find(&component->architectures, wanted->number, wanted->suffix);
    bool has_all =
        same && (same->machine_code || !wanted->machine_code) && (same->ptx || !wanted->ptx);
    if (has_all && wanted->suffix) {
        *chosen = *wanted;
        return true;
    }
    if (!wanted->machine_code && choose_code(component, toolkit, wanted->number, ANY_PTX, chosen))
        return true;
    if (!gp_choose_for_gpu(component, toolkit, wanted->number, true, chosen))
        return false;
    /* PTX was asked for so that later GPUs work, which only plain PTX can give. */
    const gp_arch *own = gp_archs_find(&component->architectures, chosen->number, '\0');
    chosen->ptx = chosen->ptx || (wanted->ptx && !chosen->suffix && own && own->ptx);
    return true;
}

static const char *entry_text(gp_context *context, gp_arch arch) {
    return gp_archs_text(context, &(gp_archs){&arch, 1}, GP_AS_CMAKE);
}

gp_archs gp_choose_listed(gp_context *context, const gp_component *component,
                          const gp_toolkit *toolkit, const gp_target *target, gp_strings *changes) {
    gp_archs listed = expand_listed(context, component, toolkit, target), archs = {0};
    if (target->portable)
        archs = gp_choose_portable(context, component, toolkit, target);
    for (size_t i = 0; i < listed.count; i++) {
        const gp_arch *wanted = &listed.items[i];
        gp_arch chosen = in_preferred_form(component, toolkit, *wanted);
        if (wanted->number < component->needs.min_cc)
            continue;
        bool kept = !component->architectures.count ||
                    choose_among_own(component, toolkit, wanted, &chosen);
        if (kept)
            gp_archs_add(context, &archs, chosen);
        const char *before = entry_text(context, *wanted), *after = entry_text(context, chosen);
        if (!kept)
            gp_strings_add(context, changes, gp_format(context, "%s is left out", before));
        else if (component->architectures.count && !gp_equal(before, after))
            gp_strings_add(context, changes, gp_format(context, "%s becomes %s", before, after));
    }
    return archs;
}
