#include "inspect/input.h"

#include "os/convert_windows.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

enum { STREAM_STEP = 64 << 10, NARROW_WINDOW = 4 * STREAM_STEP };

/* docs/inspect.md states these limits. */
gp_allowance gp_allowance_for(uint64_t file_size) {
    const uint64_t gibibyte = (uint64_t)1 << 30, most = 128 * gibibyte, ratio = 200;
    return (gp_allowance){
        file_size < (most - gibibyte) / ratio ? gibibyte + ratio * file_size : most, 0};
}

bool gp_allowance_is_spent(const gp_allowance *allowance) {
    return allowance->used > allowance->limit;
}

bool gp_allowance_spend(gp_allowance *allowance, uint64_t bytes) {
    allowance->used += bytes > allowance->limit ? allowance->limit + 1 : bytes;
    return !gp_allowance_is_spent(allowance);
}

const char *gp_allowance_problem(gp_context *context, const gp_allowance *allowance) {
    return gp_format(context,
                     "it unpacks to more than %" PRIu64
                     " MiB, the limit for a file of its size; unpack it first",
                     allowance->limit >> 20);
}

void gp_allowance_check(gp_context *context, const gp_allowance *allowance) {
    if (gp_allowance_is_spent(allowance))
        gp_fail(context, "%s", gp_allowance_problem(context, allowance));
}

static uint64_t smaller(uint64_t one, uint64_t other) {
    return one < other ? one : other;
}

static void note_problem(gp_source *source, const char *problem) {
    (void)snprintf(source->problem, sizeof source->problem, "%s", problem);
}

gp_source gp_source_of_file(const char *path, unsigned char *block, gp_allowance *allowance) {
    gp_source source = {.allowance = allowance, .capacity = GP_BLOCK_SIZE};
    source.window = block;
#ifdef _WIN32
    wchar_t wide[GP_PATH_SIZE];
    source.file = _wopen(gp_wide_path(path, wide), _O_RDONLY | _O_BINARY);
#else
    source.file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
#endif
    if (source.file < 0)
        note_problem(&source, strerror(errno));
    return source;
}

/* It is a file that lies in its window as a whole. */
gp_source gp_source_of_memory(unsigned char *bytes, size_t size, gp_allowance *allowance) {
    return (gp_source){allowance, NULL, NULL, -1, bytes, size, 0, size, ""};
}

void gp_source_close(gp_source *file) {
    if (file->file >= 0)
        close(file->file);
}

static size_t read_from_disk(gp_source *source, uint64_t offset, void *bytes, size_t size) {
#ifdef _WIN32
    int64_t count = _lseeki64(source->file, (int64_t)offset, SEEK_SET) < 0
                        ? -1
                        : _read(source->file, bytes, (unsigned)size);
#else
    int64_t count = pread(source->file, bytes, size, (off_t)offset);
#endif
    if (count < 0)
        note_problem(source, strerror(errno));
    return count < 0 ? 0 : (size_t)count;
}

/* Headers are small and lie close together, so they are read a block at a time. */
static size_t read_from_file(gp_source *source, uint64_t offset, void *bytes, size_t size) {
    if (size > source->capacity)
        return read_from_disk(source, offset, bytes, size);
    if (offset < source->start || offset + size > source->end) {
        source->start = offset;
        source->end = offset + read_from_disk(source, offset, source->window, source->capacity);
    }
    size_t count = (size_t)smaller(size, source->end - offset);
    memcpy(bytes, source->window + (offset - source->start), count);
    return count;
}

gp_source gp_source_of_stream(size_t (*pull)(gp_source *, unsigned char *, size_t), void *stream,
                              unsigned char *window, gp_allowance *allowance) {
    return (gp_source){allowance, pull, stream, -1, window, NARROW_WINDOW, 0, 0, ""};
}

/* The window is a ring. False at the end of the stream. */
static bool advance_stream(gp_source *source) {
    size_t at = (size_t)(source->end % source->capacity);
    size_t step = source->end ? STREAM_STEP : GP_BLOCK_SIZE; /* Most members need no more. */
    size_t count =
        source->pull(source, source->window + at, (size_t)smaller(step, source->capacity - at));
    source->end += count;
    if (source->end - source->start > source->capacity)
        source->start = source->end - source->capacity;
    if (!gp_allowance_spend(source->allowance, count))
        note_problem(source, "it unpacks to too much");
    return count && !*source->problem;
}

static size_t read_from_stream(gp_source *source, uint64_t offset, unsigned char *bytes,
                               size_t size) {
    if (offset < source->start) {
        note_problem(source, "its layout cannot be read in one pass; unpack it first");
        return 0;
    }
    size_t done = 0;
    while (done < size && (offset + done < source->end || advance_stream(source))) {
        if (offset + done >= source->end)
            continue;
        size_t at = (size_t)((offset + done) % source->capacity);
        size_t count = (size_t)smaller(smaller(size - done, source->capacity - at),
                                       source->end - offset - done);
        memcpy(bytes + done, source->window + at, count);
        done += count;
    }
    return done;
}

bool gp_input_is_stream(gp_input input) {
    return input.source->pull != NULL;
}

void gp_input_widen(gp_input input) {
    if (gp_input_is_stream(input) && !input.source->start)
        input.source->capacity = GP_STREAM_WINDOW;
}

bool gp_input_has(gp_input input, uint64_t offset) {
    return !gp_input_is_stream(input) || input.start + offset >= input.source->start;
}

size_t gp_input_read_some(gp_input input, uint64_t offset, void *bytes, size_t size) {
    if (offset >= input.size || *input.source->problem)
        return 0;
    size = (size_t)smaller(size, input.size - offset);
    return gp_input_is_stream(input)
               ? read_from_stream(input.source, input.start + offset, bytes, size)
               : read_from_file(input.source, input.start + offset, bytes, size);
}

void gp_input_check(gp_context *context, gp_input input) {
    if (*input.source->problem)
        gp_fail(context, "%s", input.source->problem);
}

static GP_NORETURN void refuse_short_input(gp_context *context, gp_input input) {
    gp_input_check(context, input);
    gp_fail(context, "it is cut short or damaged: its headers point past its end");
}

void gp_input_read(gp_context *context, gp_input input, uint64_t offset, void *bytes, size_t size) {
    if (gp_input_read_some(input, offset, bytes, size) != size)
        refuse_short_input(context, input);
}

gp_input gp_input_slice(gp_context *context, gp_input input, uint64_t offset, uint64_t size) {
    if (offset > input.size || size > input.size - offset)
        refuse_short_input(context, input);
    return (gp_input){input.source, input.start + offset, size};
}

uint64_t gp_little_endian(const unsigned char *bytes, size_t size) {
    uint64_t number = 0;
    while (size--)
        number = number << 8 | bytes[size];
    return number;
}

const char *gp_find_word(const void *bytes, size_t size, const char *word) {
    const char *at = bytes, *end = at + size;
    size_t length = strlen(word);
    for (; (at = memchr(at, *word, (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= length && !memcmp(at, word, length))
            return at;
    return NULL;
}
