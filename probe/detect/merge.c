#include "detect/merge.h"

#include "base/number.h"
#include "detect/detector.h"

#include <stdlib.h>
#include <string.h>

/* Their adapters show a console for a BMC or a hypervisor, and compute nothing. */
static const int display_vendors[] = {
    0x1013, /* Cirrus */
    0x102b, /* Matrox */
    0x1234, /* QEMU */
    0x1414, /* Microsoft */
    0x15ad, /* VMware */
    0x19e5, /* Huawei */
    0x1a03, /* ASPEED */
    0x1ab8, /* Parallels */
    0x1af4, /* virtio */
    0x1b36, /* QXL */
    0x1d0f, /* Amazon */
    0x80ee, /* VirtualBox */
};

bool gp_sighting_is_gpu(const gp_sighting *sighting) {
    if (sighting->pci_class == GP_UNKNOWN) /* The sources that give no class list only GPUs. */
        return true;
    int64_t pci_class = sighting->pci_class >> 8;
    if (pci_class != GP_PCI_ACCELERATOR)
        return pci_class == GP_PCI_VGA || pci_class == GP_PCI_3D || pci_class == GP_PCI_DISPLAY;
    const gp_backend *backend = gp_backend_of_vendor(sighting->vendor_id);
    return backend && backend->detector()->accelerator_is_gpu &&
           backend->detector()->accelerator_is_gpu(sighting);
}

void gp_recognise(gp_sighting *sighting) {
    const gp_backend *backend = gp_backend_of_vendor(sighting->vendor_id);
    if (backend)
        backend->detector()->recognise(sighting);
    for (size_t i = 0; i < GP_COUNT(display_vendors); i++)
        if (sighting->vendor_id == display_vendors[i])
            sighting->kind = "display";
}

int64_t gp_figure_or_unknown(int64_t figure) {
    return figure > 0 && figure <= INT32_MAX ? figure : GP_UNKNOWN;
}

static int64_t figure_in(const gp_driver_device *described, const char *key) {
    return gp_figure_or_unknown(gp_parse_decimal(gp_driver_fact(described, key)));
}

static const char *text_in(gp_context *context, const gp_driver_device *described,
                           const char *key) {
    const char *fact = gp_or(gp_driver_fact(described, key), "");
    const char *text = gp_trimmed(context, fact, strlen(fact));
    return *text && strlen(text) < GP_NAME_SIZE ? text : NULL;
}

gp_gpu_offer gp_gpu_offer_read(gp_context *context, const gp_driver_device *described) {
    const char *index = gp_format(context, "%" PRId64, described->index);
    gp_gpu_offer offer = {gp_pci_address_parse(gp_driver_fact(described, "address")),
                          gp_device_new(),
                          {true, described->index, index, index}};
    gp_device *device = &offer.device;
    int64_t memory = gp_parse_decimal(gp_driver_fact(described, "memory"));
    int64_t id = figure_in(described, "device-id");
    device->name = text_in(context, described, "name");
    device->uuid = text_in(context, described, "uuid");
    device->architecture = text_in(context, described, "architecture");
    device->isa = text_in(context, described, "isa");
    device->kind = text_in(context, described, "kind");
    device->device_id = id <= 0xffff ? id : GP_UNKNOWN;
    device->multiprocessors = figure_in(described, "multiprocessors");
    device->concurrent_threads = figure_in(described, "threads");
    device->clock_mhz = figure_in(described, "clock-mhz");
    device->memory_clock_mhz = figure_in(described, "memory-clock-mhz");
    device->total_memory = memory > 0 ? memory : GP_UNKNOWN;
    device->free_memory = described->free_memory;
    return offer;
}

typedef struct {
    const gp_sighting *sighting;
    size_t position;
} listed_sighting;

typedef struct {
    listed_sighting *items;
    size_t count;
} listed_sightings;

typedef struct {
    int64_t address;
    gp_device device;
    gp_device sighted; /* Without any driver's facts. Instances and partitions start from it. */
    gp_backend_set offered_by;
    size_t position;
} located_gpu;

typedef struct {
    located_gpu **items; /* They are large, so the list grows and is sorted by pointers. */
    size_t count;
} located_gpus;

/* GP_UNKNOWN comes last. */
static int compare_numbers(int64_t first, int64_t second) {
    return ((uint64_t)first > (uint64_t)second) - ((uint64_t)first < (uint64_t)second);
}

static int compare_sightings(const void *first, const void *second) {
    const listed_sighting *one = first, *other = second;
    if (one->sighting->address != other->sighting->address)
        return compare_numbers(one->sighting->address, other->sighting->address);
    if (gp_equal(one->sighting->source, other->sighting->source) &&
        one->sighting->drm_card != other->sighting->drm_card)
        return compare_numbers(one->sighting->drm_card, other->sighting->drm_card);
    return compare_numbers((int64_t)one->position, (int64_t)other->position);
}

