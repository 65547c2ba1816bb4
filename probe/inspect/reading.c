/* Finds a file's format, and turns what was read into findings. */
#include "inspect/reading.h"

#include "os/files.h"

#include <string.h>

bool gp_head_starts_with(const gp_head *head, const char *magic) {
    return !memcmp(head->bytes, magic, strlen(magic));
}

/* These may hold GPU code, so they must not pass for files that have none. */
static bool refuse_known_format(gp_reading *reading, gp_input input, const gp_head *head) {
    static const struct {
        const char *magic, *name;
    } formats[] = {{"!<thin>\n", "a thin static library; name its objects"},
                   {"\xed\xab\xee\xdb", "an RPM package; unpack it first"},
                   {"7z\xbc\xaf\x27\x1c", "a 7-Zip archive; unpack it first"},
                   {"Rar!\x1a\x07", "a RAR archive; unpack it first"},
                   {"\x04\x22\x4d\x18", "compressed with LZ4; unpack it first"},
                   {"LZIP\1", "compressed with lzip; unpack it first"},
                   {"hsqs", "a SquashFS image; unpack it first"}};
    (void)input;
    for (size_t i = 0; i < GP_COUNT(formats); i++)
        if (gp_head_starts_with(head, formats[i].magic))
            gp_fail(reading->context, "it is %s", formats[i].name);
    bool is_object = reading->is_in_static_library || gp_ends_with(reading->path, ".o") ||
                     gp_ends_with(reading->path, ".obj");
    if (is_object && gp_head_starts_with(head, "BC\xc0\xde"))
        gp_fail(reading->context, "it is LLVM bitcode; inspect what is linked from it");
    return false;
}

static gp_file_format *const file_formats[] = {
    gp_read_cubin, gp_read_code_object, gp_read_elf,  gp_read_bare_parts,
    gp_read_ar,    gp_read_archive,     gp_read_coff, refuse_known_format,
};

void gp_read_nested(gp_reading *reading, gp_input input) {
    if (reading->depth > GP_MAX_NESTING)
        gp_fail(reading->context, "it is nested in more than %d archives and compressions",
                GP_MAX_NESTING);
    gp_head head = {{0}};
    gp_input_read_some(input, 0, head.bytes, sizeof head.bytes);
    gp_input_check(reading->context, input);
    reading->depth++;
    for (size_t i = 0; i < GP_COUNT(file_formats) && !file_formats[i](reading, input, &head); i++)
        continue;
    reading->depth--;
}

/* A file has one runtime, which is as new as its newest part. */
static int64_t toolkit_of_file(const gp_reading *reading, gp_backend_id backend) {
    int64_t newest = 0;
    for (size_t i = 0; i < reading->tallies.count; i++) {
        const gp_contents_tally *tally = reading->tallies.items[i];
        if (tally->is_used && tally->contents.backend == backend && tally->toolkit > newest)
            newest = tally->toolkit;
    }
    return newest;
}

static gp_part_group group_of_tally(gp_context *context, const gp_contents_tally *tally,
                                    int64_t toolkit) {
    const gp_contents *contents = &tally->contents;
    gp_part_group group = {{contents->backend, {0}, toolkit, contents->min_driver}, tally->count};
    /* Intermediate code may be of an older version than the toolkit that wrote it. */
    if (contents->intermediate_toolkit) {
        int64_t oldest = gp_oldest_driver_for(&group.code, false);
        group.code.toolkit =
            contents->intermediate_toolkit > oldest ? contents->intermediate_toolkit : oldest;
    }
    gp_archs_merge(context, &group.code.archs,
                   &(gp_archs){contents->entries, contents->entry_count});
    return group;
}

