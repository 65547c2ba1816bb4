#include "plan/archs.h"

#include "machine/hardware.h"

#include <string.h>

static int64_t arch_rank(int64_t number, char suffix) {
    return number * 256 + suffix;
}

bool gp_arch_can_exist(const gp_arch *arch) {
    return arch->number >= (arch->suffix == 'f' ? 100 : arch->suffix == 'a' ? 90 : 20);
}

const gp_arch *gp_archs_find(const gp_archs *list, int64_t number, char suffix) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].number == number && list->items[i].suffix == suffix)
            return &list->items[i];
    return NULL;
}

void gp_archs_add(gp_context *context, gp_archs *list, gp_arch arch) {
    int64_t rank = arch_rank(arch.number, arch.suffix);
    size_t at = 0;
    while (at < list->count && arch_rank(list->items[at].number, list->items[at].suffix) < rank)
        at++;
    if (at < list->count && arch_rank(list->items[at].number, list->items[at].suffix) == rank) {
        list->items[at].machine_code |= arch.machine_code;
        list->items[at].ptx |= arch.ptx;
        return;
    }
    GP_APPEND(context, list, arch);
    memmove(list->items + at + 1, list->items + at, (list->count - 1 - at) * sizeof arch);
    list->items[at] = arch;
}

void gp_archs_merge(gp_context *context, gp_archs *list, const gp_archs *more) {
    for (size_t i = 0; i < more->count; i++)
        gp_archs_add(context, list, more->items[i]);
}

static bool clashes_with_family(const gp_archs *list, const gp_arch *arch) {
    const gp_arch *family = gp_archs_find(list, arch->number, 'f');
    return !arch->suffix && arch->machine_code && family && family->machine_code;
}

int64_t gp_archs_conflict(const gp_archs *list) {
    for (size_t i = 0; i < list->count; i++)
        if (clashes_with_family(list, &list->items[i]))
            return list->items[i].number;
    return GP_UNKNOWN;
}

void gp_archs_resolve_conflicts(gp_archs *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        gp_arch arch = list->items[i];
        arch.machine_code = arch.machine_code && !clashes_with_family(list, &arch);
        if (arch.machine_code || arch.ptx)
            list->items[kept++] = arch;
    }
    list->count = kept;
}

bool gp_arch_stands_alone(int64_t number) {
    return gp_capability_is_tegra(number) || number == 88; /* nvlink takes 88 only for 88. */
}

bool gp_machine_code_runs(const gp_arch *arch, int64_t capability) {
    if (arch->number == capability)
        return true;
    /* NVIDIA promises nothing across minor versions where either side is a Tegra. */
    return arch->suffix != 'a' && arch->number / 10 == capability / 10 &&
           arch->number < capability && !gp_arch_stands_alone(arch->number) &&
           !gp_capability_is_tegra(capability);
}

bool gp_ptx_runs(const gp_arch *arch, int64_t capability) {
    return arch->suffix ? gp_machine_code_runs(arch, capability) : arch->number <= capability;
}

bool gp_archs_run_on(const gp_archs *list, int64_t capability) {
    for (size_t i = 0; i < list->count; i++) {
        const gp_arch *arch = &list->items[i];
        if ((arch->machine_code && gp_machine_code_runs(arch, capability)) ||
            (arch->ptx && gp_ptx_runs(arch, capability)))
            return true;
    }
    return false;
}