gp_use gp_numbering_use(const gp_device *device) {
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (gp_backend_at(id)->detector()->numbers_devices)
            return device->uses[id];
    return (gp_use){.index = GP_UNKNOWN};
}

static int compare_gpus(const void *first, const void *second) {
    const located_gpu *one = *(located_gpu *const *)first, *other = *(located_gpu *const *)second;
    int order = compare_numbers(gp_numbering_use(&one->device).index,
                                gp_numbering_use(&other->device).index);
    order = order ? order : compare_numbers(one->address, other->address);
    return order ? order : compare_numbers((int64_t)one->position, (int64_t)other->position);
}

static int64_t known_or(int64_t number, int64_t otherwise) {
    return number == GP_UNKNOWN ? otherwise : number;
}

static void add_sighting(gp_context *context, gp_device *device, gp_sighting seen) {
    gp_recognise(&seen);
    gp_strings_add_new(context, &device->sources, seen.source);
    device->vendor_id = known_or(device->vendor_id, seen.vendor_id);
    device->device_id = known_or(device->device_id, seen.device_id);
    device->drm_card = known_or(device->drm_card, seen.drm_card);
    device->capability = known_or(device->capability, seen.capability);
    device->name = gp_or(device->name, seen.name);
    device->uuid = gp_or(device->uuid, seen.uuid);
    device->kernel_driver = gp_or(device->kernel_driver, seen.kernel_driver);
    device->kind = gp_or(device->kind, seen.kind);
    device->architecture = gp_or(device->architecture, seen.architecture);
    device->override = gp_or(device->override, seen.override);
    device->real_architecture = gp_or(device->real_architecture, seen.real_architecture);
}

static void list_gpu_sightings(gp_context *context, listed_sightings *all,
                               const gp_sightings *more) {
    for (size_t i = 0; i < more->count; i++)
        if (gp_sighting_is_gpu(&more->items[i]))
            GP_APPEND(context, all, ((listed_sighting){&more->items[i], all->count}));
}

static located_gpu *add_gpu(gp_context *context, located_gpus *gpus, int64_t address,
                            gp_device sighted) {
    located_gpu *gpu = gp_allocate(context, 1, sizeof *gpu);
    *gpu = (located_gpu){address, sighted, sighted, 0, gpus->count};
    GP_APPEND(context, gpus, gpu); /* NOLINT(bugprone-sizeof-expression): the items are pointers. */
    return gpu;
}

/* Each sighting that has an address. They are sorted, so those of one GPU follow each other. */
static located_gpus locate_gpus(gp_context *context, const listed_sightings *sorted) {
    located_gpus gpus = {0};
    located_gpu *gpu = NULL;
    for (size_t i = 0; i < sorted->count && sorted->items[i].sighting->address != GP_UNKNOWN; i++) {
        const gp_sighting *seen = sorted->items[i].sighting;
        if (!gpu || gpu->address != seen->address)
            gpu = add_gpu(context, &gpus, seen->address, gp_device_new());
        add_sighting(context, &gpu->sighted, *seen);
        gpu->device = gpu->sighted;
    }
    return gpus;
}

/* The GPU at that address that the driver has not offered yet, or else a new one. */
static located_gpu *place_of_offer(const gp_evidence *evidence, located_gpus *gpus,
                                   int64_t address) {
    gp_device sighted = gp_device_new();
    for (size_t i = 0; i < gpus->count && address != GP_UNKNOWN; i++) {
        located_gpu *gpu = gpus->items[i];
        /* On WSL2 the address is the Windows host's, and may be a virtual adapter's here. */
        if (gpu->address != address || !gp_backend_of_vendor(gpu->device.vendor_id))
            continue;
        if (!(gpu->offered_by & GP_ONLY_BACKEND(evidence->id)))
            return gpu;
        sighted = gpu->sighted;
    }
    return add_gpu(evidence->context, gpus, address, sighted);
}

