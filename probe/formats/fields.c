#include "formats/fields.h"

#include "base/number.h"
#include "machine/detector.h"

static const gp_field device_fields[] = {
    {"name", GP_FIELD_TEXT, offsetof(gp_device, name)},
    {"uuid", GP_FIELD_TEXT, offsetof(gp_device, uuid)},
    {"vendor", GP_FIELD_TEXT, offsetof(gp_device, vendor)},
    {"vendor_id", GP_FIELD_ID, offsetof(gp_device, vendor_id)},
    {"device_id", GP_FIELD_ID, offsetof(gp_device, device_id)},
    {"pci_bus_id", GP_FIELD_TEXT, offsetof(gp_device, pci_bus_id)},
    {"kind", GP_FIELD_TEXT, offsetof(gp_device, kind)},
    {"kernel_driver", GP_FIELD_TEXT, offsetof(gp_device, kernel_driver)},
    {"drm_card", GP_FIELD_NUMBER, offsetof(gp_device, drm_card)},
    {"architecture", GP_FIELD_TEXT, offsetof(gp_device, architecture)},
    {"compute_capability", GP_FIELD_CAPABILITY, offsetof(gp_device, capability)},
    {"compute_mode", GP_FIELD_TEXT, offsetof(gp_device, compute_mode)},
    {"multiprocessors", GP_FIELD_NUMBER, offsetof(gp_device, multiprocessors)},
    {"cuda_cores", GP_FIELD_NUMBER, offsetof(gp_device, cores)},
    {"concurrent_threads", GP_FIELD_NUMBER, offsetof(gp_device, concurrent_threads)},
    {"clock_mhz", GP_FIELD_NUMBER, offsetof(gp_device, clock_mhz)},
    {"memory_clock_mhz", GP_FIELD_NUMBER, offsetof(gp_device, memory_clock_mhz)},
    {"total_memory_bytes", GP_FIELD_NUMBER, offsetof(gp_device, total_memory)},
    {"free_memory_bytes", GP_FIELD_NUMBER, offsetof(gp_device, free_memory)},
    {"sources", GP_FIELD_SOURCES, offsetof(gp_device, sources)},
};

/* Whether the default back end can use it, its index in each back end, and then the table. */
gp_field gp_field_at(size_t index) {
    size_t uses = offsetof(gp_device, uses), backends = (size_t)gp_backend_count();
    if (index-- == 0)
        return (gp_field){"usable", GP_FIELD_FLAG, uses + offsetof(gp_use, usable)};
    if (index < backends)
        return (gp_field){gp_backend_at((gp_backend_id)index)->detector()->index_key,
                          GP_FIELD_NUMBER, uses + index * sizeof(gp_use) + offsetof(gp_use, index)};
    index -= backends;
    return index < GP_COUNT(device_fields) ? device_fields[index] : (gp_field){.key = NULL};
}

size_t gp_field_index(const char *key) {
    size_t index = 0;
    while (gp_field_at(index).key && !gp_equal(key, gp_field_at(index).key))
        index++;
    return index;
}

int64_t gp_field_number(const gp_field *field, const gp_device *device) {
    const void *value = (const char *)device + field->offset;
    if (field->type == GP_FIELD_TEXT || field->type == GP_FIELD_SOURCES)
        return GP_UNKNOWN;
    return field->type == GP_FIELD_FLAG ? *(const bool *)value : *(const int64_t *)value;
}

const char *gp_field_text(gp_context *context, const gp_field *field, const gp_device *device) {
    const void *value = (const char *)device + field->offset;
    int64_t number = gp_field_number(field, device);
    if (field->type == GP_FIELD_TEXT)
        return *(const char *const *)value;
    if (field->type == GP_FIELD_ID && number != GP_UNKNOWN)
        return gp_format(context, "0x%04" PRIx64, (uint64_t)number);
    if (field->type == GP_FIELD_CAPABILITY && number != GP_UNKNOWN)
        return gp_capability_text(context, number);
    return NULL;
}
