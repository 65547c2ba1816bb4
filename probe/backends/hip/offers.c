/* The runtime's GPUs as HIP sees them: HIP applies its own list to what the runtime left. */
#include "backends/hip/detect.h"

#include <string.h>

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
