/* The GPUs that the CUDA driver described, and how CUDA_VISIBLE_DEVICES must name them. */
#include "backends/cuda/detect/detect.h"

#include "base/number.h"

#include <string.h>

enum { ZLUDA_VENDOR_ID = 0x1002 };

static int64_t attribute_of(const gp_driver_device *described, int64_t wanted) {
    int64_t value = GP_UNKNOWN, said = GP_UNKNOWN;
    for (size_t i = 0; i < described->facts.count; i++)
        if (gp_equal(described->facts.items[i].key, "attribute") &&
            gp_read_number_pair(described->facts.items[i].value, &said) == wanted)
            value = said;
    return value;
}

static int64_t product_if_known(int64_t first, int64_t second) {
    return first == GP_UNKNOWN || second == GP_UNKNOWN ? GP_UNKNOWN : first * second;
}

static int64_t megahertz(int64_t kilohertz) {
    return gp_figure_or_unknown(kilohertz) == GP_UNKNOWN ? GP_UNKNOWN : (kilohertz + 500) / 1000;
}

static const char *name_of_compute_mode(int64_t mode) {
    static const char *const names[] = {"default", "exclusive-thread", "prohibited",
                                        GP_EXCLUSIVE_PROCESS}; /* In CUcomputemode's order. */
    return mode >= 0 && mode < (int64_t)GP_COUNT(names) ? names[mode] : NULL;
}

static int64_t capability_offered(const gp_evidence *evidence, const gp_driver_device *described,
                                  int64_t address) {
    int64_t major = attribute_of(described, GP_CUDA_COMPUTE_CAPABILITY_MAJOR);
    int64_t minor = attribute_of(described, GP_CUDA_COMPUTE_CAPABILITY_MINOR);
    if (major > 0 && major < 100 && minor >= 0 && minor < 10)
        return major * 10 + minor;
    int64_t said = gp_parse_with(gp_read_capability, gp_driver_fact(described, "capability"));
    const gp_sighting *seen = gp_sighting_at(&evidence->survey->sightings, GP_NVIDIA_ID, address);
    return said == GP_UNKNOWN && seen ? gp_capability_of_pci_id(seen->device_id) : said;
}

static gp_gpu_offer read_cuda_offer(const gp_evidence *evidence,
                                    const gp_driver_device *described) {
    gp_gpu_offer offer = gp_gpu_offer_read(evidence->context, described);
    gp_device *device = &offer.device;
    int64_t mode = attribute_of(described, GP_CUDA_COMPUTE_MODE);
    int64_t integrated = attribute_of(described, GP_CUDA_INTEGRATED);
    if (offer.address == GP_UNKNOWN)
        offer.address = gp_pci_address(attribute_of(described, GP_CUDA_PCI_DOMAIN_ID),
                                       attribute_of(described, GP_CUDA_PCI_BUS_ID),
                                       attribute_of(described, GP_CUDA_PCI_DEVICE_ID), 0);
    offer.use.usable =
        mode != GP_CUDA_COMPUTEMODE_PROHIBITED && !gp_cuda_fails_launch(evidence, described);
    if (gp_contains(device->name, "[ZLUDA]")) /* It runs CUDA programs on AMD's GPUs. */
        device->vendor_id = ZLUDA_VENDOR_ID;
    device->compute_mode = name_of_compute_mode(mode);
    device->uuid = gp_cuda_is_uuid(device->uuid) ? device->uuid : NULL;
    if (integrated != GP_UNKNOWN)
        device->kind = integrated ? "integrated" : "discrete";
    device->capability = capability_offered(evidence, described, offer.address);
    device->multiprocessors =
        gp_figure_or_unknown(attribute_of(described, GP_CUDA_MULTIPROCESSOR_COUNT));
    device->cores =
        product_if_known(device->multiprocessors, gp_cores_per_multiprocessor(device->capability));
    device->concurrent_threads = product_if_known(
        device->multiprocessors,
        gp_figure_or_unknown(attribute_of(described, GP_CUDA_MAX_THREADS_PER_MULTIPROCESSOR)));
    device->clock_mhz = megahertz(attribute_of(described, GP_CUDA_CLOCK_RATE));
    device->memory_clock_mhz = megahertz(attribute_of(described, GP_CUDA_MEMORY_CLOCK_RATE));
    return offer;
}

static bool is_mig_instance(const gp_gpu_offers *offers, const gp_gpu_offer *offer) {
    if (gp_contains(offer->device.name, " MIG "))
        return true;
    for (size_t i = 0; i < offers->count && offer->address != GP_UNKNOWN; i++)
        if (&offers->items[i] != offer && offers->items[i].address == offer->address)
            return true;
    return false;
}

static void name_offers(const gp_evidence *evidence, gp_gpu_offers *offers) {
    /* A new list replaces the outer one, so it must use the outer one's names. */
    gp_strings listed = gp_split(evidence->context, evidence->list, "," GP_SPACE);
    /* An index in the list counts whole GPUs, whereas CUDA's own indices count instances. */
    bool indices_mislead = false;
    for (size_t i = 0; i < offers->count && !indices_mislead; i++)
        indices_mislead = is_mig_instance(offers, &offers->items[i]);
    for (size_t i = 0; i < offers->count; i++) {
        gp_use *use = &offers->items[i].use;
        const char *uuid = offers->items[i].device.uuid;
        if ((size_t)use->index < listed.count)
            use->name = use->name_in_any_order = listed.items[use->index];
        /* Before CUDA 11.4 the driver gives an instance its GPU's UUID: the list knows better. */
        if (!uuid || (gp_starts_with(use->name, "MIG-") &&
                      (int64_t)listed.count > offers->items[offers->count - 1].use.index))
            continue;
        use->name_in_any_order = indices_mislead && is_mig_instance(offers, &offers->items[i])
                                     ? gp_format(evidence->context, "MIG-%s", uuid + strlen("GPU-"))
                                     : uuid;
        if (indices_mislead)
            use->name = use->name_in_any_order;
    }
}

gp_gpu_offers gp_cuda_offers(const gp_evidence *evidence) {
    size_t count = evidence->driver.devices.count;
    gp_gpu_offers offers = {gp_allocate(evidence->context, count, sizeof(gp_gpu_offer)), count};
    for (size_t i = 0; i < count; i++)
        offers.items[i] = read_cuda_offer(evidence, &evidence->driver.devices.items[i]);
    name_offers(evidence, &offers);
    return offers;
}
