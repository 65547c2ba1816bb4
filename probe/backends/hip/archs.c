/* AMD's architectures: where they run, and which to build. */
#include "backends/hip/toolkit.h"

#include "base/number.h"

#include <stdio.h>
#include <string.h>

gp_archs gp_hip_current_chips(gp_context *context, int64_t any_version) {
    (void)any_version;
    return gp_archs_parse(context, "gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1031 gfx1032 gfx1035 "
                                   "gfx1036 gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 "
                                   "gfx1152 gfx1153 gfx1200 gfx1201");
}

/* No compiler lists SPIR-V, so only a trial can tell. */
static bool toolkit_has_gfx(const gp_choice *choice, const gp_arch *arch) {
    gp_arch processor = gp_gfx_processor(arch);
    return gp_equal(arch->name, GP_HIP_SPIRV) || gp_archs_find(&choice->toolkit->archs, arch) ||
           gp_archs_find(&choice->toolkit->archs, &processor);
}

/* The component's entries that run on a chip: those for the chip itself, else a generic target,
 * else SPIR-V. That is their order in the list. On a device, one of them must load. */
static gp_archs own_code_for(const gp_choice *choice, const gp_arch *chip,
                             const gp_device *device_or_null) {
    const gp_archs *own = &choice->component->architectures;
    gp_archs code = {0};
    bool loads = false;
    for (size_t i = 0; i < own->count; i++) {
        const gp_arch *entry = &own->items[i];
        if (!gp_gfx_runs(entry, chip) || !toolkit_has_gfx(choice, entry))
            continue;
        if (code.count && code.items[0].rank != entry->rank) {
            if (loads)
                break;
            code = (gp_archs){0};
        }
        gp_archs_add(choice->context, &code, *entry);
        loads = loads || !device_or_null || gp_hip_code.loads(entry, device_or_null);
    }
    return loads ? code : (gp_archs){0};
}

static gp_service serve_with_chip(const gp_choice *choice, const gp_report *machine,
                                  const gp_device *device) {
    gp_context *context = choice->context;
    const char *gpu = gp_device_label(context, device);
    gp_service service = {0};
    gp_arch chip;
    if (!gp_hip_code.arch_of_gpu(device, &chip))
        return (gp_service){.note = gp_format(context, "the architecture of %s is unknown", gpu)};
    if (choice->component->architectures.count)
        service.code = own_code_for(choice, &chip, machine ? device : NULL);
    else if (toolkit_has_gfx(choice, &chip))
        gp_archs_add(context, &service.code, chip);
    if (service.code.count)
        return service;
    service.toolkit_misfit = true;
    service.note = gp_format(context, "%s is left out, since %s or its device libraries lack %s",
                             gpu, choice->toolkit->label, chip.name);
    return service;
}

static gp_archs portable_chips(const gp_choice *choice) {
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
    return code.count ? code : own_code_for(choice, wanted, NULL);
}

