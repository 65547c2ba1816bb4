#include "output/escape.h"

#include "base/text.h"

#include <string.h>

static bool is_control(char character) {
    return (unsigned char)character < ' ' || character == 0x7f;
}

/* Adds one character, or U+FFFD for a byte that is not UTF-8. Returns what follows it. */
static const char *add_valid_character(gp_text *out, const char *at) {
    size_t length = gp_utf8_length(at);
    if (length)
        gp_text_bytes(out, at, length);
    else
        gp_text_code_point(out, GP_REPLACEMENT_CHARACTER);
    return at + (length ? length : 1);
}

void gp_escape_c(gp_text *out, const char *string) {
    gp_text_char(out, '"');
    for (; *string; string++) {
        if (strchr("\"\\?", *string)) /* Two question marks would start a trigraph. */
            gp_text_format(out, "\\%c", *string);
        else if (is_control(*string) || (unsigned char)*string >= 0x80)
            gp_text_format(out, "\\%03o", (unsigned char)*string);
        else
            gp_text_char(out, *string);
    }
    gp_text_char(out, '"');
}

void gp_escape_json(gp_text *out, const char *string) {
    gp_text_char(out, '"');
    while (*string) {
        if (strchr("\"\\", *string))
            gp_text_format(out, "\\%c", *string++);
        else if (is_control(*string))
            gp_text_format(out, "\\u%04x", (unsigned)*string++);
        else
            string = add_valid_character(out, string);
    }
    gp_text_char(out, '"');
}

void gp_add_cmake_variable(gp_text *code, const char *name, const char *value) {
    gp_text_format(code, "set(%s ", name);
    gp_escape_cmake(code, gp_or(value, ""));
    gp_text_add(code, ")\n");
}

void gp_escape_shell(gp_text *out, const char *string) {
    gp_text_char(out, '\'');
    for (; *string; string++) {
        if (*string == '\'')
            gp_text_add(out, "'\\''");
        else
            gp_text_char(out, *string);
    }
    gp_text_char(out, '\'');
}

/* Backslashes pair up, and one left over would escape a hash or the end of the line. */
static bool is_unpaired_backslash(const char *start, const char *at) {
    const char *first = at;
    while (first > start && first[-1] == '\\')
        first--;
    return (at - first) % 2 == 0;
}

/* What pkgconf and pkg-config would not both return unchanged. */
static bool pc_cannot_carry(const char *start, const char *at) {
    if (*at == '\n' || *at == '\r')
        return true;
    if (*at == '$')
        return at[1] == '{' || at[1] == '$';
    if (*at == '\\')
        return (at[1] == '\0' || at[1] == '#') && is_unpaired_backslash(start, at);
    if (*at == '"' || *at == '\'')
        return at == start;
    return strchr(GP_SPACE, *at) && (at == start || at[1] == '\0');
}

bool gp_pc_can_carry(const char *string) {
    for (const char *at = string; *at; at++)
        if (pc_cannot_carry(string, at))
            return false;
    return true;
}

void gp_escape_pc(gp_text *out, const char *string) {
    for (const char *at = string; *at; at++) {
        if (*at == '#')
            gp_text_char(out, '\\');
        gp_text_char(out, (char)(pc_cannot_carry(string, at) ? '_' : *at));
    }
}

void gp_escape_pc_word(gp_text *out, const char *string) {
    for (const char *at = string; *at; at++) {
        bool after_dollar = at > string && at[-1] == '$';
        if (strchr("#\"'\\" GP_SPACE, *at) || (after_dollar && strchr("${", *at)))
            gp_text_char(out, '\\');
        gp_text_char(out, *at);
    }
}

void gp_escape_terminal(gp_text *out, const char *string) {
    while (*string) {
        bool is_c1 = (unsigned char)string[0] == 0xc2 && ((unsigned char)string[1] & 0xe0) == 0x80;
        if (is_control(*string) || is_c1) {
            gp_text_char(out, ' ');
            string += 1 + is_c1;
        } else {
            string = add_valid_character(out, string);
        }
    }
}
