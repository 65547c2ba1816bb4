/* What one configure has learnt so far. Each "known" entry holds the records of one earlier run:
 *
 *   project ID        whose command it was
 *   session TEXT      tells this configure's memos from another's
 *   said SUBJECT
 *   asked BACKEND
 *   generated RECORDS
 *   compiled KEY LIST
 *   component TEXT    its description; the records after it are its decision
 *
 * An "off" entry, "<project> <description>", is a component that was switched off with no run. */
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

void gp_state_add_component(gp_module_call *call, const gp_known_component *known) {
    gp_context *context = call->context;
    const gp_plan *plan = &known->decision.plan;
    gp_record_write(&call->learnt, "component", gp_entry(call, "description"));
    if (plan->outcome == GP_PLAN_ON) {
        gp_record_write(&call->learnt, "on", gp_archs_text(context, &plan->archs));
        gp_record_write(&call->learnt, "gpus", gp_archs_text(context, &plan->gpus));
    }
    for (size_t r = 0; r < GP_COUNT(component_records); r++) {
        void *member = (char *)known + component_records[r].offset;
        gp_strings values =
            component_records[r].is_list ? *(gp_strings *)member : (gp_strings){member, 1};
        for (size_t i = 0; i < values.count; i++)
            if (values.items[i])
                gp_record_write(&call->learnt, component_records[r].key, values.items[i]);
    }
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

static gp_known_component *add_known_component(gp_module_call *call, const char *project,
                                               const char *description) {
    gp_module_state *state = &call->known;
    gp_known_component known = {
        .project = project,
        .component = gp_component_parse(call->context, description, GP_PLAIN_BACKEND)};
    known.decision.name = known.component.name;
    GP_APPEND(call->context, &state->components, known);
    if (gp_equal(project, call->project))
        state->asked |=
            gp_backends_in_question(&(gp_alternatives){&known.component, 1}, GP_PLAIN_BACKEND);
    return &state->components.items[state->components.count - 1];
}

static void read_compiled_list(gp_module_call *call, const char *record) {
    size_t length = strcspn(record, " ");
    const gp_known_component *known =
        gp_state_component(call, gp_copy(call->context, record, length));
    call->known.components.items[known - call->known.components.items].compiled = record + length;
}

static void read_run(gp_module_call *call, const char *records) {
    gp_context *context = call->context;
    gp_module_state *state = &call->known;
    const char *project = gp_or(gp_record_find(context, records, "project"), "");
    bool is_ours = gp_equal(project, call->project);
    gp_known_component *component = NULL;
    for (gp_record record; gp_record_read(context, &records, &record);) {
        if (gp_equal(record.key, "session"))
            state->session = record.value;
        else if (gp_equal(record.key, "said"))
            gp_strings_add(context, &state->said, record.value);
        else if (gp_equal(record.key, "asked") && is_ours)
            state->asked |= GP_ONLY_BACKEND(gp_backend_parse(context, record.key, record.value));
        else if (gp_equal(record.key, "generated") && is_ours)
            state->generated = record.value;
        else if (gp_equal(record.key, "compiled"))
            read_compiled_list(call, record.value);
        else if (gp_equal(record.key, "component"))
            component = add_known_component(call, project, record.value);
        else if (component)
            read_decision_record(context, component, record);
    }
}

void gp_state_read(gp_module_call *call) {
    for (size_t i = 0; i < call->entries.count; i++) {
        const gp_record *entry = &call->entries.items[i];
        const char *space = strchr(entry->value, ' ');
        if (gp_equal(entry->key, "known"))
            read_run(call, entry->value);
        else if (gp_equal(entry->key, "off") && space)
            add_known_component(
                call, gp_copy(call->context, entry->value, (size_t)(space - entry->value)),
                space + 1);
    }
    gp_record_write(&call->learnt, "project", call->project);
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
        if (backends & GP_ONLY_BACKEND(id))
            gp_record_write(&call->learnt, "asked", gp_backend_at(id)->name);
}

const gp_known_component *gp_state_component(const gp_module_call *call, const char *key) {
    for (size_t i = 0; i < call->known.components.count; i++) {
        const gp_known_component *known = &call->known.components.items[i];
        const char *name = key;
        if (gp_skip(&name, known->project) && gp_skip(&name, "/") &&
            gp_equal(name, gp_identifier(call->context, known->component.name, true)))
            return known;
    }
    gp_fail(call->context, "there is no component %s", key);
}

void gp_state_recall_decisions(gp_module_call *call) {
    for (size_t i = 0; i < call->known.components.count; i++) {
        gp_known_component known = call->known.components.items[i];
        if (known.compiled)
            known.decision.plan.archs = gp_archs_parse(call->context, known.compiled);
        if (gp_equal(known.project, call->project))
            gp_build_add_decision(&call->build, known.decision);
    }
}
