/* What Linux shows of NVIDIA's GPUs apart from the driver's library. */
#include "backends/cuda/detect/detect.h"

#include "base/number.h"
#include "detect/system_files.h"
#include "os/process.h"

#include <string.h>

/* NVIDIA's device nodes. */

static void add_nvidia_nodes_in(gp_evidence *evidence, const char *folder) {
    gp_context *context = evidence->context;
    gp_strings names = gp_system_list(context, evidence->settings, folder, "nvidia");
    for (size_t i = 0; i < names.count; i++)
        gp_nodes_add(context, evidence->settings, &evidence->nodes,
                     gp_path_join(context, folder, names.items[i]));
}

void gp_cuda_read_nodes(gp_evidence *evidence, gp_cuda_evidence *own) {
    static const char *const of_tegra[] = {"/dev/nvhost-gpu", "/dev/nvmap",
                                           "/dev/nvgpu/igpu0/ctrl"};
    add_nvidia_nodes_in(evidence, "/dev");
    if (evidence->nodes.count) /* These come and go with MIG instances. */
        add_nvidia_nodes_in(evidence, "/dev/nvidia-caps");
    for (size_t i = 0; i < GP_COUNT(of_tegra) && own->tegra; i++)
        gp_nodes_add(evidence->context, evidence->settings, &evidence->nodes, of_tegra[i]);
}

const gp_node *gp_cuda_best_gpu_node(const gp_evidence *evidence) {
    const gp_node *best = NULL;
    for (size_t i = 0; i < evidence->nodes.count; i++) {
        const gp_node *node = &evidence->nodes.items[i];
        const char *number = node->path;
        if (gp_skip(&number, "/dev/nvidia") && gp_parse_decimal(number) != GP_UNKNOWN &&
            (!best || (node->open_to_us && !best->open_to_us)))
            best = node;
    }
    return best;
}

/* NVIDIA's kernel modules, as /proc and /sys/module show them. */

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

/* What the container's runtime has mounted of the host's driver. */

void gp_cuda_read_container(gp_evidence *evidence, gp_cuda_evidence *own) {
    static const char *const folders[] = {"/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu",
                                          "/usr/lib64", "/usr/lib", "/usr/local/nvidia/lib64"};
    gp_context *context = evidence->context;
    bool lacks_library = evidence->survey->container && !evidence->driver.path;
    for (size_t i = 0; lacks_library && i < GP_COUNT(folders) && !own->container_has_nvml; i++)
        own->container_has_nvml = gp_system_has(
            context, evidence->settings, gp_path_join(context, folders[i], "libnvidia-ml.so.1"));
}

/* The system's memory, from which an integrated GPU takes its own. */

static int64_t kibibytes_of(gp_context *context, const char *meminfo, const char *label) {
    const char *value = gp_or(gp_labelled_value(context, meminfo, label), "");
    return gp_read_digits(&value, 10, 15);
}

static bool ran_out_of_memory(const gp_driver_answer *driver) {
    for (size_t i = 0; i < driver->devices.count; i++)
        if (gp_parse_decimal(gp_driver_fact(&driver->devices.items[i], "launch-error")) ==
            GP_CUDA_ERROR_OUT_OF_MEMORY)
            return true;
    return false;
}

void gp_cuda_read_page_cache(gp_evidence *evidence, gp_cuda_evidence *own) {
    gp_context *context = evidence->context;
    if (!ran_out_of_memory(&evidence->driver))
        return;
    const char *meminfo =
        gp_system_lines(context, evidence->settings, "/proc/meminfo", "MemTotal:|Cached:");
    int64_t total = kibibytes_of(context, meminfo, "MemTotal:");
    own->memory_is_in_cache = total > 0 && kibibytes_of(context, meminfo, "Cached:") > total / 2;
}

/* Jetson and other Tegra boards, whose GPU is not on PCI. */

/* Docker hides the device tree, but not this. The ids are those of Linux's soc/tegra/fuse.h. */
static int64_t chip_of_soc_id(int64_t id) {
    static const int chips[][2] = {{0x40, 124}, {0x21, 210}, {0x18, 186},
                                   {0x19, 194}, {0x23, 234}, {0x26, 264}};
    for (size_t i = 0; i < GP_COUNT(chips); i++)
        if (chips[i][0] == id)
            return chips[i][1];
    return GP_UNKNOWN;
}

