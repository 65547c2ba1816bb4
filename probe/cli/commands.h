/* The commands. They return the exit code, and gp_fail on bad usage or input. */
#ifndef GP_CLI_COMMANDS_H
#define GP_CLI_COMMANDS_H

#include "cli/options.h"
#include "os/system.h"

enum { GP_EXIT_YES = 0, GP_EXIT_NO = 1, GP_EXIT_BAD_INPUT = 2, GP_EXIT_SKIPPED = 77 };

typedef struct {
    gp_context *context;
    gp_options options;
    gp_settings settings;
    gp_channel output;
} gp_invocation;

typedef int gp_command(gp_invocation *call);

GP_INTERNAL gp_command gp_command_help, gp_command_report, gp_command_check, gp_command_run,
    gp_command_get, gp_command_archs, gp_command_generate, gp_command_doctor, gp_command_capture,
    gp_command_env, gp_command_refresh, gp_command_autoconf;
/* For the CMake module, at configure time and at test time. */
GP_INTERNAL gp_command gp_command_cmake, gp_command_schedule, gp_command_start, gp_command_skip;

/* console.c */
GP_INTERNAL void gp_print(gp_invocation *call, const char *text);
GP_INTERNAL void gp_print_line(gp_invocation *call, const char *text);
/* "gpuprobe: <text>" on stderr. */
GP_INTERNAL void gp_tell(gp_invocation *call, const char *text);

/* run.c. Returns only on failure, with the exit code that a shell would give. */
GP_INTERNAL int gp_become_command(gp_invocation *call, gp_strings command);

/* A build that asks about these back ends, as the options and the environment describe it. */
GP_INTERNAL gp_build gp_build_from_options(gp_invocation *call, gp_backend_set backends);

#endif
