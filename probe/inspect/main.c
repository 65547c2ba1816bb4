/* The program gpuprobe-inspect, which `gpuprobe inspect` becomes. It takes that command's options
 * and paths. */
#include "inspect/inspection.h"

#include "backends/cuda/toolkit/archs.h"
#include "cli/invocation.h"
#include "detect/probe.h"
#include "os/process.h"

#include <locale.h>
#include <stdio.h>

static void want_gpu(gp_context *context, gp_wanted_gpus *gpus, gp_wanted_gpu gpu) {
    const char *label = gp_device_label(context, &gpu.device);
    for (size_t i = 0; i < gpus->count; i++) {
        const gp_wanted_gpu *other = &gpus->items[i];
        if (other->backend == gpu.backend && other->driver == gpu.driver &&
            gp_equal(gp_or(other->device.isa, ""), gp_or(gpu.device.isa, "")) &&
            gp_equal(gp_device_label(context, &other->device), label))
            return;
    }
    GP_APPEND(context, gpus, gpu);
}

static void want_machine(gp_context *context, gp_wanted_gpus *gpus, const gp_report *machine,
                         gp_backend_id id) {
    for (size_t i = 0; i < machine->devices.count; i++) {
        gp_wanted_gpu gpu = {id, machine->devices.items[i], machine->verdicts[id].driver_version};
        gp_arch unused;
        if (!gpu.device.uses[id].usable || !gp_arch_of_gpu(id, &gpu.device, &unused))
            continue;
        if (machine->origin)
            gpu.device.name =
                gp_format(context, "%s in %s", gp_or(gpu.device.name, "the GPU"), machine->origin);
        want_gpu(context, gpus, gpu);
    }
}

static void want_list(gp_context *context, gp_wanted_gpus *gpus, const gp_goal *goal) {
    if (goal->portable || goal->all || goal->all_major)
        gp_fail(context,
                "inspect cannot judge for '%s', whose GPUs depend on a toolkit; give --build-for a "
                "list, saved reports, native or none",
                goal->wording);
    gp_archs archs = {0};
    gp_archs_merge(context, &archs, &goal->listed);
    for (size_t i = 0; i < goal->generations.count; i++) {
        gp_archs members = gp_archs_parse(context, gp_cuda_generation(goal->generations.items[i]));
        gp_archs_merge(context, &archs, &members);
    }
    for (size_t i = 0; i < archs.count; i++) {
        gp_backend_id id = archs.items[i].backend;
        gp_devices devices = gp_code_of(id)->gpus_of_arch(context, &archs.items[i]);
        for (size_t d = 0; d < devices.count; d++) {
            devices.items[d].name = "a listed GPU";
            want_gpu(context, gpus, (gp_wanted_gpu){id, devices.items[d], GP_UNKNOWN});
        }
    }
}

/* The GPUs of a list and of saved reports. Returns whether the goal names this machine too. */
static bool want_goal(gp_invocation *call, gp_wanted_gpus *gpus) {
    gp_context *context = call->context;
    gp_goal_choices choices = {
        .own = gp_or(call->options.build_for, gp_own_variable("GPUPROBE_BUILD_FOR"))};
    gp_goal goal = {0};
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        if (!gp_code_of(id))
            continue;
        goal = gp_goal_choose(context, &choices, id);
        want_list(context, gpus, &goal);
        for (size_t i = 0; i < goal.machines.count; i++)
            want_machine(context, gpus, &goal.machines.items[i], id);
    }
    if (goal.kind == GP_FOR_REPORTS && !gpus->count)
        gp_fail(context, "there is no usable GPU in %s", goal.wording);
    return gp_goal_is_this_machine(&goal);
}

