#include "cli/commands.h"

#include "machine/probe.h"
#include "output/report_output.h"

int gp_command_report(gp_invocation *call) {
    call->settings.free_memory = call->options.free_memory != NULL;
    call->settings.launch = call->options.launch != NULL;
    gp_report report = gp_probe_machine(call->context, &call->settings, GP_EVERY_BACKEND, NULL);
    gp_print(
        call,
        (call->options.json ? gp_report_as_json : gp_report_as_text)(call->context, &report).data);
    return GP_EXIT_YES;
}
