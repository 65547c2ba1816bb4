#include "cli/help.h"

#include <string.h>

enum { HELP_WIDTH = 80, HELP_COMMAND_COLUMN = 12, HELP_OPTION_COLUMN = 26 };

/* The term, and beside it the meaning, wrapped so that each of its lines starts at the column. */
static void add_help_entry(gp_text *help, const char *term, size_t column, const char *meaning) {
    gp_strings words = gp_split(help->context, meaning, " ");
    size_t used = *term ? strlen(term) + 2 : 0;
    gp_text_format(help, "%s%s", *term ? "  " : "", term);
    for (size_t i = 0; i < words.count; i++) {
        size_t length = strlen(words.items[i]);
        if (i ? used + 1 + length > HELP_WIDTH : used && used + 2 > column) {
            gp_text_char(help, '\n');
            used = 0;
        }
        size_t start = used > column ? used + 1 : column;
        gp_text_format(help, "%*s%s", (int)(start - used), "", words.items[i]);
        used = start + length;
    }
    gp_text_char(help, '\n');
}

/* The options that are the command's own; for NULL, those that every command takes. */
static void add_help_options(gp_text *help, const char *heading, const char *command) {
    gp_context *context = help->context;
    gp_option_table table = gp_known_options();
    for (size_t i = 0; i < table.count; i++) {
        const gp_option *option = &table.items[i];
        bool belongs =
            option->commands ? command && gp_option_is_for(context, option, command) : !command;
        if (!option->meaning || !belongs)
            continue;
        if (heading)
            gp_text_format(help, "\n%s:\n", heading);
        heading = NULL;
        add_help_entry(help,
                       *option->value ? gp_format(context, "%s %s", option->flag, option->value)
                                      : option->flag,
                       HELP_OPTION_COLUMN, option->meaning);
    }
}

static void add_common_help(gp_text *help) {
    add_help_options(help, "Options of every command", NULL);
    gp_text_add(help, "All but the last two are also variables, such as GPUPROBE_BUILD_FOR.\n\n");
}

gp_text gp_help_overview(gp_context *context, const gp_command_entry *commands, size_t count) {
    gp_text help = gp_text_new(context);
    gp_text_add(&help, "usage: gpuprobe [COMMAND] [OPTIONS]\n"
                       "Tells which GPUs this machine really has, and what to build for them.\n"
                       "\nCommands:\n");
    for (size_t i = 0; i < count; i++)
        if (commands[i].summary)
            add_help_entry(&help, commands[i].name, HELP_COMMAND_COLUMN, commands[i].summary);
    add_help_options(&help, "Options of report, the default command", "report");
    add_common_help(&help);
    gp_text_add(&help, "gpuprobe COMMAND --help gives a command's own options and exit status.\n");
    return help;
}

gp_text gp_help_of_command(gp_context *context, const gp_command_entry *command) {
    static const char *const operands[] = {[GP_TAKES_NOTHING] = "",
                                           [GP_TAKES_KEYS] = " KEY...",
                                           [GP_TAKES_FILE] = " DIR/NAME-gpu.pc",
                                           [GP_TAKES_PATHS] = " PATH...",
                                           [GP_TAKES_TOPIC] = " [COMMAND]",
                                           [GP_TAKES_COMMAND] = " -- COMMAND...",
                                           [GP_MAY_TAKE_COMMAND] =
                                               " [-- [NAME=value]... COMMAND...]"};
    gp_text help = gp_text_new(context);
    gp_text_format(&help, "usage: gpuprobe %s%s%s [OPTIONS]%s\n", command->name,
                   command->required ? " " : "", gp_or(command->required, ""),
                   operands[command->operands]);
    add_help_entry(&help, "", 0, command->summary);
    add_help_options(&help, "Options", command->name);
    if (command->more)
        command->more(&help);
    add_common_help(&help);
    add_help_entry(&help, "", 0,
                   gp_format(context,
                             "Exit status: %s; 2 for bad usage or input, and nothing is written.",
                             command->exit_status));
    return help;
}

void gp_help_component_settings(gp_text *help) {
    static const char *const settings[][2] = {
        {"mode=auto|on|off", "auto (default): on if it is built for a GPU that meets its needs and "
                             "a toolkit can do so; on: always, or fail"},
        {"backend=hip", "the back end: cuda (default), hip or ze. Of several, such as \"cuda "
                        "hip\", the first that serves a GPU is built, and mode= may name one"},
        {"min-cc=8.0", "the lowest compute capability"},
        {"min-memory=8GB", "the least total memory of a GPU"},
        {"min-devices=2", "how many GPUs must meet the other needs"},
        {"min-driver=12.4", "the lowest CUDA version that the driver supports"},
        {"min-toolkit=12.0", "the oldest toolkit that can build it"},
        {"architectures=LIST", "the only architectures for which its code exists"},
        {"prefer=LIST", "forms such as 120a, built in place of the plain ones"},
        {"libraries=LIST", "libraries that must exist, such as cublas or nccl; hip:hipblas is for "
                           "one back end alone"},
        {"depends=LIST", "earlier components that must be on"},
        {"driver-only", "it needs the toolkit's header and no compiler"},
        {"run-only", "it needs a usable GPU and no toolkit"},
        {"vendor=VENDOR", "it needs only a GPU of nvidia, amd, intel or other"},
    };
    gp_text_add(help, "\nSettings of a component (a LIST is separated by spaces):\n");
    for (size_t i = 0; i < GP_COUNT(settings); i++)
        add_help_entry(help, settings[i][0], HELP_OPTION_COLUMN, settings[i][1]);
}

void gp_help_keys(gp_text *help) {
    gp_strings keys = gp_get_keys(help->context, "<N>");
    gp_text list = gp_text_new(help->context);
    for (size_t i = 0; i < keys.count; i++)
        gp_text_join(&list, " ", keys.items[i]);
    gp_text_add(help, "\nKeys (devices count from 0, and an unknown number is 0):\n");
    add_help_entry(help, "", 2, list.data);
}
