/* Which of CUDA's architectures to build, and the table of plan/code.h. */
#include "backends/cuda/toolkit/archs.h"

#include "backends/cuda/chips.h"
#include "base/number.h"

enum { FUTURE_CAPABILITY = 999 };

/* The form that the component would rather have than a plain entry, if the toolkit has it. */
static char preferred_suffix(const gp_component *component, const gp_repertoire *toolkit,
                             int64_t number) {
    for (size_t i = 0; i < component->preferred.count; i++) {
        const gp_arch *form = &component->preferred.items[i];
        if (gp_sm_number(form) == number && gp_sm_find(&toolkit->archs, number, gp_sm_suffix(form)))
            return gp_sm_suffix(form);
    }
    return '\0';
}

static bool is_on_offer(const gp_component *component, const gp_repertoire *toolkit,
                        const gp_arch *arch) {
    if (component->architectures.count)
        return gp_sm_find(&toolkit->archs, gp_sm_number(arch), gp_sm_suffix(arch)) != NULL;
    /* Code below min-cc might not compile. */
    return gp_sm_suffix(arch) == preferred_suffix(component, toolkit, gp_sm_number(arch)) &&
           gp_sm_number(arch) >= component->needs.min_cc;
}

/* Higher is closer to the GPU; at one number, the more specific code can use more of it. */
static int64_t closeness(const gp_arch *arch) {
    return gp_sm_number(arch) * 3 + (gp_sm_suffix(arch) == 'a' ? 2 : gp_sm_suffix(arch) == 'f');
}

typedef enum { MACHINE_CODE, ANY_PTX, PLAIN_PTX } code_kind;

static bool runs_as(const gp_arch *arch, code_kind kind, int64_t capability) {
    if (kind == MACHINE_CODE)
        return arch->machine_code && gp_sm_machine_code_runs(arch, capability);
    return arch->intermediate && gp_sm_ptx_runs(arch, capability) &&
           (kind == ANY_PTX || !gp_sm_suffix(arch));
}

static bool choose_code(const gp_component *component, const gp_repertoire *toolkit,
                        int64_t capability, code_kind kind, gp_arch *chosen) {
    const gp_archs *offered =
        component->architectures.count ? &component->architectures : &toolkit->archs;
    const gp_arch *best = NULL;
    for (size_t i = 0; i < offered->count; i++) {
        const gp_arch *arch = &offered->items[i];
        if (is_on_offer(component, toolkit, arch) && runs_as(arch, kind, capability) &&
            (gp_sm_number(arch) == capability || !gp_sm_stands_alone(gp_sm_number(arch))) &&
            (!best || closeness(arch) > closeness(best)))
            best = arch;
    }
    if (best)
        *chosen = gp_sm(gp_sm_number(best), gp_sm_suffix(best), kind == MACHINE_CODE,
                        kind != MACHINE_CODE);
    return best != NULL;
}

static bool choose_for_gpu(const gp_component *component, const gp_repertoire *toolkit,
                           int64_t capability, gp_arch *chosen) {
    return choose_code(component, toolkit, capability, MACHINE_CODE, chosen) ||
           choose_code(component, toolkit, capability, ANY_PTX, chosen);
}

static bool choose_for_device(const gp_choice *choice, const gp_device *device, gp_arch *chosen) {
    if (gp_cuda_is_translated(device))
        return choose_code(choice->component, choice->toolkit, device->capability, ANY_PTX, chosen);
    return choose_for_gpu(choice->component, choice->toolkit, device->capability, chosen);
}

/* From CUDA 11, a driver of the toolkit's major version runs its machine code. */
static int64_t oldest_cuda_driver(int64_t toolkit, bool ptx) {
    return ptx || toolkit < 11000 ? toolkit : toolkit / 1000 * 1000;
}

static const char *describe_cuda_driver(gp_context *context, int64_t version) {
    static const int first_branches[] = {450, 525, 580}; /* Of Linux, for CUDA 11 and so on. */
    int64_t major = version / 1000;
    if (version % 1000 == 0 && major >= 11 && (size_t)major - 11 < GP_COUNT(first_branches))
        return gp_format(context, "NVIDIA's driver %d or later", first_branches[major - 11]);
    return gp_format(context, "a driver for CUDA %s or later", gp_version_text(context, version));
}

static const char *advise_on_sm(gp_context *context, const gp_built_code *code,
                                const gp_device *device) {
    const char *releases = gp_cuda_releases_having(context, device->capability, code->toolkit);
    return gp_format(context, "add %" PRId64 "-%s to the architectures%s%s", device->capability,
                     gp_cuda_is_translated(device) ? "virtual" : "real",
                     releases ? ", which needs " : "", gp_or(releases, ""));
}

