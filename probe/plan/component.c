#include "plan/component.h"

#include "base/record.h"
#include "detect/detector.h"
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

static bool names_one_of(gp_context *context, const char *word, gp_backend_set backends) {
    gp_backend_id id = gp_backend_named(gp_lower(context, word));
    return id != GP_UNKNOWN && backends & GP_ONLY_BACKEND(id);
}

static gp_mode parse_mode(gp_context *context, const char *value, gp_backend_set backends) {
    if (gp_equal(gp_lower(context, value), "auto"))
        return GP_MODE_AUTO;
    int on = names_one_of(context, value, backends) ? 1 : gp_parse_switch(context, value);
    gp_text names = gp_text_new(context);
    for (gp_backend_id id = 0; id < gp_backend_count() && gp_are_several(backends); id++)
        if (backends & GP_ONLY_BACKEND(id))
            gp_text_format(&names, "%s, ", gp_identifier(context, gp_backend_at(id)->name, true));
    if (on == GP_UNKNOWN)
        gp_fail(context, "'%s' is not a mode; use %sAUTO, ON or OFF", value, names.data);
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

/* With several back ends, each takes its own entries. */
static void add_archs(gp_context *context, const gp_component *component, gp_archs *list,
                      const char *value) {
    gp_archs listed = gp_archs_parse(context, value);
    for (size_t i = 0; i < listed.count; i++)
        if (listed.items[i].backend == gp_component_backend(component) ||
            !(component->backends & GP_ONLY_BACKEND(listed.items[i].backend)))
            gp_archs_add(context, list, listed.items[i]);
}

/* The words of a list that have no prefix, or the prefix "<this back end>:". */
static const char *own_words(gp_context *context, const gp_component *component, const char *list) {
    gp_strings words = gp_split(context, list, GP_LIST_SEPARATORS);
    gp_text own = gp_text_new(context);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *colon = strchr(word, ':');
        const char *prefix = colon ? gp_copy(context, word, (size_t)(colon - word)) : NULL;
        if (prefix && (!colon[1] || !names_one_of(context, prefix, component->backends)))
            gp_fail(context, "'%s' must have the form BACKEND:VALUE, for one of its back ends",
                    word);
        if (!prefix ||
            names_one_of(context, prefix, GP_ONLY_BACKEND(gp_component_backend(component))))
            gp_text_join(&own, " ", colon ? colon + 1 : word);
    }
    return own.data;
}

static void set_min_toolkit(gp_context *context, gp_component *component, const char *value) {
    const char *own = own_words(context, component, value);
    if (gp_are_several(component->backends) && !strchr(value, ':'))
        gp_fail(context, "with several back ends, min-toolkit takes BACKEND:VERSION");
    if (*own || !*value)
        component->min_toolkit = gp_version_parse(context, "min-toolkit", own);
}

/* Whether the setting means nothing for this back end, and is there for another of them. */
static bool is_for_another_backend(const gp_component *component, const char *key) {
    bool is_meant = false, is_own = false;
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        bool understands = component->backends & GP_ONLY_BACKEND(id) &&
                           gp_backend_at(id)->detector()->has_capabilities;
        is_meant = is_meant || understands;
        is_own = is_own || (understands && id == gp_component_backend(component));
    }
    return is_meant && !is_own && (gp_equal(key, "min-cc") || gp_equal(key, "min-driver"));
}

