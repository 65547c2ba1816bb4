#include "plan/archs.h"

#include "base/number.h"
#include "plan/code.h"

#include <string.h>

static int compare_archs(const gp_arch *arch, const gp_arch *other) {
    if (arch->backend != other->backend)
        return arch->backend - other->backend;
    if (arch->rank != other->rank)
        return arch->rank < other->rank ? -1 : 1;
    return strcmp(arch->name, other->name);
}

const gp_arch *gp_archs_find(const gp_archs *list, const gp_arch *arch) {
    for (size_t i = 0; i < list->count; i++)
        if (!compare_archs(&list->items[i], arch))
            return &list->items[i];
    return NULL;
}

void gp_archs_add(gp_context *context, gp_archs *list, gp_arch arch) {
    size_t at = 0;
    while (at < list->count && compare_archs(&list->items[at], &arch) < 0)
        at++;
    if (at < list->count && !compare_archs(&list->items[at], &arch)) {
        list->items[at].machine_code |= arch.machine_code;
        list->items[at].intermediate |= arch.intermediate;
        return;
    }
    GP_APPEND(context, list, arch);
    memmove(list->items + at + 1, list->items + at, (list->count - 1 - at) * sizeof arch);
    list->items[at] = arch;
}

void gp_archs_merge(gp_context *context, gp_archs *list, const gp_archs *more) {
    for (size_t i = 0; i < more->count; i++)
        gp_archs_add(context, list, more->items[i]);
}

gp_archs gp_archs_of(gp_context *context, const gp_archs *list, gp_backend_id backend) {
    gp_archs own = {0};
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].backend == backend)
            GP_APPEND(context, &own, list->items[i]);
    return own;
}

const char *gp_archs_conflict(gp_context *context, const gp_archs *list) {
    const char *conflict = NULL;
    for (gp_backend_id id = 0; id < gp_backend_count() && !conflict; id++) {
        gp_archs own = gp_archs_of(context, list, id);
        if (own.count)
            conflict = gp_code_of(id)->conflict(context, &own);
    }
    return conflict;
}

gp_archs gp_archs_without_conflicts(gp_context *context, const gp_archs *list) {
    gp_archs all = {0};
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        gp_archs own = gp_archs_of(context, list, id);
        if (own.count)
            gp_code_of(id)->resolve_conflicts(context, &own);
        gp_archs_merge(context, &all, &own);
    }
    return all;
}

gp_arch gp_arch_parse(gp_context *context, const char *word) {
    const char *lower = gp_lower(context, word);
    const gp_code *taker = NULL;
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        const gp_code *code = gp_code_of(id);
        if (code && (code->claims ? code->claims(lower) : !taker))
            taker = code;
    }
    if (!taker)
        gp_fail(context, "'%s' is not an architecture", word);
    return taker->parse(context, word);
}

gp_archs gp_archs_parse(gp_context *context, const char *list) {
    gp_strings words = gp_split(context, list, GP_LIST_SEPARATORS);
    gp_archs archs = {0};
    for (size_t i = 0; i < words.count; i++)
        gp_archs_add(context, &archs, gp_arch_parse(context, words.items[i]));
    return archs;
}

typedef struct {
    const char *text;
    gp_archs archs;
} foreign_list;

static void parse_foreign_list(gp_context *context, void *data) {
    foreign_list *list = data;
    list->archs = gp_archs_parse(context, list->text);
}

gp_archs gp_archs_parse_or_empty(gp_context *context, const char *list) {
    foreign_list foreign = {.text = list};
    gp_attempt(context, parse_foreign_list, &foreign);
    return foreign.archs;
}

const gp_arch_format *gp_arch_format_named(gp_backend_id backend, const char *name) {
    const gp_code *code = gp_code_of(backend);
    for (const gp_arch_format *format = code ? code->formats : NULL; format && format->name;
         format++)
        if (gp_equal(name, format->name))
            return format;
    return NULL;
}

const char *gp_archs_spelt_for(gp_context *context, const gp_archs *list, const char *format) {
    gp_text text = gp_text_new(context);
    for (size_t i = 0; i < list->count; i++) {
        const gp_arch_format *its = gp_arch_format_named(list->items[i].backend, format);
        if (its)
            gp_text_join(&text, its->separator, its->spell(context, &list->items[i]));
    }
    return text.data;
}

