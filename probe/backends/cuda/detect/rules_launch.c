/* What became of the test kernel on each GPU. query.c lists the facts that it records. */
#include "backends/cuda/detect/detect.h"

#include "base/number.h"

enum { MOST_FAILURES_NAMED = 3 };

typedef struct {
    gp_status status; /* The machine's, if no GPU passes and this is the first failure. */
    const char *cause, *fix, *error_name;
    int64_t error_code;
    gp_strings gpus; /* The indices of those that failed in this way. */
} launch_failure;

typedef struct {
    launch_failure *items;
    size_t count;
} launch_failures;

bool gp_cuda_fails_launch(const gp_evidence *evidence, const gp_driver_device *described) {
    return evidence->driver.launches && !gp_driver_fact(described, "launch-passed");
}

static void explain_launch_error(launch_failure *failure, const char **meaning, bool exclusive) {
    switch (failure->error_code) {
    case GP_CUDA_ERROR_DEVICE_UNAVAILABLE:
        failure->status = GP_NO_ACCESS;
        *meaning = exclusive ? "its compute mode is exclusive, and another process holds it"
                             : "it is busy or unavailable";
        failure->fix = "wait for the process that nvidia-smi shows on it, or pick another GPU with "
                       "CUDA_VISIBLE_DEVICES; if there is none, look for Xid lines in dmesg";
        break;
    case GP_CUDA_ERROR_OUT_OF_MEMORY:
        failure->status = GP_NO_ACCESS;
        *meaning = "its memory is full";
        failure->fix = "wait for the processes that nvidia-smi shows on it, or pick another GPU "
                       "with CUDA_VISIBLE_DEVICES; if it is empty, lift ulimit -v";
        break;
    case GP_CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
        *meaning = "the driver's JIT library is missing, so no PTX can be loaded";
        failure->fix = "install or mount the PTX JIT compiler (libnvidia-ptxjitcompiler) of the "
                       "same version as the driver library";
        break;
    case GP_CUDA_ERROR_JIT_COMPILATION_DISABLED:
        *meaning = "the driver's JIT compiler is switched off";
        failure->fix = "unset CUDA_DISABLE_PTX_JIT and CUDA_DISABLE_JIT";
        break;
    default:
        break;
    }
}

/* The child ended, or was ended, before it had an outcome for this GPU. */
static launch_failure interrupted_launch(const gp_evidence *evidence, bool begun) {
    gp_evidence unfinished = *evidence;
    gp_verdict words = {.reason = "the driver's answer has no outcome for it"};
    launch_failure failure = {.status = GP_DRIVER_ERROR, .error_code = GP_UNKNOWN};
    unfinished.driver.finished = false;
    if (gp_rule_timed_out(&unfinished, &words))
        failure.status = GP_TIMEOUT;
    else if (gp_rule_crashed(&unfinished, &words))
        failure.status = GP_CRASHED;
    failure.cause =
        begun ? words.reason : gp_format(evidence->context, "not tried, since %s", words.reason);
    if (failure.status == GP_TIMEOUT)
        failure.fix = "if it is only slow, raise GPUPROBE_TIMEOUT; else look for Xid lines in "
                      "dmesg, and try the GPUs one at a time with CUDA_VISIBLE_DEVICES";
    return failure;
}

static launch_failure failure_of_launch(const gp_evidence *evidence, const gp_device *device,
                                        const gp_driver_device *described) {
    gp_context *context = evidence->context;
    const char *call = gp_driver_fact(described, "launch-failed");
    const char *lacked = gp_driver_fact(described, "launch-lacks");
    const char *wrong = gp_driver_fact(described, "launch-wrong"), *meaning = NULL;
    launch_failure failure = {.status = GP_DRIVER_ERROR, .error_code = GP_UNKNOWN};
    if (call) {
        failure.error_code = gp_parse_decimal(gp_driver_fact(described, "launch-error"));
        failure.error_name = gp_or(gp_driver_fact(described, "launch-error-name"),
                                   gp_cuda_name_of_error(failure.error_code));
        explain_launch_error(&failure, &meaning, gp_starts_with(device->compute_mode, "exclusive"));
        if (failure.error_code == GP_CUDA_ERROR_OUT_OF_MEMORY &&
            gp_equal(device->kind, "integrated") && gp_cuda_own(evidence)->memory_is_in_cache)
            failure.fix = "this GPU shares the system's memory, and the page cache holds most of "
                          "that. To empty the cache, run this as root on the host: sync; echo 3 "
                          ">/proc/sys/vm/drop_caches";
        failure.cause =
            gp_format(context, "%s returned %" PRId64 " (%s)%s%s", call, failure.error_code,
                      gp_or(failure.error_name, "an error with no known name"), meaning ? ": " : "",
                      gp_or(meaning, ""));
    } else if (lacked) {
        failure.cause = gp_format(context, "the driver library has no %s", lacked);
        failure.fix = "upgrade the NVIDIA driver";
    } else if (wrong) {
        failure.cause =
            gp_format(context, "cuLaunchKernel succeeded, but %s results are wrong", wrong);
    } else {
        failure = interrupted_launch(evidence, gp_driver_fact(described, "launch-begun") != NULL);
    }
    failure.fix = gp_or(failure.fix, "try without LD_PRELOAD, and look for NVRM or Xid lines in "
                                     "dmesg; else reload the driver or reboot");
    return failure;
}

