/* nvidia-smi, the last resort. It prints its errors on stdout, some with numbers in them. */
#include "backends/cuda/detect.h"

#include "base/number.h"
#include "os/process.h"
#include "sources/system_files.h"

#include <string.h>

const char *gp_smi_program(const gp_evidence *evidence) {
    static const char *const usual[] = {
        "/usr/bin",  GP_WSL_FOLDER,   "/usr/local/nvidia/bin", "/run/current-system/sw/bin",
        "/usr/sbin", "/usr/local/bin"};
    gp_context *context = evidence->context;
    gp_strings folders = {0};
    if (!*evidence->settings->sysroot)
        folders = gp_search_path(context, "PATH");
    for (size_t i = 0; i < GP_COUNT(usual); i++)
        gp_strings_add(context, &folders, gp_system_path(context, evidence->settings, usual[i]));
    return gp_find_program(context, folders, "nvidia-smi");
}

static const char *run_smi(const gp_evidence *evidence, int64_t timeout_ms) {
    gp_context *context = evidence->context;
    const char *program = gp_smi_program(evidence);
    if (!program || timeout_ms <= 0)
        return "";
    /* Only fields that every version knows. The name is last, since it may hold commas. */
    const char *words[] = {program, "--query-gpu=pci.bus_id,pci.device_id,uuid,name",
                           "--format=csv,noheader"};
    gp_process_request request = {.command = {words, GP_COUNT(words)}, .timeout_ms = timeout_ms};
    gp_process_result result = gp_process_run(context, &request);
    bool succeeded = result.end == GP_PROCESS_EXITED && result.code == 0;
    gp_log(context, "nvidia-smi: %s %s", program, succeeded ? "succeeded" : "failed");
    return succeeded ? result.output.data : "";
}

const char *gp_smi_ask(const gp_evidence *evidence, int64_t timeout_ms) {
    gp_capture *capture = evidence->settings->capture;
    if (gp_is_replayed(capture))
        return gp_or(gp_captured(capture, GP_CAPTURED_ANSWER, "nvidia-smi"), "");
    const char *rows = run_smi(evidence, timeout_ms);
    gp_capture_keep(evidence->context, capture, GP_CAPTURED_ANSWER, "nvidia-smi",
                    *rows ? rows : NULL);
    return rows;
}

static const char *next_smi_field(gp_context *context, const char **cursor) {
    const char *start = *cursor, *comma = start ? strchr(start, ',') : NULL;
    *cursor = comma ? comma + 1 : NULL;
    return comma ? gp_trimmed(context, start, (size_t)(comma - start)) : NULL;
}

void gp_read_smi_rows(gp_evidence *evidence, const char *rows) {
    gp_context *context = evidence->context;
    gp_strings lines = gp_split(context, rows, "\r\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *rest = lines.items[i];
        int64_t address = gp_pci_address_parse(next_smi_field(context, &rest));
        const char *ids = next_smi_field(context, &rest);
        const char *uuid = next_smi_field(context, &rest);
        int64_t both_ids = gp_parse_hex(ids); /* The device's, then the vendor's. */
        if (!rest || address == GP_UNKNOWN ||
            ((both_ids & 0xffff) != GP_NVIDIA_ID && !gp_starts_with(ids, "[")))
            continue;
        gp_sighting seen = gp_sighting_new("nvidia-smi", address);
        const char *name = gp_trimmed(context, rest, strlen(rest));
        seen.vendor_id = GP_NVIDIA_ID;
        seen.device_id = both_ids == GP_UNKNOWN ? GP_UNKNOWN : both_ids >> 16;
        seen.uuid = gp_cuda_is_uuid(uuid) ? uuid : NULL;
        seen.name = *name && *name != '[' && strlen(name) < GP_NAME_SIZE ? name : NULL;
        gp_log(context, "nvidia-smi: %s", lines.items[i]);
        GP_APPEND(context, &evidence->sightings, seen);
    }
}
