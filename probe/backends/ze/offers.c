/* The GPUs that Level Zero described, and how ZE_AFFINITY_MASK must name them. */
#include "backends/ze/detect.h"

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
