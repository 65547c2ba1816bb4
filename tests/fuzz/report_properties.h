/* What holds for every report, whatever it was made from. */
#ifndef TESTS_FUZZ_REPORT_PROPERTIES_H
#define TESTS_FUZZ_REPORT_PROPERTIES_H

#include "fuzz.h"

#include "backends/cuda/detect/detect.h"
#include "base/text.h"
#include "detect/probe.h"
#include "detect/saved_report.h"
#include "os/files.h"
#include "output/report.h"
#include "output/values.h"

#include <unistd.h>

static void check_printable(const gp_text *text) {
    for (const char *at = text->data; at < text->data + text->length; at += gp_utf8_length(at))
        PROPERTY(gp_utf8_length(at) && ((unsigned char)*at >= ' ' || *at == '\n') && *at != 0x7f);
}

static void check_report(gp_context *context, const gp_report *report) {
    gp_text json = gp_report_as_json(context, report), text = gp_report_as_text(context, report);
    check_printable(&json);
    check_printable(&text);
    gp_report reread = gp_saved_report_parse(&json);
    PROPERTY(gp_equal(gp_report_as_json(context, &reread).data, json.data));
    gp_values before = gp_values_of_report(context, report);
    gp_values after = gp_values_of_report(context, &reread);
    PROPERTY(before.count == after.count);
    for (size_t i = 0; i < before.count; i++)
        PROPERTY(!before.items[i].is_number || gp_equal(before.items[i].text, after.items[i].text));
}

static GP_MAYBE_UNUSED void check_verdict(gp_context *context, const gp_report *report,
                                          gp_backend_id id) {
    const gp_verdict *verdict = &report->verdicts[id];
    PROPERTY(verdict->reason && *verdict->reason);
    PROPERTY((verdict->status == GP_USABLE) == (gp_report_usable_count(report, id) > 0));
    for (size_t i = 0; i < report->devices.count; i++) {
        const gp_device *device = &report->devices.items[i];
        PROPERTY(!device->uses[id].usable || gp_strings_have(&device->sources, "driver"));
        PROPERTY(!device->name || (*device->name && strlen(device->name) < GP_NAME_SIZE));
        PROPERTY(id != GP_PLAIN_BACKEND || !device->uuid || gp_cuda_is_uuid(device->uuid));
        PROPERTY(device->vendor_id <= 0xffff && device->device_id <= 0xffff);
    }
    check_report(context, report);
}

/* A probe of one back end, whose driver has said this. */
static GP_MAYBE_UNUSED gp_probe probe_after(gp_context *context, const gp_settings *settings,
                                            gp_backend_id id, const char *records) {
    gp_probe probe = gp_probe_new(context, settings, GP_ONLY_BACKEND(id));
    probe.items->driver = gp_driver_answer_read(context, &probe.items->detector->driver, records);
    probe.items->slow_answer = "";
    return probe;
}

/* An empty text is a file that is absent. */
static GP_MAYBE_UNUSED void lay_out(gp_context *context, const char *path, gp_text content) {
    if (!gp_exists(gp_path_parent(context, path)))
        gp_save_file(context, path, content);
    unlink(path);
    if (content.length)
        write_file(path, content.data, content.length);
}

#endif
