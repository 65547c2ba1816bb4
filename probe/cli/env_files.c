/* Finds the files that a command has written. */
#include "cli/env.h"

#include "os/files.h"

#include <string.h>

/* The user waits for this after every command. */
#define LOOKING_MS 900

typedef struct {
    gp_context *context;
    int64_t start_ns, deadline_ms;
    gp_strings roots; /* Resolved. Each has a search of its own. */
    gp_written written;
} file_search;

static bool has_ending(const char *name, const char *endings) {
    const char *dot = strrchr(name, '.'), *at = dot ? strstr(endings, dot) : NULL;
    return at && at[strlen(dot)] == ' ';
}

static bool is_product(const char *path, const gp_file_info *info) {
    const char *name = gp_path_name(path);
    if (gp_ends_with(name, ".whl"))
        return !gp_ends_with(name, "-none-any.whl");
    if (!(info->permissions & 0111) && !gp_contains(name, ".so.") &&
        !has_ending(name, ".so .a .lib .dll .pyd .exe "))
        return false;
    char start[8];
    gp_file_read_start(path, start, sizeof start);
    return gp_starts_with(start, "\177ELF") || gp_starts_with(start, "MZ") ||
           gp_starts_with(start, "!<arch>");
}

static void note_new_file(file_search *search, const char *path, const gp_file_info *info) {
    gp_strings *kind = NULL;
    if (has_ending(gp_path_name(path), ".o .obj .cubin .fatbin .ptx .hsaco .co "))
        kind = &search->written.objects;
    else if (is_product(path, info))
        kind = &search->written.products;
    if (kind && !gp_link_read(search->context, path))
        gp_strings_add(search->context, kind, path);
}

/* Build systems try compilers with programs that are built for any GPU. In CMakeFiles, only a
 * folder <target>.dir holds the project's own code. */
static bool is_not_built_code(const char *folder, const char *name) {
    if (gp_equal(gp_path_name(folder), "CMakeFiles"))
        return !gp_ends_with(name, ".dir");
    return gp_equal(name, "meson-private") || gp_equal(name, ".git");
}

/* Returns whether anything in the folder is new. It follows no link, which could lead anywhere. */
static bool search_folder(file_search *search, const char *folder) {
    gp_context *context = search->context;
    gp_strings names = gp_folder_list(context, folder);
    bool has_news = false;
    for (size_t i = 0; i < names.count && !search->written.is_incomplete; i++) {
        const char *name = names.items[i], *path = gp_path_join(context, folder, name);
        gp_file_info info = gp_file_inspect(path);
        /* This is the time of the last change to the inode, which an installer cannot set back. */
        bool is_new = info.changed_ns >= search->start_ns;
        has_news = has_news || is_new;
        search->written.is_incomplete = gp_clock_ms() > search->deadline_ms;
        if (is_not_built_code(folder, name))
            continue;
        if (info.type == GP_REGULAR_FILE && is_new)
            note_new_file(search, path, &info);
        else if (info.type == GP_FOLDER && !gp_strings_have(&search->roots, path) &&
                 !gp_link_read(context, path))
            has_news = search_folder(search, path) || has_news;
    }
    if (has_news && gp_strings_have(&names, "CMakeCache.txt"))
        gp_strings_add(context, &search->written.cmake_directories, folder);
    return has_news;
}

static const char *build_directory_in(gp_strings command) {
    for (size_t i = 1; i < command.count; i++) {
        const char *word = command.items[i];
        if (gp_equal(command.items[i - 1], "-B") || gp_equal(command.items[i - 1], "--build") ||
            (gp_skip(&word, "-B") && *word))
            return word;
    }
    return ".";
}

static void shorten_paths(gp_strings *paths, const char *here) {
    for (size_t i = 0; here && i < paths->count; i++) {
        const char *rest = paths->items[i];
        if (gp_skip(&rest, here) && gp_skip(&rest, "/"))
            paths->items[i] = rest;
    }
    gp_strings_sort(paths);
}

gp_written gp_files_written_since(gp_context *context, int64_t start_ns, gp_strings command,
                                  const gp_python *python) {
    file_search search = {context, start_ns, .deadline_ms = gp_clock_ms() + LOOKING_MS};
    const char *here = gp_path_resolve(context, ".");
    gp_strings_add_new(context, &search.roots,
                       gp_path_resolve(context, build_directory_in(command)));
    gp_strings_add_new(context, &search.roots, here);
    size_t first_package_folder = search.roots.count;
    for (size_t i = 0; i < python->site_packages.count; i++)
        gp_strings_add_new(context, &search.roots, python->site_packages.items[i]);
    /* Every installer writes a record directly in site-packages. */
    for (size_t i = first_package_folder; i < search.roots.count; i++)
        if (gp_file_inspect(search.roots.items[i]).changed_ns >= start_ns)
            search_folder(&search, search.roots.items[i]);
    for (size_t i = 0; i < first_package_folder; i++)
        search_folder(&search, search.roots.items[i]);
    shorten_paths(&search.written.products, here);
    shorten_paths(&search.written.objects, here);
    shorten_paths(&search.written.cmake_directories, here);
    return search.written;
}
