/* Zip files, tarballs and compressed files, through libarchive. It is given one layer at a time, so
 * that each layer counts towards the limits. */
#include "inspect/reading.h"

#include "inspect/unpack.h"

#include <stdio.h>
#include <string.h>

typedef enum { ZIP_LAYER, TAR_LAYER, GZIP_LAYER, BZIP2_LAYER, XZ_LAYER, ZSTD_LAYER } layer_kind;

static const struct {
    layer_kind kind;
    size_t at;
    const char *magic;
} layer_magics[] = {
    {ZIP_LAYER, 0, "PK\3\4"},
    {TAR_LAYER, 257, "ustar"},
    {GZIP_LAYER, 0, "\x1f\x8b\x08"},
    {BZIP2_LAYER, 4, "1AY&SY"},
    {XZ_LAYER, 0, "\3757zXZ"},
    {ZSTD_LAYER, 0, "\x28\xb5\x2f\xfd"},
    {ZSTD_LAYER, 0, "\x50\x2a\x4d\x18"}, /* pzstd starts with a frame that is skipped. */
};

#ifdef GP_HAVE_LIBARCHIVE

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

typedef struct {
    gp_reading *reading;
    layer_kind kind;
    struct archive *archive;
    gp_input input;
    uint64_t position;
    unsigned char bytes[16 * GP_BLOCK_SIZE];
} archive_layer;

static bool is_compression(layer_kind kind) {
    return kind != ZIP_LAYER && kind != TAR_LAYER;
}

static la_ssize_t give_bytes(struct archive *archive, void *data, const void **bytes) {
    archive_layer *layer = data;
    size_t count =
        gp_input_read_some(layer->input, layer->position, layer->bytes, sizeof layer->bytes);
    layer->position += count;
    *bytes = layer->bytes;
    if (count || !*layer->input.source->problem)
        return (la_ssize_t)count;
    archive_set_error(archive, EIO, "%s", layer->input.source->problem);
    return ARCHIVE_FATAL;
}

static la_int64_t seek_bytes(struct archive *archive, void *data, la_int64_t offset, int whence) {
    archive_layer *layer = data;
    uint64_t base = whence == SEEK_SET   ? 0
                    : whence == SEEK_CUR ? layer->position
                                         : layer->input.size;
    (void)archive;
    if (base + (uint64_t)offset > layer->input.size)
        return ARCHIVE_FATAL;
    layer->position = base + (uint64_t)offset;
    return (la_int64_t)layer->position;
}

static const char *archive_problem(struct archive *archive) {
    return gp_or(archive_error_string(archive), "it ends too early");
}

static size_t pull_member(gp_source *source, unsigned char *bytes, size_t size) {
    la_ssize_t count = archive_read_data(source->stream, bytes, size);
    if (count < 0)
        (void)snprintf(source->problem, sizeof source->problem, "it cannot be unpacked: %s",
                       archive_problem(source->stream));
    return count < 0 ? 0 : (size_t)count;
}

static bool choose_filter(struct archive *archive, int (*support)(struct archive *), int code) {
    /* Any other answer from `support` means that libarchive would run a program for it. */
    return support(archive) == ARCHIVE_OK &&
           archive_read_append_filter(archive, code) == ARCHIVE_OK &&
           archive_read_support_format_raw(archive) == ARCHIVE_OK &&
           archive_read_support_format_empty(archive) == ARCHIVE_OK;
}

static bool choose_layer(const archive_layer *layer) {
    struct archive *archive = layer->archive;
    switch (layer->kind) {
    case ZIP_LAYER:
        return (gp_input_is_stream(layer->input)
                    ? archive_read_support_format_zip_streamable(archive)
                    : archive_read_support_format_zip_seekable(archive)) == ARCHIVE_OK;
    case TAR_LAYER:
        return archive_read_support_format_tar(archive) == ARCHIVE_OK;
    case GZIP_LAYER:
        return choose_filter(archive, archive_read_support_filter_gzip, ARCHIVE_FILTER_GZIP);
    case BZIP2_LAYER:
        return choose_filter(archive, archive_read_support_filter_bzip2, ARCHIVE_FILTER_BZIP2);
    case XZ_LAYER:
        return choose_filter(archive, archive_read_support_filter_xz, ARCHIVE_FILTER_XZ);
    case ZSTD_LAYER:
        return choose_filter(archive, archive_read_support_filter_zstd, ARCHIVE_FILTER_ZSTD);
    }
    return false;
}

