/* NVIDIA's kernel modules, as /proc and /sys/module show them. */
#include "backends/cuda/detect.h"

#include "sources/system_files.h"

#include <string.h>

#define PROCFS_GPUS "/proc/driver/nvidia/gpus"

/* The closed and the open module word their banners differently, so take the first word that
 * looks like a version. It stays text: 580.82.07 has a leading zero. */
static const char *first_version_in(gp_context *context, const char *line) {
    gp_strings words = gp_split(context, line, GP_SPACE);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (strspn(word, GP_DIGITS) && strchr(word, '.') && strlen(word) < 32 &&
            !word[strspn(word, GP_DIGITS ".")])
            return word;
    }
    return NULL;
}

void gp_cuda_read_procfs(gp_evidence *evidence, gp_cuda_evidence *own) {
    gp_context *context = evidence->context;
    const gp_settings *settings = evidence->settings;
    const char *banner =
        gp_system_lines(context, settings, "/proc/driver/nvidia/version", "NVRM version:");
    const char *number = gp_system_text(context, settings, "/sys/module/nvidia/version");
    evidence->kernel_version =
        gp_or(first_version_in(context, gp_labelled_value(context, banner, "NVRM version:")),
              first_version_in(context, number));
    own->module_loaded = banner || number;
    own->open_module = gp_contains(banner, "Open Kernel Module");
    own->closed_module = !own->open_module && gp_contains(banner, "Kernel Module");
    own->uvm_loaded =
        gp_system_has(context, settings, "/sys/module/nvidia_uvm") ||
        gp_system_has(context, settings, "/proc/driver/nvidia-uvm") ||
        (own->module_loaded &&
         gp_labelled_value(context,
                           gp_system_lines(context, settings, "/proc/modules", "nvidia_uvm "),
                           "nvidia_uvm "));
    gp_log(context, "kernel: nvidia is %sloaded, version %s; nvidia_uvm is %sloaded",
           own->module_loaded ? "" : "not ", gp_or(evidence->kernel_version, "unknown"),
           own->uvm_loaded ? "" : "not ");

    gp_strings names = gp_system_list(context, settings, PROCFS_GPUS, "");
    for (size_t i = 0; i < names.count; i++) {
        gp_sighting seen = gp_sighting_new("procfs", gp_pci_address_parse(names.items[i]));
        if (seen.address == GP_UNKNOWN)
            continue;
        seen.vendor_id = GP_NVIDIA_ID;
        seen.kernel_driver = "nvidia";
        gp_log(context, "kernel: nvidia has %s", names.items[i]);
        GP_APPEND(context, &evidence->sightings, seen);
    }
}

void gp_cuda_read_procfs_names(gp_evidence *evidence) {
    gp_context *context = evidence->context;
    for (size_t i = 0; i < evidence->sightings.count; i++) {
        gp_sighting *seen = &evidence->sightings.items[i];
        if (!gp_equal(seen->source, "procfs"))
            continue;
        const char *path = gp_format(context, PROCFS_GPUS "/%s/information",
                                     gp_pci_address_text(context, seen->address));
        const char *text = gp_system_lines(context, evidence->settings, path, "Model:|GPU UUID:");
        const char *name = gp_labelled_value(context, text, "Model:");
        const char *uuid = gp_labelled_value(context, text, "GPU UUID:");
        if (name && *name && strlen(name) < GP_NAME_SIZE && !gp_equal(name, "Unknown"))
            seen->name = name;
        if (gp_cuda_is_uuid(uuid))
            seen->uuid = uuid;
    }
}
