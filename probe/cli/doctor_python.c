/* Whether each framework of the active Python environment can use this machine's GPUs. */
#include "cli/doctor.h"

#include "base/number.h"
#include "cli/ask_inspect.h"
#include "detect/system_files.h"
#include "toolkit/pitfalls.h"

typedef struct {
    gp_doctor *doctor;
    gp_context *context;
    const gp_report *machine;
    const gp_framework *framework;
    gp_backend_id backend; /* The framework's own; GP_UNKNOWN in a build for the CPU. */
    gp_framework_finding finding;
} framework_case;

/* Returns true, so that a check can end with it. */
static bool rule_on_framework(framework_case *it, const char *verdict, const char *reason,
                              const char *fix) {
    it->finding.verdict = verdict;
    it->finding.reason = reason;
    it->finding.fix = fix;
    return true;
}

static const char *build_to_install(const framework_case *it, gp_backend_id id) {
    return gp_advise_framework(it->context, it->framework->name, it->machine, id);
}

/* The kernel offers the GPU, and the system lacks only the runtime, which this framework has. */
static bool needs_no_system_runtime(const framework_case *it) {
    gp_settings settings = gp_without_recording(&it->doctor->call->settings);
    return it->framework->own_runtime &&
           it->machine->verdicts[it->backend].status == GP_NO_DRIVER &&
           gp_system_has(it->context, &settings, "/dev/kfd");
}

/* Each of the checks below returns whether it has settled the finding. */

static bool check_its_backend(framework_case *it) {
    gp_context *context = it->context;
    gp_backend_id foremost = it->doctor->main_backend;
    const gp_verdict *own = it->backend == GP_UNKNOWN ? NULL : &it->machine->verdicts[it->backend];
    const char *title = gp_backend_at(own ? it->backend : foremost)->title;
    if (own && own->status == GP_USABLE && !it->framework->defect)
        return false;
    if (own && needs_no_system_runtime(it))
        return rule_on_framework(it, NULL,
                                 "it brings its own runtime, which was not tried, so it may work "
                                 "although the system has none",
                                 NULL);
    if (own && own->status != GP_USABLE && gp_verdict_saw_hardware(own))
        return rule_on_framework(it, "fails", gp_format(context, "no GPU is usable with %s", title),
                                 own->fix);
    if (it->machine->verdicts[foremost].status != GP_USABLE)
        return rule_on_framework(it, NULL, "no GPU is usable", NULL);
    if (it->framework->follows_pytorch)
        return rule_on_framework(it, "fails", it->framework->defect, it->framework->defect_fix);
    const char *fix = build_to_install(it, foremost);
    if (!fix)
        return rule_on_framework(it, NULL, "no build of it for this machine's GPU is known", NULL);
    if (it->framework->defect)
        return rule_on_framework(it, "fails", it->framework->defect,
                                 gp_format(context, "%s, then %s", it->framework->defect_fix, fix));
    return rule_on_framework(it, "fails",
                             own ? gp_format(context, "this machine's GPU is from %s",
                                             gp_backend_at(foremost)->vendor_title)
                                 : "it has no code for any GPU",
                             fix);
}

static bool check_its_release(framework_case *it) {
    gp_context *context = it->context;
    const char *title = gp_backend_at(it->backend)->title;
    gp_built_code code = {.backend = it->backend, .toolkit = it->framework->toolkit};
    int64_t driver = it->machine->verdicts[it->backend].driver_version;
    int64_t needed = gp_oldest_driver_for(&code, false);
    if (driver == GP_UNKNOWN || driver >= needed)
        return false;
    const char *fix = build_to_install(it, it->backend);
    bool driver_would_do = code.toolkit <= gp_releases_for_machine(it->machine, it->backend).last;
    return rule_on_framework(
        it, "fails",
        gp_format(context, "it needs a driver for %s %s or later, and this one is for %s %s", title,
                  gp_version_text(context, needed), title, gp_version_text(context, driver)),
        driver_would_do ? gp_format(context, "%s, or %s", fix,
                                    gp_code_of(it->backend)->describe_driver(context, needed))
                        : fix);
}

/* WSL has no KFD, so only the runtime that was made for it finds a GPU. A copy of that will do.
 * From ROCm 7, the usual one may be able to use WSL's driver. */