static gp_releases releases_for_sm(const gp_device *device) {
    return gp_cuda_releases_for(device->capability);
}

static gp_devices gpus_of_sm(gp_context *context, const gp_arch *arch) {
    gp_devices gpus = {0};
    GP_APPEND(context, &gpus, gp_device_new());
    gpus.items->capability = gp_sm_number(arch);
    return gpus;
}

static const char *why_nothing_is_built(const gp_choice *choice, const gp_device *device,
                                        const char *releases) {
    gp_context *context = choice->context;
    const char *gpu = gp_device_label(context, device);
    if (device->capability == GP_UNKNOWN)
        return gp_format(context, "the compute capability of %s is unknown", gpu);
    return gp_format(context, "%s cannot build for %s%s%s", choice->toolkit->label, gpu,
                     releases ? ", which needs " : "", gp_or(releases, ""));
}

/* Machine code if any runs, else PTX if the driver can load it. */
static gp_service serve_with_sm(const gp_choice *choice, const gp_report *machine,
                                const gp_device *device) {
    gp_context *context = choice->context;
    gp_arch chosen;
    gp_built_code code = {
        gp_component_backend(choice->component), {&chosen, 1}, choice->toolkit->version, 0};
    int64_t driver = machine ? machine->verdicts[code.backend].driver_version : GP_UNKNOWN;
    const char *gpu = gp_device_label(context, device);
    const char *releases = gp_cuda_releases_having(context, device->capability, code.toolkit);
    gp_service service = {0};
    if (!choose_for_device(choice, device, &chosen))
        service.note = why_nothing_is_built(choice, device, releases);
    else if (!gp_judge_code(NULL, &code, device, driver).runs)
        service.note =
            gp_format(context,
                      "%s has only PTX for %s, which a driver for CUDA %s cannot load; it needs "
                      "one for CUDA %s",
                      choice->toolkit->label, gpu, gp_version_text(context, driver),
                      gp_version_text(context, gp_oldest_driver_for(&code, true)));
    else
        gp_archs_add(context, &service.code, chosen);
    if (service.code.count && !chosen.machine_code && releases)
        service.note =
            gp_format(context, "%s gets PTX, since its machine code needs %s", gpu, releases);
    service.toolkit_misfit = service.note != NULL;
    return service;
}

static const char *rules_out_machine(const gp_choice *choice, const gp_report *machine) {
    gp_context *context = choice->context;
    int64_t driver = machine->verdicts[gp_component_backend(choice->component)].driver_version;
    int64_t needed = oldest_cuda_driver(choice->toolkit->version, false);
    if (driver == GP_UNKNOWN || driver >= needed)
        return NULL;
    return gp_format(context, "nothing that %s builds runs on a driver for CUDA %s; it needs %s",
                     choice->toolkit->label, gp_version_text(context, driver),
                     describe_cuda_driver(context, needed));
}

static void add_forward_ptx(const gp_choice *choice, gp_archs *archs) {
    gp_arch ptx;
    if (archs->count && choose_code(choice->component, choice->toolkit,
                                    gp_sm_number(&archs->items[archs->count - 1]), PLAIN_PTX, &ptx))
        gp_archs_add(choice->context, archs, ptx);
}

static gp_archs oldest_of_each_major(gp_context *context, const gp_repertoire *toolkit,
                                     int64_t min_cc, bool with_tegras) {
    gp_archs archs = {0};
    int64_t covered_major = GP_UNKNOWN, newest = GP_UNKNOWN;
    for (size_t i = 0; i < toolkit->archs.count; i++) {
        int64_t number = gp_sm_number(&toolkit->archs.items[i]);
        bool covered = number / 10 == covered_major;
        if (number < min_cc || (covered && !(with_tegras && gp_capability_is_tegra(number))))
            continue;
        gp_archs_add(context, &archs, gp_sm(number, '\0', true, false));
        newest = covered ? newest : number;
        if (!gp_sm_stands_alone(number))
            covered_major = number / 10;
    }
    if (archs.count)
        gp_archs_add(context, &archs, gp_sm(newest, '\0', false, true));
    return archs;
}

static gp_arch in_preferred_form(const gp_component *component, const gp_repertoire *toolkit,
                                 gp_arch arch) {
    int64_t number = gp_sm_number(&arch);
    if (gp_sm_suffix(&arch))
        return arch;
    return gp_sm(number, preferred_suffix(component, toolkit, number), arch.machine_code,
                 arch.intermediate);
}

