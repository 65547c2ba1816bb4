/* The parts of `gpuprobe env`. */
#ifndef GP_CLI_ENV_H
#define GP_CLI_ENV_H

#include "cli/commands.h"
#include "toolkit/python.h"

/* env_print.c */

typedef struct gp_env_format gp_env_format;
/* The format that the options name. Fails if there is none of that name. */
GP_INTERNAL const gp_env_format *gp_env_format_of(gp_invocation *call);
/* Prints these variables as this process has them, and unsets those that it lacks. */
GP_INTERNAL void gp_env_print(gp_invocation *call, const gp_env_format *format, gp_strings names);

/* env_files.c */

/* What a command has written. */
typedef struct {
    gp_strings products;          /* Programs, libraries and wheels. */
    gp_strings objects;           /* Compiled code that is not linked. */
    gp_strings cmake_directories; /* Build directories in which it has written anything. */
    bool is_incomplete;           /* The search ran out of time. */
} gp_written;

/* Looks below the current folder, in a build directory that a CMake command names, and among the
 * Python environment's packages. */
GP_INTERNAL gp_written gp_files_written_since(gp_context *context, int64_t start_ns,
                                              gp_strings command, const gp_python *python);

/* env_cmake.c */

/* Says so if a build directory from before the command keeps another toolchain or list. */
GP_INTERNAL void gp_tell_of_kept_choices(gp_invocation *call, const char *directory,
                                         int64_t start_ns, const gp_decision *decision);

/* env_verdict.c */

/* `build_for` is written as `gpuprobe inspect` takes it. */
GP_INTERNAL void gp_tell_verdict(gp_invocation *call, const gp_written *written,
                                 const char *build_for);

#endif
