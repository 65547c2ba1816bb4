#include "detect/saved_report.h"

#include "base/json.h"
#include "base/number.h"
#include "base/text.h"
#include "detect/capture.h"
#include "detect/detector.h"
#include "detect/merge.h"
#include "os/files.h"

#include <string.h>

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
    {"real_architecture", GP_FIELD_TEXT, offsetof(gp_device, real_architecture)},
    {"override", GP_FIELD_TEXT, offsetof(gp_device, override)},
    {"isa", GP_FIELD_TEXT, offsetof(gp_device, isa)},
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

static int64_t read_spelt_number(gp_json *json, int64_t (*parse)(const char *),
                                 const char *expected) {
    const char *text = gp_json_string(json);
    if (text && parse(text) == GP_UNKNOWN)
        gp_json_fail(json, expected);
    return parse(text);
}

static int64_t parse_saved_capability(const char *text) {
    return gp_parse_with(gp_read_capability, text);
}

static int64_t parse_saved_version(const char *text) {
    return gp_parse_with(gp_read_version, text);
}

static gp_strings read_saved_sources(gp_json *json) {
    gp_strings sources = {0};
    if (gp_json_null(json))
        return sources;
    gp_json_enter(json, '[');
    while (gp_json_next_item(json)) {
        const char *name = gp_json_string(json);
        if (name)
            gp_strings_add(json->context, &sources, name);
    }
    return sources;
}

static void read_saved_field(gp_json *json, const gp_field *field, void *value) {
    switch (field->type) {
    case GP_FIELD_FLAG:
        *(bool *)value = gp_json_flag(json);
        break;
    case GP_FIELD_TEXT:
        *(const char **)value = gp_json_string(json);
        break;
    case GP_FIELD_NUMBER:
        *(int64_t *)value = gp_json_count(json);
        break;
    case GP_FIELD_ID:
        *(int64_t *)value = read_spelt_number(json, gp_parse_hex, "an id such as \"0x10de\"");
        break;
    case GP_FIELD_CAPABILITY:
        *(int64_t *)value =
            read_spelt_number(json, parse_saved_capability, "a compute capability such as \"8.6\"");
        break;
    case GP_FIELD_SOURCES:
        *(gp_strings *)value = read_saved_sources(json);
        break;
    }
}

static void read_saved_devices(gp_json *json, gp_devices *devices) {
    *devices = (gp_devices){0}; /* Of a key that is repeated, the last counts. */
    gp_json_enter(json, '[');
    while (gp_json_next_item(json)) {
        gp_device device = gp_device_new();
        if (devices->count == GP_MAX_DEVICES)
            gp_fail(json->context, "it has more than the limit of %d devices", GP_MAX_DEVICES);
        gp_json_enter(json, '{');
        for (const char *key; (key = gp_json_next_key(json));) {
            gp_field field = gp_field_at(gp_field_index(key));
            if (field.key)
                read_saved_field(json, &field, (char *)&device + field.offset);
            else
                gp_json_skip(json);
        }
        for (gp_backend_id id = GP_PLAIN_BACKEND + 1; id < gp_backend_count(); id++)
            device.uses[id].usable = device.uses[id].index != GP_UNKNOWN;
        gp_infer_architecture(json->context, &device); /* Release 0.1.0 saved none. */
        GP_APPEND(json->context, devices, device);
    }
}

static void read_saved_driver(gp_json *json, gp_verdict *verdict) {
    if (gp_json_null(json))
        return;
    gp_json_enter(json, '{');
    for (const char *key; (key = gp_json_next_key(json));) {
        if (gp_equal(key, "path"))
            verdict->driver_path = gp_json_string(json);
        else if (gp_equal(key, "cuda_version"))
            verdict->driver_version =
                read_spelt_number(json, parse_saved_version, "a version such as \"13.0\"");
        else if (gp_equal(key, "kernel_version"))
            verdict->kernel_version = gp_json_string(json);
        else if (gp_equal(key, "error_code"))
            verdict->error_code = gp_json_count(json);
        else if (gp_equal(key, "error_name"))
            verdict->error_name = gp_json_string(json);
        else
            gp_json_skip(json);
    }
}

static gp_status read_saved_status(gp_json *json) {
    const char *name = gp_json_string(json);
    for (unsigned status = 0; status < GP_STATUS_COUNT; status++)
        if (gp_equal(name, gp_status_name((gp_status)status)))
            return (gp_status)status;
    gp_fail(json->context, "'%s' is not a status", gp_or(name, "null"));
}

/* A pass of its own: keys come in any order, and a later schema may have changed any other. */
static void check_saved_outline(const gp_text *text) {
    gp_json json = gp_json_open(text);
    int64_t schema = GP_UNKNOWN;
    bool has_status = false, has_devices = false;
    gp_json_enter(&json, '{');
    for (const char *key; (key = gp_json_next_key(&json));) {
        has_status = has_status || gp_equal(key, "status");
        has_devices = has_devices || gp_equal(key, "devices");
        if (gp_equal(key, "schema"))
            schema = gp_json_count(&json);
        else
            gp_json_skip(&json);
    }
    gp_json_close(&json);
    if (schema > GP_REPORT_SCHEMA)
        gp_fail(text->context,
                "it has schema %" PRId64 ", and this GpuProbe reads up to %d: upgrade GpuProbe",
                schema, GP_REPORT_SCHEMA);
    if (schema < 1 || !has_status || !has_devices)
        gp_fail(text->context, "it lacks \"schema\", \"status\" or \"devices\", so gpuprobe --json "
                               "did not write it");
}

