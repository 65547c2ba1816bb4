#include "cli/commands.h"

#include "gpuprobe.h"
#include "os/process.h"

#include <stdio.h>

#define BUILD_OPTIONS (GP_OPTIONS_TOOLKIT | GP_OPTIONS_FILES | GP_OPTIONS_MODULE)

static const struct {
    const char *name;
    gp_command *run;
    size_t operands;
    unsigned groups;
    bool takes_command;
} commands[] = {
    {"report", gp_command_report, 0, GP_OPTIONS_REPORT, false},
    {"check", gp_command_check, 0, GP_OPTIONS_NEEDS, false},
    {"run", gp_command_run, 0, GP_OPTIONS_NEEDS, true},
    {"get", gp_command_get, 1, 0, false},
    {"archs", gp_command_archs, 0, GP_OPTIONS_NEEDS | GP_OPTIONS_TOOLKIT | GP_OPTIONS_FORMAT,
     false},
    {"generate", gp_command_generate, 0, BUILD_OPTIONS, false},
    {"help", gp_command_help, 0, 0, false},
    {"cmake", gp_command_cmake, 0, BUILD_OPTIONS | GP_OPTIONS_NEEDS, false},
    {"ctest", gp_command_ctest, 0, BUILD_OPTIONS | GP_OPTIONS_NEEDS, false},
    {"schedule", gp_command_schedule, 0, 0, true},
    {"start", gp_command_start, 0, 0, true},
    {"launch", gp_command_launch, 0, GP_OPTIONS_LAUNCH, true},
};

typedef struct {
    gp_invocation call;
    int argc;
    char **argv;
    int exit_code;
} program_run;

static void check_usage(gp_context *context, const gp_options *options, size_t index) {
    const char *name = commands[index].name;
    size_t words = commands[index].operands + 1;
    for (size_t i = 0; i < GP_COUNT(options->given); i++)
        if (options->given[i].group & ~(commands[index].groups | GP_OPTIONS_COMMON))
            gp_fail(context, "%s does not take %s; see gpuprobe --help", name,
                    options->given[i].flag);
    if (options->words.count > words)
        gp_fail(context, "%s does not expect '%s'%s", name, options->words.items[words],
                commands[index].takes_command ? "; put -- before the command" : "");
    if (commands[index].operands && options->words.count < words)
        gp_fail(context, "%s needs a key, such as usable_count", name);
    if (commands[index].takes_command != (options->command.count > 0))
        gp_fail(context, "%s takes %s command after --", name,
                commands[index].takes_command ? "a" : "no");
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
    for (size_t i = 0; i < GP_COUNT(commands); i++) {
        if (!gp_equal(name, commands[i].name))
            continue;
        check_usage(context, options, i);
        /* The others that take a command serve CTest, where a test's variables are its own. */
        if (!commands[i].takes_command || commands[i].run == gp_command_run)
            call->settings = gp_settings_read(context, &options->settings);
        return commands[i].run(call);
    }
    gp_fail(context, "unknown command '%s'; see gpuprobe --help", name);
}

static void run_program(gp_context *context, void *data) {
    program_run *run = data;
    gp_strings all = gp_process_begin(context, run->argc, run->argv);
    if (all.count > 1 && gp_equal(all.items[1], GP_DRIVER_COMMAND))
        gp_driver_child(all);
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
