#include "sources/capture.h"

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
