/* What both of GpuProbe's programs have: the options, the output, and each other. */
#ifndef GP_CLI_INVOCATION_H
#define GP_CLI_INVOCATION_H

#include "cli/options.h"
#include "os/system.h"

enum { GP_EXIT_YES = 0, GP_EXIT_NO = 1, GP_EXIT_BAD_INPUT = 2, GP_EXIT_SKIPPED = 77 };

typedef struct {
    gp_context *context;
    gp_options options;
    gp_settings settings;
    gp_channel output;
} gp_invocation;

/* console.c */
GP_INTERNAL void gp_print(gp_invocation *call, const char *text);
GP_INTERNAL void gp_print_line(gp_invocation *call, const char *text);
/* "gpuprobe: <text>" on stderr. */
GP_INTERNAL void gp_tell(gp_invocation *call, const char *text);

/* The program behind `gpuprobe inspect`. It takes that command's options and paths. */
#define GP_INSPECTOR "gpuprobe-inspect"
/* programs.c. The path of a program in this program's own folder, or NULL if it is not there. */
GP_INTERNAL const char *gp_program_beside_us(gp_context *context, const char *name);

#endif
