#include "build/toolkit.h"

#include "base/number.h"
#include "os/process.h"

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

static gp_process_result run_compiler(gp_context *context, const gp_toolkit *toolkit,
                                      const char *flags, gp_strings arguments) {
    gp_process_request request = {.timeout_ms = COMPILER_TIMEOUT_MS, .with_stderr = true};
    gp_strings_add(context, &request.command, toolkit->compiler);
    gp_strings_add_shell_words(context, &request.command, toolkit->arguments);
    gp_strings_add_shell_words(context, &request.command, flags);
    gp_strings_extend(context, &request.command, arguments);
    gp_text shown = gp_text_new(context);
    for (size_t i = 0; i < request.command.count; i++)
        gp_text_join(&shown, " ", request.command.items[i]);
    gp_log(context, "toolkit: running %s", shown.data);
    return gp_process_run(context, &request);
}

const char *gp_toolkit_output(gp_context *context, const gp_toolkit *toolkit, const char *flags,
                              gp_strings arguments) {
    return run_compiler(context, toolkit, flags, arguments).output.data;
}

const char *gp_toolkit_run(gp_context *context, gp_toolkit *toolkit, const char *flags,
                           gp_strings arguments) {
    gp_process_result result = run_compiler(context, toolkit, flags, arguments);
    if (result.end == GP_PROCESS_EXITED && result.code == 0)
        return result.output.data;
    gp_log(context, "toolkit: it failed: %s", result.output.data);
    if (result.end == GP_PROCESS_NOT_STARTED)
        toolkit->problem = strerror(result.code);
    else if (result.end == GP_PROCESS_TIMED_OUT)
        toolkit->problem = "it did not finish within five minutes";
    else if (result.end == GP_PROCESS_KILLED)
        toolkit->problem =
            gp_format(context, "it died of %s", gp_process_killer(context, result.code));
    else
        toolkit->problem = telling_line(context, result.output.data);
    return NULL;
}
