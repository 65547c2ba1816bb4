/* From options and variables to a build: each back end's target and setup. */
#include "cli/commands.h"

#include "detect/system_files.h"
#include "toolkit/build.h"

#include <string.h>

static bool is_for_torch(gp_context *context, const gp_options *options) {
    return options->format && gp_equal(gp_lower(context, options->format), "torch");
}

const char *gp_cmake_architectures(gp_context *context, const gp_options *options,
                                   gp_backend_id backend) {
    const char *start = gp_format(context, "%s ", gp_backend_at(backend)->name);
    for (size_t i = 0; i < options->cmake_architectures.count; i++) {
        const char *list = options->cmake_architectures.items[i];
        if (gp_skip(&list, start))
            return list;
    }
    return NULL;
}

static gp_target_choices target_choices(gp_context *context, const gp_options *options,
                                        gp_backend_id backend, bool from_cmake) {
    gp_target_choices choices = {.own = options->build_for,
                                 .cmake = gp_cmake_architectures(context, options, backend),
                                 .project_default = options->default_build_for,
                                 .user_folders = options->user_folders,
                                 .project_folders = options->project_folders};
    if (from_cmake) /* The module reads the environment once, into its cache. */
        return choices;
    const gp_builder *builder = gp_builder_of(backend);
    choices.own = gp_or(choices.own, gp_own_variable("GPUPROBE_BUILD_FOR"));
    if (builder->torch_variable && is_for_torch(context, options))
        choices.torch = gp_own_variable(builder->torch_variable);
    gp_strings variables = gp_split(context, builder->archs_variables, " ");
    for (size_t i = 0; i < variables.count; i++)
        choices.cmake = gp_or(choices.cmake, gp_own_variable(variables.items[i]));
    return choices;
}

typedef struct {
    gp_target_choices choices;
    bool is_native;
} native_question;

static void judge_native(gp_context *context, void *data) {
    native_question *question = data;
    gp_target target = gp_target_choose(context, &question->choices, GP_PLAIN_BACKEND);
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
    gp_target_choices of_installer = {.own = gp_own_variable("GPUPROBE_BUILD_FOR")};
    bool probes =
        options->reprobe && !gp_own_variable("DESTDIR") &&
        means_this_machine(context, target_choices(context, options, GP_PLAIN_BACKEND, true)) &&
        means_this_machine(context, of_installer);
    gp_target_choices choices = {.own = probes || options->machine_report ? "native" : "none"};
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        build->parts[id].target = gp_target_choose(context, &choices, id);
    build->machine_report = probes ? NULL : options->machine_report;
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
    if (gp_skip(&value, "version "))
        recipe->toolkit_version = value;
    else if (gp_skip(&value, "compiler "))
        recipe->compiler = value;
    else if (gp_skip(&value, "flags "))
        recipe->compiler_flags = value;
    else if (gp_skip(&value, "chosen-host "))
        recipe->chosen_host_flag = value;
    else if (gp_skip(&value, "definition "))
        gp_strings_add_new(context, &recipe->definitions, value);
    else if (gp_skip(&value, "include "))
        gp_strings_add_new(context, &recipe->include_folders, value);
    else if (gp_skip(&value, "library "))
        gp_strings_add(context, &recipe->library_files, value);
}

/* A question of the module has the options of its own back end. Those that a user types are for the
 * default one. */
static gp_build_setup setup_from_options(gp_invocation *call, gp_backend_id backend,
                                         bool for_module) {
    gp_context *context = call->context;
    gp_build_setup setup = call->options.setup;
    setup.from_cmake = for_module;
    setup.is_own_system = call->options.own_system != NULL;
    setup.enabled_by_project = call->options.enabled_by_project != NULL;
    gp_strings_add(context, &setup.system_prefixes,
                   gp_system_path(context, &call->settings, "/usr/local"));
    gp_strings_add(context, &setup.system_prefixes,
                   gp_system_path(context, &call->settings, "/usr"));
    if (for_module || call->options.installing) /* An install uses no toolkit. */
        return setup;
    if (backend != GP_PLAIN_BACKEND)
        setup.compiler = setup.root = setup.host_compiler = setup.flags = NULL;
    if (gp_builder_of(backend)->read_environment)
        gp_builder_of(backend)->read_environment(context, &setup);
    setup.c_compiler = gp_own_variable("CC");
    setup.cxx_compiler = gp_own_variable("CXX");
    return setup;
}

static void prepare_part(gp_invocation *call, gp_build_part *part, gp_backend_id backend,
                         bool for_module) {
#ifdef __aarch64__
    const char *own_processor = "aarch64";
#else
    const char *own_processor = NULL;
#endif
    const gp_options *options = &call->options;
    part->setup = setup_from_options(call, backend, for_module);
    part->may_choose = options->choose_toolkit && !options->enabled_by_project;
    if (!options->installing) {
        gp_target_choices choices = target_choices(call->context, options, backend, for_module);
        part->target = gp_target_choose(call->context, &choices, backend);
    }
    part->target.processor = gp_or(part->setup.processor, own_processor);
}

/* Switching a component off keeps its runtime from being started. The default back end's values are
 * reported even then. */
gp_backend_set gp_backends_in_question(const gp_component *component) {
    gp_backend_id backend = gp_component_backend(component);
    bool is_asked = component->mode != GP_MODE_OFF || backend == GP_PLAIN_BACKEND;
    return is_asked ? GP_ONLY_BACKEND(backend) : 0;
}

gp_build gp_build_from_options(gp_invocation *call, gp_backend_set backends, bool for_module) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    for (size_t i = 0; i < options->asked.count; i++)
        backends |= GP_ONLY_BACKEND(gp_backend_parse(context, "BACKEND", options->asked.items[i]));
    gp_build build = {.context = context,
                      .settings = &call->settings,
                      .memo = options->memo,
                      .asked = backends ? backends : GP_ONLY_BACKEND(GP_PLAIN_BACKEND),
                      .is_cross = options->setup.processor != NULL,
                      .machine_report = options->machine_report,
                      .setup_unknown = options->without_toolchain != NULL,
                      .skip_trial = options->enabled_by_project != NULL,
                      .system_finds_libraries = for_module,
                      .lacking_library = options->lacking_library};
    if (options->installing)
        choose_for_install(&build, options);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (build.asked & GP_ONLY_BACKEND(id))
            prepare_part(call, &build.parts[id], id, for_module);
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
        sign = gp_own_variable(signs[i]) ? signs[i] : NULL;
    if (!sign || !gp_build_main_target(build)->unchosen || !build->used_target || build->is_cross)
        return NULL;
    return gp_format(call->context,
                     "%s is set, so this looks like a package build, but no target was chosen: the "
                     "result depends on this machine's GPU. Set GPUPROBE_BUILD_FOR to portable, to "
                     "a list of architectures or to none; or to native if that is meant",
                     sign);
}
