#include "plan/goal.h"

#include "detect/merge.h"
#include "plan/code.h"

static void name_machines(gp_context *context, gp_goal *goal, gp_goal_kind kind) {
    if (goal->kind != GP_FOR_LIST && goal->kind != kind)
        gp_fail(context, "native, native-or-portable, none and reports exclude each other");
    goal->kind = kind;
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

static gp_arch arch_of_word(gp_context *context, const gp_goal *goal, const char *word) {
    typed_arch typed = {.word = word};
    if (gp_attempt(context, parse_typed_arch, &typed))
        return typed.arch;
    if (!goal->spelling)
        gp_fail_again(context);
    return goal->spelling->parse(context, word);
}

static void read_goal_word(gp_context *context, gp_goal *goal, const char *typed) {
    const char *word = gp_lower(context, typed);
    if (gp_equal(word, "native") || gp_equal(word, "native+ptx"))
        name_machines(context, goal, GP_FOR_NATIVE);
    else if (gp_equal(word, "native-or-portable") || gp_equal(word, "native-or-portable+ptx"))
        name_machines(context, goal, GP_FOR_NATIVE_OR_PORTABLE);
    else if (gp_equal(word, "none"))
        name_machines(context, goal, GP_FOR_NONE);
    else if (gp_equal(word, "portable"))
        goal->portable = true;
    else if (gp_equal(word, "all"))
        goal->all = true;
    else if (gp_equal(word, "all-major"))
        goal->all_major = true;
    else if (names_generation(word))
        gp_strings_add(context, &goal->generations, word);
    else
        gp_archs_add(context, &goal->listed, arch_of_word(context, goal, typed));
    goal->with_forward_code =
        goal->with_forward_code || (gp_starts_with(word, "native") && gp_ends_with(word, "+ptx"));
}

void gp_goal_add_words(gp_context *context, gp_goal *goal, const char *words) {
    gp_strings each = gp_split(context, words, GP_LIST_SEPARATORS);
    for (size_t i = 0; i < each.count; i++)
        read_goal_word(context, goal, each.items[i]);
    if (goal->machines.count)
        name_machines(context, goal, GP_FOR_REPORTS);
    if (goal->kind == GP_FOR_NONE && gp_goal_has_list(goal))
        gp_fail(context, "none stands alone");
    const char *conflict = gp_archs_conflict(context, &goal->listed);
    if (conflict)
        gp_fail(context, "%s", conflict);
}

bool gp_goal_has_list(const gp_goal *goal) {
    return goal->listed.count || goal->generations.count || goal->portable || goal->all ||
           goal->all_major;
}

bool gp_goal_is_this_machine(const gp_goal *goal) {
    return goal->kind == GP_FOR_NATIVE || goal->kind == GP_FOR_NATIVE_OR_PORTABLE;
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

gp_report gp_goal_summary(gp_context *context, const gp_goal *goal) {
    const gp_reports *machines = &goal->machines;
    if (!machines->count)
        return gp_report_not_probed(
            gp_format(context, "building for '%s' needs no GPU here", goal->wording));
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
