/* The bytes of a file, or of a stream that comes out of an archive. A stream is never written to
 * disk: it goes forward only, and keeps its latest bytes in a window. */
#ifndef GP_INSPECT_INPUT_H
#define GP_INSPECT_INPUT_H

#include "base/text.h"

#define GP_UNKNOWN_SIZE (UINT64_MAX / 2)
#define GP_BLOCK_SIZE 4096
#define GP_STREAM_WINDOW ((size_t)16 << 20)

/* How much may still be unpacked from one file on disk, with all that is nested in it. */
typedef struct {
    uint64_t limit, used;
} gp_allowance;

typedef struct gp_source {
    gp_allowance *allowance;
    /* A stream's next bytes. Returns their count, which is 0 at the end or after a problem. */
    size_t (*pull)(struct gp_source *source, unsigned char *bytes, size_t size);
    void *stream;
    int file;
    unsigned char *window;
    size_t capacity;
    uint64_t start, end; /* Of the bytes that are in the window. */
    char problem[256];   /* Once this is set, nothing more is read. */
} gp_source;

/* A range of a source. */
typedef struct {
    gp_source *source;
    uint64_t start, size;
} gp_input;

GP_INTERNAL gp_allowance gp_allowance_for(uint64_t file_size);
/* False once the allowance is used up. */
GP_INTERNAL bool gp_allowance_spend(gp_allowance *allowance, uint64_t bytes);
GP_INTERNAL bool gp_allowance_is_spent(const gp_allowance *allowance);
GP_INTERNAL const char *gp_allowance_problem(gp_context *context, const gp_allowance *allowance);
/* Fails if it is used up. */
GP_INTERNAL void gp_allowance_check(gp_context *context, const gp_allowance *allowance);

/* The block, of GP_BLOCK_SIZE, is the source's window. A failure to open is the source's problem.
 */
GP_INTERNAL gp_source gp_source_of_file(const char *path, unsigned char *block,
                                        gp_allowance *allowance);
GP_INTERNAL void gp_source_close(gp_source *file);
GP_INTERNAL gp_source gp_source_of_memory(unsigned char *bytes, size_t size,
                                          gp_allowance *allowance);
/* The window must have GP_STREAM_WINDOW bytes. Only a little of it is used at first. */
GP_INTERNAL gp_source gp_source_of_stream(size_t (*pull)(gp_source *, unsigned char *, size_t),
                                          void *stream, unsigned char *window,
                                          gp_allowance *allowance);

GP_INTERNAL bool gp_input_is_stream(gp_input input);
/* Has a stream use its whole window. Call it before reading past the first block. */
GP_INTERNAL void gp_input_widen(gp_input input);
/* False if the stream has gone too far past the offset. */
GP_INTERNAL bool gp_input_has(gp_input input, uint64_t offset);
/* Returns the count, which is short at the end and after a problem. */
GP_INTERNAL size_t gp_input_read_some(gp_input input, uint64_t offset, void *bytes, size_t size);
/* These fail if the bytes are not all there. */
GP_INTERNAL void gp_input_read(gp_context *context, gp_input input, uint64_t offset, void *bytes,
                               size_t size);
GP_INTERNAL gp_input gp_input_slice(gp_context *context, gp_input input, uint64_t offset,
                                    uint64_t size);
/* Fails if the source has had a problem. */
GP_INTERNAL void gp_input_check(gp_context *context, gp_input input);

/* A little-endian number of up to 8 bytes. */
GP_INTERNAL uint64_t gp_little_endian(const unsigned char *bytes, size_t size);
/* Where the word is first found in the bytes, or NULL. */
GP_INTERNAL const char *gp_find_word(const void *bytes, size_t size, const char *word);

#endif
