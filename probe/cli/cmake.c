/* Answers one question of the CMake module. cmake/detail/ask.cmake is the other side. */
#include "cli/commands.h"

#include "base/number.h"
#include "gpuprobe.h"
#include "output/cmake_answer.h"
#include "output/report.h"
#include "plan/plan.h"

/* Changes with the meaning of any question or answer. */
#define MODULE_PROTOCOL "3"

static const char *cross_build_warning(const gp_options *options, const gp_build *build) {
    if (!options->own_system || build->machine_report ||
        !gp_target_is_this_machine(gp_build_main_target(build)))
        return NULL;
    return "CMAKE_SYSTEM_NAME is set, perhaps by a toolchain file, so this is a cross build and no "
           "GPU is looked for, although it names this machine's own system. To build for this "
           "machine, set CMAKE_CROSSCOMPILING_EMULATOR to env; for others, set GPUPROBE_BUILD_FOR";
}

static gp_report answer_machine(gp_invocation *call, gp_build *build, gp_backend_id about,
                                gp_text *answer) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    gp_report report = gp_build_summary(build);
    gp_answer_values(answer, &report, options->known_values);
    gp_answer_target(answer, gp_build_main_target(build), &report, about);
    gp_answer_text(answer, "packaging_warning", gp_packaging_warning(call, build));
    gp_answer_text(answer, "warning", cross_build_warning(options, build));
    if (options->save_report)
        gp_save_file(context, options->save_report, gp_report_as_json(context, &report));
    return report;
}

static void answer_values(gp_invocation *call, gp_build *build, gp_text *answer) {
    answer_machine(call, build, call->options.needs.backend, answer);
}

static void answer_files(gp_invocation *call, gp_build *build, gp_text *answer) {
    gp_generation_check(call->context, &call->options.generation);
    gp_report report = answer_machine(call, build, call->options.needs.backend, answer);
    gp_generate(call->context, &call->options.generation, &report, &build->decisions);
}

static gp_component component_in_question(gp_invocation *call) {
    const gp_strings *components = &call->options.components;
    return gp_component_parse(call->context, components->count ? components->items[0] : "",
                              GP_PLAIN_BACKEND);
}

static gp_archs union_of(gp_context *context, const char *list, const gp_archs *more) {
    gp_archs all = gp_archs_parse(context, list);
    gp_archs_merge(context, &all, more);
    return gp_archs_without_conflicts(context, &all);
}

static void answer_component(gp_invocation *call, gp_build *build, gp_text *answer) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    gp_component component = component_in_question(call);
    gp_decision decision = gp_build_decide(build, &component);
    gp_answer_flag(answer, "wants_toolchain", decision.plan.outcome == GP_PLAN_NEEDS_TOOLKIT);
    gp_archs all = union_of(context, options->union_with, &decision.plan.archs);
    gp_backend_id backend = gp_component_backend(&component);
    const char *cmakes = gp_cmake_architectures(context, options, backend);
    if (decision.recipe.compiler && options->build_for && cmakes &&
        !gp_equal(options->build_for, cmakes))
        gp_strings_add(context, &build->notices,
                       gp_format(context,
                                 "GPUPROBE_BUILD_FOR (%s) wins over CMAKE_%s_ARCHITECTURES (%s)",
                                 options->build_for, gp_builder_of(backend)->language, cmakes));
    gp_answer_flag(answer, "asks_backend", gp_backends_in_question(&component));
    gp_answer_decision(answer, &component, &decision);
    gp_answer_text(answer, "union", gp_archs_text(context, &all));
    if (build->used_target)
        answer_machine(call, build, backend, answer);
}

/* The component's architectures come as --union. */
static void answer_own_list(gp_invocation *call, gp_build *build, gp_text *answer) {
    gp_context *context = build->context;
    const gp_options *options = &call->options;
    gp_component component = component_in_question(call);
    gp_plan plan = {.archs = gp_archs_parse(context, options->union_with),
                    .gpus = gp_archs_parse(context, options->gpus)};
    gp_own_list_plan own = gp_plan_own_list(
        context, &component, &plan, gp_parse_with(gp_read_version, options->toolkit_version),
        gp_or(options->own_list, "OFF"));
    gp_text stranded = gp_text_new(context);
    for (size_t i = 0; i < own.stranded.count; i++)
        gp_text_join(&stranded, " and ",
                     gp_code_of(gp_component_backend(&component))
                         ->describe_gpu(context, &own.stranded.items[i]));
    gp_answer_text(answer, "architectures", own.architectures);
    gp_answer_flag(answer, "departs", own.departs);
    gp_answer_text(answer, "stranded", stranded.data);
}

