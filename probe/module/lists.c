/* CMake's variables with lists of architectures: which of them holds a choice, and what they hold
 * after a component.
 *
 * We write those variables too, so a directory remembers three things. _gpuprobe_<LANG>_union is
 * the list that we last put there, _gpuprobe_<LANG>_union_project the project that did so, and
 * _gpuprobe_<LANG>_chosen what had been chosen before that. */
#include "module/module.h"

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

gp_record gp_chosen_architectures(const gp_module_call *call, gp_backend_id backend) {
    const char *language = gp_builder_of(backend)->language;
    gp_strings variables = variables_of_lists(call->context, backend);
    gp_record chosen = {NULL, NULL};
    if (!variables.count)
        return chosen;
    for (size_t i = 0; i < variables.count && !chosen.value; i++)
        chosen = (gp_record){variables.items[i], chosen_in(call, language, variables.items[i])};
    /* If a project edits our result, that is meant for its later targets. Its later components
     * still go by what was chosen before the first one. */
    bool holds_union = gp_equal(gp_entry(call, variables.items[0]), earlier_union(call, language));
    if (union_is_this_projects(call, language) || (!chosen.value && holds_union))
        return (gp_record){NULL, gp_entry_of(call, "_gpuprobe_%s_chosen", language)};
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
    gp_answer_flag(call, "is_default", is_default);
    gp_say_once(call, &call->notices,
                is_default ? gp_format(context,
                                       "the cache has CMake's default, %s=%s, which is not taken "
                                       "as a choice. To choose it, use -DGPUPROBE_BUILD_FOR=%s",
                                       variable, list, list)
                           : gp_format(context, "the cache has %s=%s, which is taken as a choice",
                                       variable, list));
}

static void tell_of_overruled_choices(gp_module_call *call, gp_backend_id backend) {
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

const char *gp_answer_union(gp_module_call *call, gp_backend_id backend, const gp_archs *archs) {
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
    tell_of_overruled_choices(call, backend);
    gp_answer_text(call, "union", list);
    gp_answer_text(call, "chosen_list", gp_chosen_architectures(call, backend).value);
    gp_records lists = {0};
    const char *own_list = NULL;
    for (size_t i = 0; i < variables.count; i++) {
        const char *value = gp_entry(call, variables.items[i]);
        /* A variable keeps OFF, and whatever the project has made of our earlier result. */
        bool stays = !archs->count || (value && gp_parse_switch(context, value) == 0) ||
                     (is_ours && !gp_equal(value, earlier));
        if (!stays || value)
            GP_APPEND(context, &lists, ((gp_record){variables.items[i], stays ? value : list}));
        if (!i)
            own_list = stays ? value : list;
    }
    gp_answer_text(call, "lists", gp_cmake_pairs(context, lists));
    gp_answer_text(call, "own_list", own_list);
    return own_list;
}
