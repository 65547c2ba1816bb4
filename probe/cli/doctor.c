/* The machine and each toolkit, with what to do next. */
#include "cli/commands.h"

#include "detect/probe.h"
#include "detect/system_files.h"
#include "output/report.h"
#include "output/scrub.h"

#include <stdio.h>

/* One line that the next replaces. "" clears it. */
static void show_progress(const gp_context *context, const char *text) {
    if (gp_stderr_is_terminal() && !context->verbose)
        (void)fprintf(stderr, "\r%-50s\r", text);
}

static const char *describe_system(gp_context *context, gp_settings settings) {
    settings.capture = NULL;
    const char *release = gp_system_text(context, &settings, "/etc/os-release");
    gp_strings words = {0};
    gp_text text = gp_text_new(context);
    gp_strings_add_shell_words(context, &words,
                               gp_labelled_value(context, release, "PRETTY_NAME="));
    for (size_t i = 0; i < words.count; i++)
        gp_text_join(&text, " ", words.items[i]);
    gp_text_join(&text, ", ", gp_kernel_name(context));
    return text.data;
}

/* A build for the machine that has been looked at, whatever the user has asked to build for. */
static gp_build build_for_machine(gp_invocation *call, const gp_report *machine) {
    const char *asked_for = call->options.build_for;
    call->options.build_for = "native";
    gp_build build = gp_build_from_options(call, GP_EVERY_BACKEND);
    call->options.build_for = asked_for;
    build.used_target = true;
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        GP_APPEND(call->context, &build.parts[id].target.machines, *machine);
    return build;
}

static void note_target(gp_context *context, gp_strings *notes, const char *setting,
                        const char *value) {
    if (value && !gp_equal(value, "native"))
        gp_strings_add_new(
            context, notes,
            gp_format(
                context,
                "%s is \"%s\", which a build would go by; the above is for this machine's GPUs",
                setting, value));
}

/* The first toolkit that builds, or NULL. */
static const gp_decision *first_that_builds(const gp_decisions *toolkits) {
    for (size_t i = 0; i < toolkits->count; i++)
        if (toolkits->items[i].plan.outcome == GP_PLAN_ON)
            return &toolkits->items[i];
    return NULL;
}

static const char *step_to_select(const gp_build *build, const gp_finding *finding,
                                  const gp_toolkit *toolkit) {
    gp_context *context = build->context;
    const char *option = build->parts[finding->backend].setup.words.compiler;
    const gp_toolkit *first = &finding->toolkits.items->toolkit;
    const char *choice =
        option && toolkit->compiler
            ? gp_format(context, "%s=%s with archs and generate", option, toolkit->compiler)
            : gp_toolkit_label(context, toolkit);
    if (first->is_named && first->origin)
        return gp_format(context, "use %s, or change %s", choice, first->origin);
    return gp_format(context, "use %s; gpuprobe env and gpuprobe_component() do so by themselves",
                     choice);
}

static void conclude_with_usable_gpu(gp_build *build, gp_finding *finding) {
    gp_context *context = build->context;
    const char *title = gp_backend_at(finding->backend)->title, *step = NULL;
    const gp_decision *best = first_that_builds(&finding->toolkits);
    finding->ready = best != NULL;
    if (best && best == finding->toolkits.items) {
        finding->summary = "is ready: a GPU is usable, and the toolkit builds for it";
    } else if (best) {
        finding->summary = "is ready, but not with the toolkit that is found first";
        step = step_to_select(build, finding, &best->toolkit);
    } else if (finding->toolkits.count) {
        finding->summary = "has a usable GPU, but no toolkit builds for it";
        step = gp_format(
            context,
            "mend the cause above, or install a %s toolkit that fits the GPU and the driver",
            title);
    } else {
        finding->summary = "has a usable GPU, but no toolkit";
        step = gp_format(context, "to build, install a %s toolkit: %s", title,
                         gp_or(build->parts[finding->backend].toolkit.problem, "none was found"));
    }
    gp_strings_add_new(context, &finding->next_steps, step);
}

static void conclude_without_usable_gpu(gp_context *context, gp_finding *finding,
                                        const gp_verdict *verdict) {
    finding->summary =
        gp_format(context, "has no usable GPU (%s)%s", gp_status_name(verdict->status),
                  finding->toolkits.count ? "" : ", and no toolkit");
    for (size_t i = 0; i < finding->toolkits.count; i++) { /* The plan would repeat the verdict. */
        gp_decision *decision = &finding->toolkits.items[i];
        decision->plan.reason = gp_or(decision->toolkit.problem, "no GPU is usable");
    }
    if (!verdict->fix && !gp_verdict_saw_hardware(verdict))
        gp_strings_add(context, &finding->next_steps,
                       "to build for other machines, set GPUPROBE_BUILD_FOR to portable, or to a "
                       "report saved there with gpuprobe --json");
}

