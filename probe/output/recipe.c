#include "output/recipe.h"

#include "output/escape.h"

#include <string.h>

const char *gp_recipe_nvcc_flags(gp_context *context, const gp_decision *decision) {
    gp_text flags = gp_text_new(context);
    gp_text_add(&flags, gp_archs_spelt_for(context, &decision->plan.archs, "nvcc"));
    if (decision->recipe.chosen_host_flag)
        gp_text_join(&flags, " ", decision->recipe.chosen_host_flag);
    return flags.data;
}

static void add_path_flag(gp_text *flags, const char *flag, const char *path) {
    if (strpbrk(path, "\r\n"))
        gp_fail(flags->context, "a .pc file cannot hold the path '%s'", path);
    gp_text_join(flags, " ", flag);
    gp_escape_pc_word(flags, path);
}

/* A file, or a bare name that the linker has been seen to find. */
static void add_library_flags(gp_text *flags, const char *file) {
    gp_context *context = flags->context;
    const char *name = gp_path_name(file), *folder = gp_path_parent(context, file);
    const char *stem = name, *dot = strrchr(name, '.');
    if (name == file) {
        add_path_flag(flags, "-l", name);
    } else if (gp_skip(&stem, "lib") && (gp_equal(dot, ".so") || gp_equal(dot, ".a"))) {
        add_path_flag(flags, "-L", folder);
        add_path_flag(flags, "-l", gp_copy(context, stem, (size_t)(dot - stem)));
    } else {
        add_path_flag(flags, "", file);
    }
    /* So that the program starts, as one that CMake built does; but never with a stub. */
    if (gp_contains(name, ".so") && !gp_ends_with(folder, "/stubs") &&
        !gp_starts_with(folder, "/usr/lib"))
        add_path_flag(flags, "-Wl,-rpath,", folder);
}

gp_values gp_recipe_values(gp_context *context, const gp_decision *decision) {
    const gp_recipe *recipe = &decision->recipe;
    gp_text cflags = gp_text_new(context), libs = gp_text_new(context);
    for (size_t i = 0; i < recipe->definitions.count; i++)
        add_path_flag(&cflags, "-D", recipe->definitions.items[i]);
    for (size_t i = 0; i < recipe->include_folders.count; i++)
        add_path_flag(&cflags, "-I", recipe->include_folders.items[i]);
    for (size_t i = 0; i < recipe->library_files.count; i++)
        add_library_flags(&libs, recipe->library_files.items[i]);
    if (!*GP_PROGRAM_SUFFIX) /* What a kernel compiler adds to a link, and what dlopen may need. */
        gp_text_join(&libs, " ", recipe->compiler ? "-lstdc++ -lm -lrt -lpthread -ldl" : "-ldl");

    gp_values values = {0};
    gp_values_add(context, &values, "COMPONENT", decision->name);
    gp_values_add(context, &values, "COMPILER", recipe->compiler);
    gp_values_add(context, &values, "COMPILER_FLAGS", recipe->compiler_flags);
    gp_values_add(context, &values, "TOOLKIT_VERSION", recipe->toolkit_version);
    gp_values_add(context, &values, "CFLAGS", cflags.data);
    gp_values_add(context, &values, "LIBS", libs.data);
    return values;
}
