/* The text of --help, made from the tables of commands and options. */
#ifndef GP_CLI_HELP_H
#define GP_CLI_HELP_H

#include "cli/commands.h"

typedef void gp_help_section(gp_text *help);

typedef enum {
    GP_TAKES_NOTHING,
    GP_TAKES_KEYS,
    GP_TAKES_FILE,
    GP_TAKES_PATHS,
    GP_TAKES_TOPIC,
    GP_TAKES_COMMAND, /* After "--". */
    GP_MAY_TAKE_COMMAND
} gp_operands;

typedef struct {
    const char *name;
    gp_command *run;
    gp_operands operands;
    const char *required; /* For the usage line: the options that must be given. */
    const char *summary;  /* NULL for a command that is not for users. */
    const char *exit_status;
    gp_help_section *more; /* May be NULL. */
} gp_command_entry;

GP_INTERNAL gp_text gp_help_overview(gp_context *context, const gp_command_entry *commands,
                                     size_t count);
GP_INTERNAL gp_text gp_help_of_command(gp_context *context, const gp_command_entry *command);
GP_INTERNAL gp_help_section gp_help_component_settings, gp_help_keys;

/* Every key, with those of a device given once, for this number. */
GP_INTERNAL gp_strings gp_get_keys(gp_context *context, const char *device_number);

#endif
