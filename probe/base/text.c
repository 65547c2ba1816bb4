#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

gp_text gp_text_new(gp_context *context) {
    gp_text text = {context, gp_allocate(context, 32, 1), 0, 32};
    return text;
}

static char *extend_text(gp_text *text, size_t length) {
    if (length >= text->capacity - text->length) {
        size_t capacity = 2 * text->length + length + 1;
        text->data = gp_resize(text->context, text->data, capacity);
        text->capacity = capacity;
    }
    text->length += length;
    text->data[text->length] = '\0';
    return text->data + text->length - length;
}

void gp_text_bytes(gp_text *text, const char *bytes, size_t length) {
    memcpy(extend_text(text, length), bytes, length);
}

void gp_text_char(gp_text *text, char character) {
    *extend_text(text, 1) = character;
}

void gp_text_add(gp_text *text, const char *string) {
    gp_text_bytes(text, string, strlen(string));
}

static GP_PRINTF(2, 0) void add_formatted(gp_text *text, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length > 0)
        (void)vsnprintf(extend_text(text, (size_t)length), (size_t)length + 1, format, arguments);
}

void gp_text_format(gp_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(text, format, arguments);
    va_end(arguments);
}

void gp_text_join(gp_text *text, const char *separator, const char *string) {
    if (text->length)
        gp_text_add(text, separator);
    gp_text_add(text, string);
}

char *gp_copy(gp_context *context, const char *bytes, size_t length) {
    return memcpy(gp_allocate(context, length + 1, 1), bytes, length);
}

char *gp_format(gp_context *context, const char *format, ...) {
    gp_text text = gp_text_new(context);
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

char *gp_trimmed(gp_context *context, const char *bytes, size_t length) {
    while (length && strchr(GP_SPACE, bytes[length - 1]))
        length--;
    for (; length && strchr(GP_SPACE, *bytes); length--)
        bytes++;
    return gp_copy(context, bytes, length);
}

char *gp_lower(gp_context *context, const char *string) {
    char *lower = gp_copy(context, string, strlen(string));
    for (char *at = lower; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at = (char)(*at - 'A' + 'a');
    return lower;
}

char *gp_identifier(gp_context *context, const char *name, bool upper) {
    bool digit_first = *name >= '0' && *name <= '9';
    char *identifier = gp_lower(context, digit_first ? gp_format(context, "_%s", name) : name);
    for (char *at = identifier; *at; at++) {
        if (*at >= 'a' && *at <= 'z')
            *at = (char)(upper ? *at - 'a' + 'A' : *at);
        else if (*at < '0' || *at > '9')
            *at = '_';
    }
    return identifier;
}

char *gp_digest(gp_context *context, const char *string) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325); /* FNV-1a */
    for (; *string; string++)
        hash = (hash ^ (unsigned char)*string) * UINT64_C(0x100000001b3);
    return gp_format(context, "%016" PRIx64, hash);
}

bool gp_equal(const char *string, const char *other) {
    return string && strcmp(string, other) == 0;
}

bool gp_starts_with(const char *string, const char *start) {
    return string && strncmp(string, start, strlen(start)) == 0;
}

bool gp_ends_with(const char *string, const char *end) {
    return string && strlen(string) >= strlen(end) &&
           gp_equal(string + strlen(string) - strlen(end), end);
}

bool gp_contains(const char *string, const char *part) {
    return string && strstr(string, part);
}

bool gp_skip(const char **cursor, const char *word) {
    if (!gp_starts_with(*cursor, word))
        return false;
    *cursor += strlen(word);
    return true;
}

const char *gp_or(const char *string, const char *if_null) {
    return string ? string : if_null;
}

void gp_strings_add(gp_context *context, gp_strings *list, const char *string) {
    GP_APPEND(context, list, string);
}

void gp_strings_extend(gp_context *context, gp_strings *list, gp_strings more) {
    for (size_t i = 0; i < more.count; i++)
        gp_strings_add(context, list, more.items[i]);
}

void gp_strings_add_new(gp_context *context, gp_strings *list, const char *string) {
    if (string && !gp_strings_have(list, string))
        gp_strings_add(context, list, string);
}

void gp_strings_add_shell_words(gp_context *context, gp_strings *words, const char *flags) {
    while (flags && *(flags += strspn(flags, GP_SPACE))) {
        gp_text word = gp_text_new(context);
        for (char quote = '\0'; *flags && (quote || !strchr(GP_SPACE, *flags)); flags++) {
            if (*flags == quote)
                quote = '\0';
            else if (!quote && (*flags == '"' || *flags == '\''))
                quote = *flags;
            else if (*flags == '\\' && quote != '\'' && flags[1] && strchr("\"'\\ ", flags[1]))
                gp_text_char(&word, *++flags);
            else
                gp_text_char(&word, *flags);
        }
        gp_strings_add(context, words, word.data);
    }
}

bool gp_strings_have(const gp_strings *list, const char *string) {
    for (size_t i = 0; i < list->count; i++)
        if (gp_equal(list->items[i], string))
            return true;
    return false;
}

static int compare_strings(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

void gp_strings_sort(gp_strings *list) {
    if (list->count)
        qsort((void *)list->items, list->count, sizeof *list->items, compare_strings);
}

static int compare_newest_first(const void *left, const void *right) {
    const char *one = *(const char *const *)left, *other = *(const char *const *)right;
    for (;; one++, other++) {
        size_t one_digits = strspn(one, GP_DIGITS), other_digits = strspn(other, GP_DIGITS);
        if (one_digits != other_digits)
            return one_digits > other_digits ? -1 : 1;
        if (*one != *other || !*one)
            return *other - *one;
    }
}

void gp_strings_sort_newest_first(gp_strings *list) {
    if (list->count)
        qsort((void *)list->items, list->count, sizeof *list->items, compare_newest_first);
}

gp_strings gp_split(gp_context *context, const char *string, const char *separators) {
    gp_strings parts = {0};
    while (string && *(string += strspn(string, separators))) {
        size_t length = strcspn(string, separators);
        gp_strings_add(context, &parts, gp_copy(context, string, length));
        string += length;
    }
    return parts;
}
