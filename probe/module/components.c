/* gpuprobe_component, and the same decision for find_package's components. */
#include "module/module.h"

#include "output/escape.h"

#include <string.h>

/* What CMake found for each library, if it has searched. */
static gp_linked_libraries libraries_found(const gp_module_call *call) {
    gp_linked_libraries found = {0};
    gp_strings names = gp_entries(call, "library");
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        gp_linked_library library = {
            .name = name,
            .stem = gp_entry_of(call, "%s stem", name),
            .header = gp_entry_of(call, "%s header", name),
            .files = gp_split(call->context, gp_entry_of(call, "%s files", name), ";"),
            .include_folder = gp_entry_of(call, "%s include", name),
            .target = gp_entry_of(call, "%s target", name)};
        GP_APPEND(call->context, &found, library);
    }
    return found;
}

static gp_decision decide_for_module(gp_module_call *call, const gp_component *component) {
    gp_decision decision = gp_build_decide(&call->build, component);
    for (size_t i = 0; i < call->build.notices.count; i++)
        gp_say_once(call, &call->notices, call->build.notices.items[i]);
    if (call->build.used_target)
        gp_answer_machine(call, gp_component_backend(component));
    return decision;
}

static const char *describe_libraries(gp_text *code, const gp_linked_libraries *libraries) {
    gp_context *context = code->context;
    gp_strings names = {0};
    for (size_t i = 0; i < libraries->count; i++) {
        const gp_linked_library *library = &libraries->items[i];
        const char *fields[][2] = {{"stem", library->stem},
                                   {"header", library->header},
                                   {"files", gp_cmake_list(context, library->files)},
                                   {"include", library->include_folder},
                                   {"target", library->target}};
        for (size_t f = 0; f < GP_COUNT(fields); f++)
            gp_add_cmake_variable(code,
                                  gp_format(context, "library_%s_%s", library->name, fields[f][0]),
                                  fields[f][1]);
        gp_strings_add_new(context, &names, library->name);
    }
    return gp_cmake_list(context, names);
}

static bool enables_language(const gp_module_call *call, const gp_decision *decision) {
    return decision->recipe.compiler && !gp_entry_is_on(call, "no_language");
}

static const char *flags_as_list(gp_context *context, const char *flags) {
    gp_strings words = {0};
    gp_text list = gp_text_new(context);
    gp_strings_add_shell_words(context, &words, flags);
    for (size_t i = 0; i < words.count; i++) {
        gp_text_join(&list, ";", "");
        for (const char *at = words.items[i]; *at; at++)
            gp_text_format(&list, "%s%c", *at == ';' ? "\\" : "", *at);
    }
    return list.data;
}

/* What the module's later commands need of a component, as code that it keeps. */
static void answer_decision(gp_module_call *call, const gp_component *component,
                            const gp_decision *decision) {
    gp_context *context = call->context;
    const gp_builder *builder = gp_builder_of(gp_component_backend(component));
    const gp_recipe *recipe = &decision->recipe;
    gp_text code = gp_text_new(context);
    const char *libraries = describe_libraries(&code, &decision->libraries);
    const char *runtimes = describe_libraries(&code, &recipe->runtimes);
    const char *fields[][2] = {
        {"on", decision->plan.outcome == GP_PLAN_ON ? "1" : "0"},
        {"serves_a_gpu", decision->plan.serves_a_gpu ? "1" : "0"},
        {"reason", decision->plan.reason},
        {"architectures", gp_archs_text(context, &decision->plan.archs)},
        {"language", enables_language(call, decision) ? builder->language : NULL},
        {"compiler", recipe->compiler},
        {"compiler_flags", flags_as_list(context, recipe->compiler_flags)},
        {"torch_arch_list", gp_archs_accepted_by(context, &decision->plan.archs, "torch")},
        {"uses_toolkit", recipe->toolkit_version ? "1" : "0"},
        {"toolkit_version", recipe->toolkit_version},
        {"toolkit_root", recipe->root},
        {"package", decision->has_other_package ? NULL : builder->cmake_package},
        {"include_folders", gp_cmake_list(context, recipe->include_folders)},
        {"definitions", gp_cmake_list(context, recipe->definitions)},
        {"libraries", libraries},
        {"runtimes", runtimes},
        {"runtime_kind", recipe->runtime_kind},
    };
    for (size_t i = 0; i < GP_COUNT(fields); i++)
        gp_add_cmake_variable(&code, gp_format(context, "component_%s", fields[i][0]),
                              fields[i][1]);
    gp_answer_text(call, "component", code.data);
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
    gp_strings names = {0};
    for (size_t i = 0; i < assignments.count; i++) {
        size_t length = strcspn(assignments.items[i], "=");
        gp_strings_add(context, &names, gp_copy(context, assignments.items[i], length));
        gp_answer_text(call, gp_format(context, "%s_%s", name, names.items[i]),
                       assignments.items[i] + length + 1);
    }
    gp_answer_text(call, name, gp_cmake_list(context, names));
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
    const char *choice = toolkit->chose_host_compiler ? "project" : NULL;
    gp_answer_text(call, "compiler", toolkit->compiler);
    gp_answer_text(call, "arguments", toolkit->arguments);
    gp_answer_text(call, "host_compiler", host);
    gp_answer_text(call, "host_choice", toolkit->passed_over_project ? "another" : choice);
    gp_answer_text(call, "architecture", gp_enabling_architecture(&enabling, trial.setup.cmake));
    gp_answer_text(call, "lacks_default", enabling.lacks_default ? "1" : "0");
    answer_assignments(call, "cache", enabling.cache);
    answer_assignments(call, "environment", enabling.environment);
    if (gp_first_time(call, builder->language))
        gp_say_once(call, &call->notices,
                    gp_format(context, "%s, from %s%s%s", gp_toolkit_label(context, toolkit),
                              toolkit->origin, host ? ", with the host compiler " : "",
                              gp_or(host, "")));
}

