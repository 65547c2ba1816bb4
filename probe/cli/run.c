#include "cli/commands.h"

#include "machine/probe.h"
#include "schedule/visible.h"

static void hide_unfit_devices(gp_context *context, const gp_report *report, const gp_needs *needs,
                               gp_strings command) {
    gp_strings names = gp_visible_names(context, report, gp_variable("CUDA_VISIBLE_DEVICES"),
                                        gp_sets_device_order(command));
    gp_text visible = gp_text_new(context);
    bool any_unfit = false;
    for (size_t i = 0; i < report->devices.count; i++) {
        const gp_device *device = &report->devices.items[i];
        if (device->cuda_index == GP_UNKNOWN)
            continue;
        if (gp_device_meets(report, device, needs))
            gp_text_join(&visible, ",", names.items[device->cuda_index]);
        else
            any_unfit = true;
    }
    if (any_unfit && visible.length)
        gp_variable_set(context, "CUDA_VISIBLE_DEVICES", visible.data);
}

int gp_command_run(gp_invocation *call) {
    gp_report report = gp_probe_briefly(call->context, &call->settings);
    const char *unmet = gp_needs_unmet(call->context, &report, &call->options.needs);
    if (unmet)
        return gp_skip_command(call, "skipped", unmet);
    hide_unfit_devices(call->context, &report, &call->options.needs, call->options.command);
    return gp_become_command(call, call->options.command);
}
