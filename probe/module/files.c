/* A project's generated files: in the build directory, and as they are installed. */
#include "module/module.h"

#include "base/number.h"
#include "output/generate.h"
#include "output/report.h"

static const char *report_of_project(const gp_module_call *call) {
    return gp_module_path(call, gp_format(call->context, "reports/%s.json", call->project));
}

void gp_answer_generate(gp_module_call *call) {
    gp_context *context = call->context;
    gp_generation generation = {.name = gp_entry(call, "project_name"),
                                .version = gp_entry(call, "version"),
                                .output_folder = gp_entry(call, "folder"),
                                .cmake_folder = gp_entry(call, "folder"),
                                .templates = gp_entries(call, "template")};
    gp_generation_check(context, &generation);
    gp_module_prepare(call, 0);
    if (gp_awaits_emulator(call))
        return;
    gp_state_recall_decisions(call);
    gp_backend_id first = 0;
    while (!(call->build.asked & GP_ONLY_BACKEND(first)))
        first++;
    gp_report report = gp_answer_machine(call, first);
    gp_save_file(context, report_of_project(call), gp_report_as_json(context, &report));
    gp_generate(context, &generation, &report, &call->build.decisions);
}

/* The configure and the install may run in different environments, so a sign in either counts. */
static const char *sign_at_install(const gp_module_call *call) {
    return gp_or(gp_module_sign(call), gp_sign_in_environment(call->context));
}

/* GpuProbe's own install has no configure's answer, so it goes by what that would have been. */
static bool own_install_is_native(gp_module_call *call) {
    gp_context *context = call->context;
    gp_goal_choices choices = gp_module_choices(call, GP_PLAIN_BACKEND);
    choices.own = gp_or(gp_own_variable("GPUPROBE_BUILD_FOR"), choices.own);
    const char *chosen = gp_or(choices.own, gp_or(choices.cmake, choices.project_default));
    if (chosen)
        return gp_contains(gp_lower(context, chosen), "native") && !gp_contains(chosen, ".json");
    const char *sign = sign_at_install(call);
    if (sign)
        gp_say_once(call, &call->notices,
                    gp_format(context,
                              "%s shows a package build, so this machine is not probed. To "
                              "describe this machine, install with GPUPROBE_BUILD_FOR=native.",
                              sign));
    return !sign;
}

/* An install looks at the machine only if that is the one that will use the files. */
static bool install_probes(gp_module_call *call) {
    const char *chosen = gp_or(gp_own_variable("GPUPROBE_BUILD_FOR"), "");
    if (!gp_entry_is_on(call, "reprobe") || gp_entry_is_on(call, "CMAKE_CROSSCOMPILING") ||
        gp_own_variable("DESTDIR") || gp_equal(gp_entry(call, "role"), "CPACK") ||
        gp_equal(gp_lower(call->context, chosen), "none"))
        return false;
    return gp_entry_is_on(call, "is_generated") ? !sign_at_install(call)
                                                : own_install_is_native(call);
}

static void warn_of_unrunnable(gp_module_call *call, const gp_report *report) {
    for (size_t i = 0; i < call->build.decisions.count; i++) {
        const gp_decision *built = &call->build.decisions.items[i];
        int64_t toolkit = gp_parse_with(gp_read_version, built->recipe.toolkit_version);
        gp_say_once(
            call, &call->warnings,
            gp_built_code_misfit(call->context, built->name, &built->plan.archs, toolkit, report));
    }
}

void gp_answer_install(gp_module_call *call) {
    gp_context *context = call->context;
    bool generated = gp_entry_is_on(call, "is_generated");
    gp_generation generation = {.name = gp_entry(call, "project_name"),
                                .version = gp_entry(call, "version"),
                                .output_folder = gp_entry(call, "pc_folder"),
                                .header_folder = gp_entry(call, "header_folder"),
                                .cmake_folder = gp_entry(call, "cmake_folder")};
    gp_generation_check(context, &generation);
    gp_strings exported = gp_entries(call, "exported");
    for (size_t i = 0; i < exported.count; i++) {
        const gp_strings *exports = &gp_state_component(call, exported.items[i])->exports;
        for (size_t e = 0; e < exports->count; e++)
            gp_strings_add_new(context, &generation.exports, exports->items[e]);
    }

    /* What the configure built for is not read again, since the reports that it named may be gone.
     */
    bool probes = install_probes(call);
    gp_goal_choices choices = {.own = probes || generated ? "native" : "none"};
    gp_build *build = gp_module_begin_build(call);
    build->memo.folder = NULL;
    build->machine_report = probes || !generated ? NULL : report_of_project(call);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (gp_module_backends(call, 0) & GP_ONLY_BACKEND(id))
            gp_build_prepare(build, id, (gp_build_setup){0}, &choices);
    gp_state_recall_decisions(call);
    gp_report report = gp_build_summary(build);
    if (probes)
        warn_of_unrunnable(call, &report);
    if (gp_entry(call, "description")) {
        gp_component own =
            gp_component_parse(context, gp_entry(call, "description"), GP_PLAIN_BACKEND);
        gp_plan plan = gp_build_decide(build, &own).plan;
        gp_say_once(call, &call->notices,
                    gp_format(context, "%s is %s: %s", own.name,
                              plan.outcome == GP_PLAN_ON ? "on" : "off", plan.reason));
    }
    gp_files files = gp_generated_files(context, &generation, &report, &build->decisions);
    gp_text paths = gp_text_new(context), unchanged = gp_text_new(context);
    for (size_t i = 0; i < files.count; i++) {
        gp_text_join(&paths, "\n", files.items[i].path);
        if (gp_file_is_saved(context, &files.items[i]))
            gp_text_join(&unchanged, "\n", files.items[i].path);
    }
    gp_answer_text(call, "files", paths.data);
    gp_answer_text(call, "unchanged", unchanged.data);
    gp_generated_save(context, &generation, &files);
}
