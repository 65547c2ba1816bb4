#include "plan/target.h"

#include "machine/saved_report.h"
#include "os/paths.h"

#include <string.h>

static void name_machines(gp_context *context, gp_target *target, gp_target_kind kind) {
    if (target->kind != GP_FOR_LIST && target->kind != kind)
        gp_fail(context, "native, native-or-portable, none and reports exclude each other");
    target->kind = kind;
}

static void read_target_word(gp_context *context, gp_target *target, const char *typed) {
    const char *word = gp_lower(context, typed);
    if (gp_equal(word, "native") || gp_equal(word, "native+ptx"))
        name_machines(context, target, GP_FOR_NATIVE);
    else if (gp_equal(word, "native-or-portable") || gp_equal(word, "native-or-portable+ptx"))
        name_machines(context, target, GP_FOR_NATIVE_OR_PORTABLE);
    else if (gp_equal(word, "none"))
        name_machines(context, target, GP_FOR_NONE);
    else if (gp_equal(word, "portable"))
        target->portable = true;
    else if (gp_equal(word, "all"))
        target->all = true;
    else if (gp_equal(word, "all-major"))
        target->all_major = true;
    else
        gp_archs_add(context, &target->listed, gp_arch_parse(context, typed));
    target->with_ptx =
        target->with_ptx || (gp_starts_with(word, "native") && gp_ends_with(word, "+ptx"));
}

typedef struct {
    gp_target target;
    const char *part; /* Of the request, between semicolons. */
} target_reader;

static void read_target_words(gp_context *context, void *data) {
    target_reader *reader = data;
    gp_strings words = gp_split(context, reader->part, GP_LIST_SEPARATORS);
    for (size_t i = 0; i < words.count; i++)
        read_target_word(context, &reader->target, words.items[i]);
}

/* The saved report that a part of a request names, whether or not it exists; or NULL. */
static const char *report_named(gp_context *context, const char *part, const gp_strings *folders) {
    target_reader reader = {{.kind = GP_FOR_LIST}, part};
    if (gp_attempt(context, read_target_words, &reader))
        return NULL;
    for (size_t i = 0; i < folders->count && !gp_path_is_absolute(part); i++) {
        const char *path = gp_path_join(context, folders->items[i], part);
        if (gp_file_inspect(path).type == GP_REGULAR_FILE)
            return path;
    }
    bool is_path = gp_contains(gp_lower(context, part), ".json") || strpbrk(part, "/\\");
    return is_path || gp_file_inspect(part).type == GP_REGULAR_FILE ? part : NULL;
}

static void read_target_part(gp_context *context, void *data) {
    target_reader *reader = data;
    const gp_target *target = &reader->target;
    read_target_words(context, reader);
    if (target->machines.count)
        name_machines(context, &reader->target, GP_FOR_REPORTS);
    if (target->kind == GP_FOR_NONE && gp_target_has_list(target))
        gp_fail(context, "none stands alone");
    int64_t clash = gp_archs_conflict(&target->listed);
    if (clash != GP_UNKNOWN)
        gp_fail(context, "nvcc cannot build machine code for both %" PRId64 " and %" PRId64 "f",
                clash, clash);
}

static GP_NORETURN void refuse_target(gp_context *context, const char *request, const char *why) {
    gp_fail(context,
            "cannot build for '%.200s': %s. A target is native, native+PTX, portable, "
            "native-or-portable, none, a list of architectures or saved .json reports",
            request, why);
}

static gp_target parse_target(gp_context *context, const char *request, const gp_strings *folders) {
    gp_strings parts = gp_split(context, request, ";");
    target_reader reader = {{.kind = GP_FOR_LIST}, NULL};
    gp_text resolved = gp_text_new(context);
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = gp_trimmed(context, parts.items[i], strlen(parts.items[i]));
        const char *report = report_named(context, part, folders);
        if (report)
            GP_APPEND(context, &reader.target.machines, gp_saved_report_read(context, report));
        reader.part = report ? NULL : part;
        if (!gp_attempt(context, read_target_part, &reader))
            refuse_target(context, request, context->error);
        gp_text_join(&resolved, ";", gp_or(report, part));
    }
    if (reader.target.kind == GP_FOR_LIST && !gp_target_has_list(&reader.target))
        refuse_target(context, request, "the list is empty");
    reader.target.request = resolved.data;
    return reader.target;
}

gp_target gp_target_choose(gp_context *context, const gp_target_choices *choices) {
    const char *stronger = gp_or(choices->own, choices->torch);
    const char *users = gp_or(stronger, choices->cmake);
    if (!stronger && users && gp_parse_switch(context, users) == 0)
        return (gp_target){.kind = GP_FOR_OWN_FLAGS, .request = users};
    gp_strings folders = {0};
    if (users)
        gp_strings_extend(context, &folders, choices->user_folders);
    gp_strings_extend(context, &folders, choices->project_folders);
    gp_target target =
        parse_target(context, gp_or(users, gp_or(choices->project_default, "native")), &folders);
    target.unchosen = !users && !choices->project_default;
    target.is_default = !users;
    return target;
}

bool gp_target_has_list(const gp_target *target) {
    return target->listed.count || target->portable || target->all || target->all_major;
}

bool gp_target_is_this_machine(const gp_target *target) {
    return target->kind == GP_FOR_NATIVE || target->kind == GP_FOR_NATIVE_OR_PORTABLE;
}

static void gather_devices(gp_context *context, const gp_reports *machines, bool usable,
                           gp_devices *all) {
    for (size_t m = 0; m < machines->count; m++)
        for (size_t d = 0; d < machines->items[m].devices.count; d++)
            if (machines->items[m].devices.items[d].usable == usable)
                GP_APPEND(context, all, machines->items[m].devices.items[d]);
}

gp_report gp_target_summary(gp_context *context, const gp_target *target) {
    const gp_reports *machines = &target->machines;
    if (!machines->count)
        return gp_report_not_probed(
            gp_format(context, "the target '%s' needs no hardware", target->request));
    gp_report summary = machines->items[0];
    if (machines->count == 1)
        return summary;
    for (size_t i = 0; i < machines->count; i++) {
        const gp_report *machine = &machines->items[i];
        bool older = machine->driver_version != GP_UNKNOWN &&
                     (summary.driver_version == GP_UNKNOWN ||
                      machine->driver_version < summary.driver_version);
        if (machine->status == GP_USABLE && (summary.status != GP_USABLE || older))
            summary = *machine;
    }
    summary.devices = (gp_devices){0};
    gather_devices(context, machines, true, &summary.devices);
    gather_devices(context, machines, false, &summary.devices);
    if (summary.status == GP_USABLE)
        summary.reason = gp_format(context, "%zu saved reports have %zu usable GPUs",
                                   machines->count, gp_report_usable_count(&summary));
    summary.origin = summary.fix = NULL;
    return summary;
}
