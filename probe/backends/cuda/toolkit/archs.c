/* CUDA's architectures: where they run, which release has them, and how tools spell them. */
#include "backends/cuda/toolkit/archs.h"

#include "backends/cuda/chips.h"
#include "base/number.h"

#include <stdio.h>
#include <string.h>

enum { RANKS_PER_NUMBER = 256 };

gp_arch gp_sm(int64_t number, char suffix, bool machine_code, bool ptx) {
    gp_arch arch = {gp_backend_named("cuda"), "", number * RANKS_PER_NUMBER + suffix, machine_code,
                    ptx};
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

bool gp_cuda_is_translated(const gp_device *device) {
    return device->vendor_id != GP_UNKNOWN && device->vendor_id != GP_NVIDIA_ID;
}

/* Which CUDA release builds for what. nvcc is asked where it can say; this serves the releases
 * before 11.1, which cannot, and advice about releases that are not installed. */

enum { STILL_SUPPORTED = GP_NO_LAST_RELEASE, A_FORMS_SINCE = 12000, F_FORMS_SINCE = 12090 };

static const struct {
    int number, first, last;
} release_spans[] = {
    {20, 3000, 8000},
    {30, 4020, 10020},
    {32, 6000, 10020},
    {35, 5000, 11080},
    {37, 6050, 11080},
    {50, 6000, 12090},
    {52, 6050, 12090},
    {53, 7000, 12090},
    {60, 8000, 12090},
    {61, 8000, 12090},
    {62, 8000, 12090},
    {70, 9000, 12090},
    {72, 9010, 12090},
    {75, 10000, STILL_SUPPORTED},
    {80, 11000, STILL_SUPPORTED},
    {86, 11010, STILL_SUPPORTED},
    {87, 11040, STILL_SUPPORTED},
    {88, 13000, STILL_SUPPORTED},
    {89, 11080, STILL_SUPPORTED},
    {90, 11080, STILL_SUPPORTED},
    {100, 12080, STILL_SUPPORTED},
    {101, 12080, 12090},
    {103, 12090, STILL_SUPPORTED},
    {107, 13040, STILL_SUPPORTED},
    {110, 13000, STILL_SUPPORTED},
    {120, 12080, STILL_SUPPORTED},
    {121, 12090, STILL_SUPPORTED},
};

gp_archs gp_cuda_release_archs(gp_context *context, int64_t version) {
    gp_archs archs = {0};
    for (size_t i = 0; i < GP_COUNT(release_spans); i++)
        if (version >= release_spans[i].first && version <= release_spans[i].last)
            gp_archs_add(context, &archs, gp_sm(release_spans[i].number, '\0', true, true));
    return archs;
}

gp_archs gp_cuda_with_suffixes(gp_context *context, const gp_archs *plain, int64_t version) {
    gp_archs archs = {0};
    for (size_t i = 0; i < plain->count; i++) {
        int64_t number = gp_sm_number(&plain->items[i]);
        gp_archs_add(context, &archs, gp_sm(number, gp_sm_suffix(&plain->items[i]), true, true));
        if (number >= 90 && version >= A_FORMS_SINCE)
            gp_archs_add(context, &archs, gp_sm(number, 'a', true, true));
        if (number >= 100 && version >= F_FORMS_SINCE)
            gp_archs_add(context, &archs, gp_sm(number, 'f', true, true));
    }
    return archs;
}

gp_releases gp_cuda_releases_for(int64_t number) {
    for (size_t i = 0; i < GP_COUNT(release_spans); i++)
        if (release_spans[i].number == number)
            return (gp_releases){release_spans[i].first, release_spans[i].last};
    return (gp_releases){0, STILL_SUPPORTED};
}

const char *gp_cuda_releases_having(gp_context *context, int64_t number, int64_t version) {
    gp_releases span = gp_cuda_releases_for(number);
    if (span.first && version < span.first)
        return gp_format(context, "CUDA %s or later", gp_version_text(context, span.first));
    if (version > span.last)
        return gp_format(context, "CUDA %s or earlier", gp_version_text(context, span.last));
    return NULL;
}

/* Architectures as CMake, nvcc, Clang and PyTorch spell them. */

/* Without the Jetsons, as PyTorch and AMReX have them. */
static const struct {
    const char *name, *numbers;
} generation_names[] = {
    {"kepler", "30 35 37"}, {"maxwell", "50 52"},
    {"pascal", "60 61"},    {"volta", "70"},
    {"turing", "75"},       {"ampere", "80 86"},
    {"ada", "89"},          {"lovelace", "89"},
    {"hopper", "90"},       {"blackwell", "100 103 120 121"},
    {"rubin", "107"},
};

const char *gp_cuda_generation(const char *word) {
    for (size_t i = 0; i < GP_COUNT(generation_names); i++) {
        const char *rest = word;
        if (gp_skip(&rest, generation_names[i].name) && (!*rest || gp_equal(rest, "+ptx")))
            return generation_names[i].numbers;
    }
    return NULL;
}

static GP_NORETURN void refuse_arch(gp_context *context, const char *word) {
    const char *numbers = gp_cuda_generation(gp_lower(context, word));
    if (numbers)
        gp_fail(context, "'%s' is a generation, and here only architectures will do: %s", word,
                numbers);
    gp_fail(context, "'%s' is not an architecture, such as 86, 8.6, sm_86, 86-real, 8.6+PTX or 90a",
            word);
}

gp_arch gp_sm_parse(gp_context *context, const char *word) {
    const char *at = gp_lower(context, word);
    bool as_sm = gp_skip(&at, "sm_"), as_compute = !as_sm && gp_skip(&at, "compute_");
    bool dotted = !as_sm && !as_compute && strchr(at, '.');
    bool as_cmake = !as_sm && !as_compute && !dotted;
    bool machine_code = !as_compute, ptx = as_compute || as_cmake;
    int64_t number = GP_UNKNOWN;
    char suffix = '\0';
    if (*at != '0')
        number = dotted ? gp_read_capability(&at) : gp_read_digits(&at, 10, 3);
    if (*at == 'a' || *at == 'f')
        suffix = *at++;
    if (gp_skip(&at, "+ptx")) {
        ptx = true;
    } else if (!as_compute && gp_skip(&at, "-real")) {
        ptx = false;
    } else if (!as_sm && gp_skip(&at, "-virtual")) {
        machine_code = false;
        ptx = true;
    }
    if (*at || number < 20)
        refuse_arch(context, word);
    if (!gp_sm_can_exist(number, suffix))
        gp_fail(context, "'%s' does not exist: 'a' begins at 90 and 'f' at 100", word);
    return gp_sm(number, suffix, machine_code, ptx);
}

static const char *sm_for_cmake(gp_context *context, const gp_arch *arch) {
    const char *kind = arch->intermediate ? "-virtual" : "-real";
    return gp_format(context, "%s%s", arch->name,
                     arch->machine_code == arch->intermediate ? "" : kind);
}

/* No brackets or quotes, so that it passes through any shell unchanged. */
static const char *sm_for_nvcc(gp_context *context, const gp_arch *arch) {
    const char *gencode = gp_format(context, "-gencode=arch=compute_%s,code=", arch->name);
    gp_text flags = gp_text_new(context);
    if (arch->machine_code)
        gp_text_format(&flags, "%ssm_%s", gencode, arch->name);
    if (arch->intermediate)
        gp_text_join(&flags, " ", gp_format(context, "%scompute_%s", gencode, arch->name));
    return flags.data;
}

/* Clang and PyTorch cannot leave the machine code out. */
static const char *sm_for_clang(gp_context *context, const gp_arch *arch) {
    return gp_format(context, "--cuda-gpu-arch=sm_%s --%scuda-include-ptx=sm_%s", arch->name,
                     arch->intermediate ? "" : "no-", arch->name);
}

static const char *sm_for_torch(gp_context *context, const gp_arch *arch) {
    char suffix = gp_sm_suffix(arch);
    return gp_format(context, "%s%.1s%s", gp_capability_text(context, gp_sm_number(arch)), &suffix,
                     arch->intermediate ? "+PTX" : "");
}

/* PyTorch knows neither 8.8 nor the f forms. */
static gp_arch nearest_for_torch(const gp_arch *arch) {
    int64_t number = gp_sm_number(arch);
    return gp_sm(number == 88 ? 86 : number, (char)(gp_sm_suffix(arch) == 'a' ? 'a' : '\0'),
                 arch->machine_code, arch->intermediate);
}

GP_INTERNAL const gp_arch_format gp_cuda_formats[5] = {
    {"cmake", ";", sm_for_cmake, NULL},
    {"nvcc", " ", sm_for_nvcc, NULL},
    {"clang", " ", sm_for_clang, NULL},
    {"torch", ";", sm_for_torch, nearest_for_torch},
};
