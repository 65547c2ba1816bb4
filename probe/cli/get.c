#include "cli/help.h"

#include "base/spelling.h"
#include "machine/probe.h"
#include "output/values.h"

#include <string.h>

gp_strings gp_get_keys(gp_context *context, const char *device_number) {
    gp_report report = gp_report_not_probed(NULL);
    gp_values values = gp_values_of_report(context, &report);
    gp_device example = gp_device_new();
    gp_values_add_device(context, &values, gp_format(context, "device%s_", device_number),
                         &example);
    gp_strings keys = {0};
    for (size_t i = 0; i < values.count; i++)
        gp_strings_add(context, &keys, values.items[i].key);
    return keys;
}

static const char *checked_key(gp_context *context, const char *typed) {
    const char *key = gp_lower(context, typed), *digits = key + strcspn(key, GP_DIGITS);
    gp_strings keys = gp_get_keys(context, "0");
    if (gp_strings_have(&keys, key) || gp_value_of_absent_device(context, key))
        return key;
    if (*digits)
        keys = gp_get_keys(context, gp_copy(context, digits, strspn(digits, GP_DIGITS)));
    gp_strings patterns = gp_get_keys(context, "<N>");
    gp_text list = gp_text_new(context);
    for (size_t i = 0; i < patterns.count; i++)
        gp_text_join(&list, ", ", patterns.items[i]);
    gp_fail(context, "unknown key '%s'%s; the keys are %s", typed,
            gp_suggestion(context, key, keys), list.data);
}

/* A line break inside one value would give each later key the wrong line. */
static const char *value_on_one_line(gp_context *context, const char *value) {
    gp_strings lines = gp_split(context, value, "\r\n");
    gp_text line = gp_text_new(context);
    for (size_t i = 0; i < lines.count; i++)
        gp_text_join(&line, " ", lines.items[i]);
    return line.data;
}

int gp_command_get(gp_invocation *call) {
    gp_context *context = call->context;
    gp_strings keys = {0};
    for (size_t i = 1; i < call->options.words.count; i++)
        gp_strings_add(context, &keys, checked_key(context, call->options.words.items[i]));
    gp_backend_set asked = 0;
    for (size_t i = 0; i < keys.count; i++) /* The devices are numbered as in the report. */
        asked |= gp_starts_with(keys.items[i], "device")
                     ? GP_EVERY_BACKEND
                     : GP_ONLY_BACKEND(gp_backend_of_key(keys.items[i]));
    gp_report report = gp_probe_machine(context, &call->settings, asked, NULL);
    gp_values values = gp_values_of_report(context, &report);
    gp_text lines = gp_text_new(context);
    for (size_t i = 0; i < keys.count; i++) {
        const gp_value *value = gp_values_find(&values, keys.items[i]);
        if (!value) {
            gp_tell(call, gp_format(context, "there is no %s: device_count is %zu", keys.items[i],
                                    report.devices.count));
            return GP_EXIT_NO;
        }
        gp_text_format(&lines, "%s\n",
                       keys.count > 1 ? value_on_one_line(context, value->text) : value->text);
    }
    gp_print(call, lines.data);
    return GP_EXIT_YES;
}
