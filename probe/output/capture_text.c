/* A capture as text, without what identifies a machine or its user. */
#include "output/capture_text.h"

#include "gpuprobe.h"

#include <string.h>

/* Takes out of a capture what identifies a machine or its user. */

#define UUID_CHARACTERS GP_DIGITS "abcdefABCDEF-"
#define CHARACTERS_OF_A_NAME GP_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
enum { SHORTEST_WHOLE_UUID = 16 };

/* The digits and hyphens after "GPU-" or "MIG-", or NULL. */
static const char *uuid_at(gp_context *context, const char *at) {
    bool starts = (gp_skip(&at, "GPU-") || gp_skip(&at, "MIG-")) && strspn(at, UUID_CHARACTERS);
    return starts ? gp_copy(context, at, strspn(at, UUID_CHARACTERS)) : NULL;
}

/* The GPU's number, lowest digit first, so that the start of a UUID still tells GPUs apart. */
static void add_made_up_uuid(gp_text *out, gp_strings *known, const char *uuid) {
    size_t number = 0;
    while (number < known->count && !gp_starts_with(known->items[number], uuid))
        number++;
    if (number == known->count)
        gp_strings_add(out->context, known, uuid);
    for (number++; *uuid; uuid++) {
        gp_text_format(out, *uuid == '-' ? "-" : "%zx", number % 16);
        number /= *uuid == '-' ? 1 : 16;
    }
}

static const char *without_uuids(gp_context *context, gp_strings *known, const char *at) {
    gp_text out = gp_text_new(context);
    while (*at) {
        const char *uuid = uuid_at(context, at);
        size_t kept = uuid ? strlen("GPU-") : 1;
        gp_text_bytes(&out, at, kept);
        at += kept + strlen(gp_or(uuid, ""));
        if (uuid)
            add_made_up_uuid(&out, known, uuid);
    }
    return out.data;
}

static bool skip_whole_word(const char **at, const char *word) {
    if (!*word || !gp_starts_with(*at, word) || strspn(*at + strlen(word), CHARACTERS_OF_A_NAME))
        return false;
    return gp_skip(at, word);
}

static bool skip_one_of(const char **at, gp_strings words) {
    for (size_t i = 0; i < words.count; i++)
        if (skip_whole_word(at, words.items[i]))
            return true;
    return false;
}

/* A name is replaced only in a path or an address. Elsewhere it may be a word that the verdict
 * depends on: on some boards the user is named after the GPU's maker. */
static const char *without_names(gp_context *context, const gp_identity *identity, const char *at) {
    gp_text out = gp_text_new(context);
    while (*at) {
        bool in_path = gp_ends_with(out.data + (out.length ? out.length - 1 : 0), "/");
        bool starts_word = !out.length || !strspn(out.data + out.length - 1, CHARACTERS_OF_A_NAME);
        size_t word = strcspn(at, GP_SPACE "()/");
        if (starts_word && skip_whole_word(&at, identity->sysroot))
            continue;
        if (starts_word && gp_starts_with(at, "/usr/lib")) { /* The verdict goes by such paths. */
            gp_text_bytes(&out, at, strcspn(at, GP_SPACE ":"));
            at += strcspn(at, GP_SPACE ":");
        } else if (starts_word && skip_whole_word(&at, identity->home)) {
            gp_text_add(&out, "/home/user");
        } else if (gp_skip(&at, "/home/")) {
            at += strcspn(at, GP_SPACE "/");
            gp_text_add(&out, "/home/user");
        } else if (word && memchr(at, '@', word)) { /* Who built a kernel module, and where. */
            at += word;
            gp_text_add(&out, "user@host");
        } else if (in_path && skip_one_of(&at, identity->users)) {
            gp_text_add(&out, "user");
        } else if (in_path && skip_one_of(&at, identity->hosts)) {
            gp_text_add(&out, "host");
        } else {
            gp_text_char(&out, *at++);
        }
    }
    return out.data;
}

/* A node's last word is its group, which many systems name after a user. */
static const char *without_own_group(gp_context *context, const gp_identity *identity,
                                     const char *node) {
    const char *group = strrchr(node, ' ');
    if (!group || gp_equal(group, " root") || !gp_strings_have(&identity->users, group + 1))
        return node;
    return gp_format(context, "%.*s user", (int)(group - node), node);
}

void gp_capture_anonymise(gp_context *context, gp_capture *capture, const gp_identity *identity) {
    gp_strings known = {0};
    for (size_t i = 0; i < capture->count; i++) { /* First the whole ones, which the rest start. */
        for (const char *at = capture->items[i].value; *at; at++) {
            const char *uuid = uuid_at(context, at);
            if (uuid && strlen(uuid) >= SHORTEST_WHOLE_UUID)
                gp_strings_add_new(context, &known, uuid);
        }
    }
    for (size_t i = 0; i < capture->count; i++) {
        gp_capture_entry *entry = &capture->items[i];
        entry->value =
            without_names(context, identity, without_uuids(context, &known, entry->value));
        if (entry->kind == GP_CAPTURED_NODE)
            entry->value = without_own_group(context, identity, entry->value);
    }
}

/* Printable ASCII with no space at an end survives any editor and any change of encoding. */
static void add_capture_field(gp_text *out, const char *text, size_t length, bool keeps_spaces) {
    gp_text_add(out, length ? " " : "");
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        bool safe_space = keeps_spaces && i > 0 && i + 1 < length;
        if (byte == ' ' ? safe_space : byte > ' ' && byte < 0x7f && byte != '%')
            gp_text_char(out, text[i]);
        else
            gp_text_format(out, "%%%02x", byte);
    }
}

/* Whether another entry shows that the path exists. */
static bool goes_without_saying(const gp_capture *capture, const gp_capture_entry *entry) {
    for (size_t i = 0; i < capture->count && entry->kind == GP_CAPTURED_NAME; i++)
        if (&capture->items[i] != entry &&
            gp_capture_path_under(&capture->items[i], entry->subject))
            return true;
    return false;
}

gp_text gp_capture_as_text(gp_context *context, const gp_capture *capture) {
    gp_text out = gp_text_new(context);
    gp_text_format(&out,
                   GP_CAPTURE_HEADER " %d\n# By GpuProbe " GPUPROBE_VERSION_STRING
                                     ". To judge it: gpuprobe --replay FILE\n",
                   GP_CAPTURE_VERSION);
    for (size_t i = 0; i < capture->count; i++) {
        const gp_capture_entry *entry = &capture->items[i];
        const char *line = entry->value;
        if (goes_without_saying(capture, entry))
            continue;
        do {
            gp_text_add(&out, gp_capture_word(entry->kind));
            add_capture_field(&out, entry->subject, strlen(entry->subject), false);
            add_capture_field(&out, line, strcspn(line, "\n"), true);
            gp_text_char(&out, '\n');
            line += strcspn(line, "\n");
        } while (gp_skip(&line, "\n"));
    }
    gp_text_add(&out, "end\n");
    return out;
}
