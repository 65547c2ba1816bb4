/* A project's generated files: the header, the .pc files, its exported components, and its own. */
#ifndef GP_OUTPUT_GENERATE_H
#define GP_OUTPUT_GENERATE_H

#include "os/files.h"
#include "toolkit/build.h"

typedef struct {
    const char *name, *version, *prefix;
    const char *output_folder;
    const char *header_folder; /* NULL for the output folder. */
    const char *cmake_folder;  /* NULL for no <name>-gpu.cmake. */
    bool omits_recipes;        /* No <name>-build-<component>.pc. */
    gp_strings templates;      /* "IN=OUT" */
    /* What <name>-gpu.cmake must find: "CUDA::toolkit", or "HIP:name:file:header". */
    gp_strings exports;
} gp_generation;

/* Fails on a bad request, before any hardware is touched. */
GP_INTERNAL void gp_generation_check(gp_context *context, const gp_generation *generation);
/* A built-in template for a project that has no components. */
GP_INTERNAL gp_text gp_generate_text(gp_context *context, const char *project,
                                     const gp_report *report, const char *template_name);
/* The files, which are not yet written. NAME-gpu.pc is the first. */
GP_INTERNAL gp_files gp_generated_files(gp_context *context, const gp_generation *generation,
                                        const gp_report *report, const gp_decisions *decisions);
/* Writes them, and removes the files of components that are not on. */
GP_INTERNAL void gp_generated_save(gp_context *context, const gp_generation *generation,
                                   const gp_files *files);
/* Both steps. */
GP_INTERNAL void gp_generate(gp_context *context, const gp_generation *generation,
                             const gp_report *report, const gp_decisions *decisions);

#endif
