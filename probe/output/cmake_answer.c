#include "output/cmake_answer.h"

#include "detect/saved_report.h"
#include "output/escape.h"
#include "output/values.h"

void gp_answer_text(gp_text *answer, const char *name, const char *text) {
    gp_text_format(answer, "set(answer_%s ", name);
    gp_escape_cmake(answer, gp_or(text, ""));
    gp_text_add(answer, ")\n");
}

void gp_answer_flag(gp_text *answer, const char *name, bool flag) {
    gp_answer_text(answer, name, flag ? "1" : "0");
}

void gp_answer_list(gp_text *answer, const char *name, const gp_strings *list) {
    gp_text joined = gp_text_new(answer->context);
    for (size_t i = 0; i < list->count; i++)
        gp_text_join(&joined, ";", list->items[i]);
    gp_answer_text(answer, name, joined.data);
}

static void answer_library(gp_text *answer, const gp_linked_library *library) {
    gp_context *context = answer->context;
    const char *name = library->name;
    gp_answer_text(answer, gp_format(context, "%s_stem", name), library->stem);
    gp_answer_text(answer, gp_format(context, "%s_header", name), library->header);
    gp_answer_list(answer, gp_format(context, "%s_files", name), &library->files);
    gp_answer_text(answer, gp_format(context, "%s_include", name), library->include_folder);
}

/* The options with which the module hands the recipe back, for the .pc files. */
static const char *recipe_as_options(gp_context *context, const gp_decision *decision) {
    const gp_recipe *recipe = &decision->recipe;
    const struct {
        const char *key;
        gp_strings values;
    } parts[] = {{"version", {(const char **)&recipe->toolkit_version, 1}},
                 {"compiler", {(const char **)&recipe->compiler, 1}},
                 {"flags", {(const char **)&recipe->compiler_flags, 1}},
                 {"chosen-host", {(const char **)&recipe->chosen_host_flag, 1}},
                 {"definition", recipe->definitions},
                 {"include", recipe->include_folders}};
    gp_text options = gp_text_new(context);
    for (size_t p = 0; p < GP_COUNT(parts); p++)
        for (size_t i = 0; i < parts[p].values.count; i++)
            if (parts[p].values.items[i])
                gp_text_format(&options, "--recipe=%s %s %s\n", decision->name, parts[p].key,
                               parts[p].values.items[i]);
    return options.data;
}

static void answer_toolkit(gp_text *answer, const gp_decision *decision) {
    gp_context *context = answer->context;
    const gp_toolkit *toolkit = &decision->toolkit;
    const gp_recipe *recipe = &decision->recipe;
    gp_answer_text(answer, "toolkit_root", recipe->root);
    gp_answer_text(answer, "real_compiler",
                   toolkit->clang ? NULL : gp_or(toolkit->wrapped, toolkit->compiler));
    gp_answer_list(answer, "definitions", &recipe->definitions);
    gp_strings runtimes = {0};
    for (size_t i = 0; i < recipe->runtimes.count; i++) {
        gp_strings_add(context, &runtimes, recipe->runtimes.items[i].name);
        answer_library(answer, &recipe->runtimes.items[i]);
    }
    gp_answer_list(answer, "runtimes", &runtimes);
    if (!recipe->compiler)
        return;
    gp_answer_text(answer, "compiler_arguments", toolkit->arguments);
    gp_answer_flag(answer, "compiler_is_named", toolkit->is_named && !toolkit->named_by_root);
    gp_answer_text(answer, "host_compiler", recipe->host_compiler);
    gp_answer_flag(answer, "passed_over_project", toolkit->passed_over_project);
    gp_answer_text(answer, "takeover", toolkit->takeover);
    gp_answer_text(answer, "toolchain",
                   gp_format(context, "%s, from %s%s%s", gp_toolkit_label(context, toolkit),
                             toolkit->origin,
                             recipe->host_compiler ? ", with the host compiler " : "",
                             gp_or(recipe->host_compiler, "")));
}

