/* gpuprobe_report and what can be read from it. */
#include "library/library.h"

#include "detect/saved_report.h"

#include <stdio.h>
#include <stdlib.h>

gpuprobe_report *gpuprobe_report_open(unsigned flags) {
    gpuprobe_report *handle = flags & ~GP_KNOWN_FLAGS ? NULL : calloc(1, sizeof *handle);
    if (!handle)
        return NULL;
    handle->flags = flags;
    if (gp_library_attempt(&handle->context, gp_library_ask_driver, handle) &&
        gp_library_attempt(&handle->context, gp_library_complete, handle))
        return handle;
    gpuprobe_report_close(handle);
    return NULL;
}

void gpuprobe_report_close(gpuprobe_report *report) {
    if (report)
        gp_release(&report->context);
    free(report);
}

const char *gpuprobe_report_value(const gpuprobe_report *report, const char *key) {
    if (!report)
        return gp_equal(key, "status") ? gp_status_name(GP_NOT_PROBED) : NULL;
    if (gp_values_find(&report->values, key))
        report = gp_library_report_on(report, gp_backend_of_key(key));
    const gp_value *value = gp_values_find(&report->values, key);
    return value ? value->text : NULL;
}

const char *gpuprobe_report_fix(const gpuprobe_report *report) {
    return report ? report->report.verdicts[GP_PLAIN_BACKEND].fix : NULL;
}

const char *gpuprobe_report_json(const gpuprobe_report *report) {
    return report ? report->json : NULL;
}

size_t gpuprobe_report_device_count(const gpuprobe_report *report) {
    return report ? report->report.devices.count : 0;
}

const char *gpuprobe_device_text(const gpuprobe_report *report, size_t device, const char *key) {
    size_t field = gp_field_index(key);
    if (!gp_field_at(field).key || device >= gpuprobe_report_device_count(report))
        return NULL;
    return report->device_texts[device].items[field];
}

int64_t gpuprobe_device_number(const gpuprobe_report *report, size_t device, const char *key) {
    gp_field field = gp_field_at(gp_field_index(key));
    if (!field.key || device >= gpuprobe_report_device_count(report))
        return GP_UNKNOWN;
    return gp_field_number(&field, &report->report.devices.items[device]);
}

gp_component gp_library_parse_needs(gp_context *context, const char *needs) {
    gp_component parsed =
        gp_component_parse(context, gp_format(context, "needs,%s", needs), GP_PLAIN_BACKEND);
    if (parsed.mode != GP_MODE_AUTO || parsed.min_toolkit || parsed.libraries.count ||
        parsed.depends.count)
        gp_fail(context, "mode, min-toolkit, libraries and depends mean nothing at run time");
    gp_needs_check(context, &parsed.needs);
    return parsed;
}

typedef struct {
    const gpuprobe_report *report;
    const char *needs, *misfit;
} needs_check;

static void check_needs(gp_context *context, void *data) {
    needs_check *check = data;
    gp_component needs = gp_library_parse_needs(context, check->needs);
    gp_report report = check->report
                           ? gp_library_report_on(check->report, needs.needs.backend)->report
                           : gp_report_not_probed("there is no report");
    check->misfit = gp_component_misfit(context, &needs, &report);
}

int gpuprobe_report_check(const gpuprobe_report *report, const char *needs, char *why,
                          size_t why_size) {
    gp_context context = {0};
    needs_check check = {report, gp_or(needs, ""), NULL};
    bool understood = gp_attempt(&context, check_needs, &check);
    if (why)
        (void)snprintf(why, why_size, "%s", understood ? gp_or(check.misfit, "") : context.error);
    gp_release(&context);
    return understood ? !check.misfit : -1;
}