static void keep_findings(gp_context *context, void *data) {
    const gp_reading *reading = data;
    for (gp_backend_id id = 0; reading->tallies.count && id < gp_backend_count(); id++) {
        gp_code_finding finding = {
            .backend = id, .is_kernel_folder = reading->is_bare_code && reading->is_in_folder};
        int64_t toolkit = toolkit_of_file(reading, id);
        for (size_t i = 0; i < reading->tallies.count; i++) {
            const gp_contents_tally *tally = reading->tallies.items[i];
            if (tally->contents.backend == id && tally->count && tally->contents.entry_count)
                GP_APPEND(context, &finding.groups, group_of_tally(context, tally, toolkit));
        }
        if (!finding.groups.count)
            continue;
        finding.path = finding.is_kernel_folder ? gp_path_parent(context, reading->path)
                                                : gp_format(context, "%s", reading->path);
        GP_APPEND(context, &reading->inspection->findings, finding);
    }
}

typedef struct {
    gp_reading reading;
    gp_input input;
    const char *member; /* Its name, while the reading still has the path of its archive. */
} file_to_read;

static void read_whole_file(gp_context *context, void *data) {
    file_to_read *file = data;
    gp_reading *reading = &file->reading;
    if (file->member)
        reading->path = gp_format(context, "%s/%.*s", reading->path, GP_PATH_SIZE, file->member);
    gp_read_nested(reading, file->input);
    bool has_code = false, has_other_code = false;
    for (size_t i = 0; i < reading->tallies.count; i++) {
        const gp_contents_tally *tally = reading->tallies.items[i];
        has_code = has_code || (tally->count && tally->contents.entry_count);
        has_other_code = has_other_code || tally->count;
    }
    if (!has_code && has_other_code)
        gp_fail(context, "its GPU code is of a kind that no driver loads, such as link-time IR; "
                         "inspect what is linked from it");
    if (!gp_attempt(reading->inspection->context, keep_findings, reading))
        gp_fail(context, "%s", reading->inspection->context->error);
}

void gp_note_unreadable(gp_inspection *inspection, const char *path, const char *why) {
    gp_strings_add(inspection->context, &inspection->problems,
                   gp_format(inspection->context, "%s: %s", path, why));
}

static void keep_problem(gp_context *context, void *data) {
    const file_to_read *file = data;
    const gp_allowance *allowance = file->input.source->allowance;
    /* A reader may have taken the end of the allowance for damage. */
    gp_note_unreadable(file->reading.inspection, file->reading.path,
                       gp_allowance_is_spent(allowance) ? gp_allowance_problem(context, allowance)
                                                        : file->reading.context->error);
}

/* With memory of its own, so that a large folder needs no more than its largest file. The outermost
 * file answers for a spent allowance. Returns false if there was no memory for the result. */
static bool read_apart(file_to_read file) {
    gp_context context = {0};
    gp_inspection *inspection = file.reading.inspection;
    file.reading.context = &context;
    gp_progress_step(inspection);
    bool is_done = gp_attempt(&context, read_whole_file, &file) ||
                   (file.member && gp_allowance_is_spent(file.input.source->allowance)) ||
                   gp_attempt(inspection->context, keep_problem, &file);
    gp_release(&context);
    return is_done;
}

void gp_read_member(gp_reading *archive, const char *name, gp_input input) {
    while (gp_skip(&name, "./") || gp_skip(&name, "/"))
        continue;
    gp_reading reading = {.inspection = archive->inspection,
                          .path = archive->path,
                          .depth = archive->depth,
                          .is_in_folder = true};
    gp_allowance *allowance = input.source->allowance;
    /* An empty member is work too. */
    if (gp_allowance_spend(allowance, GP_BLOCK_SIZE) &&
        !read_apart((file_to_read){reading, input, name}))
        gp_fail(archive->context, "out of memory");
    gp_allowance_check(archive->context, allowance);
}

void gp_inspect_input(gp_inspection *inspection, const char *path, gp_input input,
                      bool is_in_folder) {
    gp_reading reading = {.inspection = inspection, .path = path, .is_in_folder = is_in_folder};
    if (!read_apart((file_to_read){reading, input, NULL}))
        gp_fail_again(inspection->context);
}
