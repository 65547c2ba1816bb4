/* gpuprobe env: steers a build which has never heard of GpuProbe, and tells what came of it. */
#include "cli/env.h"

#include "detect/probe.h"
#include "os/process.h"
#include "toolkit/exports.h"
#include "toolkit/steering.h"

#include <string.h>

typedef struct {
    gp_invocation *call;
    gp_strings command; /* Without its assignments. */
    gp_python python;
    gp_records exports;
    gp_decisions decisions; /* One for each back end that is steered. */
    gp_strings judged_for;  /* The parts of the goal by which the built files are judged. */
    gp_strings refusals;    /* Why a back end whose GPUs are here gets nothing. */
    const char *first_refusal;
    bool builds_for_none;
} steered_build;

/* Sets the NAME=value words before the command, as env(1) does, and adds their names. */
static gp_strings take_assignments(gp_context *context, gp_strings words, gp_strings *names) {
    for (const char *sign; words.count && (sign = strchr(*words.items, '=')); words.count--) {
        const char *word = *words.items++, *name = gp_copy(context, word, (size_t)(sign - word));
        if (!*name)
            gp_fail(context, "'%s' has no name before its =", word);
        gp_variable_set(context, name, sign + 1);
        gp_strings_add_new(context, names, name);
    }
    return words;
}

/* A project that uses GpuProbe ignores the exported lists, so it gets the option in this way. The
 * command may change its directory, so the paths of reports become absolute. */
static void pass_on_goal(gp_context *context, const char *wording, gp_strings *names) {
    gp_strings parts = gp_split(context, wording, ";");
    gp_text value = gp_text_new(context);
    for (size_t i = 0; i < parts.count; i++)
        gp_text_join(&value, ";",
                     gp_ends_with(gp_lower(context, parts.items[i]), ".json")
                         ? gp_path_absolute(context, parts.items[i])
                         : parts.items[i]);
    gp_variable_set(context, "GPUPROBE_BUILD_FOR", value.data);
    gp_strings_add_new(context, names, "GPUPROBE_BUILD_FOR");
}

/* A program such as venv/bin/pip uses its own environment, whichever is active. */
static gp_python python_of_command(gp_context *context, gp_strings command) {
    const char *program = command.count ? command.items[0] : "", *name = gp_path_name(program);
    gp_python python = {0};
    if (name != program && (gp_starts_with(name, "pip") || gp_starts_with(name, "python")))
        python = gp_python_at(
            context,
            gp_path_parent(context, gp_path_parent(context, gp_path_absolute(context, program))));
    return python.site_packages.count ? python : gp_python_active(context);
}

static const char *cmake_of_command(gp_context *context, gp_strings command) {
    const char *program = command.count ? gp_program_named(context, command.items[0]) : NULL;
    return program && gp_starts_with(gp_path_name(program), "cmake") ? program : NULL;
}

static gp_decision decide_again(steered_build *all, gp_build *build,
                                const gp_component *component) {
    build->decisions.count = 0;
    return gp_decide_for_torch(build, component, &all->python);
}

/* Debian's compiler finds its files only through the wrapper, which is enough for a Makefile. */
static gp_decision decide_with_wrapper(steered_build *all, gp_build *build,
                                       const gp_component *component, gp_decision failed) {
    gp_backend_id id = gp_component_backend(component);
    gp_build_part *part = &build->parts[id];
    const char *wrapper = gp_builder_of(id)->wrapper;
    if (!failed.toolkit.problem || failed.toolkit.is_named || !wrapper ||
        cmake_of_command(build->context, all->command))
        return failed;
    part->setup.compiler = wrapper;
    part->has_toolkit = false;
    gp_decision decision = decide_again(all, build, component);
    return decision.plan.outcome == GP_PLAN_ON ? decision : failed;
}

