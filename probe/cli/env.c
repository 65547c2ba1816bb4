/* gpuprobe env: the variables that steer a build which has never heard of GpuProbe. */
#include "cli/commands.h"

#include "output/escape.h"

typedef struct {
    gp_invocation *call;
    gp_records variables;
    gp_strings refusals; /* Why a back end whose GPUs are here gets nothing. */
    const char *first_refusal;
} exported_variables;

/* A list that the user has set for PyTorch is not ours to apply to other tools, unless there is
 * nothing else to build for. */
static gp_decision decide_for_environment(gp_build *build, gp_invocation *call,
                                          const gp_component *component) {
    gp_backend_id id = gp_component_backend(component);
    const char *variable = gp_builder_of(id)->torch_variable;
    *build = gp_build_from_options(call, GP_ONLY_BACKEND(id));
    gp_build_part *part = &build->parts[id];
    part->setup.words.compiler = gp_builder_of(id)->compiler_variable;
    part->setup.words.root = gp_builder_of(id)->root_variable;
    part->setup.words.host_compiler = NULL;
    part->may_choose = true;
    gp_decision decision = gp_build_decide(build, component);
    if (decision.plan.outcome == GP_PLAN_ON || !part->target.unchosen || !gp_own_variable(variable))
        return decision;
    part->target = gp_target_choose(call->context,
                                    &(gp_target_choices){.torch = gp_own_variable(variable)}, id);
    build->decisions.count = 0;
    return gp_build_decide(build, component);
}

/* A list or a compiler that the user has set stays. */
static void export_unless_set(exported_variables *all, const char *name, const char *value) {
    gp_context *context = all->call->context;
    const char *users = gp_own_variable(name);
    if (value && !users)
        GP_APPEND(context, &all->variables, ((gp_record){name, value}));
    else if (value && !gp_equal(users, value))
        gp_tell(all->call, gp_format(context, "%s stays %s, as it was set", name, users));
}

static void export_backend(exported_variables *all, gp_backend_id id) {
    gp_context *context = all->call->context;
    const gp_builder *builder = gp_builder_of(id);
    gp_component component = gp_options_component(context, &all->call->options);
    component.needs.backend = id;
    gp_build build;
    gp_decision decision = decide_for_environment(&build, all->call, &component);
    const gp_plan *plan = &decision.plan;
    const gp_toolkit *toolkit = &decision.toolkit;
    const char *title = gp_backend_at(id)->title;
    if (plan->outcome != GP_PLAN_ON || !plan->archs.count) {
        const char *refusal = gp_format(context, "nothing for %s: %s", title, plan->reason);
        all->first_refusal = gp_or(all->first_refusal, refusal);
        gp_strings_add_new(context, &all->refusals, plan->warn ? refusal : NULL);
        return;
    }
    for (size_t i = 0; i < build.notices.count; i++)
        gp_tell(all->call, build.notices.items[i]);
    gp_tell(all->call,
            gp_format(context, "%s builds %s", gp_toolkit_label(context, toolkit), plan->reason));

    gp_strings lists = gp_split(context, builder->archs_variables, " ");
    for (size_t i = 0; i < lists.count; i++)
        export_unless_set(all, lists.items[i], gp_archs_text(context, &plan->archs));
    export_unless_set(all, builder->torch_variable,
                      gp_archs_accepted_by(context, &plan->archs, "torch"));
    if (!gp_own_variable(builder->compiler_variable) && !toolkit->has_added_argument)
        export_unless_set(all, builder->compiler_variable, toolkit->compiler);
    builder->add_environment(context, toolkit, &decision.recipe, &all->variables);
}

int gp_command_env(gp_invocation *call) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    bool names_backend = options->needs.min_cc || options->needs.min_driver ||
                         options->architectures || gp_strings_have(&options->given, "--backend");
    exported_variables all = {.call = call};
    if (!gp_code_of(options->needs.backend))
        gp_fail(context, "%s has no compiler to choose",
                gp_backend_at(options->needs.backend)->title);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (names_backend ? id == options->needs.backend : gp_code_of(id) != NULL)
            export_backend(&all, id);
    if (!all.variables.count && !all.refusals.count)
        gp_strings_add_new(context, &all.refusals, all.first_refusal);
    for (size_t i = 0; i < all.refusals.count; i++)
        gp_tell(call, all.refusals.items[i]);
    if (!all.variables.count)
        return GP_EXIT_NO;

    gp_text lines = gp_text_new(context);
    for (size_t i = 0; i < all.variables.count; i++) {
        const gp_record *variable = &all.variables.items[i];
        gp_variable_set(context, variable->key, variable->value);
        gp_text_format(&lines, "export %s=", variable->key);
        gp_escape_shell(&lines, variable->value);
        gp_text_char(&lines, '\n');
    }
    if (options->command.count)
        return gp_become_command(call, options->command);
    gp_print(call, lines.data);
    return GP_EXIT_YES;
}
