/* How NVIDIA's GPUs are found and judged. */
#include "backends/cuda/detect/detect.h"

#include "detect/system_files.h"

/* The driver is the authority; the rest explains its failure. */
static const gp_rule_row cuda_rules[] = {
    {GP_NOT_PROBED, "no child process", gp_rule_not_started, NULL},
    {GP_TIMEOUT, "the deadline passed", gp_rule_timed_out,
     "if it is only slow, raise GPUPROBE_TIMEOUT or run nvidia-persistenced; else look for NVRM or "
     "Xid lines in dmesg, and reload the driver or reboot"},
    {GP_CRASHED, "the child died", gp_cuda_rule_crashed,
     "try without LD_PRELOAD and /etc/ld.so.preload; else reinstall the NVIDIA driver"},
    {GP_USABLE, "the test kernel ran", gp_cuda_rule_launched, NULL},
    {GP_USABLE, "the driver offers a device", gp_cuda_rule_offered, NULL},
    {GP_TIMEOUT, "the test kernel hung", gp_cuda_rule_launch_timed_out, NULL},
    {GP_CRASHED, "the test kernel ended the child", gp_cuda_rule_launch_crashed, NULL},
    {GP_NO_ACCESS, "the GPU is busy or full", gp_cuda_rule_launch_found_no_room, NULL},
    {GP_DRIVER_ERROR, "the test kernel failed", gp_cuda_rule_launch_failed, NULL},
    {GP_NO_ACCESS, "every device is prohibited", gp_cuda_rule_prohibited, NULL},
    {GP_NO_GPU, "no sign of NVIDIA hardware", gp_cuda_rule_no_hardware, NULL},
    {GP_PASSTHROUGH, "every GPU is kept for a guest", gp_rule_passthrough, NULL},
    {GP_NO_DRIVER, "no GPU is bound to nvidia", gp_cuda_rule_no_kernel_driver, NULL},
    {GP_NO_DRIVER, "no library", gp_cuda_rule_no_library, NULL},
    {GP_DRIVER_ERROR, "the library is broken", gp_cuda_rule_broken_library,
     "reinstall the NVIDIA driver"},
    {GP_DRIVER_STUB, "the library is a stub", gp_cuda_rule_stub, NULL},
    {GP_DRIVER_MISMATCH, "library and module differ", gp_cuda_rule_mismatch, NULL},
    {GP_HIDDEN, "the visible list starts with no GPU", gp_cuda_rule_plainly_hidden, NULL},
    {GP_DRIVER_ERROR, "a Linux library on WSL", gp_cuda_rule_shadowed_on_wsl, NULL},
    {GP_DRIVER_ERROR, "the kernel module does not fit", gp_cuda_rule_unfit_module, NULL},
    {GP_NO_ACCESS, "a device node is closed", gp_cuda_rule_closed_node, NULL},
    {GP_NO_ACCESS, "a device node is absent", gp_cuda_rule_absent_node, NULL},
    {GP_HIDDEN, "the visible list matches no GPU", gp_cuda_rule_probably_hidden, NULL},
    {GP_DRIVER_ERROR, "nvidia_uvm is missing", gp_cuda_rule_no_uvm, NULL},
    {GP_DRIVER_ERROR, "any other failure", gp_cuda_rule_other_error, NULL},
};

/* Never a toolkit's stubs or compat folder: those load, but cannot be trusted to fit the host. */
static void search_nvidia_folders(gp_context *context, const gp_settings *settings,
                                  gp_driver_files *files) {
    static const struct {
        const char *path;
        bool loader_looks_here; /* As a rule. Used under a sysroot, where no loader can be asked. */
    } folders[] = {
        {"/usr/lib/x86_64-linux-gnu/nvidia/current", true},
        {"/usr/lib/aarch64-linux-gnu/nvidia/current", true},
        {"/usr/lib/powerpc64le-linux-gnu/nvidia/current", true},
        {"/usr/lib64/nvidia", true},
        {"/usr/lib/aarch64-linux-gnu/nvidia", true},
        {"/usr/lib/aarch64-linux-gnu/tegra", true},
        {"/usr/local/nvidia/lib64", false},
    };
    for (size_t i = 0; i < GP_COUNT(folders); i++)
        gp_driver_files_add(context, files,
                            gp_path_join(context,
                                         gp_system_path(context, settings, folders[i].path),
                                         GP_CUDA_LIBRARY),
                            *settings->sysroot && folders[i].loader_looks_here);
    gp_strings stores = gp_wsl_driver_stores(context, settings);
    for (size_t i = 0; i < stores.count; i++)
        gp_driver_files_add(
            context, files,
            gp_system_path(context, settings,
                           gp_path_join(context, stores.items[i], "libcuda.so.1.1")),
            false);
}