static gp_decision decide_for_environment(steered_build *all, gp_build *build,
                                          const gp_component *component) {
    gp_backend_id id = gp_component_backend(component);
    const char *torch_list = gp_own_variable(gp_builder_of(id)->torch_variable);
    *build = gp_build_from_options(all->call, GP_ONLY_BACKEND(id));
    gp_build_part *part = &build->parts[id];
    part->setup.words.compiler = gp_builder_of(id)->compiler_variable;
    part->setup.words.root = gp_builder_of(id)->root_variable;
    part->setup.words.host_compiler = NULL;
    part->may_choose = true;
    gp_decision decision = gp_decide_for_torch(build, component, &all->python);
    /* A list that the user has set for PyTorch is not ours to apply to other tools, unless there is
     * nothing else to build for. */
    if (decision.plan.outcome != GP_PLAN_ON && part->goal.unchosen && torch_list) {
        part->goal = gp_goal_choose(build->context, &(gp_goal_choices){.torch = torch_list}, id);
        decision = decide_again(all, build, component);
    }
    return decide_with_wrapper(all, build, component, decision);
}

static void warn_if_it_cannot_run(gp_invocation *call, const char *variable, gp_archs archs,
                                  const gp_decision *decision, const gp_report *here) {
    gp_backend_id id = decision->toolkit.backend;
    gp_component built = {.architectures = gp_archs_of(call->context, &archs, id),
                          .built_by = decision->toolkit.version,
                          .needs.backend = id};
    const char *misfit = gp_component_misfit(call->context, &built, here);
    if (misfit && here->verdicts[id].status == GP_USABLE)
        gp_tell(call, gp_format(call->context, "warning: what %s asks for cannot run here: %s",
                                variable, misfit));
}

/* Warns of each list of the user's that cannot run here. Returns whether a GPU is usable. A package
 * and a saved report are meant for other machines, so this one is not looked at for them. */
static bool check_users_lists(gp_invocation *call, const gp_goal *goal,
                              const gp_decision *decision) {
    gp_context *context = call->context;
    gp_backend_id id = decision->toolkit.backend;
    const gp_builder *builder = gp_builder_of(id);
    bool is_native = gp_goal_is_this_machine(goal) && goal->machines.count;
    if (!is_native && (goal->is_default || goal->portable || goal->machines.count ||
                       gp_sign_in_environment(context)))
        return false;
    gp_report here =
        is_native ? goal->machines.items[0] : gp_probe_briefly(context, &call->settings, id);
    bool has_own_goal = gp_own_variable("GPUPROBE_BUILD_FOR") != NULL;
    if (has_own_goal && !is_native)
        warn_if_it_cannot_run(call, "GPUPROBE_BUILD_FOR", decision->plan.archs, decision, &here);
    gp_strings variables = gp_split(context, builder->archs_variables, " ");
    gp_strings_add(context, &variables, builder->torch_variable);
    for (size_t i = 0; i < variables.count; i++) {
        const char *list = gp_own_variable(variables.items[i]);
        gp_archs archs = {0};
        if (!gp_equal(list, goal->wording))
            archs = gp_archs_parse_or_empty(context, list);
        else if (!is_native && !has_own_goal) /* The plan has expanded words such as Ampere. */
            archs = decision->plan.archs;
        if (archs.count)
            warn_if_it_cannot_run(call, variables.items[i], archs, decision, &here);
    }
    return here.verdicts[id].status == GP_USABLE && (is_native || !has_own_goal);
}

static void choose_what_to_judge_for(steered_build *all, const gp_goal *goal,
                                     const gp_decision *decision, bool is_for_here) {
    gp_context *context = all->call->context;
    if (is_for_here || !decision->plan.archs.count)
        gp_strings_add_new(context, &all->judged_for, "native");
    else if (goal->kind != GP_FOR_REPORTS)
        gp_strings_add(context, &all->judged_for, gp_archs_text(context, &decision->plan.archs));
    for (size_t i = 0; goal->kind == GP_FOR_REPORTS && i < goal->machines.count; i++)
        gp_strings_add_new(context, &all->judged_for, goal->machines.items[i].origin);
}

