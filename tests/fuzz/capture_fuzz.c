/* Captures: what opens can be judged, and says the same when it is written and read again. */
#include "report_properties.h"

/* NOLINTBEGIN(bugprone-suspicious-include): only the program has these. */
#include "output/capture_text.c"
#include "output/scrub.c"
/* NOLINTEND(bugprone-suspicious-include) */

#include "os/process.h"

gp_process_result gp_process_run(gp_context *context, const gp_process_spec *spec) {
    (void)context;
    (void)spec;
    abort(); /* A replay runs nothing. */
}

typedef struct {
    gp_text bytes;
    gp_capture capture;
} captured_file;

static void parse_capture(gp_context *context, void *data) {
    captured_file *file = data;
    (void)context;
    file->capture = gp_capture_parse(&file->bytes);
}

static gp_report replay(gp_context *context, gp_capture *capture) {
    gp_settings settings = {.sysroot = "", .timeout_ms = 1000, .capture = capture};
    gp_report report = gp_probe_machine(context, &settings, GP_EVERY_BACKEND, NULL);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        PROPERTY((report.verdicts[id].status == GP_USABLE) ==
                 (gp_report_usable_count(&report, id) > 0));
    check_report(context, &report);
    return report;
}

static void examine(gp_context *context, const gp_text *input) {
    captured_file file = {.bytes = *input};
    if (!accepts(context, parse_capture, &file))
        return;
    replay(context, &file.capture);

    gp_record name = {"erika", "user"};
    gp_scrubber scrubber = {context, "/sysroot", "/root", "/home/user", {&name, 1}, {0}};
    gp_scrub_capture(&scrubber, &file.capture);
    for (size_t i = 0; i < file.capture.count; i++) {
        const gp_capture_entry *entry = &file.capture.items[i];
        gp_strings paths = gp_split(context, entry->value, GP_SPACE ":");
        for (size_t p = 0; p < paths.count; p++) {
            const char *name = strstr(paths.items[p], "/erika/");
            const char *kept = strstr(paths.items[p], "/usr/lib");
            PROPERTY(!name || (kept && kept < name));
        }
        /* No source asks for these, and the writer does not expect them. */
        if (!*entry->subject || entry->kind == GP_CAPTURED_NAME)
            return;
    }
    captured_file again = {.bytes = gp_capture_as_text(context, &file.capture)};
    PROPERTY(accepts(context, parse_capture, &again) && again.capture.count == file.capture.count);
    for (size_t i = 0; i < again.capture.count; i++)
        PROPERTY(gp_equal(again.capture.items[i].value, file.capture.items[i].value));
    again.bytes.data[again.bytes.length -= strlen("d\n")] = '\0';
    PROPERTY(!accepts(context, parse_capture, &again));
}
