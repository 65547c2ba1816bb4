#include "module/module.h"

#include <string.h>

const char *gp_entry(const gp_module_call *call, const char *name) {
    for (size_t i = 0; i < call->entries.count; i++)
        if (gp_equal(call->entries.items[i].key, name))
            return call->entries.items[i].value;
    return NULL;
}

const char *gp_entry_of(const gp_module_call *call, const char *pattern, const char *part) {
    const char *gap = strstr(pattern, "%s");
    return gp_entry(
        call, gp_format(call->context, "%.*s%s%s", (int)(gap - pattern), pattern, part, gap + 2));
}

gp_strings gp_entries(const gp_module_call *call, const char *name) {
    gp_strings values = {0};
    for (size_t i = 0; i < call->entries.count; i++)
        if (gp_equal(call->entries.items[i].key, name))
            gp_strings_add(call->context, &values, call->entries.items[i].value);
    return values;
}

bool gp_entry_is_on(const gp_module_call *call, const char *name) {
    const char *value = gp_entry(call, name);
    return value && gp_parse_switch(call->context, value) != 0;
}

const char *gp_module_path(const gp_module_call *call, const char *name) {
    return gp_path_join(call->context, gp_or(gp_entry(call, "own_folder"), "."), name);
}

const char *gp_module_sign(const gp_module_call *call) {
    gp_records variables = {0};
    if (gp_entry_is_on(call, "SKBUILD")) { /* scikit-build gives these two to CMake. */
        GP_APPEND(call->context, &variables, ((gp_record){"SKBUILD", "1"}));
        GP_APPEND(call->context, &variables,
                  ((gp_record){"SKBUILD_STATE", gp_entry(call, "SKBUILD_STATE")}));
    }
    for (size_t i = 0; i < call->entries.count; i++) {
        gp_record entry = call->entries.items[i];
        if (gp_skip(&entry.key, "_GPUPROBE_FIRST_"))
            GP_APPEND(call->context, &variables, entry);
    }
    return gp_sign_among(variables);
}

const char *gp_entry_command(const gp_module_call *call, const char *variable) {
    gp_context *context = call->context;
    gp_strings words = gp_split(context, gp_entry(call, variable), ";");
    gp_text command = gp_text_new(context);
    for (size_t i = 0; i < words.count; i++)
        gp_text_join(&command, " ", words.items[i]);
    if (words.count == 1)
        gp_text_join(&command, " ", gp_or(gp_entry_of(call, "%s_ARG1", variable), ""));
    bool is_found = words.count && !gp_ends_with(words.items[0], "NOTFOUND");
    return is_found ? gp_trimmed(context, command.data, command.length) : NULL;
}
