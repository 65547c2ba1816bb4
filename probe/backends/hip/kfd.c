/* What is known of AMD's GPUs without their runtime: from their ids, and from the kernel. */
#include "backends/hip/detect.h"

#include "base/number.h"
#include "detect/system_files.h"

#include <string.h>

typedef struct {
    int first, last;
    int version; /* As KFD writes it. */
    bool integrated;
} amd_id_block;

/* From Vega on, the first that ROCm still builds for. The first row that holds an id decides, and
 * a version of 0 marks an id on which the sources differ. docs/architecture.md credits them. */
/* clang-format off */
static const amd_id_block amd_id_blocks[] = {
    {0x73a8, 0x73a8, 0, false},      {0x73c4, 0x73c8, 110001, false},
    {0x74a0, 0x74a0, 90402, true},                                    /* MI300A */
    {0x6860, 0x687f, 90000, false},  {0x69a0, 0x69af, 90004, false},  /* Vega */
    {0x66a0, 0x66af, 90006, false},  {0x7388, 0x7390, 90008, false},  /* MI50, MI100 */
    {0x7408, 0x7410, 90010, false},  {0x74a0, 0x74bd, 90402, false},  /* MI200, MI300 */
    {0x75a0, 0x75a8, 90500, false},  {0x75b0, 0x75b3, 90500, false},  /* MI350 */
    {0x7310, 0x731f, 100100, false}, {0x7360, 0x7362, 100101, false}, /* RDNA 1 */
    {0x7340, 0x734f, 100102, false},
    {0x73a0, 0x73bf, 100300, false}, {0x73c0, 0x73df, 100301, false}, /* RDNA 2 */
    {0x73e0, 0x73ef, 100302, false}, {0x73ff, 0x73ff, 100302, false},
    {0x7420, 0x743f, 100304, false},
    {0x7448, 0x745e, 110000, false}, {0x7460, 0x747e, 110001, false}, /* RDNA 3 */
    {0x7480, 0x749f, 110002, false}, {0x73f0, 0x73f0, 110002, false},
    {0x7590, 0x7590, 120000, false}, {0x7550, 0x7551, 120001, false}, /* RDNA 4 */
    {0x15d8, 0x15d9, 90002, true},   {0x15dd, 0x15dd, 90002, true},   /* Ryzen, with Vega */
    {0x15e7, 0x15e7, 90012, true},   {0x1636, 0x1638, 90012, true},   {0x164c, 0x164c, 90012, true},
    {0x163f, 0x163f, 100303, true},  {0x164d, 0x164d, 100305, true},  /* with RDNA 2 */
    {0x1681, 0x1681, 100305, true},  {0x164e, 0x164e, 100306, true},
    {0x13c0, 0x13c0, 100306, true},  {0x1506, 0x1506, 100306, true},   {0x1435, 0x1435, 100303, true},
    {0x15bf, 0x15bf, 110003, true},  {0x15c8, 0x15c8, 110003, true},  /* with RDNA 3 */
    {0x1900, 0x1901, 110003, true},  {0x150e, 0x150e, 110500, true},
    {0x1586, 0x1586, 110501, true},  {0x1114, 0x1114, 110502, true},
    {0x1902, 0x1902, 110503, true},
};
/* clang-format on */

static amd_id_block block_of_amd_id(int64_t device_id) {
    for (size_t i = 0; i < GP_COUNT(amd_id_blocks); i++)
        if (device_id >= amd_id_blocks[i].first && device_id <= amd_id_blocks[i].last)
            return amd_id_blocks[i];
    return (amd_id_block){0, 0, 0, false};
}

const char *gp_gfx_of_pci_id(gp_context *context, int64_t device_id) {
    return gp_gfx_of_target_version(context, block_of_amd_id(device_id).version);
}

const char *gp_kind_of_amd_id(int64_t device_id) {
    amd_id_block block = block_of_amd_id(device_id);
    if (!block.first)
        return NULL;
    return block.integrated ? "integrated" : "discrete";
}

static const char *gfx_name(gp_context *context, int64_t major, int64_t minor, int64_t step) {
    /* These are the runtime's own limits. */
    if (major < 0 || major > 63 || minor < 0 || minor > 255 || step < 0 || step > 255)
        return NULL;
    return gp_format(context, "gfx%d%d%x", (int)major, (int)minor, (unsigned)step);
}

const char *gp_gfx_of_target_version(gp_context *context, int64_t version) {
    return version < 10000 ? NULL
                           : gfx_name(context, version / 10000, version / 100 % 100, version % 100);
}

const char *gp_gfx_of_override(gp_context *context, const char *text) {
    if (!text)
        return NULL;
    int64_t major = gp_read_digits(&text, 10, 9);
    int64_t minor = gp_skip(&text, ".") ? gp_read_digits(&text, 10, 9) : GP_UNKNOWN;
    int64_t step = gp_skip(&text, ".") ? gp_parse_decimal(text) : GP_UNKNOWN;
    return gfx_name(context, major, minor, step);
}

