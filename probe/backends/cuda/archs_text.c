/* Architectures as CMake, nvcc, Clang and PyTorch spell them. */
#include "backends/cuda/archs.h"

#include "base/number.h"

#include <string.h>

static const struct {
    const char *name, *numbers;
} generation_names[] = {
    {"kepler", "3.0, 3.5 or 3.7"},
    {"maxwell", "5.0, 5.2 or 5.3"},
    {"pascal", "6.0, 6.1 or 6.2"},
    {"volta", "7.0 or 7.2"},
    {"turing", "7.5"},
    {"ampere", "8.0, 8.6 or 8.7"},
    {"ada", "8.9"},
    {"hopper", "9.0 or 9.0a"},
    {"blackwell", "10.0, 10.3, 11.0, 12.0 or 12.1"},
};

static GP_NORETURN void refuse_arch(gp_context *context, const char *word) {
    for (size_t i = 0; i < GP_COUNT(generation_names); i++)
        if (gp_starts_with(gp_lower(context, word), generation_names[i].name))
            gp_fail(context, "'%s' means different things in different tools; write %s", word,
                    generation_names[i].numbers);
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