static void read_verdict_member(gp_json *json, const char *key, gp_verdict *verdict) {
    if (gp_equal(key, "status"))
        verdict->status = read_saved_status(json);
    else if (gp_equal(key, "reason"))
        verdict->reason = gp_json_string(json);
    else if (gp_equal(key, "fix"))
        verdict->fix = gp_json_string(json);
    else if (gp_equal(key, "driver_version"))
        verdict->driver_version =
            read_spelt_number(json, parse_saved_version, "a version such as \"13.0\"");
    else
        gp_json_skip(json);
}

/* The default back end's verdict is read from the top level, where every release has it. */
static void read_saved_backends(gp_json *json, gp_report *report) {
    if (gp_json_null(json))
        return;
    gp_json_enter(json, '{');
    for (const char *name; (name = gp_json_next_key(json));) {
        gp_backend_id id = gp_backend_named(name);
        if (id == GP_UNKNOWN || id == GP_PLAIN_BACKEND) {
            gp_json_skip(json);
            continue;
        }
        gp_json_enter(json, '{');
        for (const char *key; (key = gp_json_next_key(json));)
            read_verdict_member(json, key, &report->verdicts[id]);
    }
}

static void check_saved_verdict(gp_context *context, const gp_report *report, gp_backend_id id) {
    const gp_verdict *verdict = &report->verdicts[id];
    bool has_usable = gp_report_usable_count(report, id) > 0;
    if (has_usable ? verdict->status != GP_USABLE
                   : verdict->status == GP_USABLE && !verdict->forced)
        gp_fail(context, "its status%s is %s, but %s of its devices is usable",
                id == GP_PLAIN_BACKEND ? ""
                                       : gp_format(context, " for %s", gp_backend_at(id)->name),
                gp_status_name(verdict->status), has_usable ? "one" : "none");
}

/* A login shell or a scheduler may have printed first. Blanking that keeps the lines' numbers. */
static gp_text without_banner(const gp_text *text) {
    gp_text blanked = gp_text_new(text->context);
    gp_text_bytes(&blanked, text->data, text->length);
    const char *first = text->data + strspn(text->data, GP_SPACE);
    const char *brace = gp_or(strstr(first, "\n{"), strstr(first, "\r{"));
    for (size_t i = 0; *first != '{' && brace && text->data + i < brace; i++)
        if (blanked.data[i] != '\n')
            blanked.data[i] = ' ';
    return blanked;
}

gp_report gp_saved_report_parse(const gp_text *bytes) {
    gp_text decoded = gp_text_decoded(bytes), text = without_banner(&decoded);
    check_saved_outline(&text);
    gp_report report = gp_report_not_probed(
        "the report is from a release that did not know this back end: save it again");
    gp_verdict *verdict = &report.verdicts[GP_PLAIN_BACKEND];
    verdict->reason = NULL;
    gp_json json = gp_json_open(&text);
    gp_json_enter(&json, '{');
    for (const char *key; (key = gp_json_next_key(&json));) {
        if (gp_equal(key, "forced"))
            verdict->forced = gp_json_flag(&json);
        else if (gp_equal(key, "driver"))
            read_saved_driver(&json, verdict);
        else if (gp_equal(key, "backends"))
            read_saved_backends(&json, &report);
        else if (gp_equal(key, "devices"))
            read_saved_devices(&json, &report.devices);
        else
            read_verdict_member(&json, key, verdict);
    }
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        check_saved_verdict(text.context, &report, id);
    return report;
}

typedef struct {
    gp_text bytes;
    gp_report report;
} saved_file;

static void parse_saved_file(gp_context *context, void *data) {
    saved_file *file = data;
    (void)context;
    file->report = gp_saved_report_parse(&file->bytes);
}

/* What to do about a file that holds something else, or more than a report; or "". */
static const char *remedy_for(const char *text) {
    const char *first = strstr(text, "\"schema\""), *last_brace = strrchr(text, '}');
    if (gp_contains(text, GP_CAPTURE_HEADER " "))
        return ". It is a capture: give it to --replay, or to GPUPROBE_REPLAY";
    if (!strchr(text, '{'))
        return ". Save it on that machine with gpuprobe --json >FILE";
    if (first && strstr(first + 1, "\"schema\""))
        return ". It holds several reports: save a file on each node, as with srun sh -c 'gpuprobe "
               "--json >$(hostname).json', and list them all, separated by semicolons";
    bool has_other_text =
        first && last_brace &&
        (text[strspn(text, GP_SPACE)] != '{' ||
         (gp_contains(text, "\n}") && last_brace[1 + strspn(last_brace + 1, GP_SPACE)]));
    return has_other_text ? ". Keep only what gpuprobe --json printed, or save it again on that "
                            "machine with gpuprobe --json >FILE"
                          : "";
}

gp_report gp_saved_report_read(gp_context *context, const char *path) {
    saved_file file = {.bytes = {0}};
    const char *problem = gp_file_read(context, path, GP_SAVED_REPORT_LIMIT, &file.bytes);
    if (problem)
        gp_fail(context, "cannot use the saved report %s: %s", path, problem);
    if (!gp_attempt(context, parse_saved_file, &file))
        gp_fail(context, "cannot use the saved report %s: %s%s", path, context->error,
                remedy_for(gp_text_decoded(&file.bytes).data));
    file.report.origin = path;
    return file.report;
}
