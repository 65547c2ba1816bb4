#include "detect/probe.h"

#include "detect/detector.h"
#include "detect/merge.h"
#include "detect/rules.h"
#include "detect/survey.h"
#include "detect/system_files.h"
#include "os/files.h"

#include <string.h>

const char *gp_boot_id(const gp_evidence *evidence) {
    return gp_system_text(evidence->context, evidence->settings, "/proc/sys/kernel/random/boot_id");
}

static void stamp_files(const gp_evidence *evidence, gp_text *print) {
    static const char *const loader_files[] = {"/etc/ld.so.cache", "/etc/ld.so.preload"};
    gp_context *context = evidence->context;
    for (size_t i = 0; i < evidence->driver_files.count; i++)
        if (evidence->driver_files.items[i].real_path)
            gp_record_write(print, "library",
                            gp_file_stamp(context, evidence->driver_files.items[i].path));
    for (size_t i = 0; i < GP_COUNT(loader_files); i++)
        gp_record_write(
            print, "loader",
            gp_file_stamp(context, gp_system_path(context, evidence->settings, loader_files[i])));
}

static void list_variables(const gp_evidence *evidence, gp_strings *facts) {
    gp_strings all = gp_variables(evidence->context);
    for (size_t i = 0; i < all.count; i++) {
        const char *variable = all.items[i];
        bool matters =
            gp_starts_with(variable, "LD_LIBRARY_PATH=") || gp_starts_with(variable, "LD_PRELOAD=");
        for (const char *const *start = evidence->detector->variable_prefixes; *start; start++)
            matters = matters || gp_starts_with(variable, *start);
        if (matters)
            gp_strings_add(evidence->context, facts, variable);
    }
}

static void list_sightings(gp_context *context, const gp_sightings *seen, gp_strings *facts) {
    for (size_t i = 0; i < seen->count; i++)
        gp_strings_add(context, facts,
                       gp_format(context, "%" PRId64 " %" PRId64 " %s", seen->items[i].address,
                                 seen->items[i].device_id,
                                 gp_or(seen->items[i].kernel_driver, "")));
}

const char *gp_machine_fingerprint(const gp_evidence *evidence) {
    gp_context *context = evidence->context;
    gp_text print = gp_text_new(context);
    gp_record_write(&print, "sysroot", evidence->settings->sysroot);
    gp_record_write(&print, "boot", gp_or(gp_boot_id(evidence), ""));
    gp_record_write(&print, "module", gp_or(evidence->kernel_version, ""));
    stamp_files(evidence, &print);
    for (size_t i = 0; i < evidence->nodes.count; i++)
        gp_text_format(&print, "node %s %d\n", evidence->nodes.items[i].path,
                       evidence->nodes.items[i].open_to_us);

    gp_strings unordered = {0};
    list_variables(evidence, &unordered);
    list_sightings(context, &evidence->survey->sightings, &unordered);
    list_sightings(context, &evidence->sightings, &unordered);
    gp_strings_sort(&unordered);
    for (size_t i = 0; i < unordered.count; i++)
        gp_record_write(&print, "fact", unordered.items[i]);
    if (evidence->detector->stamp)
        evidence->detector->stamp(evidence, &print);
    return print.data;
}

void gp_probe_serve_parent(gp_strings command) {
    for (gp_backend_id id = 0; id < gp_backend_count() && command.count > 1; id++)
        if (gp_equal(command.items[1], gp_backend_at(id)->detector()->driver.command))
            gp_driver_child(&gp_backend_at(id)->detector()->driver, command);
}

static void take_records(gp_evidence *evidence, const char *records) {
    evidence->records = records;
    evidence->driver =
        gp_driver_answer_read(evidence->context, &evidence->detector->driver, records);
}

static void read_visible_list(gp_evidence *evidence) {
    const char *const *name = evidence->detector->list_variables;
    for (; *name && !evidence->list; name++) {
        evidence->list = gp_system_variable(evidence->context, evidence->settings, *name);
        evidence->list_variable = *name;
    }
    if (evidence->list)
        gp_log(evidence->context, "environment: %s=\"%s\"", evidence->list_variable,
               evidence->list);
}

static const gp_settings *without_overrides(gp_context *context, const gp_settings *settings) {
    gp_settings *others = gp_allocate(context, 1, sizeof *others);
    *others = *settings;
    others->driver = NULL;
    if (others->force == GP_FORCE_USABLE)
        others->force = GP_FORCE_NOTHING;
    return others;
}

