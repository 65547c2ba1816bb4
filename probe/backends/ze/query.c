/* The conversation with Level Zero's loader, and the GPUs that it described. zeInit is deprecated,
 * but every loader has it. */
#include "backends/ze/ze.h"

#include "backends/ze/ze_calls.h"
#include "base/number.h"

enum { MAX_ZE_DRIVERS = 16, MAX_ZE_MEMORIES = 16 };

typedef struct {
    gp_driver_session *session;
    gp_ze_list *list_devices, *list_memories;
    gp_ze_describe *describe, *locate, *describe_driver;
    int64_t count, driver_version;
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
    gp_driver_say_number(session, "driver-version", ze->driver_version);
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
    gp_ze_driver_properties found = {GP_ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES, .pNext = NULL};
    uint32_t count = 0;
    gp_driver_step(ze->session, "zeDriverGetProperties");
    ze->driver_version =
        ze->describe_driver && !ze->describe_driver(driver, &found) ? found.driverVersion : 0;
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
                   (gp_ze_describe *)gp_driver_bind(session, "zeDriverGetProperties", false),
                   .count = 0};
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

/* Each driver library applies the mask to its own GPUs. One library has a driver handle for each
 * family, newest first, and they share its version. */
static bool share_a_library(const gp_evidence *evidence, size_t one, size_t other) {
    const gp_driver_device *described = evidence->driver.devices.items;
    return gp_equal(gp_or(gp_driver_fact(&described[one], "driver-version"), ""),
                    gp_or(gp_driver_fact(&described[other], "driver-version"), ""));
}

/* The mask counts cards before the processor's graphics, and by address; tiles keep their order. */
static bool precedes_in_mask(const gp_evidence *evidence, const gp_gpu_offer *one,
                             const gp_gpu_offer *other) {
    const gp_ze_evidence *own = evidence->own;
    bool is_integrated = gp_equal(one->device.kind, "integrated");
    if (!own->counts_by_address && is_integrated != gp_equal(other->device.kind, "integrated"))
        return !is_integrated;
    return one->address == other->address ? one < other : one->address < other->address;
}

/* The entries of an inherited mask that left `count` GPUs, in ascending order: it does not reorder.
 * One such as "1.0" names a tile only where tiles are no GPUs of their own, and is else ignored. */
static gp_strings entries_in_effect(gp_context *context, const char *mask, size_t count) {
    gp_strings entries = gp_split(context, mask, "," GP_SPACE), plain = {0}, kept = {0};
    for (size_t i = 0; i < entries.count; i++)
        if (gp_parse_decimal(entries.items[i]) != GP_UNKNOWN)
            gp_strings_add_new(context, &plain, entries.items[i]);
    entries = plain.count >= count ? plain : entries;
    gp_strings_sort_newest_first(&entries);
    int64_t last = GP_UNKNOWN;
    for (size_t i = entries.count; i-- > 0;) {
        const char *at = entries.items[i];
        int64_t card = gp_read_digits(&at, 10, 9);
        if (card != last && card != GP_UNKNOWN)
            gp_strings_add(context, &kept, entries.items[i]);
        last = card;
    }
    return kept;
}

static const char *name_in_mask(const gp_evidence *evidence, const gp_gpu_offers *offers,
                                size_t index) {
    size_t before = 0, count = 0;
    for (size_t i = 0; i < offers->count; i++) {
        bool counts = share_a_library(evidence, i, index);
        count += counts;
        before += counts && precedes_in_mask(evidence, &offers->items[i], &offers->items[index]);
    }
    gp_strings entries = entries_in_effect(evidence->context, evidence->list, count);
    return before < entries.count ? entries.items[before]
                                  : gp_format(evidence->context, "%zu", before);
}

gp_gpu_offers gp_ze_offers(const gp_evidence *evidence) {
    gp_context *context = evidence->context;
    gp_gpu_offers offers = {0};
    for (size_t i = 0; i < evidence->driver.devices.count; i++)
        GP_APPEND(context, &offers, gp_gpu_offer_read(context, &evidence->driver.devices.items[i]));
    for (size_t i = 0; i < offers.count; i++)
        if (offers.items[i].address <= 0) /* A driver that does not know it says 0000:00:00.0. */
            offers.items[i].address = address_by_id(evidence, &offers, i);
    for (size_t i = 0; i < offers.count; i++)
        offers.items[i].use.name = offers.items[i].use.name_in_any_order =
            name_in_mask(evidence, &offers, i);
    return offers;
}
