#include "build/libraries.h"

#define HEADER_LIMIT ((size_t)8 << 20)

/* Below a prefix, as toolkits, distributions and packages have them. */
static const char *const library_folders[] = {"lib64", "lib", "lib/x86_64-linux-gnu",
                                              "lib/aarch64-linux-gnu", "lib/x64"};
static const char *const include_folders[] = {"include", "include/x86_64-linux-gnu",
                                              "include/aarch64-linux-gnu"};

static const char *library_in_folder(gp_context *context, const char *folder, const char *stem,
                                     bool by_soname) {
    static const char *const forms[][2] = {{"lib", ".so"}, {"lib", ".a"}, {"", ".lib"}};
    if (!gp_exists(folder))
        return NULL;
    for (size_t i = 0; i < GP_COUNT(forms); i++) {
        const char *file = gp_format(context, "%s/%s%s%s", folder, forms[i][0], stem, forms[i][1]);
        if (gp_exists(file))
            return file;
    }
    /* Python wheels have no links, and so only the name with a version. */
    gp_strings names = gp_folder_list_sorted(context, folder);
    const char *versioned = gp_format(context, "lib%s.so.", stem);
    for (size_t i = 0; i < names.count && by_soname; i++)
        if (gp_starts_with(names.items[i], versioned))
            return gp_path_join(context, folder, names.items[i]);
    return NULL;
}

/* The best prefix wins whatever its layout, so that no toolkit lends another its libraries. */
const char *gp_file_to_link(gp_context *context, const gp_strings *prefixes, const char *stem,
                            bool by_soname) {
    static const char *const kinds[] = {"", "/stubs"};
    for (size_t k = 0; k < GP_COUNT(kinds); k++) {
        for (size_t p = 0; p < prefixes->count; p++) {
            for (size_t f = 0; f < GP_COUNT(library_folders); f++) {
                const char *folder =
                    gp_format(context, "%s/%s%s", prefixes->items[p], library_folders[f], kinds[k]);
                const char *file = library_in_folder(context, folder, stem, by_soname);
                if (file)
                    return file;
            }
        }
    }
    return NULL;
}

const char *gp_folder_of_header(gp_context *context, const gp_strings *prefixes,
                                const char *header) {
    for (size_t p = 0; p < prefixes->count; p++) {
        for (size_t f = 0; f < GP_COUNT(include_folders); f++) {
            const char *folder = gp_path_join(context, prefixes->items[p], include_folders[f]);
            if (gp_exists(gp_path_join(context, folder, header)))
                return folder;
        }
    }
    return NULL;
}

gp_strings gp_prefixes_of_library(gp_context *context, const gp_build_setup *setup,
                                  const char *name, gp_strings named_roots) {
    const char *upper = gp_identifier(context, name, true);
    gp_strings prefixes = {0};
    gp_strings_add_new(context, &prefixes, gp_own_variable(gp_format(context, "%s_ROOT", upper)));
    gp_strings_add_new(context, &prefixes, gp_own_variable(gp_format(context, "%s_HOME", upper)));
    gp_strings_extend(context, &prefixes, named_roots);
    gp_strings_extend(context, &prefixes, gp_split(context, setup->prefixes, ";"));
    gp_strings_extend(context, &prefixes, gp_search_path(context, "CMAKE_PREFIX_PATH"));
    gp_strings_add_new(context, &prefixes,
                       gp_own_variable("CONDA_BUILD") ? gp_own_variable("PREFIX") : NULL);
    gp_strings_add_new(context, &prefixes, gp_own_variable("CONDA_PREFIX"));
    return prefixes;
}

const char *gp_header_text(gp_context *context, const char *folder, const char *header) {
    gp_text text;
    return folder && !gp_file_read(context, gp_path_join(context, folder, header), HEADER_LIMIT,
                                   &text)
               ? text.data
               : "";
}

gp_linked_library gp_linked_library_find(gp_context *context, const gp_build_setup *setup,
                                         gp_strings of_toolkit, gp_linked_library wanted) {
    gp_strings prefixes = of_toolkit;
    gp_strings_extend(context, &prefixes,
                      gp_prefixes_of_library(context, setup, wanted.name, (gp_strings){0}));
    if (!setup->processor)
        gp_strings_extend(context, &prefixes, setup->system_prefixes);
    if (wanted.stem)
        gp_strings_add_new(context, &wanted.files,
                           gp_file_to_link(context, &prefixes, wanted.stem, true));
    wanted.include_folder = gp_folder_of_header(context, &prefixes, wanted.header);
    return wanted;
}

const char *gp_linked_library_lack(gp_context *context, const gp_linked_library *library,
                                   const gp_toolkit *toolkit) {
    const char *label = gp_toolkit_label(context, toolkit);
    if (library->stem && !library->files.count)
        return gp_format(context, "%s has no library %s, and none is in CMAKE_PREFIX_PATH", label,
                         library->name);
    if (library->header && !library->include_folder)
        return gp_format(context,
                         "the library %s lacks its header %s, in %s and in CMAKE_PREFIX_PATH",
                         library->name, library->header, label);
    return NULL;
}
