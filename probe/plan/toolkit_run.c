/* Running the compiler. */
#include "plan/toolkit.h"

#include "os/process.h"

#include <string.h>

#define COMPILER_TIMEOUT_MS 300000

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
    gp_process_request request = {
        .timeout_ms = COMPILER_TIMEOUT_MS, .with_stderr = true, .needs_exit_code = true};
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

const char *gp_toolkit_output(gp_context *context, const gp_toolkit *toolkit,
                              gp_strings arguments) {
    return run_compiler(context, toolkit, NULL, arguments).output.data;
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
