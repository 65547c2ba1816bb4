/* Where nvcc says that it and its files are. Its path tells nothing when it is a script, a link to
 * ccache, or one of several packages. */
#include "backends/cuda/toolkit.h"

#include "os/paths.h"
#include "os/system.h"
#include "sources/system_files.h"

#include <string.h>

bool gp_cuda_is_plain(gp_context *context, const gp_toolkit *toolkit, const gp_build_setup *setup) {
    const char *folder = gp_path_parent(context, toolkit->compiler);
    return gp_exists(gp_path_join(context, folder, "nvcc.profile")) &&
           gp_cuda_header(context, toolkit, setup, NULL);
}

/* "/usr" for "/usr/lib/x86_64-linux-gnu/stubs". NULL if there is no such folder. */
static const char *root_above(gp_context *context, const char *folder) {
    for (const char *parent; strlen(parent = gp_path_parent(context, folder)) < strlen(folder);
         folder = parent) {
        const char *name = gp_path_name(folder);
        if (gp_equal(name, "include") || gp_equal(name, "lib") || gp_equal(name, "lib64"))
            return gp_path_resolve(context, parent);
    }
    return NULL;
}

static void add_roots_of_flags(gp_context *context, gp_strings *roots, const char *flags) {
    gp_strings words = {0};
    gp_strings_add_shell_words(context, &words, flags);
    for (size_t i = 0; i < words.count; i++) {
        const char *folder = words.items[i];
        if ((gp_skip(&folder, "-I") || gp_skip(&folder, "-L")) && gp_path_is_absolute(folder))
            gp_strings_add_new(context, roots, root_above(context, folder));
    }
}

void gp_cuda_ask_home(gp_context *context, gp_toolkit *toolkit) {
    /* nvcc prints its settings, and then refuses the file before it needs a host compiler. */
    const char *settings =
        gp_toolkit_output(context, toolkit, NULL, gp_split(context, "-v no-such-input", " "));
    const char *folder = gp_labelled_value(context, settings, "#$ _HERE_=");
    if (!folder || !gp_path_is_absolute(folder))
        return;
    toolkit->wrapped =
        gp_path_absolute(context, gp_path_join(context, folder, "nvcc" GP_PROGRAM_SUFFIX));
    gp_strings roots =
        gp_toolkit_at(context, GP_DEFAULT_BACKEND, toolkit->wrapped, toolkit->origin).roots;
    add_roots_of_flags(context, &roots, gp_labelled_value(context, settings, "#$ INCLUDES="));
    add_roots_of_flags(context, &roots, gp_labelled_value(context, settings, "#$ LIBRARIES="));
    toolkit->stated_roots = roots;
}

static const char *toolkits_at_odds(gp_context *context, const gp_build_setup *setup,
                                    const gp_memo *memo) {
    const char *home = gp_own_variable("CUDA_HOME");
    if (!home)
        return NULL;
    const char *nvcc = gp_path_join(context, home, "bin/nvcc" GP_PROGRAM_SUFFIX);
    gp_toolkit both[] = {gp_toolkit_at(context, GP_DEFAULT_BACKEND, nvcc, "CUDA_HOME"),
                         gp_toolkit_at(context, GP_DEFAULT_BACKEND, "nvcc", "PATH")};
    for (size_t i = 0; i < GP_COUNT(both); i++) {
        if (!both[i].compiler)
            return NULL;
        if (!gp_cuda_is_plain(context, &both[i], setup)) /* It may wrap the other. */
            gp_cuda_ask_compiler(context, &both[i], setup, memo);
    }
    if (gp_equal(gp_toolkit_identity(context, &both[0]), gp_toolkit_identity(context, &both[1])))
        return NULL;
    return gp_format(context, "CUDA_HOME and PATH name different toolkits: %s and %s",
                     both[0].compiler, both[1].compiler);
}

const char *gp_cuda_notice(gp_context *context, const gp_build_setup *setup, const gp_memo *memo) {
    gp_toolkit named = {.roots = gp_cuda_named_roots(context, setup)};
    /* Outside CMake, --toolkit-root is refused instead. */
    bool is_empty = named.roots.count && (setup->from_cmake || !setup->root) &&
                    !gp_cuda_header(context, &named, setup, NULL);
    for (size_t i = 0; i < named.roots.count; i++)
        is_empty = is_empty && !gp_exists(gp_path_join(context, named.roots.items[i],
                                                       "bin/nvcc" GP_PROGRAM_SUFFIX));
    if (is_empty)
        return gp_format(context, "%s holds no CUDA toolkit, so CUDAToolkit_ROOT is passed over",
                         named.roots.items[0]);
    return toolkits_at_odds(context, setup, memo);
}
