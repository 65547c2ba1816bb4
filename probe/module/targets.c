/* What each source of a target is compiled for, and from that, what a component's code is for. */
#include "module/module.h"

#include "base/number.h"

/* A target with kernels of one back end. Lists are text, since CMake's may hold words. */
typedef struct {
    gp_module_call *call;
    const char *name, *language;
    const char *own_list; /* Its <LANG>_ARCHITECTURES, if the project asked for them; else NULL. */
} cmake_target;

static void add_list(gp_context *context, gp_strings *entries, const char *list) {
    gp_strings more = gp_split(context, list, ";");
    for (size_t i = 0; i < more.count; i++)
        gp_strings_add_new(context, entries, more.items[i]);
}

static gp_own_list_plan plan_own_list(gp_context *context, const gp_known_component *known,
                                      const char *list) {
    return gp_plan_own_list(context, &known->component, &known->decision.plan,
                            gp_parse_with(gp_read_version, known->decision.recipe.toolkit_version),
                            list);
}

/* What a component's sources get. It says where that departs from the component's list. */
static const char *list_of_component(const cmake_target *target, const char *key) {
    gp_module_call *call = target->call;
    gp_context *context = call->context;
    const gp_known_component *known = gp_state_component(call, key);
    const gp_plan *plan = &known->decision.plan;
    const char *planned = gp_archs_text(context, &plan->archs), *name = known->component.name;
    if (!target->own_list)
        return planned;
    gp_own_list_plan own = plan_own_list(context, known, target->own_list);
    gp_text line = gp_text_new(context), stranded = gp_text_new(context);
    bool has_flags = gp_parse_switch(context, own.architectures) == 0;
    gp_text_format(&line, "%s builds %s %s%s, as its %s_ARCHITECTURES ask", target->name, name,
                   has_flags ? "with the project's own flags" : "for ",
                   has_flags ? "" : own.architectures, target->language);
    for (size_t i = 0; i < own.stranded.count; i++)
        gp_text_join(&stranded, " and ",
                     gp_code_of(gp_component_backend(&known->component))
                         ->describe_gpu(context, &own.stranded.items[i]));
    if (stranded.length)
        gp_say_once(call, &call->warnings,
                    gp_format(context, "%s. Its code cannot run on %s, for which %s was turned on.",
                              line.data, stranded.data, name));
    else if (own.departs && plan->archs.count)
        gp_say_once(call, &call->notices, line.data);
    return own.architectures;
}

static const char *list_of_components(const cmake_target *target, const char *keys) {
    gp_context *context = target->call->context;
    gp_strings components = gp_split(context, keys, ","), entries = {0};
    for (size_t i = 0; i < components.count; i++)
        add_list(context, &entries, list_of_component(target, components.items[i]));
    return gp_cmake_list(context, entries);
}

static const char *flags_of_list(const gp_module_call *call, const char *list) {
    gp_context *context = call->context;
    gp_strings entries = gp_split(context, list, ";");
    for (size_t i = 0; i < entries.count; i++) /* The other entries are a part of such a word. */
        if (gp_equal(entries.items[i], "native") || gp_starts_with(entries.items[i], "all"))
            return gp_format(context, "-arch=%s", entries.items[i]);
    gp_archs archs = gp_archs_parse(context, list);
    archs = gp_archs_without_conflicts(context, &archs);
    const char *format = gp_equal(gp_entry(call, "compiler_id"), "NVIDIA") ? "nvcc" : "clang";
    return gp_cmake_list(context,
                         gp_split(context, gp_archs_spelt_for(context, &archs, format), " "));
}

/* Each "group" entry names the components of some sources, or is "none". The answer is one list for
 * the target if that serves them all, else OFF and the flags of each group. */
