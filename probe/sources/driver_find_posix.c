#include "sources/driver.h"

#ifndef _WIN32

#include "os/system.h"
#include "sources/system_files.h"

#include <string.h>

/* Under a sysroot no loader can be asked, so it is taken to look in the system's folders. */
static gp_driver_files files_in_usual_folders(gp_context *context, const gp_settings *settings,
                                              const gp_driver *driver) {
    static const char *const folders[] = {"/usr/lib/x86_64-linux-gnu",
                                          "/usr/lib/aarch64-linux-gnu",
                                          "/usr/lib/powerpc64le-linux-gnu",
                                          "/usr/lib64",
                                          "/usr/lib",
                                          GP_WSL_FOLDER};
    const char *root = settings->sysroot, *name = driver->file_name;
    gp_driver_files files = {0};
    for (size_t i = 0; i < GP_COUNT(folders); i++)
        gp_driver_files_add(context, &files, gp_format(context, "%s%s/%s", root, folders[i], name),
                            *root != '\0');
    if (driver->search_last)
        driver->search_last(context, settings, &files);
    gp_driver_files_add(context, &files,
                        gp_format(context, "%s/run/opengl-driver/lib/%s", root, name), false);
    return files;
}

/* The loader would crash on a truncated file, and wait for ever on a FIFO. */
static bool any_is_hazard(const gp_driver_files *files) {
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].state == GP_DRIVER_FILE_TRUNCATED ||
            gp_file_inspect(files->items[i].path).type == GP_SPECIAL_FILE)
            return true;
    return false;
}

/* A child leaves the current directory before it loads; the caller's own process cannot. */
static bool loader_would_search_here(gp_context *context, const gp_settings *settings,
                                     const char *name) {
    const char *rest = gp_own_variable("LD_LIBRARY_PATH");
    while (rest && settings->isolation == GP_IN_THIS_PROCESS) {
        size_t length = strcspn(rest, ":;");
        const char *folder = length ? gp_copy(context, rest, length) : ".";
        if (!gp_path_is_absolute(folder) && gp_exists(gp_path_join(context, folder, name)))
            return true;
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return false;
}

static void append_files(gp_context *context, gp_driver_files *files, gp_driver_files more) {
    for (size_t i = 0; i < more.count; i++)
        GP_APPEND(context, files, more.items[i]);
}

gp_driver_files gp_driver_search_system(gp_context *context, const gp_settings *settings,
                                        const gp_driver *driver) {
    const char *name = driver->file_name;
    gp_driver_files files = {0}, listed = {0};
    if (settings->driver) {
        gp_driver_files_add(context, &files, settings->driver, true);
        return files;
    }
    /* These are walked here, since the loader would give up at a damaged file among them. */
    gp_strings folders = gp_search_path(context, "LD_LIBRARY_PATH");
    for (size_t i = 0; i < folders.count && !*settings->sysroot; i++)
        gp_driver_files_add(context, &listed, gp_path_join(context, folders.items[i], name), true);
    if (driver->search_first)
        driver->search_first(context, settings, listed.count ? &listed : &files);
    gp_driver_files usual = files_in_usual_folders(context, settings, driver);
    /* This saves the child, which takes longer than all the rest. A helper's loader may differ. */
    if (!*settings->sysroot && !files.count && !listed.count && !usual.count &&
        settings->isolation == GP_IN_OWN_COPY && gp_shared_object_is_absent(name))
        return files;
    if (!*settings->sysroot && !any_is_hazard(&listed) &&
        !loader_would_search_here(context, settings, name) &&
        (listed.count || !any_is_hazard(&usual)))
        GP_APPEND(context, &files, ((gp_driver_file){name, NULL, GP_DRIVER_FILE_SOUND, true}));
    append_files(context, &files, listed);
    append_files(context, &files, usual);
    return files;
}

#endif
