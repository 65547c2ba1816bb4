#include "schedule/visible.h"

#include "machine/detector.h"

#include <string.h>

gp_devices gp_listed_gpus(gp_context *context, const gp_report *report, gp_backend_id id) {
    gp_devices listed = {0};
    for (size_t i = 0; i < report->devices.count; i++) {
        int64_t index = report->devices.items[i].uses[id].index;
        while ((int64_t)listed.count <= index) {
            gp_device gap = gp_device_new();
            gap.uses[id].name = gap.uses[id].name_in_any_order =
                gp_format(context, "%zu", listed.count);
            GP_APPEND(context, &listed, gap);
        }
        if (index >= 0 && listed.items)
            listed.items[index] = report->devices.items[i];
    }
    return listed;
}

const char *gp_list_variable(gp_backend_id id) {
    return gp_backend_at(id)->detector()->list_variables[0];
}

static const char *value_given_to(const char *variable, const char *setting) {
    return variable && gp_skip(&setting, variable) && gp_skip(&setting, "=") ? setting : NULL;
}

const char *gp_list_set_by(const char *setting, gp_backend_id id) {
    const gp_detector *detector = gp_backend_at(id)->detector();
    const char *value = value_given_to(detector->filter_variable, setting);
    for (const char *const *variable = detector->list_variables; *variable && !value; variable++)
        value = value_given_to(*variable, setting);
    return value;
}

bool gp_script_sets_list(gp_context *context, const char *script, gp_backend_id id) {
    gp_strings words = gp_split(context, script, GP_SPACE "&|(");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *value = gp_list_set_by(word, id);
        if (value && !gp_contains(value, gp_copy(context, word, strcspn(word, "="))))
            return true;
    }
    return false;
}

bool gp_sets_device_order(gp_context *context, gp_strings words, gp_backend_id id) {
    const char *variable = gp_backend_at(id)->detector()->order_variable;
    for (size_t i = 0; i < words.count && variable; i++)
        if (gp_contains(words.items[i], gp_format(context, "%s=", variable)))
            return true;
    return false;
}
