#include "machine/verdict.h"

#include "machine/rules.h"

static void overrule(const gp_evidence *evidence, gp_verdict *verdict, gp_status status) {
    gp_context *context = evidence->context;
    gp_text reason = gp_text_new(context);
    gp_text_format(&reason, "forced to %s by --force or GPUPROBE_FORCE", gp_status_name(status));
    if (status == GP_USABLE) /* Otherwise the driver was not even asked. */
        gp_text_format(&reason, "; the verdict was %s: %s", gp_status_name(verdict->status),
                       verdict->reason);
    gp_log(context, "verdict: %s", reason.data);
    verdict->forced = verdict->status != status || status == GP_NO_GPU;
    verdict->status = status;
    gp_explain(verdict, reason.data, verdict->forced ? NULL : verdict->fix);
}

static gp_verdict apply_rules(const gp_evidence *evidence) {
    const gp_detector *detector = evidence->detector;
    const gp_driver_answer *driver = &evidence->driver;
    gp_verdict verdict = {.driver_path = driver->path,
                          .driver_version = driver->version,
                          .kernel_version = evidence->kernel_version,
                          .error_code = driver->error_code,
                          .error_name = driver->error_name};
    if (!detector->driver.file_name || (evidence->survey->windows && !detector->fix_on_windows)) {
        verdict.reason = gp_format(evidence->context, "GpuProbe cannot ask about %s on this system",
                                   evidence->backend->title);
        return verdict;
    }
    const gp_rule_row *rule = detector->rules;
    while (!rule->applies(evidence, &verdict))
        rule++;
    verdict.status = rule->status;
    verdict.fix = gp_or(verdict.fix, rule->fix);
    verdict.failed_to_look = verdict.status == GP_NOT_PROBED;
    if (evidence->survey->windows)
        verdict.fix = detector->fix_on_windows(&verdict);
    gp_log(evidence->context, "verdict: %s, by the rule \"%s\" of %s",
           gp_status_name(verdict.status), rule->name, evidence->backend->title);
    return verdict;
}

static gp_verdict judge_backend(const gp_evidence *evidence) {
    gp_verdict verdict = apply_rules(evidence);
    gp_force force = evidence->settings->force;
    if (force != GP_FORCE_NOTHING)
        overrule(evidence, &verdict, force == GP_FORCE_USABLE ? GP_USABLE : GP_NO_GPU);
    for (size_t i = 0; i < evidence->devices.count; i++) {
        gp_device *device = &evidence->devices.items[i];
        gp_use *use = &device->uses[evidence->id];
        use->usable = verdict.status == GP_USABLE &&
                      (verdict.forced ? gp_device_is_for(device, evidence->id) : use->usable);
        /* Only the default back end has a key for "usable": for the others an index says it. */
        if (!use->usable && evidence->id != GP_DEFAULT_BACKEND)
            use->index = GP_UNKNOWN;
    }
    return verdict;
}

gp_report gp_judge(const gp_evidence *evidence, size_t count) {
    gp_report report = gp_report_not_probed(GP_NOT_ASKED);
    report.devices = evidence->devices;
    for (size_t i = 0; i < count; i++)
        report.verdicts[evidence[i].id] = judge_backend(&evidence[i]);
    return report;
}
