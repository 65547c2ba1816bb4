#include "machine/merge.h"

#include "machine/hardware.h"
#include "sources/pci.h"

#include <stdlib.h>

typedef struct {
    int64_t address;
    gp_device device;
    bool offered_by_driver;
} located_gpu;

typedef struct {
    located_gpu *items;
    size_t count;
} located_gpus;

static int compare_numbers(int64_t first, int64_t second) {
    return (first > second) - (first < second);
}

static int compare_sightings(const void *first, const void *second) {
    const gp_sighting *one = first, *other = second;
    if (one->address != other->address)
        return compare_numbers(one->address, other->address);
    if (one->source != other->source)
        return compare_numbers(one->source, other->source);
    return compare_numbers(one->drm_card, other->drm_card);
}

static int compare_with_location(const void *address, const void *gpu) {
    return compare_numbers(*(const int64_t *)address, ((const located_gpu *)gpu)->address);
}

static void keep_first_known(int64_t *kept, int64_t seen) {
    if (*kept == GP_UNKNOWN)
        *kept = seen;
}

static void add_sighting(gp_device *device, const gp_sighting *seen) {
    device->sources |= 1U << seen->source;
    keep_first_known(&device->vendor_id, seen->vendor_id);
    keep_first_known(&device->device_id, seen->device_id);
    keep_first_known(&device->drm_card, seen->drm_card);
    device->name = gp_or(device->name, seen->name);
    device->uuid = gp_or(device->uuid, seen->uuid);
    device->kernel_driver = gp_or(device->kernel_driver, seen->kernel_driver);
    device->kind = gp_or(device->kind, gp_kind_of_sighting(seen));
    device->vendor = gp_vendor_name(device->vendor_id);
    if (device->vendor_id == GP_NVIDIA_ID)
        device->capability = gp_capability_of_pci_id(device->device_id);
}

static located_gpus locate_gpus(const gp_evidence *evidence) {
    gp_context *context = evidence->context;
    gp_sighting *sorted = gp_allocate(context, evidence->sightings.count, sizeof *sorted);
    size_t count = 0;
    for (size_t i = 0; i < evidence->sightings.count; i++)
        if (gp_sighting_is_gpu(&evidence->sightings.items[i]))
            sorted[count++] = evidence->sightings.items[i];
    qsort(sorted, count, sizeof *sorted, compare_sightings);

    located_gpus gpus = {gp_allocate(context, count, sizeof(located_gpu)), 0};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || sorted[i].address != sorted[i - 1].address) {
            located_gpu gpu = {sorted[i].address, gp_device_new(), false};
            gpu.device.pci_bus_id = gp_pci_address_text(context, gpu.address);
            gpus.items[gpus.count++] = gpu;
        }
        add_sighting(&gpus.items[gpus.count - 1].device, &sorted[i]);
    }
    return gpus;
}

static int64_t product_if_known(int64_t first, int64_t second) {
    return first == GP_UNKNOWN || second == GP_UNKNOWN ? GP_UNKNOWN : first * second;
}

static int64_t megahertz(int64_t kilohertz) {
    return kilohertz == GP_UNKNOWN ? GP_UNKNOWN : (kilohertz + 500) / 1000;
}

static const char *name_of_compute_mode(int64_t mode) {
    static const char *const names[] = {"default", "exclusive-thread", "prohibited",
                                        GP_EXCLUSIVE_PROCESS}; /* In CUcomputemode's order. */
    return mode >= 0 && mode < (int64_t)GP_COUNT(names) ? names[mode] : NULL;
}

static void add_driver_facts(gp_device *device, const gp_driver_device *offered) {
    device->sources |= 1U << GP_FROM_DRIVER;
    device->usable = offered->compute_mode != GP_CUDA_COMPUTEMODE_PROHIBITED;
    device->compute_mode = name_of_compute_mode(offered->compute_mode);
    device->cuda_index = offered->index;
    device->vendor_id = GP_NVIDIA_ID;
    device->vendor = gp_vendor_name(GP_NVIDIA_ID);
    device->name = gp_or(offered->name, device->name);
    device->uuid = gp_or(offered->uuid, device->uuid);
    if (offered->integrated != GP_UNKNOWN)
        device->kind = offered->integrated ? "integrated" : "discrete";
    if (offered->capability != GP_UNKNOWN)
        device->capability = offered->capability;
    device->multiprocessors = offered->multiprocessors;
    device->cuda_cores =
        product_if_known(offered->multiprocessors, gp_cores_per_multiprocessor(device->capability));
    device->concurrent_threads =
        product_if_known(offered->multiprocessors, offered->threads_per_multiprocessor);
    device->clock_mhz = megahertz(offered->clock_khz);
    device->memory_clock_mhz = megahertz(offered->memory_clock_khz);
    device->total_memory = offered->total_memory;
    device->free_memory = offered->free_memory;
}

static void add_tegra_gpu(const gp_evidence *evidence, gp_devices *devices) {
    for (size_t i = 0; i < devices->count; i++) {
        gp_device *known = &devices->items[i];
        if (gp_device_is_nvidia(known) && !gp_equal(known->kind, "discrete")) {
            known->sources |= 1U << GP_FROM_TEGRA;
            return;
        }
    }
    gp_device device = gp_device_new();
    device.sources = 1U << GP_FROM_TEGRA;
    device.vendor_id = GP_NVIDIA_ID;
    device.vendor = gp_vendor_name(GP_NVIDIA_ID);
    device.kind = "integrated";
    device.capability = gp_capability_of_tegra(evidence->tegra_chip);
    devices->items[devices->count++] = device;
}

gp_devices gp_merge_devices(const gp_evidence *evidence) {
    gp_context *context = evidence->context;
    located_gpus gpus = locate_gpus(evidence);
    size_t room = evidence->driver.devices.count + gpus.count + 1;
    gp_devices devices = {gp_allocate(context, room, sizeof(gp_device)), 0};
    for (size_t i = 0; i < evidence->driver.devices.count; i++) {
        const gp_driver_device *offered = &evidence->driver.devices.items[i];
        if (offered->address == GP_UNKNOWN && !offered->name && !evidence->driver.finished)
            continue; /* The driver stopped before it said which GPU this is. */
        located_gpu *same =
            bsearch(&offered->address, gpus.items, gpus.count, sizeof *same, compare_with_location);
        gp_device device = gp_device_new();
        /* On WSL2 the address is the Windows host's, and may be another device's here. */
        if (same && gp_device_is_nvidia(&same->device)) {
            device = same->device; /* A copy: MIG instances share their address. */
            same->offered_by_driver = true;
        }
        device.pci_bus_id = gp_pci_address_text(context, offered->address);
        add_driver_facts(&device, offered);
        devices.items[devices.count++] = device;
    }
    for (size_t i = 0; i < gpus.count; i++)
        if (!gpus.items[i].offered_by_driver)
            devices.items[devices.count++] = gpus.items[i].device;
    if (evidence->tegra)
        add_tegra_gpu(evidence, &devices);
    if (devices.count > GP_MAX_DEVICES) {
        gp_log(context, "merge: keeping %d of %zu GPUs", GP_MAX_DEVICES, devices.count);
        devices.count = GP_MAX_DEVICES;
    }
    return devices;
}
