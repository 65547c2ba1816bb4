#include "output/recipe.h"

#include "output/escape.h"

#include <string.h>

/* As one word for a shell. The filter for .pc values escapes what that format needs besides. */
static void add_host_compiler_flag(gp_text *flags, const char *host_compiler) {
    gp_text_join(flags, " ", "-ccbin=");
    for (const char *at = host_compiler; *at; at++)
        gp_text_format(flags, "%s%c", strchr("\"'\\$`;&|<>()*?[" GP_SPACE, *at) ? "\\" : "", *at);
}

const char *gp_recipe_nvcc_flags(gp_context *context, const gp_decision *decision) {
    gp_text flags = gp_text_new(context);
    gp_text_add(&flags, gp_archs_text(context, &decision->plan.archs, GP_AS_NVCC));
    if (decision->recipe.chose_host_compiler)
        add_host_compiler_flag(&flags, decision->recipe.host_compiler);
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
    gp_text compiler_flags = gp_text_new(context), cflags = gp_text_new(context),
            libs = gp_text_new(context);
    gp_text_add(&compiler_flags, gp_or(recipe->arguments, ""));
    gp_text_join(
        &compiler_flags, " ",
        gp_archs_text(context, &decision->plan.archs, recipe->clang ? GP_AS_CLANG : GP_AS_NVCC));
    if (recipe->host_compiler && !recipe->clang)
        add_host_compiler_flag(&compiler_flags, recipe->host_compiler);
    if (recipe->clang && recipe->include_folders.count)
        gp_text_format(&compiler_flags, " --cuda-path=%s",
                       gp_path_parent(context, recipe->include_folders.items[0]));
    for (size_t i = 0; i < recipe->include_folders.count; i++)
        add_path_flag(&cflags, "-I", recipe->include_folders.items[i]);
    for (size_t i = 0; i < recipe->library_files.count; i++)
        add_library_flags(&libs, recipe->library_files.items[i]);
    if (!*GP_PROGRAM_SUFFIX) /* What nvcc adds to a link, and what dlopen may need. */
        gp_text_join(&libs, " ", recipe->compiler ? "-lstdc++ -lm -lrt -lpthread -ldl" : "-ldl");

    gp_values values = {0};
    gp_values_add(context, &values, "COMPONENT", decision->name);
    gp_values_add(context, &values, "COMPILER", recipe->compiler);
    gp_values_add(context, &values, "COMPILER_FLAGS",
                  gp_trimmed(context, compiler_flags.data, compiler_flags.length));
    gp_values_add(context, &values, "TOOLKIT_VERSION", recipe->toolkit_version);
    gp_values_add(context, &values, "CFLAGS", cflags.data);
    gp_values_add(context, &values, "LIBS", libs.data);
    return values;
}
