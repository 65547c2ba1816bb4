/* The conversation with Level Zero's loader, and the GPUs that it described. */
#include "backends/ze/ze.h"

#include "backends/ze/ze_calls.h"

/* The conversation with Level Zero's loader. zeInit is deprecated, but every loader has it. */

enum { MAX_ZE_DRIVERS = 16, MAX_ZE_MEMORIES = 16 };

typedef struct {
    gp_driver_session *session;
    gp_ze_list *list_devices, *list_memories;
    gp_ze_describe *describe, *locate;
    int64_t count;
} ze_calls;

const char *gp_ze_name_of_error(int64_t code) {
#define ZE_ERROR_CASE(name, value)                                                                 \
    case value:                                                                                    \
        return "ZE_" #name;
    switch (code) {
        GP_ZE_ERRORS(ZE_ERROR_CASE)
    default:
        return NULL;
    }
}

static void describe_ze_memory(const ze_calls *ze, void *device) {
    gp_ze_memory_properties memories[MAX_ZE_MEMORIES] = {{0}};
    uint32_t count = MAX_ZE_MEMORIES;
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        memories[i].stype = GP_ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES;
    if (!ze->list_memories || ze->list_memories(device, &count, memories))
        return;
    for (size_t i = 0; i < count && i < MAX_ZE_MEMORIES; i++)
        total += memories[i].totalSize;
    gp_driver_say_number(ze->session, "memory", (int64_t)total);
    gp_driver_say_number(ze->session, "memory-clock-mhz", memories[0].maxClockRate);
}

static void describe_ze_device(ze_calls *ze, void *device) {
    gp_driver_session *session = ze->session;
    gp_ze_ip_version ip = {GP_ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT, NULL, 0};
    gp_ze_device_properties found = {GP_ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES, &ip, .type = 0};
    gp_ze_pci_properties pci = {GP_ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES, .pNext = NULL};
    gp_driver_step(session, "zeDeviceGetProperties");
    if (!gp_driver_succeeded(session, "zeDeviceGetProperties", ze->describe(device, &found)) ||
        found.type != GP_ZE_DEVICE_TYPE_GPU) /* NPUs are listed too. */
        return;
    found.name[sizeof found.name - 1] = '\0';
    gp_driver_say_number(session, "device", ze->count++);
    gp_driver_say(session, "name", found.name);
    gp_driver_say(session, "kind",
                  found.flags & GP_ZE_DEVICE_PROPERTY_FLAG_INTEGRATED ? "integrated" : "discrete");
    gp_driver_say_number(session, "device-id", found.deviceId);
    gp_driver_say_number(session, "multiprocessors",
                         (int64_t)(uint16_t)found.numSlices * found.numSubslicesPerSlice);
    gp_driver_say_number(session, "clock-mhz", found.coreClockRate);
    if (ip.ipVersion)
        gp_text_format(&session->records, "architecture %" PRIu32 ".%" PRIu32 ".%" PRIu32 "\n",
                       ip.ipVersion >> 22, ip.ipVersion >> 14 & 0xff, ip.ipVersion & 0x3f);
    gp_driver_step(session, "the device queries");
    if (ze->locate && !ze->locate(device, &pci))
        gp_text_format(&session->records,
                       "address %" PRIx32 ":%" PRIx32 ":%" PRIx32 ".%" PRIx32 "\n", pci.address[0],
                       pci.address[1], pci.address[2], pci.address[3]);
    describe_ze_memory(ze, device);
}

static void describe_ze_driver(ze_calls *ze, void *driver) {
    uint32_t count = 0;
    gp_driver_step(ze->session, "zeDeviceGet");
    if (!gp_driver_succeeded(ze->session, "zeDeviceGet", ze->list_devices(driver, &count, NULL)))
        return;
    uint32_t room = count = count < GP_MAX_DEVICES ? count : GP_MAX_DEVICES;
    void **devices = gp_allocate(ze->session->records.context, room, sizeof *devices);
    if (!gp_driver_succeeded(ze->session, "zeDeviceGet", ze->list_devices(driver, &count, devices)))
        return;
    for (size_t i = 0; i < count && i < room; i++)
        describe_ze_device(ze, devices[i]);
}

