/* Saved reports: what opens can be written and read again, and no part of it opens. */
#include "report_properties.h"

#include "detect/needs.h"

typedef struct {
    gp_text bytes;
    gp_report report;
} saved_file;

static void parse_file(gp_context *context, void *data) {
    saved_file *file = data;
    (void)context;
    file->report = gp_saved_report_parse(&file->bytes);
}

static void examine(gp_context *context, const gp_text *input) {
    saved_file whole = {.bytes = *input}, cut = {.bytes = gp_text_new(context)};
    if (!accepts(context, parse_file, &whole))
        return;
    check_report(context, &whole.report);
    const gp_needs none = {0}, many = {90, 1 << 30, 2, 12040, GP_PLAIN_BACKEND};
    PROPERTY(!gp_needs_unmet(context, &whole.report, &none) ==
             (whole.report.verdicts[0].status == GP_USABLE));
    PROPERTY(gp_needs_unmet(context, &whole.report, &many) ||
             whole.report.verdicts[0].status == GP_USABLE);

    gp_text text = gp_text_decoded(input);
    gp_text_bytes(&cut.bytes, text.data, (size_t)(strrchr(text.data, '}') - text.data));
    PROPERTY(!accepts(context, parse_file, &cut));
}
