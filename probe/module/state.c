/* What one run of the program passes on to the later runs of a configure.
 *
 * Every request has "known" entries. Each holds the records that one earlier run has learnt:
 *
 *   session TEXT                 tells this configure's memos from another's
 *   said DIGEST                  a message that has been given
 *   asked PROJECT BACKEND        the project's values include that back end's
 *   cause DIGEST PROJECT NAME    the first component that was off for a reason
 *
 * A request has only the components that its question needs, so that its size does not grow with
 * the project. Each is a "decision" entry, or "off" ("KEY DESCRIPTION") if it was switched off and
 * the program was not run. A "compiled" entry ("KEY LIST") follows where the project has changed
 * what a component's kernels are compiled for. */
#include "module/module.h"

#include <string.h>

static const struct {
    const char *key;
    size_t offset;
    bool is_list;
} component_records[] = {
    {"reason", offsetof(gp_known_component, decision.plan.reason), false},
    {"version", offsetof(gp_known_component, decision.recipe.toolkit_version), false},
    {"compiler", offsetof(gp_known_component, decision.recipe.compiler), false},
    {"flags", offsetof(gp_known_component, decision.recipe.compiler_flags), false},
    {"users-flags", offsetof(gp_known_component, decision.recipe.users_flags), false},
    {"chosen-host", offsetof(gp_known_component, decision.recipe.chosen_host_flag), false},
    {"definition", offsetof(gp_known_component, decision.recipe.definitions), true},
    {"include", offsetof(gp_known_component, decision.recipe.include_folders), true},
    {"library", offsetof(gp_known_component, decision.recipe.library_files), true},
    {"export", offsetof(gp_known_component, exports), true},
};

/* A mode that names a back end picks that one from the description. */
const char *gp_state_text_of(const gp_module_call *call, const gp_known_component *known) {
    gp_context *context = call->context;
    const gp_plan *plan = &known->decision.plan;
    gp_text text = gp_text_new(context);
    gp_record_write(&text, "component",
                    gp_format(context, "%s %s,mode=%s", known->key, gp_entry(call, "description"),
                              gp_backend_at(known->decision.backend)->name));
    if (plan->outcome == GP_PLAN_ON) {
        gp_record_write(&text, "on", gp_archs_text(context, &plan->archs));
        gp_record_write(&text, "gpus", gp_archs_text(context, &plan->gpus));
    }
    for (size_t r = 0; r < GP_COUNT(component_records); r++) {
        void *member = (char *)known + component_records[r].offset;
        gp_strings values =
            component_records[r].is_list ? *(gp_strings *)member : (gp_strings){member, 1};
        for (size_t i = 0; i < values.count; i++)
            if (values.items[i])
                gp_record_write(&text, component_records[r].key, values.items[i]);
    }
    return text.data;
}

static void read_decision_record(gp_context *context, gp_known_component *known, gp_record record) {
    gp_plan *plan = &known->decision.plan;
    if (gp_equal(record.key, "on")) {
        plan->outcome = GP_PLAN_ON;
        plan->archs = gp_archs_parse(context, record.value);
    } else if (gp_equal(record.key, "gpus")) {
        plan->gpus = gp_archs_parse(context, record.value);
    }
    for (size_t r = 0; r < GP_COUNT(component_records); r++) {
        void *member = (char *)known + component_records[r].offset;
        if (gp_equal(record.key, component_records[r].key) && component_records[r].is_list)
            gp_strings_add(context, member, record.value);
        else if (gp_equal(record.key, component_records[r].key))
            *(const char **)member = record.value;
    }
}

/* Splits "FIRST REST" at its first space. */
static gp_record split_at_space(gp_context *context, const char *text) {
    size_t length = strcspn(text, " ");
    return (gp_record){gp_copy(context, text, length), text + length + (text[length] == ' ')};
}

static gp_known_component *add_known_component(gp_module_call *call, const char *text) {
    gp_module_state *state = &call->known;
    gp_record parts = split_at_space(call->context, text);
    gp_known_component known = {
        .key = parts.key,
        .component = gp_alternatives_parse(call->context, parts.value, GP_PLAIN_BACKEND).items[0]};
    gp_decision_describe(&known.decision, &known.component);
    GP_APPEND(call->context, &state->components, known);
    return &state->components.items[state->components.count - 1];
}

