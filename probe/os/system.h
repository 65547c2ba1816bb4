/* This process: its environment, clock, output and loaded libraries. */
#ifndef GP_OS_SYSTEM_H
#define GP_OS_SYSTEM_H

#include "base/text.h"

#ifdef _WIN32
#define GP_PATH_SEPARATOR ";"
#define GP_FOLDER_SEPARATORS "/\\"
#define GP_PROGRAM_SUFFIX ".exe"
/* What /usr and /sys are under. No file can have this name: any user may create C:\usr. */
#define GP_UNIX_ROOT "<none>"
#else
#define GP_PATH_SEPARATOR ":"
#define GP_FOLDER_SEPARATORS "/"
#define GP_PROGRAM_SUFFIX ""
#define GP_UNIX_ROOT ""
#endif

/* Set-user-ID and the like: the environment belongs to someone less trusted. */
GP_INTERNAL bool gp_is_privileged(void);
/* A variable that steers GpuProbe. NULL if it is unset or empty, or the program is privileged. */
GP_INTERNAL const char *gp_own_variable(const char *name);
/* A variable as the driver sees it. NULL only if it is unset. */
GP_INTERNAL const char *gp_variable(const char *name);
/* A value of NULL unsets it. */
GP_INTERNAL void gp_variable_set(gp_context *context, const char *name, const char *value);
/* Every variable, as NAME=value. */
GP_INTERNAL gp_strings gp_variables(gp_context *context);

GP_INTERNAL int64_t gp_process_id(void);
GP_INTERNAL int64_t gp_clock_ms(void);
/* No file that is changed from now on gets an earlier `changed_ns` from this machine's clock. */
GP_INTERNAL int64_t gp_file_clock_ns(void);
/* Such as "Linux 6.1.0 x86_64". */
GP_INTERNAL const char *gp_kernel_name(gp_context *context);
GP_INTERNAL bool gp_stderr_is_terminal(void);

/* Moves standard output to a private channel and sends whatever else prints there to standard
 * error, so that a preloaded library cannot spoil an answer. */
typedef intptr_t gp_channel;
GP_INTERNAL gp_channel gp_channel_take_stdout(void);
/* False and errno if it could not write everything. */
GP_INTERNAL bool gp_channel_write(gp_channel channel, const char *bytes, size_t length);

typedef void (*gp_function)(void);
/* NULL and a message on failure. */
GP_INTERNAL void *gp_shared_object_open(gp_context *context, const char *path,
                                        const char **problem);
GP_INTERNAL gp_function gp_shared_object_function(void *library, const char *name);
#ifndef _WIN32
/* Whether the loader says that it knows no file of this name. Nothing is loaded. */
GP_INTERNAL bool gp_shared_object_is_absent(const char *name);
#endif
/* The file that the loader chose, or NULL. */
GP_INTERNAL const char *gp_shared_object_file(gp_context *context, void *library);
/* The file of the library or program that holds the function, or NULL. */
GP_INTERNAL const char *gp_file_holding(gp_context *context, gp_function function);

#endif
