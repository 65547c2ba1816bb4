/* What `gpuprobe doctor` found, and the two ways to print it. */
#ifndef GP_OUTPUT_DIAGNOSIS_H
#define GP_OUTPUT_DIAGNOSIS_H

#include "build/build.h"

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