static bool check_its_runtime(framework_case *it) {
    gp_context *context = it->context;
    const char *own = it->framework->own_runtime;
    const char *working = it->machine->verdicts[it->backend].driver_path;
    gp_settings settings = gp_without_recording(&it->doctor->call->settings);
    return own && working && it->framework->toolkit < 7000 &&
           gp_system_has(context, &settings, "/dev/dxg") &&
           gp_file_inspect(own).size != gp_file_inspect(working).size &&
           rule_on_framework(it, "fails", "it brings its own runtime, which finds no GPU on WSL",
                             gp_format(context, "replace %s with a copy of %s", own, working));
}

/* Wherever a framework might load a library from, so that only one that is nowhere is missed. */
static gp_strings folders_of_libraries(const framework_case *it) {
    static const char *const usual[] = {"/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu",
                                        "/usr/lib64", "/usr/lib", "/usr/local/lib"};
    gp_context *context = it->context;
    const gp_python *python = &it->doctor->python;
    const gp_settings *settings = &it->doctor->call->settings;
    const char *local = gp_system_path(context, settings, "/usr/local");
    const char *wheels = gp_python_file(context, python, "nvidia");
    gp_strings prefixes = gp_versioned_entries(context, (gp_strings){&local, 1}, "cuda");
    gp_strings_extend(context, &prefixes,
                      gp_versioned_entries(context, (gp_strings){&wheels, wheels != NULL}, ""));
    gp_strings_add_new(context, &prefixes, gp_python_file(context, python, "torch"));
    gp_strings_add(context, &prefixes, python->prefix);
    gp_strings folders = gp_search_path(context, "LD_LIBRARY_PATH");
    for (size_t i = 0; i < 2 * prefixes.count; i++)
        gp_strings_add(context, &folders,
                       gp_path_join(context, prefixes.items[i / 2], i % 2 ? "lib64" : "lib"));
    for (size_t i = 0; i < GP_COUNT(usual); i++)
        gp_strings_add(context, &folders, gp_system_path(context, settings, usual[i]));
    return folders;
}

static bool loader_may_know(const gp_settings *settings, const char *name) {
#ifdef _WIN32
    (void)name;
    return !*settings->sysroot;
#else
    return !*settings->sysroot && !gp_shared_object_is_absent(name);
#endif
}

static bool check_needed_libraries(framework_case *it) {
    gp_context *context = it->context;
    const gp_strings *needed = &it->framework->needed_libraries;
    gp_strings folders = needed->count ? folders_of_libraries(it) : (gp_strings){0};
    for (size_t n = 0; n < needed->count; n++) {
        const char *name = needed->items[n];
        bool is_there = loader_may_know(&it->doctor->call->settings, name);
        for (size_t i = 0; i < folders.count && !is_there; i++)
            is_there = gp_exists(gp_path_join(context, folders.items[i], name));
        if (!is_there)
            return rule_on_framework(
                it, "fails",
                gp_format(
                    context,
                    "it needs %s, which is neither in this environment nor on the loader's path",
                    name),
                gp_format(context, "%s, or put the folder of %s in LD_LIBRARY_PATH",
                          build_to_install(it, it->backend), name));
    }
    return false;
}

static const char *list_of_usable_gpus(const framework_case *it) {
    gp_archs gpus = {0};
    for (size_t i = 0; i < it->machine->devices.count; i++) {
        const gp_device *device = &it->machine->devices.items[i];
        gp_arch gpu;
        if (device->uses[it->backend].usable && gp_arch_of_gpu(it->backend, device, &gpu))
            gp_archs_add(it->context, &gpus, gpu);
    }
    return gpus.count ? gp_archs_text(it->context, &gpus) : "none";
}

/* inspect is given a list, so that no driver is started again. Returns why it has no answer. */
static const char *read_code_file(const framework_case *it, gp_judged_file *file) {
    const char *path = it->framework->code_file;
    const char *inspector = gp_program_beside_us(it->context, GP_INSPECTOR);
    if (!inspector)
        return "its code was not read, since that needs " GP_INSPECTOR
               ", which only an installed GpuProbe has";
    gp_judged_files files = gp_ask_inspect(it->doctor->call, inspector, (gp_strings){&path, 1},
                                           list_of_usable_gpus(it));
    if (files.count && !files.problem)
        *file = files.items[0];
    return file->architectures
               ? NULL
               : gp_or(files.problem, gp_format(it->context, "%s holds no GPU code", path));
}

