/* What the files that detect AMD's GPUs share. */
#ifndef GP_BACKENDS_HIP_DETECT_H
#define GP_BACKENDS_HIP_DETECT_H

#include "backends/hip/hsa_api.h"
#include "backends/hip/rocm.h"
#include "detect/rules.h"

#define GP_AMD_ID 0x1002
#define GP_HSA_FILTER "ROCR_VISIBLE_DEVICES"
#define GP_HSA_OVERRIDE "HSA_OVERRIDE_GFX_VERSION"

/* A GPU, or a partition of one, in the topology of KFD, the kernel's compute driver. */
typedef struct {
    int64_t address;
    const char *chip; /* Its real architecture, whatever an override says. It may be NULL. */
    const char *render_node;
    int64_t reserved_memory; /* What the firmware sets aside for a Strix Halo; else GP_UNKNOWN. */
} gp_kfd_gpu;

typedef struct {
    gp_kfd_gpu *items;
    size_t count;
    size_t denied; /* Nodes that are listed and cannot be read, as under a device cgroup. */
    const char *filter, *cuda_list;
    const char *override_variable, *override; /* One that is set: a malformed one, if any is. */
    const char *common_override;              /* "NAME=value", of a sound one for all GPUs. */
} gp_hip_evidence;

GP_INTERNAL const gp_detector *gp_hip_detector(void);

GP_INTERNAL const char *gp_gfx_of_pci_id(gp_context *context, int64_t device_id);
/* "integrated", "discrete", or NULL for an id that is not known. */
GP_INTERNAL const char *gp_kind_of_amd_id(int64_t device_id);
/* "gfx90a" for KFD's 90010, or for the override "9.0.10". NULL if it is neither. */
GP_INTERNAL const char *gp_gfx_of_target_version(gp_context *context, int64_t version);
GP_INTERNAL const char *gp_gfx_of_override(gp_context *context, const char *text);

GP_INTERNAL void gp_hip_gather(gp_evidence *evidence);
/* The address of the card that a GPU or a partition with this address is on. */
GP_INTERNAL int64_t gp_amd_card_address(const gp_evidence *evidence, int64_t address);

/* query.c asks the runtime, and applies HIP's own list of visible devices. */
GP_INTERNAL void gp_hip_query(gp_driver_session *session);
GP_INTERNAL const char *gp_hip_name_of_error(int64_t code);
/* The variable that this release of HIP obeys, and its list. The list is NULL if there is none. */
GP_INTERNAL gp_record gp_hip_visible_list(const gp_evidence *evidence);
GP_INTERNAL gp_gpu_offers gp_hip_offers(const gp_evidence *evidence);

/* rules.c */
GP_INTERNAL gp_rule gp_hip_rule_all_denied, gp_hip_rule_offered, gp_hip_rule_no_hardware,
    gp_hip_rule_hidden_by_list, gp_hip_rule_no_kernel_driver, gp_hip_rule_no_library,
    gp_hip_rule_no_kfd_access, gp_hip_rule_no_render_access, gp_hip_rule_malformed_override,
    gp_hip_rule_hidden_by_filter, gp_hip_rule_unknown_override, gp_hip_rule_old_runtime,
    gp_hip_rule_on_radeon, gp_hip_rule_offered_as_foreign, gp_hip_rule_died_as_foreign,
    gp_hip_rule_foreign_override;

#endif
