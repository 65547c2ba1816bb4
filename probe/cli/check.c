#include "cli/commands.h"

#include "machine/detector.h"
#include "machine/probe.h"

static bool some_offer_is_unusable(const gp_report *report, gp_backend_id id) {
    for (size_t i = 0; i < report->devices.count; i++) {
        const gp_use *use = &report->devices.items[i].uses[id];
        if (use->index != GP_UNKNOWN && !use->usable)
            return true;
    }
    return false;
}

int gp_command_check(gp_invocation *call) {
    gp_backend_id id = call->options.needs.backend;
    const gp_backend *backend = gp_backend_at(id);
    call->settings.launch = call->options.launch != NULL;
    if (call->settings.launch && !backend->detector()->can_launch)
        gp_fail(call->context, "--launch has no test kernel for the back end %s", backend->name);
    gp_report report = gp_probe_briefly(call->context, &call->settings, id);
    const char *unmet = gp_needs_unmet(call->context, &report, &call->options.needs);
    /* Whoever asks for a launch wants to hear of a GPU that failed, even if the others will do. */
    if (call->settings.launch && report.verdicts[id].status == GP_USABLE &&
        some_offer_is_unusable(&report, id))
        gp_tell(call, gp_verdict_explain(call->context, &report.verdicts[id]));
    if (unmet)
        gp_tell(call, unmet);
    return unmet ? GP_EXIT_NO : GP_EXIT_YES;
}
