#include "detect/memo.h"

#include "base/record.h"
#include "gpuprobe.h"
#include "os/files.h"

#define MEMO_LIMIT ((size_t)16 << 20)

/* Another version's memo is simply a miss, so the format is free to change. */
static const char *memo_key(gp_context *context, const char *fingerprint) {
    return gp_format(context, "%s %s", GPUPROBE_VERSION_STRING, gp_digest(context, fingerprint));
}

const char *gp_memo_recall(gp_context *context, const gp_memo *memo, const char *name,
                           const char *fingerprint) {
    gp_text kept;
    if (!memo->folder ||
        gp_file_read(context, gp_path_join(context, memo->folder, name), MEMO_LIMIT, &kept))
        return NULL;
    const char *valid = gp_record_find(context, kept.data, "valid");
    const char *answer = gp_record_find(context, kept.data, "answer");
    bool holds =
        answer &&
        gp_equal(gp_record_find(context, kept.data, "digest"), gp_digest(context, answer)) &&
        gp_equal(gp_record_find(context, kept.data, "key"), memo_key(context, fingerprint)) &&
        (gp_equal(valid, "always") || gp_equal(valid, memo->session));
    gp_log(context, "memo: %s %s", name, holds ? "still holds" : "is out of date");
    return holds ? answer : NULL;
}

void gp_memo_keep(gp_context *context, const gp_memo *memo, const char *name,
                  const char *fingerprint, bool lasting, const char *answer) {
    if (!memo->folder)
        return;
    gp_text kept = gp_text_new(context);
    gp_record_write(&kept, "key", memo_key(context, fingerprint));
    gp_record_write(&kept, "valid", lasting ? "always" : memo->session);
    gp_record_write(&kept, "answer", answer);
    gp_record_write(&kept, "digest", gp_digest(context, answer)); /* To notice damage. */
    gp_save_file(context, gp_path_join(context, memo->folder, name), kept);
}