/* A preferred form runs on fewer GPUs than the plain one. The others get older PTX. */
static gp_archs portable_as_preferred(gp_context *context, const gp_component *component,
                                      const gp_repertoire *toolkit, const gp_archs *plain) {
    gp_archs archs = {0};
    for (size_t i = 0; i < plain->count; i++)
        gp_archs_add(context, &archs, in_preferred_form(component, toolkit, plain->items[i]));
    for (size_t i = 0; i <= toolkit->archs.count; i++) {
        int64_t gpu =
            i < toolkit->archs.count ? gp_sm_number(&toolkit->archs.items[i]) : FUTURE_CAPABILITY;
        gp_arch code, its_arch = gp_sm(gpu, '\0', true, false);
        if (gp_archs_run_on(plain, &its_arch) && !gp_archs_run_on(&archs, &its_arch) &&
            (choose_code(component, toolkit, gpu, PLAIN_PTX, &code) ||
             choose_code(component, toolkit, gpu, MACHINE_CODE, &code)))
            gp_archs_add(context, &archs, code);
    }
    return archs;
}

static gp_archs portable_sms(const gp_choice *choice) {
    gp_context *context = choice->context;
    const gp_component *component = choice->component;
    const gp_repertoire *toolkit = choice->toolkit;
    gp_archs archs = {0};
    if (!component->architectures.count) {
        const char *processor = choice->goal->processor; /* Jetsons have only this one. */
        bool with_tegras = gp_equal(processor, "aarch64") || gp_equal(processor, "arm64");
        archs = oldest_of_each_major(context, toolkit, component->needs.min_cc, with_tegras);
        return portable_as_preferred(context, component, toolkit, &archs);
    }
    for (size_t i = 0; i < component->architectures.count; i++) {
        const gp_arch *arch = &component->architectures.items[i];
        if (is_on_offer(component, toolkit, arch) && gp_sm_number(arch) >= component->needs.min_cc)
            gp_archs_add(context, &archs, *arch);
    }
    return archs;
}

static GP_NORETURN void refuse_listed(gp_context *context, const gp_repertoire *toolkit,
                                      const gp_arch *arch) {
    gp_text known = gp_text_new(context);
    for (size_t i = 0; i < toolkit->archs.count; i++)
        gp_text_join(&known, " ", toolkit->archs.items[i].name);
    const char *releases = gp_cuda_releases_having(context, gp_sm_number(arch), toolkit->version);
    if (gp_sm_number(arch) == 101 && gp_sm_find(&toolkit->archs, 110, '\0'))
        gp_text_add(&known, "; since CUDA 13, Thor's 101 is 110");
    else if (releases)
        gp_text_format(&known, "; it needs %s", releases);
    gp_fail(context, "the architecture %s was asked for, but %s has only %s", arch->name,
            toolkit->label, known.data);
}

static bool is_sm_generation(const char *word) {
    return gp_cuda_generation(word) != NULL;
}

/* Machine code for what the toolkit has of it, and with +PTX that of the newest. */
static void add_generation(gp_context *context, gp_archs *archs, const gp_repertoire *toolkit,
                           const gp_goal *goal, const char *word) {
    gp_archs members = gp_archs_parse(context, gp_cuda_generation(word));
    int64_t newest = GP_UNKNOWN;
    for (size_t i = 0; i < members.count; i++) {
        if (!gp_archs_find(&toolkit->archs, &members.items[i]))
            continue;
        newest = gp_sm_number(&members.items[i]);
        gp_archs_add(context, archs, gp_sm(newest, '\0', true, false));
    }
    if (newest == GP_UNKNOWN && !goal->is_default)
        refuse_listed(context, toolkit, members.items);
    if (newest != GP_UNKNOWN && gp_ends_with(word, "+ptx"))
        gp_archs_add(context, archs, gp_sm(newest, '\0', false, true));
}

/* The goal's list, with all and all-major spelt out as nvcc means them. */
static gp_archs expand_listed(gp_context *context, const gp_component *component,
                              const gp_repertoire *toolkit, const gp_goal *goal) {
    gp_archs archs = {0};
    if (goal->all || goal->all_major)
        archs = oldest_of_each_major(context, toolkit, component->needs.min_cc, false);
    for (size_t i = 0; goal->all && i < toolkit->archs.count; i++)
        gp_archs_add(context, &archs,
                     gp_sm(gp_sm_number(&toolkit->archs.items[i]), '\0', true, false));
    for (size_t i = 0; i < goal->generations.count; i++)
        add_generation(context, &archs, toolkit, goal, goal->generations.items[i]);
    for (size_t i = 0; i < goal->listed.count; i++) {
        const gp_arch *arch = &goal->listed.items[i];
        if (gp_sm_find(&toolkit->archs, gp_sm_number(arch), gp_sm_suffix(arch)))
            gp_archs_add(context, &archs, *arch);
        else if (!goal->is_default)
            refuse_listed(context, toolkit, arch);
    }
    return archs;
}

