/* gpuprobe inspect: files are read into findings, which are judged and then printed. */
#ifndef GP_INSPECT_INSPECTION_H
#define GP_INSPECT_INSPECTION_H

#include "inspect/input.h"
#include "plan/code.h"

/* A part is the code of one compiled source file. Those that hold the same code are one group. */
typedef struct {
    gp_built_code code;
    size_t count;
} gp_part_group;

/* From best to worst. */
typedef enum { GP_NOT_JUDGED, GP_RUNS, GP_RUNS_PARTLY, GP_FAILS } gp_file_verdict;

/* One back end's code in one file. */
typedef struct {
    const char *path;
    gp_backend_id backend;
    struct {
        gp_part_group *items;
        size_t count;
    } groups;
    bool is_kernel_folder;

    gp_file_verdict verdict;
    const char *reason, *fix;
} gp_code_finding;

typedef struct {
    gp_context *context;
    struct {
        gp_code_finding *items;
        size_t count;
    } findings;
    gp_strings problems; /* "PATH: why", for each file that could not be read. */
    size_t file_count;   /* Members of archives count too. */
    bool shows_progress;
    int64_t next_progress_ms;
} gp_inspection;

/* walk.c. Reads files and folders. The findings come out sorted by path. */
GP_INTERNAL void gp_inspect_paths(gp_inspection *inspection, gp_strings paths);
/* reading.c. Reads one file. One that is in a folder may belong to a library's kernel folder. */
GP_INTERNAL void gp_inspect_input(gp_inspection *inspection, const char *path, gp_input input,
                                  bool is_in_folder);
GP_INTERNAL void gp_note_unreadable(gp_inspection *inspection, const char *path, const char *why);

/* A GPU to judge for. */
typedef struct {
    gp_backend_id backend;
    gp_device device;
    int64_t driver;
} gp_wanted_gpu;

typedef struct {
    gp_wanted_gpu *items;
    size_t count;
} gp_wanted_gpus;

/* verdict.c, which is pure. */
GP_INTERNAL void gp_judge_findings(gp_inspection *inspection, const gp_wanted_gpus *gpus);
GP_INTERNAL gp_archs gp_finding_archs(gp_context *context, const gp_code_finding *finding);
/* The oldest driver that loads something of each part, or 0 if that is not known. */
GP_INTERNAL int64_t gp_finding_min_driver(const gp_code_finding *finding);

/* print.c */
GP_INTERNAL gp_text gp_inspection_as_text(const gp_inspection *inspection);
GP_INTERNAL gp_text gp_inspection_as_json(const gp_inspection *inspection);
/* Counts a file, and on a terminal now and then says how far the work is. */
GP_INTERNAL void gp_progress_step(gp_inspection *inspection);
GP_INTERNAL void gp_progress_end(gp_inspection *inspection);

#endif
