#include "plan/target.h"

#include "detect/merge.h"
#include "plan/code.h"

static void name_machines(gp_context *context, gp_target *target, gp_target_kind kind) {
    if (target->kind != GP_FOR_LIST && target->kind != kind)
        gp_fail(context, "native, native-or-portable, none and reports exclude each other");
    target->kind = kind;
}

static bool names_generation(const char *word) {
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (gp_code_of(id) && gp_code_of(id)->is_generation && gp_code_of(id)->is_generation(word))
            return true;
    return false;
}

typedef struct {
    const char *word;
    gp_arch arch;
} typed_arch;

static void parse_typed_arch(gp_context *context, void *data) {
    typed_arch *typed = data;
    typed->arch = gp_arch_parse(context, typed->word);
}

static gp_arch arch_of_word(gp_context *context, const gp_target *target, const char *word) {
    typed_arch typed = {.word = word};
    if (gp_attempt(context, parse_typed_arch, &typed))
        return typed.arch;
    if (!target->spelling)
        gp_fail_again(context);
    return target->spelling->parse(context, word);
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
    else if (names_generation(word))
        gp_strings_add(context, &target->generations, word);
    else
        gp_archs_add(context, &target->listed, arch_of_word(context, target, typed));
    target->with_forward_code =
        target->with_forward_code || (gp_starts_with(word, "native") && gp_ends_with(word, "+ptx"));
}

void gp_target_add_words(gp_context *context, gp_target *target, const char *words) {
    gp_strings each = gp_split(context, words, GP_LIST_SEPARATORS);
    for (size_t i = 0; i < each.count; i++)
        read_target_word(context, target, each.items[i]);
    if (target->machines.count)
        name_machines(context, target, GP_FOR_REPORTS);
    if (target->kind == GP_FOR_NONE && gp_target_has_list(target))
        gp_fail(context, "none stands alone");
    const char *conflict = gp_archs_conflict(context, &target->listed);
    if (conflict)
        gp_fail(context, "%s", conflict);
}

bool gp_target_has_list(const gp_target *target) {
    return target->listed.count || target->generations.count || target->portable || target->all ||
           target->all_major;
}

bool gp_target_is_this_machine(const gp_target *target) {
    return target->kind == GP_FOR_NATIVE || target->kind == GP_FOR_NATIVE_OR_PORTABLE;
}

static void gather_devices(gp_context *context, const gp_reports *machines, bool usable,
                           gp_devices *all) {
    for (size_t m = 0; m < machines->count; m++)
        for (size_t d = 0; d < machines->items[m].devices.count; d++)
            if (gp_numbering_use(&machines->items[m].devices.items[d]).usable == usable)
                GP_APPEND(context, all, machines->items[m].devices.items[d]);
}

/* That of the usable machine with the oldest driver, if any is usable. */
static gp_verdict common_verdict(const gp_reports *machines, gp_backend_id id) {
    gp_verdict common = machines->items[0].verdicts[id];
    for (size_t i = 0; i < machines->count; i++) {
        const gp_verdict *verdict = &machines->items[i].verdicts[id];
        bool older = verdict->driver_version != GP_UNKNOWN &&
                     (common.driver_version == GP_UNKNOWN ||
                      verdict->driver_version < common.driver_version);
        if (verdict->status == GP_USABLE && (common.status != GP_USABLE || older))
            common = *verdict;
    }
    common.fix = NULL;
    return common;
}

gp_report gp_target_summary(gp_context *context, const gp_target *target) {
    const gp_reports *machines = &target->machines;
    if (!machines->count)
        return gp_report_not_probed(
            gp_format(context, "the request '%s' needs no hardware", target->request));
    gp_report summary = machines->items[0];
    if (machines->count == 1)
        return summary;
    summary.devices = (gp_devices){0};
    gather_devices(context, machines, true, &summary.devices);
    gather_devices(context, machines, false, &summary.devices);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        summary.verdicts[id] = common_verdict(machines, id);
        if (summary.verdicts[id].status == GP_USABLE)
            summary.verdicts[id].reason =
                gp_format(context, "%zu saved reports have %zu usable GPUs", machines->count,
                          gp_report_usable_count(&summary, id));
    }
    summary.origin = NULL;
    return summary;
}