const char *gp_archs_accepted_by(gp_context *context, const gp_archs *list, const char *format) {
    gp_archs accepted = {0};
    for (size_t i = 0; i < list->count; i++) {
        const gp_arch_format *its = gp_arch_format_named(list->items[i].backend, format);
        gp_archs_add(context, &accepted,
                     its && its->nearest ? its->nearest(&list->items[i]) : list->items[i]);
    }
    return gp_archs_spelt_for(context, &accepted, format);
}

const char *gp_archs_text(gp_context *context, const gp_archs *list) {
    return gp_archs_spelt_for(context, list, "cmake");
}

bool gp_arch_of_gpu(gp_backend_id backend, const gp_device *device, gp_arch *gpu) {
    return gp_code_of(backend) && gp_code_of(backend)->arch_of_gpu(device, gpu);
}

bool gp_archs_run_on(const gp_archs *list, const gp_arch *gpu) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].backend == gpu->backend &&
            gp_code_of(gpu->backend)->runs(&list->items[i], gpu))
            return true;
    return false;
}

int64_t gp_oldest_driver_for(const gp_built_code *code, bool intermediate) {
    const gp_code *rules = gp_code_of(code->backend);
    int64_t oldest = rules->oldest_driver && code->toolkit > 0
                         ? rules->oldest_driver(code->toolkit, intermediate)
                         : 0;
    return oldest > code->min_driver ? oldest : code->min_driver;
}

/* Whether one kind of the code is for the device, whatever the version of its driver. */
static bool has_kind_for(const gp_built_code *code, bool intermediate, const gp_device *device,
                         const gp_arch *gpu) {
    const gp_code *rules = gp_code_of(code->backend);
    for (size_t i = 0; i < code->archs.count; i++) {
        gp_arch entry = code->archs.items[i];
        entry.machine_code = entry.machine_code && !intermediate;
        entry.intermediate = entry.intermediate && intermediate;
        if ((entry.machine_code || entry.intermediate) &&
            gp_archs_run_on(&(gp_archs){&entry, 1}, gpu) &&
            (!rules->loads || rules->loads(&entry, device)))
            return true;
    }
    return false;
}

static gp_judgement blame_driver(gp_context *context, const gp_built_code *code,
                                 const gp_device *device, int64_t driver, int64_t needed) {
    const gp_code *rules = gp_code_of(code->backend);
    const char *title = gp_backend_at(code->backend)->title;
    const char *version = gp_version_text(context, driver);
    bool machine_code_would_do = driver >= gp_oldest_driver_for(code, false);
    return (gp_judgement){
        .cause = gp_format(
            context, "which %s can load only with a driver for %s %s, and its driver is for %s %s",
            gp_device_label(context, device), title, gp_version_text(context, needed), title,
            version),
        .fix = gp_format(context, "install %s, or %s", rules->describe_driver(context, needed),
                         machine_code_would_do
                             ? rules->advise(context, code, device)
                             : gp_format(context, "build with %s %s or earlier", title, version))};
}

gp_judgement gp_judge_code(gp_context *context_or_null, const gp_built_code *code,
                           const gp_device *device, int64_t driver) {
    gp_context *context = context_or_null;
    gp_arch gpu;
    bool is_known = gp_arch_of_gpu(code->backend, device, &gpu);
    /* Machine code never needs a newer driver than intermediate code does. */
    bool has_machine_code = is_known && has_kind_for(code, false, device, &gpu);
    bool has_code = has_machine_code || (is_known && has_kind_for(code, true, device, &gpu));
    int64_t needed = has_code ? gp_oldest_driver_for(code, !has_machine_code) : 0;
    bool runs = has_code && (driver == GP_UNKNOWN || driver >= needed);
    if (runs || !context)
        return (gp_judgement){.runs = runs};
    if (has_code)
        return blame_driver(context, code, device, driver, needed);
    const char *label = gp_device_label(context, device);
    if (!is_known)
        return (gp_judgement){
            .cause = gp_format(context, "and the architecture of %s is unknown", label)};
    const gp_code *rules = gp_code_of(code->backend);
    const char *fix = rules->advise(context, code, device);
    const char *workaround = rules->work_around ? rules->work_around(context, code, device) : NULL;
    return (gp_judgement){
        false,
        gp_format(context, "which does not run on %s%s%s", label,
                  device->isa ? ", whose runtime loads " : "", gp_or(device->isa, "")),
        workaround ? gp_format(context, "%s, or %s", fix, workaround) : fix, workaround};
}
