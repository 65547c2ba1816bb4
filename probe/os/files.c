/* Paths and whole files, the same on every platform. */
#include "os/files.h"

#include "os/system.h"

#include <errno.h>
#include <string.h>

char *gp_path_join(gp_context *context, const char *folder, const char *name) {
    return gp_format(context, "%s%s%s", folder, gp_ends_with(folder, "/") ? "" : "/", name);
}

const char *gp_path_name(const char *path) {
    const char *name = path;
    for (; *path; path++)
        if (strchr(GP_FOLDER_SEPARATORS, *path))
            name = path + 1;
    return name;
}

const char *gp_path_parent(gp_context *context, const char *path) {
    size_t length = (size_t)(gp_path_name(path) - path);
    if (!length)
        return ".";
    const char *parent = gp_copy(context, path, length - 1);
    bool is_root = !*parent || gp_path_is_absolute(parent) != gp_path_is_absolute(path);
    return is_root ? gp_copy(context, path, length) : parent; /* "/" and "C:/" need their slash. */
}

gp_strings gp_path_steps(gp_context *context, const char *path) {
    gp_strings steps = gp_split(context, gp_path_absolute(context, path), GP_FOLDER_SEPARATORS);
    size_t kept = 0;
    for (size_t i = 0; i < steps.count; i++) {
        if (gp_equal(steps.items[i], ".."))
            kept -= kept > 0;
        else if (!gp_equal(steps.items[i], "."))
            steps.items[kept++] = steps.items[i];
    }
    steps.count = kept;
    return steps;
}

gp_strings gp_search_path(gp_context *context, const char *variable) {
    gp_strings all = gp_split(context, gp_own_variable(variable), GP_PATH_SEPARATOR),
               absolute = {0};
    for (size_t i = 0; i < all.count; i++)
        if (gp_path_is_absolute(all.items[i]))
            gp_strings_add(context, &absolute, gp_path_absolute(context, all.items[i]));
    return absolute;
}

const char *gp_find_program(gp_context *context, gp_strings folders, const char *name) {
    if (!gp_ends_with(gp_lower(context, name), GP_PROGRAM_SUFFIX))
        name = gp_format(context, "%s%s", name, GP_PROGRAM_SUFFIX);
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = gp_path_join(context, folders.items[i], name);
        if (gp_path_is_absolute(path) && gp_file_is_program(path))
            return path;
    }
    return NULL;
}

const char *gp_program_named(gp_context *context, const char *name) {
    if (gp_path_name(name) == name)
        return gp_find_program(context, gp_search_path(context, "PATH"), name);
    return gp_file_is_program(name) ? gp_path_absolute(context, name) : NULL;
}

bool gp_exists(const char *path) {
    return gp_file_inspect(path).type != GP_ABSENT;
}

const char *gp_file_stamp(gp_context *context, const char *path) {
    gp_file_info info = gp_file_inspect(path);
    return gp_format(context, "%s %" PRId64 " %" PRId64 " %" PRId64, path, info.size,
                     info.changed_ns, info.inode);
}

const char *gp_file_read(gp_context *context, const char *path, size_t limit, gp_text *content) {
    gp_file_info info = gp_file_inspect(path);
    if (info.type == GP_FOLDER || info.type == GP_SPECIAL_FILE)
        return "it is not a regular file";
    if ((uint64_t)info.size > limit)
        return gp_format(context, "it is larger than the limit of %zu MiB", limit >> 20);
    char *bytes = gp_resize(context, NULL, (size_t)info.size + 1);
    int64_t length = gp_file_read_start(path, bytes, (size_t)info.size + 1);
    if (length < 0)
        return strerror(errno);
    *content = (gp_text){context, bytes, (size_t)length, (size_t)info.size + 1};
    return NULL;
}

gp_strings gp_folder_list_sorted(gp_context *context, const char *path) {
    gp_strings names = gp_folder_list(context, path);
    gp_strings_sort(&names);
    return names;
}

void gp_folder_remove(gp_context *context, const char *path) {
    if (gp_file_remove(path) || gp_link_read(context, path))
        return;
    gp_strings names = gp_folder_list(context, path);
    for (size_t i = 0; i < names.count; i++)
        gp_folder_remove(context, gp_format(context, "%s/%s", path, names.items[i]));
    gp_file_remove(path);
}

