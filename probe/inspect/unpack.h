/* Compressed GPU code. Each method takes a library that this build may lack. */
#ifndef GP_INSPECT_UNPACK_H
#define GP_INSPECT_UNPACK_H

#include "inspect/input.h"

typedef enum { GP_ZLIB, GP_ZSTD, GP_LZ4_BLOCK } gp_compression;

typedef struct {
    gp_compression method;
    gp_input packed;
    unsigned char *bytes; /* Gets the start of what is unpacked. */
    size_t capacity;
    bool to_the_end; /* Go on when `bytes` is full, to learn where the packed data ends. */

    size_t length;
    uint64_t packed_length;
} gp_unpacking;

/* Returns NULL, or why it could not. */
GP_INTERNAL const char *gp_unpack(gp_unpacking *work);

#define GP_BUILT_WITHOUT(library) "this gpuprobe was built without " library ", which is needed"

#endif
