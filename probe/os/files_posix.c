#include "os/files.h"

#ifndef _WIN32

#include "os/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

gp_file_info gp_file_inspect(const char *path) {
    gp_file_info info = {0};
    struct stat status;
    if (stat(path, &status) != 0)
        return info;
    info.type = S_ISDIR(status.st_mode) ? GP_FOLDER : GP_SPECIAL_FILE;
    if (S_ISREG(status.st_mode))
        info.type = GP_REGULAR_FILE;
    info.size = status.st_size;
#ifdef __APPLE__
    struct timespec changed = status.st_ctimespec;
#else
    struct timespec changed = status.st_ctim;
#endif
    info.changed_ns = (int64_t)changed.tv_sec * 1000000000 + changed.tv_nsec;
    info.inode = (int64_t)status.st_ino;
    info.owner = status.st_uid;
    info.group = status.st_gid;
    info.permissions = status.st_mode & 0777U;
    return info;
}

bool gp_file_is_program(const char *path) {
    return gp_file_inspect(path).type == GP_REGULAR_FILE && access(path, X_OK) == 0;
}

bool gp_file_is_open_to_us(const char *path) {
    /* AT_EACCESS is emulated from the mode bits on older systems, which misses ACLs and cgroups. */
    return faccessat(AT_FDCWD, path, R_OK | W_OK, gp_is_privileged() ? AT_EACCESS : 0) == 0;
}

int64_t gp_file_read_start(const char *path, char *buffer, size_t size) {
    buffer[0] = '\0';
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        return -1;
    struct stat status;
    int error = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? 0 : EINVAL;
    size_t length = 0;
    while (!error && length < size - 1) {
        ssize_t count = read(file, buffer + length, size - 1 - length);
        if (count == 0)
            break;
        if (count > 0)
            length += (size_t)count;
        else if (errno != EINTR)
            error = errno;
    }
    close(file);
    buffer[length] = '\0';
    errno = error;
    return error ? -1 : (int64_t)length;
}

typedef struct {
    DIR *folder;
    gp_strings names;
} folder_listing;

static void read_folder_names(gp_context *context, void *data) {
    folder_listing *listing = data;
    for (const struct dirent *entry; (entry = readdir(listing->folder));) {
        const char *name = entry->d_name;
        if (!gp_equal(name, ".") && !gp_equal(name, ".."))
            gp_strings_add(context, &listing->names, gp_copy(context, name, strlen(name)));
    }
}

gp_strings gp_folder_list(gp_context *context, const char *path) {
    folder_listing listing = {opendir(path), {0}};
    if (!listing.folder) {
        if (errno == ENOMEM)
            gp_fail(context, "out of memory");
        return listing.names;
    }
    bool complete = gp_attempt(context, read_folder_names, &listing);
    closedir(listing.folder);
    if (!complete)
        gp_fail_again(context);
    return listing.names;
}

char *gp_link_read(gp_context *context, const char *path) {
    char target[GP_PATH_SIZE];
    ssize_t length = readlink(path, target, sizeof target);
    return length > 0 ? gp_copy(context, target, (size_t)length) : NULL;
}

char *gp_path_resolve(gp_context *context, const char *path) {
    char resolved[GP_PATH_SIZE];
    if (realpath(path, resolved))
        return gp_copy(context, resolved, strlen(resolved));
    if (errno == ENOMEM)
        gp_fail(context, "out of memory");
    return NULL;
}

bool gp_path_is_absolute(const char *path) {
    return path[0] == '/';
}

const char *gp_path_absolute(gp_context *context, const char *path) {
    const char *here = gp_path_is_absolute(path) ? NULL : gp_path_resolve(context, ".");
    return here ? gp_path_join(context, here, path) : path;
}

bool gp_folder_create(const char *path) {
    return mkdir(path, 0777) == 0;
}

/* Only root can give a file away, but a member of its group can keep that. */
static bool take_after(int file, const gp_file_info *model) {
    bool has_group = fchown(file, (uid_t)model->owner, (gid_t)model->group) == 0 ||
                     fchown(file, (uid_t)-1, (gid_t)model->group) == 0;
    return fchmod(file, (mode_t)model->permissions) == 0 && has_group;
}

bool gp_file_create(const char *path, const char *bytes, size_t length, const gp_file_info *model) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    if (model->type == GP_REGULAR_FILE)
        take_after(file, model);
    int error = gp_channel_write(file, bytes, length) ? 0 : errno;
    if (close(file) != 0 && !error)
        error = errno;
    if (error)
        unlink(path);
    errno = error;
    return !error;
}

bool gp_file_replace(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool gp_file_remove(const char *path) {
    return remove(path) == 0;
}

char *gp_folder_create_temporary(gp_context *context, const char *parent_or_null) {
    const char *parent = gp_or(parent_or_null, gp_or(gp_own_variable("TMPDIR"), "/tmp"));
    char *folder = mkdtemp(gp_format(context, "%s/gpuprobe-XXXXXX", parent));
    context->temporary_folder = folder;
    return folder;
}

#endif
