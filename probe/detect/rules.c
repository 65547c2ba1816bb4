#include "detect/rules.h"

#include "os/files.h"

#include <string.h>

bool gp_explain(gp_verdict *verdict, const char *reason, const char *fix) {
    verdict->reason = reason;
    verdict->fix = fix;
    return true;
}

static const char *library_name(const gp_evidence *evidence) {
    return evidence->detector->driver.file_name;
}

/* The library that loaded, or else the best guess. */
static const char *library_in_use(const gp_evidence *evidence) {
    return gp_or(evidence->driver.path, gp_or(evidence->driver.tried, library_name(evidence)));
}

const char *gp_failure_text(const gp_evidence *evidence) {
    const gp_driver_answer *driver = &evidence->driver;
    gp_context *context = evidence->context;
    const char *path = gp_or(driver->path, library_name(evidence));
    if (!driver->failed_call)
        return gp_format(context, "%s offers no device", path);
    const char *code = evidence->detector->driver.errors_in_hex
                           ? gp_format(context, "0x%" PRIx64, (uint64_t)driver->error_code)
                           : gp_format(context, "%" PRId64, driver->error_code);
    return gp_format(context, "%s returned %s (%s) in %s", driver->failed_call, code,
                     gp_or(driver->error_name, "an error with no known name"), path);
}

size_t gp_own_gpu_count(const gp_evidence *evidence) {
    size_t count = 0;
    for (size_t i = 0; i < evidence->devices.count; i++)
        count += gp_device_is_for(&evidence->devices.items[i], evidence->id);
    return count;
}

static const char *hint_of_gpu(const gp_evidence *evidence) {
    const gp_detector *detector = evidence->detector;
    return detector->hint_of_gpu ? detector->hint_of_gpu(evidence) : NULL;
}

const char *gp_hardware_text(const gp_evidence *evidence) {
    size_t count = gp_own_gpu_count(evidence);
    for (size_t i = 0; i < evidence->devices.count; i++) {
        if (!gp_device_is_for(&evidence->devices.items[i], evidence->id))
            continue;
        const char *label = gp_device_label(evidence->context, &evidence->devices.items[i]);
        return count > 1 ? gp_format(evidence->context, "%s and %zu more", label, count - 1)
                         : label;
    }
    return gp_or(hint_of_gpu(evidence),
                 gp_format(evidence->context, "%s's driver", evidence->backend->vendor_title));
}

const char *gp_hidden_text(const gp_evidence *evidence, const char *variable, const char *list) {
    return gp_format(evidence->context, "%s=\"%s\" leaves no GPU visible; found %s", variable, list,
                     gp_hardware_text(evidence));
}

bool gp_rule_not_started(const gp_evidence *evidence, gp_verdict *verdict) {
    return evidence->driver.not_started &&
           gp_explain(verdict,
                      gp_format(evidence->context,
                                "no process could be started to ask the driver: %s",
                                evidence->driver.not_started),
                      NULL);
}

static const char *interrupted_step(const gp_evidence *evidence) {
    enum { MOST_LINES = 3 };
    gp_strings lines = gp_split(evidence->context, evidence->driver.printed, "\r\n");
    gp_text text = gp_text_new(evidence->context);
    gp_text_format(&text, "during %s in %s", gp_or(evidence->driver.step, "loading"),
                   library_in_use(evidence));
    for (size_t first = lines.count > MOST_LINES ? lines.count - MOST_LINES : 0, i = first;
         i < lines.count; i++)
        gp_text_format(&text, "%s %s", i == first ? "; it printed:" : " |", lines.items[i]);
    return text.data;
}

bool gp_rule_timed_out(const gp_evidence *evidence, gp_verdict *verdict) {
    int64_t limit = evidence->settings->timeout_ms;
    const char *seconds =
        gp_format(evidence->context, "%" PRId64 ".%03" PRId64, limit / 1000, limit % 1000);
    int length = (int)strlen(seconds);
    while (seconds[length - 1] == '0')
        length--;
    length -= seconds[length - 1] == '.';
    return evidence->driver.timed_out && !evidence->driver.finished &&
           gp_explain(verdict,
                      gp_format(evidence->context, "the driver gave no answer within %.*s s, %s",
                                length, seconds, interrupted_step(evidence)),
                      NULL);
}

bool gp_rule_crashed(const gp_evidence *evidence, gp_verdict *verdict) {
    return evidence->driver.death && !evidence->driver.finished &&
           gp_explain(verdict,
                      gp_format(evidence->context, "the driver ended the process with %s, %s",
                                evidence->driver.death, interrupted_step(evidence)),
                      NULL);
}

/* The first damaged file that the search met before the one that loaded. */
static const gp_driver_file *skipped_library(const gp_evidence *evidence, bool foreign_too) {
    for (size_t i = 0; i < evidence->driver_files.count; i++) {
        const gp_driver_file *file = &evidence->driver_files.items[i];
        if (gp_equal(evidence->driver.tried, file->path) && evidence->driver.path)
            break;
        if (file->state != GP_DRIVER_FILE_SOUND &&
            (foreign_too || file->state != GP_DRIVER_FILE_FOREIGN))
            return file;
    }
    return NULL;
}

