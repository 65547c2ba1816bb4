#include "inspect/unpack.h"

#include <stdlib.h>
#include <string.h>
#ifdef GP_HAVE_LIBARCHIVE
#include <archive.h>
#endif
#ifdef GP_HAVE_ZLIB
#include <zlib.h>
#endif
#ifdef GP_HAVE_ZSTD
#include <zstd.h>
#endif

#define DAMAGED_DATA "its compressed data is damaged"

typedef enum { STEP_GOES_ON, STEP_ENDED, STEP_FAILED } step_result;

/* One call of a library. The sizes say how much there is, and come back as how much was used. */
typedef step_result unpack_step(void *state, unsigned char *in, size_t *in_size, unsigned char *out,
                                size_t *out_size);

static GP_MAYBE_UNUSED const char *unpack_in_steps(gp_unpacking *work, unpack_step *step,
                                                   void *state) {
    unsigned char in[4 * GP_BLOCK_SIZE], discarded[16 * GP_BLOCK_SIZE];
    while (work->to_the_end || work->length < work->capacity) {
        bool keeps = work->length < work->capacity;
        size_t in_size = gp_input_read_some(work->packed, work->packed_length, in, sizeof in);
        size_t out_size = keeps ? work->capacity - work->length : sizeof discarded;
        step_result result =
            step(state, in, &in_size, keeps ? work->bytes + work->length : discarded, &out_size);
        work->packed_length += in_size;
        work->length += keeps ? out_size : 0;
        if (result == STEP_ENDED)
            break;
        if (result == STEP_FAILED || (!in_size && !out_size) ||
            !gp_allowance_spend(work->packed.source->allowance, out_size))
            return DAMAGED_DATA;
    }
    return NULL;
}

#ifdef GP_HAVE_ZLIB
static step_result step_with_zlib(void *state, unsigned char *in, size_t *in_size,
                                  unsigned char *out, size_t *out_size) {
    z_stream *stream = state;
    stream->next_in = in;
    stream->avail_in = (uInt)*in_size;
    stream->next_out = out;
    stream->avail_out = (uInt)*out_size;
    int result = inflate(stream, Z_NO_FLUSH);
    *in_size -= stream->avail_in;
    *out_size -= stream->avail_out;
    return result == Z_OK ? STEP_GOES_ON : result == Z_STREAM_END ? STEP_ENDED : STEP_FAILED;
}
#endif

static const char *unpack_zlib(gp_unpacking *work) {
#ifdef GP_HAVE_ZLIB
    z_stream stream = {0};
    if (inflateInit(&stream) != Z_OK)
        return "out of memory";
    const char *problem = unpack_in_steps(work, step_with_zlib, &stream);
    inflateEnd(&stream);
    return problem;
#else
    (void)work;
    return "its code is compressed, and " GP_BUILT_WITHOUT("zlib");
#endif
}

#ifdef GP_HAVE_ZSTD
static step_result step_with_zstd(void *state, unsigned char *in, size_t *in_size,
                                  unsigned char *out, size_t *out_size) {
    ZSTD_inBuffer from = {NULL, *in_size, 0};
    ZSTD_outBuffer to = {NULL, *out_size, 0};
    from.src = in;
    to.dst = out;
    size_t result = ZSTD_decompressStream(state, &to, &from);
    *in_size = from.pos;
    *out_size = to.pos;
    return ZSTD_isError(result) ? STEP_FAILED : result ? STEP_GOES_ON : STEP_ENDED;
}
#endif

static const char *unpack_zstd(gp_unpacking *work) {
#ifdef GP_HAVE_ZSTD
    /* One is kept for the whole run, since making it takes longer than unpacking a small part. */
    static ZSTD_DCtx *stream;
    if (!stream)
        stream = ZSTD_createDCtx();
    if (!stream)
        return "out of memory";
    ZSTD_DCtx_reset(stream, ZSTD_reset_session_only);
    return unpack_in_steps(work, step_with_zstd, stream);
#else
    (void)work;
    return "its code is compressed, and " GP_BUILT_WITHOUT("libzstd");
#endif
}

/* libarchive reads LZ4 only in frames. The legacy frame is a magic number, a size and one block. */
static const char *unpack_lz4_block(gp_unpacking *work) {
#ifdef GP_HAVE_LIBARCHIVE
    enum { FRAME_HEADER = 8, LARGEST_BLOCK = 8 << 20 };
    static const unsigned char magic[] = {0x02, 0x21, 0x4c, 0x18};
    if (work->packed.size > LARGEST_BLOCK)
        return DAMAGED_DATA;
    size_t size = (size_t)work->packed.size;
    unsigned char *frame = malloc(FRAME_HEADER + size);
    struct archive *archive = archive_read_new();
    struct archive_entry *entry;
    la_ssize_t length = -1;
    if (frame && archive &&
        gp_input_read_some(work->packed, 0, frame + FRAME_HEADER, size) == size) {
        memcpy(frame, magic, sizeof magic);
        for (size_t i = 0; i < 4; i++)
            frame[sizeof magic + i] = (unsigned char)(size >> 8 * i);
        /* Any other answer means that libarchive would run a program for it. */
        if (archive_read_support_filter_lz4(archive) == ARCHIVE_OK &&
            archive_read_append_filter(archive, ARCHIVE_FILTER_LZ4) == ARCHIVE_OK &&
            archive_read_support_format_raw(archive) == ARCHIVE_OK &&
            archive_read_open_memory(archive, frame, FRAME_HEADER + size) == ARCHIVE_OK &&
            archive_read_next_header(archive, &entry) == ARCHIVE_OK)
            length = archive_read_data(archive, work->bytes, work->capacity);
    }
    archive_read_free(archive);
    free(frame);
    work->length = length < 0 ? 0 : (size_t)length;
    /* The whole block was unpacked, and LZ4 makes at most 255 bytes of one. */
    gp_allowance_spend(work->packed.source->allowance,
                       work->length < work->capacity ? work->length : 255 * size);
    return length < 0 ? DAMAGED_DATA : NULL;
#else
    (void)work;
    return "its code is compressed, and " GP_BUILT_WITHOUT("libarchive");
#endif
}

const char *gp_unpack(gp_unpacking *work) {
    static const char *(*const methods[])(gp_unpacking *) = {
        [GP_ZLIB] = unpack_zlib, [GP_ZSTD] = unpack_zstd, [GP_LZ4_BLOCK] = unpack_lz4_block};
    return methods[work->method](work);
}
