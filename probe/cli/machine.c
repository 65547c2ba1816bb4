/* The commands about this machine: report, check, get and capture. */
#include "cli/commands.h"

#include "base/text.h"
#include "cli/help.h"
#include "detect/detector.h"
#include "detect/probe.h"
#include "output/capture_text.h"
#include "output/report.h"
#include "output/scrub.h"
#include "output/values.h"

#include <string.h>

int gp_command_report(gp_invocation *call) {
    call->settings.free_memory = call->options.free_memory != NULL;
    call->settings.launch = call->options.launch != NULL;
    gp_report report = gp_probe_machine(call->context, &call->settings, GP_EVERY_BACKEND, NULL);
    gp_print(
        call,
        (call->options.json ? gp_report_as_json : gp_report_as_text)(call->context, &report).data);
    return GP_EXIT_YES;
}

static bool some_offer_is_unusable(const gp_report *report, gp_backend_id id) {
    for (size_t i = 0; i < report->devices.count; i++) {
        const gp_use *use = &report->devices.items[i].uses[id];
        if (use->index != GP_UNKNOWN && !use->usable)
            return true;
    }
    return false;
}

const char *gp_hint_of_other_backend(gp_context *context, const gp_report *machine,
                                     gp_backend_id asked, bool for_kernels) {
    const gp_verdict *verdict = &machine->verdicts[asked];
    if (verdict->status != GP_NO_GPU || verdict->forced)
        return "";
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        const gp_backend *other = gp_backend_at(id);
        if (id != asked && (other->code || !for_kernels) &&
            gp_report_vendor_count(machine, other->vendor))
            return gp_format(context, ". There is a GPU from %s: to ask about it, use --backend %s",
                             other->vendor_title, other->name);
    }
    return "";
}

int gp_command_check(gp_invocation *call) {
    gp_backend_id id = call->options.needs.backend;
    const gp_backend *backend = gp_backend_at(id);
    call->settings.launch = call->options.launch != NULL;
    if (call->settings.launch && !backend->detector()->can_launch)
        gp_fail(call->context, "--launch has no test kernel for the back end %s", backend->name);
    gp_component wanted = gp_options_component(call->context, &call->options);
    gp_report report = gp_probe_briefly(call->context, &call->settings, id);
    const char *unmet = gp_component_misfit(call->context, &wanted, &report);
    /* Whoever asks for a launch wants to hear of a GPU that failed, even if the others will do. */
    if (call->settings.launch && report.verdicts[id].status == GP_USABLE &&
        some_offer_is_unusable(&report, id))
        gp_tell(call, gp_verdict_explain(call->context, &report.verdicts[id]));
    if (unmet)
        gp_tell(call, gp_format(call->context, "%s%s", unmet,
                                gp_hint_of_other_backend(call->context, &report, id, false)));
    return unmet ? GP_EXIT_NO : GP_EXIT_YES;
}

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

int gp_command_capture(gp_invocation *call) {
    gp_context *context = call->context;
    if (call->settings.capture)
        gp_fail(context, "capture looks at this machine: drop --replay, or unset GPUPROBE_REPLAY");
    gp_capture capture = {0};
    gp_settings settings = call->settings;
    settings.capture = &capture;
    settings.launch = call->options.launch != NULL;
    gp_capture_keep(context, &capture, GP_CAPTURED_SYSTEM, "timeout-ms",
                    gp_format(context, "%" PRId64, settings.timeout_ms));
    if (settings.force != GP_FORCE_NOTHING)
        gp_tell(call,
                "a capture shows the machine as it is, so --force and GPUPROBE_FORCE are ignored");
    settings.force = GP_FORCE_NOTHING;
    gp_probe_machine(context, &settings, GP_EVERY_BACKEND, NULL);

    gp_scrubber scrubber = gp_scrubber_new(context, &call->settings, false);
    gp_scrub_capture(&scrubber, &capture);
    gp_text text = gp_capture_as_text(context, &capture);
    if (text.length > GP_CAPTURE_LIMIT)
        gp_fail(context, "the capture would be larger than the 1 MiB that can be replayed");
    gp_print(call, text.data);
    return GP_EXIT_YES;
}
