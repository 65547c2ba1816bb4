/* Strings, growing text and lists of strings. Nothing here depends on the locale. */
#ifndef GP_BASE_TEXT_H
#define GP_BASE_TEXT_H

#include "base/context.h"

#define GP_SPACE " \t\r\n\v\f"
#define GP_DIGITS "0123456789"

/* `data` is always terminated, and may move when text is added. */
typedef struct {
    gp_context *context;
    char *data;
    size_t length, capacity;
} gp_text;

GP_INTERNAL gp_text gp_text_new(gp_context *context);
GP_INTERNAL void gp_text_bytes(gp_text *text, const char *bytes, size_t length);
GP_INTERNAL void gp_text_char(gp_text *text, char character);
GP_INTERNAL void gp_text_add(gp_text *text, const char *string);
GP_INTERNAL void gp_text_format(gp_text *text, const char *format, ...) GP_PRINTF(2, 3);
/* Adds the string, after the separator unless the text is empty. */
GP_INTERNAL void gp_text_join(gp_text *text, const char *separator, const char *string);

GP_INTERNAL char *gp_copy(gp_context *context, const char *bytes, size_t length);
GP_INTERNAL GP_NEVER_NULL char *gp_format(gp_context *context, const char *format, ...)
    GP_PRINTF(2, 3);
GP_INTERNAL char *gp_trimmed(gp_context *context, const char *bytes, size_t length);
GP_INTERNAL char *gp_lower(gp_context *context, const char *string);
/* "my-lib" as "MY_LIB" or "my_lib". */
GP_INTERNAL char *gp_identifier(gp_context *context, const char *name, bool upper);
/* A 64-bit digest in hex, to notice change. It is no defence against forgery. */
GP_INTERNAL char *gp_digest(gp_context *context, const char *string);

/* False if the first string is NULL. */
GP_INTERNAL bool gp_equal(const char *string, const char *other);
GP_INTERNAL bool gp_starts_with(const char *string, const char *start);
GP_INTERNAL bool gp_ends_with(const char *string, const char *end);
GP_INTERNAL bool gp_contains(const char *string, const char *part);
/* Moves the cursor past the word if that is what comes next. */
GP_INTERNAL bool gp_skip(const char **cursor, const char *word);
GP_INTERNAL const char *gp_or(const char *string, const char *if_null);

typedef struct {
    const char **items;
    size_t count;
} gp_strings;

GP_INTERNAL void gp_strings_add(gp_context *context, gp_strings *list, const char *string);
/* Adds the string unless it is NULL or in the list. */
GP_INTERNAL void gp_strings_add_new(gp_context *context, gp_strings *list, const char *string);
/* Splits flags as a shell would, with quotes and backslashes, and expands nothing. */
GP_INTERNAL void gp_strings_add_shell_words(gp_context *context, gp_strings *words,
                                            const char *flags);
/* Text as one word of such flags, with backslashes only where it needs them. */
GP_INTERNAL const char *gp_shell_word(gp_context *context, const char *text);
GP_INTERNAL void gp_strings_extend(gp_context *context, gp_strings *list, gp_strings more);
GP_INTERNAL bool gp_strings_have(const gp_strings *list, const char *string);
GP_INTERNAL void gp_strings_sort(gp_strings *list);
/* For names that differ in a version, as g++-9 and g++-12 do. */
GP_INTERNAL void gp_strings_sort_newest_first(gp_strings *list);
/* The parts that are not empty. NULL has none. */
GP_INTERNAL gp_strings gp_split(gp_context *context, const char *string, const char *separators);

#define GP_REPLACEMENT_CHARACTER 0xfffdU

/* The length of the valid UTF-8 sequence that starts the string, or 0. */
GP_INTERNAL size_t gp_utf8_length(const char *string);
GP_INTERNAL void gp_text_code_point(gp_text *text, uint32_t code_point);
/* Adds one UTF-16 unit. `pending` starts at 0 and holds the first half of a pair. */
GP_INTERNAL void gp_text_utf16(gp_text *text, uint32_t unit, uint32_t *pending);
/* Call where the units end: half a pair becomes U+FFFD. */
GP_INTERNAL void gp_text_utf16_end(gp_text *text, uint32_t *pending);
/* A file's bytes as UTF-8 with no byte-order mark. They may be UTF-16 in either order. */
GP_INTERNAL gp_text gp_text_decoded(const gp_text *bytes);

/* Suggestions for a mistyped name. */

/* " (did you mean NAME?)" for the name that is nearest to what was typed; "" if none is near. */
GP_INTERNAL const char *gp_suggestion(gp_context *context, const char *typed, gp_strings names);

#endif
