#include "plan/component.h"

#include "plan/code.h"

#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz" GP_DIGITS "_-.+"

void gp_name_check(gp_context *context, const char *what, const char *name) {
    if (!*name || strchr("-.+", *name) || strlen(name) > 100 ||
        name[strspn(gp_lower(context, name), NAME_CHARACTERS)])
        gp_fail(context,
                "'%s' cannot name a %s: use up to 100 letters, digits and _ - . +, starting with "
                "none of the last three",
                name, what);
}

static gp_mode parse_mode(gp_context *context, const char *value) {
    if (gp_equal(gp_lower(context, value), "auto"))
        return GP_MODE_AUTO;
    int on = gp_parse_switch(context, value);
    if (on == GP_UNKNOWN)
        gp_fail(context, "'%s' is not a mode; use AUTO, ON or OFF", value);
    return on ? GP_MODE_ON : GP_MODE_OFF;
}

static void set_kind(gp_context *context, gp_component *component, gp_component_kind kind) {
    if (component->kind != GP_USES_COMPILER && component->kind != kind)
        gp_fail(context, "driver-only, run-only and vendor exclude each other");
    component->kind = kind;
}

static void add_names(gp_context *context, gp_strings *list, const char *what, const char *value) {
    gp_strings names = gp_split(context, value, GP_LIST_SEPARATORS);
    for (size_t i = 0; i < names.count; i++)
        gp_name_check(context, what, names.items[i]);
    gp_strings_extend(context, list, names);
}

static void check_vendor(gp_context *context, const char *typed) {
    const char *vendor = gp_lower(context, typed);
    gp_text known = gp_text_new(context);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        if (gp_equal(vendor, gp_backend_at(id)->vendor))
            return;
        gp_text_join(&known, ", ", gp_backend_at(id)->vendor);
    }
    if (!gp_equal(vendor, "other"))
        gp_fail(context, "'%s' is not a vendor; use %s or other", typed, known.data);
}

static void add_archs(gp_context *context, gp_archs *list, const char *value) {
    gp_archs listed = gp_archs_parse(context, value);
    gp_archs_merge(context, list, &listed);
}

static void apply_component_setting(gp_context *context, gp_component *component,
                                    const char *setting) {
    size_t key_length = strcspn(setting, "=");
    const char *key = gp_trimmed(context, setting, key_length);
    const char *rest = setting + key_length + (setting[key_length] == '=');
    const char *value = gp_trimmed(context, rest, strlen(rest));
    if (gp_equal(key, "driver-only") && !*value) {
        set_kind(context, component, GP_USES_HEADER);
    } else if (gp_equal(key, "run-only") && !*value) {
        set_kind(context, component, GP_USES_GPU);
    } else if (gp_equal(key, "vendor")) {
        set_kind(context, component, GP_USES_VENDOR);
        component->vendor = gp_lower(context, value);
        check_vendor(context, value);
    } else if (gp_equal(key, "mode")) {
        component->mode = parse_mode(context, value);
    } else if (gp_equal(key, "min-toolkit")) {
        component->min_toolkit = gp_version_parse(context, key, value);
    } else if (gp_equal(key, "built-with")) { /* A header has "" for a component that is off. */
        component->built_by = *value ? gp_version_parse(context, key, value) : 0;
    } else if (gp_equal(key, "architectures")) {
        add_archs(context, &component->architectures, value);
    } else if (gp_equal(key, "prefer")) {
        add_archs(context, &component->preferred, value);
    } else if (gp_equal(key, "libraries")) {
        add_names(context, &component->libraries, "library", value);
    } else if (gp_equal(key, "depends")) {
        add_names(context, &component->depends, "component", value);
    } else if (!gp_needs_raise(context, &component->needs, key, value)) {
        gp_fail(context,
                "'%s' is not a setting; use backend=, mode=, min-cc=, min-memory=, min-devices=, "
                "min-driver=, min-toolkit=, architectures=, prefer=, libraries=, depends=, "
                "vendor=, driver-only or run-only",
                setting);
    }
}

static void check_own_archs(gp_context *context, const gp_component *component) {
    const gp_backend *backend = gp_backend_at(gp_component_backend(component));
    gp_archs all = {0};
    gp_archs_merge(context, &all, &component->architectures);
    gp_archs_merge(context, &all, &component->preferred);
    if (component->preferred.count && !backend->code->check_preferred)
        gp_fail(context, "prefer means nothing for %s", backend->title);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].backend != gp_component_backend(component))
            gp_fail(context, "%s is an architecture of the back end %s, and this is for %s",
                    all.items[i].name, gp_backend_at(all.items[i].backend)->name, backend->name);
    if (component->preferred.count)
        backend->code->check_preferred(context, &component->preferred);
}

static void check_component(gp_context *context, const gp_component *component) {
    const gp_needs *needs = &component->needs;
    bool has_toolkit = component->kind == GP_USES_COMPILER || component->kind == GP_USES_HEADER;
    gp_needs_check(context, needs);
    if (component->kind != GP_USES_COMPILER &&
        (component->architectures.count || component->preferred.count))
        gp_fail(context, "it compiles no kernels, so it cannot have architectures");
    check_own_archs(context, component);
    if (component->architectures.count && component->preferred.count)
        gp_fail(context, "architectures and prefer exclude each other; list the forms to build");
    if (!has_toolkit && (component->min_toolkit || component->libraries.count))
        gp_fail(context, "it uses no toolkit, so it cannot have min-toolkit or libraries");
    if (component->kind == GP_USES_VENDOR &&
        (needs->min_cc || needs->min_memory || needs->min_driver))
        gp_fail(context, "with a vendor, the only need that can be checked is min-devices");
}

typedef struct {
    gp_component component;
    gp_strings settings;
} component_reader;

static void read_component_settings(gp_context *context, void *data) {
    component_reader *reader = data;
    gp_backend_id unnamed = gp_component_backend(&reader->component);
    for (size_t i = 0; i < reader->settings.count; i++)
        apply_component_setting(context, &reader->component, reader->settings.items[i]);
    if (reader->component.kind == GP_USES_VENDOR &&
        gp_component_backend(&reader->component) != unnamed)
        gp_fail(context, "vendor and backend exclude each other");
    if (reader->component.kind == GP_USES_COMPILER &&
        !gp_code_of(gp_component_backend(&reader->component)))
        reader->component.kind = GP_USES_HEADER;
    check_component(context, &reader->component);
}

gp_component gp_component_parse(gp_context *context, const char *description,
                                gp_backend_id unless_named) {
    size_t name_length = strcspn(description, ",");
    component_reader reader = {
        {.name = gp_trimmed(context, description, name_length), .needs.backend = unless_named},
        gp_split(context, description + name_length, ",")};
    gp_name_check(context, "component", reader.component.name);
    if (!gp_attempt(context, read_component_settings, &reader))
        gp_fail(context, "component %s: %s", reader.component.name, context->error);
    return reader.component;
}
