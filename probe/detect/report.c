#include "detect/report.h"

#include "base/number.h"

#define STATUS_ROW(constant, name, lasting) {name, lasting},
static const struct {
    const char *name;
    bool lasting;
} statuses[] = {GP_STATUSES(STATUS_ROW)};

const char *gp_status_name(gp_status status) {
    return statuses[status].name;
}

bool gp_status_is_lasting(gp_status status) {
    return statuses[status].lasting;
}

gp_device gp_device_new(void) {
    gp_device device = {.vendor = "other"};
    for (size_t i = 0; i < GP_COUNT(device.uses); i++)
        device.uses[i].index = GP_UNKNOWN;
    device.vendor_id = device.device_id = device.drm_card = GP_UNKNOWN;
    device.capability = device.multiprocessors = device.cores = GP_UNKNOWN;
    device.concurrent_threads = device.clock_mhz = device.memory_clock_mhz = GP_UNKNOWN;
    device.total_memory = device.free_memory = GP_UNKNOWN;
    return device;
}

bool gp_device_is_for(const gp_device *device, gp_backend_id id) {
    return device->uses[id].index != GP_UNKNOWN ||
           (gp_equal(device->vendor, gp_backend_at(id)->vendor) &&
            !gp_equal(device->kind, "display"));
}

const char *gp_device_label(gp_context *context, const gp_device *device) {
    gp_text label = gp_text_new(context);
    const char *vendor = "PCI";
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (gp_equal(device->vendor, gp_backend_at(id)->vendor))
            vendor = gp_backend_at(id)->vendor_title;
    const char *noun = gp_equal(device->kind, "display") ? "display adapter" : "GPU";
    if (device->name)
        gp_text_add(&label, device->name);
    else
        gp_text_format(&label, "%s %s", vendor, noun);
    if (!device->name && device->device_id != GP_UNKNOWN)
        gp_text_format(&label, " %04x:%04x", (unsigned)device->vendor_id,
                       (unsigned)device->device_id);
    if (device->capability != GP_UNKNOWN)
        gp_text_format(&label, " (compute capability %s)",
                       gp_capability_text(context, device->capability));
    else if (device->architecture && device->override && device->real_architecture &&
             !gp_equal(device->architecture, device->real_architecture))
        gp_text_format(&label, " (%s, as %s by %s)", device->real_architecture,
                       device->architecture, device->override);
    else if (device->architecture)
        gp_text_format(&label, " (%s)", device->architecture);
    return label.data;
}

gp_report gp_report_not_probed(const char *reason) {
    gp_report report = {.origin = NULL};
    for (size_t i = 0; i < GP_COUNT(report.verdicts); i++)
        report.verdicts[i] = (gp_verdict){GP_NOT_PROBED, reason, .driver_version = GP_UNKNOWN,
                                          .error_code = GP_UNKNOWN};
    return report;
}

gp_report gp_report_about(gp_context *context, gp_report report, gp_backend_set asked) {
    gp_devices devices = {0};
    for (size_t i = 0; i < report.devices.count; i++)
        GP_APPEND(context, &devices, report.devices.items[i]);
    report.devices = devices;
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        if (asked & GP_ONLY_BACKEND(id))
            continue;
        report.verdicts[id] = gp_report_not_probed(GP_NOT_ASKED).verdicts[id];
        for (size_t i = 0; i < devices.count; i++)
            devices.items[i].uses[id] = gp_device_new().uses[id];
    }
    return report;
}

size_t gp_report_usable_count(const gp_report *report, gp_backend_id id) {
    size_t count = 0;
    for (size_t i = 0; i < report->devices.count; i++)
        count += report->devices.items[i].uses[id].usable;
    return count;
}

size_t gp_report_vendor_count(const gp_report *report, const char *vendor) {
    size_t count = 0;
    for (size_t i = 0; i < report->devices.count; i++) {
        const gp_device *device = &report->devices.items[i];
        count += gp_equal(device->vendor, vendor) && !gp_equal(device->kind, "display");
    }
    return count;
}

bool gp_verdict_saw_hardware(const gp_verdict *verdict) {
    return verdict->status != GP_NO_GPU && verdict->status != GP_NOT_PROBED;
}

const char *gp_verdict_explain(gp_context *context, const gp_verdict *verdict) {
    return gp_format(context, "%s: %s%s%s", gp_status_name(verdict->status),
                     gp_or(verdict->reason, "no reason was given"), verdict->fix ? ". Fix: " : "",
                     gp_or(verdict->fix, ""));
}
