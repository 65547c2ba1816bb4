#include "cli/commands.h"

#include "output/recipe.h"
#include "plan/host_compilers.h"

static gp_arch_format parse_format(gp_context *context, const char *name) {
    static const char *const names[] = {[GP_AS_CMAKE] = "cmake",
                                        [GP_AS_NVCC] = "nvcc",
                                        [GP_AS_CLANG] = "clang",
                                        [GP_AS_TORCH] = "torch"};
    for (unsigned i = 0; i < GP_COUNT(names); i++)
        if (gp_equal(gp_lower(context, name), names[i]))
            return (gp_arch_format)i;
    gp_fail(context, "--format: '%s' is not a format; use cmake, nvcc, clang or torch", name);
}

/* The host compiler takes a trial to choose. If none passes, the architectures still stand. */
static const char *flags_for_nvcc(gp_build *build, gp_decision decision) {
    gp_toolkit *toolkit = &decision.toolkit;
    if (!toolkit->tried && !gp_host_compiler_is_named(toolkit, &build->toolchain))
        gp_toolkit_try(build->context, toolkit, &build->toolchain, &build->memo,
                       &decision.plan.archs);
    decision.recipe.host_compiler = toolkit->host_compiler;
    decision.recipe.chose_host_compiler = toolkit->chose_host_compiler;
    gp_strings_add_new(build->context, &build->notices, toolkit->host_notice);
    return gp_recipe_nvcc_flags(build->context, &decision);
}

static const char *list_for_torch(gp_build *build, const gp_archs *archs) {
    gp_context *context = build->context;
    gp_archs accepted = gp_archs_for_torch(context, archs);
    const char *wanted = gp_archs_text(context, archs, GP_AS_TORCH);
    const char *list = gp_archs_text(context, &accepted, GP_AS_TORCH);
    if (!gp_equal(list, wanted))
        gp_strings_add(
            context, &build->notices,
            gp_format(context, "PyTorch does not accept %s, so it gets %s", wanted, list));
    return list;
}

int gp_command_archs(gp_invocation *call) {
    gp_arch_format format = parse_format(call->context, gp_or(call->options.format, "cmake"));
    gp_component component = {.name = "cuda", .needs = call->options.needs};
    gp_build build = gp_build_from_options(call, false);
    build.skip_trial = !build.may_choose;
    gp_decision decision = gp_build_decide(&build, &component);
    const gp_plan *plan = &decision.plan;
    const char *text = gp_archs_text(call->context, &plan->archs, format);
    if (plan->archs.count && format == GP_AS_NVCC)
        text = flags_for_nvcc(&build, decision);
    else if (format == GP_AS_TORCH)
        text = list_for_torch(&build, &plan->archs);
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