static gp_archs listed_chips(const gp_choice *choice, gp_strings *changes) {
    gp_context *context = choice->context;
    const gp_goal *goal = choice->goal;
    gp_archs archs = {0};
    /* To AMD's own libraries too, `all` means the chips that are current. */
    if (goal->portable || goal->all || goal->all_major)
        archs = portable_chips(choice);
    for (size_t i = 0; i < goal->listed.count; i++) {
        gp_arch wanted = goal->listed.items[i];
        bool is_buildable = toolkit_has_gfx(choice, &wanted);
        if (!is_buildable && !goal->is_default)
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

/* A chip's rank is its number in hex: 0x90a, 0x1100. Others follow all chips. */
enum { GENERIC_RANK = 0x100000, SPIRV_RANK = 0x200000 };

/* By LLVM's AMDGPUUsage. gfx908 and gfx90a belong to no generic target. */
static const struct {
    const char *name, *chips;
} generic_targets[] = {
    {"gfx9-generic", " gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c "},
    {"gfx9-4-generic", " gfx942 gfx950 "},
    {"gfx10-1-generic", " gfx1010 gfx1011 gfx1012 gfx1013 "},
    {"gfx10-3-generic", " gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 "},
    {"gfx11-generic", " gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 "},
    {"gfx11-7-generic", " gfx1170 gfx1171 gfx1172 "},
    {"gfx12-generic", " gfx1200 gfx1201 "},
    {"gfx12-5-generic", " gfx1250 gfx1251 "},
    {"gfx13-generic", " gfx1310 "},
};

static int64_t read_gfx_processor(const char **at) {
    if (gp_skip(at, GP_HIP_SPIRV))
        return SPIRV_RANK;
    const char *start = gp_skip(at, "gfx") ? *at : "";
    if (*start < '1' || *start > '9')
        return GP_UNKNOWN;
    int64_t number = gp_read_digits(at, 16, 4);
    if (number >= 0x100) {
        gp_skip(at, "-strict"); /* An early revision of a chip. */
        return number;
    }
    int64_t minor = 0;
    if (number != GP_UNKNOWN && !gp_starts_with(*at, "-generic") && gp_skip(at, "-"))
        minor = gp_read_digits(at, 10, 1);
    bool is_generic = number != GP_UNKNOWN && minor != GP_UNKNOWN && gp_skip(at, "-generic");
    return is_generic ? GENERIC_RANK + number * 16 + minor : GP_UNKNOWN;
}

bool gp_gfx_read(const char *word, gp_arch *arch) {
    const char *at = word, *sramecc = "", *xnack = "";
    *arch = (gp_arch){gp_backend_named("hip"), "", read_gfx_processor(&at), true, false};
    int length = (int)(at - word);
    for (int feature = 0; feature < 2; feature++) { /* In either order. */
        if (!*sramecc && (gp_skip(&at, ":sramecc+") || gp_skip(&at, ":sramecc-")))
            sramecc = at[-1] == '+' ? ":sramecc+" : ":sramecc-";
        else if (!*xnack && (gp_skip(&at, ":xnack+") || gp_skip(&at, ":xnack-")))
            xnack = at[-1] == '+' ? ":xnack+" : ":xnack-";
    }
    (void)snprintf(arch->name, sizeof arch->name, "%.*s%s%s", length, word, sramecc, xnack);
    return arch->rank != GP_UNKNOWN && !*at;
}

bool gp_gfx_is_plain(const gp_arch *arch) {
    return arch->rank < GENERIC_RANK && !strchr(arch->name, ':');
}

gp_arch gp_gfx_processor(const gp_arch *arch) {
    gp_arch processor = *arch;
    processor.name[strcspn(processor.name, ":")] = '\0';
    return processor;
}

/* Features are taken to match. Only a device can tell its modes. */
bool gp_gfx_runs(const gp_arch *code, const gp_arch *gpu) {
    gp_arch processor = gp_gfx_processor(code), chip = gp_gfx_processor(gpu);
    char word[sizeof chip.name + 2];
    (void)snprintf(word, sizeof word, " %s ", chip.name);
    for (size_t i = 0; i < GP_COUNT(generic_targets); i++)
        if (gp_equal(processor.name, generic_targets[i].name) &&
            gp_contains(generic_targets[i].chips, word))
            return true;
    return code->rank == SPIRV_RANK || gp_equal(processor.name, chip.name);
}

/* Each mode stands beside its opposite. */
static const char *const gfx_modes[] = {":sramecc+", ":sramecc-", ":xnack+", ":xnack-"};

static bool modes_agree(const char *code, const char *isa) {
    for (size_t i = 0; i < GP_COUNT(gfx_modes); i++)
        if (gp_contains(code, gfx_modes[i]) && !gp_contains(isa, gfx_modes[i]))
            return false;
    return true;
}

static bool modes_clash(const char *code, const char *gpu) {
    for (size_t i = 0; i < GP_COUNT(gfx_modes); i++)
        if (gp_contains(code, gfx_modes[i]) && gp_contains(gpu, gfx_modes[i ^ 1]))
            return true;
    return false;
}

/* The runtime lists the chip with its modes, and then each generic target that it can load. A GPU
 * that comes from a list has no runtime, and only the modes that the list names. */
static bool gfx_loads(const gp_arch *code, const gp_device *device) {
    if (!device->isa || code->rank == SPIRV_RANK)
        return !modes_clash(code->name, device->architecture);
    gp_arch processor = gp_gfx_processor(code);
    return (code->rank < GENERIC_RANK || gp_contains(device->isa, processor.name)) &&
           modes_agree(code->name, device->isa);
}

/* A chip can pass for the first chip of its family, whose instructions all the others have. That
 * does not hold for the Instinct chips, which differ in their formats of numbers. */
static bool first_sibling(gp_context *context, const gp_arch *chip, gp_arch *sibling) {
    for (size_t i = 0; i < GP_COUNT(generic_targets); i++) {
        gp_strings chips = gp_split(context, generic_targets[i].chips, " ");
        if (gp_strings_have(&chips, chip->name) && !gp_strings_have(&chips, "gfx942") &&
            !gp_strings_have(&chips, "gfx1250"))
            return !gp_equal(chips.items[0], chip->name) && gp_gfx_read(chips.items[0], sibling);
    }
    return false;
}

static bool has_entry_for_chip(const gp_archs *list, const gp_arch *chip) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].rank == chip->rank)
            return true;
    return false;
}