static void read_decision(gp_module_call *call, const char *records) {
    gp_known_component *known = NULL;
    for (gp_record record; gp_record_read(call->context, &records, &record);) {
        if (known)
            read_decision_record(call->context, known, record);
        else
            known = add_known_component(call, record.value);
    }
}

static void read_compiled_list(gp_module_call *call, const char *text) {
    gp_record parts = split_at_space(call->context, text);
    const gp_known_component *known = gp_state_component(call, parts.key);
    call->known.components.items[known - call->known.components.items].compiled = parts.value;
}

static void read_asked_backend(gp_module_call *call, const char *text) {
    gp_record parts = split_at_space(call->context, text);
    if (gp_equal(parts.key, call->project))
        call->known.asked |= GP_ONLY_BACKEND(gp_backend_parse(call->context, "asked", parts.value));
}

static void read_run(gp_module_call *call, const char *records) {
    gp_context *context = call->context;
    gp_module_state *state = &call->known;
    for (gp_record record; gp_record_read(context, &records, &record);) {
        if (gp_equal(record.key, "session"))
            state->session = record.value;
        else if (gp_equal(record.key, "said"))
            gp_strings_add(context, &state->said, record.value);
        else if (gp_equal(record.key, "cause"))
            gp_strings_add(context, &state->causes, record.value);
        else if (gp_equal(record.key, "asked"))
            read_asked_backend(call, record.value);
    }
}

void gp_state_read(gp_module_call *call) {
    for (size_t i = 0; i < call->entries.count; i++) {
        const gp_record *entry = &call->entries.items[i];
        if (gp_equal(entry->key, "known"))
            read_run(call, entry->value);
        else if (gp_equal(entry->key, "asked"))
            read_asked_backend(call, entry->value);
        else if (gp_equal(entry->key, "decision"))
            read_decision(call, entry->value);
        else if (gp_equal(entry->key, "off"))
            add_known_component(call, entry->value);
        else if (gp_equal(entry->key, "compiled"))
            read_compiled_list(call, entry->value);
    }
}

bool gp_first_time(gp_module_call *call, const char *subject) {
    const char *digest = gp_digest(call->context, subject);
    if (gp_strings_have(&call->known.said, digest))
        return false;
    gp_strings_add(call->context, &call->known.said, digest);
    gp_record_write(&call->learnt, "said", digest);
    return true;
}

void gp_state_add_backends(gp_module_call *call, gp_backend_set backends) {
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (backends & ~call->known.asked & GP_ONLY_BACKEND(id))
            gp_record_write(
                &call->learnt, "asked",
                gp_format(call->context, "%s %s", call->project, gp_backend_at(id)->name));
    call->known.asked |= backends;
}

const char *gp_state_same_cause(gp_module_call *call, const char *name, const char *reason) {
    gp_context *context = call->context;
    const char *digest = gp_format(context, "%s ", gp_digest(context, reason));
    for (size_t i = 0; i < call->known.causes.count; i++) {
        const char *cause = call->known.causes.items[i];
        if (!gp_skip(&cause, digest))
            continue;
        gp_record first = split_at_space(context, cause);
        return gp_equal(first.key, call->project)
                   ? first.value
                   : gp_format(context, "%s of %s", first.value, gp_lower(context, first.key));
    }
    gp_record_write(&call->learnt, "cause",
                    gp_format(context, "%s%s %s", digest, call->project, name));
    return NULL;
}

const gp_known_component *gp_state_component(const gp_module_call *call, const char *key) {
    for (size_t i = 0; i < call->known.components.count; i++)
        if (gp_equal(call->known.components.items[i].key, key))
            return &call->known.components.items[i];
    gp_fail(call->context, "there is no component %s", key);
}

void gp_state_recall_decisions(gp_module_call *call) {
    for (size_t i = 0; i < call->known.components.count; i++) {
        gp_known_component known = call->known.components.items[i];
        if (known.compiled)
            known.decision.plan.archs = gp_archs_parse(call->context, known.compiled);
        gp_build_add_decision(&call->build, known.decision);
    }
}
