#include "backends/cuda/archs.h"

#include "backends/cuda/chips.h"
#include "backends/cuda/choose.h"
#include "base/number.h"

#include <stdio.h>

enum { RANKS_PER_NUMBER = 256 };

gp_arch gp_sm(int64_t number, char suffix, bool machine_code, bool ptx) {
    gp_arch arch = {GP_DEFAULT_BACKEND, "", number * RANKS_PER_NUMBER + suffix, machine_code, ptx};
    (void)snprintf(arch.name, sizeof arch.name, "%" PRId64 "%.1s", number, &suffix);
    return arch;
}

int64_t gp_sm_number(const gp_arch *arch) {
    return arch->rank / RANKS_PER_NUMBER;
}

char gp_sm_suffix(const gp_arch *arch) {
    return (char)(arch->rank % RANKS_PER_NUMBER);
}

const gp_arch *gp_sm_find(const gp_archs *list, int64_t number, char suffix) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].rank == number * RANKS_PER_NUMBER + suffix)
            return &list->items[i];
    return NULL;
}

bool gp_sm_can_exist(int64_t number, char suffix) {
    return number >= (suffix == 'f' ? 100 : suffix == 'a' ? 90 : 20);
}

bool gp_sm_stands_alone(int64_t number) {
    return gp_capability_is_tegra(number) || number == 88; /* nvlink takes 88 only for 88. */
}

bool gp_sm_machine_code_runs(const gp_arch *arch, int64_t capability) {
    int64_t number = gp_sm_number(arch);
    if (number == capability)
        return true;
    /* NVIDIA promises nothing across minor versions where either side is a Tegra. */
    return gp_sm_suffix(arch) != 'a' && number / 10 == capability / 10 && number < capability &&
           !gp_sm_stands_alone(number) && !gp_capability_is_tegra(capability);
}

bool gp_sm_ptx_runs(const gp_arch *arch, int64_t capability) {
    return gp_sm_suffix(arch) ? gp_sm_machine_code_runs(arch, capability)
                              : gp_sm_number(arch) <= capability;
}

static bool sm_runs(const gp_arch *code, const gp_arch *gpu) {
    return (code->machine_code && gpu->machine_code &&
            gp_sm_machine_code_runs(code, gp_sm_number(gpu))) ||
           (code->intermediate && gp_sm_ptx_runs(code, gp_sm_number(gpu)));
}

bool gp_cuda_is_translated(const gp_device *device) {
    return device->vendor_id != GP_UNKNOWN && device->vendor_id != GP_NVIDIA_ID;
}

static bool sm_of_gpu(const gp_device *device, gp_arch *gpu) {
    bool translated = gp_cuda_is_translated(device);
    *gpu = gp_sm(device->capability, '\0', !translated, translated);
    return device->capability != GP_UNKNOWN;
}

static const char *describe_sm(gp_context *context, const gp_arch *gpu) {
    return gp_format(context, "compute capability %s",
                     gp_capability_text(context, gp_sm_number(gpu)));
}

static bool clashes_with_family(const gp_archs *list, const gp_arch *arch) {
    const gp_arch *family = gp_sm_find(list, gp_sm_number(arch), 'f');
    return !gp_sm_suffix(arch) && arch->machine_code && family && family->machine_code;
}

static const char *family_conflict(gp_context *context, const gp_archs *list) {
    for (size_t i = 0; i < list->count; i++)
        if (clashes_with_family(list, &list->items[i]))
            return gp_format(context, "nvcc cannot build machine code for both %s and %sf",
                             list->items[i].name, list->items[i].name);
    return NULL;
}

/* The family's machine code runs on the same GPUs as the plain one. */
static void keep_family_code(gp_context *context, gp_archs *list) {
    gp_archs kept = {0};
    for (size_t i = 0; i < list->count; i++) {
        gp_arch arch = list->items[i];
        arch.machine_code = arch.machine_code && !clashes_with_family(list, &arch);
        if (arch.machine_code || arch.intermediate)
            GP_APPEND(context, &kept, arch);
    }
    *list = kept;
}

static void check_preferred_forms(gp_context *context, const gp_archs *forms) {
    for (size_t i = 0; i < forms->count; i++) {
        char suffix = gp_sm_suffix(&forms->items[i]);
        if (!suffix || gp_sm_find(forms, gp_sm_number(&forms->items[i]), suffix == 'a' ? 'f' : 'a'))
            gp_fail(context,
                    "prefer takes one a or f form of each architecture, such as 120a, not '%s'",
                    gp_archs_text(context, forms));
    }
}

static gp_archs every_form_of_release(gp_context *context, int64_t version) {
    gp_archs plain = gp_cuda_release_archs(context, version);
    return gp_cuda_with_suffixes(context, &plain, version);
}

GP_INTERNAL const gp_code gp_cuda_code = {
    .example = "80;90",
    .formats = gp_cuda_formats,
    .parse = gp_sm_parse,
    .conflict = family_conflict,
    .resolve_conflicts = keep_family_code,
    .check_preferred = check_preferred_forms,
    .arch_of_gpu = sm_of_gpu,
    .describe_gpu = describe_sm,
    .runs = sm_runs,
    .rules_out = gp_cuda_rules_out,
    .serve = gp_cuda_serve,
    .portable = gp_cuda_portable,
    .listed = gp_cuda_listed,
    .add_forward_code = gp_cuda_add_forward_ptx,
    .archs_of_release = every_form_of_release,
};