static const char *advise_on_gfx(gp_context *context, const gp_built_code *code,
                                 const gp_device *device) {
    gp_arch chip;
    gp_hip_code.arch_of_gpu(device, &chip);
    return has_entry_for_chip(&code->archs, &chip)
               ? gp_format(context, "build for plain %s, which loads in every mode", chip.name)
               : gp_format(context, "add %s to the architectures", chip.name);
}

static const char *change_override(gp_context *context, const gp_built_code *code,
                                   const gp_device *device) {
    gp_arch chip, other;
    gp_hip_code.arch_of_gpu(device, &chip);
    if (has_entry_for_chip(&code->archs, &chip))
        return NULL;
    if (device->override && device->real_architecture &&
        gp_gfx_read(device->real_architecture, &other) && other.rank != chip.rank &&
        gp_archs_run_on(&code->archs, &other))
        return gp_format(context, "unset %.*s", (int)strcspn(device->override, "="),
                         device->override);
    if (!first_sibling(context, &chip, &other) || !has_entry_for_chip(&code->archs, &other))
        return NULL;
    return gp_format(context,
                     "try the code for its sibling %s with HSA_OVERRIDE_GFX_VERSION=%x.%u.%u",
                     other.name, (unsigned)other.rank >> 8, (unsigned)other.rank >> 4 & 15,
                     (unsigned)other.rank & 15);
}

/* The first release of ROCm, from 6.0 on, whose libraries and whose PyTorch have code for a chip.
 */
static gp_releases releases_for_gfx(const gp_device *device) {
    static const struct {
        int64_t first;
        const char *chips[7];
    } releases[] = {
        {6000, {"gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1101"}},
        {6040, {"gfx1102", "gfx1200", "gfx1201"}},
        {7000, {"gfx950"}},
        {7010, {"gfx1150", "gfx1151"}},
    };
    for (size_t i = 0; i < GP_COUNT(releases); i++)
        for (const char *const *chip = releases[i].chips; *chip; chip++)
            if (gp_equal(device->architecture, *chip))
                return (gp_releases){releases[i].first, GP_NO_LAST_RELEASE};
    return (gp_releases){0, GP_NO_LAST_RELEASE};
}

/* Before HIP 7.16, which ROCm 10.1 has, the runtime gives up on a program's code at the first GPU
 * that has none. Later ones pass over that GPU (ROCm/rocm-systems, pull request 9498). */
static bool gives_up_at_gpu_without_code(int64_t runtime) {
    return runtime < 7160;
}

