/* From options and variables to a build: the target's precedence, and the toolchain. */
#include "cli/commands.h"

#include "sources/system_files.h"

#include <string.h>

static bool is_for_torch(gp_context *context, const gp_options *options) {
    return options->format && gp_equal(gp_lower(context, options->format), "torch");
}

static gp_target_choices target_choices(gp_context *context, const gp_options *options,
                                        bool from_cmake) {
    gp_target_choices choices = {.own = options->build_for,
                                 .cmake = options->cmake_architectures,
                                 .project_default = options->default_build_for,
                                 .user_folders = options->user_folders,
                                 .project_folders = options->project_folders};
    if (from_cmake) /* The module reads the environment once, into its cache. */
        return choices;
    choices.own = gp_or(choices.own, gp_setting("GPUPROBE_BUILD_FOR"));
    choices.torch = is_for_torch(context, options) ? gp_setting("TORCH_CUDA_ARCH_LIST") : NULL;
    choices.cmake = gp_setting("CUDAARCHS");
    return choices;
}

typedef struct {
    gp_target_choices choices;
    bool is_native;
} native_question;

static void judge_native(gp_context *context, void *data) {
    native_question *question = data;
    gp_target target = gp_target_choose(context, &question->choices);
    question->is_native = gp_target_is_this_machine(&target);
}

static bool means_this_machine(gp_context *context, gp_target_choices choices) {
    native_question question = {choices, false};
    return gp_attempt(context, judge_native, &question) && question.is_native;
}

/* An install looks at the machine only if that is the one that will use the files. Otherwise the
 * configure's report stands in, if there is one. */
static void choose_for_install(gp_build *build, const gp_options *options) {
    gp_context *context = build->context;
    bool probes =
        options->reprobe && !gp_setting("DESTDIR") &&
        means_this_machine(context, target_choices(context, options, true)) &&
        means_this_machine(context, (gp_target_choices){.own = gp_setting("GPUPROBE_BUILD_FOR")});
    gp_target_choices choices = {.own = probes || options->machine_report ? "native" : "none"};
    build->target = gp_target_choose(context, &choices);
    build->machine_report = probes ? NULL : options->machine_report;
}

static bool builds_for_aarch64(const gp_toolchain *toolchain) {
#ifdef __aarch64__
    const char *own = "aarch64";
#else
    const char *own = "";
#endif
    const char *processor = gp_or(toolchain->processor, own);
    return gp_equal(processor, "aarch64") || gp_equal(processor, "arm64");
}

/* Reads "name=off" or "name=on 86-real 90". */
static gp_decision parse_decided(gp_context *context, const char *text) {
    size_t length = strcspn(text, "=");
    const char *state = text + length;
    gp_decision decision = {.name = gp_copy(context, text, length)};
    gp_name_check(context, "component", decision.name);
    if (gp_skip(&state, "=on"))
        decision.plan = (gp_plan){.outcome = GP_PLAN_ON, .archs = gp_archs_parse(context, state)};
    return decision;
}

/* Reads "name key value", as output/cmake_answer.c and the module write it. */
static void add_recipe_part(gp_context *context, gp_decision *decision, const char *value) {
    gp_recipe *recipe = &decision->recipe;
    if (!gp_skip(&value, gp_format(context, "%s ", decision->name)))
        return;
    if (gp_skip(&value, "version ")) {
        recipe->toolkit_version = value;
    } else if (gp_skip(&value, "arguments ")) {
        recipe->arguments = value;
    } else if (gp_skip(&value, "include ")) {
        gp_strings_add_new(context, &recipe->include_folders, value);
    } else if (gp_skip(&value, "library ")) {
        gp_strings_add(context, &recipe->library_files, value);
    } else if (gp_starts_with(value, "nvcc ") || gp_starts_with(value, "clang ")) {
        recipe->clang = *value == 'c';
        recipe->compiler = strchr(value, ' ') + 1;
    } else {
        recipe->chose_host_compiler = gp_skip(&value, "chosen-");
        recipe->host_compiler = gp_skip(&value, "host ") ? value : NULL;
    }
}

static gp_toolchain toolchain_from_options(gp_invocation *call, bool for_module) {
    gp_context *context = call->context;
    gp_toolchain toolchain = call->options.toolchain;
    toolchain.from_cmake = for_module;
    toolchain.is_own_system = call->options.own_system != NULL;
    toolchain.enabled_by_project = call->options.enabled_by_project != NULL;
    gp_strings_add(context, &toolchain.system_prefixes,
                   gp_system_path(context, &call->settings, "/usr/local"));
    gp_strings_add(context, &toolchain.system_prefixes,
                   gp_system_path(context, &call->settings, "/usr"));
    if (for_module)
        return toolchain;
    if (toolchain.compiler && !gp_toolkit_at(context, toolchain.compiler, "--nvcc").compiler)
        gp_fail(context, "--nvcc: '%s' is not a program", toolchain.compiler);
    toolchain.host_compiler = gp_or(toolchain.host_compiler, gp_setting("CUDAHOSTCXX"));
    toolchain.flags = gp_or(toolchain.flags, gp_setting("CUDAFLAGS"));
    toolchain.c_compiler = gp_setting("CC");
    toolchain.cxx_compiler = gp_setting("CXX");
    return toolchain;
}

gp_build gp_build_from_options(gp_invocation *call, bool for_module) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    gp_build build = {.context = context,
                      .settings = &call->settings,
                      .memo = options->memo,
                      .toolchain = toolchain_from_options(call, for_module),
                      .machine_report = options->machine_report,
                      .skip_trial = options->enabled_by_project != NULL,
                      .may_choose = options->choose_toolkit && !options->enabled_by_project,
                      .system_finds_libraries = for_module,
                      .lacking_library = options->lacking_library};
    gp_target_choices choices = target_choices(context, options, for_module);
    if (options->installing)
        choose_for_install(&build, options);
    else
        build.target = gp_target_choose(context, &choices);
    build.target.with_tegras = builds_for_aarch64(&build.toolchain);
    if (!build.memo.session)
        build.memo.session =
            gp_format(context, "%" PRId64 "-%" PRId64, gp_process_id(), gp_clock_ms());
    for (size_t i = 0; i < options->decided.count; i++) {
        gp_decision decision = parse_decided(context, options->decided.items[i]);
        for (size_t r = 0; r < options->recipes.count; r++)
            add_recipe_part(context, &decision, options->recipes.items[r]);
        gp_build_add_decision(&build, decision);
    }
    return build;
}

const char *gp_packaging_warning(const gp_invocation *call, const gp_build *build) {
    static const char *const signs[] = {"SOURCE_DATE_EPOCH", "SKBUILD", "CONDA_BUILD"};
    const char *sign = call->options.packaging;
    for (size_t i = 0; !sign && i < GP_COUNT(signs); i++)
        sign = gp_setting(signs[i]) ? signs[i] : NULL;
    if (!sign || !build->target.unchosen || !build->used_target || build->toolchain.processor)
        return NULL;
    return gp_format(call->context,
                     "%s is set, so this looks like a package build, but no target was chosen: the "
                     "result depends on this machine's GPU. Set GPUPROBE_BUILD_FOR to portable, to "
                     "a list of architectures or to none; or to native if that is meant",
                     sign);
}