gp_probe gp_probe_new(gp_context *context, const gp_settings *settings, gp_backend_set asked) {
    gp_probe probe = {gp_allocate(context, GP_MAX_BACKENDS, sizeof(gp_evidence)), 0,
                      settings->timeout_ms};
    gp_survey *survey = gp_allocate(context, 1, sizeof *survey);
    *survey = (gp_survey){.context = context, .settings = settings};
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        if (!(asked & GP_ONLY_BACKEND(id)))
            continue;
        gp_evidence evidence = {.context = context, .id = id, .backend = gp_backend_at(id)};
        evidence.detector = evidence.backend->detector();
        evidence.settings =
            evidence.detector->takes_overrides ? settings : without_overrides(context, settings);
        evidence.survey = survey;
        take_records(&evidence, "");
        read_visible_list(&evidence);
        probe.items[probe.count++] = evidence;
    }
    return probe;
}

static void gather_once(gp_evidence *evidence) {
    if (!evidence->survey->taken)
        gp_survey_take(evidence->survey);
    if (evidence->own)
        return;
    evidence->sightings = (gp_sightings){0};
    evidence->nodes = (gp_nodes){0};
    evidence->detector->gather(evidence);
}

static bool may_have_hardware(gp_evidence *evidence) {
    gather_once(evidence);
    const gp_sightings *shared = &evidence->survey->sightings;
    for (size_t i = 0; i < shared->count; i++)
        if (shared->items[i].vendor_id == evidence->backend->vendor_id &&
            gp_sighting_is_gpu(&shared->items[i]))
            return true;
    return evidence->sightings.count || evidence->nodes.count || evidence->survey->wsl;
}

/* Returns whether the driver is to be asked. */
static bool find_driver(gp_evidence *evidence) {
    const gp_driver *driver = &evidence->detector->driver;
    /* Whoever forces no-gpu may do so because the driver hangs. */
    if (evidence->settings->force == GP_FORCE_NO_GPU || !driver->file_name ||
        (!evidence->detector->works_unseen && !may_have_hardware(evidence)))
        return false;
    evidence->driver_files = gp_driver_find(evidence->context, evidence->settings, driver);
    return true;
}

/* Without blank lines, and without the steps that another followed: those calls returned. */
static const char *records_worth_keeping(gp_context *context, const char *records) {
    gp_strings lines = gp_split(context, records, "\n");
    gp_text kept = gp_text_new(context);
    size_t last_step = 0;
    for (size_t i = 0; i < lines.count; i++)
        last_step = gp_starts_with(lines.items[i], "step ") ? i : last_step;
    for (size_t i = 0; i < lines.count; i++)
        if (i == last_step || !gp_starts_with(lines.items[i], "step "))
            gp_text_join(&kept, "\n", gp_trimmed(context, lines.items[i], strlen(lines.items[i])));
    return kept.data;
}

static const char *answer_of_driver(const gp_evidence *evidence) {
    gp_context *context = evidence->context;
    const gp_driver *driver = &evidence->detector->driver;
    gp_capture *capture = evidence->settings->capture;
    if (gp_is_replayed(capture))
        return gp_format(context, "%s\n",
                         gp_or(gp_captured(capture, GP_CAPTURED_ANSWER, driver->name), ""));
    const char *records = gp_driver_ask(context, evidence->settings, driver,
                                        &evidence->driver_files, gp_probe_serve_parent);
    if (capture)
        gp_capture_keep(context, capture, GP_CAPTURED_ANSWER, driver->name,
                        records_worth_keeping(context, records));
    return records;
}

static void ask_driver(gp_probe *probe, gp_evidence *evidence) {
    int64_t start = gp_clock_ms();
    take_records(evidence, answer_of_driver(evidence));
    if (gp_is_replayed(evidence->settings->capture) && evidence->settings->launch &&
        evidence->detector->can_launch && evidence->driver.devices.count &&
        !evidence->driver.launches)
        gp_fail(evidence->context, "this capture holds no launch: drop --launch, or make one with "
                                   "gpuprobe capture --launch");
    if (!evidence->detector->loads_modules)
        return;
    probe->time_left_ms -= gp_clock_ms() - start;
    /* What was seen before is out of date. */
    evidence->survey->taken = false;
    evidence->own = NULL;
}

void gp_probe_ask_drivers(gp_probe *probe) {
    for (size_t i = 0; i < probe->count; i++)
        if (find_driver(&probe->items[i]))
            ask_driver(probe, &probe->items[i]);
}

static void merge_evidence(gp_probe *probe) {
    gp_devices devices = gp_merge_devices(probe->items, probe->count);
    for (size_t i = 0; i < probe->count; i++)
        probe->items[i].devices = devices;
}

gp_report gp_probe_judge_drivers(gp_probe *probe) {
    merge_evidence(probe);
    return gp_judge(probe->items, probe->count);
}

static void name_devices(const gp_evidence *evidence) {
    gp_devices devices = evidence->devices;
    gp_name_lookup *lookups = gp_allocate(evidence->context, devices.count, sizeof *lookups);
    size_t count = 0;
    for (size_t i = 0; i < devices.count; i++) {
        gp_device *device = &devices.items[i];
        if (!device->name && device->device_id != GP_UNKNOWN)
            lookups[count++] =
                (gp_name_lookup){device->vendor_id, device->device_id, &device->name};
    }
    gp_read_pci_names(evidence->context, evidence->settings, lookups, count);
}