/* A generic target stands for each of its chips. */
static gp_devices gpus_of_gfx(gp_context *context, const gp_arch *arch) {
    gp_arch processor = gp_gfx_processor(arch);
    const char *chips = processor.name;
    for (size_t i = 0; i < GP_COUNT(generic_targets); i++)
        if (gp_equal(processor.name, generic_targets[i].name))
            chips = generic_targets[i].chips;
    gp_strings names = gp_split(context, chips, " ");
    gp_devices gpus = {0};
    for (size_t i = 0; i < names.count; i++) {
        GP_APPEND(context, &gpus, gp_device_new());
        gpus.items[i].architecture =
            gp_format(context, "%s%s", names.items[i], arch->name + strlen(processor.name));
    }
    return gpus;
}

static bool claims_gfx(const char *word) {
    return gp_starts_with(word, "gfx") || gp_starts_with(word, "amdgcn");
}

static gp_arch parse_gfx(gp_context *context, const char *word) {
    gp_arch arch;
    if (!gp_gfx_read(gp_lower(context, word), &arch))
        gp_fail(context,
                "'%s' is not an architecture, such as gfx90a, gfx90a:xnack+, gfx11-generic or %s",
                word, GP_HIP_SPIRV);
    return arch;
}

static bool gfx_of_gpu(const gp_device *device, gp_arch *gpu) {
    if (!device->architecture || !gp_gfx_read(device->architecture, gpu))
        return false;
    *gpu = gp_gfx_processor(gpu); /* Code without features loads in every mode. */
    return true;
}

/* Clang wants a feature named in every entry for a processor, or in none. */
static const gp_arch *gfx_rival(const gp_archs *list, const gp_arch *arch) {
    gp_arch processor = gp_gfx_processor(arch);
    for (size_t i = 0; i < list->count; i++) {
        const gp_arch *other = &list->items[i];
        gp_arch its_processor = gp_gfx_processor(other);
        if (gp_equal(processor.name, its_processor.name) &&
            (gp_contains(arch->name, ":xnack") != gp_contains(other->name, ":xnack") ||
             gp_contains(arch->name, ":sramecc") != gp_contains(other->name, ":sramecc")))
            return other;
    }
    return NULL;
}

static const char *feature_conflict(gp_context *context, const gp_archs *list) {
    for (size_t i = 0; i < list->count; i++) {
        const gp_arch *rival = gfx_rival(list, &list->items[i]);
        if (rival)
            return gp_format(context, "Clang cannot build for both %s and %s", list->items[i].name,
                             rival->name);
    }
    return NULL;
}

static void drop_rival_features(gp_context *context, gp_archs *list) {
    gp_archs kept = {0};
    for (size_t i = 0; i < list->count; i++) {
        const gp_arch *arch = &list->items[i];
        gp_archs_add(context, &kept, gfx_rival(list, arch) ? gp_gfx_processor(arch) : *arch);
    }
    *list = kept;
}

static const char *spell_gfx(gp_context *context, const gp_arch *arch) {
    return gp_format(context, "%s", arch->name);
}

static const char *gfx_for_clang(gp_context *context, const gp_arch *arch) {
    return gp_format(context, "--offload-arch=%s", arch->name);
}

static const gp_arch_format gfx_formats[] = {{"cmake", ";", spell_gfx, NULL},
                                             {"clang", " ", gfx_for_clang, NULL},
                                             {"torch", ";", spell_gfx, NULL},
                                             {NULL, NULL, NULL, NULL}};

GP_INTERNAL const gp_code gp_hip_code = {
    .example = "gfx90a;gfx1100",
    .formats = gfx_formats,
    .claims = claims_gfx,
    .parse = parse_gfx,
    .conflict = feature_conflict,
    .resolve_conflicts = drop_rival_features,
    .arch_of_gpu = gfx_of_gpu,
    .describe_gpu = spell_gfx,
    .runs = gp_gfx_runs,
    .loads = gfx_loads,
    .advise = advise_on_gfx,
    .work_around = change_override,
    .releases_for = releases_for_gfx,
    .gpus_of_arch = gpus_of_gfx,
    .needs_code_for_every_gpu = gives_up_at_gpu_without_code,
    .serve = serve_with_chip,
    .portable = portable_chips,
    .listed = listed_chips,
    .archs_of_release = gp_hip_current_chips,
};
