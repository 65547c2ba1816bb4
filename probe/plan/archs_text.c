/* Architectures as CMake, nvcc, Clang and PyTorch spell them. */
#include "plan/archs.h"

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

gp_arch gp_arch_parse(gp_context *context, const char *word) {
    const char *at = gp_lower(context, word);
    bool as_sm = gp_skip(&at, "sm_"), as_compute = !as_sm && gp_skip(&at, "compute_");
    bool dotted = !as_sm && !as_compute && strchr(at, '.');
    bool as_cmake = !as_sm && !as_compute && !dotted;
    gp_arch arch = {GP_UNKNOWN, '\0', !as_compute, as_compute || as_cmake};
    if (*at != '0')
        arch.number = dotted ? gp_read_capability(&at) : gp_read_digits(&at, 10, 3);
    if (*at == 'a' || *at == 'f')
        arch.suffix = *at++;
    if (gp_skip(&at, "+ptx"))
        arch.ptx = true;
    else if (!as_compute && gp_skip(&at, "-real"))
        arch.ptx = false;
    else if (!as_sm && gp_skip(&at, "-virtual"))
        arch = (gp_arch){arch.number, arch.suffix, false, true};
    if (*at || arch.number < 20)
        refuse_arch(context, word);
    if (!gp_arch_can_exist(&arch))
        gp_fail(context, "'%s' does not exist: 'a' begins at 90 and 'f' at 100", word);
    return arch;
}

gp_archs gp_archs_parse(gp_context *context, const char *list) {
    gp_strings words = gp_split(context, list, GP_LIST_SEPARATORS);
    gp_archs archs = {0};
    for (size_t i = 0; i < words.count; i++)
        gp_archs_add(context, &archs, gp_arch_parse(context, words.items[i]));
    return archs;
}

const char *gp_arch_name(gp_context *context, const gp_arch *arch) {
    return gp_format(context, "%" PRId64 "%.1s", arch->number, &arch->suffix);
}

static void add_arch_text(gp_text *text, const gp_arch *arch, gp_arch_format format) {
    gp_context *context = text->context;
    const char *name = gp_arch_name(context, arch);
    const char *gencode = gp_format(context, "-gencode=arch=compute_%s,code=", name);
    switch (format) {
    case GP_AS_CMAKE:
        gp_text_join(text, ";", name);
        if (arch->machine_code != arch->ptx)
            gp_text_add(text, arch->ptx ? "-virtual" : "-real");
        break;
    case GP_AS_NVCC: /* No brackets or quotes, so that it passes through any shell unchanged. */
        if (arch->machine_code)
            gp_text_join(text, " ", gp_format(context, "%ssm_%s", gencode, name));
        if (arch->ptx)
            gp_text_join(text, " ", gp_format(context, "%scompute_%s", gencode, name));
        break;
    case GP_AS_CLANG: /* Clang and PyTorch cannot leave the machine code out. */
        gp_text_join(text, " ",
                     gp_format(context, "--cuda-gpu-arch=sm_%s --%scuda-include-ptx=sm_%s", name,
                               arch->ptx ? "" : "no-", name));
        break;
    case GP_AS_TORCH:
        gp_text_join(text, ";", gp_capability_text(context, arch->number));
        gp_text_format(text, "%.1s%s", &arch->suffix, arch->ptx ? "+PTX" : "");
        break;
    }
}

gp_archs gp_archs_for_torch(gp_context *context, const gp_archs *list) {
    gp_archs accepted = {0};
    for (size_t i = 0; i < list->count; i++) {
        gp_arch arch = list->items[i];
        arch.number = arch.number == 88 ? 86 : arch.number;
        arch.suffix = (char)(arch.suffix == 'f' ? '\0' : arch.suffix);
        gp_archs_add(context, &accepted, arch);
    }
    return accepted;
}

const char *gp_archs_text(gp_context *context, const gp_archs *list, gp_arch_format format) {
    gp_text text = gp_text_new(context);
    for (size_t i = 0; i < list->count; i++)
        add_arch_text(&text, &list->items[i], format);
    return text.data;
}