static const char *fix_for_other_programs(const gp_evidence *evidence) {
    gp_context *context = evidence->context;
    const gp_driver_file *damaged = skipped_library(evidence, false);
    if (damaged)
        return gp_format(context, "other programs may stop at the damaged %s: remove it",
                         damaged->path);
    for (size_t i = 0; i < evidence->driver_files.count; i++) {
        const gp_driver_file *file = &evidence->driver_files.items[i];
        if (!gp_equal(evidence->driver.tried, file->path))
            continue;
        if (file->on_loader_path)
            break;
        const char *needed = gp_equal(gp_path_name(file->path), library_name(evidence))
                                 ? gp_path_parent(context, file->path)
                                 : gp_format(context, "a link to it named %s in a folder that is",
                                             library_name(evidence));
        return gp_format(context,
                         "the loader does not find this driver, so other programs need %s in "
                         "LD_LIBRARY_PATH or in their RUNPATH",
                         needed);
    }
    return NULL;
}

bool gp_rule_offered(const gp_evidence *evidence, gp_verdict *verdict) {
    size_t usable = 0;
    for (size_t i = 0; i < evidence->devices.count; i++)
        usable += evidence->devices.items[i].uses[evidence->id].usable;
    if (!usable)
        return false;
    gp_text reason = gp_text_new(evidence->context);
    gp_text_format(&reason, "the %s driver offers %zu GPU%s", evidence->backend->title, usable,
                   usable == 1 ? "" : "s");
    if (evidence->driver.failed_call)
        gp_text_format(&reason, "; for another, %s", gp_failure_text(evidence));
    return gp_explain(verdict, reason.data, fix_for_other_programs(evidence));
}

bool gp_rule_no_library(const gp_evidence *evidence, gp_verdict *verdict) {
    const gp_driver_answer *driver = &evidence->driver;
    const gp_driver_file *skipped = skipped_library(evidence, true);
    bool only_skipped = skipped && gp_starts_with(driver->load_problem, skipped->path);
    if (driver->path || (driver->load_problem && !only_skipped))
        return false;
    gp_text reason = gp_text_new(evidence->context);
    gp_text_format(&reason, "found %s, but no %s", gp_hardware_text(evidence),
                   library_name(evidence));
    if (skipped)
        gp_text_format(&reason, " that can be loaded: %s is %s", skipped->path,
                       gp_driver_file_state_text(skipped->state));
    return gp_explain(verdict, reason.data, NULL);
}

bool gp_rule_broken_library(const gp_evidence *evidence, gp_verdict *verdict) {
    return evidence->driver.load_problem &&
           gp_explain(verdict,
                      gp_format(evidence->context, "the driver library %s is broken: %s",
                                library_in_use(evidence), evidence->driver.load_problem),
                      NULL);
}

bool gp_rule_other_error(const gp_evidence *evidence, gp_verdict *verdict) {
    return gp_explain(verdict, gp_failure_text(evidence), NULL);
}

bool gp_rule_no_hardware(const gp_evidence *evidence, gp_verdict *verdict) {
    if (gp_own_gpu_count(evidence) || evidence->driver.offered > 0 || hint_of_gpu(evidence))
        return false;
    gp_text reason = gp_text_new(evidence->context);
    gp_text_format(&reason, "no %s GPU was found", evidence->backend->vendor_title);
    if (evidence->driver.path && !evidence->driver.load_problem)
        gp_text_format(&reason, "; %s", gp_failure_text(evidence));
    return gp_explain(verdict, reason.data, NULL);
}

bool gp_is_for_a_guest(const gp_device *device) {
    const char *driver = device->kernel_driver;
    return gp_equal(driver, "pci-stub") || gp_equal(driver, "pciback") ||
           (gp_contains(driver, "vfio") && gp_contains(driver, "pci"));
}

bool gp_rule_passthrough(const gp_evidence *evidence, gp_verdict *verdict) {
    const char *bound = NULL;
    for (size_t i = 0; i < evidence->devices.count; i++) {
        const gp_device *device = &evidence->devices.items[i];
        if (!gp_device_is_for(device, evidence->id))
            continue;
        if (!gp_is_for_a_guest(device))
            return false;
        bound = device->kernel_driver;
    }
    return bound && gp_explain(verdict,
                               gp_format(evidence->context,
                                         "found %s, bound to %s for use by a virtual machine",
                                         gp_hardware_text(evidence), bound),
                               "work inside that virtual machine, or give the GPU back to its own "
                               "driver (driverctl unset-override ADDRESS)");
}

bool gp_explain_closed_node(const gp_evidence *evidence, gp_verdict *verdict, const gp_node *node) {
    gp_context *context = evidence->context;
    const char *fix =
        gp_format(context, "have an administrator open it: chmod a+rw %s", node->path);
    if ((node->permissions & 06) == 06)
        fix = "its mode allows access, so a cgroup or a sandbox forbids it: ask the scheduler or "
              "the container for a GPU";
    else if ((node->permissions & 060) == 060 && !gp_equal(node->group, "root"))
        fix = gp_format(context,
                        evidence->survey->container
                            ? "start the container in that group (docker run --group-add %s)"
                            : "join the group (usermod -aG %s USER) and log in again",
                        node->group);
    if (evidence->survey->container || (node->permissions & 06) == 06)
        fix = gp_format(context,
                        "if this is a container in which the GPU worked earlier, restart it: "
                        "systemctl daemon-reload on the host takes its nodes away. Otherwise, %s",
                        fix);
    return gp_explain(verdict,
                      gp_format(context, "%s (group %s, mode %04o) is closed to this process; %s",
                                node->path, node->group, node->permissions,
                                gp_failure_text(evidence)),
                      fix);
}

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
        if (!use->usable && !evidence->detector->numbers_devices)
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
