/* What `run` and the tests' launcher share: becoming a command, or skipping it. */
#include "cli/commands.h"

#include "os/process.h"

#include <errno.h>
#include <string.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 }; /* As a shell's. */

int gp_skip_command(gp_invocation *call, const char *announcement, const char *why) {
    bool required = gp_switch_variable(call->context, "GPUPROBE_REQUIRE_GPU");
    gp_tell(call,
            gp_format(call->context, "%s: %s",
                      required ? "failing, since GPUPROBE_REQUIRE_GPU is set" : announcement, why));
    return required ? GP_EXIT_NO : GP_EXIT_SKIPPED;
}

int gp_become_command(gp_invocation *call, gp_strings command) {
    gp_process_become(call->context, command, call->output);
    int error = errno;
    gp_tell(call, gp_format(call->context, "cannot run %s: %s", command.items[0], strerror(error)));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