static void answer_flags(gp_invocation *call, gp_build *build, gp_text *answer) {
    gp_archs all = union_of(build->context, call->options.union_with, &(gp_archs){0});
    gp_answer_text(answer, "nvcc_flags", gp_archs_spelt_for(build->context, &all, "nvcc"));
    gp_answer_text(answer, "clang_flags", gp_archs_spelt_for(build->context, &all, "clang"));
}

/* The first of the language standards with which the enabled toolchain builds a kernel. */
static void answer_standard(gp_invocation *call, gp_build *build, gp_text *answer) {
    gp_context *context = build->context;
    gp_strings standards = gp_split(context, call->options.standards, GP_LIST_SEPARATORS);
    gp_archs archs = gp_archs_parse(context, call->options.union_with);
    const gp_builder *builder = gp_builder_of(GP_PLAIN_BACKEND);
    const gp_build_setup *setup = &build->parts[GP_PLAIN_BACKEND].setup;
    gp_trial trial = {builder->find(context, build->settings, setup),
                      *setup,
                      &build->memo,
                      {archs.items, archs.count > 0}};
    builder->ask(context, &trial.toolkit, setup, trial.memo);
    const char *standard = NULL;
    for (size_t i = 0; i < standards.count && !standard && !trial.toolkit.problem; i++) {
        trial.setup.flags =
            gp_format(context, "%s -std=c++%s", gp_or(setup->flags, ""), standards.items[i]);
        if (!gp_trial_kernel(context, &trial).failure)
            standard = standards.items[i];
    }
    gp_answer_text(answer, "standard", standard);
}

/* A request with no question only has its options checked. */
static const struct {
    const char *name;
    void (*answer)(gp_invocation *call, gp_build *build, gp_text *answer);
} module_questions[] = {
    {"values", answer_values},     {"component", answer_component}, {"files", answer_files},
    {"own-list", answer_own_list}, {"flags", answer_flags},         {"standard", answer_standard},
};

static bool wants_emulated_report(gp_invocation *call, const gp_build *build) {
    const gp_options *options = &call->options;
    return options->has_emulator && !options->machine_report &&
           gp_target_is_this_machine(gp_build_main_target(build)) &&
           (!options->components.count || component_in_question(call).mode != GP_MODE_OFF);
}

static void answer_request(gp_text *answer, const gp_target *target) {
    gp_strings reports = {0};
    for (size_t i = 0; target->kind == GP_FOR_REPORTS && i < target->machines.count; i++)
        gp_strings_add(answer->context, &reports, target->machines.items[i].origin);
    gp_answer_list(answer, "reports", &reports);
    gp_answer_text(answer, "request", target->request);
}

int gp_command_cmake(gp_invocation *call) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    if (!options->answer)
        gp_fail(context, "the command cmake serves the CMake module; see gpuprobe --help");
    if (!gp_equal(options->protocol, MODULE_PROTOCOL))
        gp_fail(context, "this program, version " GPUPROBE_VERSION_STRING ", is of another release "
                         "than the CMake module that called it; see GPUPROBE_EXECUTABLE");
    gp_backend_set backends = 0;
    if (options->components.count) {
        gp_component component = component_in_question(call);
        backends = gp_backends_in_question(&component);
    }
    gp_build build = gp_build_from_options(call, backends, true);
    gp_text answer = gp_text_new(context);
    gp_answer_text(&answer, "protocol", MODULE_PROTOCOL);
    answer_request(&answer, gp_build_main_target(&build));
    gp_strings asked = {0};
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (build.asked & GP_ONLY_BACKEND(id))
            gp_strings_add(context, &asked, gp_backend_at(id)->name);
    gp_answer_list(&answer, "backends", &asked);
    bool waits = wants_emulated_report(call, &build);
    gp_answer_flag(&answer, "wants_emulated_report", waits);
    for (size_t i = 0; i < GP_COUNT(module_questions) && !waits; i++)
        if (gp_equal(options->question, module_questions[i].name))
            module_questions[i].answer(call, &build, &answer);
    gp_answer_flag(&answer, "has_values", build.used_target);
    gp_text notices = gp_text_new(context);
    for (size_t i = 0; i < build.notices.count; i++)
        gp_text_join(&notices, "\n", build.notices.items[i]);
    gp_answer_text(&answer, "notices", notices.data);
    gp_save_file(context, options->answer, answer);
    return GP_EXIT_YES;
}
