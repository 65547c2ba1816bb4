#include "os/paths.h"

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
