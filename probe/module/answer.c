/* What every answer has: the caller's variables, the messages, and what was learnt. */
#include "module/module.h"

#include "output/escape.h"
#include "output/values.h"

void gp_answer_text(gp_module_call *call, const char *name, const char *text) {
    gp_add_cmake_variable(&call->answer, gp_format(call->context, "answer_%s", name), text);
}

const char *gp_cmake_list(gp_context *context, gp_strings items) {
    gp_text list = gp_text_new(context);
    for (size_t i = 0; i < items.count; i++)
        gp_text_join(&list, ";", items.items[i]);
    return list.data;
}

void gp_answer_result(gp_module_call *call, const char *variable, const char *value) {
    gp_text_format(&call->results, "set(%s ", variable);
    gp_escape_cmake(&call->results, gp_or(value, ""));
    gp_text_add(&call->results, " PARENT_SCOPE)\n");
}

void gp_say_once(gp_module_call *call, gp_strings *messages, const char *text) {
    if (text && gp_first_time(call, text))
        gp_strings_add(call->context, messages, gp_format(call->context, "GpuProbe: %s", text));
}

bool gp_awaits_emulator(gp_module_call *call) {
    gp_build *build = &call->build;
    if (!build->is_cross || !gp_entry(call, "CMAKE_CROSSCOMPILING_EMULATOR") ||
        gp_entry(call, "lacks_emulated_probe") ||
        !gp_target_is_this_machine(gp_build_main_target(build)))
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
        !gp_target_is_this_machine(gp_build_main_target(build)))
        return NULL;
    return "CMAKE_SYSTEM_NAME is set, perhaps by a toolchain file, so this is a cross build and no "
           "GPU is looked for, although it names this machine's own system. To build for this "
           "machine, set CMAKE_CROSSCOMPILING_EMULATOR to env; for others, set GPUPROBE_BUILD_FOR.";
}

gp_report gp_answer_machine(gp_module_call *call, gp_backend_id about) {
    gp_context *context = call->context;
    gp_report report = gp_build_summary(&call->build);
    gp_values values = gp_values_of_report(context, &report);
    for (size_t i = 0; i < values.count; i++)
        gp_answer_result(
            call,
            gp_format(context, "GPUPROBE_%s", gp_identifier(context, values.items[i].key, true)),
            values.items[i].text);

    const gp_target *target = gp_build_main_target(&call->build);
    gp_strings reports = {0};
    for (size_t i = 0; target->kind == GP_FOR_REPORTS && i < target->machines.count; i++)
        gp_strings_add(context, &reports, target->machines.items[i].origin);
    gp_answer_text(call, "reports", gp_cmake_list(context, reports));
    gp_answer_text(call, "build_for", target->request);
    gp_answer_text(call, "is_native", gp_target_is_this_machine(target) ? "1" : "");

    for (size_t i = 0; i < call->build.notices.count; i++)
        gp_say_once(call, &call->notices, call->build.notices.items[i]);
    gp_say_once(call, &call->warnings, cross_build_warning(&call->build, about));
    const gp_verdict *verdict = &report.verdicts[about];
    if (verdict->status == GP_USABLE && verdict->fix && !gp_entry_is_on(call, "quiet"))
        gp_say_once(call, &call->notices, gp_verdict_explain(context, verdict));
    return report;
}

static void answer_lines(gp_module_call *call, const char *name, gp_strings lines) {
    gp_text text = gp_text_new(call->context);
    for (size_t i = 0; i < lines.count; i++)
        gp_text_join(&text, "\n", lines.items[i]);
    gp_answer_text(call, name, text.data);
}

const char *gp_answer_finish(gp_module_call *call) {
    answer_lines(call, "notices", call->notices);
    answer_lines(call, "warnings", call->warnings);
    gp_answer_text(call, "results", call->results.data);
    gp_answer_text(call, "learnt", call->learnt.data);
    return gp_format(call->context, GP_CMAKE_ANSWER_MARK "%s", call->answer.data);
}
