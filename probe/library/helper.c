/* Loading a library in a fork of a threaded program is unsafe, so the child is the gpuprobe
 * program wherever one can be found. */
#include "library/library.h"

#include "os/paths.h"
#include "os/system.h"

/* The build sets these to where it installs the program. */
#ifndef GP_BINDIR
#define GP_BINDIR "/usr/bin"
#endif
#ifndef GP_BINDIR_FROM_LIBDIR
#define GP_BINDIR_FROM_LIBDIR "../bin"
#endif

const char *gp_library_find_helper(gp_context *context) {
    const char *named = gp_own_variable("GPUPROBE_EXECUTABLE");
    if (named)
        return gp_path_absolute(context, named);
    gp_strings folders = {0};
    /* In a static link the name below is argv[0], which the user of a privileged program chooses.
     */
    const char *self = gp_is_privileged() ? NULL : gp_file_holding(context, gp_library_lock);
    self = self ? gp_path_resolve(context, self) : NULL;
    if (self) {
        const char *folder = gp_path_parent(context, self);
        gp_strings_add(context, &folders, folder);
        gp_strings_add(context, &folders, gp_path_join(context, folder, GP_BINDIR_FROM_LIBDIR));
    }
    gp_strings_add(context, &folders, GP_BINDIR);
    gp_strings_extend(context, &folders, gp_search_path(context, "PATH"));
    return gp_find_program(context, folders, "gpuprobe");
}