static void answer_target(gp_module_call *call) {
    gp_context *context = call->context;
    const char *list = gp_entry(call, "list");
    cmake_target target = {call, gp_or(gp_entry(call, "target"), ""),
                           gp_or(gp_entry(call, "language"), ""), gp_entry(call, "own_list")};
    const char *id = gp_format(context, "%s/%s", target.name, target.language);
    const char *of_components = list_of_components(&target, gp_entry(call, "components"));
    list = gp_or(list, of_components);
    if (!*list || gp_parse_switch(context, list) == 0 || gp_contains(list, "$<")) {
        gp_answer_text(call, gp_format(context, "list/%s", id), NULL);
        return;
    }

    gp_strings groups = gp_entries(call, "group"), lists = {0}, distinct = {0}, all = {0};
    for (size_t i = 0; i < groups.count; i++) {
        const char *own =
            gp_equal(groups.items[i], "none") ? "" : list_of_components(&target, groups.items[i]);
        gp_strings_add(context, &lists, *own ? own : list);
        gp_strings_add_new(context, &distinct, lists.items[i]);
        add_list(context, &all, lists.items[i]);
    }
    const char *whole = all.count ? gp_cmake_list(context, all) : list;
    bool by_source = distinct.count > 1 && !gp_entry(call, "has_unknown_sources");
    gp_answer_text(call, gp_format(context, "list/%s", id), by_source ? "OFF" : whole);
    if (!by_source)
        return;
    for (size_t i = 0; i < groups.count; i++)
        gp_answer_text(call, gp_format(context, "flags/%s/%s", id, groups.items[i]),
                       flags_of_list(call, lists.items[i]));
    gp_answer_text(call, gp_format(context, "link_flags/%s", id), flags_of_list(call, whole));
}

static gp_archs common_code(gp_context *context, const gp_archs *one, const gp_archs *other) {
    gp_archs both = {0};
    for (size_t i = 0; i < one->count; i++) {
        gp_arch arch = one->items[i];
        const gp_arch *twin = gp_archs_find(other, &arch);
        arch.machine_code = arch.machine_code && twin && twin->machine_code;
        arch.intermediate = arch.intermediate && twin && twin->intermediate;
        if (arch.machine_code || arch.intermediate)
            GP_APPEND(context, &both, arch);
    }
    return both;
}

/* Each "list" entry is one that some of a component's kernels get from the project, or "planned".
 * The answer is the code that all of them have. */
static void answer_compiled(gp_module_call *call) {
    gp_context *context = call->context;
    const char *key = gp_or(gp_entry(call, "component"), "");
    const gp_known_component *known = gp_state_component(call, key);
    const gp_archs *planned = &known->decision.plan.archs;
    gp_strings lists = gp_entries(call, "list");
    gp_archs common = *planned;
    for (size_t i = 0; i < lists.count; i++) {
        gp_archs archs = gp_equal(lists.items[i], "planned")
                             ? *planned
                             : plan_own_list(context, known, lists.items[i]).archs;
        common = i ? common_code(context, &common, &archs) : archs;
    }
    const char *list = gp_archs_text(context, &common);
    gp_answer_text(call, gp_format(context, "compiled/%s", key), list);
    if (!gp_equal(list, gp_archs_text(context, planned)))
        gp_say_once(call, &call->notices,
                    gp_format(context,
                              "the project has set its own architectures, so the generated files "
                              "and the tests of %s go by %s",
                              known->component.name, *list ? list : "an empty list, for unknown"));
}

static bool starts_a_part(const gp_record *entry) {
    return gp_equal(entry->key, "target") || gp_equal(entry->key, "component");
}

/* The request has a part for each target, and then one for each component. */
void gp_answer_targets(gp_module_call *call) {
    gp_records all = call->entries;
    for (size_t start = 0, end = 1; start < all.count; start = end++) {
        while (end < all.count && !starts_a_part(&all.items[end]))
            end++;
        call->entries = (gp_records){all.items + start, end - start};
        if (gp_equal(all.items[start].key, "target"))
            answer_target(call);
        else if (gp_equal(all.items[start].key, "component"))
            answer_compiled(call);
    }
    call->entries = all;
}
