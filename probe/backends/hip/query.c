/* The conversation with AMD's HSA runtime, and its GPUs as HIP sees them. */
#include "backends/hip/detect.h"

#include "base/number.h"
#include "os/files.h"

#include <string.h>

typedef struct {
    gp_driver_session *session;
    gp_hsa_get_info *agent_info, *pool_info, *isa_info;
    gp_hsa_iterate_parts *iterate_pools, *iterate_isas;
    struct {
        gp_hsa_handle *items;
        size_t count;
    } gpus;
    size_t memory; /* Of the largest pool so far: a GPU shows the same memory through several. */
    char isas[GP_NAME_SIZE];
} hsa_calls;

const char *gp_hip_name_of_error(int64_t code) {
#define HSA_ERROR_CASE(name, value)                                                                \
    case value:                                                                                    \
        return "HSA_" #name;
    switch (code) {
        GP_HSA_ERRORS(HSA_ERROR_CASE)
    default:
        return NULL;
    }
}

/* 0 if the runtime cannot say. */
static int64_t agent_number(const hsa_calls *hsa, gp_hsa_handle agent, int attribute) {
    uint32_t value = 0;
    return hsa->agent_info(agent, attribute, &value) ? 0 : value;
}

static void say_agent_text(const hsa_calls *hsa, gp_hsa_handle agent, int attribute,
                           const char *key) {
    char text[GP_HSA_TEXT_SIZE + 1] = "";
    if (!hsa->agent_info(agent, attribute, text))
        gp_driver_say(hsa->session, key, text);
}

static int count_agent(gp_hsa_handle agent, void *data) {
    hsa_calls *hsa = data;
    if (hsa->gpus.count < GP_MAX_DEVICES &&
        agent_number(hsa, agent, GP_HSA_AGENT_INFO_DEVICE) == GP_HSA_DEVICE_TYPE_GPU)
        hsa->gpus.items[hsa->gpus.count++] = agent;
    return 0;
}

static int measure_pool(gp_hsa_handle pool, void *data) {
    hsa_calls *hsa = data;
    uint32_t segment = 0;
    size_t size = 0;
    if (!hsa->pool_info(pool, GP_HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment) &&
        segment == GP_HSA_AMD_SEGMENT_GLOBAL &&
        !hsa->pool_info(pool, GP_HSA_AMD_MEMORY_POOL_INFO_SIZE, &size) && size > hsa->memory)
        hsa->memory = size;
    return 0;
}

/* Such as "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-", of which the triple says nothing. */
static int name_isa(gp_hsa_handle isa, void *data) {
    hsa_calls *hsa = data;
    char name[GP_NAME_SIZE] = "";
    const char *rest = name;
    uint32_t length = 0;
    size_t used = strlen(hsa->isas);
    if (!hsa->isa_info(isa, GP_HSA_ISA_INFO_NAME_LENGTH, &length) &&
        used + length + 1 < sizeof name && !hsa->isa_info(isa, GP_HSA_ISA_INFO_NAME, name) &&
        gp_skip(&rest, "amdgcn-amd-amdhsa--")) {
        if (used)
            hsa->isas[used++] = ';';
        memcpy(hsa->isas + used, rest, strlen(rest) + 1);
    }
    return 0;
}

