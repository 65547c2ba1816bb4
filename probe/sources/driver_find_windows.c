#include "sources/driver.h"

#ifdef _WIN32

#include "os/convert_windows.h"
#include "os/paths.h"

/* The driver's installer puts the library in the system directory. A copy that the loader's own
 * search would find first, beside the program or elsewhere, is someone else's. */
static const char *driver_folder(gp_context *context, const gp_settings *settings) {
    wchar_t wide[GP_PATH_SIZE];
    if (*settings->sysroot)
        return gp_path_join(context, settings->sysroot, "Windows/System32");
    return gp_narrow_path(context, wide, GetSystemDirectoryW(wide, GP_PATH_SIZE));
}

gp_driver_files gp_driver_search_system(gp_context *context, const gp_settings *settings,
                                        const gp_driver *driver) {
    gp_driver_files files = {0};
    const char *path = settings->driver, *folder = driver_folder(context, settings);
    if (!path && folder)
        path = gp_path_join(context, folder, driver->file_name);
    if (path)
        gp_driver_files_add(context, &files, path, true);
    return files;
}

#endif
