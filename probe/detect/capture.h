/* A capture: every answer that the system gave to the sources, so that it can be judged elsewhere.
 * It holds what was read and not what was concluded, so a later release judges it by its own rules.
 * docs/troubleshooting.md has the format. */
#ifndef GP_DETECT_CAPTURE_H
#define GP_DETECT_CAPTURE_H

#include "base/text.h"

#define GP_CAPTURE_HEADER "gpuprobe-capture"
#define GP_CAPTURE_VERSION 1
#define GP_CAPTURE_LIMIT ((size_t)1 << 20)

/* X(constant, word). The subject of the first four is a path. */
#define GP_CAPTURE_KINDS(X)                                                                        \
    X(GP_CAPTURED_NAME, "exists")                                                                  \
    X(GP_CAPTURED_TEXT, "file")                                                                    \
    X(GP_CAPTURED_LINK, "link")                                                                    \
    X(GP_CAPTURED_NODE, "node")                                                                    \
    X(GP_CAPTURED_VARIABLE, "variable")                                                            \
    X(GP_CAPTURED_LIBRARIES, "library")                                                            \
    X(GP_CAPTURED_ANSWER, "answer")                                                                \
    X(GP_CAPTURED_PRODUCT, "product")                                                              \
    X(GP_CAPTURED_SYSTEM, "system")

#define GP_CAPTURE_CONSTANT(constant, word) constant,
typedef enum { GP_CAPTURE_KINDS(GP_CAPTURE_CONSTANT) GP_CAPTURE_KIND_COUNT } gp_capture_kind;

typedef struct {
    gp_capture_kind kind;
    const char *subject, *value;
} gp_capture_entry;

typedef struct {
    const char *subject;
    gp_capture_kind kind;
    size_t entry;
} gp_capture_key;

typedef struct {
    gp_capture_entry *items;
    size_t count;
    struct {
        gp_capture_key *items; /* One for each entry, sorted. */
        size_t count;
    } index;
    bool replayed; /* It stands for the system. Otherwise it is being recorded. */
} gp_capture;

GP_INTERNAL const char *gp_capture_word(gp_capture_kind kind);

/* These three take NULL for no capture. */
GP_INTERNAL bool gp_is_replayed(const gp_capture *capture);
/* NULL if the system had no such thing. */
GP_INTERNAL const char *gp_captured(const gp_capture *capture, gp_capture_kind kind,
                                    const char *subject);
/* Keeps the value, unless it is NULL, in a capture that is being recorded. Returns the value. */
GP_INTERNAL const char *gp_capture_keep(gp_context *context, gp_capture *capture,
                                        gp_capture_kind kind, const char *subject,
                                        const char *value);

/* Whether an entry other than its own `exists` shows that the path exists. */
GP_INTERNAL bool gp_capture_shows_path(gp_context *context, const gp_capture *capture,
                                       const char *path);
/* The names in a folder, sorted. */
GP_INTERNAL gp_strings gp_capture_names_in(gp_context *context, const gp_capture *capture,
                                           const char *folder);

GP_INTERNAL gp_capture gp_capture_parse(const gp_text *bytes);
GP_INTERNAL gp_capture *gp_capture_read(gp_context *context, const char *path);

#endif
