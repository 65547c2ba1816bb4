/* Why AMD's runtime offers no GPU. Its error codes never say, so the system around it must. */
#include "backends/hip/detect.h"

#include "base/number.h"

#include <string.h>

#define AMD_CONTAINER_FIX                                                                          \
    "start the container with the GPU (docker run --device /dev/kfd --device /dev/dri, apptainer " \
    "--rocm)"

static const gp_hip_evidence *hip_own(const gp_evidence *evidence) {
    return evidence->own;
}

static bool is_reachable(const gp_evidence *evidence, const gp_kfd_gpu *gpu) {
    const gp_node *node = gp_nodes_find(&evidence->nodes, gpu->render_node);
    return node && node->open_to_us;
}

static size_t reachable_count(const gp_evidence *evidence) {
    size_t count = 0;
    for (size_t i = 0; i < hip_own(evidence)->count; i++)
        count += is_reachable(evidence, &hip_own(evidence)->items[i]);
    return count;
}

static bool runtime_lists(const gp_evidence *evidence, int64_t address) {
    for (size_t i = 0; i < evidence->driver.devices.count; i++) {
        const char *said = gp_driver_fact(&evidence->driver.devices.items[i], "address");
        if (gp_amd_card_address(evidence, gp_pci_address_parse(said)) == address)
            return true;
    }
    return false;
}

/* The chip of a GPU that the runtime could open and passed over in silence, or NULL. */
static const char *chip_left_out(const gp_evidence *evidence) {
    for (size_t i = 0; i < hip_own(evidence)->count && !evidence->driver.failed_call; i++) {
        const gp_kfd_gpu *gpu = &hip_own(evidence)->items[i];
        if (is_reachable(evidence, gpu) && !runtime_lists(evidence, gpu->address))
            return gp_or(gpu->chip, "this chip");
    }
    return NULL;
}

/* The last two characters of a chip's name are its minor version and its stepping. */
static bool is_of_another_generation(const gp_device *device) {
    const char *real = device->real_architecture, *claimed = device->architecture;
    return real && claimed &&
           (strlen(real) != strlen(claimed) || strncmp(real, claimed, strlen(real) - 2) != 0);
}

static bool explain_foreign_override(const gp_evidence *evidence, gp_verdict *verdict,
                                     bool usable_only) {
    gp_context *context = evidence->context;
    for (size_t i = 0; i < evidence->devices.count; i++) {
        const gp_device *device = &evidence->devices.items[i];
        if (is_of_another_generation(device) && (device->uses[evidence->id].usable || !usable_only))
            return gp_explain(
                verdict,
                gp_format(context, "found %s, but code for another generation crashes on a %s",
                          gp_device_label(context, device), device->real_architecture),
                gp_format(context, "unset %.*s, or hide that GPU with " GP_HSA_FILTER,
                          (int)strcspn(device->override, "="), device->override));
    }
    return false;
}

bool gp_hip_rule_offered_as_foreign(const gp_evidence *evidence, gp_verdict *verdict) {
    return explain_foreign_override(evidence, verdict, true);
}

bool gp_hip_rule_died_as_foreign(const gp_evidence *evidence, gp_verdict *verdict) {
    return evidence->driver.death && !evidence->driver.finished &&
           explain_foreign_override(evidence, verdict, false);
}

bool gp_hip_rule_foreign_override(const gp_evidence *evidence, gp_verdict *verdict) {
    return explain_foreign_override(evidence, verdict, false);
}

static const char *with_overrides_named(const gp_evidence *evidence, const char *reason) {
    gp_context *context = evidence->context;
    gp_strings overrides = {0};
    for (size_t i = 0; i < evidence->devices.count; i++) {
        const gp_device *device = &evidence->devices.items[i];
        if (device->uses[evidence->id].usable && device->override)
            gp_strings_add_new(context, &overrides,
                               gp_format(context, "%s makes %s pass for %s", device->override,
                                         gp_or(device->real_architecture, "a GPU"),
                                         gp_or(device->architecture, "another")));
    }
    for (size_t i = 0; i < overrides.count; i++)
        reason = gp_format(context, "%s; %s", reason, overrides.items[i]);
    return reason;
}

