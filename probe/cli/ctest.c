/* Answers the CTest scripts of release 0.1.0, which a project may carry while it uses an installed
 * program: which of this machine's GPUs serve one set of needs. */
#include "cli/commands.h"

#include "machine/probe.h"
#include "schedule/schedule.h"
#include "schedule/visible.h"

int gp_command_ctest(gp_invocation *call) {
    gp_context *context = call->context;
    gp_options *options = &call->options;
    gp_test_needs needs = {.toolkit_version = 0};
    if (options->components.count)
        needs.component = gp_component_parse(context, options->components.items[0]);
    needs.component.architectures = gp_archs_parse(context, options->runs);
    gp_needs_merge(&needs.component.needs, &options->needs);
    options->memo.this_session_only = true;
    gp_report report =
        gp_probe_machine(context, &call->settings, GP_ONLY_BACKEND(GP_DEFAULT_BACKEND),
                         options->memo.session ? &options->memo : NULL);
    gp_users_gpus none = {.slots = 0};
    gp_test_fit fit = gp_examine_needs(context, &needs, &report, &none);

    gp_devices gpus = gp_listed_gpus(context, &report, GP_DEFAULT_BACKEND);
    gp_text listed = gp_text_new(context), types = gp_text_new(context);
    gp_text fitting = gp_text_new(context), code = gp_text_new(context);
    for (size_t index = 0; index < gpus.count; index++) {
        const gp_device *gpu = &gpus.items[index];
        bool usable = gpu->uses[GP_DEFAULT_BACKEND].usable;
        gp_text_join(&listed, ";", gpu->uses[GP_DEFAULT_BACKEND].name);
        gp_text_join(&types, ";",
                     usable ? gp_resource_type(context, gpu, GP_DEFAULT_BACKEND) : "none");
        if (gp_gpu_set_has(fit.fitting, index))
            gp_text_join(&fitting, ";", gp_format(context, "%zu", index));
    }
    gp_text_add(&code, GP_CMAKE_ANSWER_MARK);
    gp_add_cmake_variable(&code, "answer_skip", fit.skip);
    gp_add_cmake_variable(&code, "answer_names", listed.data);
    gp_add_cmake_variable(&code, "answer_classes", types.data);
    gp_add_cmake_variable(&code, "answer_fitting", fitting.data);
    gp_print(call, code.data);
    return GP_EXIT_YES;
}
