/* What the child that asks the driver sends, and the records that it is written in. */
#include "report_properties.h"

#include "base/record.h"
#include "os/process.h"

static gp_process_result child_result;

gp_process_result gp_process_run(gp_context *context, const gp_process_spec *spec) {
    (void)context;
    (void)spec;
    return child_result;
}

static void check_as_value(gp_context *context, const char *value) {
    gp_text records = gp_text_new(context);
    gp_record_write(&records, "first", value);
    gp_record_write(&records, "second", "kept");
    PROPERTY(gp_equal(gp_record_find(context, records.data, "first"), value));
    PROPERTY(gp_equal(gp_record_find(context, records.data, "second"), "kept"));
}

static gp_status judge_child(gp_context *context, gp_backend_id id, const gp_text *output,
                             gp_process_end end) {
    static const gp_settings settings = {.sysroot = "/nowhere", .timeout_ms = 1000};
    static gp_driver_file file = {"/lib/driver.so", "/lib/driver.so", GP_DRIVER_FILE_SOUND, true};
    const gp_driver_files files = {&file, 1};
    const gp_driver *driver = &gp_backend_at(id)->detector()->driver;
    child_result = (gp_process_result){.end = end, .code = 11, .output = *output};
    gp_probe probe = probe_after(context, &settings, id,
                                 gp_driver_ask(context, &settings, driver, &files, NULL));
    probe.items->driver_files = files;
    gp_report report = gp_probe_finish(&probe);
    check_verdict(context, &report, id);
    const gp_driver_answer *answer = &probe.items->driver;
    for (size_t i = 1; i < answer->devices.count; i++) /* Tests are booked by index. */
        PROPERTY(answer->devices.items[i - 1].index < answer->devices.items[i].index);
    return report.verdicts[id].status;
}

static void examine(gp_context *context, const gp_text *input) {
    check_as_value(context, input->data);
    bool finished = false;
    for (size_t at = 0; at < input->length; at++)
        finished = finished || gp_starts_with(input->data + at, "\nfinished");
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        judge_child(context, id, input, GP_PROCESS_ANSWERED);
        gp_status killed = judge_child(context, id, input, GP_PROCESS_KILLED);
        gp_status late = judge_child(context, id, input, GP_PROCESS_TIMED_OUT);
        PROPERTY(finished || (killed != GP_USABLE && late != GP_USABLE));
    }
}
