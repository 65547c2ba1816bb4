/* gpuprobe_component, and the same decision for find_package's components. */
#include "module/module.h"

#include "toolkit/winner.h"

#include <string.h>

/* What CMake found for each library of a back end, if it has searched. */
static gp_linked_libraries libraries_found(const gp_module_call *call, gp_backend_id backend) {
    gp_context *context = call->context;
    const char *start = gp_format(context, "library %s", gp_backend_at(backend)->name);
    gp_linked_libraries found = {0};
    gp_strings names = gp_entries(call, start);
    for (size_t i = 0; i < names.count; i++) {
        const char *entry = gp_format(context, "%s %s", start, names.items[i]);
        gp_linked_library library = {
            .name = names.items[i],
            .stem = gp_entry_of(call, "%s stem", entry),
            .header = gp_entry_of(call, "%s header", entry),
            .files = gp_split(context, gp_entry_of(call, "%s files", entry), ";"),
            .include_folder = gp_entry_of(call, "%s include", entry),
            .target = gp_entry_of(call, "%s target", entry)};
        GP_APPEND(context, &found, library);
    }
    return found;
}

static gp_decision decide_for_module(gp_module_call *call, const gp_alternatives *alternatives) {
    gp_decision decision = gp_build_choose(&call->build, alternatives);
    for (size_t i = 0; i < call->build.notices.count; i++)
        gp_say_once(call, &call->notices, call->build.notices.items[i]);
    if (call->build.used_goal)
        gp_answer_machine(call, decision.backend);
    gp_answer_flag(call, "on", decision.plan.outcome == GP_PLAN_ON);
    gp_answer_text(call, "reason", decision.plan.reason);
    return decision;
}

static void answer_libraries(gp_module_call *call, const char *name,
                             const gp_linked_libraries *libraries) {
    gp_context *context = call->context;
    gp_strings names = {0};
    for (size_t i = 0; i < libraries->count; i++) {
        const gp_linked_library *library = &libraries->items[i];
        const char *fields[][2] = {{"stem", library->stem},
                                   {"header", library->header},
                                   {"files", gp_cmake_list(context, library->files)},
                                   {"include", library->include_folder},
                                   {"target", library->target}};
        for (size_t f = 0; f < GP_COUNT(fields); f++)
            gp_answer_text(call, gp_format(context, "library/%s/%s", library->name, fields[f][0]),
                           fields[f][1]);
        gp_strings_add_new(context, &names, library->name);
    }
    gp_answer_text(call, name, gp_cmake_list(context, names));
}

static bool enables_language(const gp_module_call *call, const gp_decision *decision) {
    return decision->recipe.compiler && !gp_entry_is_on(call, "no_language");
}

static const char *flags_as_list(gp_context *context, const char *flags, const char *left_out) {
    gp_strings words = {0};
    gp_text list = gp_text_new(context);
    gp_strings_add_shell_words(context, &words, flags);
    for (size_t i = 0; i < words.count; i++) {
        if (gp_equal(left_out, gp_shell_word(context, words.items[i])))
            continue;
        gp_text_join(&list, ";", "");
        for (const char *at = words.items[i]; *at; at++)
            gp_text_format(&list, "%s%c", *at == ';' ? "\\" : "", *at);
    }
    return list.data;
}

/* What the module's later commands need of a component. */
static void answer_decision(gp_module_call *call, const gp_decision *decision) {
    gp_context *context = call->context;
    const gp_builder *builder = gp_builder_of(decision->backend);
    const gp_recipe *recipe = &decision->recipe;
    answer_libraries(call, "libraries", &decision->libraries);
    answer_libraries(call, "runtimes", &recipe->runtimes);
    gp_answer_flag(call, "serves_a_gpu", decision->plan.serves_a_gpu);
    gp_answer_flag(call, "uses_toolkit", recipe->toolkit_version != NULL);
    /* CMake names the host compiler of its language, so the flags need only an unusual one. */
    const char *named_by_cmake = enables_language(call, decision) &&
                                         decision->toolkit.has_usual_host &&
                                         !decision->toolkit.passed_over_project
                                     ? recipe->chosen_host_flag
                                     : NULL;
    const char *fields[][2] = {
        {"winner", gp_decision_winner(decision)},
        {"architectures", gp_archs_text(context, &decision->plan.archs)},
        {"language", enables_language(call, decision) ? builder->language : NULL},
        {"compiler", recipe->compiler},
        {"compiler_flags", flags_as_list(context, recipe->compiler_flags, named_by_cmake)},
        {"ptx_problem", decision->plan.ptx_problem},
        {"torch_arch_list", gp_archs_accepted_by(context, &decision->plan.archs, "torch")},
        {"toolkit_version", recipe->toolkit_version},
        {"toolkit_root", recipe->root},
        {"package", decision->has_other_package ? NULL : builder->cmake_package},
        {"include_folders", gp_cmake_list(context, recipe->include_folders)},
        {"definitions", gp_cmake_list(context, recipe->definitions)},
        {"runtime_kind", recipe->runtime_kind},
    };
    for (size_t i = 0; i < GP_COUNT(fields); i++)
        gp_answer_text(call, fields[i][0], fields[i][1]);
}