/* Before Linux 6.16.9, a Strix Halo gets a share of the system's memory in place of its own. */
static void explain_withheld_memory(const gp_evidence *evidence, gp_verdict *verdict) {
    gp_context *context = evidence->context;
    for (size_t g = 0; g < hip_own(evidence)->count; g++) {
        const gp_kfd_gpu *gpu = &hip_own(evidence)->items[g];
        for (size_t i = 0; i < evidence->devices.count; i++) {
            const gp_device *device = &evidence->devices.items[i];
            if (gp_pci_address_parse(device->pci_bus_id) == gpu->address &&
                device->total_memory > 0 && device->total_memory < gpu->reserved_memory / 4 * 3)
                gp_explain(verdict,
                           gp_format(context,
                                     "%s, with only %s of the %s that are set aside for the %s",
                                     verdict->reason, gp_size_text(context, device->total_memory),
                                     gp_size_text(context, gpu->reserved_memory), gpu->chip),
                           "to use all of that memory, upgrade to Linux 6.16.9 or later");
        }
    }
}

bool gp_hip_rule_offered(const gp_evidence *evidence, gp_verdict *verdict) {
    if (!gp_rule_offered(evidence, verdict))
        return false;
    explain_withheld_memory(evidence, verdict);
    const char *chip = hip_own(evidence)->filter ? NULL : chip_left_out(evidence);
    if (chip)
        gp_explain(verdict,
                   gp_format(evidence->context, "%s, and does not know %s", verdict->reason, chip),
                   gp_format(evidence->context, "to use the %s too, upgrade ROCm", chip));
    verdict->reason = with_overrides_named(evidence, verdict->reason);
    return true;
}

bool gp_hip_rule_no_hardware(const gp_evidence *evidence, gp_verdict *verdict) {
    if (!gp_rule_no_hardware(evidence, verdict))
        return false;
    if (evidence->survey->wsl && evidence->driver.path)
        verdict->fix = "on WSL only the runtime can find an AMD GPU: it needs AMD's driver in "
                       "Windows, ROCm's runtime for WSL, and with librocdxg "
                       "HSA_ENABLE_DXG_DETECTION=1";
    return true;
}

bool gp_hip_rule_hidden_by_list(const gp_evidence *evidence, gp_verdict *verdict) {
    gp_context *context = evidence->context;
    gp_record list = gp_hip_visible_list(evidence);
    if (!evidence->driver.devices.count || !list.value)
        return false;
    gp_text fix = gp_text_new(context);
    gp_text_format(&fix, "unset %s, or set it to indices below %zu", list.key,
                   evidence->driver.devices.count);
    if (hip_own(evidence)->filter)
        gp_text_format(&fix, ": it counts only the GPUs that " GP_HSA_FILTER "=\"%s\" left",
                       hip_own(evidence)->filter);
    if (!gp_starts_with(list.key, "HIP_"))
        gp_text_add(&fix, "; HIP obeys it unless HIP_VISIBLE_DEVICES is set");
    return gp_explain(verdict, gp_hidden_text(evidence, list.key, list.value), fix.data);
}

bool gp_hip_rule_on_radeon(const gp_evidence *evidence, gp_verdict *verdict) {
    size_t count = 0;
    for (size_t i = 0; i < evidence->devices.count; i++)
        count += gp_device_is_for(&evidence->devices.items[i], evidence->id) &&
                 gp_equal(evidence->devices.items[i].kernel_driver, "radeon");
    return count && count == gp_own_gpu_count(evidence) &&
           gp_explain(verdict,
                      gp_format(evidence->context,
                                "found %s, whose kernel driver radeon is for cards that are too "
                                "old for ROCm",
                                gp_hardware_text(evidence)),
                      NULL);
}

bool gp_hip_rule_no_kernel_driver(const gp_evidence *evidence, gp_verdict *verdict) {
    gp_context *context = evidence->context;
    if (hip_own(evidence)->count || evidence->survey->wsl)
        return false;
    bool bound = false;
    for (size_t i = 0; i < evidence->devices.count; i++)
        bound = bound || gp_equal(evidence->devices.items[i].kernel_driver, "amdgpu");
    return gp_explain(
        verdict,
        gp_format(context, "found %s, but %s%s", gp_hardware_text(evidence),
                  bound ? "KFD, the compute part of amdgpu, does not list it"
                        : "the kernel driver amdgpu is not bound to it",
                  evidence->driver.path ? "" : ", and there is no " GP_HSA_LIBRARY),
        bound ? "look for kfd in dmesg: the kernel may not support the chip, or the slot may lack "
                "PCIe atomics"
              : "load it on the host with modprobe amdgpu; dmesg shows what stopped it");
}

bool gp_hip_rule_no_library(const gp_evidence *evidence, gp_verdict *verdict) {
    return gp_rule_no_library(evidence, verdict) &&
           gp_explain(verdict, verdict->reason,
                      evidence->survey->container
                          ? "install ROCm's runtime in the image, since the host does not lend it"
                          : NULL);
}

