/* Paths and whole files, the same on every platform. Paths use forward slashes. */
#ifndef GP_OS_PATHS_H
#define GP_OS_PATHS_H

#include "os/files.h"

GP_INTERNAL char *gp_path_join(gp_context *context, const char *folder, const char *name);
GP_INTERNAL const char *gp_path_name(const char *path);
GP_INTERNAL const char *gp_path_parent(gp_context *context, const char *path);
/* The names along the absolute path, with . and .. worked out. The path need not exist. */
GP_INTERNAL gp_strings gp_path_steps(gp_context *context, const char *path);
/* The absolute folders in a variable such as PATH. Others would mean the current directory. */
GP_INTERNAL gp_strings gp_search_path(gp_context *context, const char *variable);
/* The program in the first of the absolute folders that has it, or NULL. */
GP_INTERNAL const char *gp_find_program(gp_context *context, gp_strings folders, const char *name);
/* The absolute path of a program that is given by a path, or by a name on PATH; or NULL. */
GP_INTERNAL const char *gp_program_named(gp_context *context, const char *name);

GP_INTERNAL bool gp_exists(const char *path);
/* Text that changes whenever the file does. */
GP_INTERNAL const char *gp_file_stamp(gp_context *context, const char *path);
/* Reads a file of at most `limit` bytes. Returns NULL, or why it could not. */
GP_INTERNAL const char *gp_file_read(gp_context *context, const char *path, size_t limit,
                                     gp_text *content);
GP_INTERNAL gp_strings gp_folder_list_sorted(gp_context *context, const char *path);

#endif
