#include "cli/commands.h"

#include "build/choose_toolkit.h"
#include "output/recipe.h"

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
    if (backend != GP_DEFAULT_BACKEND &&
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
