/* Starts one CTest test on the GPUs that CTest picked for it. It never loads the driver. */
#include "cli/commands.h"

#include "base/number.h"
#include "os/paths.h"
#include "schedule/schedule.h"
#include "schedule/visible.h"

#include <stdlib.h>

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
    if (head.count)
        show_only_gpus(context,
                       head.count > 1 ? gp_backend_parse(context, GP_POOL_VARIABLE, head.items[1])
                                      : GP_DEFAULT_BACKEND,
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

/* With --skip, it stands in for a test. The rest serves the scripts of release 0.1.0. */
int gp_command_launch(gp_invocation *call) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    if (options->skip) { /* cmake/ctest/scheduler.cmake looks for these words, and sets that. */
        int code = gp_skip_command(call, "skipping this test", options->skip);
        if (code != GP_EXIT_SKIPPED && gp_own_variable("GPUPROBE_IGNORES_EXIT_CODE"))
            abort();
        return code;
    }
    gp_strings pinned = gp_split(context, options->pinned, ",");
    gp_strings ids = options->resource ? allocated_ids(context, options->resource) : pinned;
    ids = ids.count >= pinned.count ? (gp_strings){ids.items, pinned.count} : pinned;
    show_only_gpus(context, GP_DEFAULT_BACKEND, ids, gp_split(context, options->devices, ","));
    return gp_become_command(call, options->command);
}
