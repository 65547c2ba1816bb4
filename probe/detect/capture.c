/* Recording a capture, and reading one that may have been through an editor or an issue tracker. */
#include "detect/capture.h"

#include "base/number.h"
#include "base/text.h"
#include "os/files.h"

#include <string.h>

const char *gp_capture_word(gp_capture_kind kind) {
#define CAPTURE_WORD(constant, word) word,
    static const char *const words[] = {GP_CAPTURE_KINDS(CAPTURE_WORD)};
    return words[kind];
}

bool gp_is_replayed(const gp_capture *capture) {
    return capture && capture->replayed;
}

static gp_capture_entry *find_entry(const gp_capture *capture, gp_capture_kind kind,
                                    const char *subject) {
    for (size_t i = 0; capture && i < capture->count; i++)
        if (capture->items[i].kind == kind && gp_equal(capture->items[i].subject, subject))
            return &capture->items[i];
    return NULL;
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
        earlier->value = value;
    else
        GP_APPEND(context, capture, ((gp_capture_entry){kind, subject, value}));
    return value;
}

const char *gp_capture_path_under(const gp_capture_entry *entry, const char *folder) {
    const char *rest = entry->subject;
    return entry->kind <= GP_CAPTURED_NODE && gp_skip(&rest, folder) && (!*rest || *rest == '/')
               ? rest
               : NULL;
}

/* Reads a capture, which may have been through an editor or an issue tracker. */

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
        GP_APPEND(context, capture, ((gp_capture_entry){(gp_capture_kind)kind, subject.data, ""}));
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
