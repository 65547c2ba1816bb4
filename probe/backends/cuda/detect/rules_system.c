/* The rules about what the system around the driver shows. */
#include "backends/cuda/detect/detect.h"

#include "base/number.h"

#include <string.h>

/* The library gives these errors only after it has talked to its kernel module. */
static bool kernel_module_answered(const gp_evidence *evidence) {
    int64_t code = evidence->driver.error_code;
    return evidence->driver.offered > 0 || (code >= GP_CUDA_ERROR_SYSTEM_NOT_READY &&
                                            code <= GP_CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE);
}

static bool uses_nvidia_nodes(const gp_evidence *evidence) {
    return !gp_cuda_own(evidence)->wsl && !gp_cuda_own(evidence)->tegra &&
           !evidence->survey->windows;
}

/* Only NVIDIA's installer brings the library, but it stays when the GPU goes. */
static bool windows_driver_hints_at_gpu(const gp_evidence *evidence) {
    const gp_driver_answer *driver = &evidence->driver;
    return evidence->survey->windows && evidence->driver_files.count && driver->offered != 0 &&
           driver->error_code != GP_CUDA_ERROR_NO_DEVICE &&
           driver->error_code != GP_CUDA_ERROR_STUB_LIBRARY;
}

const char *gp_cuda_hint_of_gpu(const gp_evidence *evidence) {
    if (gp_cuda_own(evidence)->wsl_driver)
        return gp_format(evidence->context, "NVIDIA's Windows driver (%s)",
                         gp_cuda_own(evidence)->wsl_driver);
    if (windows_driver_hints_at_gpu(evidence))
        return "a file of NVIDIA's driver";
    /* Nodes and modules can outlive a GPU, so they count only where PCI cannot be seen. */
    bool hinted = !evidence->survey->pci_listed &&
                  (gp_cuda_own(evidence)->module_loaded || gp_cuda_best_gpu_node(evidence) ||
                   kernel_module_answered(evidence));
    return hinted ? "NVIDIA's kernel driver" : NULL;
}

bool gp_cuda_rule_no_hardware(const gp_evidence *evidence, gp_verdict *verdict) {
    if (!gp_rule_no_hardware(evidence, verdict))
        return false;
    if (gp_cuda_own(evidence)->wsl)
        verdict->reason =
            "no NVIDIA GPU was found, and Windows gives this WSL system no NVIDIA driver";
    return true;
}

enum {
    MAXWELL = 50,
    TURING = 75,
    BLACKWELL = 100,
    LAST_BRANCH_BEFORE_TURING = 580,
    LAST_BRANCH_BEFORE_MAXWELL = 470
};

static bool needs_open_module(const gp_device *device) {
    bool is_grace_hopper = device->device_id == 0x2342 || device->device_id == 0x2348;
    return device->capability >= BLACKWELL || is_grace_hopper;
}

/* The only kind of driver that the GPU works with, or NULL if any recent one will do. */
static const char *driver_needed_by(const gp_device *device) {
    int64_t capability = device->capability;
    if (needs_open_module(device))
        return "the open kernel module";
    if (capability >= TURING || capability == GP_UNKNOWN)
        return NULL;
    return capability >= MAXWELL ? "the closed (proprietary) kernel module, of branch 580 or older"
                                 : "the closed (proprietary) kernel module, of branch 470 or older";
}

static bool module_can_drive(const gp_evidence *evidence, const gp_device *device) {
    const char *version = gp_or(evidence->kernel_version, "");
    int64_t last_branch =
        device->capability >= MAXWELL ? LAST_BRANCH_BEFORE_TURING : LAST_BRANCH_BEFORE_MAXWELL;
    if (needs_open_module(device))
        return !gp_cuda_own(evidence)->closed_module;
    return !driver_needed_by(device) ||
           (!gp_cuda_own(evidence)->open_module && gp_read_digits(&version, 10, 9) <= last_branch);
}

