/* Reads a request, and has its question answered. The smallest questions are here too. */
#include "module/module.h"

#include "base/number.h"
#include "detect/probe.h"
#include "output/report.h"
#include "schedule/schedule.h"
#include "toolkit/exports.h"

#include <string.h>

#define REQUEST_LIMIT ((size_t)256 << 20)

static void answer_detect(gp_module_call *call) {
    gp_context *context = call->context;
    gp_backend_id backend =
        gp_backend_parse(context, "BACKEND", gp_or(gp_entry(call, "backend"), ""));
    gp_state_add_backends(call, GP_ONLY_BACKEND(backend));
    call->known.asked |= GP_ONLY_BACKEND(backend);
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

/* Runs under a cross build's emulator, with the request that waits for it. */
static void answer_emulated(gp_module_call *call) {
    gp_memo memo = {gp_module_path(call, "emulated"), gp_module_begin_build(call)->memo.session};
    gp_backend_set asked = (gp_backend_set)gp_parse_decimal(gp_entry(call, "emulated_backends"));
    gp_report report = gp_probe_machine(call->context, &call->settings, asked, &memo);
    gp_save_file(call->context, gp_or(gp_entry(call, "emulated_report"), ""),
                 gp_report_as_json(call->context, &report));
}

/* Only so that a mistake is reported before CTest runs. */
static void answer_test(gp_module_call *call) {
    gp_test_needs_parse(call->context, gp_or(gp_entry(call, "needs"), ""), GP_PLAIN_BACKEND);
}

static const struct {
    const char *name;
    gp_question *answer;
} module_questions[] = {
    {"detect", answer_detect},      {"component", gp_answer_component},
    {"package", gp_answer_package}, {"default", gp_answer_default},
    {"target", gp_answer_target},   {"generate", gp_answer_generate},
    {"install", gp_answer_install}, {"compiled", gp_answer_compiled},
    {"emulated", answer_emulated},  {"test", answer_test},
};

/* CMake writes its lines with \r\n on Windows. */
static void add_entry(gp_module_call *call, const char *text) {
    char *entry = gp_format(call->context, "%s", text), *end = entry;
    for (; *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            *end++ = *text;
    *end = '\0';
    char *sign = strchr(entry, '=');
    if (!sign || !sign[1])
        return;
    *sign = '\0';
    GP_APPEND(call->context, &call->entries, ((gp_record){entry, sign + 1}));
}

const char *gp_module_answer(gp_context *context, gp_strings operands) {
    gp_module_call call = {.context = context,
                           .answer = gp_text_new(context),
                           .learnt = gp_text_new(context),
                           .results = gp_text_new(context)};
    gp_text request;
    const char *problem = gp_file_read(context, operands.items[0], REQUEST_LIMIT, &request);
    if (problem)
        gp_fail(context, "cannot read %s: %s", operands.items[0], problem);
    gp_strings entries = {operands.items + 1, operands.count - 1};
    gp_strings_extend(context, &entries, gp_split(context, request.data, "\x1e"));
    for (size_t i = 0; i < entries.count; i++)
        add_entry(&call, entries.items[i]);
    call.project = gp_or(gp_entry(&call, "project"), "");
    gp_exports_take_back(context);
    gp_state_read(&call);
    for (size_t i = 0; i < GP_COUNT(module_questions); i++) {
        if (gp_equal(gp_entry(&call, "question"), module_questions[i].name)) {
            module_questions[i].answer(&call);
            return gp_answer_finish(&call);
        }
    }
    gp_fail(context, "%s holds no question of the CMake module", operands.items[0]);
}
