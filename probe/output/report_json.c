/* The report for programs. */
#include "output/report.h"

#include "base/number.h"
#include "detect/saved_report.h"
#include "output/escape.h"

void gp_add_json_text(gp_text *out, const char *before, const char *text) {
    gp_text_add(out, before);
    if (text)
        gp_escape_json(out, text);
    else
        gp_text_add(out, "null");
}

static void add_json_number(gp_text *out, const char *before, int64_t number) {
    if (number == GP_UNKNOWN)
        gp_add_json_text(out, before, NULL);
    else
        gp_text_format(out, "%s%" PRId64, before, number);
}

void gp_add_json_version(gp_text *out, const char *before, int64_t version) {
    gp_add_json_text(out, before,
                     version == GP_UNKNOWN ? NULL : gp_version_text(out->context, version));
}

void gp_add_json_strings(gp_text *out, gp_strings strings) {
    gp_text_char(out, '[');
    for (size_t i = 0; i < strings.count; i++)
        gp_add_json_text(out, i ? ", " : "", strings.items[i]);
    gp_text_char(out, ']');
}

static void add_json_device(gp_text *out, const gp_device *device) {
    for (size_t i = 0; gp_field_at(i).key; i++) {
        gp_field field = gp_field_at(i);
        gp_text_format(out, "%s\n      \"%s\": ", i ? "," : "", field.key);
        if (field.type == GP_FIELD_FLAG)
            gp_text_add(out, gp_field_number(&field, device) ? "true" : "false");
        else if (field.type == GP_FIELD_NUMBER)
            add_json_number(out, "", gp_field_number(&field, device));
        else if (field.type == GP_FIELD_SOURCES)
            gp_add_json_strings(out, device->sources);
        else
            gp_add_json_text(out, "", gp_field_text(out->context, &field, device));
    }
}

static void add_json_backends(gp_text *out, const gp_report *report) {
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        const gp_verdict *verdict = &report->verdicts[id];
        gp_add_json_text(out, id ? ",\n    " : "\n    ", gp_backend_at(id)->name);
        gp_add_json_text(out, ": {\n      \"status\": ", gp_status_name(verdict->status));
        gp_add_json_text(out, ",\n      \"reason\": ", verdict->reason);
        gp_add_json_text(out, ",\n      \"fix\": ", verdict->fix);
        gp_add_json_version(out, ",\n      \"driver_version\": ", verdict->driver_version);
        gp_text_add(out, "\n    }");
    }
}

gp_text gp_report_as_open_json(gp_context *context, const gp_report *report) {
    gp_text out = gp_text_new(context);
    const gp_verdict *verdict = &report->verdicts[GP_PLAIN_BACKEND];
    add_json_number(&out, "{\n  \"schema\": ", GP_REPORT_SCHEMA);
    gp_add_json_text(&out, ",\n  \"status\": ", gp_status_name(verdict->status));
    gp_add_json_text(&out, ",\n  \"reason\": ", verdict->reason);
    gp_add_json_text(&out, ",\n  \"fix\": ", verdict->fix);
    gp_text_format(&out, ",\n  \"forced\": %s", verdict->forced ? "true" : "false");
    gp_add_json_text(&out, ",\n  \"driver\": {\n    \"path\": ", verdict->driver_path);
    gp_add_json_version(&out, ",\n    \"cuda_version\": ", verdict->driver_version);
    gp_add_json_text(&out, ",\n    \"kernel_version\": ", verdict->kernel_version);
    add_json_number(&out, ",\n    \"error_code\": ", verdict->error_code);
    gp_add_json_text(&out, ",\n    \"error_name\": ", verdict->error_name);
    gp_text_add(&out, "\n  },\n  \"backends\": {");
    add_json_backends(&out, report);
    gp_text_add(&out, "\n  },\n  \"devices\": [");
    for (size_t i = 0; i < report->devices.count; i++) {
        gp_text_add(&out, i ? ",\n    {" : "\n    {");
        add_json_device(&out, &report->devices.items[i]);
        gp_text_add(&out, "\n    }");
    }
    gp_text_add(&out, report->devices.count ? "\n  ]" : "]");
    return out;
}

gp_text gp_report_as_json(gp_context *context, const gp_report *report) {
    gp_text out = gp_report_as_open_json(context, report);
    gp_text_add(&out, "\n}\n");
    return out;
}
