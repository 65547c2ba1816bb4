#include "toolkit/exports.h"

#include "os/system.h"

#include <string.h>

#define EXPORTS_VARIABLE "GPUPROBE_EXPORTED"

static const char *variable_for_old_value(gp_context *context, const char *name) {
    return gp_format(context, "GPUPROBE_BEFORE_%s", name);
}

static const char *copy_of_variable(gp_context *context, const char *name) {
    const char *value = gp_variable(name);
    return value ? gp_format(context, "%s", value) : NULL;
}

void gp_export(gp_context *context, gp_records *exports, const char *name, const char *value) {
    GP_APPEND(context, exports, ((gp_record){name, copy_of_variable(context, name)}));
    gp_variable_set(context, name, value);
}

void gp_exports_undo(gp_context *context, gp_records *exports, size_t kept) {
    while (exports->count > kept) {
        const gp_record *last = &exports->items[--exports->count];
        gp_variable_set(context, last->key, last->value);
    }
}

gp_strings gp_exports_describe(gp_context *context, const gp_records *exports) {
    gp_strings names = {0}, descriptions = {0};
    gp_text all = gp_text_new(context);
    for (size_t i = 0; i < exports->count; i++) {
        const gp_record *old = &exports->items[i];
        if (gp_strings_have(&names, old->key)) /* Two back ends may both extend PATH. */
            continue;
        gp_strings_add(context, &names, old->key);
        gp_text_format(&all, "|%s=%s", old->key, gp_or(gp_variable(old->key), ""));
        if (!old->value)
            continue;
        gp_strings_add(context, &descriptions, variable_for_old_value(context, old->key));
        gp_variable_set(context, variable_for_old_value(context, old->key), old->value);
    }
    if (names.count) {
        gp_strings_add(context, &descriptions, EXPORTS_VARIABLE);
        gp_variable_set(context, EXPORTS_VARIABLE, gp_format(context, "%s|", all.data));
    }
    gp_strings_extend(context, &names, descriptions);
    return names;
}

static void change_variable(gp_context *context, gp_strings *changed, const char *name,
                            const char *value) {
    if (!gp_variable(name))
        return;
    gp_strings_add_new(context, changed, name);
    gp_variable_set(context, name, value);
}

gp_strings gp_exports_take_back(gp_context *context) {
    const char *all = gp_format(context, "%s", gp_or(gp_own_variable(EXPORTS_VARIABLE), ""));
    gp_strings entries = gp_split(context, all, "|"), changed = {0};
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = gp_copy(context, entries.items[i], strcspn(entries.items[i], "="));
        const char *value = gp_variable(name), *before = variable_for_old_value(context, name);
        if (value && gp_contains(all, gp_format(context, "|%s=%s|", name, value)))
            change_variable(context, &changed, name, copy_of_variable(context, before));
        change_variable(context, &changed, before, NULL);
    }
    change_variable(context, &changed, EXPORTS_VARIABLE, NULL);
    return changed;
}
