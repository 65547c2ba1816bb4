/* `gpuprobe doctor`: the machine, each toolkit and each framework, and then the conclusion. */
#include "cli/doctor.h"

#include "detect/probe.h"
#include "detect/system_files.h"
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
    build.used_goal = true;
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        GP_APPEND(call->context, &build.parts[id].goal.machines, *machine);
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

/* How likely it is that the user cares about a back end. A processor's graphics are in most
 * machines, whether or not anyone means to compute on them. */
enum { NO_HARDWARE, ONLY_INTEGRATED, OTHER_HARDWARE };

static int weight_of_backend(const gp_report *machine, gp_backend_id id) {
    const gp_verdict *verdict = &machine->verdicts[id];
    size_t integrated = 0, all = 0;
    if (!gp_verdict_saw_hardware(verdict))
        return verdict->failed_to_look ? ONLY_INTEGRATED : NO_HARDWARE;
    for (size_t i = 0; i < machine->devices.count; i++) {
        const gp_device *device = &machine->devices.items[i];
        all += gp_device_is_for(device, id);
        integrated += gp_device_is_for(device, id) && gp_equal(device->kind, "integrated");
    }
    return all && integrated == all ? ONLY_INTEGRATED : OTHER_HARDWARE;
}

static void diagnose_backends(gp_doctor *doctor, gp_build *build) {
    gp_context *context = doctor->context;
    gp_diagnosis *diagnosis = &doctor->diagnosis;
    for (int weight = OTHER_HARDWARE; weight >= NO_HARDWARE; weight--) {
        for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
            if (weight_of_backend(&diagnosis->machine, id) != weight)
                continue;
            show_progress(
                context, gp_format(context, "trying each %s toolkit...", gp_backend_at(id)->title));
            gp_diagnose_backend(doctor, build, id);
            gp_strings variables = gp_split(context, gp_builder_of(id)->archs_variables, " ");
            for (size_t i = 0; i < variables.count && weight != NO_HARDWARE; i++)
                note_target(context, &diagnosis->notes, variables.items[i],
                            gp_own_variable(variables.items[i]));
        }
    }
    if (diagnosis->findings.count)
        doctor->main_backend = diagnosis->findings.items->backend;
}

static gp_trouble trouble_of_framework(gp_context *context, const gp_framework_finding *framework) {
    return (gp_trouble){gp_format(context, "%s %s", framework->name,
                                  gp_equal(framework->verdict, "fails") ? "cannot use the GPU"
                                                                        : "runs only in part"),
                        framework->fix};
}

/* What keeps the machine from being ready. A GPU comes before a framework, and that before a
 * toolkit, which many of its users do not need. */
static gp_trouble first_obstacle(const gp_doctor *doctor) {
    const gp_diagnosis *diagnosis = &doctor->diagnosis;
    const gp_finding *foremost = diagnosis->findings.items;
    if (!diagnosis->findings.count)
        return (gp_trouble){"no back end has a GPU or a toolkit here", NULL};
    bool any_is_ready = false;
    for (size_t i = 0; i < diagnosis->findings.count; i++)
        any_is_ready = any_is_ready || diagnosis->findings.items[i].ready;
    bool has_gpu = diagnosis->machine.verdicts[foremost->backend].status == GP_USABLE;
    for (size_t i = 0; i < diagnosis->frameworks.count && (has_gpu || any_is_ready); i++) {
        const gp_framework_finding *framework = &diagnosis->frameworks.items[i];
        if (framework->is_essential && gp_equal(framework->verdict, "fails"))
            return trouble_of_framework(doctor->context, framework);
    }
    return any_is_ready ? (gp_trouble){0} : foremost->troubles.items[0];
}

