#include "toolkit/toolkit.h"

#include "base/number.h"
#include "toolkit/exports.h"

#include <string.h>

#define COMPILER_TIMEOUT_MS 300000

static void add_root_of_program(gp_context *context, gp_strings *roots, const char *program) {
    gp_strings_add_new(context, roots, gp_path_parent(context, gp_path_parent(context, program)));
}

gp_toolkit gp_toolkit_at(gp_context *context, gp_backend_id backend, const char *command,
                         const char *origin) {
    gp_toolkit toolkit = {.backend = backend, .origin = origin, .version = GP_UNKNOWN};
    toolkit.compiler = gp_program_named(context, command);
    /* The program's own path may hold spaces. */
    for (const char *space = command; !toolkit.compiler && (space = strchr(space, ' ')); space++) {
        toolkit.compiler =
            gp_program_named(context, gp_copy(context, command, (size_t)(space - command)));
        toolkit.arguments = space + strspn(space, " ");
    }
    if (!toolkit.compiler) {
        toolkit.problem =
            gp_format(context, "%s names '%s', which is not a program", origin, command);
        return toolkit;
    }
    add_root_of_program(context, &toolkit.roots, toolkit.compiler);
    add_root_of_program(context, &toolkit.roots,
                        gp_or(gp_path_resolve(context, toolkit.compiler), toolkit.compiler));
    return toolkit;
}

const char *gp_toolkit_identity(gp_context *context, const gp_toolkit *toolkit) {
    const char *file = gp_or(toolkit->wrapped, gp_or(toolkit->compiler, ""));
    return gp_or(gp_path_resolve(context, file), file);
}

void gp_toolkits_add_new(gp_context *context, gp_toolkits *list, gp_toolkit toolkit) {
    const char *identity = gp_toolkit_identity(context, &toolkit);
    for (size_t i = 0; i < list->count; i++)
        if (gp_equal(identity, gp_toolkit_identity(context, &list->items[i])))
            return;
    GP_APPEND(context, list, toolkit);
}

const char *gp_toolkit_label(gp_context *context, const gp_toolkit *toolkit) {
    return gp_format(context, "%s %s (%s)", gp_backend_at(toolkit->backend)->title,
                     toolkit->version == GP_UNKNOWN ? "of unknown version"
                                                    : gp_version_text(context, toolkit->version),
                     gp_or(toolkit->home, gp_or(toolkit->compiler, "no compiler")));
}

gp_strings gp_versioned_entries(gp_context *context, gp_strings parents, const char *start) {
    gp_strings entries = {0};
    for (size_t p = 0; p < parents.count; p++) {
        gp_strings names = gp_folder_list(context, parents.items[p]);
        gp_strings_sort_newest_first(&names);
        for (size_t i = 0; i < names.count; i++)
            if (gp_starts_with(names.items[i], start))
                gp_strings_add(context, &entries,
                               gp_path_join(context, parents.items[p], names.items[i]));
    }
    return entries;
}

/* The compiler's own words: its first line that reports an error, else its last line. */
static const char *telling_line(gp_context *context, const char *output) {
    gp_strings lines = gp_split(context, output, "\r\n");
    const char *line = lines.count ? lines.items[lines.count - 1] : "it printed nothing";
    for (size_t i = lines.count; i-- > 0;) {
        const char *lower = gp_lower(context, lines.items[i]);
        if (gp_contains(lower, "error") || gp_contains(lower, "fatal") ||
            gp_contains(lower, "cannot find") || gp_contains(lower, "no such file"))
            line = lines.items[i];
    }
    return gp_format(context, "%.600s", gp_trimmed(context, line, strlen(line)));
}

