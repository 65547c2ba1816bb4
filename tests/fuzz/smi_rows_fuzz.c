/* What nvidia-smi prints. */
#include "report_properties.h"

static gp_report judge_rows(gp_context *context, const char *rows) {
    static const gp_settings settings = {.sysroot = "/nowhere", .timeout_ms = 1000};
    gp_probe probe = probe_after(context, &settings, GP_PLAIN_BACKEND, "");
    probe.items->slow_answer = rows;
    return gp_probe_finish(&probe);
}

static void examine(gp_context *context, const gp_text *input) {
    gp_report report = judge_rows(context, input->data);
    check_verdict(context, &report, GP_PLAIN_BACKEND);
    PROPERTY(report.verdicts[0].status != GP_USABLE); /* Only the driver can say so. */
    PROPERTY((report.verdicts[0].status == GP_NO_GPU) == (report.devices.count == 0));
    PROPERTY(report.devices.count <= gp_split(context, input->data, "\r\n").count);

    const char *noisy =
        gp_format(context, "%s\nWARNING: infoROM is corrupted at gpu 0000:01:00.0\n%s", input->data,
                  input->data);
    PROPERTY(judge_rows(context, noisy).devices.count == report.devices.count);
}
