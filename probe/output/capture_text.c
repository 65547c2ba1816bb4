#include "output/capture_text.h"

#include "gpuprobe.h"

#include <string.h>

/* Printable ASCII with no space at an end survives any editor and any change of encoding. */
static void add_capture_field(gp_text *out, const char *text, size_t length, bool keeps_spaces) {
    gp_text_add(out, length ? " " : "");
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        bool safe_space = keeps_spaces && i > 0 && i + 1 < length;
        if (byte == ' ' ? safe_space : byte > ' ' && byte < 0x7f && byte != '%')
            gp_text_char(out, text[i]);
        else
            gp_text_format(out, "%%%02x", byte);
    }
}

gp_text gp_capture_as_text(gp_context *context, const gp_capture *capture) {
    gp_text out = gp_text_new(context);
    gp_text_format(&out,
                   GP_CAPTURE_HEADER " %d\n# By GpuProbe " GPUPROBE_VERSION_STRING
                                     ". To judge it: gpuprobe --replay FILE\n",
                   GP_CAPTURE_VERSION);
    for (size_t i = 0; i < capture->count; i++) {
        const gp_capture_entry *entry = &capture->items[i];
        const char *line = entry->value;
        if (entry->kind == GP_CAPTURED_NAME &&
            gp_capture_shows_path(context, capture, entry->subject))
            continue;
        do {
            gp_text_add(&out, gp_capture_word(entry->kind));
            add_capture_field(&out, entry->subject, strlen(entry->subject), false);
            add_capture_field(&out, line, strcspn(line, "\n"), true);
            gp_text_char(&out, '\n');
            line += strcspn(line, "\n");
        } while (gp_skip(&line, "\n"));
    }
    gp_text_add(&out, "end\n");
    return out;
}