/* A program loads the driver that its toolkit holds, whichever one was asked here. */
static void note_other_drivers(gp_context *context, const gp_finding *finding, const char *asked,
                               gp_strings *notes) {
    const gp_builder *builder = gp_builder_of(finding->backend);
    const char *file = asked ? gp_path_resolve(context, asked) : NULL;
    for (size_t i = 0; file && builder->driver_in && i < finding->toolkits.count; i++) {
        const gp_toolkit *toolkit = &finding->toolkits.items[i].toolkit;
        const char *own = toolkit->problem ? NULL : builder->driver_in(context, toolkit);
        if (own && !gp_equal(gp_path_resolve(context, own), file))
            gp_strings_add(context, notes,
                           gp_format(context,
                                     "the GPUs above are as %s sees them, but %s has another "
                                     "runtime, %s. To ask that one, set %s to its prefix, and keep "
                                     "the other out of LD_LIBRARY_PATH",
                                     asked, gp_toolkit_label(context, toolkit), own,
                                     builder->root_variable));
    }
}

static void diagnose_backend(gp_build *build, gp_backend_id id, gp_diagnosis *diagnosis) {
    gp_context *context = build->context;
    const gp_backend *backend = gp_backend_at(id);
    const gp_verdict *verdict = &diagnosis->machine.verdicts[id];
    gp_component component = {.name = "kernels",
                              .kind = backend->code ? GP_USES_COMPILER : GP_USES_HEADER};
    gp_finding finding = {.backend = id};
    component.needs.backend = id;
    show_progress(context, gp_format(context, "trying each %s toolkit...", backend->title));
    finding.toolkits = gp_build_survey(build, &component);
    if (!finding.toolkits.count && !gp_verdict_saw_hardware(verdict) && !verdict->failed_to_look &&
        !verdict->fix)
        return;
    gp_strings_add_new(context, &finding.next_steps, verdict->fix);
    if (verdict->status == GP_USABLE)
        conclude_with_usable_gpu(build, &finding);
    else
        conclude_without_usable_gpu(context, &finding, verdict);
    finding.summary = gp_format(context, "%s %s", backend->title, finding.summary);
    GP_APPEND(context, &diagnosis->findings, finding);
    note_other_drivers(context, &finding, verdict->driver_path, &diagnosis->notes);
    gp_strings variables = gp_split(context, backend->builder()->archs_variables, " ");
    for (size_t i = 0; i < variables.count; i++)
        note_target(context, &diagnosis->notes, variables.items[i],
                    gp_own_variable(variables.items[i]));
}

int gp_command_doctor(gp_invocation *call) {
    gp_context *context = call->context;
    gp_diagnosis diagnosis = {.system = describe_system(context, call->settings)};
    call->settings.launch = call->options.launch != NULL;
    show_progress(context, "asking the drivers...");
    diagnosis.machine = gp_probe_machine(context, &call->settings, GP_EVERY_BACKEND, NULL);
    gp_build build = build_for_machine(call, &diagnosis.machine);
    note_target(context, &diagnosis.notes,
                call->options.build_for ? "--build-for" : "GPUPROBE_BUILD_FOR",
                gp_or(call->options.build_for, gp_own_variable("GPUPROBE_BUILD_FOR")));
    for (int with_hardware = 1; with_hardware >= 0; with_hardware--)
        for (gp_backend_id id = 0; id < gp_backend_count(); id++)
            if (gp_verdict_saw_hardware(&diagnosis.machine.verdicts[id]) == with_hardware)
                diagnose_backend(&build, id, &diagnosis);
    show_progress(context, "");
    gp_strings_extend(context, &diagnosis.notes, build.notices);
    if (gp_is_replayed(call->settings.capture))
        gp_strings_add(context, &diagnosis.notes,
                       "the GPUs are a capture's; the system and the toolkits are this computer's");
    if (!diagnosis.findings.count)
        gp_strings_add(context, &diagnosis.notes, "no back end has a GPU or a toolkit here");
    gp_scrubber scrubber = gp_scrubber_new(context, &call->settings, true);
    gp_scrub_diagnosis(&scrubber, &diagnosis);
    gp_print(call,
             (call->options.json ? gp_diagnosis_as_json : gp_diagnosis_as_text)(context, &diagnosis)
                 .data);
    for (size_t i = 0; i < diagnosis.findings.count; i++)
        if (diagnosis.findings.items[i].ready)
            return GP_EXIT_YES;
    return GP_EXIT_NO;
}