static const gp_device *device_with_index(const gp_evidence *evidence, int64_t index) {
    for (size_t i = 0; i < evidence->devices.count; i++)
        if (evidence->devices.items[i].uses[evidence->id].index == index)
            return &evidence->devices.items[i];
    return NULL;
}

/* One for each cause. A prohibited GPU has a rule of its own. */
static launch_failures list_launch_failures(const gp_evidence *evidence) {
    gp_context *context = evidence->context;
    launch_failures failures = {0};
    for (size_t i = 0; i < evidence->driver.devices.count; i++) {
        const gp_driver_device *described = &evidence->driver.devices.items[i];
        if (!gp_cuda_fails_launch(evidence, described))
            continue;
        const gp_device *device = device_with_index(evidence, described->index);
        if (!device || gp_equal(device->compute_mode, "prohibited"))
            continue;
        launch_failure failure = failure_of_launch(evidence, device, described);
        size_t at = 0;
        while (at < failures.count && !gp_equal(failures.items[at].cause, failure.cause))
            at++;
        if (at == failures.count)
            GP_APPEND(context, &failures, failure);
        gp_strings_add(context, &failures.items[at].gpus,
                       gp_format(context, "%" PRId64, described->index));
    }
    return failures;
}

static const char *launch_failures_text(gp_context *context, const launch_failures *failures) {
    gp_text text = gp_text_new(context);
    for (size_t i = 0; i < failures->count && i < MOST_FAILURES_NAMED; i++) {
        const gp_strings *gpus = &failures->items[i].gpus;
        gp_text_join(&text, "; ", gpus->count > 1 ? "on GPUs " : "on GPU ");
        for (size_t g = 0; g < gpus->count; g++)
            gp_text_format(&text, "%s%s", g ? ", " : "", gpus->items[g]);
        gp_text_format(&text, ": %s", failures->items[i].cause);
    }
    if (failures->count > MOST_FAILURES_NAMED)
        gp_text_add(&text, "; and on others in other ways");
    return text.data;
}

bool gp_cuda_rule_launched(const gp_evidence *evidence, gp_verdict *verdict) {
    gp_context *context = evidence->context;
    if (!evidence->driver.launches || !gp_cuda_rule_offered(evidence, verdict))
        return false;
    launch_failures failures = list_launch_failures(evidence);
    verdict->reason =
        gp_format(context, "%s; the test kernel ran on each usable GPU", verdict->reason);
    if (!failures.count)
        return true;
    return gp_explain(verdict,
                      gp_format(context, "%s, but not %s", verdict->reason,
                                launch_failures_text(context, &failures)),
                      verdict->fix
                          ? gp_format(context, "%s. Also, %s", failures.items->fix, verdict->fix)
                          : failures.items->fix);
}

static bool launch_failed_as(const gp_evidence *evidence, gp_verdict *verdict, gp_status status) {
    launch_failures failures = list_launch_failures(evidence);
    if (!failures.count || failures.items->status != status)
        return false;
    verdict->error_code = failures.items->error_code;
    verdict->error_name = failures.items->error_name;
    return gp_explain(verdict,
                      gp_format(evidence->context, "the test kernel failed %s",
                                launch_failures_text(evidence->context, &failures)),
                      failures.items->fix);
}

bool gp_cuda_rule_launch_timed_out(const gp_evidence *evidence, gp_verdict *verdict) {
    return launch_failed_as(evidence, verdict, GP_TIMEOUT);
}

bool gp_cuda_rule_launch_crashed(const gp_evidence *evidence, gp_verdict *verdict) {
    return launch_failed_as(evidence, verdict, GP_CRASHED);
}

bool gp_cuda_rule_launch_found_no_room(const gp_evidence *evidence, gp_verdict *verdict) {
    return launch_failed_as(evidence, verdict, GP_NO_ACCESS);
}

bool gp_cuda_rule_launch_failed(const gp_evidence *evidence, gp_verdict *verdict) {
    return launch_failed_as(evidence, verdict, GP_DRIVER_ERROR);
}