typedef struct {
    const char *draft, *destination;
} pending_file;

typedef struct {
    const gp_files *files;
    const char *const *stamps; /* NULL unless the files are edits. */
    pending_file *pending;
} save_job;

static void create_folders(gp_context *context, const char *folder) {
    if (gp_file_inspect(folder).type == GP_FOLDER)
        return;
    const char *parent = gp_path_parent(context, folder);
    if (strlen(parent) < strlen(folder))
        create_folders(context, parent);
    if (gp_folder_create(folder))
        return;
    const char *cause = errno == EEXIST ? "a file has that name" : strerror(errno);
    if (gp_file_inspect(folder).type != GP_FOLDER) /* Another run may have made it meanwhile. */
        gp_fail(context, "cannot create the folder %s: %s", folder, cause);
}

bool gp_file_is_saved(gp_context *context, const gp_file *file) {
    gp_text old = gp_text_new(context);
    return !gp_file_read(context, file->path, file->content.length, &old) &&
           old.length == file->content.length &&
           memcmp(old.data, file->content.data, old.length) == 0;
}

static pending_file write_draft(gp_context *context, const gp_file *file) {
    gp_file_info old = gp_file_inspect(file->path);
    if (old.type == GP_FOLDER || old.type == GP_SPECIAL_FILE)
        gp_fail(context, "cannot write %s: it is not a regular file", file->path);
    /* Write through a link, as a shell's > does. */
    const char *destination = gp_or(gp_path_resolve(context, file->path), file->path);
    const char *folder = gp_path_parent(context, destination);
    create_folders(context, folder);
    for (unsigned attempt = 0;; attempt++) {
        const char *draft =
            gp_format(context, "%s/.gpuprobe-%" PRId64 "-%u.tmp", folder, gp_process_id(), attempt);
        if (gp_file_create(draft, file->content.data, file->content.length, &old))
            return (pending_file){draft, destination};
        if (errno != EEXIST)
            gp_fail(context, "cannot write %s: %s", file->path, strerror(errno));
    }
}

static void check_edit(gp_context *context, const char *path, const char *stamp,
                       const char *draft_or_null) {
    gp_file_info old = gp_file_inspect(path), draft = gp_file_inspect(gp_or(draft_or_null, path));
    if (!gp_equal(stamp, gp_file_stamp(context, path)))
        gp_fail(context, "another program is changing %s, so nothing was written; try again", path);
    if (old.owner != draft.owner || old.group != draft.group)
        gp_fail(context,
                "%s would lose its owner or its group, so nothing was written; run this command "
                "as that owner or as root",
                path);
}

static void write_and_replace(gp_context *context, void *data) {
    save_job *job = data;
    for (size_t i = 0; i < job->files->count; i++)
        if (!gp_file_is_saved(context, &job->files->items[i]))
            job->pending[i] = write_draft(context, &job->files->items[i]);
    for (size_t i = 0; job->stamps && i < job->files->count; i++)
        check_edit(context, job->files->items[i].path, job->stamps[i], job->pending[i].draft);
    for (size_t i = 0; i < job->files->count; i++) {
        pending_file *file = &job->pending[i];
        if (file->draft && !gp_file_replace(file->draft, file->destination))
            gp_fail(context, "cannot replace %s: %s", file->destination, strerror(errno));
        file->draft = NULL;
    }
}

void gp_save_edits(gp_context *context, const gp_files *files, const char *const *stamps) {
    save_job job = {files, stamps, gp_allocate(context, files->count, sizeof(pending_file))};
    if (gp_attempt(context, write_and_replace, &job))
        return;
    for (size_t i = 0; i < files->count; i++)
        if (job.pending[i].draft)
            gp_file_remove(job.pending[i].draft);
    gp_fail_again(context);
}

void gp_save_files(gp_context *context, const gp_files *files) {
    gp_save_edits(context, files, NULL);
}

void gp_save_file(gp_context *context, const char *path, gp_text content) {
    gp_file file = {path, content};
    gp_files files = {&file, 1};
    gp_save_files(context, &files);
}
