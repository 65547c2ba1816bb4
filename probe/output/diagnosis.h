/* What `gpuprobe doctor` found, and the two ways to print it. */
#ifndef GP_OUTPUT_DIAGNOSIS_H
#define GP_OUTPUT_DIAGNOSIS_H

#include "output/report.h"
#include "toolkit/build.h"

/* Something that does not work, and what to do about it. Either may be NULL. */
typedef struct {
    const char *problem, *step;
} gp_trouble;

/* About one back end whose hardware or toolkit is there. */
typedef struct {
    gp_backend_id backend;
    gp_decisions toolkits; /* The first choice first, each planned for this machine. */
    bool has_hardware;     /* Or it may have, and could not look. */
    bool ready;            /* One of the toolkits builds for a usable GPU. */
    const char *summary;
    /* The most pressing first. Unless it is ready, the first is why it is not. */
    struct {
        gp_trouble *items;
        size_t count;
    } troubles;
} gp_finding;

/* About one framework in the active Python environment. */
typedef struct {
    const char *name, *version;
    const char *build;   /* What it was built for: "CUDA 12.8", or "the CPU". */
    const char *verdict; /* "runs", "partly" or "fails"; NULL if it cannot be told. */
    const char *reason, *fix;
    bool is_essential; /* If it fails, the machine is not ready. */
} gp_framework_finding;

typedef struct {
    const char *system;
    gp_report machine;
    struct {
        gp_finding *items;
        size_t count;
    } findings;
    const char *python; /* The environment's prefix, or NULL. */
    struct {
        gp_framework_finding *items;
        size_t count;
    } frameworks;
    gp_strings notes;
    bool ready;
    const char *conclusion, *next_step; /* The step may be NULL. */
} gp_diagnosis;

GP_INTERNAL gp_text gp_diagnosis_as_text(gp_context *context, const gp_diagnosis *diagnosis);
/* The machine's report with more keys, so that it serves as a saved report too. */
GP_INTERNAL gp_text gp_diagnosis_as_json(gp_context *context, const gp_diagnosis *diagnosis);

#endif