static void apply_component_setting(gp_context *context, gp_component *component,
                                    gp_record setting) {
    const char *key = setting.key, *value = setting.value;
    if (gp_equal(key, "backend") || is_for_another_backend(component, key))
        return;
    if (gp_equal(key, "driver-only") && !*value) {
        set_kind(context, component, GP_USES_HEADER);
    } else if (gp_equal(key, "run-only") && !*value) {
        set_kind(context, component, GP_USES_GPU);
    } else if (gp_equal(key, "vendor")) {
        set_kind(context, component, GP_USES_VENDOR);
        component->vendor = gp_lower(context, value);
        check_vendor(context, value);
    } else if (gp_equal(key, "mode")) {
        component->mode = parse_mode(context, value, component->backends);
    } else if (gp_equal(key, "min-toolkit")) {
        set_min_toolkit(context, component, value);
    } else if (gp_equal(key, "built-with")) { /* A header has "" for a component that is off. */
        component->built_by = *value ? gp_version_parse(context, key, value) : 0;
    } else if (gp_equal(key, "architectures")) {
        add_archs(context, component, &component->architectures, value);
    } else if (gp_equal(key, "prefer")) {
        add_archs(context, component, &component->preferred, value);
    } else if (gp_equal(key, "libraries")) {
        add_names(context, &component->libraries, "library", own_words(context, component, value));
    } else if (gp_equal(key, "depends")) {
        add_names(context, &component->depends, "component", value);
    } else if (!gp_needs_raise(context, &component->needs, key, value)) {
        gp_fail(
            context,
            "'%s%s%s' is not a setting; use backend=, mode=, min-cc=, min-memory=, min-devices=, "
            "min-driver=, min-toolkit=, architectures=, prefer=, libraries=, depends=, "
            "vendor=, driver-only or run-only",
            key, *value ? "=" : "", value);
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
    const char *name;
    gp_records settings;
    gp_backend_id unless_named;
    gp_alternatives alternatives;
} component_reader;

static const char *last_setting(const component_reader *reader, const char *key) {
    const char *value = NULL;
    for (size_t i = 0; i < reader->settings.count; i++)
        if (gp_equal(reader->settings.items[i].key, key))
            value = reader->settings.items[i].value;
    return value;
}

static gp_component read_alternative(gp_context *context, const component_reader *reader,
                                     gp_backend_id backend, gp_backend_set all) {
    gp_component component = {.name = reader->name, .needs.backend = backend, .backends = all};
    for (size_t i = 0; i < reader->settings.count; i++)
        apply_component_setting(context, &component, reader->settings.items[i]);
    if (component.kind == GP_USES_VENDOR && all != GP_ONLY_BACKEND(reader->unless_named))
        gp_fail(context, "vendor and backend exclude each other");
    if (component.kind == GP_USES_COMPILER && !gp_code_of(backend))
        component.kind = GP_USES_HEADER;
    if (gp_are_several(all) && component.kind == GP_USES_COMPILER &&
        last_setting(reader, "architectures") && !component.architectures.count)
        gp_fail(context, "its architectures have no entry for the back end %s",
                gp_backend_at(backend)->name);
    check_component(context, &component);
    return component;
}

static void read_alternatives(gp_context *context, void *data) {
    component_reader *reader = data;
    const char *named = last_setting(reader, "backend");
    const char *mode = gp_or(last_setting(reader, "mode"), "");
    gp_strings names = gp_split(context, gp_or(named, gp_backend_at(reader->unless_named)->name),
                                GP_LIST_SEPARATORS);
    gp_backend_set all =
        names.count ? 0 : GP_ONLY_BACKEND(gp_backend_parse(context, "backend", ""));
    for (size_t i = 0; i < names.count; i++) {
        if (names_one_of(context, names.items[i], all))
            gp_fail(context, "the back end %s is named twice", names.items[i]);
        all |= GP_ONLY_BACKEND(gp_backend_parse(context, "backend", names.items[i]));
    }
    for (size_t i = 0; i < names.count; i++) {
        gp_backend_id backend = gp_backend_parse(context, "backend", names.items[i]);
        gp_component component = read_alternative(context, reader, backend, all);
        component.has_successor = i + 1 < names.count && !names_one_of(context, mode, all);
        if (!names_one_of(context, mode, all & ~GP_ONLY_BACKEND(backend)))
            GP_APPEND(context, &reader->alternatives, component);
    }
}

gp_alternatives gp_alternatives_parse(gp_context *context, const char *description,
                                      gp_backend_id unless_named) {
    size_t name_length = strcspn(description, ",");
    component_reader reader = {.name = gp_trimmed(context, description, name_length),
                               .unless_named = unless_named};
    gp_name_check(context, "component", reader.name);
    gp_strings settings = gp_split(context, description + name_length, ",");
    for (size_t i = 0; i < settings.count; i++) {
        const char *setting = settings.items[i];
        size_t key_length = strcspn(setting, "=");
        const char *rest = setting + key_length + (setting[key_length] == '=');
        gp_record record = {gp_trimmed(context, setting, key_length),
                            gp_trimmed(context, rest, strlen(rest))};
        GP_APPEND(context, &reader.settings, record);
    }
    if (!gp_attempt(context, read_alternatives, &reader))
        gp_fail(context, "component %s: %s", reader.name, context->error);
    return reader.alternatives;
}

gp_component gp_component_parse(gp_context *context, const char *description,
                                gp_backend_id unless_named) {
    gp_alternatives alternatives = gp_alternatives_parse(context, description, unless_named);
    if (alternatives.count > 1)
        gp_fail(context, "component %s: only one back end can be named here",
                alternatives.items->name);
    return alternatives.items[0];
}