static void describe_agent(hsa_calls *hsa, size_t index) {
    gp_driver_session *session = hsa->session;
    gp_hsa_handle agent = hsa->gpus.items[index];
    int64_t place = agent_number(hsa, agent, GP_HSA_AMD_AGENT_INFO_BDFID);
    int64_t units = agent_number(hsa, agent, GP_HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
    int64_t address = gp_pci_address(agent_number(hsa, agent, GP_HSA_AMD_AGENT_INFO_DOMAIN),
                                     place >> 8 & 0xff, place >> 3 & 31, place & 7);
    gp_driver_say_number(session, "device", (int64_t)index);
    gp_driver_say(session, "address", gp_pci_address_text(session->records.context, address));
    say_agent_text(hsa, agent, GP_HSA_AGENT_INFO_NAME, "architecture");
    say_agent_text(hsa, agent, GP_HSA_AMD_AGENT_INFO_PRODUCT_NAME, "name");
    say_agent_text(hsa, agent, GP_HSA_AMD_AGENT_INFO_UUID, "uuid");
    gp_driver_say_number(session, "device-id",
                         agent_number(hsa, agent, GP_HSA_AMD_AGENT_INFO_CHIP_ID));
    gp_driver_say_number(session, "multiprocessors", units);
    gp_driver_say_number(
        session, "threads",
        units * (uint16_t)agent_number(hsa, agent, GP_HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU) *
            (uint8_t)agent_number(hsa, agent, GP_HSA_AGENT_INFO_WAVEFRONT_SIZE));
    gp_driver_say_number(session, "clock-mhz",
                         agent_number(hsa, agent, GP_HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY));
    gp_driver_say_number(session, "memory-clock-mhz",
                         agent_number(hsa, agent, GP_HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY));
    *hsa->isas = '\0';
    if (hsa->iterate_isas && hsa->isa_info)
        hsa->iterate_isas(agent, name_isa, hsa);
    gp_driver_say(session, "isa", hsa->isas);
    hsa->memory = 0;
    if (hsa->iterate_pools && hsa->pool_info)
        hsa->iterate_pools(agent, measure_pool, hsa);
    gp_driver_say_number(session, "memory", (int64_t)hsa->memory);
    uint64_t free_bytes = 0;
    if (session->free_memory &&
        !hsa->agent_info(agent, GP_HSA_AMD_AGENT_INFO_MEMORY_AVAIL, &free_bytes))
        gp_text_format(&session->records, "free-memory %zu %" PRIu64 "\n", index, free_bytes);
}

/* HSA's own version stays the same over many releases, so HIP's is read from the name of its
 * library in the same folder. Of several, the oldest counts: a program may load any of them. */
static void say_hip_version(gp_driver_session *session) {
    gp_context *context = session->records.context;
    gp_strings names = gp_folder_list(context, gp_path_parent(context, session->path));
    int64_t oldest = GP_UNKNOWN;
    for (size_t i = 0; i < names.count; i++) {
        const char *rest = names.items[i];
        if (!gp_skip(&rest, "libamdhip64.so.") || !strchr(rest, '.'))
            continue;
        int64_t version = gp_read_version(&rest);
        if (version != GP_UNKNOWN && (oldest == GP_UNKNOWN || version < oldest))
            oldest = version;
    }
    if (oldest != GP_UNKNOWN)
        gp_driver_say_number(session, "version", oldest);
}

void gp_hip_query(gp_driver_session *session) {
    gp_hsa_init *init = (gp_hsa_init *)gp_driver_bind(session, "hsa_init", true);
    gp_hsa_iterate_agents *iterate =
        (gp_hsa_iterate_agents *)gp_driver_bind(session, "hsa_iterate_agents", true);
    hsa_calls hsa = {
        session,
        (gp_hsa_get_info *)gp_driver_bind(session, "hsa_agent_get_info", true),
        (gp_hsa_get_info *)gp_driver_bind(session, "hsa_amd_memory_pool_get_info", false),
        (gp_hsa_get_info *)gp_driver_bind(session, "hsa_isa_get_info_alt", false),
        (gp_hsa_iterate_parts *)gp_driver_bind(session, "hsa_amd_agent_iterate_memory_pools",
                                               false),
        (gp_hsa_iterate_parts *)gp_driver_bind(session, "hsa_agent_iterate_isas", false),
        .memory = 0};
    if (session->incomplete)
        return;
    say_hip_version(session);
    /* Now, since a failure to allocate must not jump out of a callback of the runtime. */
    hsa.gpus.items = gp_allocate(session->records.context, GP_MAX_DEVICES, sizeof(gp_hsa_handle));
    gp_driver_step(session, "hsa_init");
    if (!gp_driver_succeeded(session, "hsa_init", init()))
        return;
    gp_driver_step(session, "hsa_iterate_agents");
    if (!gp_driver_succeeded(session, "hsa_iterate_agents", iterate(count_agent, &hsa)))
        return;
    gp_driver_say_number(session, "offered", (int64_t)hsa.gpus.count);
    for (size_t i = 0; i < hsa.gpus.count; i++) {
        gp_driver_step(session, "the device queries");
        describe_agent(&hsa, i);
    }
}

/* The runtime's GPUs as HIP sees them: HIP applies its own list to what the runtime left. */

/* The minor version in the name of the runtime's file, in these releases of ROCm. */
enum { HSA_OF_ROCM_5_2 = 5, HSA_OF_ROCM_6_2 = 14 };

/* A file whose name has none is taken to be new. */
static int64_t hsa_minor_version(const gp_evidence *evidence) {
    const char *name = gp_path_name(gp_or(evidence->driver.real_path, ""));
    int64_t minor = gp_skip(&name, GP_HSA_LIBRARY ".") ? gp_read_digits(&name, 10, 9) : GP_UNKNOWN;
    return minor > 0 ? minor : INT32_MAX;
}

gp_record gp_hip_visible_list(const gp_evidence *evidence) {
    const gp_hip_evidence *own = evidence->own;
    gp_record list = {evidence->list_variable, evidence->list};
    if (!own || !gp_equal(list.value, "") || hsa_minor_version(evidence) > HSA_OF_ROCM_5_2)
        return list;
    /* There, an empty list is none. */
    return (gp_record){"CUDA_VISIBLE_DEVICES",
                       gp_equal(own->cuda_list, "") ? NULL : own->cuda_list};
}

/* The GPU that an entry of the list names, by its plain index or by the start of its UUID. */
static gp_use *gpu_listed_as(gp_gpu_offers *offers, const char *entry, bool takes_uuids) {
    for (size_t i = 0; i < offers->count; i++) {
        gp_gpu_offer *offer = &offers->items[i];
        if (gp_equal(offer->use.name, entry) || (takes_uuids && gp_starts_with(entry, "GPU-") &&
                                                 gp_starts_with(offer->device.uuid, entry)))
            return &offer->use;
    }
    return NULL;
}

/* HIP reads the list up to its first bad entry, and passes over repeats. */
static void apply_hip_list(const gp_evidence *evidence, gp_gpu_offers *offers, const char *list) {
    gp_context *context = evidence->context;
    if (strlen(list) > 1 && *list == '"' && gp_ends_with(list, "\""))
        list = gp_copy(context, list + 1, strlen(list) - 2);
    for (size_t i = 0; i < offers->count; i++) {
        offers->items[i].use.usable = false;
        offers->items[i].use.index = GP_UNKNOWN;
    }
    int64_t count = 0;
    do {
        size_t length = strcspn(list, ",");
        gp_use *use = gpu_listed_as(offers, gp_copy(context, list, length),
                                    hsa_minor_version(evidence) >= HSA_OF_ROCM_6_2);
        if (!use)
            return;
        if (!use->usable)
            use->index = count++;
        use->usable = true;
        list += length;
    } while (gp_skip(&list, ","));
}

gp_gpu_offers gp_hip_offers(const gp_evidence *evidence) {
    const gp_hip_evidence *own = evidence->own;
    const char *list = gp_hip_visible_list(evidence).value;
    gp_gpu_offers offers = {0};
    for (size_t i = 0; i < evidence->driver.devices.count; i++) {
        gp_gpu_offer offer =
            gp_gpu_offer_read(evidence->context, &evidence->driver.devices.items[i]);
        offer.address = gp_amd_card_address(evidence, offer.address);
        if (gp_equal(offer.device.uuid, "GPU-XX")) /* Many Radeons have none. */
            offer.device.uuid = NULL;
        offer.device.kind = gp_kind_of_amd_id(offer.device.device_id);
        if (own && !own->count && own->common_override) { /* On WSL, only the runtime knows it. */
            offer.device.override = own->common_override;
            offer.device.real_architecture =
                gp_gfx_of_pci_id(evidence->context, offer.device.device_id);
        }
        GP_APPEND(evidence->context, &offers, offer);
    }
    if (list)
        apply_hip_list(evidence, &offers, list);
    return offers;
}
