#include "output/values.h"

#include "base/number.h"
#include "detect/saved_report.h"

#include <stdlib.h>
#include <string.h>

void gp_values_add(gp_context *context, gp_values *values, const char *key, const char *text) {
    GP_APPEND(context, values, ((gp_value){key, gp_or(text, ""), false}));
}

void gp_values_add_number(gp_context *context, gp_values *values, const char *key, int64_t number) {
    const char *text = gp_format(context, "%" PRId64, number < 0 ? 0 : number);
    GP_APPEND(context, values, ((gp_value){key, text, true}));
}

const gp_value *gp_values_find(const gp_values *values, const char *key) {
    for (size_t i = 0; i < values->count; i++)
        if (gp_equal(key, values->items[i].key))
            return &values->items[i];
    return NULL;
}

static int64_t capability_of(const gp_device *device) {
    return device->capability;
}

static int64_t memory_mib_of(const gp_device *device) {
    return device->total_memory == GP_UNKNOWN ? GP_UNKNOWN : device->total_memory >> 20;
}

/* Over the usable devices whose figure is known. */
static int64_t extreme_of(const gp_report *report, int64_t (*figure)(const gp_device *),
                          bool largest) {
    int64_t extreme = GP_UNKNOWN;
    for (size_t i = 0; i < report->devices.count; i++) {
        int64_t value = figure(&report->devices.items[i]);
        if (report->devices.items[i].uses[GP_PLAIN_BACKEND].usable && value != GP_UNKNOWN &&
            (extreme == GP_UNKNOWN || (value > extreme) == largest))
            extreme = value;
    }
    return extreme;
}

typedef struct {
    const char *key, *text;
    int64_t number; /* Used where the text is NULL. */
} value_row;

static void add_value_rows(gp_context *context, gp_values *values, const char *prefix,
                           const value_row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *key = gp_format(context, "%s%s", prefix, rows[i].key);
        if (rows[i].text)
            gp_values_add(context, values, key, rows[i].text);
        else
            gp_values_add_number(context, values, key, rows[i].number);
    }
}

void gp_values_add_device(gp_context *context, gp_values *values, const char *prefix,
                          const gp_device *device) {
    const value_row rows[] = {
        {"name", gp_or(device->name, ""), 0},
        {"vendor", gp_or(device->vendor, ""), 0},
        {"cc", NULL, device->capability},
        {"memory_mib", NULL, memory_mib_of(device)},
        {"multiprocessors", NULL, device->multiprocessors},
        {"cuda_cores", NULL, device->cores},
        {"architecture", gp_or(device->architecture, ""), 0},
        {"kind", gp_or(device->kind, ""), 0},
    };
    add_value_rows(context, values, prefix, rows, GP_COUNT(rows));
}

/* Of two names, the longer is the later: gfx942 comes before gfx1100. */
static int compare_architectures(const void *first, const void *second) {
    const char *one = *(const char *const *)first, *other = *(const char *const *)second;
    size_t length = strcspn(one, "-"), other_length = strcspn(other, "-");
    return length == other_length ? strcmp(one, other) : length < other_length ? -1 : 1;
}

static const char *usable_architectures(gp_context *context, const gp_report *report,
                                        gp_backend_id id) {
    gp_strings names = {0};
    gp_text list = gp_text_new(context);
    for (size_t i = 0; i < report->devices.count; i++)
        if (report->devices.items[i].uses[id].usable)
            gp_strings_add_new(context, &names, report->devices.items[i].architecture);
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, compare_architectures);
    for (size_t i = 0; i < names.count; i++)
        gp_text_join(&list, ";", names.items[i]);
    return list.data;
}

static void add_backend_values(gp_context *context, gp_values *values, const gp_report *report,
                               gp_backend_id id) {
    const value_row rows[] = {
        {"status", gp_status_name(report->verdicts[id].status), 0},
        {"usable", NULL, report->verdicts[id].status == GP_USABLE},
        {"usable_count", NULL, (int64_t)gp_report_usable_count(report, id)},
        {"architectures", usable_architectures(context, report, id), 0},
    };
    add_value_rows(context, values, gp_format(context, "%s_", gp_backend_at(id)->name), rows,
                   GP_COUNT(rows));
}

gp_backend_id gp_backend_of_key(const char *key) {
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        const char *rest = key;
        if (gp_skip(&rest, gp_backend_at(id)->name) && *rest == '_')
            return id;
    }
    return GP_PLAIN_BACKEND;
}

gp_values gp_values_of_report(gp_context *context, const gp_report *report) {
    const gp_verdict *verdict = &report->verdicts[GP_PLAIN_BACKEND];
    const value_row rows[] = {
        {"status", gp_status_name(verdict->status), 0},
        {"reason", gp_or(verdict->reason, ""), 0},
        {"usable", NULL, verdict->status == GP_USABLE},
        {"usable_count", NULL, (int64_t)gp_report_usable_count(report, GP_PLAIN_BACKEND)},
        {"device_count", NULL, (int64_t)report->devices.count},
        {"nvidia_count", NULL, (int64_t)gp_report_vendor_count(report, "nvidia")},
        {"amd_count", NULL, (int64_t)gp_report_vendor_count(report, "amd")},
        {"intel_count", NULL, (int64_t)gp_report_vendor_count(report, "intel")},
        {"min_cc", NULL, extreme_of(report, capability_of, false)},
        {"max_cc", NULL, extreme_of(report, capability_of, true)},
        {"min_memory_mib", NULL, extreme_of(report, memory_mib_of, false)},
        {"driver_cuda_version", NULL, verdict->driver_version},
    };
    gp_values values = {0};
    add_value_rows(context, &values, "", rows, GP_COUNT(rows));
    for (gp_backend_id id = GP_PLAIN_BACKEND + 1; id < gp_backend_count(); id++)
        add_backend_values(context, &values, report, id);
    for (size_t i = 0; i < report->devices.count; i++)
        gp_values_add_device(context, &values, gp_format(context, "device%zu_", i),
                             &report->devices.items[i]);
    return values;
}

const gp_value *gp_value_of_absent_device(gp_context *context, const char *key) {
    const char *rest = key;
    int64_t index = gp_skip(&rest, "device") ? gp_read_digits(&rest, 10, 9) : GP_UNKNOWN;
    if (index == GP_UNKNOWN)
        return NULL;
    gp_device absent = gp_device_new();
    gp_values values = {0};
    absent.vendor = NULL;
    gp_values_add_device(context, &values, gp_format(context, "device%" PRId64 "_", index),
                         &absent);
    return gp_values_find(&values, key);
}
