#include "base/json.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

gp_json gp_json_open(const gp_text *text) {
    gp_json json = {text->context,
                    text->data,
                    text->data,
                    text->data + text->length,
                    0,
                    false,
                    gp_text_new(text->context)};
    return json;
}

void gp_json_fail(const gp_json *json, const char *expected) {
    size_t line = 1;
    for (const char *at = json->start; at < json->at; at++)
        line += *at == '\n';
    if (json->at == json->end)
        gp_fail(json->context, "it is empty or cut short: expected %s at line %zu", expected, line);
    gp_fail(json->context, "expected %s at line %zu", expected, line);
}

static bool take_token(gp_json *json, const char *token) {
    json->at += strspn(json->at, " \t\r\n");
    return gp_skip(&json->at, token);
}

void gp_json_close(gp_json *json) {
    take_token(json, "");
    if (json->at != json->end)
        gp_json_fail(json, "nothing more");
}

void gp_json_enter(gp_json *json, char opening) {
    if (!take_token(json, opening == '{' ? "{" : "["))
        gp_json_fail(json, opening == '{' ? "a JSON object" : "a JSON array");
    if (++json->depth > GP_JSON_MAX_DEPTH)
        gp_fail(json->context, "it is nested deeper than the limit of %d", GP_JSON_MAX_DEPTH);
    json->first = true;
}

static bool next_member(gp_json *json, const char *closing) {
    bool first = json->first;
    json->first = false;
    if (take_token(json, closing)) {
        json->depth--;
        return false;
    }
    if (!first && !take_token(json, ","))
        gp_json_fail(json, *closing == '}' ? "',' or '}'" : "',' or ']'");
    return true;
}

static void read_json_escape(gp_json *json, uint32_t *pending) {
    static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *known = *json->at ? strchr(escapes, *json->at) : NULL;
    if (known) {
        gp_text_utf16(&json->scratch, (uint32_t)meanings[known - escapes], pending);
        json->at++;
        return;
    }
    char digits[5] = "";
    const char *cursor = digits;
    if (gp_skip(&json->at, "u") && json->end - json->at >= 4)
        memcpy(digits, json->at, 4);
    int64_t unit = gp_read_digits(&cursor, 16, 4);
    if (cursor != digits + 4)
        gp_json_fail(json, "an escape such as \\n or \\u00e9");
    json->at += 4;
    gp_text_utf16(&json->scratch, unit ? (uint32_t)unit : GP_REPLACEMENT_CHARACTER, pending);
}

static const char *read_json_string(gp_json *json) {
    uint32_t pending = 0;
    if (!take_token(json, "\""))
        gp_json_fail(json, "a string");
    json->scratch.length = 0;
    json->scratch.data[0] = '\0';
    while (!gp_skip(&json->at, "\"")) {
        if ((unsigned char)*json->at < ' ')
            gp_json_fail(json, "the end of the string");
        if (gp_skip(&json->at, "\\")) {
            read_json_escape(json, &pending);
        } else {
            gp_text_utf16_end(&json->scratch, &pending);
            gp_text_char(&json->scratch, *json->at++);
        }
    }
    gp_text_utf16_end(&json->scratch, &pending);
    return json->scratch.data;
}

const char *gp_json_next_key(gp_json *json) {
    if (!next_member(json, "}"))
        return NULL;
    const char *key = read_json_string(json);
    if (!take_token(json, ":"))
        gp_json_fail(json, "':'");
    return key;
}

bool gp_json_next_item(gp_json *json) {
    return next_member(json, "]");
}

bool gp_json_null(gp_json *json) {
    return take_token(json, "null");
}

const char *gp_json_string(gp_json *json) {
    if (gp_json_null(json))
        return NULL;
    const char *string = read_json_string(json);
    return gp_copy(json->context, string, strlen(string));
}

int64_t gp_json_count(gp_json *json) {
    if (gp_json_null(json))
        return GP_UNKNOWN;
    int64_t count = gp_read_digits(&json->at, 10, 18);
    if (gp_skip(&json->at, ".0")) /* Some tools write every number as a float. */
        json->at += strspn(json->at, "0");
    if (count == GP_UNKNOWN || strspn(json->at, GP_DIGITS ".eE"))
        gp_json_fail(json, "a whole number");
    return count;
}

bool gp_json_flag(gp_json *json) {
    if (take_token(json, "true"))
        return true;
    if (!take_token(json, "false") && !gp_json_null(json))
        gp_json_fail(json, "true or false");
    return false;
}

static void skip_json_digits(gp_json *json) {
    if (!strspn(json->at, GP_DIGITS))
        gp_json_fail(json, "a value");
    json->at += strspn(json->at, GP_DIGITS);
}

static void skip_json_number(gp_json *json) {
    gp_skip(&json->at, "-");
    skip_json_digits(json);
    if (gp_skip(&json->at, "."))
        skip_json_digits(json);
    if (gp_skip(&json->at, "e") || gp_skip(&json->at, "E")) {
        if (!gp_skip(&json->at, "+"))
            gp_skip(&json->at, "-");
        skip_json_digits(json);
    }
}

void gp_json_skip(gp_json *json) {
    if (gp_json_null(json) || take_token(json, "true") || take_token(json, "false"))
        return;
    char opening = *json->at;
    if (opening == '"') {
        read_json_string(json);
    } else if (opening == '{' || opening == '[') {
        gp_json_enter(json, opening);
        while (opening == '{' ? gp_json_next_key(json) != NULL : gp_json_next_item(json))
            gp_json_skip(json);
    } else {
        skip_json_number(json);
    }
}
