#include "cli/commands.h"

#include "machine/probe.h"
#include "output/capture_text.h"
#include "sources/system_files.h"

#include <string.h>

static void add_host_names(gp_context *context, gp_strings *hosts, const char *name) {
    gp_strings_add_new(context, hosts, name);
    if (name)
        gp_strings_add_new(context, hosts, gp_copy(context, name, strcspn(name, ".")));
}

static gp_identity own_identity(gp_context *context, const gp_settings *settings) {
    static const char *const user_variables[] = {"USER", "LOGNAME", "SUDO_USER", "USERNAME"};
    const char *home = gp_or(gp_variable("HOME"), "");
    gp_identity identity = {settings->sysroot, strlen(home) > 1 ? home : "", {0}, {0}};
    gp_strings_add_new(context, &identity.users, gp_path_name(identity.home));
    for (size_t i = 0; i < GP_COUNT(user_variables); i++)
        gp_strings_add_new(context, &identity.users, gp_variable(user_variables[i]));
    add_host_names(context, &identity.hosts,
                   gp_system_text(context, settings, "/proc/sys/kernel/hostname"));
    add_host_names(context, &identity.hosts, gp_variable("HOSTNAME"));
    add_host_names(context, &identity.hosts, gp_variable("COMPUTERNAME"));
    return identity;
}

int gp_command_capture(gp_invocation *call) {
    gp_context *context = call->context;
    if (call->settings.capture)
        gp_fail(context, "capture looks at this machine: drop --replay, or unset GPUPROBE_REPLAY");
    gp_capture capture = {0};
    gp_settings settings = call->settings;
    settings.capture = &capture;
    settings.launch = call->options.launch != NULL;
    gp_capture_keep(context, &capture, GP_CAPTURED_SYSTEM, "timeout-ms",
                    gp_format(context, "%" PRId64, settings.timeout_ms));
    if (settings.force != GP_FORCE_NOTHING)
        gp_tell(call,
                "a capture shows the machine as it is, so --force and GPUPROBE_FORCE are ignored");
    settings.force = GP_FORCE_NOTHING;
    gp_probe_machine(context, &settings, GP_EVERY_BACKEND, NULL);

    gp_identity identity = own_identity(context, &call->settings);
    gp_capture_anonymise(context, &capture, &identity);
    gp_text text = gp_capture_as_text(context, &capture);
    if (text.length > GP_CAPTURE_LIMIT)
        gp_fail(context, "the capture would be larger than the 1 MiB that can be replayed");
    gp_print(call, text.data);
    return GP_EXIT_YES;
}
