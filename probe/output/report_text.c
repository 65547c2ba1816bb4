/* The report for people: the verdict, the devices, and what to do. */
#include "output/report.h"

#include "base/number.h"
#include "detect/detector.h"
#include "detect/saved_report.h"
#include "output/escape.h"

#include <string.h>

void gp_add_report_line(gp_text *out, const char *start, const char *text) {
    gp_text_add(out, start);
    gp_escape_terminal(out, text);
    gp_text_char(out, '\n');
}

static void add_figure(gp_text *line, int64_t figure, const char *unit) {
    int length = (int)strlen(unit) - (figure == 1 && gp_ends_with(unit, "s"));
    if (figure != GP_UNKNOWN)
        gp_text_join(line, ", ",
                     gp_format(line->context, "%" PRId64 " %.*s", figure, length, unit));
}

static void add_device_figures(gp_text *out, const gp_device *device) {
    gp_context *context = out->context;
    gp_text compute = gp_text_new(context), memory = gp_text_new(context);
    add_figure(&compute, device->multiprocessors, "multiprocessors");
    if (device->cores == GP_UNKNOWN && device->uses[GP_PLAIN_BACKEND].index != GP_UNKNOWN)
        gp_text_join(&compute, ", ", "unknown CUDA cores");
    add_figure(&compute, device->cores, "CUDA cores");
    add_figure(&compute, device->concurrent_threads, "concurrent threads");
    add_figure(&compute, device->clock_mhz, "MHz");
    if (compute.length)
        gp_add_report_line(out, "      ", compute.data);

    gp_text_add(&memory, device->total_memory == GP_UNKNOWN
                             ? "unknown"
                             : gp_size_text(context, device->total_memory));
    gp_text_add(&memory, " memory");
    if (device->free_memory != GP_UNKNOWN)
        gp_text_format(&memory, ", %s free", gp_size_text(context, device->free_memory));
    add_figure(&memory, device->memory_clock_mhz, "MHz");
    gp_add_report_line(out, "      ", memory.data);
}

/* What follows a GPU's name and address: the rest of that line, and the lines of its figures. */
static const char *device_details(gp_context *context, const gp_report *report,
                                  const gp_device *device) {
    gp_text line = gp_text_new(context), details = gp_text_new(context);
    bool usable = false, expected = false;
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        usable = usable || device->uses[id].usable;
        expected = expected || (gp_device_is_for(device, id) &&
                                !gp_equal(report->verdicts[id].reason, GP_NOT_ASKED));
    }
    if (!usable && device->kernel_driver)
        gp_text_format(&line, ", bound to %s", device->kernel_driver);
    if (!usable && expected)
        gp_text_add(&line, ", not usable");
    if (device->compute_mode && !gp_equal(device->compute_mode, "default"))
        gp_text_format(&line, ", in compute mode %s", device->compute_mode);
    gp_add_report_line(&details, "", line.data);
    if (gp_strings_have(&device->sources, "driver"))
        add_device_figures(&details, device);
    return details.data;
}

/* A fix may name GPUs by the numbers that a back end's list of visible devices takes. They are the
 * report's own numbers only for the back end whose GPUs it lists first. */
static void add_numbers_in_lists(gp_text *out, const gp_device *devices, size_t count) {
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        const gp_backend *backend = gp_backend_at(id);
        gp_text numbers = gp_text_new(out->context);
        for (size_t i = 0; i < count && !backend->detector()->numbers_devices; i++)
            if (devices[i].uses[id].name)
                gp_text_join(&numbers, ",", devices[i].uses[id].name);
        if (!numbers.length)
            continue;
        gp_text_format(out, ", %s device%s ", backend->title, strchr(numbers.data, ',') ? "s" : "");
        gp_escape_terminal(out, numbers.data);
    }
}

/* Adds the GPU and those after it that differ only in their address. Returns how many they are. */
static size_t add_group_of_devices(gp_text *out, const gp_report *report, size_t first) {
    gp_context *context = out->context;
    const gp_device *devices = report->devices.items + first;
    const char *label = gp_device_label(context, devices);
    const char *details = device_details(context, report, devices);
    gp_strings addresses = {0};
    size_t count = 0;
    do
        gp_strings_add_new(context, &addresses, devices[count++].pci_bus_id);
    while (first + count < report->devices.count &&
           gp_equal(label, gp_device_label(context, &devices[count])) &&
           gp_equal(details, device_details(context, report, &devices[count])));
    if (count == 1)
        gp_text_format(out, "  %2zu: ", first);
    else
        gp_text_format(out, "  %2zu-%zu: %zu x ", first, first + count - 1, count);
    gp_escape_terminal(out, label);
    for (size_t i = 0; i < addresses.count; i++) {
        gp_text_add(out, i ? ", " : " at ");
        gp_escape_terminal(out, addresses.items[i]);
    }
    add_numbers_in_lists(out, devices, count);
    gp_text_add(out, details);
    return count;
}

static const char *prefix_of_lines(gp_context *context, gp_backend_id id) {
    return id == GP_PLAIN_BACKEND ? "" : gp_format(context, "%s ", gp_backend_at(id)->name);
}

static void add_verdict_line(gp_text *out, gp_backend_id id, const gp_verdict *verdict) {
    gp_context *context = out->context;
    gp_add_report_line(
        out,
        gp_format(context, "%s%s: ", prefix_of_lines(context, id), gp_status_name(verdict->status)),
        gp_or(verdict->reason, ""));
}

static void add_driver_and_fix(gp_text *out, gp_backend_id id, const gp_verdict *verdict) {
    gp_context *context = out->context;
    const char *prefix = prefix_of_lines(context, id);
    gp_text driver = gp_text_new(context);
    gp_text_add(&driver, gp_or(verdict->driver_path, ""));
    if (verdict->driver_version != GP_UNKNOWN)
        gp_text_format(&driver, ", for %s %s", gp_backend_at(id)->title,
                       gp_version_text(context, verdict->driver_version));
    if (verdict->kernel_version)
        gp_text_join(&driver, ", ",
                     gp_format(context, "kernel module %s", verdict->kernel_version));
    if (driver.length)
        gp_add_report_line(out, gp_format(context, "%sdriver: ", prefix), driver.data);
    if (verdict->fix)
        gp_add_report_line(out, gp_format(context, "%sfix: ", prefix), verdict->fix);
}

/* The first whose hardware is there. */
static gp_backend_id leading_backend(const gp_report *report) {
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (gp_verdict_saw_hardware(&report->verdicts[id]))
            return id;
    return GP_PLAIN_BACKEND;
}

gp_text gp_report_as_text(gp_context *context, const gp_report *report) {
    gp_text out = gp_text_new(context);
    gp_backend_id lead = leading_backend(report);
    add_verdict_line(&out, lead, &report->verdicts[lead]);
    for (size_t i = 0; i < report->devices.count;)
        i += add_group_of_devices(&out, report, i);
    add_driver_and_fix(&out, lead, &report->verdicts[lead]);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        const gp_verdict *verdict = &report->verdicts[id];
        if (id == lead ||
            (!gp_verdict_saw_hardware(verdict) && !verdict->failed_to_look && !verdict->fix))
            continue;
        add_verdict_line(&out, id, verdict);
        add_driver_and_fix(&out, id, verdict);
    }
    return out;
}
