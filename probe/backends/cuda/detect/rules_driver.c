/* The rules about what the driver's library did. */
#include "backends/cuda/detect/detect.h"

#include "base/number.h"
#include "os/files.h"

#include <string.h>

static bool is_makeshift_library(const char *path) {
    return gp_contains(path, "/stubs/") || gp_contains(path, "/compat/") ||
           gp_contains(path, "/cuda-compat/");
}

/* Another library that looks like the real driver, and came later in the search. */
static const char *library_behind(const gp_evidence *evidence, const char *within) {
    for (size_t i = 0; i < evidence->driver_files.count; i++) {
        const gp_driver_file *file = &evidence->driver_files.items[i];
        if (file->state == GP_DRIVER_FILE_SOUND && file->real_path &&
            gp_contains(file->path, within) &&
            !gp_equal(evidence->driver.real_path, file->real_path) &&
            !is_makeshift_library(file->real_path))
            return file->path;
    }
    return NULL;
}

static const char *unshadow_fix(const gp_evidence *evidence, const char *hidden) {
    return gp_format(evidence->context,
                     "%s is loaded ahead of %s: remove it, or take its folder off the library "
                     "path (LD_LIBRARY_PATH, /etc/ld.so.conf.d)",
                     evidence->driver.path, hidden);
}

bool gp_cuda_rule_crashed(const gp_evidence *evidence, gp_verdict *verdict) {
    const char *path = evidence->driver.path;
    const char *windows = gp_cuda_own(evidence)->wsl ? library_behind(evidence, "/wsl/") : NULL;
    if (!gp_rule_crashed(evidence, verdict))
        return false;
    if (windows && path && !gp_contains(path, "/wsl/"))
        verdict->fix = unshadow_fix(evidence, windows);
    return true;
}

bool gp_cuda_rule_offered(const gp_evidence *evidence, gp_verdict *verdict) {
    size_t prohibited = 0;
    if (!gp_rule_offered(evidence, verdict))
        return false;
    verdict->fix = gp_or(verdict->fix, gp_cuda_fix_for_undriven_gpu(evidence));
    for (size_t i = 0; i < evidence->devices.count; i++)
        prohibited += gp_equal(evidence->devices.items[i].compute_mode, "prohibited");
    if (prohibited)
        verdict->reason =
            gp_format(evidence->context, "%s; the compute mode of %zu more is \"prohibited\"",
                      verdict->reason, prohibited);
    return true;
}

bool gp_cuda_rule_prohibited(const gp_evidence *evidence, gp_verdict *verdict) {
    return evidence->driver.devices.count &&
           gp_explain(verdict, "the compute mode of every GPU is \"prohibited\"",
                      "have an administrator run nvidia-smi --compute-mode=DEFAULT, or ask the "
                      "scheduler for a GPU");
}

/* Docker Desktop's containers may show nothing but the driver's store, without WSL's own folder. */
static bool is_in_container(const gp_evidence *evidence) {
    const gp_cuda_evidence *own = gp_cuda_own(evidence);
    return evidence->survey->container ||
           (own->wsl && !gp_contains(own->wsl_driver, GP_WSL_FOLDER));
}

bool gp_cuda_rule_no_library(const gp_evidence *evidence, gp_verdict *verdict) {
    if (!gp_rule_no_library(evidence, verdict))
        return false;
    const gp_cuda_evidence *own = gp_cuda_own(evidence);
    const char *fix = "install the NVIDIA driver with its CUDA library; a toolkit does not hold it";
    if (own->wsl)
        fix = "update the NVIDIA driver in Windows, then run wsl --shutdown";
    else if (own->tegra)
        fix = "install JetPack's nvidia-l4t-cuda package";
    if (own->container_has_nvml)
        fix = "the container has a part of the driver, but not CUDA's: add compute to its driver "
              "capabilities, as with docker run -e NVIDIA_DRIVER_CAPABILITIES=compute,utility, or "
              "in the capabilities of its Compose file";
    else if (is_in_container(evidence))
        fix = GP_CUDA_CONTAINER_FIX "; " GP_CUDA_IMAGE_FIX;
    /* docker build leaves no mark. It shows the host's kernel driver, but none of its nodes. */
    else if (!own->wsl && !evidence->survey->windows && !evidence->nodes.count)
        fix = gp_format(evidence->context,
                        GP_CUDA_IMAGE_FIX "; to run on the GPU, " GP_CUDA_CONTAINER_FIX
                                          "; outside a container, %s",
                        fix);
    return gp_explain(verdict, verdict->reason, fix);
}

bool gp_cuda_rule_broken_library(const gp_evidence *evidence, gp_verdict *verdict) {
    const char *hidden = evidence->driver.path ? library_behind(evidence, "") : NULL;
    return gp_rule_broken_library(evidence, verdict) &&
           gp_explain(verdict, verdict->reason, hidden ? unshadow_fix(evidence, hidden) : NULL);
}

bool gp_cuda_rule_stub(const gp_evidence *evidence, gp_verdict *verdict) {
    if (evidence->driver.error_code != GP_CUDA_ERROR_STUB_LIBRARY)
        return false;
    const char *hidden = library_behind(evidence, "");
    return gp_explain(verdict,
                      gp_format(evidence->context,
                                "%s, which is the toolkit's stub: it serves only for linking",
                                gp_failure_text(evidence)),
                      hidden ? unshadow_fix(evidence, hidden)
                             : "take the stub off the library path (LD_LIBRARY_PATH, "
                               "/etc/ld.so.conf.d), and install or mount the real driver");
}