static const char *earlier_with_same_cause(const gp_module_call *call, const gp_plan *plan) {
    for (size_t i = 0; i < call->known.components.count && plan->outcome != GP_PLAN_ON; i++) {
        const gp_known_component *known = &call->known.components.items[i];
        if (gp_equal(known->decision.plan.reason, plan->reason))
            return gp_equal(known->project, call->project)
                       ? known->component.name
                       : gp_format(call->context, "%s of %s", known->component.name,
                                   gp_lower(call->context, known->project));
    }
    return NULL;
}

/* The component's line. A cause is spelt out once, in the warning if there is one. */
static void announce_component(gp_module_call *call, const gp_component *component,
                               const gp_plan *plan) {
    gp_context *context = call->context;
    bool on = plan->outcome == GP_PLAN_ON;
    const char *subject =
        gp_format(context, "%s: %s", gp_or(gp_entry(call, "project_name"), ""), component->name);
    const char *earlier = earlier_with_same_cause(call, plan), *warning = NULL;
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
                   warning && !earlier ? line : gp_format(context, "%s: %s", line, cause));
    gp_strings_add_new(context, &call->warnings, warning);
}

/* A mistake in the project, and so an error with or without a GPU. A compiler that is missing or
 * does not start is only a reason to be off. */
static void check_given_compiler(gp_module_call *call, gp_backend_id backend) {
    gp_context *context = call->context;
    const gp_builder *builder = gp_builder_of(backend);
    const gp_build_setup *setup = &call->build.parts[backend].setup;
    if (!gp_entry(call, "compiler"))
        return;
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
    gp_known_component known = {
        .component = gp_component_parse(context, gp_or(gp_entry(call, "description"), ""),
                                        GP_PLAIN_BACKEND)};
    const gp_component *component = &known.component;
    const gp_decision *decision = &known.decision;
    gp_backend_id backend = gp_component_backend(component);
    gp_module_prepare(call, GP_ONLY_BACKEND(backend));
    if (gp_awaits_emulator(call))
        return;
    check_given_compiler(call, backend);
    gp_state_recall_decisions(call);
    call->build.parts[backend].found = libraries_found(call);
    known.decision = decide_for_module(call, component);
    if (decision->plan.outcome == GP_PLAN_IMPOSSIBLE) {
        gp_answer_text(call, "error",
                       gp_format(context, "%s is %s, but %s cannot be built: %s",
                                 gp_or(gp_entry(call, "option"), ""),
                                 gp_or(gp_entry(call, "mode"), ""), component->name,
                                 decision->plan.reason));
        return;
    }
    answer_decision(call, component, decision);
    bool on = decision->plan.outcome == GP_PLAN_ON;
    if (on && decision->libraries.count && !call->build.parts[backend].found.count) {
        gp_answer_text(call, "wants_libraries", "1");
        return;
    }
    if (enables_language(call, decision)) {
        answer_toolchain(call, decision);
        gp_answer_union(call, backend, &decision->plan.archs);
    }
    if (decision->recipe.toolkit_version)
        known.exports = exports_of(context, backend, decision);
    announce_component(call, component, &decision->plan);
    gp_state_add_component(call, &known);
}

/* The project enables the language itself, so it is told of a choice that CMake would not make. */
void gp_answer_package(gp_module_call *call) {
    gp_context *context = call->context;
    const char *name = gp_or(gp_entry(call, "backend"), "");
    gp_component component = gp_component_parse(
        context, gp_format(context, "%s,backend=%s", name, name), GP_PLAIN_BACKEND);
    gp_backend_id backend = gp_component_backend(&component);
    gp_state_add_backends(call, GP_ONLY_BACKEND(backend));
    gp_module_prepare(call, GP_ONLY_BACKEND(backend));
    if (gp_awaits_emulator(call))
        return;
    gp_decision decision = decide_for_module(call, &component);
    answer_decision(call, &component, &decision);
    const gp_toolkit *toolkit = &decision.toolkit;
    const char *language = gp_builder_of(backend)->language;
    if (!decision.recipe.compiler)
        return;
    const char *variable = gp_format(context, "CMAKE_%s_COMPILER", language);
    if (toolkit->added_arguments)
        gp_answer_result(call, variable,
                         gp_format(context, "%s;%s", toolkit->compiler,
                                   flags_as_list(context, toolkit->arguments)));
    else if (!call->build.parts[backend].setup.compiler && !toolkit->arguments &&
             !gp_equal(toolkit->origin, "PATH"))
        gp_answer_result(call, variable, toolkit->compiler);
    if (toolkit->chose_host_compiler)
        gp_answer_result(call, gp_format(context, "CMAKE_%s_HOST_COMPILER", language),
                         toolkit->host_compiler);
}
