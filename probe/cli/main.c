#include "cli/help.h"

#include "base/text.h"
#include "detect/probe.h"
#include "gpuprobe.h"
#include "module/module.h"
#include "os/process.h"

#include <stdio.h>

/* The table in options.c says which options each takes. */
static const gp_command_entry every_command[] = {
    {"report", gp_command_report, .summary = "Describe this machine's GPUs, or why none is usable.",
     .exit_status = "0, whatever the machine's status"},
    {"doctor", gp_command_doctor,
     .summary = "Tell what works here, what does not, and the next step.",
     .exit_status = "0 if a toolkit builds for a usable GPU, and no PyTorch fails on it; 1 if not"},
    {"check", gp_command_check,
     .summary = "Tell whether a usable GPU meets the needs, and if not, why.",
     .exit_status = "0 if one does; 1 if not"},
    {"run", gp_command_run, GP_TAKES_COMMAND,
     .summary = "Run a command on the GPUs that meet the needs, or skip it.",
     .exit_status = "the command's; 77 if it is skipped, or 1 with GPUPROBE_REQUIRE_GPU=1"},
    {"get", gp_command_get, GP_TAKES_KEYS,
     .summary = "Print values such as usable_count, one on each line.",
     .exit_status = "0; 1 if a device does not exist, and no value is printed",
     .more = gp_help_keys},
    {"archs", gp_command_archs, .summary = "Print the architectures to build for.",
     .exit_status = "0; 1 if there are none"},
    {"env", gp_command_env, GP_MAY_TAKE_COMMAND,
     .summary = "Run another project's build with the right architectures and toolkit, or print "
                "the variables for it.",
     .exit_status =
         "0, or the command's; 1 if there is nothing to build for, and the command is not run"},
    {"inspect", gp_command_inspect, GP_TAKES_PATHS,
     .summary = "Tell whether the GPU code in built files, folders and packages runs on this "
                "machine's GPUs, or on those of --build-for, and if not, why.",
     .exit_status =
         "0; 1 if a file fails, or if no path holds GPU code; 2 if a path cannot be read"},
    {"generate", gp_command_generate, .required = "--name NAME --output-dir DIR",
     .summary = "Decide each component; write NAME_gpu.h and the pkg-config files.",
     .exit_status = "0; 1 if a component with mode=on cannot be built",
     .more = gp_help_component_settings},
    {"refresh", gp_command_refresh, GP_TAKES_FILE,
     .summary = "Put this machine's values in an installed NAME-gpu.pc and its header.",
     .exit_status = "0, even if a component cannot run here"},
    {"capture", gp_command_capture,
     .summary = "Print everything that was read about this machine, for a bug report.",
     .exit_status = "0, whatever the machine's status"},
    {"help", gp_command_help, .operands = GP_TAKES_TOPIC},
    {GP_MODULE_COMMAND, gp_command_cmake, .operands = GP_TAKES_COMMAND},
    {"autoconf-1", gp_command_autoconf, .operands = GP_MAY_TAKE_COMMAND},
    {"schedule", gp_command_schedule, .operands = GP_TAKES_COMMAND},
    {"start", gp_command_start, .operands = GP_TAKES_COMMAND},
    {"skip", gp_command_skip, .operands = GP_TAKES_COMMAND},
};

typedef struct {
    gp_invocation call;
    int argc;
    char **argv;
    int exit_code;
} program_run;

static const gp_command_entry *find_command(const char *name) {
    for (size_t i = 0; i < GP_COUNT(every_command); i++)
        if (gp_equal(name, every_command[i].name))
            return &every_command[i];
    return NULL;
}

static const char *unknown_command(gp_context *context, const char *name) {
    gp_strings names = {0};
    for (size_t i = 0; i < GP_COUNT(every_command); i++)
        if (every_command[i].summary)
            gp_strings_add(context, &names, every_command[i].name);
    gp_strings_extend(context, &names, gp_documented_flags(context));
    return gp_format(context, "unknown command '%s'%s", name, gp_suggestion(context, name, names));
}

/* Serves both "help COMMAND" and "COMMAND --help". */
int gp_command_help(gp_invocation *call) {
    gp_context *context = call->context;
    gp_strings words = call->options.words;
    size_t at = words.count && gp_equal(words.items[0], "help");
    const char *topic = at < words.count ? words.items[at] : NULL;
    const gp_command_entry *command = find_command(topic);
    gp_text help = command && command->summary
                       ? gp_help_of_command(context, command)
                       : gp_help_overview(context, every_command, GP_COUNT(every_command));
    gp_print(call, help.data);
    if (topic && !command)
        gp_tell(call, unknown_command(context, topic));
    return GP_EXIT_YES;
}

int gp_command_cmake(gp_invocation *call) {
    gp_print(call, gp_module_answer(call->context, call->options.command));
    return GP_EXIT_YES;
}

static void check_usage(gp_context *context, const gp_options *options,
                        const gp_command_entry *command) {
    const char *name = command->name;
    bool may_take_command = command->operands == GP_MAY_TAKE_COMMAND;
    bool takes_command = command->operands == GP_TAKES_COMMAND;
    size_t most_words =
        command->operands == GP_TAKES_TOPIC || command->operands == GP_TAKES_FILE ? 2 : 1;
    gp_options_check(context, options, name);
    if (command->operands == GP_TAKES_PATHS) /* They may stand before and after "--". */
        return;
    if (command->operands != GP_TAKES_KEYS && options->words.count > most_words)
        gp_fail(context, "%s does not expect '%s'%s", name, options->words.items[most_words],
                takes_command || may_take_command ? "; put -- before the command" : "");
    if (command->operands == GP_TAKES_KEYS && options->words.count < 2)
        gp_fail(context, "%s needs a key, such as usable_count", name);
    if (command->operands == GP_TAKES_FILE && options->words.count < 2)
        gp_fail(context, "%s needs a file, DIR/NAME-gpu.pc", name);
    if (!may_take_command && takes_command != (options->command.count > 0))
        gp_fail(context, "%s takes %s command after --", name, takes_command ? "a" : "no");
}

static int dispatch(gp_invocation *call) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    if (options->help)
        return gp_command_help(call);
    if (options->version) {
        gp_print_line(call, "gpuprobe " GPUPROBE_VERSION_STRING);
        return GP_EXIT_YES;
    }
    const char *name = options->words.count ? options->words.items[0] : "report";
    const gp_command_entry *command = find_command(name);
    if (!command)
        gp_fail(context, "%s; see gpuprobe --help", unknown_command(context, name));
    check_usage(context, options, command);
    /* The others that take a command serve the module, and read the settings when they can. */
    if (command->operands != GP_TAKES_COMMAND || command->run == gp_command_run)
        call->settings = gp_settings_read(context, &options->settings);
    return command->run(call);
}

static void run_program(gp_context *context, void *data) {
    program_run *run = data;
    gp_strings all = gp_process_begin(context, run->argc, run->argv);
    gp_probe_serve_parent(all);
    run->call.output = gp_channel_take_stdout();
    gp_strings arguments = all.count ? (gp_strings){all.items + 1, all.count - 1} : all;
    run->call.options = gp_options_parse(context, arguments);
    run->exit_code = dispatch(&run->call);
}

int main(int argc, char **argv) {
    gp_context context = {0};
    program_run run = {{.context = &context}, argc, argv, GP_EXIT_BAD_INPUT};
    if (!gp_attempt(&context, run_program, &run))
        (void)fprintf(stderr, "gpuprobe: %s\n", context.error);
    gp_release(&context);
    return run.exit_code;
}
