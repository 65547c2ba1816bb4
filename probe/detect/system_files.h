/* All that the sources ask of the system, so that a sysroot or a capture can stand in for it. Paths
 * here start with a slash. */
#ifndef GP_DETECT_SYSTEM_FILES_H
#define GP_DETECT_SYSTEM_FILES_H

#include "detect/settings.h"
#include "os/files.h"

/* The real path, under the sysroot if there is one. What is read by it is not captured. */
GP_INTERNAL const char *gp_system_path(gp_context *context, const gp_settings *settings,
                                       const char *path);
/* Settings for what a capture can do without. */
GP_INTERNAL gp_settings gp_without_recording(const gp_settings *settings);

GP_INTERNAL bool gp_system_has(gp_context *context, const gp_settings *settings, const char *path);
/* The names in a folder that start so, sorted. */
GP_INTERNAL gp_strings gp_system_list(gp_context *context, const gp_settings *settings,
                                      const char *folder, const char *start);
/* The last name in what a link holds, or NULL. */
GP_INTERNAL const char *gp_system_link(gp_context *context, const gp_settings *settings,
                                       const char *path);
/* The first 16 KiB, trimmed, with NUL bytes as newlines. NULL if unreadable or empty.
 * Fails if the process can open no file at all. */
GP_INTERNAL const char *gp_system_text(gp_context *context, const gp_settings *settings,
                                       const char *path);
/* Only its lines that start with one of the labels, which are separated by "|". */
GP_INTERNAL const char *gp_system_lines(gp_context *context, const gp_settings *settings,
                                        const char *path, const char *labels);
/* A copy of a variable as a driver sees it. NULL only if it is unset. */
GP_INTERNAL const char *gp_system_variable(gp_context *context, const gp_settings *settings,
                                           const char *name);

/* The rest of the first line that starts with the label, trimmed; or NULL. */
GP_INTERNAL const char *gp_labelled_value(gp_context *context, const char *text, const char *label);

#endif