/* Returns whether one of these back ends has a GPU here. */
static bool want_this_machine(gp_invocation *call, gp_wanted_gpus *gpus, gp_backend_set backends) {
    gp_context *context = call->context;
    bool has_gpu = false;
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        if (!(backends & GP_ONLY_BACKEND(id)) || !gp_code_of(id))
            continue;
        gp_report machine = gp_probe_briefly(context, &call->settings, id);
        const gp_verdict *verdict = &machine.verdicts[id];
        want_machine(context, gpus, &machine, id);
        has_gpu = has_gpu || gp_verdict_saw_hardware(verdict);
        if (verdict->status != GP_USABLE && gp_verdict_saw_hardware(verdict))
            gp_tell(call,
                    gp_format(context, "no GPU is usable with %s: %s", gp_backend_at(id)->title,
                              gp_verdict_explain(context, verdict)));
    }
    return has_gpu;
}

/* Only the drivers that the findings need are started, unless those have no GPU. */
static void want_gpus_for_findings(gp_invocation *call, const gp_inspection *inspection,
                                   gp_wanted_gpus *gpus) {
    gp_backend_set found = 0;
    for (size_t i = 0; i < inspection->findings.count; i++)
        found |= GP_ONLY_BACKEND(inspection->findings.items[i].backend);
    if (!found)
        return;
    /* A vendor's runtime may need other versions of the libraries that this program has loaded. */
    call->settings.isolation = GP_IN_HELPER;
    call->settings.helper = gp_program_beside_us(call->context, "gpuprobe");
    if (!call->settings.helper)
        gp_fail(call->context, "the program gpuprobe is not in the folder of " GP_INSPECTOR);
    if (!want_this_machine(call, gpus, found))
        want_this_machine(call, gpus, GP_EVERY_BACKEND & ~found);
}

static int exit_code_of(const gp_inspection *inspection, bool is_strict) {
    bool passes = inspection->findings.count > 0;
    for (size_t i = 0; i < inspection->findings.count; i++)
        passes = passes &&
                 inspection->findings.items[i].verdict < (is_strict ? GP_RUNS_PARTLY : GP_FAILS);
    return inspection->problems.count ? GP_EXIT_BAD_INPUT : passes ? GP_EXIT_YES : GP_EXIT_NO;
}

static int inspect(gp_invocation *call) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    gp_strings paths = options->words;
    gp_strings_extend(context, &paths, options->command);
    gp_options_check(context, options, "inspect");
    if (!paths.count || options->help || options->version)
        gp_fail(context, "inspect needs a file or a folder; see gpuprobe inspect --help");
    call->settings = gp_settings_read(context, &options->settings);
    gp_wanted_gpus gpus = {0};
    bool for_this_machine = want_goal(call, &gpus);

    gp_inspection inspection = {.context = context, .shows_progress = gp_stderr_is_terminal()};
    gp_inspect_paths(&inspection, paths);
    if (for_this_machine)
        want_gpus_for_findings(call, &inspection, &gpus);
    gp_judge_findings(&inspection, &gpus);

    for (size_t i = 0; i < inspection.problems.count; i++)
        gp_tell(call, gp_format(context, "cannot read %s", inspection.problems.items[i]));
    gp_print(call,
             (options->json ? gp_inspection_as_json : gp_inspection_as_text)(&inspection).data);
    if (!inspection.findings.count && !inspection.problems.count)
        gp_tell(call, gp_format(context, "there is no GPU code in %s",
                                paths.count == 1 ? paths.items[0] : "any of these paths"));
    return exit_code_of(&inspection, options->strict != NULL);
}

typedef struct {
    int argc;
    char **argv;
    int exit_code;
} inspector_run;

static void run_inspector(gp_context *context, void *data) {
    inspector_run *run = data;
    gp_strings all = gp_process_begin(context, run->argc, run->argv);
    gp_invocation call = {.context = context, .output = gp_channel_take_stdout()};
    call.options =
        gp_options_parse(context, all.count ? (gp_strings){all.items + 1, all.count - 1} : all);
    run->exit_code = inspect(&call);
}

int main(int argc, char **argv) {
    (void)setlocale(LC_CTYPE, "C.UTF-8"); /* libarchive gives members' names in this encoding. */
    gp_context context = {0};
    inspector_run run = {argc, argv, GP_EXIT_BAD_INPUT};
    if (!gp_attempt(&context, run_inspector, &run))
        (void)fprintf(stderr, "gpuprobe: %s\n", context.error);
    gp_release(&context);
    return run.exit_code;
}