void gp_answer_decision(gp_text *answer, const gp_component *component,
                        const gp_decision *decision) {
    gp_context *context = answer->context;
    const gp_plan *plan = &decision->plan;
    gp_answer_flag(answer, "on", plan->outcome == GP_PLAN_ON);
    gp_answer_flag(answer, "impossible", plan->outcome == GP_PLAN_IMPOSSIBLE);
    gp_answer_flag(answer, "switched_off", component->mode == GP_MODE_OFF);
    gp_answer_flag(answer, "warn", plan->warn);
    gp_answer_text(answer, "reason", plan->reason);
    gp_answer_text(answer, "architectures", gp_archs_text(context, &plan->archs));
    gp_answer_text(answer, "gpus", gp_archs_text(context, &plan->gpus));
    const gp_recipe *recipe = &decision->recipe;
    gp_answer_text(answer, "toolkit_version", recipe->toolkit_version);
    gp_answer_text(answer, "compiler", recipe->compiler);
    gp_answer_list(answer, "include_folders", &recipe->include_folders);
    gp_answer_text(answer, "recipe", recipe_as_options(context, decision));
    gp_strings names = {0};
    for (size_t i = 0; recipe->toolkit_version && i < decision->libraries.count; i++) {
        gp_strings_add_new(context, &names, decision->libraries.items[i].name);
        answer_library(answer, &decision->libraries.items[i]);
    }
    gp_answer_list(answer, "libraries", &names);
    gp_answer_flag(answer, "uses_toolkit", recipe->toolkit_version != NULL);
    if (recipe->toolkit_version)
        answer_toolkit(answer, decision);
}

/* What CMake would put in CMAKE_CUDA_ARCHITECTURES_NATIVE. If nobody has looked at this machine,
 * any text will do: CMake only checks that there is some, and has nvcc look. */
static const char *native_architectures(gp_context *context, const gp_target *target,
                                        const gp_report *report) {
    gp_archs gpus = {0};
    for (size_t i = 0; i < report->devices.count; i++) {
        const gp_device *device = &report->devices.items[i];
        gp_arch gpu;
        if (device->uses[GP_PLAIN_BACKEND].usable && gp_arch_of_gpu(GP_PLAIN_BACKEND, device, &gpu))
            gp_archs_add(context, &gpus, gpu);
    }
    return gp_target_is_this_machine(target) ? gp_archs_text(context, &gpus) : "native";
}

void gp_answer_values(gp_text *answer, const gp_report *report, const char *known_digest) {
    gp_context *context = answer->context;
    gp_values values = gp_values_of_report(context, report);
    gp_text lines = gp_text_new(context);
    gp_strings keys = {0};
    for (size_t i = 0; i < values.count; i++) {
        gp_strings_add(context, &keys, gp_identifier(context, values.items[i].key, true));
        gp_answer_text(&lines, gp_format(context, "value_%s", keys.items[i]), values.items[i].text);
    }
    gp_answer_list(&lines, "values", &keys);
    const char *digest = gp_digest(context, lines.data);
    gp_answer_text(answer, "values_digest", digest);
    if (!gp_equal(known_digest, digest))
        gp_text_add(answer, lines.data);
}

void gp_answer_target(gp_text *answer, const gp_target *target, const gp_report *report,
                      gp_backend_id about) {
    gp_context *context = answer->context;
    const gp_verdict *verdict = &report->verdicts[about];
    gp_answer_text(answer, "verdict", gp_verdict_explain(context, verdict));
    gp_answer_flag(answer, "unusable",
                   verdict->failed_to_look ||
                       (verdict->status != GP_USABLE && verdict->status != GP_NOT_PROBED));
    gp_answer_flag(answer, "advice", verdict->status == GP_USABLE && verdict->fix);
    gp_answer_flag(answer, "native", gp_target_is_this_machine(target));
    gp_answer_text(answer, "native_architectures", native_architectures(context, target, report));
}
