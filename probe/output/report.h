/* The report, as text and as JSON. */
#ifndef GP_OUTPUT_REPORT_H
#define GP_OUTPUT_REPORT_H

#include "detect/report.h"

GP_INTERNAL gp_text gp_report_as_json(gp_context *context, const gp_report *report);
GP_INTERNAL gp_text gp_report_as_text(gp_context *context, const gp_report *report);

/* A line for people: its start as it is, then text from anywhere. */
GP_INTERNAL void gp_add_report_line(gp_text *out, const char *start, const char *text);

/* For a document that has more keys: the report's object without its end, and how it writes values.
 */
GP_INTERNAL gp_text gp_report_as_open_json(gp_context *context, const gp_report *report);
/* NULL is written as null. */
GP_INTERNAL void gp_add_json_text(gp_text *out, const char *before, const char *text);
GP_INTERNAL void gp_add_json_version(gp_text *out, const char *before, int64_t version);
GP_INTERNAL void gp_add_json_strings(gp_text *out, gp_strings strings);

#endif
