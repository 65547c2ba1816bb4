/* Numbers in text. Each reader returns GP_UNKNOWN for anything but what it describes. */
#ifndef GP_BASE_NUMBER_H
#define GP_BASE_NUMBER_H

#include "base/context.h"

/* Reads one to `max_digits` digits in base 10 or 16 and moves the cursor past them. */
GP_INTERNAL int64_t gp_read_digits(const char **cursor, int base, int max_digits);
/* Reads "7" or "7.5" in thousandths. Further decimals are dropped. */
GP_INTERNAL int64_t gp_read_thousandths(const char **cursor);
/* Reads "12.4" as 12040. */
GP_INTERNAL int64_t gp_read_version(const char **cursor);
/* Reads "8.6" as 86. */
GP_INTERNAL int64_t gp_read_capability(const char **cursor);

/* These take the whole string, which may be NULL. */
GP_INTERNAL int64_t gp_parse_decimal(const char *string);
GP_INTERNAL int64_t gp_parse_hex(const char *string); /* "0x10de\n" */
GP_INTERNAL int64_t gp_parse_with(int64_t (*read)(const char **), const char *string);

GP_INTERNAL char *gp_version_text(gp_context *context, int64_t version);
GP_INTERNAL char *gp_capability_text(gp_context *context, int64_t capability);
GP_INTERNAL char *gp_size_text(gp_context *context, int64_t bytes);

#endif
