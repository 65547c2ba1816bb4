#include "machine/fingerprint.h"

#include "machine/detector.h"
#include "sources/system_files.h"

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