static void add_offer(const gp_evidence *evidence, located_gpu *gpu, const gp_gpu_offer *offer) {
    gp_device *device = &gpu->device;
    const gp_device *said = &offer->device;
    gp_strings sources = {0};
    if (!gpu->offered_by)
        gp_strings_add(evidence->context, &sources, "driver");
    gp_strings_extend(evidence->context, &sources, device->sources);
    gpu->offered_by |= GP_ONLY_BACKEND(evidence->id);
    device->sources = sources;
    device->uses[evidence->id] = offer->use;
    /* A library may translate its calls for another vendor's GPU, which stays that vendor's. */
    device->vendor_id =
        known_or(device->vendor_id, known_or(said->vendor_id, evidence->backend->vendor_id));
    device->device_id = known_or(device->device_id, said->device_id);
    device->name = gp_or(said->name, device->name);
    device->uuid = gp_or(said->uuid, device->uuid);
    device->kind = gp_or(said->kind, device->kind);
    device->architecture = gp_or(said->architecture, device->architecture);
    device->isa = gp_or(said->isa, device->isa);
    device->override = gp_or(device->override, said->override);
    device->real_architecture = gp_or(device->real_architecture, said->real_architecture);
    device->compute_mode = gp_or(said->compute_mode, device->compute_mode);
    device->capability = known_or(said->capability, device->capability);
    device->multiprocessors = known_or(said->multiprocessors, device->multiprocessors);
    device->cores = known_or(said->cores, device->cores);
    device->concurrent_threads = known_or(said->concurrent_threads, device->concurrent_threads);
    device->clock_mhz = known_or(said->clock_mhz, device->clock_mhz);
    device->memory_clock_mhz = known_or(said->memory_clock_mhz, device->memory_clock_mhz);
    device->total_memory = known_or(said->total_memory, device->total_memory);
    device->free_memory = known_or(said->free_memory, device->free_memory);
}

static void add_offers(const gp_evidence *evidence, located_gpus *gpus) {
    gp_gpu_offers offers = evidence->detector->offers(evidence);
    for (size_t i = 0; i < offers.count; i++) {
        const gp_gpu_offer *offer = &offers.items[i];
        /* A driver that was cut short may not have said which GPU this is. */
        if (offer->address != GP_UNKNOWN || offer->device.name || evidence->driver.finished)
            add_offer(evidence, place_of_offer(evidence, gpus, offer->address), offer);
    }
}

/* A GPU that is part of the processor has no address, unless a driver made one up. And Windows may
 * not tell a card's. */
static void add_gpu_off_pci(gp_context *context, located_gpus *gpus, const gp_sighting *seen) {
    for (size_t i = 0; i < gpus->count; i++) {
        gp_device *known = &gpus->items[i]->device;
        bool may_be_it = seen->pci_class == GP_UNKNOWN
                             ? !gp_equal(known->kind, "discrete")
                             : !gp_strings_have(&known->sources, seen->source);
        if (known->vendor_id == seen->vendor_id && may_be_it) {
            gp_strings_add_new(context, &known->sources, seen->source);
            return;
        }
    }
    add_sighting(context, &add_gpu(context, gpus, GP_UNKNOWN, gp_device_new())->device, *seen);
}

void gp_infer_architecture(gp_context *context, gp_device *device) {
    const gp_backend *backend = gp_backend_of_vendor(device->vendor_id);
    if (!device->architecture && backend && backend->detector()->architecture_of)
        device->architecture = backend->detector()->architecture_of(context, device);
}

gp_devices gp_merge_devices(const gp_evidence *evidence, size_t count) {
    gp_context *context = evidence->context;
    listed_sightings sorted = {0};
    list_gpu_sightings(context, &sorted, &evidence->survey->sightings);
    for (size_t i = 0; i < count; i++)
        list_gpu_sightings(context, &sorted, &evidence[i].sightings);
    if (sorted.count)
        qsort(sorted.items, sorted.count, sizeof *sorted.items, compare_sightings);

    located_gpus gpus = locate_gpus(context, &sorted);
    for (size_t i = 0; i < count; i++)
        add_offers(&evidence[i], &gpus);
    for (size_t i = 0; i < sorted.count; i++)
        if (sorted.items[i].sighting->address == GP_UNKNOWN)
            add_gpu_off_pci(context, &gpus, sorted.items[i].sighting);
    if (gpus.count)
        qsort(gpus.items, gpus.count, sizeof(located_gpu *), compare_gpus);
    if (gpus.count > GP_MAX_DEVICES)
        gp_log(context, "merge: keeping %d of %zu GPUs", GP_MAX_DEVICES, gpus.count);

    gp_devices devices = {gp_allocate(context, gpus.count, sizeof(gp_device)), 0};
    for (size_t i = 0; i < gpus.count && i < GP_MAX_DEVICES; i++) {
        gp_device device = gpus.items[i]->device;
        const gp_backend *backend = gp_backend_of_vendor(device.vendor_id);
        device.vendor = backend ? backend->vendor : "other";
        device.pci_bus_id = gp_pci_address_text(context, gpus.items[i]->address);
        gp_infer_architecture(context, &device);
        devices.items[devices.count++] = device;
    }
    return devices;
}
