/* CMake's lists of architectures: which one is a request, what the variables hold after a
 * component, and what each source of a target is compiled for.
 *
 * A directory remembers, in _gpuprobe_<LANG>_union, _union_project and _request, what we last put
 * in its variables, the project that did so, and what had been asked for then. */
#include "module/module.h"

#include "base/number.h"

#include <string.h>

static const char *earlier_union(const gp_module_call *call, const char *language) {
    return gp_or(gp_entry_of(call, "_gpuprobe_%s_union", language), "");
}

static bool union_is_this_projects(const gp_module_call *call, const char *language) {
    return gp_equal(gp_entry_of(call, "_gpuprobe_%s_union_project", language),
                    gp_or(gp_entry(call, "PROJECT_BINARY_DIR"), ""));
}

static gp_strings variables_of_lists(gp_context *context, gp_backend_id backend) {
    return gp_split(context, gp_builder_of(backend)->cmake_archs_variables, " ");
}

/* A variable's value, unless that is our own result or a default in the cache; else what the
 * environment had for it at the first configure. */
static const char *chosen_in(const gp_module_call *call, const char *language,
                             const char *variable) {
    const char *value = gp_entry(call, variable);
    bool is_chosen = value && !gp_equal(gp_entry_of(call, "unchosen %s", variable), value) &&
                     !gp_equal(value, earlier_union(call, language));
    return is_chosen ? value : gp_entry_of(call, "first %s", variable);
}

gp_record gp_requested_architectures(const gp_module_call *call, gp_backend_id backend) {
    const char *language = gp_builder_of(backend)->language;
    gp_strings variables = variables_of_lists(call->context, backend);
    gp_record chosen = {NULL, NULL};
    if (!variables.count)
        return chosen;
    for (size_t i = 0; i < variables.count && !chosen.value; i++)
        chosen = (gp_record){variables.items[i], chosen_in(call, language, variables.items[i])};
    /* What a project made of our result is a request for its later targets alone. */
    bool holds_union = gp_equal(gp_entry(call, variables.items[0]), earlier_union(call, language));
    if (union_is_this_projects(call, language) || (!chosen.value && holds_union))
        return (gp_record){NULL, gp_entry_of(call, "_gpuprobe_%s_request", language)};
    return chosen;
}

/* The cache has a list with the help string that CMake gives its own default. */
void gp_answer_default(gp_module_call *call) {
    gp_context *context = call->context;
    gp_backend_id backend =
        gp_backend_parse(context, "BACKEND", gp_or(gp_entry(call, "backend"), ""));
    const char *variable = gp_or(gp_entry(call, "variable"), ""),
               *list = gp_or(gp_entry(call, "list"), "");
    gp_toolkit toolkit =
        gp_toolkit_at(context, backend, gp_or(gp_entry_command(call, "compiler"), ""), "CMake");
    bool is_default =
        toolkit.compiler && gp_builder_of(backend)->is_default_list(context, toolkit, list);
    gp_answer_text(call, "is_default", is_default ? "1" : "");
    gp_say_once(call, &call->notices,
                is_default ? gp_format(context,
                                       "the cache has CMake's default, %s=%s, which is not taken "
                                       "as a choice. To choose it, use -DGPUPROBE_BUILD_FOR=%s",
                                       variable, list, list)
                           : gp_format(context, "the cache has %s=%s, which is taken as a choice",
                                       variable, list));
}

static void tell_of_overruled_requests(gp_module_call *call, gp_backend_id backend) {
    gp_context *context = call->context;
    const char *language = gp_builder_of(backend)->language;
    gp_strings variables = variables_of_lists(context, backend);
    const char *winner = "GPUPROBE_BUILD_FOR", *won = gp_entry(call, winner);
    for (size_t i = 0; i < variables.count && !*earlier_union(call, language); i++) {
        const char *value = chosen_in(call, language, variables.items[i]);
        if (value && won && !i && gp_parse_switch(context, value) == 0) {
            gp_say_once(call, &call->notices,
                        gp_format(context,
                                  "%s is %s, so the project's own flags decide what is compiled. "
                                  "%s (%s) holds only if it passes a component's list on",
                                  variables.items[i], value, winner, won));
        } else if (value && !won) {
            winner = variables.items[i];
            won = value;
        } else if (value && !gp_equal(value, won)) {
            gp_say_once(call, &call->notices,
                        gp_format(context, "%s (%s) wins over %s (%s)", winner, won,
                                  variables.items[i], value));
        }
    }
}

void gp_answer_union(gp_module_call *call, gp_backend_id backend, const gp_archs *archs) {
    gp_context *context = call->context;
    const char *language = gp_builder_of(backend)->language,
               *earlier = earlier_union(call, language);
    gp_strings variables = variables_of_lists(context, backend);
    bool is_ours = union_is_this_projects(call, language);
    bool continues = is_ours || gp_equal(gp_entry(call, variables.items[0]), earlier);
    gp_archs all = gp_archs_parse(context, continues ? earlier : "");
    gp_archs_merge(context, &all, archs);
    all = gp_archs_without_conflicts(context, &all);
    const char *list = gp_archs_text(context, &all);
    tell_of_overruled_requests(call, backend);
    gp_answer_text(call, "union", list);
    for (size_t i = 0; i < variables.count; i++) {
        const char *value = gp_entry(call, variables.items[i]);
        bool stays = !archs->count || (value && gp_parse_switch(context, value) == 0) ||
                     (is_ours && !gp_equal(value, earlier));
        if (!i)
            gp_answer_text(call, "list", stays ? value : list);
        if (!stays || value)
            gp_answer_result(call, variables.items[i], stays ? value : list);
    }
    if (!archs->count)
        return;
    gp_answer_result(call, gp_format(context, "_gpuprobe_%s_request", language),
                     gp_requested_architectures(call, backend).value);
    gp_answer_result(call, gp_format(context, "_gpuprobe_%s_union", language), list);
    gp_answer_result(call, gp_format(context, "_gpuprobe_%s_union_project", language),
                     gp_entry(call, "PROJECT_BINARY_DIR"));
}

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
void gp_answer_target(gp_module_call *call) {
    gp_context *context = call->context;
    const char *list = gp_entry(call, "list");
    cmake_target target = {call, gp_or(gp_entry(call, "target"), ""),
                           gp_or(gp_entry(call, "language"), ""), gp_entry(call, "own_list")};
    const char *of_components = list_of_components(&target, gp_entry(call, "components"));
    list = gp_or(list, of_components);
    if (!*list || gp_parse_switch(context, list) == 0 || gp_contains(list, "$<"))
        return;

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
    gp_answer_text(call, "list", by_source ? "OFF" : whole);
    if (!by_source)
        return;
    for (size_t i = 0; i < groups.count; i++)
        gp_answer_text(call, gp_format(context, "flags_%zu", i),
                       flags_of_list(call, lists.items[i]));
    gp_answer_text(call, "link_flags", flags_of_list(call, whole));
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
void gp_answer_compiled(gp_module_call *call) {
    gp_context *context = call->context;
    const char *key = gp_or(gp_entry(call, "key"), "");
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
    gp_record_write(&call->learnt, "compiled", gp_format(context, "%s %s", key, list));
    gp_answer_text(call, "list", list);
    if (!gp_equal(list, gp_archs_text(context, planned)))
        gp_say_once(call, &call->notices,
                    gp_format(context,
                              "the project has set its own architectures, so the generated files "
                              "and the tests of %s go by %s",
                              known->component.name, *list ? list : "an empty list, for unknown"));
}