/* What does not work on a machine that is ready. */
static gp_trouble first_limit(const gp_doctor *doctor) {
    const gp_diagnosis *diagnosis = &doctor->diagnosis;
    const gp_finding *limited = NULL;
    for (size_t i = 0; i < diagnosis->findings.count && !limited; i++) {
        const gp_finding *finding = &diagnosis->findings.items[i];
        if (finding->troubles.count &&
            (i == 0 || weight_of_backend(&diagnosis->machine, finding->backend) == OTHER_HARDWARE))
            limited = finding;
    }
    for (size_t i = 0; i < diagnosis->frameworks.count && (!limited || limited->ready); i++) {
        const gp_framework_finding *framework = &diagnosis->frameworks.items[i];
        if (framework->fix || (!limited && gp_equal(framework->verdict, "partly")))
            return trouble_of_framework(doctor->context, framework);
    }
    return limited ? limited->troubles.items[0] : (gp_trouble){0};
}

static const char *what_works(const gp_doctor *doctor) {
    const gp_diagnosis *diagnosis = &doctor->diagnosis;
    gp_text text = gp_text_new(doctor->context);
    for (size_t i = 0; i < diagnosis->findings.count; i++)
        if (diagnosis->findings.items[i].ready)
            gp_text_join(&text, ", and ",
                         gp_format(doctor->context, "%s builds for a usable GPU",
                                   gp_backend_at(diagnosis->findings.items[i].backend)->title));
    for (size_t i = 0; i < diagnosis->frameworks.count; i++)
        if (gp_equal(diagnosis->frameworks.items[i].verdict, "runs"))
            gp_text_join(&text, ", and ",
                         gp_format(doctor->context, "%s has code for the GPU",
                                   diagnosis->frameworks.items[i].name));
    return text.data;
}

static void draw_conclusion(gp_doctor *doctor) {
    gp_context *context = doctor->context;
    gp_diagnosis *diagnosis = &doctor->diagnosis;
    gp_trouble trouble = first_obstacle(doctor);
    diagnosis->ready = !trouble.problem;
    if (diagnosis->ready)
        trouble = first_limit(doctor);
    diagnosis->next_step = trouble.step;
    if (!diagnosis->ready)
        diagnosis->conclusion = gp_format(context, "not ready: %s", trouble.problem);
    else if (trouble.problem)
        diagnosis->conclusion = gp_format(context, "ready, with a limit: %s", trouble.problem);
    else
        diagnosis->conclusion = gp_format(
            context, "%s: %s", trouble.step ? "nearly ready" : "ready", what_works(doctor));
}

int gp_command_doctor(gp_invocation *call) {
    gp_context *context = call->context;
    gp_doctor doctor = {call,
                        context,
                        {.system = describe_system(context, call->settings)},
                        gp_python_active(context),
                        0};
    gp_diagnosis *diagnosis = &doctor.diagnosis;
    call->settings.launch = call->options.launch != NULL;
    show_progress(context, "asking the drivers...");
    diagnosis->machine = gp_probe_machine(context, &call->settings, GP_EVERY_BACKEND, NULL);
    gp_build build = build_for_machine(call, &diagnosis->machine);
    note_target(context, &diagnosis->notes,
                call->options.build_for ? "--build-for" : "GPUPROBE_BUILD_FOR",
                gp_or(call->options.build_for, gp_own_variable("GPUPROBE_BUILD_FOR")));
    diagnose_backends(&doctor, &build);
    show_progress(context, "reading the Python environment...");
    gp_diagnose_frameworks(&doctor);
    show_progress(context, "");
    gp_strings_extend(context, &diagnosis->notes, build.notices);
    if (gp_is_replayed(call->settings.capture))
        gp_strings_add(
            context, &diagnosis->notes,
            "the GPUs are a capture's; the system, the toolkits and Python are this computer's");
    draw_conclusion(&doctor);
    gp_scrubber scrubber = gp_scrubber_new(context, &call->settings, true);
    gp_scrub_diagnosis(&scrubber, diagnosis);
    gp_print(call,
             (call->options.json ? gp_diagnosis_as_json : gp_diagnosis_as_text)(context, diagnosis)
                 .data);
    return diagnosis->ready ? GP_EXIT_YES : GP_EXIT_NO;
}
