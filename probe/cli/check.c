#include "cli/commands.h"

#include "machine/probe.h"

int gp_command_check(gp_invocation *call) {
    gp_report report =
        gp_probe_briefly(call->context, &call->settings, call->options.needs.backend);
    const char *unmet = gp_needs_unmet(call->context, &report, &call->options.needs);
    if (unmet)
        gp_tell(call, unmet);
    return unmet ? GP_EXIT_NO : GP_EXIT_YES;
}
