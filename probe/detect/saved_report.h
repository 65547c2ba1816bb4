/* Reports that `gpuprobe --json` wrote, perhaps on another machine and through other tools. */
#ifndef GP_DETECT_SAVED_REPORT_H
#define GP_DETECT_SAVED_REPORT_H

#include "detect/report.h"

/* The keys of a device in a JSON report. Writing, reading and the library share this table. */

#define GP_REPORT_SCHEMA 1

typedef enum {
    GP_FIELD_FLAG,       /* bool */
    GP_FIELD_TEXT,       /* const char * */
    GP_FIELD_NUMBER,     /* int64_t */
    GP_FIELD_ID,         /* int64_t, shown as "0x10de" */
    GP_FIELD_CAPABILITY, /* int64_t, shown as "8.6" */
    GP_FIELD_SOURCES     /* gp_strings */
} gp_field_type;

typedef struct {
    const char *key;
    gp_field_type type;
    size_t offset;
} gp_field;

/* Past the last, its key is NULL. */
GP_INTERNAL gp_field gp_field_at(size_t index);
/* For an unknown key, the index past the last. */
GP_INTERNAL size_t gp_field_index(const char *key);

/* GP_UNKNOWN or NULL if it is unknown, or has no such form. */
GP_INTERNAL int64_t gp_field_number(const gp_field *field, const gp_device *device);
GP_INTERNAL const char *gp_field_text(gp_context *context, const gp_field *field,
                                      const gp_device *device);

/* A key, a value or an option that names no back end, such as "status", means CUDA, which is the
 * first in backends/list.h. */
#define GP_PLAIN_BACKEND 0

#define GP_SAVED_REPORT_LIMIT ((size_t)8 << 20)

GP_INTERNAL gp_report gp_saved_report_parse(const gp_text *bytes);
GP_INTERNAL gp_report gp_saved_report_read(gp_context *context, const char *path);

#endif