static void steer_backend(steered_build *all, gp_backend_id id) {
    gp_invocation *call = all->call;
    gp_context *context = call->context;
    gp_component component = gp_options_component(context, &call->options);
    component.needs.backend = id;
    gp_build build;
    gp_decision decision = decide_for_environment(all, &build, &component);
    const gp_goal *goal = &build.parts[id].goal;
    all->builds_for_none = goal->kind == GP_FOR_NONE;
    if (decision.plan.outcome != GP_PLAN_ON) {
        const char *refusal = gp_format(context, "nothing for %s: %s", gp_backend_at(id)->title,
                                        decision.plan.reason);
        all->first_refusal = gp_or(all->first_refusal, refusal);
        gp_strings_add_new(context, &all->refusals, decision.plan.warn ? refusal : NULL);
        return;
    }
    size_t told = 0;
    for (; told < build.notices.count; told++)
        gp_tell(call, build.notices.items[told]);
    gp_tell(call, gp_format(context, "with %s, the build is asked %s",
                            gp_toolkit_label(context, &decision.toolkit), decision.plan.reason));
    choose_what_to_judge_for(all, goal, &decision, check_users_lists(call, goal, &decision));
    gp_steer(&(gp_steering){&build, &decision, &all->python,
                            cmake_of_command(context, all->command), .exports = &all->exports});
    for (; told < build.notices.count; told++)
        gp_tell(call, build.notices.items[told]);
    GP_APPEND(context, &all->decisions, decision);
}

/* False, after saying why, if there is nothing to build for. */
static bool steer_backends(steered_build *all) {
    gp_context *context = all->call->context;
    const gp_options *options = &all->call->options;
    bool names_backend = options->needs.min_cc || options->needs.min_driver ||
                         options->architectures || gp_strings_have(&options->given, "--backend");
    if (!gp_code_of(options->needs.backend))
        gp_fail(context, "%s has no compiler to choose",
                gp_backend_at(options->needs.backend)->title);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (names_backend ? id == options->needs.backend : gp_code_of(id) != NULL)
            steer_backend(all, id);
    bool may_run = all->decisions.count || all->builds_for_none;
    if (!may_run && !all->refusals.count)
        gp_strings_add_new(context, &all->refusals, all->first_refusal);
    for (size_t i = 0; i < all->refusals.count; i++)
        gp_tell(all->call, all->refusals.items[i]);
    return may_run;
}

typedef struct {
    steered_build *all;
    int64_t start_ns;
} finished_command;

static void tell_outcome(gp_context *context, void *data) {
    const finished_command *finished = data;
    const steered_build *all = finished->all;
    gp_written written =
        gp_files_written_since(context, finished->start_ns, all->command, &all->python);
    for (size_t i = 0; i < written.cmake_directories.count; i++)
        for (size_t d = 0; d < all->decisions.count; d++)
            gp_tell_of_kept_choices(all->call, written.cmake_directories.items[i],
                                    finished->start_ns, &all->decisions.items[d]);
    gp_text wording = gp_text_new(context);
    for (size_t i = 0; i < all->judged_for.count; i++)
        gp_text_join(&wording, ";", all->judged_for.items[i]);
    gp_tell_verdict(all->call, &written, wording.data);
}

static int run_steered_command(steered_build *all) {
    gp_invocation *call = all->call;
    finished_command finished = {all, gp_file_clock_ns()};
    if (!all->decisions.count || !gp_process_attend(call->context, all->command, call->output))
        return gp_become_command(call, all->command);
    if (!gp_attempt(call->context, tell_outcome, &finished)) /* The status stays the command's. */
        gp_tell(call, call->context->error);
    return GP_EXIT_YES;
}

int gp_command_env(gp_invocation *call) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    const gp_env_format *format = gp_env_format_of(call);
    gp_strings changed = gp_exports_take_back(context);
    steered_build all = {call, .command = take_assignments(context, options->command, &changed)};
    if (all.command.count && (options->json || options->format))
        gp_fail(context, "%s is for printing the variables, so it takes no command",
                options->json ? "--json" : "--format");
    if (options->build_for)
        pass_on_goal(context, options->build_for, &changed);
    call->settings = gp_settings_read(context, &options->settings); /* An assignment may be one. */
    all.python = python_of_command(context, all.command);
    if (!steer_backends(&all))
        return GP_EXIT_NO;

    gp_strings names = gp_exports_describe(context, &all.exports);
    if (all.command.count)
        return run_steered_command(&all);
    for (size_t i = 0; i < changed.count; i++)
        gp_strings_add_new(context, &names, changed.items[i]);
    gp_env_print(call, format, names);
    return GP_EXIT_YES;
}
