#ifndef GP_OUTPUT_REPORT_OUTPUT_H
#define GP_OUTPUT_REPORT_OUTPUT_H

#include "machine/report.h"

GP_INTERNAL gp_text gp_report_as_json(gp_context *context, const gp_report *report);
GP_INTERNAL gp_text gp_report_as_text(gp_context *context, const gp_report *report);

/* For a document that has more keys: the report's object without its end, and how it writes values.
 */
GP_INTERNAL gp_text gp_report_as_open_json(gp_context *context, const gp_report *report);
/* NULL is written as null. */
GP_INTERNAL void gp_add_json_text(gp_text *out, const char *before, const char *text);
GP_INTERNAL void gp_add_json_strings(gp_text *out, gp_strings strings);

#endif
