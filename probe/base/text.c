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

const char *gp_shell_word(gp_context *context, const char *text) {
    gp_text word = gp_text_new(context);
    for (; *text; text++)
        gp_text_format(&word, "%s%c", strchr("\"'\\$`#;&|<>()*?[" GP_SPACE, *text) ? "\\" : "",
                       *text);
    return word.data;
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

size_t gp_utf8_length(const char *string) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code_point = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code_point = code_point << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = code_point >= 0xd800 && code_point < 0xe000;
    return code_point < smallest[length] || code_point > 0x10ffff || surrogate ? 0 : length;
}

void gp_text_code_point(gp_text *text, uint32_t code_point) {
    static const uint32_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    int tail = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    gp_text_char(text, (char)(lead[tail] | code_point >> (6 * tail)));
    while (tail-- > 0)
        gp_text_char(text, (char)(0x80U | (code_point >> (6 * tail) & 0x3fU)));
}

void gp_text_utf16(gp_text *text, uint32_t unit, uint32_t *pending) {
    uint32_t first = *pending;
    bool is_first = (unit & 0xfc00) == 0xd800, is_second = (unit & 0xfc00) == 0xdc00;
    *pending = is_first ? unit : 0;
    if (first && is_second) {
        gp_text_code_point(text, 0x10000 + ((first & 0x3ff) << 10 | (unit & 0x3ff)));
        return;
    }
    if (first || is_second)
        gp_text_code_point(text, GP_REPLACEMENT_CHARACTER);
    if (!is_first && !is_second)
        gp_text_code_point(text, unit);
}

void gp_text_utf16_end(gp_text *text, uint32_t *pending) {
    if (*pending)
        gp_text_code_point(text, GP_REPLACEMENT_CHARACTER);
    *pending = 0;
}

gp_text gp_text_decoded(const gp_text *bytes) {
    const unsigned char *data = (const unsigned char *)bytes->data;
    gp_text text = gp_text_new(bytes->context);
    bool little = gp_starts_with(bytes->data, "\xff\xfe");
    if (!little && !gp_starts_with(bytes->data, "\xfe\xff")) {
        size_t mark = gp_starts_with(bytes->data, "\xef\xbb\xbf") ? 3 : 0;
        gp_text_bytes(&text, bytes->data + mark, bytes->length - mark);
        return text;
    }
    uint32_t pending = 0;
    for (size_t at = 2; at + 1 < bytes->length; at += 2)
        gp_text_utf16(&text, (uint32_t)data[at + little] << 8 | data[at + !little], &pending);
    gp_text_utf16_end(&text, &pending);
    return text;
}

static size_t fewest_edits(size_t one, size_t other) {
    return one < other ? one : other;
}

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static size_t edit_distance(gp_context *context, const char *from, const char *to) {
    size_t rows = strlen(from) + 1, width = strlen(to) + 1;
    size_t *edits = gp_allocate(context, rows * width, sizeof *edits);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < width; j++) {
            size_t at = i * width + j;
            edits[at] = i + j;
            if (!i || !j)
                continue;
            edits[at] = fewest_edits(fewest_edits(edits[at - 1], edits[at - width]) + 1,
                                     edits[at - width - 1] + (from[i - 1] != to[j - 1]));
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                edits[at] = fewest_edits(edits[at], edits[at - 2 * width - 2] + 1);
        }
    }
    return edits[rows * width - 1];
}

static const char *bare_name(gp_context *context, const char *name) {
    return gp_lower(context, name + strspn(name, "-"));
}

const char *gp_suggestion(gp_context *context, const char *typed, gp_strings names) {
    const char *word = bare_name(context, typed), *nearest = NULL;
    size_t length = strlen(word), most_edits = length / 3, best = 2 * most_edits + 1;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = bare_name(context, names.items[i]);
        if (length > strlen(name) + most_edits)
            continue;
        size_t cost = 2 * edit_distance(context, word, name);
        if (cost && gp_starts_with(name, word)) /* An abbreviation is likelier than a slip. */
            cost = 1;
        if (cost < best) {
            best = cost;
            nearest = names.items[i];
        }
    }
    return nearest ? gp_format(context, " (did you mean %s?)", nearest) : "";
}