/* templates/exports.cmake.in reads these. */
static gp_strings exports_of(gp_context *context, gp_backend_id backend,
                             const gp_decision *decision) {
    const gp_builder *builder = gp_builder_of(backend);
    const char *name = gp_backend_at(backend)->name, *prefix = gp_identifier(context, name, true);
    gp_linked_libraries libraries = decision->libraries;
    gp_strings exports = {0};
    gp_strings_add(context, &exports,
                   builder->cmake_namespace
                       ? gp_format(context, "%stoolkit", builder->cmake_namespace)
                       : gp_format(context, "%s:%s_toolkit::%s:", prefix, name, builder->header));
    for (size_t i = 0; !builder->cmake_namespace && i < decision->recipe.runtimes.count; i++)
        GP_APPEND(context, &libraries, decision->recipe.runtimes.items[i]);
    for (size_t i = 0; i < libraries.count; i++) {
        const gp_linked_library *library = &libraries.items[i];
        gp_strings_add(context, &exports,
                       gp_format(context, "%s:%s:%s:%s:%s", prefix, library->name,
                                 gp_or(library->stem, ""), gp_or(library->header, ""),
                                 gp_or(library->target, "")));
    }
    return exports;
}

static void answer_assignments(gp_module_call *call, const char *name, gp_strings assignments) {
    gp_context *context = call->context;
    gp_records pairs = {0};
    for (size_t i = 0; i < assignments.count; i++) {
        const char *text = assignments.items[i];
        size_t length = strcspn(text, "=");
        GP_APPEND(context, &pairs,
                  ((gp_record){gp_copy(context, text, length), text + length + 1}));
    }
    gp_answer_text(call, name, gp_cmake_pairs(context, pairs));
}

/* What cmake/language.cmake enables the language with. */
static void answer_toolchain(gp_module_call *call, const gp_decision *decision) {
    gp_context *context = call->context;
    const gp_toolkit *toolkit = &decision->toolkit;
    const gp_builder *builder = gp_builder_of(toolkit->backend);
    const char *host = decision->recipe.host_compiler;
    gp_trial trial = {*toolkit, call->build.parts[toolkit->backend].setup, &call->build.memo,
                      decision->plan.archs};
    trial.setup.host_compiler = host;
    gp_enabling enabling = builder->describe_trial(context, &trial).enabling;
    const char *choice = toolkit->has_usual_host ? "usual" : "project";
    if (toolkit->passed_over_project)
        choice = "another";
    gp_answer_text(call, "arguments", toolkit->arguments);
    gp_answer_text(call, "host_compiler", host);
    gp_answer_text(call, "host_choice",
                   toolkit->chose_host_compiler || toolkit->passed_over_project ? choice : NULL);
    gp_answer_text(call, "enabling_list", gp_enabling_architecture(&enabling, trial.setup.cmake));
    gp_answer_flag(call, "lacks_default", enabling.lacks_default);
    answer_assignments(call, "enabling_cache", enabling.cache);
    answer_assignments(call, "enabling_environment", enabling.environment);
    if (gp_first_time(call, builder->language))
        gp_say_once(call, &call->notices,
                    gp_format(context, "%s, from %s%s%s", gp_toolkit_label(context, toolkit),
                              toolkit->origin, host ? ", with the host compiler " : "",
                              gp_or(host, "")));
}

/* The component's line. A cause is spelt out once, in the warning if there is one. */
static void announce_component(gp_module_call *call, const gp_decision *decision,
                               const char *addition) {
    gp_context *context = call->context;
    const gp_plan *plan = &decision->plan;
    bool on = plan->outcome == GP_PLAN_ON;
    const char *subject =
        gp_format(context, "%s: %s", gp_or(gp_entry(call, "project_name"), ""), decision->name);
    const char *earlier = on ? NULL : gp_state_same_cause(call, decision->name, plan->reason);
    const char *warning = NULL;
    const char *line = gp_format(context, "%s is %s", subject, on ? "ON" : "OFF");
    const char *cause =
        earlier ? gp_format(context, "for the same reason as %s", earlier) : plan->reason;
    if (!on && gp_entry_is_on(call, "was_on"))
        warning = gp_format(context, "%s was ON at the last configure, and is now OFF: %s", subject,
                            cause);
    else if (plan->warn && !earlier && on && gp_first_time(call, plan->reason))
        warning = gp_format(context, "%s: %s", line, cause);
    else if (plan->warn && !earlier && !on)
        warning =
            gp_format(context, "%s: %s. Set %s to ON to require it, or to OFF to silence this.",
                      line, cause, gp_or(gp_entry(call, "option"), ""));
    gp_strings_add(context, &call->notices,
                   warning && !earlier ? gp_format(context, "%s%s", line, addition)
                                       : gp_format(context, "%s: %s%s", line, cause, addition));
    gp_strings_add_new(context, &call->warnings, warning);
}

