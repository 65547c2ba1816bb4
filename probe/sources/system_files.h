/* System files, which are under the sysroot if there is one. Paths here start with a slash. */
#ifndef GP_SOURCES_SYSTEM_FILES_H
#define GP_SOURCES_SYSTEM_FILES_H

#include "os/paths.h"
#include "sources/settings.h"

GP_INTERNAL const char *gp_system_path(gp_context *context, const gp_settings *settings,
                                       const char *path);
GP_INTERNAL bool gp_system_has(gp_context *context, const gp_settings *settings, const char *path);
/* The names in a folder, sorted. */
GP_INTERNAL gp_strings gp_system_list(gp_context *context, const gp_settings *settings,
                                      const char *path);
/* The first 16 KiB, trimmed, with NUL bytes as newlines. NULL if unreadable or empty.
 * Fails if the process can open no file at all. */
GP_INTERNAL const char *gp_system_text(gp_context *context, const gp_settings *settings,
                                       const char *path);
/* The rest of the first line that starts with the label, trimmed; or NULL. */
GP_INTERNAL const char *gp_labelled_value(gp_context *context, const char *text, const char *label);

#endif
