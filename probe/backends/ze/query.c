/* The conversation with Level Zero's loader. zeInit is deprecated, but every loader has it. */
#include "backends/ze/detect.h"

#include "backends/ze/ze_calls.h"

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
