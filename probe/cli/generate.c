/* The commands that plan a build: archs and generate. */
#include "cli/commands.h"

#include "output/pc.h"
#include "plan/plan.h"
#include "toolkit/choose.h"
#include "toolkit/exports.h"
#include "toolkit/torch.h"
#include "toolkit/winner.h"

static gp_goal_choices choices_of_options(gp_context *context, const gp_options *options,
                                          const gp_builder *builder) {
    gp_goal_choices choices = {.own =
                                   gp_or(options->build_for, gp_own_variable("GPUPROBE_BUILD_FOR")),
                               .sign = gp_sign_in_environment(context)};
    if (builder->torch_variable && gp_equal(gp_lower(context, gp_or(options->format, "")), "torch"))
        choices.torch = gp_own_variable(builder->torch_variable);
    gp_strings variables = gp_split(context, builder->archs_variables, " ");
    for (size_t i = 0; i < variables.count && !choices.cmake; i++) {
        choices.cmake_variable = variables.items[i];
        choices.cmake = gp_own_variable(choices.cmake_variable);
    }
    return choices;
}

gp_build gp_build_from_options(gp_invocation *call, gp_backend_set backends) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    gp_build build = {.context = context, .settings = &call->settings, .memo = options->memo};
    gp_exports_take_back(context);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        if (!(backends & GP_ONLY_BACKEND(id)))
            continue;
        const gp_builder *builder = gp_builder_of(id);
        gp_build_setup setup = id == GP_PLAIN_BACKEND ? options->setup : (gp_build_setup){0};
        if (id == GP_PLAIN_BACKEND)
            setup.words = (gp_setup_words){"--nvcc", "--toolkit-root", NULL, "--host-compiler"};
        if (builder->read_environment)
            builder->read_environment(context, &setup);
        setup.c_compiler = gp_own_variable("CC");
        setup.cxx_compiler = gp_own_variable("CXX");
        gp_goal_choices choices = choices_of_options(context, options, builder);
        gp_build_prepare(&build, id, setup, &choices);
        build.parts[id].may_choose = options->choose_toolkit != NULL;
    }
    return build;
}

static const gp_arch_format *parse_format(gp_context *context, gp_backend_id backend,
                                          const char *name) {
    const gp_arch_format *format = gp_arch_format_named(backend, gp_lower(context, name));
    if (format)
        return format;
    if (!gp_code_of(backend))
        gp_fail(context, "%s has no architectures to choose", gp_backend_at(backend)->title);
    gp_text known = gp_text_new(context);
    for (format = gp_code_of(backend)->formats; format->name; format++)
        gp_text_join(&known, format[1].name ? ", " : " or ", format->name);
    gp_fail(context, "--format: '%s' is not a format; use %s", name, known.data);
}

int gp_command_archs(gp_invocation *call) {
    gp_component component = gp_options_component(call->context, &call->options);
    gp_backend_id backend = gp_component_backend(&component);
    const gp_arch_format *format =
        parse_format(call->context, backend, gp_or(call->options.format, "cmake"));
    const gp_build_setup *named = &call->options.setup;
    if (backend != GP_PLAIN_BACKEND &&
        (named->compiler || named->root || named->host_compiler || named->flags))
        gp_fail(call->context,
                "--nvcc, --toolkit-root, --host-compiler and --cuda-flags are for CUDA; name a "
                "compiler for %s with %s=FILE in the environment",
                gp_backend_at(backend)->title, gp_builder_of(backend)->compiler_variable);
    gp_build build = gp_build_from_options(call, GP_ONLY_BACKEND(backend));
    build.skip_trial = !build.parts[backend].may_choose;
    bool is_for_torch = gp_equal(format->name, "torch");
    gp_python python = is_for_torch ? gp_python_active(call->context) : (gp_python){0};
    gp_decision decision = gp_decide_for_torch(&build, &component, &python);
    const gp_plan *plan = &decision.plan;
    const char *text = is_for_torch ? gp_list_for_torch(&build, &decision, &python)
                                    : gp_archs_spelt_for(call->context, &plan->archs, format->name);
    if (plan->archs.count && gp_equal(format->name, "nvcc")) {
        gp_choose_host_compiler(&build, &component, &decision);
        if (decision.toolkit.has_usual_host) /* The caller's command may name one of its own. */
            decision.recipe.chosen_host_flag = NULL;
        text = gp_recipe_nvcc_flags(call->context, &decision);
    }
    for (size_t i = 0; i < build.notices.count; i++)
        gp_tell(call, build.notices.items[i]);
    const gp_reports *machines = &build.parts[backend].goal.machines;
    const char *hint = machines->count && !plan->archs.count
                           ? gp_hint_of_other_backend(call->context, machines->items, backend, true)
                           : "";
    if (!plan->archs.count || plan->has_notes)
        gp_tell(call, gp_format(call->context, "%s%s", plan->reason, hint));
    if (!plan->archs.count)
        return GP_EXIT_NO;
    gp_print_line(call, text);
    return GP_EXIT_YES;
}

int gp_command_generate(gp_invocation *call) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    gp_generation_check(context, &options->generation);
    const char *kept = options->kept_environment;
    gp_text environment = kept ? gp_restore_environment(context, kept) : (gp_text){0};
    gp_alternatives *components =
        gp_allocate(context, options->components.count, sizeof *components);
    gp_backend_set backends = 0;
    for (size_t i = 0; i < options->components.count; i++) {
        components[i] =
            gp_alternatives_parse(context, options->components.items[i], GP_PLAIN_BACKEND);
        backends |= gp_backends_in_question(&components[i], GP_PLAIN_BACKEND);
    }

    gp_build build =
        gp_build_from_options(call, backends ? backends : GP_ONLY_BACKEND(GP_PLAIN_BACKEND));
    size_t told = 0;
    for (size_t i = 0; i < options->components.count; i++) {
        gp_plan plan = gp_build_choose(&build, &components[i]).plan;
        for (; told < build.notices.count; told++)
            gp_tell(call, build.notices.items[told]);
        const char *state = plan.outcome == GP_PLAN_ON ? "on" : "off";
        if (plan.outcome == GP_PLAN_IMPOSSIBLE)
            state = "required, but cannot be built";
        gp_tell(call, gp_format(context, "%s%s is %s: %s",
                                plan.warn && plan.outcome != GP_PLAN_IMPOSSIBLE ? "warning: " : "",
                                components[i].items->name, state, plan.reason));
        if (plan.outcome == GP_PLAN_IMPOSSIBLE)
            return GP_EXIT_NO;
    }
    gp_report report = gp_build_summary(&build);
    for (; told < build.notices.count; told++)
        gp_tell(call, build.notices.items[told]);
    gp_generate(context, &options->generation, &report, &build.decisions);
    if (kept)
        gp_save_file(context, kept, environment);
    return GP_EXIT_YES;
}