/* The nearest that a component with ARCHITECTURES has to a listed entry. */
static bool choose_among_own(const gp_component *component, const gp_repertoire *toolkit,
                             const gp_arch *wanted, gp_arch *chosen) {
    const gp_arch *same =
        gp_sm_find(&component->architectures, gp_sm_number(wanted), gp_sm_suffix(wanted));
    bool has_all = same && (same->machine_code || !wanted->machine_code) &&
                   (same->intermediate || !wanted->intermediate);
    if (has_all && gp_sm_suffix(wanted)) {
        *chosen = *wanted;
        return true;
    }
    if (!wanted->machine_code &&
        choose_code(component, toolkit, gp_sm_number(wanted), ANY_PTX, chosen))
        return true;
    if (!choose_for_gpu(component, toolkit, gp_sm_number(wanted), chosen))
        return false;
    /* PTX was asked for so that later GPUs work, which only plain PTX can give. */
    const gp_arch *own = gp_sm_find(&component->architectures, gp_sm_number(chosen), '\0');
    chosen->intermediate = chosen->intermediate || (wanted->intermediate && !gp_sm_suffix(chosen) &&
                                                    own && own->intermediate);
    return true;
}

static const char *entry_text(gp_context *context, gp_arch arch) {
    return gp_archs_text(context, &(gp_archs){&arch, 1});
}

static int64_t newest_with_plain_ptx(const gp_archs *archs) {
    int64_t newest = GP_UNKNOWN;
    for (size_t i = 0; i < archs->count; i++)
        if (archs->items[i].intermediate && !gp_sm_suffix(&archs->items[i]))
            newest = gp_sm_number(&archs->items[i]);
    return newest;
}

/* A project lists PTX so that later GPUs work. If that entry is left out, another gets the PTX. */
static void keep_ptx_of_default(const gp_choice *choice, gp_archs *kept) {
    const gp_goal *goal = choice->goal;
    int64_t wanted = newest_with_plain_ptx(&goal->listed);
    for (size_t i = 0; i < goal->generations.count; i++) {
        const char *word = goal->generations.items[i];
        gp_archs members = gp_archs_parse(choice->context, gp_cuda_generation(word));
        if (gp_ends_with(word, "+ptx") && newest_with_plain_ptx(&members) > wanted)
            wanted = newest_with_plain_ptx(&members);
    }
    bool is_left_out = wanted < choice->component->needs.min_cc ||
                       !gp_sm_find(&choice->toolkit->archs, wanted, '\0');
    if (wanted != GP_UNKNOWN && is_left_out && newest_with_plain_ptx(kept) < wanted)
        add_forward_ptx(choice, kept);
}

static gp_archs listed_sms(const gp_choice *choice, gp_strings *changes) {
    gp_context *context = choice->context;
    const gp_component *component = choice->component;
    const gp_repertoire *toolkit = choice->toolkit;
    const gp_goal *goal = choice->goal;
    gp_archs listed = expand_listed(context, component, toolkit, goal), archs = {0};
    if (goal->portable)
        archs = portable_sms(choice);
    for (size_t i = 0; i < listed.count; i++) {
        const gp_arch *wanted = &listed.items[i];
        gp_arch chosen = in_preferred_form(component, toolkit, *wanted);
        if (gp_sm_number(wanted) < component->needs.min_cc)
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
    if (goal->is_default)
        keep_ptx_of_default(choice, &archs);
    return archs;
}

static bool sm_runs(const gp_arch *code, const gp_arch *gpu) {
    return (code->machine_code && gpu->machine_code &&
            gp_sm_machine_code_runs(code, gp_sm_number(gpu))) ||
           (code->intermediate && gp_sm_ptx_runs(code, gp_sm_number(gpu)));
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
    .is_generation = is_sm_generation,
    .conflict = family_conflict,
    .resolve_conflicts = keep_family_code,
    .check_preferred = check_preferred_forms,
    .arch_of_gpu = sm_of_gpu,
    .describe_gpu = describe_sm,
    .runs = sm_runs,
    .oldest_driver = oldest_cuda_driver,
    .describe_driver = describe_cuda_driver,
    .advise = advise_on_sm,
    .releases_for = releases_for_sm,
    .gpus_of_arch = gpus_of_sm,
    .rules_out = rules_out_machine,
    .serve = serve_with_sm,
    .portable = portable_sms,
    .listed = listed_sms,
    .add_forward_code = add_forward_ptx,
    .archs_of_release = every_form_of_release,
};
