/* The report and the diagnosis, as text and as JSON. */
#ifndef GP_OUTPUT_REPORT_H
#define GP_OUTPUT_REPORT_H

#include "detect/report.h"
#include "toolkit/build.h"

GP_INTERNAL gp_text gp_report_as_json(gp_context *context, const gp_report *report);
GP_INTERNAL gp_text gp_report_as_text(gp_context *context, const gp_report *report);

/* For a document that has more keys: the report's object without its end, and how it writes values.
 */
GP_INTERNAL gp_text gp_report_as_open_json(gp_context *context, const gp_report *report);
/* NULL is written as null. */
GP_INTERNAL void gp_add_json_text(gp_text *out, const char *before, const char *text);
GP_INTERNAL void gp_add_json_strings(gp_text *out, gp_strings strings);

/* What `gpuprobe doctor` found, and the two ways to print it. */

/* About one back end whose hardware or toolkit is there. */
typedef struct {
    gp_backend_id backend;
    gp_decisions toolkits; /* The first choice first, each planned for this machine. */
    bool ready;            /* One of them builds for a usable GPU. */
    const char *summary;
    gp_strings next_steps;
} gp_finding;

typedef struct {
    const char *system;
    gp_report machine;
    struct {
        gp_finding *items;
        size_t count;
    } findings;
    gp_strings notes;
} gp_diagnosis;

GP_INTERNAL gp_text gp_diagnosis_as_text(gp_context *context, const gp_diagnosis *diagnosis);
/* The machine's report with more keys, so that it serves as a saved report too. */
GP_INTERNAL gp_text gp_diagnosis_as_json(gp_context *context, const gp_diagnosis *diagnosis);

#endif