const char *gp_cuda_fix_for_undriven_gpu(const gp_evidence *evidence) {
    for (size_t i = 0; i < evidence->devices.count && uses_nvidia_nodes(evidence); i++) {
        const gp_device *device = &evidence->devices.items[i];
        if (gp_device_is_for(device, evidence->id) && !gp_is_for_a_guest(device) &&
            device->uses[evidence->id].index == GP_UNKNOWN && !module_can_drive(evidence, device))
            return gp_format(evidence->context, "to use %s, install a driver with %s",
                             gp_device_label(evidence->context, device), driver_needed_by(device));
    }
    return NULL;
}

bool gp_cuda_rule_no_kernel_driver(const gp_evidence *evidence, gp_verdict *verdict) {
    const gp_device *unbound = NULL;
    if (!uses_nvidia_nodes(evidence) || kernel_module_answered(evidence))
        return false;
    for (size_t i = 0; i < evidence->devices.count; i++) {
        const gp_device *device = &evidence->devices.items[i];
        if (!gp_device_is_for(device, evidence->id) || gp_is_for_a_guest(device))
            continue;
        if (gp_equal(device->kernel_driver, "nvidia") ||
            gp_strings_have(&device->sources, "nvidia-smi"))
            return false;
        if (!unbound || !unbound->kernel_driver)
            unbound = device;
    }
    /* gVisor lists GPUs with no driver link and has no procfs, but it passes their nodes in. */
    if (!unbound || (!unbound->kernel_driver && !gp_cuda_own(evidence)->module_loaded &&
                     gp_cuda_best_gpu_node(evidence)))
        return false;
    gp_context *context = evidence->context;
    const char *other = unbound->kernel_driver;
    const char *fix = "install the NVIDIA driver, or load it with modprobe nvidia; dmesg shows "
                      "whether Secure Boot or the GPU's age stopped it";
    if (other)
        fix = gp_format(context, "install the NVIDIA driver, blacklist %s and reboot", other);
    if (driver_needed_by(unbound))
        fix = gp_format(context, "%s; this GPU needs %s", fix, driver_needed_by(unbound));
    if (evidence->survey->container)
        fix = gp_format(context, "on the host, %s; then %s", fix, GP_CUDA_CONTAINER_FIX);
    return gp_explain(verdict,
                      gp_format(context, "found %s, but %s is bound to %s%s",
                                gp_hardware_text(evidence), gp_or(unbound->pci_bus_id, "it"),
                                gp_or(other, "no kernel driver"),
                                other ? ", which cannot run CUDA" : ""),
                      fix);
}

static bool driver_saw_no_device(const gp_evidence *evidence) {
    int64_t code = evidence->driver.error_code;
    return evidence->driver.offered == 0 ||
           (evidence->driver.offered == GP_UNKNOWN &&
            (code == GP_CUDA_ERROR_NO_DEVICE || code == GP_CUDA_ERROR_INVALID_DEVICE));
}

static bool explain_hidden(const gp_evidence *evidence, gp_verdict *verdict) {
    return gp_explain(verdict,
                      gp_format(evidence->context, "%s, but %s",
                                gp_hidden_text(evidence, evidence->list_variable, evidence->list),
                                gp_failure_text(evidence)),
                      "unset CUDA_VISIBLE_DEVICES, or set it to indices or UUIDs from nvidia-smi "
                      "-L; under a scheduler, ask for a GPU");
}

/* The driver reads the list up to its first bad entry, so the first entry decides. */
bool gp_cuda_rule_plainly_hidden(const gp_evidence *evidence, gp_verdict *verdict) {
    const char *first = evidence->list;
    if (!first || !driver_saw_no_device(evidence))
        return false;
    first += strspn(first, " ");
    if (gp_starts_with(first, "GPU-") || gp_starts_with(first, "MIG-"))
        return false;
    int64_t index = gp_read_digits(&first, 10, 9);
    int64_t count = (int64_t)gp_own_gpu_count(evidence);
    return (index == GP_UNKNOWN || (count && index >= count)) && explain_hidden(evidence, verdict);
}

