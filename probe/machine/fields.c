#include "machine/fields.h"

#include "base/number.h"

static const gp_field device_fields[] = {
    {"usable", GP_FIELD_FLAG, offsetof(gp_device, usable)},
    {"cuda_index", GP_FIELD_NUMBER, offsetof(gp_device, cuda_index)},
    {"name", GP_FIELD_TEXT, offsetof(gp_device, name)},
    {"uuid", GP_FIELD_TEXT, offsetof(gp_device, uuid)},
    {"vendor", GP_FIELD_TEXT, offsetof(gp_device, vendor)},
    {"vendor_id", GP_FIELD_ID, offsetof(gp_device, vendor_id)},
    {"device_id", GP_FIELD_ID, offsetof(gp_device, device_id)},
    {"pci_bus_id", GP_FIELD_TEXT, offsetof(gp_device, pci_bus_id)},
    {"kind", GP_FIELD_TEXT, offsetof(gp_device, kind)},
    {"kernel_driver", GP_FIELD_TEXT, offsetof(gp_device, kernel_driver)},
    {"drm_card", GP_FIELD_NUMBER, offsetof(gp_device, drm_card)},
    {"compute_capability", GP_FIELD_CAPABILITY, offsetof(gp_device, capability)},
    {"compute_mode", GP_FIELD_TEXT, offsetof(gp_device, compute_mode)},
    {"multiprocessors", GP_FIELD_NUMBER, offsetof(gp_device, multiprocessors)},
    {"cuda_cores", GP_FIELD_NUMBER, offsetof(gp_device, cuda_cores)},
    {"concurrent_threads", GP_FIELD_NUMBER, offsetof(gp_device, concurrent_threads)},
    {"clock_mhz", GP_FIELD_NUMBER, offsetof(gp_device, clock_mhz)},
    {"memory_clock_mhz", GP_FIELD_NUMBER, offsetof(gp_device, memory_clock_mhz)},
    {"total_memory_bytes", GP_FIELD_NUMBER, offsetof(gp_device, total_memory)},
    {"free_memory_bytes", GP_FIELD_NUMBER, offsetof(gp_device, free_memory)},
    {"sources", GP_FIELD_SOURCES, offsetof(gp_device, sources)},
};

const gp_field *gp_field_at(size_t index) {
    return index < GP_COUNT(device_fields) ? &device_fields[index] : NULL;
}

const gp_field *gp_field_named(const char *key) {
    for (size_t i = 0; i < GP_COUNT(device_fields); i++)
        if (gp_equal(key, device_fields[i].key))
            return &device_fields[i];
    return NULL;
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