void gp_cuda_read_tegra(gp_evidence *evidence, gp_cuda_evidence *own) {
    gp_context *context = evidence->context;
    const gp_settings *settings = evidence->settings;
    const char *compatible =
        gp_system_lines(context, settings, "/proc/device-tree/compatible", "nvidia,tegra");
    if (!compatible) /* Containers mask the path above. */
        compatible = gp_system_lines(context, settings, "/sys/firmware/devicetree/base/compatible",
                                     "nvidia,tegra");
    const char *chip = gp_labelled_value(context, compatible, "nvidia,tegra");
    int64_t number = chip ? gp_read_digits(&chip, 10, 4) : GP_UNKNOWN;
    own->tegra = chip || gp_system_has(context, settings, "/etc/nv_tegra_release") ||
                 gp_equal(gp_system_text(context, settings, "/sys/devices/soc0/family"), "Tegra") ||
                 gp_system_has(context, settings, "/dev/nvgpu") ||
                 gp_system_has(context, settings, "/dev/nvhost-gpu");
    if (!own->tegra)
        return;
    if (number == GP_UNKNOWN)
        number = chip_of_soc_id(
            gp_parse_decimal(gp_system_text(context, settings, "/sys/devices/soc0/soc_id")));
    gp_log(context, "tegra: a Tegra board, chip %" PRId64, number);
    gp_sighting seen = gp_sighting_new("tegra", GP_UNKNOWN);
    seen.vendor_id = GP_NVIDIA_ID;
    seen.kind = "integrated";
    seen.capability = gp_capability_of_tegra(number);
    GP_APPEND(context, &evidence->sightings, seen);
}

/* WSL2 and Docker Desktop, where the driver is Windows' and Linux sees no NVIDIA device. */

#define WSL_STORES "/usr/lib/wsl/drivers"

gp_strings gp_wsl_driver_stores(gp_context *context, const gp_settings *settings) {
    gp_strings names = gp_system_list(context, settings, WSL_STORES, "nv"), stores = {0};
    for (size_t i = 0; i < names.count; i++) {
        /* Those of NVIDIA's audio driver and of Windows' storage drivers have neither file. */
        const char *store = gp_path_join(context, WSL_STORES, names.items[i]);
        if (gp_system_has(context, settings, gp_path_join(context, store, "libcuda.so.1.1")) ||
            gp_system_has(context, settings, gp_path_join(context, store, "nvidia-smi")))
            gp_strings_add(context, &stores, store);
    }
    return stores;
}

void gp_cuda_read_wsl(gp_evidence *evidence, gp_cuda_evidence *own) {
    gp_context *context = evidence->context;
    const char *library = GP_WSL_FOLDER "/libcuda.so.1";
    gp_strings stores = gp_wsl_driver_stores(context, evidence->settings);
    if (gp_system_has(context, evidence->settings, library))
        own->wsl_driver = library;
    else if (stores.count)
        own->wsl_driver = stores.items[0];
    own->wsl = own->wsl_driver || evidence->survey->wsl;
    if (own->wsl)
        gp_log(context, "wsl: NVIDIA's Windows driver: %s", gp_or(own->wsl_driver, "none"));
}

/* nvidia-smi, the last resort. It prints its errors on stdout, some with numbers in them. */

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
    gp_process_spec spec = {.command = {words, GP_COUNT(words)}, .timeout_ms = timeout_ms};
    gp_process_result result = gp_process_run(context, &spec);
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

const gp_cuda_evidence *gp_cuda_own(const gp_evidence *evidence) {
    static const gp_cuda_evidence nothing;
    return evidence->own ? evidence->own : &nothing;
}

bool gp_cuda_is_uuid(const char *text) {
    return gp_skip(&text, "GPU-") && strlen(text) == 36 &&
           strspn(text, GP_DIGITS "abcdefABCDEF-") == 36;
}
