#include "cli/commands.h"

#include "plan/fit.h"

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
        components[i] = gp_component_parse(context, options->components.items[i]);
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