/* Nothing else explains it, and the list is not simply "the first GPU". */
bool gp_cuda_rule_probably_hidden(const gp_evidence *evidence, gp_verdict *verdict) {
    const char *list = evidence->list;
    if (!list || !driver_saw_no_device(evidence))
        return false;
    bool malformed = evidence->driver.error_code == GP_CUDA_ERROR_INVALID_DEVICE;
    return (malformed || gp_read_digits(&list, 10, 9) != 0) && explain_hidden(evidence, verdict);
}

bool gp_cuda_rule_unfit_module(const gp_evidence *evidence, gp_verdict *verdict) {
    const gp_cuda_evidence *own = gp_cuda_own(evidence);
    const char *needed = NULL;
    if (!uses_nvidia_nodes(evidence) || !driver_saw_no_device(evidence))
        return false;
    for (size_t i = 0; i < evidence->devices.count; i++) {
        const gp_device *device = &evidence->devices.items[i];
        if (!gp_device_is_for(device, evidence->id) || gp_is_for_a_guest(device))
            continue;
        if (module_can_drive(evidence, device))
            return false;
        needed = driver_needed_by(device);
    }
    const char *flavour = own->open_module ? "open " : own->closed_module ? "closed " : "";
    return needed &&
           gp_explain(verdict,
                      gp_format(evidence->context,
                                "found %s, which the %skernel module %s cannot drive; %s",
                                gp_hardware_text(evidence), flavour,
                                gp_or(evidence->kernel_version, "that is loaded"),
                                gp_failure_text(evidence)),
                      gp_format(evidence->context, "install a driver with %s, and reboot", needed));
}

bool gp_cuda_rule_closed_node(const gp_evidence *evidence, gp_verdict *verdict) {
    const gp_node *needed[] = {gp_nodes_find(&evidence->nodes, "/dev/nvidiactl"),
                               gp_cuda_best_gpu_node(evidence),
                               gp_nodes_find(&evidence->nodes, "/dev/nvidia-uvm"),
                               gp_nodes_find(&evidence->nodes, "/dev/nvmap"),
                               gp_nodes_find(&evidence->nodes, "/dev/nvhost-gpu"),
                               gp_nodes_find(&evidence->nodes, "/dev/nvgpu/igpu0/ctrl")};
    if (kernel_module_answered(evidence) || gp_cuda_own(evidence)->wsl)
        return false;
    for (size_t i = 0; i < GP_COUNT(needed); i++)
        if (needed[i] && !needed[i]->open_to_us)
            return gp_explain_closed_node(evidence, verdict, needed[i]);
    return false;
}

bool gp_cuda_rule_absent_node(const gp_evidence *evidence, gp_verdict *verdict) {
    const char *absent = NULL;
    if (!uses_nvidia_nodes(evidence) || kernel_module_answered(evidence))
        return false;
    if (!gp_nodes_find(&evidence->nodes, "/dev/nvidiactl"))
        absent = "/dev/nvidiactl";
    else if (!gp_cuda_best_gpu_node(evidence))
        absent = "/dev/nvidia0";
    else if (gp_cuda_own(evidence)->uvm_loaded &&
             !gp_nodes_find(&evidence->nodes, "/dev/nvidia-uvm"))
        absent = "/dev/nvidia-uvm";
    return absent &&
           gp_explain(verdict,
                      gp_format(evidence->context, "found %s, but %s does not exist; %s",
                                gp_hardware_text(evidence), absent, gp_failure_text(evidence)),
                      evidence->survey->container
                          ? GP_CUDA_CONTAINER_FIX "; restart one in which the GPU worked earlier"
                          : "create the nodes with nvidia-modprobe -u -c 0; in a "
                            "container or a sandbox, pass /dev/nvidia* in");
}

bool gp_cuda_rule_no_uvm(const gp_evidence *evidence, gp_verdict *verdict) {
    return uses_nvidia_nodes(evidence) && !kernel_module_answered(evidence) &&
           !gp_cuda_own(evidence)->uvm_loaded &&
           !gp_nodes_find(&evidence->nodes, "/dev/nvidia-uvm") &&
           gp_explain(verdict,
                      gp_format(evidence->context, "the kernel module nvidia_uvm is not loaded; %s",
                                gp_failure_text(evidence)),
                      "load it on the host: nvidia-modprobe -u -c 0");
}
