/* The commands that become another: run, inspect, and the two that start or skip a CTest test. */
#include "cli/commands.h"

#include "base/number.h"
#include "detect/probe.h"
#include "os/files.h"
#include "os/process.h"
#include "schedule/schedule.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 }; /* As a shell's. */

static int skip_command(gp_invocation *call, const char *announcement, const char *why) {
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

static void hide_unfit_devices(gp_context *context, const gp_report *report,
                               const gp_component *wanted, gp_strings command) {
    gp_backend_id id = gp_component_backend(wanted);
    gp_devices listed = gp_listed_gpus(context, report, id);
    bool any_order = gp_sets_device_order(context, command, id), any_unfit = false;
    gp_text visible = gp_text_new(context);
    for (size_t i = 0; i < listed.count; i++) {
        const gp_use *use = &listed.items[i].uses[id];
        if (gp_component_fits_device(wanted, report, &listed.items[i]))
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
    gp_component wanted = gp_options_component(call->context, &call->options);
    gp_report report =
        gp_probe_briefly(call->context, &call->settings, gp_component_backend(&wanted));
    const char *unmet = gp_component_lacks_gpus(call->context, &wanted, &report);
    if (unmet)
        return skip_command(
            call, "skipped",
            gp_format(call->context, "%s%s", unmet,
                      gp_hint_of_other_backend(call->context, &report,
                                               gp_component_backend(&wanted), false)));
    hide_unfit_devices(call->context, &report, &wanted, call->options.command);
    return gp_become_command(call, call->options.command);
}

int gp_command_inspect(gp_invocation *call) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    const char *inspector = gp_program_beside_us(context, GP_INSPECTOR);
    if (!inspector)
        gp_fail(context, "inspect needs the program " GP_INSPECTOR " in the folder of gpuprobe. An "
                         "installed GpuProbe has it, and a copy that a project carries does not");
    gp_strings command = {0};
    gp_strings_add(context, &command, inspector);
    for (size_t i = 0; i < options->arguments.count; i++)
        if (options->arguments.items[i] != options->words.items[0]) /* The command's own name. */
            gp_strings_add(context, &command, options->arguments.items[i]);
    gp_become_command(call, command);
    return GP_EXIT_BAD_INPUT;
}

/* Starts one CTest test on the GPUs that CTest picked for it. It never loads the driver. */

/* The ids in CTest's resource groups whose type is this one, or starts with it if it ends in _. */
static gp_strings allocated_ids(gp_context *context, const char *wanted) {
    gp_strings ids = {0};
    int64_t count = gp_parse_decimal(gp_variable("CTEST_RESOURCE_GROUP_COUNT"));
    for (int64_t group = 0; group < count; group++) {
        const char *variable = gp_format(context, "CTEST_RESOURCE_GROUP_%" PRId64, group);
        const char *type = gp_variable(variable);
        if (!type)
            break;
        if (gp_ends_with(wanted, "_") ? !gp_starts_with(type, wanted) : !gp_equal(type, wanted))
            continue;
        const char *booking =
            gp_variable(gp_format(context, "%s_%s", variable, gp_identifier(context, type, true)));
        gp_strings parts = gp_split(context, booking, ":,"); /* "id:3,slots:25" */
        if (parts.count >= 2)
            gp_strings_add(context, &ids, parts.items[1]);
    }
    return ids;
}

static void show_only_gpus(gp_context *context, gp_backend_id backend, gp_strings ids,
                           gp_strings names) {
    gp_text visible = gp_text_new(context);
    for (size_t i = 0; i < ids.count; i++) {
        int64_t index = gp_parse_decimal(ids.items[i]);
        if (index < 0 || (size_t)index >= names.count)
            gp_fail(context, "the test was given the GPU '%s', which is not visible", ids.items[i]);
        gp_text_join(&visible, ",", names.items[index]);
    }
    if (visible.length)
        gp_variable_set(context, gp_list_variable(backend), visible.data);
}

/* CTest looks for a bare name in the test's working directory, then in the folder that the
 * configuration has there, and only then on its own PATH, never on the test's. */
static const char *program_for_ctest(gp_context *context, const char *name,
                                     const char *configuration, const char *on_path) {
    if (gp_path_is_absolute(name))
        return name;
    const char *configurations =
        *configuration ? configuration
                       : "Release;Debug;MinSizeRel;RelWithDebInfo;Deployment;Development";
    gp_strings folders = gp_split(context, gp_format(context, ".;%s", configurations), ";");
    for (size_t i = 0; i < folders.count; i++) {
        const char *file = i ? gp_path_join(context, folders.items[i], name) : name;
        if (gp_exists(file) && gp_file_inspect(file).type != GP_FOLDER)
            return gp_path_absolute(context, file);
    }
    return on_path;
}

static void become_test(gp_context *context, void *data) {
    gp_invocation *call = data;
    gp_strings operands = call->options.command;
    if (operands.count < 4)
        gp_fail(context, "start takes a pool, a configuration, a file and a command");
    gp_strings pool =
        gp_split(context, gp_or(gp_own_variable(GP_POOL_VARIABLE), operands.items[0]), ",");
    if (gp_own_variable(GP_POOL_VARIABLE)) /* It is not meant for a CTest that this test may run. */
        gp_variable_set(context, GP_POOL_VARIABLE, "");
    gp_strings head = gp_split(context, pool.count ? pool.items[0] : NULL, "@");
    if (head.count == 2)
        show_only_gpus(context, gp_backend_parse(context, GP_POOL_VARIABLE, head.items[1]),
                       allocated_ids(context, head.items[0]),
                       (gp_strings){pool.items + 1, pool.count - 1});
    operands.items[3] =
        program_for_ctest(context, operands.items[3], operands.items[1], operands.items[2]);
    gp_become_command(call, (gp_strings){operands.items + 3, operands.count - 3});
}

/* start -- POOL CONFIGURATION FILE-ON-PATH COMMAND... */
int gp_command_start(gp_invocation *call) {
    if (!gp_attempt(call->context, become_test, call))
        gp_tell(call, call->context->error);
    abort(); /* WILL_FAIL or a pattern could turn any exit code into a pass, but not a signal. */
}

/* skip -- REASON: stands in for a test. The scheduler looks for these words, and sets that. */
int gp_command_skip(gp_invocation *call) {
    int code = skip_command(call, "skipping this test", call->options.command.items[0]);
    if (code != GP_EXIT_SKIPPED && gp_own_variable("GPUPROBE_IGNORES_EXIT_CODE"))
        abort();
    return code;
}
