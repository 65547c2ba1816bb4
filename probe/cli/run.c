#include "cli/commands.h"

#include "machine/probe.h"
#include "schedule/visible.h"

static void hide_unfit_devices(gp_context *context, const gp_report *report, const gp_needs *needs,
                               gp_strings command) {
    gp_backend_id id = needs->backend;
    gp_devices listed = gp_listed_gpus(context, report, id);
    bool any_order = gp_sets_device_order(context, command, id), any_unfit = false;
    gp_text visible = gp_text_new(context);
    for (size_t i = 0; i < listed.count; i++) {
        const gp_use *use = &listed.items[i].uses[id];
        if (gp_device_meets(report, &listed.items[i], needs))
            gp_text_join(&visible, ",", any_order ? use->name_in_any_order : use->name);
        else if (use->index != GP_UNKNOWN)
            any_unfit = true;
    }
    /* The indices of a list that it inherits would name other GPUs in its order. */
    bool misleads = any_order && gp_own_variable(gp_list_variable(id));
    if ((any_unfit || misleads) && visible.length)
        gp_variable_set(context, gp_list_variable(id), visible.data);
}

int gp_command_run(gp_invocation *call) {
    gp_report report =
        gp_probe_briefly(call->context, &call->settings, call->options.needs.backend);
    const char *unmet = gp_needs_unmet(call->context, &report, &call->options.needs);
    if (unmet)
        return gp_skip_command(call, "skipped", unmet);
    hide_unfit_devices(call->context, &report, &call->options.needs, call->options.command);
    return gp_become_command(call, call->options.command);
}
