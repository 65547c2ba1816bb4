#include "machine/detector.h"

#include "base/number.h"

#include <string.h>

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