/* Clang 14 and 15 leave a folder in TMPDIR for each GPU, even in a dry run. */
static gp_process_result run_with_own_tmpdir(gp_context *context, const gp_process_spec *spec) {
    /* Inside a trial's folder, ours is removed with that one if we are killed. */
    const char *outer = context->temporary_folder;
    outer = outer && gp_exists(outer) ? outer : NULL;
    const char *folder = gp_folder_create_temporary(context, outer);
    context->temporary_folder = gp_or(outer, folder);
    if (!folder)
        return gp_process_run(context, spec);
    gp_records changed = {0};
    gp_export(context, &changed, "TMPDIR", folder);
    gp_process_result result = gp_process_run(context, spec);
    gp_exports_undo(context, &changed, 0);
    gp_folder_remove(context, folder);
    return result;
}

gp_process_result gp_tool_run(gp_context *context, const gp_toolkit *toolkit,
                              gp_process_spec spec) {
    spec.timeout_ms = COMPILER_TIMEOUT_MS;
    spec.with_stderr = true;
    gp_text shown = gp_text_new(context);
    for (size_t i = 0; i < spec.command.count; i++)
        gp_text_join(&shown, " ", spec.command.items[i]);
    gp_log(context, "toolkit: running %s", shown.data);
    return toolkit->clang ? run_with_own_tmpdir(context, &spec) : gp_process_run(context, &spec);
}

const char *gp_tool_problem(gp_context *context, const gp_process_result *result) {
    if (result->end == GP_PROCESS_EXITED && result->code == 0)
        return NULL;
    gp_log(context, "toolkit: it failed: %s", result->output.data);
    if (result->end == GP_PROCESS_NOT_STARTED)
        return strerror(result->code);
    if (result->end == GP_PROCESS_TIMED_OUT)
        return "it did not finish within five minutes";
    if (result->end == GP_PROCESS_KILLED)
        return gp_format(context, "it died of %s", gp_process_killer(context, result->code));
    return telling_line(context, result->output.data);
}

const char *gp_toolkit_output(gp_context *context, gp_toolkit *toolkit, const char *flags,
                              gp_strings arguments) {
    gp_process_spec spec = {0};
    gp_strings_add(context, &spec.command, toolkit->compiler);
    gp_strings_add_shell_words(context, &spec.command, toolkit->arguments);
    gp_strings_add_shell_words(context, &spec.command, flags);
    gp_strings_extend(context, &spec.command, arguments);
    gp_process_result result = gp_tool_run(context, toolkit, spec);
    toolkit->problem = gp_or(gp_tool_problem(context, &result), toolkit->problem);
    return result.output.data;
}

const char *gp_toolkit_run(gp_context *context, gp_toolkit *toolkit, const char *flags,
                           gp_strings arguments) {
    gp_toolkit run = *toolkit;
    run.problem = NULL;
    const char *output = gp_toolkit_output(context, &run, flags, arguments);
    toolkit->problem = gp_or(run.problem, toolkit->problem);
    return run.problem ? NULL : output;
}

#define HEADER_LIMIT ((size_t)8 << 20)

/* Below a prefix, as toolkits, distributions and packages have them; or in the folder itself. */
static const char *const library_folders[] = {
    "/lib64", "/lib", "/lib/x86_64-linux-gnu", "/lib/aarch64-linux-gnu", "/lib/x64", ""};
static const char *const include_folders[] = {"/include", "/include/x86_64-linux-gnu",
                                              "/include/aarch64-linux-gnu", ""};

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
                    gp_format(context, "%s%s%s", prefixes->items[p], library_folders[f], kinds[k]);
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
            const char *folder = gp_path_absolute(
                context, gp_format(context, "%s%s", prefixes->items[p], include_folders[f]));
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
    gp_strings_extend(context, &prefixes, setup->users_folders);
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
                                   const gp_toolkit *toolkit, const gp_build_setup *setup) {
    const char *label = gp_toolkit_label(context, toolkit);
    if (library->stem && !library->files.count && !library->target)
        return gp_format(context, "%s has no library %s, and none is in %s", label, library->name,
                         setup->words.library_path);
    if (library->header && !library->include_folder)
        return gp_format(context, "the library %s lacks its header %s, in %s and in %s",
                         library->name, library->header, label, setup->words.library_path);
    return NULL;
}