void gp_ze_query(gp_driver_session *session) {
    gp_ze_init *init = (gp_ze_init *)gp_driver_bind(session, "zeInit", true);
    gp_ze_list_drivers *list = (gp_ze_list_drivers *)gp_driver_bind(session, "zeDriverGet", true);
    ze_calls ze = {session,
                   (gp_ze_list *)gp_driver_bind(session, "zeDeviceGet", true),
                   (gp_ze_list *)gp_driver_bind(session, "zeDeviceGetMemoryProperties", false),
                   (gp_ze_describe *)gp_driver_bind(session, "zeDeviceGetProperties", true),
                   (gp_ze_describe *)gp_driver_bind(session, "zeDevicePciGetPropertiesExt", false),
                   0};
    void *drivers[MAX_ZE_DRIVERS] = {0};
    uint32_t count = 0;
    if (session->incomplete)
        return;
    gp_driver_step(session, "zeInit");
    if (!gp_driver_succeeded(session, "zeInit", init(GP_ZE_INIT_FLAG_GPU_ONLY)))
        return;
    gp_driver_step(session, "zeDriverGet");
    if (!gp_driver_succeeded(session, "zeDriverGet", list(&count, NULL)))
        return;
    count = count < MAX_ZE_DRIVERS ? count : MAX_ZE_DRIVERS;
    if (!gp_driver_succeeded(session, "zeDriverGet", list(&count, drivers)))
        return;
    for (size_t i = 0; i < count && i < MAX_ZE_DRIVERS; i++)
        describe_ze_driver(&ze, drivers[i]);
    gp_driver_say_number(session, "offered", ze.count);
}

/* The GPUs that Level Zero described, and how ZE_AFFINITY_MASK must name them. */

/* A driver may not tell a GPU's address. Then the GPUs with one id take the cards with that id in
 * order, and the tiles of a card, which are GPUs of their own, follow each other. */
static int64_t address_by_id(const gp_evidence *evidence, const gp_gpu_offers *offers,
                             size_t index) {
    const gp_sightings *seen = &evidence->survey->sightings;
    int64_t id = offers->items[index].device.device_id;
    size_t before = 0, alike = 0;
    for (size_t i = 0; i < offers->count; i++) {
        alike += offers->items[i].device.device_id == id;
        before += i < index && offers->items[i].device.device_id == id;
    }
    struct {
        int64_t *items;
        size_t count;
    } cards = {0};
    for (size_t i = 0; i < seen->count; i++)
        if (gp_equal(seen->items[i].source, "pci") && seen->items[i].vendor_id == GP_INTEL_ID &&
            seen->items[i].device_id == id)
            GP_APPEND(evidence->context, &cards, seen->items[i].address);
    if (!cards.count)
        return GP_UNKNOWN;
    return cards.items[alike > cards.count ? before * cards.count / alike : before];
}

gp_gpu_offers gp_ze_offers(const gp_evidence *evidence) {
    gp_context *context = evidence->context;
    /* A mask does not reorder: the GPUs that it leaves keep their order. */
    gp_strings entries = gp_split(context, evidence->list, "," GP_SPACE), mask = {0};
    for (size_t i = 0; i < entries.count; i++)
        gp_strings_add_new(context, &mask, entries.items[i]);
    gp_strings_sort_newest_first(&mask);

    gp_gpu_offers offers = {0};
    for (size_t i = 0; i < evidence->driver.devices.count; i++) {
        gp_gpu_offer offer = gp_gpu_offer_read(context, &evidence->driver.devices.items[i]);
        if (i < mask.count)
            offer.use.name = offer.use.name_in_any_order = mask.items[mask.count - 1 - i];
        GP_APPEND(context, &offers, offer);
    }
    for (size_t i = 0; i < offers.count; i++)
        if (offers.items[i].address == GP_UNKNOWN)
            offers.items[i].address = address_by_id(evidence, &offers, i);
    return offers;
}
