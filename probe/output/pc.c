#include "output/pc.h"

#include "os/files.h"
#include "output/escape.h"

#include <string.h>

static const char *escaped_after(gp_context *context, const char *start, gp_escape *escape,
                                 const char *string) {
    gp_text text = gp_text_new(context);
    gp_text_add(&text, start);
    escape(&text, string);
    return text.data;
}

/* A path with a byte replaced would be another path. */
static void check_pc_path(gp_context *context, const char *path) {
    if (!gp_pc_can_carry(path))
        gp_fail(context,
                "a .pc file cannot hold the path '%s': avoid line breaks, ${ and $$, a backslash "
                "before #, and a backslash or white space at its end",
                path);
}

/* Readers split Cflags into words after they fill in ${pcfiledir}, and pkgconf escapes only its
 * spaces. Returns a spelling that survives where the file is now, or NULL if there is none. */
static const char *own_folder_as_word(const char *folder) {
    if (gp_contains(folder, "${") || gp_contains(folder, "$$"))
        return NULL;
    if (!strpbrk(folder, "\"'\\\t\v\f"))
        return "${pcfiledir}";
    if (!strpbrk(folder, " '"))
        return "'${pcfiledir}'";
    return strpbrk(folder, " \"\\") ? NULL : "\"${pcfiledir}\"";
}

/* The path follows the folder of the .pc file, or is absolute if that is NULL. */
static const char *include_flag(gp_context *context, const char *pc_folder, const char *path) {
    const char *anchor = pc_folder ? own_folder_as_word(pc_folder) : "";
    if (!anchor) { /* Right where it is, at the price of not moving. */
        path = gp_format(context, "%s%s/", pc_folder, path);
        if (strpbrk(path, "\r\n"))
            check_pc_path(context, path);
    } else if (!strpbrk(anchor, "\"'") && !strpbrk(path, "\"'\\" GP_SPACE)) {
        return "-I${includedir}";
    }
    return escaped_after(context, gp_format(context, "-I%s", gp_or(anchor, "")), gp_escape_pc_word,
                         path);
}

gp_values gp_pc_location(gp_context *context, const char *prefix_or_null, const char *pc_folder,
                         const char *header_folder) {
    const char *anchor = prefix_or_null ? "" : "${pcfiledir}";
    gp_text prefix = gp_text_new(context), include = gp_text_new(context);
    if (prefix_or_null) {
        gp_text_add(&prefix, gp_path_absolute(context, prefix_or_null));
        gp_text_add(&include, gp_ends_with(prefix.data, "/") ? "include" : "/include");
    } else {
        gp_strings from = gp_path_steps(context, pc_folder),
                   to = gp_path_steps(context, header_folder);
        size_t shared = 0;
        while (shared < from.count && shared < to.count &&
               gp_equal(from.items[shared], to.items[shared]))
            shared++;
        for (size_t i = shared; i < from.count; i++)
            gp_text_add(&prefix, "/..");
        for (size_t i = shared; i < to.count; i++)
            gp_text_format(&include, "/%s", to.items[i]);
    }
    const char *whole = gp_format(context, "%s%s", prefix.data, include.data);
    check_pc_path(context, prefix.data);
    check_pc_path(context, include.data);
    const char *flags =
        include_flag(context, prefix_or_null ? NULL : gp_path_absolute(context, pc_folder), whole);
    gp_values values = {0};
    gp_values_add(context, &values, "PREFIX",
                  escaped_after(context, anchor, gp_escape_pc, prefix.data));
    gp_values_add(context, &values, "INCLUDEDIR",
                  escaped_after(context, "${prefix}", gp_escape_pc, include.data));
    gp_values_add(context, &values, "CFLAGS", flags);
    return values;
}

const char *gp_recipe_nvcc_flags(gp_context *context, const gp_decision *decision) {
    gp_text flags = gp_text_new(context);
    gp_text_add(&flags, gp_archs_spelt_for(context, &decision->plan.archs, "nvcc"));
    if (decision->recipe.chosen_host_flag)
        gp_text_join(&flags, " ", decision->recipe.chosen_host_flag);
    return flags.data;
}

static void add_flag(gp_context *context, gp_strings *flags, const char *flag, const char *value) {
    gp_strings_add(context, flags, gp_format(context, "%s%s", flag, value));
}

gp_strings gp_recipe_header_flags(gp_context *context, const gp_recipe *recipe) {
    gp_strings flags = {0};
    for (size_t i = 0; i < recipe->definitions.count; i++)
        add_flag(context, &flags, "-D", recipe->definitions.items[i]);
    for (size_t i = 0; i < recipe->include_folders.count; i++)
        add_flag(context, &flags, "-I", recipe->include_folders.items[i]);
    return flags;
}

/* A file, or a bare name that the linker has been seen to find. */
static void add_library_flags(gp_context *context, gp_strings *flags, const char *file) {
    const char *name = gp_path_name(file), *folder = gp_path_parent(context, file);
    const char *stem = name, *dot = strrchr(name, '.');
    if (name == file) {
        add_flag(context, flags, "-l", name);
    } else if (gp_skip(&stem, "lib") && (gp_equal(dot, ".so") || gp_equal(dot, ".a"))) {
        add_flag(context, flags, "-L", folder);
        add_flag(context, flags, "-l", gp_copy(context, stem, (size_t)(dot - stem)));
    } else {
        add_flag(context, flags, "", file);
    }
    /* So that the program starts, as one that CMake built does; but never with a stub, and the
     * driver comes from the loader. */
    if (gp_contains(name, ".so") && !gp_ends_with(folder, "/stubs") &&
        !gp_starts_with(folder, "/usr/lib") && !gp_equal(name, "libcuda.so"))
        add_flag(context, flags, "-Wl,-rpath,", folder);
}

gp_strings gp_recipe_library_flags(gp_context *context, const gp_recipe *recipe) {
    gp_strings flags = {0};
    for (size_t i = 0; i < recipe->library_files.count; i++)
        add_library_flags(context, &flags, recipe->library_files.items[i]);
    if (!*GP_PROGRAM_SUFFIX) /* What a kernel compiler adds to a link, and what dlopen may need. */
        gp_strings_add_shell_words(context, &flags,
                                   recipe->compiler ? "-lstdc++ -lm -lrt -lpthread -ldl" : "-ldl");
    return flags;
}

static const char *flags_for_pc(gp_context *context, gp_strings flags) {
    gp_text text = gp_text_new(context);
    for (size_t i = 0; i < flags.count; i++) {
        if (strpbrk(flags.items[i], "\r\n"))
            gp_fail(context, "a .pc file cannot hold the path in '%s'", flags.items[i]);
        gp_text_join(&text, " ", "");
        gp_escape_pc_word(&text, flags.items[i]);
    }
    return text.data;
}

gp_values gp_recipe_values(gp_context *context, const gp_decision *decision) {
    const gp_recipe *recipe = &decision->recipe;
    gp_values values = {0};
    gp_values_add(context, &values, "COMPONENT", decision->name);
    gp_values_add(context, &values, "COMPILER", recipe->compiler);
    gp_values_add(context, &values, "COMPILER_FLAGS", recipe->compiler_flags);
    gp_values_add(context, &values, "USERS_FLAGS", recipe->users_flags);
    gp_values_add(context, &values, "TOOLKIT_VERSION", recipe->toolkit_version);
    gp_values_add(context, &values, "CFLAGS",
                  flags_for_pc(context, gp_recipe_header_flags(context, recipe)));
    gp_values_add(context, &values, "LIBS",
                  flags_for_pc(context, gp_recipe_library_flags(context, recipe)));
    return values;
}
