/* Standard output and standard error. */
#include "cli/invocation.h"

#include "output/escape.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void gp_print(gp_invocation *call, const char *text) {
    if (!gp_channel_write(call->output, text, strlen(text)))
        gp_fail(call->context, "cannot write to standard output: %s", strerror(errno));
}

void gp_print_line(gp_invocation *call, const char *text) {
    gp_print(call, gp_format(call->context, "%s\n", text));
}

void gp_tell(gp_invocation *call, const char *text) {
    gp_text line = gp_text_new(call->context);
    gp_escape_terminal(&line, text);
    (void)fprintf(stderr, "gpuprobe: %s\n", line.data);
}

/* A preloaded library can print before main. glibc runs .preinit_array earlier still, so standard
 * output is put out of reach there, and brought back when the preloaded libraries have started. */

#ifdef __GLIBC__

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Volatile, or Clang runs the constructor at compile time, as if nothing could come before it. */
static volatile gp_channel hidden_stdout = -1;

static void hide_stdout(void) {
    if (fcntl(STDOUT_FILENO, F_GETFD) >= 0)
        hidden_stdout = gp_channel_take_stdout();
}

__attribute__((section(".preinit_array"),
               used)) static void (*const hide_early)(void) = hide_stdout;

__attribute__((constructor)) static void bring_back_stdout(void) {
    if (hidden_stdout < 0)
        return;
    (void)fflush(stdout);
    dup2((int)hidden_stdout, STDOUT_FILENO);
    close((int)hidden_stdout);
}

#endif
