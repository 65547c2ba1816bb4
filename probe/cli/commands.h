/* The commands. They return the exit code, and gp_fail on bad usage or input. */
#ifndef GP_CLI_COMMANDS_H
#define GP_CLI_COMMANDS_H

#include "cli/invocation.h"

typedef int gp_command(gp_invocation *call);

GP_INTERNAL gp_command gp_command_help, gp_command_report, gp_command_check, gp_command_run,
    gp_command_get, gp_command_archs, gp_command_generate, gp_command_doctor, gp_command_capture,
    gp_command_env, gp_command_inspect, gp_command_refresh, gp_command_autoconf;
/* For the CMake module, at configure time and at test time. */
GP_INTERNAL gp_command gp_command_cmake, gp_command_schedule, gp_command_start, gp_command_skip;

/* machine.c. To end a message with: how to ask about another back end's GPU, if the one that was
 * asked about has none; else "". With `for_kernels`, only one that compiles kernels counts. */
GP_INTERNAL const char *gp_hint_of_other_backend(gp_context *context, const gp_report *machine,
                                                 gp_backend_id asked, bool for_kernels);

/* run.c. Returns only on failure, with the exit code that a shell would give. */
GP_INTERNAL int gp_become_command(gp_invocation *call, gp_strings command);

/* kept_environment.c. Sets each variable that the file has and the environment lacks. Returns the
 * file's next text, which is saved only if the command succeeds. */
GP_INTERNAL gp_text gp_restore_environment(gp_context *context, const char *path);

/* A build that asks about these back ends, as the options and the environment describe it. */
GP_INTERNAL gp_build gp_build_from_options(gp_invocation *call, gp_backend_set backends);

#endif
