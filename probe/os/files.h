/* All access to files. Only regular files are read, so a FIFO or a device never blocks. */
#ifndef GP_OS_FILES_H
#define GP_OS_FILES_H

#include "base/text.h"

#define GP_PATH_SIZE 4096

typedef enum { GP_ABSENT, GP_REGULAR_FILE, GP_FOLDER, GP_SPECIAL_FILE } gp_file_type;

typedef struct {
    gp_file_type type;
    int64_t size, changed_ns, inode, owner, group;
    unsigned permissions;
} gp_file_info;

/* Follows links. */
GP_INTERNAL gp_file_info gp_file_inspect(const char *path);
GP_INTERNAL bool gp_file_is_program(const char *path);
/* Whether this process may read and write it. The file is not opened. */
GP_INTERNAL bool gp_file_is_open_to_us(const char *path);

/* Reads up to size - 1 bytes and terminates them. Returns their count, or -1 and sets errno. */
GP_INTERNAL int64_t gp_file_read_start(const char *path, char *buffer, size_t size);
/* The names in a folder, in no order. None if it cannot be read. */
GP_INTERNAL gp_strings gp_folder_list(gp_context *context, const char *path);
/* What a link holds, or NULL. */
GP_INTERNAL char *gp_link_read(gp_context *context, const char *path);
/* The absolute path with every link resolved, or NULL. */
GP_INTERNAL char *gp_path_resolve(gp_context *context, const char *path);
GP_INTERNAL bool gp_path_is_absolute(const char *path);
/* Absolute, with links left as they are. */
GP_INTERNAL const char *gp_path_absolute(gp_context *context, const char *path);

/* These return false and set errno. */
GP_INTERNAL bool gp_folder_create(const char *path);
/* Fails if the file exists, and leaves none if it cannot write it whole. If the model is a regular
 * file, the new one gets its mode, and as far as this user may give them, its owner and group. */
GP_INTERNAL bool gp_file_create(const char *path, const char *bytes, size_t length,
                                const gp_file_info *model);
/* Atomic. */
GP_INTERNAL bool gp_file_replace(const char *from, const char *to);
/* Removes a file or an empty folder. */
GP_INTERNAL bool gp_file_remove(const char *path);

/* A new folder that only this user can enter, or NULL and errno. */
GP_INTERNAL char *gp_folder_create_temporary(gp_context *context, const char *parent_or_null);

/* Paths and whole files, the same on every platform. Paths use forward slashes. */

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
/* With all that is in it. It follows no link. */
GP_INTERNAL void gp_folder_remove(gp_context *context, const char *path);

/* Writing files so that a reader sees the whole old text or the whole new one. */

typedef struct {
    const char *path;
    gp_text content;
} gp_file;

typedef struct {
    gp_file *items;
    size_t count;
} gp_files;

/* Whether the file exists, and has that content. */
GP_INTERNAL bool gp_file_is_saved(gp_context *context, const gp_file *file);
/* Makes missing folders, and leaves alone a file that has its text already. Every file is written
 * out before the first is replaced, so a full disk changes none of them. */
GP_INTERNAL void gp_save_files(gp_context *context, const gp_files *files);
/* The same for files that were read and then edited. Each has the gp_file_stamp from before it was
 * read. None is replaced if one has changed since, or would lose its owner or its group. */
GP_INTERNAL void gp_save_edits(gp_context *context, const gp_files *files,
                               const char *const *stamps);
GP_INTERNAL void gp_save_file(gp_context *context, const char *path, gp_text content);

#endif
