/* Recording a capture, and reading one that may have been through an editor or an issue tracker. */
#include "detect/capture.h"

#include "base/number.h"
#include "base/text.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

const char *gp_capture_word(gp_capture_kind kind) {
#define CAPTURE_WORD(constant, word) word,
    static const char *const words[] = {GP_CAPTURE_KINDS(CAPTURE_WORD)};
    return words[kind];
}

bool gp_is_replayed(const gp_capture *capture) {
    return capture && capture->replayed;
}

static int compare_capture_keys(const void *first, const void *second) {
    const gp_capture_key *one = first, *other = second;
    int order = strcmp(one->subject, other->subject);
    order = order ? order : (int)one->kind - (int)other->kind;
    return order ? order : (one->entry > other->entry) - (one->entry < other->entry);
}

/* The place in the index of the first key that is not before this one. */
static size_t place_of_key(const gp_capture *capture, gp_capture_kind kind, const char *subject) {
    gp_capture_key key = {subject, kind, 0};
    size_t low = 0, high = capture->index.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_capture_keys(&capture->index.items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static gp_capture_entry *find_entry(const gp_capture *capture, gp_capture_kind kind,
                                    const char *subject) {
    size_t at = capture ? place_of_key(capture, kind, subject) : 0;
    if (!capture || at == capture->index.count)
        return NULL;
    const gp_capture_key *key = &capture->index.items[at];
    return key->kind == kind && gp_equal(key->subject, subject) ? &capture->items[key->entry]
                                                                : NULL;
}

/* It is for the caller to put the key in its place. */
static void append_entry(gp_context *context, gp_capture *capture, gp_capture_entry entry) {
    GP_APPEND(context, &capture->index,
              ((gp_capture_key){entry.subject, entry.kind, capture->count}));
    GP_APPEND(context, capture, entry);
}

const char *gp_captured(const gp_capture *capture, gp_capture_kind kind, const char *subject) {
    const gp_capture_entry *entry = find_entry(capture, kind, subject);
    return entry ? entry->value : NULL;
}

const char *gp_capture_keep(gp_context *context, gp_capture *capture, gp_capture_kind kind,
                            const char *subject, const char *value) {
    if (!capture || capture->replayed || !value)
        return value;
    gp_capture_entry *earlier = find_entry(capture, kind, subject);
    if (earlier)
        return earlier->value = value;
    size_t at = place_of_key(capture, kind, subject), last = capture->count;
    append_entry(context, capture, (gp_capture_entry){kind, subject, value});
    gp_capture_key *keys = capture->index.items, key = keys[last];
    memmove(keys + at + 1, keys + at, (last - at) * sizeof key);
    keys[at] = key;
    return value;
}

/* What follows `start`, which ends in a slash, in the path at that place of the index; or NULL. */
static const char *rest_of_path(const gp_capture *capture, size_t at, const char *start) {
    const char *rest = at < capture->index.count ? capture->index.items[at].subject : NULL;
    return gp_skip(&rest, start) ? rest : NULL;
}

bool gp_capture_shows_path(gp_context *context, const gp_capture *capture, const char *path) {
    const char *start = gp_format(context, "%s/", path);
    return find_entry(capture, GP_CAPTURED_TEXT, path) ||
           find_entry(capture, GP_CAPTURED_LINK, path) ||
           find_entry(capture, GP_CAPTURED_NODE, path) ||
           rest_of_path(capture, place_of_key(capture, GP_CAPTURED_NAME, start), start);
}

gp_strings gp_capture_names_in(gp_context *context, const gp_capture *capture, const char *folder) {
    const char *start = gp_format(context, "%s/", folder), *rest = NULL;
    gp_strings all = {0};
    for (size_t at = place_of_key(capture, GP_CAPTURED_NAME, start);
         (rest = rest_of_path(capture, at, start)); at++)
        gp_strings_add(context, &all, gp_copy(context, rest, strcspn(rest, "/")));
    gp_strings_sort(&all);
    gp_strings names = {all.items, 0};
    for (size_t i = 0; i < all.count; i++)
        if (!names.count || !gp_equal(all.items[i], names.items[names.count - 1]))
            names.items[names.count++] = all.items[i];
    return names;
}

typedef struct {
    gp_context *context;
    const char *rest;
    size_t line_number;
    gp_capture capture;
    gp_text value; /* Of the last entry, which the next line may continue. */
} capture_reader;

/* The next line that is neither blank nor a comment, trimmed; or NULL. */
static const char *next_capture_line(capture_reader *reader) {
    while (*reader->rest) {
        size_t length = strcspn(reader->rest, "\r\n");
        const char *line = gp_trimmed(reader->context, reader->rest, length);
        reader->rest += length;
        gp_skip(&reader->rest, "\r");
        gp_skip(&reader->rest, "\n");
        reader->line_number++;
        if (*line && *line != '#')
            return line;
    }
    return NULL;
}

static GP_NORETURN void fail_at_line(const capture_reader *reader, const char *problem) {
    gp_fail(reader->context, "line %zu %s; if it was wrapped or edited, attach it as a file",
            reader->line_number, problem);
}

static void add_unescaped(const capture_reader *reader, gp_text *out, const char *at,
                          size_t length) {
    for (const char *end = at + length; at < end; at++) {
        char byte = *at;
        if (byte == '%') {
            const char *pair = gp_copy(reader->context, at + 1, end - at > 2 ? 2 : 0),
                       *digits = pair;
            byte = (char)gp_read_digits(&digits, 16, 2);
            if (digits != pair + 2 || !byte)
                fail_at_line(reader, "has a % that two hex digits do not follow");
            at += 2;
        }
        gp_text_char(out, byte);
    }
}

static void read_capture_line(capture_reader *reader, const char *line) {
    gp_context *context = reader->context;
    const char *word = gp_copy(context, line, strcspn(line, " "));
    unsigned kind = 0;
    while (kind < GP_CAPTURE_KIND_COUNT && !gp_equal(word, gp_capture_word((gp_capture_kind)kind)))
        kind++;
    line += strlen(word);
    if (kind == GP_CAPTURE_KIND_COUNT || !gp_skip(&line, " "))
        fail_at_line(reader, "is no part of a capture");
    gp_text subject = gp_text_new(context);
    add_unescaped(reader, &subject, line, strcspn(line, " "));
    line += strcspn(line, " ");
    gp_skip(&line, " ");

    gp_capture *capture = &reader->capture;
    const gp_capture_entry *last = capture->count ? &capture->items[capture->count - 1] : NULL;
    if (last && last->kind == (gp_capture_kind)kind && gp_equal(last->subject, subject.data)) {
        gp_text_char(&reader->value, '\n');
    } else {
        append_entry(context, capture, (gp_capture_entry){(gp_capture_kind)kind, subject.data, ""});
        reader->value = gp_text_new(context);
    }
    add_unescaped(reader, &reader->value, line, strlen(line));
    capture->items[capture->count - 1].value = reader->value.data;
}

/* Passes over other text, such as a banner or a code fence. Returns the version, or 0 at the end.
 */
static int64_t find_capture_header(capture_reader *reader) {
    for (const char *line; (line = next_capture_line(reader));)
        if (gp_skip(&line, GP_CAPTURE_HEADER " ") && gp_parse_decimal(line) > 0)
            return gp_parse_decimal(line);
    return 0;
}

gp_capture gp_capture_parse(const gp_text *bytes) {
    gp_context *context = bytes->context;
    capture_reader reader = {context, gp_text_decoded(bytes).data, .capture = {.replayed = true}};
    bool has_header = gp_contains(reader.rest, GP_CAPTURE_HEADER " ");
    int64_t version = find_capture_header(&reader);
    if (!version && has_header)
        gp_fail(context, "its first line has other text in it: remove what a log, a quote or srun "
                         "-l put before each line, or save it with gpuprobe capture >FILE");
    if (!version)
        gp_fail(context, "it has no line \"" GP_CAPTURE_HEADER " 1\", so gpuprobe capture did not "
                         "write it. A report from --json goes to --build-for");
    if (version > GP_CAPTURE_VERSION)
        gp_fail(context,
                "it has format %" PRId64 ", and this GpuProbe reads up to %d: upgrade GpuProbe",
                version, GP_CAPTURE_VERSION);
    for (const char *line; !gp_equal(line = next_capture_line(&reader), "end");) {
        if (!line || !*reader.rest)
            gp_fail(context, "it is cut short: its last line should be \"end\"");
        read_capture_line(&reader, line);
    }
    if (find_capture_header(&reader))
        gp_fail(context, "a second capture starts at line %zu: give each a file of its own",
                reader.line_number);
    if (reader.capture.count)
        qsort(reader.capture.index.items, reader.capture.count, sizeof(gp_capture_key),
              compare_capture_keys);
    return reader.capture;
}

typedef struct {
    const char *path;
    gp_capture *capture;
} capture_file;

static void read_capture_file(gp_context *context, void *data) {
    capture_file *file = data;
    gp_text bytes = {0};
    const char *problem = gp_file_read(context, file->path, GP_CAPTURE_LIMIT, &bytes);
    if (problem)
        gp_fail(context, "%s", problem);
    *file->capture = gp_capture_parse(&bytes);
}

gp_capture *gp_capture_read(gp_context *context, const char *path) {
    capture_file file = {path, gp_allocate(context, 1, sizeof(gp_capture))};
    if (!gp_attempt(context, read_capture_file, &file))
        gp_fail(context, "cannot replay %s: %s", path, context->error);
    return file.capture;
}