/* What the kernel shows of AMD's GPUs, and the variables that change the runtime's view of them. */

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

/* Returns "NAME=value" if the variable names an architecture, else NULL. */
static const char *read_override(const gp_evidence *evidence, const char *variable) {
    gp_context *context = evidence->context;
    gp_hip_evidence *own = evidence->own;
    const char *value = gp_system_variable(context, evidence->settings, variable);
    bool is_sound = gp_gfx_of_override(context, value) != NULL;
    if (value && (!own->override || !is_sound)) {
        own->override_variable = variable;
        own->override = value;
    }
    return is_sound ? gp_format(context, "%s=%s", variable, value) : NULL;
}

/* Under an override the runtime loads only the code that it names, so that is what to build. */
static void apply_override(gp_context *context, gp_sighting *seen, const char *chip,
                           const char *override) {
    seen->override = override;
    seen->real_architecture = override ? chip : NULL;
    seen->architecture = override ? gp_gfx_of_override(context, strchr(override, '=') + 1) : chip;
}

/* `number` is the one that the runtime would give it. Returns whether this process may open it. */
static bool read_kfd_gpu(gp_evidence *evidence, gp_hip_evidence *own, int64_t number,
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
                                kfd_property(context, properties, "drm_render_minor ")),
                      GP_UNKNOWN};
    if (gp_equal(gpu.chip, "gfx1151") && gpu.address != GP_UNKNOWN)
        gpu.reserved_memory = gp_parse_decimal(
            gp_system_text(context, evidence->settings,
                           gp_format(context, "/sys/bus/pci/devices/%s/mem_info_vram_total",
                                     gp_pci_address_text(context, gpu.address))));
    GP_APPEND(context, own, gpu);
    gp_log(context, "kfd: node %" PRId64 " is %s, with %s", number, gp_or(gpu.chip, "unknown"),
           gpu.render_node);
    gp_nodes_add(context, evidence->settings, &evidence->nodes, gpu.render_node);

    gp_sighting seen = gp_sighting_new("kfd", gpu.address);
    seen.vendor_id = GP_AMD_ID;
    seen.device_id = id > 0 && id <= 0xffff ? id : GP_UNKNOWN;
    seen.kernel_driver = "amdgpu";
    const gp_node *node = gp_nodes_find(&evidence->nodes, gpu.render_node);
    bool is_open = node && node->open_to_us;
    const char *its_own =
        is_open ? read_override(evidence, gp_format(context, GP_HSA_OVERRIDE "_%" PRId64, number))
                : NULL;
    apply_override(context, &seen, gpu.chip, gp_or(its_own, own->common_override));
    GP_APPEND(context, &evidence->sightings, seen);
    return is_open;
}

static void override_gpus_outside_kfd(gp_evidence *evidence, const char *override) {
    gp_sightings *shared = &evidence->survey->sightings;
    for (size_t i = 0; override && i < shared->count; i++) {
        gp_sighting *seen = &shared->items[i];
        if (seen->vendor_id == GP_AMD_ID &&
            !gp_sighting_at(&evidence->sightings, GP_AMD_ID, seen->address))
            apply_override(evidence->context, seen,
                           gp_gfx_of_pci_id(evidence->context, seen->device_id), override);
    }
}

void gp_hip_gather(gp_evidence *evidence) {
    gp_context *context = evidence->context;
    const gp_settings *settings = evidence->settings;
    gp_hip_evidence *own = gp_allocate(context, 1, sizeof *own);
    evidence->own = own;
    own->filter = gp_system_variable(context, settings, GP_HSA_FILTER);
    own->cuda_list = gp_system_variable(context, settings, "CUDA_VISIBLE_DEVICES");
    own->common_override = read_override(evidence, GP_HSA_OVERRIDE);
    gp_nodes_add(context, settings, &evidence->nodes, "/dev/kfd");

    gp_strings names = gp_system_list(context, settings, KFD_NODES, "");
    gp_strings_sort_newest_first(&names);
    int64_t opened = 0;
    for (size_t i = names.count; i-- > 0 && own->count < GP_MAX_DEVICES;) {
        if (gp_parse_decimal(names.items[i]) == GP_UNKNOWN)
            continue;
        const char *properties = gp_system_lines(
            context, settings, gp_format(context, KFD_NODES "/%s/properties", names.items[i]),
            KFD_KEYS);
        if (!properties)
            own->denied++;
        else if (kfd_property(context, properties, "simd_count ") > 0)
            opened += read_kfd_gpu(evidence, own, opened, properties);
        else /* A processor. */
            opened++;
    }
    override_gpus_outside_kfd(evidence, own->common_override);
}