/* A target that is given to no component gets the directory's list, which may be another. */
static const char *note_on_other_targets(gp_context *context, const gp_archs *archs,
                                         const char *list_of_directory) {
    if (!list_of_directory || gp_parse_switch(context, list_of_directory) == 0 || !archs->count ||
        gp_equal(list_of_directory, gp_archs_text(context, archs)))
        return "";
    return gp_format(context, "; a target without gpuprobe_target_component gets %s",
                     list_of_directory);
}

/* A COMPILER of another kind is a mistake in the project, and so an error with or without a GPU.
 * One that is missing or does not start is only a reason to be off. */
static void check_given_compiler(gp_module_call *call, const gp_component *component) {
    gp_context *context = call->context;
    gp_backend_id backend = gp_component_backend(component);
    const gp_builder *builder = gp_builder_of(backend);
    const gp_build_setup *setup = &call->build.parts[backend].setup;
    if (!gp_entry(call, "compiler"))
        return;
    if (gp_are_several(component->backends))
        gp_fail(context,
                "COMPILER names one compiler, so the component can have only one back end");
    if (!builder->language)
        gp_fail(context, "COMPILER means nothing for %s", gp_backend_at(backend)->title);
    gp_toolkit given = gp_toolkit_at(context, backend, gp_or(setup->compiler, ""), "COMPILER");
    const char *banner =
        given.compiler ? gp_toolkit_run(context, &given, "--version", (gp_strings){0}) : NULL;
    gp_strings marks = gp_split(context, builder->compiler_marks, ",");
    for (size_t i = 0; banner && i < marks.count; i++)
        if (gp_contains(gp_lower(context, banner), marks.items[i]))
            return;
    if (banner)
        gp_fail(context, "COMPILER: %s is no %s compiler; its --version says '%.*s'",
                given.compiler, gp_backend_at(backend)->title, (int)strcspn(banner, "\r\n"),
                banner);
}

void gp_answer_component(gp_module_call *call) {
    gp_context *context = call->context;
    gp_alternatives alternatives =
        gp_alternatives_parse(context, gp_or(gp_entry(call, "description"), ""), GP_PLAIN_BACKEND);
    gp_backend_set named = gp_backends_in_question(&alternatives, GP_PLAIN_BACKEND);
    gp_state_add_backends(call, named);
    gp_module_prepare(call, named);
    if (gp_awaits_emulator(call))
        return;
    check_given_compiler(call, alternatives.items);
    gp_state_recall_decisions(call);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        call->build.parts[id].found = libraries_found(call, id);
    gp_known_component known = {.key = gp_entry(call, "key"),
                                .decision = decide_for_module(call, &alternatives)};
    const gp_decision *decision = &known.decision;
    if (decision->plan.outcome == GP_PLAN_IMPOSSIBLE) {
        gp_answer_text(call, "error",
                       gp_format(context, "%s is %s, but %s cannot be built: %s",
                                 gp_or(gp_entry(call, "option"), ""),
                                 gp_or(gp_entry(call, "mode"), ""), decision->name,
                                 decision->plan.reason));
        return;
    }
    answer_decision(call, decision);
    if (decision->plan.outcome == GP_PLAN_ON && decision->libraries.count &&
        !call->build.parts[decision->backend].found.count) {
        gp_answer_flag(call, "wants_libraries", true);
        return;
    }
    const char *list_of_directory = NULL;
    if (enables_language(call, decision)) {
        answer_toolchain(call, decision);
        list_of_directory = gp_answer_union(call, decision->backend, &decision->plan.archs);
    }
    if (decision->recipe.toolkit_version)
        known.exports = exports_of(context, decision->backend, decision);
    announce_component(call, decision,
                       note_on_other_targets(context, &decision->plan.archs, list_of_directory));
    gp_answer_text(call, "decision", gp_state_text_of(call, &known));
}

/* The project enables the language itself, so it is told of a choice that CMake would not make. */
void gp_answer_package(gp_module_call *call) {
    gp_context *context = call->context;
    const char *name = gp_or(gp_entry(call, "backend"), "");
    gp_alternatives alternatives = gp_alternatives_parse(
        context, gp_format(context, "%s,backend=%s", name, name), GP_PLAIN_BACKEND);
    gp_state_add_backends(call, alternatives.items->backends);
    gp_module_prepare(call, alternatives.items->backends);
    if (gp_awaits_emulator(call))
        return;
    gp_decision decision = decide_for_module(call, &alternatives);
    const gp_toolkit *toolkit = &decision.toolkit;
    if (!decision.recipe.compiler)
        return;
    if (toolkit->added_arguments)
        gp_answer_text(call, "compiler",
                       gp_format(context, "%s;%s", toolkit->compiler,
                                 flags_as_list(context, toolkit->arguments, NULL)));
    else if (!call->build.parts[decision.backend].setup.compiler && !toolkit->arguments &&
             !gp_equal(toolkit->origin, "PATH"))
        gp_answer_text(call, "compiler", toolkit->compiler);
    if (toolkit->chose_host_compiler)
        gp_answer_text(call, "host_compiler", toolkit->host_compiler);
}
