#include "module/module.h"

#include <string.h>

void gp_answer_text(gp_module_call *call, const char *name, const char *text) {
    GP_APPEND(call->context, &call->answer, ((gp_record){name, gp_or(text, "")}));
}

void gp_answer_flag(gp_module_call *call, const char *name, bool flag) {
    gp_answer_text(call, name, flag ? "1" : "0");
}

/* cmake/run.cmake decodes these. The first four steer a CMake list, and CMake drops the fifth from
 * a program's output. */
const char *gp_cmake_pairs(gp_context *context, gp_records pairs) {
    gp_text list = gp_text_new(context);
    for (size_t i = 0; i < pairs.count; i++) {
        gp_text_join(&list, ";", pairs.items[i].key);
        gp_text_char(&list, '=');
        for (const char *at = gp_or(pairs.items[i].value, ""); *at; at++) {
            if (strchr(";[]\\\r%", *at))
                gp_text_format(&list, "%%%02X", (unsigned)*at);
            else
                gp_text_char(&list, *at);
        }
    }
    return list.data;
}

const char *gp_cmake_list(gp_context *context, gp_strings items) {
    gp_text list = gp_text_new(context);
    for (size_t i = 0; i < items.count; i++)
        gp_text_join(&list, ";", items.items[i]);
    return list.data;
}

void gp_say_once(gp_module_call *call, gp_strings *messages, const char *text) {
    if (text && gp_first_time(call, text))
        gp_strings_add(call->context, messages, gp_format(call->context, "GpuProbe: %s", text));
}

static void answer_lines(gp_module_call *call, const char *name, gp_strings lines) {
    gp_text text = gp_text_new(call->context);
    for (size_t i = 0; i < lines.count; i++)
        gp_text_join(&text, "\n", lines.items[i]);
    gp_answer_text(call, name, text.data);
}

void gp_answer_messages(gp_module_call *call) {
    answer_lines(call, "notices", call->notices);
    answer_lines(call, "warnings", call->warnings);
    gp_answer_text(call, "learnt", call->learnt.data);
}
