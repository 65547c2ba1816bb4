/* The report for people: the verdict, the devices, and what to do. */
#include "output/report_output.h"

#include "base/number.h"
#include "output/escape.h"

static void add_report_line(gp_text *out, const char *start, const char *text) {
    gp_text_add(out, start);
    gp_escape_terminal(out, text);
    gp_text_char(out, '\n');
}

static void add_figure(gp_text *line, int64_t figure, const char *unit) {
    if (figure != GP_UNKNOWN)
        gp_text_join(line, ", ", gp_format(line->context, "%" PRId64 " %s", figure, unit));
}

static void add_device_figures(gp_text *out, const gp_device *device) {
    gp_context *context = out->context;
    gp_text compute = gp_text_new(context), memory = gp_text_new(context);
    add_figure(&compute, device->multiprocessors, "multiprocessors");
    if (device->cuda_cores == GP_UNKNOWN)
        gp_text_join(&compute, ", ", "unknown CUDA cores");
    add_figure(&compute, device->cuda_cores, "CUDA cores");
    add_figure(&compute, device->concurrent_threads, "concurrent threads");
    add_figure(&compute, device->clock_mhz, "MHz");
    add_report_line(out, "      ", compute.data);

    gp_text_add(&memory, device->total_memory == GP_UNKNOWN
                             ? "unknown"
                             : gp_size_text(context, device->total_memory));
    gp_text_add(&memory, " memory");
    if (device->free_memory != GP_UNKNOWN)
        gp_text_format(&memory, ", %s free", gp_size_text(context, device->free_memory));
    add_figure(&memory, device->memory_clock_mhz, "MHz");
    add_report_line(out, "      ", memory.data);
}

static void add_device_lines(gp_text *out, size_t index, const gp_device *device) {
    gp_text line = gp_text_new(out->context);
    gp_text_add(&line, gp_device_label(out->context, device));
    if (device->pci_bus_id)
        gp_text_format(&line, " at %s", device->pci_bus_id);
    if (!device->usable && device->kernel_driver)
        gp_text_format(&line, ", bound to %s", device->kernel_driver);
    if (!device->usable && gp_device_is_nvidia(device))
        gp_text_add(&line, ", not usable");
    if (device->compute_mode && !gp_equal(device->compute_mode, "default"))
        gp_text_format(&line, ", in compute mode %s", device->compute_mode);
    add_report_line(out, gp_format(out->context, "  %2zu: ", index), line.data);
    if (device->cuda_index != GP_UNKNOWN)
        add_device_figures(out, device);
}

gp_text gp_report_as_text(gp_context *context, const gp_report *report) {
    gp_text out = gp_text_new(context), driver = gp_text_new(context);
    add_report_line(&out, gp_format(context, "%s: ", gp_status_name(report->status)),
                    gp_or(report->reason, ""));
    for (size_t i = 0; i < report->devices.count; i++)
        add_device_lines(&out, i, &report->devices.items[i]);
    gp_text_add(&driver, gp_or(report->driver_path, ""));
    if (report->driver_version != GP_UNKNOWN)
        gp_text_format(&driver, ", for CUDA %s", gp_version_text(context, report->driver_version));
    if (report->kernel_version)
        gp_text_join(&driver, ", ", gp_format(context, "kernel module %s", report->kernel_version));
    if (driver.length)
        add_report_line(&out, "driver: ", driver.data);
    if (report->fix)
        add_report_line(&out, "fix: ", report->fix);
    return out;
}
