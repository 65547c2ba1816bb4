/* Asks the program behind `gpuprobe inspect` about files, and reads its answer. */
#ifndef GP_CLI_ASK_INSPECT_H
#define GP_CLI_ASK_INSPECT_H

#include "cli/invocation.h"

/* As in its JSON, with the architectures as one list. */
typedef struct {
    const char *path, *architectures, *min_driver, *verdict, *reason, *fix;
} gp_judged_file;

typedef struct {
    gp_judged_file *items;
    size_t count;
    gp_text json;
    const char *problem; /* Why some files, or all, were not judged; else NULL. */
} gp_judged_files;

/* `inspector` is the path of GP_INSPECTOR. */
GP_INTERNAL gp_judged_files gp_ask_inspect(gp_invocation *call, const char *inspector,
                                           gp_strings paths, const char *build_for);

#endif