static gp_report conclude(gp_probe *probe) {
    for (size_t i = 0; i < probe->count; i++)
        gather_once(&probe->items[i]);
    merge_evidence(probe);
    for (size_t i = 0; i < probe->count; i++) {
        gp_evidence *evidence = &probe->items[i];
        if (evidence->detector->look_further && evidence->settings->force != GP_FORCE_NO_GPU &&
            evidence->detector->look_further(evidence, probe->time_left_ms))
            merge_evidence(probe);
    }
    name_devices(probe->items);
    return gp_judge(probe->items, probe->count);
}

gp_report gp_probe_finish(const gp_probe *probe) {
    gp_context *context = probe->items->context;
    gp_probe copy = *probe;
    copy.items = gp_allocate(context, probe->count, sizeof *copy.items);
    gp_survey *survey = gp_allocate(context, 1, sizeof *survey);
    *survey = *probe->items->survey;
    for (size_t i = 0; i < probe->count; i++) {
        copy.items[i] = probe->items[i];
        copy.items[i].survey = survey;
    }
    return conclude(&copy);
}

gp_report gp_probe_briefly(gp_context *context, const gp_settings *settings, gp_backend_id id) {
    gp_probe probe = gp_probe_new(context, settings, GP_ONLY_BACKEND(id));
    gp_probe_ask_drivers(&probe);
    if (probe.items->driver.devices.count && !probe.items->survey->taken) {
        gp_report report = gp_probe_judge_drivers(&probe);
        bool complete = report.verdicts[id].status == GP_USABLE && !report.verdicts[id].forced;
        for (size_t i = 0; i < report.devices.count; i++)
            complete = complete && report.devices.items[i].architecture;
        if (complete)
            return report;
    }
    return conclude(&probe);
}

/* The loader may have chosen a file that the fingerprint's search does not know. */
static const char *stamp_of_library(gp_context *context, const char *records) {
    return gp_file_stamp(context, gp_or(gp_record_find(context, records, "path"), ""));
}

static const char *name_in_memo(const gp_evidence *evidence) {
    return gp_format(evidence->context, "machine-%s", evidence->backend->name);
}

static bool recall_answers(gp_evidence *evidence, const gp_memo *memo) {
    gp_context *context = evidence->context;
    gather_once(evidence);
    const char *kept =
        gp_memo_recall(context, memo, name_in_memo(evidence), gp_machine_fingerprint(evidence));
    const char *records = gp_record_find(context, kept, "driver");
    if (!records ||
        !gp_equal(gp_record_find(context, kept, "library"), stamp_of_library(context, records)))
        return false;
    take_records(evidence, records);
    evidence->slow_answer = gp_record_find(context, kept, "slow");
    return true;
}

static void keep_answers(const gp_evidence *evidence, const gp_memo *memo, const char *fingerprint,
                         const gp_report *report) {
    gp_context *context = evidence->context;
    const gp_verdict *verdict = &report->verdicts[evidence->id];
    int64_t usable = (int64_t)gp_report_usable_count(report, evidence->id);
    bool flawless =
        verdict->status != GP_USABLE || (!verdict->forced && evidence->driver.offered == usable);
    gp_text kept = gp_text_new(context);
    gp_record_write(&kept, "driver", evidence->records);
    gp_record_write(&kept, "library", stamp_of_library(context, evidence->records));
    gp_record_write(&kept, "slow", gp_or(evidence->slow_answer, ""));
    gp_memo_keep(context, memo, name_in_memo(evidence), fingerprint,
                 gp_status_is_lasting(verdict->status) && flawless && gp_boot_id(evidence),
                 kept.data);
}

gp_report gp_probe_machine(gp_context *context, const gp_settings *settings, gp_backend_set asked,
                           const gp_memo *memo_or_null) {
    const char *fingerprints[GP_MAX_BACKENDS] = {0}; /* Of those with a new answer to keep. */
    gp_probe probe = gp_probe_new(context, settings, asked);
    if (settings->capture)
        memo_or_null = NULL;
    for (size_t i = 0; i < probe.count; i++) {
        gp_evidence *evidence = &probe.items[i];
        if (!find_driver(evidence) || (memo_or_null && recall_answers(evidence, memo_or_null)))
            continue;
        ask_driver(&probe, evidence);
        gather_once(evidence);
        fingerprints[i] = memo_or_null ? gp_machine_fingerprint(evidence) : NULL;
    }
    gp_report report = conclude(&probe);
    for (size_t i = 0; i < probe.count; i++)
        if (fingerprints[i])
            keep_answers(&probe.items[i], memo_or_null, fingerprints[i], &report);
    return report;
}
