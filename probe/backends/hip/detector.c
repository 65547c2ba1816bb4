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
    {GP_DRIVER_MISMATCH, "it died under an override of another generation",
     gp_hip_rule_died_as_foreign, NULL},
    {GP_CRASHED, "the child died", gp_rule_crashed,
     "try without LD_PRELOAD and /etc/ld.so.preload; else reinstall ROCm"},
    {GP_DRIVER_MISMATCH, "a GPU passes for another generation", gp_hip_rule_offered_as_foreign,
     NULL},
    {GP_USABLE, "the runtime offers a device", gp_hip_rule_offered, NULL},
    {GP_NO_GPU, "no sign of AMD hardware", gp_hip_rule_no_hardware, NULL},
    {GP_HIDDEN, "HIP's list starts with no GPU", gp_hip_rule_hidden_by_list, NULL},
    {GP_PASSTHROUGH, "every GPU is kept for a guest", gp_rule_passthrough, NULL},
    {GP_NO_DRIVER, "every GPU is on radeon", gp_hip_rule_on_radeon,
     "ROCm needs a card of the Vega generation or later; for this one, build without HIP"},
    {GP_NO_DRIVER, "KFD has no GPU", gp_hip_rule_no_kernel_driver, NULL},
    {GP_NO_DRIVER, "no library", gp_hip_rule_no_library,
     "install ROCm's runtime (amdrocm-runtime, hsa-rocr, or Debian's libhsa-runtime64-1), or set "
     "ROCM_PATH"},
    {GP_DRIVER_ERROR, "the library is broken", gp_rule_broken_library, "reinstall ROCm"},
    {GP_NO_ACCESS, "/dev/kfd is absent or closed", gp_hip_rule_no_kfd_access, NULL},
    {GP_NO_ACCESS, "a render node is absent or closed", gp_hip_rule_no_render_access, NULL},
    {GP_DRIVER_ERROR, "the override is malformed", gp_hip_rule_malformed_override, NULL},
    {GP_HIDDEN, "the runtime's list starts with no GPU", gp_hip_rule_hidden_by_filter,
     "unset " GP_HSA_FILTER ", or set it to indices or UUIDs from rocminfo; under a scheduler, ask "
     "for a GPU"},
    {GP_DRIVER_MISMATCH, "the override is of another generation", gp_hip_rule_foreign_override,
     NULL},
    {GP_DRIVER_ERROR, "the override names no chip", gp_hip_rule_unknown_override, NULL},
    {GP_DRIVER_MISMATCH, "the runtime is older than the GPU", gp_hip_rule_old_runtime, NULL},
    {GP_DRIVER_ERROR, "any other failure", gp_rule_other_error,
     "see what rocminfo says, and look for amdgpu lines in dmesg"},
};

static void add_runtimes(gp_context *context, const gp_settings *settings, gp_driver_files *files,
                         bool spare) {
    gp_rocm_roots roots = gp_rocm_search(context, settings, &settings->toolkit);
    for (size_t i = 0; i < roots.count; i++) {
        const char *file = (roots.items[i].rank == GP_ROCM_SPARE) == spare
                               ? gp_rocm_runtime_in(context, gp_system_path(context, settings,
                                                                            roots.items[i].path))
                               : NULL;
        if (file)
            gp_driver_files_add(context, files, file, true);
    }
}

/* AMD's packages are often off the loader's path, and programs find them by their RUNPATH. */
static void search_chosen_rocm(gp_context *context, const gp_settings *settings,
                               gp_driver_files *files) {
    add_runtimes(context, settings, files, false);
}

static void search_other_rocms(gp_context *context, const gp_settings *settings,
                               gp_driver_files *files) {
    add_runtimes(context, settings, files, true);
}

static void recognise_amd(gp_sighting *sighting) {
    if (sighting->device_id == AMD_ES1000_ID)
        sighting->kind = "display";
    else
        sighting->kind = gp_kind_of_amd_id(sighting->device_id);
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