static void read_entry(archive_layer *layer, struct archive_entry *entry, unsigned char *window) {
    gp_allowance *allowance = layer->input.source->allowance;
    gp_source source = gp_source_of_stream(pull_member, layer->archive, window, allowance);
    bool has_size = archive_entry_size_is_set(entry) && archive_entry_size(entry) >= 0;
    gp_input member = {&source, 0,
                       has_size ? (uint64_t)archive_entry_size(entry) : GP_UNKNOWN_SIZE};
    if (is_compression(layer->kind)) {
        gp_read_nested(layer->reading, member);
        return;
    }
    /* A member that says it is too large is refused before any of it is unpacked. */
    if (has_size && member.size > allowance->limit)
        gp_allowance_spend(allowance, member.size);
    const char *name = archive_entry_pathname(entry);
    if (archive_entry_filetype(entry) == AE_IFREG)
        gp_read_member(layer->reading, gp_or(name, "(a name that is not text)"), member);
    /* To find the end of such a member, libarchive would unpack it with nobody counting. */
    unsigned char unused;
    if (!has_size)
        gp_input_read_some(member, GP_UNKNOWN_SIZE - 1, &unused, 1);
    gp_allowance_check(layer->reading->context, allowance);
}

static void read_entries(gp_context *context, void *data) {
    archive_layer *layer = data;
    struct archive *archive = layer->archive;
    unsigned char *window = gp_resize(context, NULL, GP_STREAM_WINDOW);
    if (!choose_layer(layer))
        gp_fail(context, "this system's libarchive lacks its compression");
    if (layer->kind == ZIP_LAYER && !gp_input_is_stream(layer->input))
        archive_read_set_seek_callback(archive, seek_bytes);
    int status = archive_read_open(archive, layer, NULL, give_bytes, NULL);
    /* libarchive takes a compressed file that fails before its first byte for an empty one. */
    if (is_compression(layer->kind) && archive_error_string(archive))
        status = ARCHIVE_FATAL;
    struct archive_entry *entry;
    while (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
        status = archive_read_next_header(archive, &entry);
        if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
            read_entry(layer, entry, window);
        /* A compressed file has one entry, whose rest would be unpacked in search of another. */
        if (status == ARCHIVE_OK && is_compression(layer->kind))
            status = ARCHIVE_EOF;
    }
    gp_input_check(context, layer->input);
    if (status != ARCHIVE_EOF)
        gp_fail(context, "the archive is cut short or damaged: %s", archive_problem(archive));
    gp_resize(context, window, 0);
}

static void read_layer(gp_reading *reading, gp_input input, layer_kind kind) {
    archive_layer layer = {
        .reading = reading, .kind = kind, .archive = archive_read_new(), .input = input};
    if (!layer.archive)
        gp_fail(reading->context, "out of memory");
    bool is_read = gp_attempt(reading->context, read_entries, &layer);
    archive_read_free(layer.archive);
    if (!is_read)
        gp_fail_again(reading->context);
}

#else

static void read_layer(gp_reading *reading, gp_input input, layer_kind kind) {
    (void)input;
    (void)kind;
    gp_fail(reading->context, "it is an archive, and " GP_BUILT_WITHOUT("libarchive"));
}

#endif

bool gp_read_archive(gp_reading *reading, gp_input input, const gp_head *head) {
    for (size_t i = 0; i < GP_COUNT(layer_magics); i++) {
        const char *magic = layer_magics[i].magic;
        if (memcmp(head->bytes + layer_magics[i].at, magic, strlen(magic)) != 0)
            continue;
        read_layer(reading, input, layer_magics[i].kind);
        return true;
    }
    return false;
}