/* The library's file is named after its version, as in libcuda.so.580.82.07. */
static const char *library_version_text(const gp_evidence *evidence) {
    const gp_driver_answer *driver = &evidence->driver;
    const char *version = gp_path_name(gp_or(driver->real_path, ""));
    gp_text text = gp_text_new(evidence->context);
    if (gp_skip(&version, "libcuda.so.") && strspn(version, GP_DIGITS) >= 3)
        gp_text_format(&text, "version %s", version);
    if (driver->version != GP_UNKNOWN)
        gp_text_join(
            &text, " ",
            gp_format(text.context, "for CUDA %s", gp_version_text(text.context, driver->version)));
    return text.length ? text.data : "of unknown version";
}

bool gp_cuda_rule_mismatch(const gp_evidence *evidence, gp_verdict *verdict) {
    int64_t code = evidence->driver.error_code;
    bool compat = code == GP_CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE;
    if (!compat && code != GP_CUDA_ERROR_SYSTEM_DRIVER_MISMATCH)
        return false;
    const char *hidden = library_behind(evidence, "");
    /* A GeForce gives 804 for any library that is newer than its kernel module. */
    compat = compat && is_makeshift_library(evidence->driver.real_path);
    const char *fix = compat
                          ? "this GPU does not support a forward-compatibility (compat) library: "
                            "use the host's own libcuda, or upgrade the host's driver"
                          : "reboot if the driver was just upgraded; else remove the stale or "
                            "compat copy of libcuda";
    if (hidden)
        fix = gp_format(evidence->context, "%s; or %s", unshadow_fix(evidence, hidden),
                        compat ? "upgrade the host's driver, so that no compat library is needed"
                               : "reboot if the driver was just upgraded");
    return gp_explain(verdict,
                      gp_format(evidence->context,
                                "%s: the library is %s, and the kernel module's version is %s",
                                gp_failure_text(evidence), library_version_text(evidence),
                                gp_or(evidence->kernel_version, "unknown")),
                      fix);
}

bool gp_cuda_rule_shadowed_on_wsl(const gp_evidence *evidence, gp_verdict *verdict) {
    if (!gp_cuda_own(evidence)->wsl_driver ||
        gp_contains(evidence->driver.real_path, "/usr/lib/wsl/"))
        return false;
    const char *windows = library_behind(evidence, "/usr/lib/wsl/");
    return windows &&
           gp_explain(verdict,
                      gp_format(evidence->context, "%s, a Linux driver, which cannot work on WSL",
                                gp_failure_text(evidence)),
                      unshadow_fix(evidence, windows));
}

static const char *fix_for_error(const gp_evidence *evidence) {
    if (evidence->driver.error_code == GP_CUDA_ERROR_NOT_FOUND && gp_cuda_own(evidence)->wsl &&
        is_in_container(evidence))
        return "update Docker Desktop, or NVIDIA's container toolkit, and create the container "
               "again: an old one does not mount all that a new Windows driver needs";
    switch (evidence->driver.error_code) {
    case GP_CUDA_ERROR_OUT_OF_MEMORY:
        return "the driver could not reserve address space: lift ulimit -v, or, under "
               "AddressSanitizer, set ASAN_OPTIONS=protect_shadow_gap=0";
    case GP_CUDA_ERROR_NOT_INITIALIZED:
        return "do not fork after CUDA has started; else try nvidia_uvm's option uvm_disable_hmm=1";
    case GP_CUDA_ERROR_DEVICE_NOT_LICENSED:
        return "this virtual GPU needs a licence: check nvidia-gridd";
    case GP_CUDA_ERROR_OPERATING_SYSTEM:
        return "let the sandbox allow /dev/nvidia-uvm-tools, memfd_create and writes under /proc";
    case GP_CUDA_ERROR_SYSTEM_NOT_READY:
        return gp_format(evidence->context,
                         "start Fabric Manager (systemctl start nvidia-fabricmanager), which %s; "
                         "its version must be the driver's, %s",
                         gp_cuda_own(evidence)->nvswitch ? "this host's NVSwitches need"
                                                         : "NVSwitch hosts need",
                         gp_or(evidence->kernel_version, "as nvidia-smi shows it"));
    case GP_CUDA_ERROR_MPS_CONNECTION_FAILED:
    case GP_CUDA_ERROR_MPS_RPC_FAILURE:
    case GP_CUDA_ERROR_MPS_SERVER_NOT_READY:
        return "restart nvidia-cuda-mps-control, or unset CUDA_MPS_PIPE_DIRECTORY";
    case GP_CUDA_ERROR_UNKNOWN:
        return "nvidia_uvm may be stuck, as after a suspend: rmmod nvidia_uvm, then "
               "nvidia-modprobe -u -c 0; else reboot";
    default:
        return gp_cuda_own(evidence)->wsl
                   ? "update the NVIDIA driver in Windows, then run wsl --shutdown"
                   : "see what nvidia-smi says (a GPU in MIG mode needs an instance), "
                     "and look for NVRM lines in dmesg";
    }
}

bool gp_cuda_rule_other_error(const gp_evidence *evidence, gp_verdict *verdict) {
    return gp_explain(verdict, gp_failure_text(evidence), fix_for_error(evidence));
}

/* Windows lists no hardware for us, and the other rules' fixes speak of Linux. */

const char *gp_cuda_fix_on_windows(const gp_verdict *verdict) {
    switch (verdict->status) {
    case GP_TIMEOUT:
        return "if it is only slow, raise GPUPROBE_TIMEOUT; else restart Windows";
    case GP_NO_DRIVER:
        return "install the NVIDIA driver";
    case GP_DRIVER_MISMATCH:
        return "restart Windows if the driver was just updated; else reinstall the NVIDIA driver";
    case GP_CRASHED:
    case GP_DRIVER_STUB:
    case GP_DRIVER_ERROR:
        return "see what nvidia-smi and Device Manager say; else reinstall the NVIDIA driver";
    default:
        return verdict->fix;
    }
}
