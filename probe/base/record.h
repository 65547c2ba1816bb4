/* Lines of "key value", with % and control characters in the value as %XX. The driver's child
 * process answers in them, and answers are kept between runs in them. */
#ifndef GP_BASE_RECORD_H
#define GP_BASE_RECORD_H

#include "base/text.h"

typedef struct {
    const char *key, *value;
} gp_record;

typedef struct {
    gp_record *items;
    size_t count;
} gp_records;

GP_INTERNAL void gp_record_write(gp_text *text, const char *key, const char *value);
/* False at the end. A line with no newline was cut short, and is not read. */
GP_INTERNAL bool gp_record_read(gp_context *context, const char **cursor, gp_record *record);
/* The first value of the key, or NULL. */
GP_INTERNAL const char *gp_record_find(gp_context *context, const char *records, const char *key);

#endif
