/* The questions about the machine, and the part of other answers that describes it. */
#include "module/module.h"

#include "base/number.h"
#include "detect/probe.h"
#include "output/report.h"
#include "output/values.h"

bool gp_awaits_emulator(gp_module_call *call) {
    gp_build *build = &call->build;
    if (!build->is_cross || !gp_entry(call, "CMAKE_CROSSCOMPILING_EMULATOR") ||
        gp_entry(call, "lacks_emulated_probe") ||
        !gp_goal_is_this_machine(gp_build_main_goal(build)))
        return false;
    build->machine_report =
        gp_module_path(call, gp_format(call->context, "emulated/%u.json", build->asked));
    if (!gp_first_time(call, build->machine_report))
        return false;
    gp_answer_text(call, "emulated_report", build->machine_report);
    gp_answer_text(call, "emulated_backends", gp_format(call->context, "%u", build->asked));
    return true;
}

static const char *cross_build_warning(const gp_build *build, gp_backend_id about) {
    if (!build->parts[about].setup.is_own_system || build->machine_report ||
        !gp_goal_is_this_machine(gp_build_main_goal(build)))
        return NULL;
    return "CMAKE_SYSTEM_NAME is set, perhaps by a toolchain file, so this is a cross build and no "
           "GPU is looked for, although it names this machine's own system. To build for this "
           "machine, set CMAKE_CROSSCOMPILING_EMULATOR to env; for others, set GPUPROBE_BUILD_FOR.";
}

gp_report gp_answer_machine(gp_module_call *call, gp_backend_id about) {
    gp_context *context = call->context;
    gp_report report = gp_build_summary(&call->build);
    gp_values values = gp_values_of_report(context, &report);
    gp_records pairs = {0};
    for (size_t i = 0; i < values.count; i++)
        GP_APPEND(
            context, &pairs,
            ((gp_record){gp_identifier(context, values.items[i].key, true), values.items[i].text}));
    gp_answer_text(call, "values", gp_cmake_pairs(context, pairs));

    const gp_goal *goal = gp_build_main_goal(&call->build);
    gp_strings reports = {0};
    for (size_t i = 0; goal->kind == GP_FOR_REPORTS && i < goal->machines.count; i++)
        gp_strings_add(context, &reports, goal->machines.items[i].origin);
    gp_answer_text(call, "reports", gp_cmake_list(context, reports));
    gp_answer_text(call, "build_for", goal->wording);
    gp_answer_flag(call, "is_native", gp_goal_is_this_machine(goal));

    for (size_t i = 0; i < call->build.notices.count; i++)
        gp_say_once(call, &call->notices, call->build.notices.items[i]);
    gp_say_once(call, &call->warnings, cross_build_warning(&call->build, about));
    const gp_verdict *verdict = &report.verdicts[about];
    if (verdict->status == GP_USABLE && verdict->fix && !gp_entry_is_on(call, "quiet"))
        gp_say_once(call, &call->notices, gp_verdict_explain(context, verdict));
    return report;
}

void gp_answer_detect(gp_module_call *call) {
    gp_context *context = call->context;
    gp_backend_id backend =
        gp_backend_parse(context, "BACKEND", gp_or(gp_entry(call, "backend"), ""));
    gp_state_add_backends(call, GP_ONLY_BACKEND(backend));
    gp_module_prepare(call, 0);
    if (gp_awaits_emulator(call))
        return;
    gp_verdict verdict = gp_answer_machine(call, backend).verdicts[backend];
    const char *text = gp_verdict_explain(context, &verdict);
    if (gp_entry_is_on(call, "required") &&
        (verdict.failed_to_look ||
         (verdict.status != GP_USABLE && verdict.status != GP_NOT_PROBED)))
        gp_answer_text(call, "error",
                       gp_format(context,
                                 "gpuprobe_detect: a usable GPU is required, but the status is %s",
                                 text));
    else if (!gp_entry_is_on(call, "quiet"))
        gp_say_once(call, &call->notices, text);
}

/* Runs under a cross build's emulator, and saves the report that another question waits for. */
void gp_answer_emulated(gp_module_call *call) {
    gp_memo memo = {gp_module_path(call, "emulated"), gp_module_begin_build(call)->memo.session};
    gp_backend_set asked = (gp_backend_set)gp_parse_decimal(gp_entry(call, "emulated_backends"));
    gp_report report = gp_probe_machine(call->context, &call->settings, asked, &memo);
    gp_save_file(call->context, gp_or(gp_entry(call, "emulated_report"), ""),
                 gp_report_as_json(call->context, &report));
}
