#include "plan/archs.h"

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

bool gp_archs_load_on(const gp_archs *list, gp_backend_id backend, const gp_device *device) {
    gp_arch gpu;
    if (!gp_arch_of_gpu(backend, device, &gpu))
        return false;
    const gp_code *code = gp_code_of(backend);
    for (size_t i = 0; i < list->count; i++)
        if (gp_archs_run_on(&(gp_archs){&list->items[i], 1}, &gpu) &&
            (!code->loads || code->loads(&list->items[i], device)))
            return true;
    return false;
}
