#include "output/template.h"

#include "built_in_templates.h" /* Written by cmake/templates.cmake. */
#include "output/escape.h"

#include <string.h>

#define WORD_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_" GP_DIGITS

typedef struct {
    gp_text out;
    const char *name;
    size_t line;
    const gp_template_scope *scope;
    const gp_values *item; /* In a repeated line. */
    const char
        *line_end; /* The latest one, which also separates the repeats of a last line without. */
} template_filler;

static void add_upper(gp_text *out, const char *string) {
    gp_text_add(out, gp_identifier(out->context, string, true));
}

static void add_lower(gp_text *out, const char *string) {
    gp_text_add(out, gp_identifier(out->context, string, false));
}

static const struct {
    const char *name;
    gp_escape *apply;
} template_filters[] = {{"", gp_text_add},           {":c", gp_escape_c},
                        {":json", gp_escape_json},   {":cmake", gp_escape_cmake},
                        {":shell", gp_escape_shell}, {":pc", gp_escape_pc},
                        {":upper", add_upper},       {":lower", add_lower}};

static const gp_value *look_up(const template_filler *filler, const char *key) {
    gp_context *context = filler->out.context;
    const gp_value *value = filler->item ? gp_values_find(filler->item, key) : NULL;
    if (!value)
        value = gp_values_find(&filler->scope->own, key);
    if (!value)
        value = gp_values_find(&filler->scope->shared, key);
    /* A template that names a GPU must still work on a machine without it. */
    const char *rest = key;
    if (!value && gp_equal(key, gp_identifier(context, key, true)) && gp_skip(&rest, "GPUPROBE_"))
        value = gp_value_of_absent_device(context, gp_lower(context, rest));
    if (!value)
        gp_fail(context, "%s:%zu: @%s@ is not a known name%s", filler->name, filler->line, key,
                gp_starts_with(key, "EACH_")
                    ? "; @EACH_COMPONENT@, @EACH_VALUE@ or @EACH_DEVICE@ must start its line"
                    : "");
    return value;
}

/* `at` points to an @. Returns what follows the reference, or the @ if it starts none. */
static const char *fill_reference(template_filler *filler, const char *at) {
    gp_context *context = filler->out.context;
    const char *key = at + 1, *filter = key + strspn(key, WORD_CHARACTERS);
    const char *end = *filter == ':' ? filter + 1 + strspn(filter + 1, WORD_CHARACTERS) : filter;
    if (*end != '@' || filter == key || strchr(GP_DIGITS, *key)) {
        gp_text_char(&filler->out, '@');
        return key;
    }
    const gp_value *value = look_up(filler, gp_copy(context, key, (size_t)(filter - key)));
    const char *wanted = gp_copy(context, filter, (size_t)(end - filter));
    for (size_t i = 0; i < GP_COUNT(template_filters); i++) {
        if (gp_equal(wanted, template_filters[i].name)) {
            (value->is_number ? gp_text_add : template_filters[i].apply)(&filler->out, value->text);
            return end + 1;
        }
    }
    gp_fail(context, "%s:%zu: '%s' is not a filter; use c, json, cmake, shell, pc, upper or lower",
            filler->name, filler->line, wanted + 1);
}

static void fill_line(template_filler *filler, const char *at, const char *end) {
    while (at < end) {
        const char *sign = memchr(at, '@', (size_t)(end - at));
        gp_text_bytes(&filler->out, at, (size_t)((sign ? sign : end) - at));
        at = sign ? fill_reference(filler, sign) : end;
    }
}

static void fill_or_repeat_line(template_filler *filler, const char *at, const char *end) {
    for (size_t i = 0; i < GP_COUNT(filler->scope->loops); i++) {
        const gp_template_loop *loop = &filler->scope->loops[i];
        if (!loop->marker || !gp_skip(&at, loop->marker))
            continue;
        if (!loop->count) { /* A mistake must not wait for a machine with a GPU. */
            template_filler trial = *filler;
            trial.out = gp_text_new(filler->out.context);
            trial.item = &loop->example;
            fill_line(&trial, at, end);
        }
        for (size_t item = 0; item < loop->count; item++) {
            if (item && !strchr("\r\n", end[-1]))
                gp_text_add(&filler->out, filler->line_end);
            filler->item = &loop->items[item];
            fill_line(filler, at, end);
        }
        filler->item = NULL;
        return;
    }
    fill_line(filler, at, end);
}

gp_text gp_template_fill(const gp_text *source, const char *name, const gp_template_scope *scope) {
    static const char *const line_ends[] = {"\r\n", "\r", "\n"};
    template_filler filler = {gp_text_new(source->context), name, 1, scope, NULL, "\n"};
    const char *at = source->data, *end = source->data + source->length;
    if (strlen(at) != source->length)
        gp_fail(source->context, "%s holds a NUL byte; save it as UTF-8 text", name);
    if (gp_skip(&at, "\xef\xbb\xbf"))
        gp_text_bytes(&filler.out, source->data, 3);
    for (; at < end; filler.line++) {
        const char *next = at + strcspn(at, "\r\n");
        for (size_t i = 0; i < GP_COUNT(line_ends); i++) {
            if (gp_skip(&next, line_ends[i])) {
                filler.line_end = line_ends[i];
                break;
            }
        }
        fill_or_repeat_line(&filler, at, next);
        at = next;
    }
    return filler.out;
}

gp_text gp_template_built_in(gp_context *context, const char *name) {
    gp_text text = gp_text_new(context);
    for (size_t i = 0; i < GP_COUNT(built_in_templates); i++)
        if (gp_equal(name, built_in_templates[i].name))
            gp_text_add(&text, built_in_templates[i].text);
    if (!text.length)
        gp_fail(context, "this program was built without templates/%s", name);
    return text;
}
