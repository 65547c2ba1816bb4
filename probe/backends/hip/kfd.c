/* What the kernel shows of AMD's GPUs, and the variables that change the runtime's view of them. */
#include "backends/hip/detect.h"

#include "base/number.h"
#include "sources/system_files.h"

#define KFD_NODES "/sys/devices/virtual/kfd/kfd/topology/nodes"
#define KFD_KEYS "simd_count |gfx_target_version |device_id |location_id |domain |drm_render_minor "

/* A partition's number is in the function's bits, so no PCI function has its address. */
int64_t gp_amd_card_address(const gp_evidence *evidence, int64_t address) {
    bool exists = gp_sighting_at(&evidence->survey->sightings, GP_AMD_ID, address) != NULL;
    return exists ? address : gp_pci_slot_of(address);
}

/* The label ends in a space, since one key may start as another does. */
static int64_t kfd_property(gp_context *context, const char *properties, const char *label) {
    return gp_parse_decimal(gp_labelled_value(context, properties, label));
}

/* Returns the architecture that the variable names, or NULL. */
static const char *read_override(const gp_evidence *evidence, gp_hip_evidence *own,
                                 const char *variable) {
    gp_context *context = evidence->context;
    const char *value = gp_system_variable(context, evidence->settings, variable);
    const char *architecture = gp_gfx_of_override(context, value);
    if (value && (!own->override || !architecture)) {
        own->override_variable = variable;
        own->override = value;
    }
    return architecture;
}

static void read_kfd_gpu(gp_evidence *evidence, gp_hip_evidence *own, int64_t number,
                         const char *properties) {
    gp_context *context = evidence->context;
    int64_t domain = kfd_property(context, properties, "domain ");
    int64_t place = kfd_property(context, properties, "location_id ");
    int64_t id = kfd_property(context, properties, "device_id ");
    int64_t address = place == GP_UNKNOWN ? GP_UNKNOWN
                                          : gp_pci_address(domain == GP_UNKNOWN ? 0 : domain,
                                                           place >> 8, place >> 3 & 31, place & 7);
    gp_kfd_gpu gpu = {gp_amd_card_address(evidence, address),
                      gp_or(gp_gfx_of_target_version(
                                context, kfd_property(context, properties, "gfx_target_version ")),
                            gp_gfx_of_pci_id(context, id)),
                      gp_format(context, "/dev/dri/renderD%" PRId64,
                                kfd_property(context, properties, "drm_render_minor "))};
    GP_APPEND(context, own, gpu);
    gp_log(context, "kfd: node %" PRId64 " is %s, with %s", number, gp_or(gpu.chip, "unknown"),
           gpu.render_node);
    gp_nodes_add(context, evidence->settings, &evidence->nodes, gpu.render_node);

    gp_sighting seen = gp_sighting_new("kfd", gpu.address);
    seen.vendor_id = GP_AMD_ID;
    seen.device_id = id > 0 && id <= 0xffff ? id : GP_UNKNOWN;
    seen.kernel_driver = "amdgpu";
    seen.architecture =
        gp_or(read_override(evidence, own, gp_format(context, GP_HSA_OVERRIDE "_%" PRId64, number)),
              gp_or(read_override(evidence, own, GP_HSA_OVERRIDE), gpu.chip));
    GP_APPEND(context, &evidence->sightings, seen);
}

/* Under an override the runtime loads only the code that it names, so that is what to build. */
static void override_gpus_outside_kfd(gp_evidence *evidence, const char *architecture) {
    gp_sightings *shared = &evidence->survey->sightings;
    for (size_t i = 0; i < shared->count; i++)
        if (shared->items[i].vendor_id == GP_AMD_ID &&
            !gp_sighting_at(&evidence->sightings, GP_AMD_ID, shared->items[i].address))
            shared->items[i].architecture = architecture;
}

void gp_hip_gather(gp_evidence *evidence) {
    gp_context *context = evidence->context;
    const gp_settings *settings = evidence->settings;
    gp_hip_evidence *own = gp_allocate(context, 1, sizeof *own);
    evidence->own = own;
    own->filter = gp_system_variable(context, settings, GP_HSA_FILTER);
    gp_nodes_add(context, settings, &evidence->nodes, "/dev/kfd");

    gp_strings names = gp_system_list(context, settings, KFD_NODES, "");
    for (size_t i = 0; i < names.count && own->count < GP_MAX_DEVICES; i++) {
        int64_t number = gp_parse_decimal(names.items[i]);
        if (number == GP_UNKNOWN)
            continue;
        const char *properties = gp_system_lines(
            context, settings, gp_format(context, KFD_NODES "/%s/properties", names.items[i]),
            KFD_KEYS);
        own->denied += !properties;
        if (kfd_property(context, properties, "simd_count ") > 0) /* The others are processors. */
            read_kfd_gpu(evidence, own, number, properties);
    }
    override_gpus_outside_kfd(evidence, read_override(evidence, own, GP_HSA_OVERRIDE));
}