static bool explain_absent_node(const gp_evidence *evidence, gp_verdict *verdict,
                                const char *path) {
    return gp_explain(verdict,
                      gp_format(evidence->context, "found %s, but %s does not exist",
                                gp_hardware_text(evidence), path),
                      AMD_CONTAINER_FIX "; in an image build, name what to build for with "
                                        "GPUPROBE_BUILD_FOR");
}

bool gp_hip_rule_no_kfd_access(const gp_evidence *evidence, gp_verdict *verdict) {
    const gp_node *kfd = gp_nodes_find(&evidence->nodes, "/dev/kfd");
    if (evidence->survey->wsl || (kfd && kfd->open_to_us))
        return false;
    return kfd ? gp_explain_closed_node(evidence, verdict, kfd)
               : explain_absent_node(evidence, verdict, "/dev/kfd");
}

bool gp_hip_rule_no_render_access(const gp_evidence *evidence, gp_verdict *verdict) {
    const gp_hip_evidence *own = hip_own(evidence);
    size_t reachable = reachable_count(evidence);
    for (size_t i = 0; i < evidence->nodes.count; i++) {
        const gp_node *node = &evidence->nodes.items[i];
        /* The runtime passes over a node that a cgroup forbids, but stops at one whose mode does.
         */
        bool stops_all = (node->permissions & 06) != 06 && evidence->driver.failed_call;
        if (!node->open_to_us && (stops_all || !reachable))
            return gp_explain_closed_node(evidence, verdict, node);
    }
    return !reachable && own->count &&
           explain_absent_node(evidence, verdict, own->items[0].render_node);
}

bool gp_hip_rule_all_denied(const gp_evidence *evidence, gp_verdict *verdict) {
    return hip_own(evidence)->denied && !hip_own(evidence)->count &&
           !evidence->driver.devices.count &&
           gp_explain(verdict,
                      gp_format(evidence->context,
                                "found %s, but a device cgroup forbids this process every GPU in "
                                "KFD's topology",
                                gp_hardware_text(evidence)),
                      "ask the scheduler for a GPU, or " AMD_CONTAINER_FIX);
}

static bool explain_override(const gp_evidence *evidence, gp_verdict *verdict, const char *fault) {
    const gp_hip_evidence *own = hip_own(evidence);
    return gp_explain(verdict,
                      gp_format(evidence->context, "%s=\"%s\" %s; %s", own->override_variable,
                                own->override, fault, gp_failure_text(evidence)),
                      gp_format(evidence->context,
                                "unset %s, or set it to the version of a chip, such as 10.3.0 for "
                                "gfx1030",
                                own->override_variable));
}

bool gp_hip_rule_malformed_override(const gp_evidence *evidence, gp_verdict *verdict) {
    const char *override = hip_own(evidence)->override;
    return override && !gp_gfx_of_override(evidence->context, override) &&
           explain_override(evidence, verdict, "is malformed");
}

/* The runtime reads the list up to its first bad entry, and fails on an empty one. */
bool gp_hip_rule_hidden_by_filter(const gp_evidence *evidence, gp_verdict *verdict) {
    const char *filter = hip_own(evidence)->filter, *rest = filter;
    if (!filter)
        return false;
    int64_t first = gp_read_digits(&rest, 10, 9);
    bool names_a_gpu = first != GP_UNKNOWN && (!*rest || *rest == ',') &&
                       (size_t)first < reachable_count(evidence);
    bool to_blame = evidence->driver.failed_call
                        ? evidence->driver.error_code == GP_HSA_STATUS_ERROR
                        : !names_a_gpu;
    return to_blame && gp_explain(verdict, gp_hidden_text(evidence, GP_HSA_FILTER, filter), NULL);
}

bool gp_hip_rule_unknown_override(const gp_evidence *evidence, gp_verdict *verdict) {
    return hip_own(evidence)->override && !evidence->driver.failed_call &&
           explain_override(evidence, verdict, "names a chip that the runtime does not know");
}

bool gp_hip_rule_old_runtime(const gp_evidence *evidence, gp_verdict *verdict) {
    const char *chip = chip_left_out(evidence);
    return chip &&
           gp_explain(verdict,
                      gp_format(evidence->context, "found %s, but %s does not know %s",
                                gp_hardware_text(evidence), evidence->driver.path, chip),
                      gp_format(evidence->context, "install a ROCm that supports %s", chip));
}
