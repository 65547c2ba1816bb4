#include "sources/system_files.h"

#include "os/system.h"

#include <errno.h>
#include <string.h>

const char *gp_system_path(gp_context *context, const gp_settings *settings, const char *path) {
    return gp_format(context, "%s%s", *settings->sysroot ? settings->sysroot : GP_UNIX_ROOT, path);
}

bool gp_system_has(gp_context *context, const gp_settings *settings, const char *path) {
    return gp_exists(gp_system_path(context, settings, path));
}

gp_strings gp_system_list(gp_context *context, const gp_settings *settings, const char *path) {
    return gp_folder_list_sorted(context, gp_system_path(context, settings, path));
}

const char *gp_system_text(gp_context *context, const gp_settings *settings, const char *path) {
    char bytes[16384];
    int64_t length =
        gp_file_read_start(gp_system_path(context, settings, path), bytes, sizeof bytes);
    /* Every file would seem absent, and the machine would seem to have no GPU. */
    if (length < 0 && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
        gp_fail(context, "cannot read %s: %s", path, strerror(errno));
    if (length <= 0)
        return NULL;
    for (int64_t i = 0; i < length; i++)
        if (bytes[i] == '\0')
            bytes[i] = '\n';
    const char *text = gp_trimmed(context, bytes, (size_t)length);
    return *text ? text : NULL;
}

const char *gp_labelled_value(gp_context *context, const char *text, const char *label) {
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (gp_skip(&line, label))
            return gp_trimmed(context, line, strcspn(line, "\n"));
    }
    return NULL;
}
