/* How AMD's GPUs are found and judged. */
#include "backends/hip/detect.h"

#include "detect/system_files.h"

enum { AMD_ES1000_ID = 0x515e }; /* The console of older servers. */

static const gp_rule_row hip_rules[] = {
    {GP_NOT_PROBED, "no child process", gp_rule_not_started, NULL},
    {GP_TIMEOUT, "the deadline passed", gp_rule_timed_out,
     "if it is only slow, raise GPUPROBE_TIMEOUT; else look for amdgpu lines in dmesg, and reboot"},
    /* Before the next, since an old runtime crashes on a topology that it cannot read. */
    {GP_NO_ACCESS, "a cgroup denies every GPU", gp_hip_rule_all_denied, NULL},
    {GP_CRASHED, "the child died", gp_rule_crashed,
     "try without LD_PRELOAD and /etc/ld.so.preload; else reinstall ROCm"},
    {GP_USABLE, "the runtime offers a device", gp_hip_rule_offered, NULL},
    {GP_NO_GPU, "no sign of AMD hardware", gp_hip_rule_no_hardware, NULL},
    {GP_HIDDEN, "HIP's list starts with no GPU", gp_hip_rule_hidden_by_list, NULL},
    {GP_PASSTHROUGH, "every GPU is kept for a guest", gp_rule_passthrough, NULL},
    {GP_NO_DRIVER, "KFD has no GPU", gp_hip_rule_no_kernel_driver, NULL},
    {GP_NO_DRIVER, "no library", gp_hip_rule_no_library,
     "install ROCm's runtime (hsa-rocr, or Debian's libhsa-runtime64-1), or set ROCM_PATH"},
    {GP_DRIVER_ERROR, "the library is broken", gp_rule_broken_library, "reinstall ROCm"},
    {GP_NO_ACCESS, "/dev/kfd is absent or closed", gp_hip_rule_no_kfd_access, NULL},
    {GP_NO_ACCESS, "a render node is absent or closed", gp_hip_rule_no_render_access, NULL},
    {GP_DRIVER_ERROR, "the override is malformed", gp_hip_rule_malformed_override, NULL},
    {GP_HIDDEN, "the runtime's list starts with no GPU", gp_hip_rule_hidden_by_filter,
     "unset " GP_HSA_FILTER ", or set it to indices or UUIDs from rocminfo; under a scheduler, ask "
     "for a GPU"},
    {GP_DRIVER_ERROR, "the override names no chip", gp_hip_rule_unknown_override, NULL},
    {GP_DRIVER_MISMATCH, "the runtime is older than the GPU", gp_hip_rule_old_runtime, NULL},
    {GP_DRIVER_ERROR, "any other failure", gp_rule_other_error,
     "see what rocminfo says, and look for amdgpu lines in dmesg"},
};

static void add_runtime_in(gp_context *context, const gp_settings *settings, gp_driver_files *files,
                           const char *root) {
    if (!root || !gp_path_is_absolute(root))
        return;
    const char *path = gp_format(context, "%s/lib/" GP_HSA_LIBRARY, root);
    gp_driver_files_add(context, files, gp_system_path(context, settings, path), true);
}

/* AMD's packages are often off the loader's path, and programs find them by their RUNPATH. */
static void search_chosen_rocm(gp_context *context, const gp_settings *settings,
                               gp_driver_files *files) {
    add_runtime_in(context, settings, files,
                   gp_or(settings->driver_root,
                         gp_or(gp_own_variable("ROCM_PATH"), gp_own_variable("HIP_PATH"))));
    add_runtime_in(context, settings, files, "/opt/rocm");
}

static void search_other_rocms(gp_context *context, const gp_settings *settings,
                               gp_driver_files *files) {
    gp_strings names = gp_system_list(context, settings, "/opt", "rocm-");
    gp_strings_sort_newest_first(&names);
    for (size_t i = 0; i < names.count; i++)
        add_runtime_in(context, settings, files, gp_path_join(context, "/opt", names.items[i]));
    add_runtime_in(context, settings, files, gp_own_variable("CONDA_PREFIX"));
}

static void recognise_amd(gp_sighting *sighting) {
    if (sighting->device_id == AMD_ES1000_ID)
        sighting->kind = "display";
    else if (gp_amd_id_is_integrated(sighting->device_id))
        sighting->kind = "integrated";
}

/* They are Instincts. The NPUs in AMD's processors have another vendor's id. */
static bool is_amd_instinct(const gp_sighting *sighting) {
    return sighting->vendor_id == GP_AMD_ID;
}

static const char *architecture_for_hip(gp_context *context, const gp_device *device) {
    return gp_gfx_of_pci_id(context, device->device_id);
}

/* Partitions come and go, and a cgroup may deny nodes, without a change on PCI. */
static void stamp_for_hip(const gp_evidence *evidence, gp_text *print) {
    const gp_hip_evidence *own = evidence->own;
    gp_text_format(print, "kfd %zu %zu\n", own->count, own->denied);
}

const gp_detector *gp_hip_detector(void) {
    static const char *const lists[] = {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", NULL};
    static const char *const prefixes[] = {"HSA_", "ROCR_", "HIP_VISIBLE_", "CUDA_VISIBLE_", NULL};
    static const gp_detector detector = {
        .driver = {"hsa", GP_UNLESS_WINDOWS(GP_HSA_LIBRARY), "ask-hsa-1", search_chosen_rocm,
                   search_other_rocms, gp_hip_query, gp_hip_name_of_error, true},
        .rules = hip_rules,
        .index_key = "hip_index",
        .list_variables = lists,
        .filter_variable = GP_HSA_FILTER,
        .variable_prefixes = prefixes,
        .recognise = recognise_amd,
        .accelerator_is_gpu = is_amd_instinct,
        .architecture_of = architecture_for_hip,
        .gather = gp_hip_gather,
        .stamp = stamp_for_hip,
        .offers = gp_hip_offers,
    };
    return &detector;
}