static bool check_its_code(framework_case *it, const gp_built_code *code) {
    gp_context *context = it->context;
    gp_coverage coverage =
        gp_judge_machine(context, code, &(gp_needs){.backend = it->backend}, it->machine);
    gp_arch gpu;
    if (!coverage.left_out)
        return false;
    gp_arch_of_gpu(it->backend, coverage.left_out, &gpu);
    const char *workaround = gp_or(coverage.hiding_fix, coverage.judgement.workaround);
    const char *fix = gp_format(context, "%s with code for %s", build_to_install(it, it->backend),
                                gp_code_of(it->backend)->describe_gpu(context, &gpu));
    bool runs_on_others = coverage.served && !gp_needs_code_for_every_gpu(it->backend, it->machine);
    return rule_on_framework(it, runs_on_others ? "partly" : "fails",
                             gp_format(context, "its code is for %s, %s",
                                       gp_archs_text(context, &code->archs),
                                       coverage.judgement.cause),
                             workaround ? gp_format(context, "%s, or %s", workaround, fix) : fix);
}

static bool check_its_library(framework_case *it) {
    gp_library_verdict verdict =
        gp_judge_library(it->context, &(gp_component){.needs.backend = it->backend},
                         &it->framework->library, it->machine);
    return verdict.problem &&
           rule_on_framework(it, verdict.serves_enough ? "partly" : "fails",
                             gp_format(it->context, "its %s", verdict.problem), verdict.fix);
}

/* Without a list of its code, a framework is held against all that its release can build. */
static bool check_for_dropped_gpu(framework_case *it) {
    gp_releases span = gp_releases_for_machine(it->machine, it->backend);
    return it->framework->toolkit > span.last &&
           rule_on_framework(it, "fails",
                             gp_format(it->context, "%s has no code for this machine's oldest GPU",
                                       it->finding.build),
                             build_to_install(it, it->backend));
}

static void judge_framework(framework_case *it) {
    gp_context *context = it->context;
    const gp_framework *framework = it->framework;
    if (check_its_backend(it))
        return;
    rule_on_framework(it, NULL, "its files do not tell which GPUs it has code for", NULL);
    if (!gp_code_of(it->backend) || check_its_release(it) || check_its_runtime(it))
        return;
    gp_judged_file file = {.architectures = framework->architectures};
    if (framework->code_file)
        it->finding.reason = gp_or(read_code_file(it, &file), it->finding.reason);
    gp_archs archs = gp_archs_parse_or_empty(context, file.architectures);
    gp_built_code code = {it->backend, gp_archs_of(context, &archs, it->backend),
                          framework->toolkit, gp_parse_with(gp_read_version, file.min_driver)};
    if ((code.archs.count ? check_its_code(it, &code) : check_for_dropped_gpu(it)) ||
        check_its_library(it) || check_needed_libraries(it))
        return;
    if (gp_equal(file.verdict, "partly"))
        rule_on_framework(it, "partly", file.reason, NULL);
    else if (code.archs.count)
        rule_on_framework(
            it, "runs",
            gp_format(context, "its code is for %s", gp_archs_text(context, &code.archs)), NULL);
    else if (framework->only_major && !framework->code_file && framework->toolkit != GP_UNKNOWN)
        it->finding.reason =
            "its release fits the driver and the GPU, and it compiles its kernels as it runs";
}

static const char *describe_build(gp_context *context, const gp_framework *framework) {
    if (!framework->backend)
        return "the CPU";
    const char *title = gp_platform_title(gp_backend_named(framework->backend));
    if (framework->toolkit == GP_UNKNOWN)
        return title;
    return framework->only_major
               ? gp_format(context, "%s %" PRId64, title, framework->toolkit / 1000)
               : gp_format(context, "%s %s", title, gp_version_text(context, framework->toolkit));
}

void gp_diagnose_frameworks(gp_doctor *doctor) {
    gp_context *context = doctor->context;
    gp_diagnosis *diagnosis = &doctor->diagnosis;
    gp_frameworks frameworks = gp_frameworks_in(context, &doctor->python);
    diagnosis->python = doctor->python.prefix;
    for (size_t i = 0; i < frameworks.count; i++) {
        const gp_framework *framework = &frameworks.items[i];
        framework_case it = {doctor,
                             context,
                             &diagnosis->machine,
                             framework,
                             framework->backend ? gp_backend_named(framework->backend) : GP_UNKNOWN,
                             {framework->name, framework->version,
                              describe_build(context, framework),
                              .is_essential = framework->is_essential}};
        judge_framework(&it);
        GP_APPEND(context, &diagnosis->frameworks, it.finding);
    }
}
