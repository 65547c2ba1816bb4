#include "detect/system_files.h"

#include "os/system.h"

#include <errno.h>
#include <string.h>

const char *gp_system_path(gp_context *context, const gp_settings *settings, const char *path) {
    return gp_format(context, "%s%s", *settings->sysroot ? settings->sysroot : GP_UNIX_ROOT, path);
}

gp_settings gp_without_recording(const gp_settings *settings) {
    gp_settings unrecorded = *settings;
    if (!gp_is_replayed(settings->capture))
        unrecorded.capture = NULL;
    return unrecorded;
}

bool gp_system_has(gp_context *context, const gp_settings *settings, const char *path) {
    gp_capture *capture = settings->capture;
    if (!gp_is_replayed(capture))
        return gp_exists(gp_system_path(context, settings, path)) &&
               gp_capture_keep(context, capture, GP_CAPTURED_NAME, path, "");
    return gp_captured(capture, GP_CAPTURED_NAME, path) ||
           gp_capture_shows_path(context, capture, path);
}

gp_strings gp_system_list(gp_context *context, const gp_settings *settings, const char *folder,
                          const char *start) {
    gp_strings all = gp_is_replayed(settings->capture)
                         ? gp_capture_names_in(context, settings->capture, folder)
                         : gp_folder_list(context, gp_system_path(context, settings, folder));
    gp_strings names = {all.items, 0};
    for (size_t i = 0; i < all.count; i++)
        if (gp_starts_with(all.items[i], start))
            names.items[names.count++] = all.items[i];
    gp_strings_sort(&names);
    for (size_t i = 0; i < names.count && settings->capture; i++)
        gp_capture_keep(context, settings->capture, GP_CAPTURED_NAME,
                        gp_path_join(context, folder, names.items[i]), "");
    return names;
}

const char *gp_system_link(gp_context *context, const gp_settings *settings, const char *path) {
    if (gp_is_replayed(settings->capture))
        return gp_captured(settings->capture, GP_CAPTURED_LINK, path);
    const char *target = gp_link_read(context, gp_system_path(context, settings, path));
    return gp_capture_keep(context, settings->capture, GP_CAPTURED_LINK, path,
                           target ? gp_path_name(target) : NULL);
}

const char *gp_system_variable(gp_context *context, const gp_settings *settings, const char *name) {
    if (gp_is_replayed(settings->capture))
        return gp_captured(settings->capture, GP_CAPTURED_VARIABLE, name);
    const char *value = gp_variable(name);
    return gp_capture_keep(context, settings->capture, GP_CAPTURED_VARIABLE, name,
                           value ? gp_format(context, "%s", value) : NULL);
}

const char *gp_system_text(gp_context *context, const gp_settings *settings, const char *path) {
    if (gp_is_replayed(settings->capture))
        return gp_captured(settings->capture, GP_CAPTURED_TEXT, path);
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
    return gp_capture_keep(context, settings->capture, GP_CAPTURED_TEXT, path, *text ? text : NULL);
}

const char *gp_system_lines(gp_context *context, const gp_settings *settings, const char *path,
                            const char *labels) {
    gp_settings unrecorded = gp_without_recording(settings);
    const char *text = gp_system_text(context, &unrecorded, path);
    if (!text)
        return NULL;
    gp_strings lines = gp_split(context, text, "\n"), starts = gp_split(context, labels, "|");
    gp_text kept = gp_text_new(context);
    for (size_t i = 0; i < lines.count; i++)
        for (size_t label = 0; label < starts.count; label++)
            if (gp_starts_with(lines.items[i], starts.items[label]))
                gp_text_join(&kept, "\n", lines.items[i]);
    return gp_capture_keep(context, settings->capture, GP_CAPTURED_TEXT, path, kept.data);
}

const char *gp_labelled_value(gp_context *context, const char *text, const char *label) {
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (gp_skip(&line, label))
            return gp_trimmed(context, line, strcspn(line, "\n"));
    }
    return NULL;
}
