/* The commands that plan a build: archs and generate. */
#include "cli/commands.h"

#include "output/pc.h"
#include "plan/plan.h"
#include "toolkit/choose.h"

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

/* Says so if the tool does not accept the list as it is. */
static const char *list_as_accepted(gp_build *build, const gp_archs *archs,
                                    const gp_arch_format *format) {
    gp_context *context = build->context;
    gp_archs accepted = {0};
    for (size_t i = 0; i < archs->count; i++)
        gp_archs_add(context, &accepted,
                     format->nearest ? format->nearest(&archs->items[i]) : archs->items[i]);
    const char *wanted = gp_archs_spelt_for(context, archs, format->name);
    const char *list = gp_archs_spelt_for(context, &accepted, format->name);
    if (!gp_equal(list, wanted))
        gp_strings_add(
            context, &build->notices,
            gp_format(context, "PyTorch does not accept %s, so it gets %s", wanted, list));
    return list;
}

int gp_command_archs(gp_invocation *call) {
    gp_component component = {.name = "kernels", .needs = call->options.needs};
    gp_backend_id backend = gp_component_backend(&component);
    const gp_arch_format *format =
        parse_format(call->context, backend, gp_or(call->options.format, "cmake"));
    const gp_build_setup *named = &call->options.setup;
    if (backend != GP_PLAIN_BACKEND &&
        (named->compiler || named->root || named->host_compiler || named->flags))
        gp_fail(call->context,
                "--nvcc, --toolkit-root, --host-compiler and --cuda-flags are for CUDA; name a "
                "compiler for %s with %sFILE in the environment",
                gp_backend_at(backend)->title, gp_builder_of(backend)->compiler_option);
    gp_build build = gp_build_from_options(call, GP_ONLY_BACKEND(backend), false);
    build.skip_trial = !build.parts[backend].may_choose;
    gp_decision decision = gp_build_decide(&build, &component);
    const gp_plan *plan = &decision.plan;
    const char *text = list_as_accepted(&build, &plan->archs, format);
    if (plan->archs.count && gp_equal(format->name, "nvcc")) {
        gp_choose_host_compiler(&build, &component, &decision);
        text = gp_recipe_nvcc_flags(call->context, &decision);
    }
    gp_strings_add_new(call->context, &build.notices, gp_packaging_warning(call, &build));
    for (size_t i = 0; i < build.notices.count; i++)
        gp_tell(call, build.notices.items[i]);
    if (!plan->archs.count || plan->has_notes)
        gp_tell(call, plan->reason);
    if (!plan->archs.count)
        return GP_EXIT_NO;
    gp_print_line(call, text);
    return GP_EXIT_YES;
}

/* At install time: components that were built earlier, perhaps for other GPUs. */
static void warn_of_unrunnable(gp_invocation *call, const gp_build *build,
                               const gp_report *report) {
    for (size_t i = 0; i < call->options.decided.count && !build->machine_report; i++) {
        const gp_decision *built = &build->decisions.items[i];
        if (!built->plan.archs.count)
            continue;
        gp_component component = {.architectures = built->plan.archs,
                                  .needs.backend = built->plan.archs.items[0].backend};
        const char *misfit = gp_component_misfit(call->context, &component, report);
        if (misfit)
            gp_tell(call, gp_format(call->context, "warning: the component %s cannot run here: %s",
                                    built->name, misfit));
    }
}

int gp_command_generate(gp_invocation *call) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    gp_generation_check(context, &options->generation);
    gp_component *components = gp_allocate(context, options->components.count, sizeof *components);
    gp_backend_set backends = 0;
    for (size_t i = 0; i < options->components.count; i++) {
        components[i] = gp_component_parse(context, options->components.items[i], GP_PLAIN_BACKEND);
        backends |= gp_backends_in_question(&components[i]);
    }

    gp_build build = gp_build_from_options(call, backends, false);
    for (size_t i = 0, told = 0; i < options->components.count; i++) {
        gp_plan plan = gp_build_decide(&build, &components[i]).plan;
        for (; told < build.notices.count; told++)
            gp_tell(call, build.notices.items[told]);
        const char *state = plan.outcome == GP_PLAN_ON ? "on" : "off";
        if (plan.outcome == GP_PLAN_IMPOSSIBLE)
            state = "required, but cannot be built";
        gp_tell(call, gp_format(context, "%s%s is %s: %s",
                                plan.warn && plan.outcome != GP_PLAN_IMPOSSIBLE ? "warning: " : "",
                                components[i].name, state, plan.reason));
        if (plan.outcome == GP_PLAN_IMPOSSIBLE)
            return GP_EXIT_NO;
    }
    gp_report report = gp_build_summary(&build);
    const char *warning = gp_packaging_warning(call, &build);
    if (warning)
        gp_tell(call, warning);
    warn_of_unrunnable(call, &build, &report);
    gp_files files = gp_generate(context, &options->generation, &report, &build.decisions);
    for (size_t i = 0; options->installing && i < files.count; i++) /* For the manifest. */
        gp_print_line(call, files.items[i].path);
    return GP_EXIT_YES;
}
