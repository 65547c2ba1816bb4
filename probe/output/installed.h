/* A project's NAME-gpu.pc and its header, as they were installed. Only the machine's values in them
 * are ever changed. The rest stays as it is, byte for byte. */
#ifndef GP_OUTPUT_INSTALLED_H
#define GP_OUTPUT_INSTALLED_H

#include "detect/report.h"

typedef struct {
    const char *path, *text;
    const char *stamp;       /* Of the file, from before it was read. */
    const char *start, *end; /* Of the machine's values, in the text. */
} gp_installed_file;

typedef struct {
    const char *project;
    gp_installed_file pc, header;
} gp_installed_pair;

/* Fails unless GpuProbe wrote both, and can change their values without losing a line. */
GP_INTERNAL gp_installed_pair gp_installed_read(gp_context *context, const char *pc_path,
                                                const char *header_folder_or_null);
/* Fails, and changes neither, if one has changed since it was read or would get another owner. */
GP_INTERNAL void gp_installed_describe(gp_context *context, const gp_installed_pair *pair,
                                       const gp_report *machine);

#endif