static void gather_for_cuda(gp_evidence *evidence) {
    static gp_cuda_source *const sources[] = {gp_cuda_read_procfs,    gp_cuda_read_wsl,
                                              gp_cuda_read_tegra,     gp_cuda_read_nodes,
                                              gp_cuda_read_container, gp_cuda_read_page_cache};
    gp_cuda_evidence *own = gp_allocate(evidence->context, 1, sizeof *own);
    for (size_t i = 0; i < GP_COUNT(sources); i++)
        sources[i](evidence, own);
    const gp_sightings *shared = &evidence->survey->sightings;
    for (size_t i = 0; i < shared->count; i++)
        own->nvswitch = own->nvswitch || (shared->items[i].vendor_id == GP_NVIDIA_ID &&
                                          shared->items[i].pci_class >> 8 == GP_PCI_OTHER_BRIDGE);
    evidence->own = own;
}

static bool look_further_for_cuda(gp_evidence *evidence, int64_t timeout_ms) {
    /* Reading procfs' details talks to the GPU, with no deadline: not after the driver hung. */
    bool wants_names = !evidence->driver.devices.count && evidence->driver.finished;
    if (wants_names)
        gp_cuda_read_procfs_names(evidence);
    if (gp_own_gpu_count(evidence))
        return wants_names;
    if (!evidence->slow_answer)
        evidence->slow_answer = gp_smi_ask(evidence, timeout_ms);
    gp_read_smi_rows(evidence, evidence->slow_answer);
    return true;
}

static void stamp_for_cuda(const gp_evidence *evidence, gp_text *print) {
    gp_text_format(print, "uvm %d\n", gp_cuda_own(evidence)->uvm_loaded);
    gp_record_write(print, "smi",
                    gp_file_stamp(evidence->context, gp_or(gp_smi_program(evidence), "")));
}

static void recognise_nvidia(gp_sighting *sighting) {
    if (sighting->capability == GP_UNKNOWN)
        sighting->capability = gp_capability_of_pci_id(sighting->device_id);
    bool integrated = gp_capability_is_tegra(sighting->capability) || sighting->capability == 121;
    sighting->kind = gp_or(sighting->kind, integrated ? "integrated" : "discrete");
}

static bool is_known_nvidia_chip(const gp_sighting *sighting) {
    return gp_capability_of_pci_id(sighting->device_id) != GP_UNKNOWN;
}

static const char *architecture_for_cuda(gp_context *context, const gp_device *device) {
    return device->capability == GP_UNKNOWN ? NULL
                                            : gp_format(context, "sm_%" PRId64, device->capability);
}

const gp_detector *gp_cuda_detector(void) {
    static const char *const lists[] = {"CUDA_VISIBLE_DEVICES", NULL};
    static const char *const prefixes[] = {"CUDA_", "NVIDIA_", NULL};
    static const gp_detector detector = {
        .driver = {"cuda", GP_CUDA_LIBRARY, "ask-driver-1", NULL, search_nvidia_folders,
                   gp_cuda_query, gp_cuda_name_of_error, false},
        .rules = cuda_rules,
        .index_key = "cuda_index",
        .has_capabilities = true,
        .can_launch = true,
        .works_unseen = true,
        .loads_modules = true,
        .takes_overrides = true,
        .numbers_devices = true,
        .list_variables = lists,
        .order_variable = "CUDA_DEVICE_ORDER",
        .variable_prefixes = prefixes,
        .recognise = recognise_nvidia,
        .accelerator_is_gpu = is_known_nvidia_chip,
        .architecture_of = architecture_for_cuda,
        .gather = gather_for_cuda,
        .look_further = look_further_for_cuda,
        .stamp = stamp_for_cuda,
        .offers = gp_cuda_offers,
        .hint_of_gpu = gp_cuda_hint_of_gpu,
        .fix_on_windows = gp_cuda_fix_on_windows,
    };
    return &detector;
}
