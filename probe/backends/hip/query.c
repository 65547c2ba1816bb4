/* The conversation with AMD's HSA runtime, and its GPUs as HIP sees them. */
#include "backends/hip/detect.h"

#include <string.h>

/* The conversation with AMD's HSA runtime. */

typedef struct {
    gp_driver_session *session;
    gp_hsa_get_info *agent_info, *pool_info;
    gp_hsa_iterate_pools *iterate_pools;
    struct {
        gp_hsa_handle *items;
        size_t count;
    } gpus;
    size_t memory; /* Of the largest pool so far: a GPU shows the same memory through several. */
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
    hsa->memory = 0;
    if (hsa->iterate_pools && hsa->pool_info)
        hsa->iterate_pools(agent, measure_pool, hsa);
    gp_driver_say_number(session, "memory", (int64_t)hsa->memory);
    uint64_t free_bytes = 0;
    if (session->free_memory &&
        !hsa->agent_info(agent, GP_HSA_AMD_AGENT_INFO_MEMORY_AVAIL, &free_bytes))
        gp_text_format(&session->records, "free-memory %zu %" PRIu64 "\n", index, free_bytes);
}

void gp_hip_query(gp_driver_session *session) {
    gp_hsa_init *init = (gp_hsa_init *)gp_driver_bind(session, "hsa_init", true);
    gp_hsa_iterate_agents *iterate =
        (gp_hsa_iterate_agents *)gp_driver_bind(session, "hsa_iterate_agents", true);
    hsa_calls hsa = {
        session, (gp_hsa_get_info *)gp_driver_bind(session, "hsa_agent_get_info", true),
        (gp_hsa_get_info *)gp_driver_bind(session, "hsa_amd_memory_pool_get_info", false),
        (gp_hsa_iterate_pools *)gp_driver_bind(session, "hsa_amd_agent_iterate_memory_pools",
                                               false),
        .memory = 0};
    if (session->incomplete)
        return;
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

/* The GPU that an entry of the list names, by its plain index or by the start of its UUID. */
static gp_use *gpu_listed_as(gp_gpu_offers *offers, const char *entry) {
    for (size_t i = 0; i < offers->count; i++) {
        gp_gpu_offer *offer = &offers->items[i];
        if (gp_equal(offer->use.name, entry) ||
            (gp_starts_with(entry, "GPU-") && gp_starts_with(offer->device.uuid, entry)))
            return &offer->use;
    }
    return NULL;
}

/* HIP reads the list up to its first bad entry, and passes over repeats. */
static void apply_hip_list(gp_context *context, gp_gpu_offers *offers, const char *list) {
    for (size_t i = 0; i < offers->count; i++) {
        offers->items[i].use.usable = false;
        offers->items[i].use.index = GP_UNKNOWN;
    }
    int64_t count = 0;
    do {
        size_t length = strcspn(list, ",");
        gp_use *use = gpu_listed_as(offers, gp_copy(context, list, length));
        if (!use)
            return;
        if (!use->usable)
            use->index = count++;
        use->usable = true;
        list += length;
    } while (gp_skip(&list, ","));
}

gp_gpu_offers gp_hip_offers(const gp_evidence *evidence) {
    gp_gpu_offers offers = {0};
    for (size_t i = 0; i < evidence->driver.devices.count; i++) {
        gp_gpu_offer offer =
            gp_gpu_offer_read(evidence->context, &evidence->driver.devices.items[i]);
        offer.address = gp_amd_card_address(evidence, offer.address);
        if (gp_equal(offer.device.uuid, "GPU-XX")) /* Many Radeons have none. */
            offer.device.uuid = NULL;
        if (gp_amd_id_is_integrated(offer.device.device_id))
            offer.device.kind = "integrated";
        GP_APPEND(evidence->context, &offers, offer);
    }
    if (evidence->list)
        apply_hip_list(evidence->context, &offers, evidence->list);
    return offers;
}
