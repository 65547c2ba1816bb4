/* The command line, as typed. */
#ifndef GP_CLI_OPTIONS_H
#define GP_CLI_OPTIONS_H

#include "detect/saved_report.h"
#include "output/generate.h"

typedef enum { GP_OPTION_SWITCH, GP_OPTION_TEXT, GP_OPTION_LIST, GP_OPTION_NEED } gp_option_type;

typedef struct {
    const char *flag;
    gp_option_type type;
    size_t offset;        /* In gp_options. */
    const char *commands; /* Those that take it, separated by spaces; NULL for all. */
    const char *value;    /* What --help shows after the flag. */
    const char *meaning;  /* NULL for an option that --help leaves out. */
} gp_option;

typedef struct {
    const gp_option *items;
    size_t count;
} gp_option_table;

/* An option without a value holds "1" when it is given. */
typedef struct {
    gp_setting_flags settings;
    gp_build_setup setup;
    gp_generation generation;
    gp_needs needs;
    gp_strings components;
    const char *help, *version, *json, *free_memory, *launch, *format, *build_for, *choose_toolkit;
    const char *architectures, *strict, *kept_environment;
    gp_memo memo;

    gp_strings arguments; /* All of them, without the name of the program. */
    gp_strings words;     /* The command's name and its operands. */
    gp_strings command;   /* After "--". */
    gp_strings given;     /* The flags that were used. */
} gp_options;

GP_INTERNAL gp_options gp_options_parse(gp_context *context, gp_strings arguments);
/* Fails if an option was given that the command does not take. */
GP_INTERNAL void gp_options_check(gp_context *context, const gp_options *options,
                                  const char *command);

/* A component with kernels that has the needs and the --architectures. */
GP_INTERNAL gp_component gp_options_component(gp_context *context, const gp_options *options);

GP_INTERNAL gp_option_table gp_known_options(void);
GP_INTERNAL bool gp_option_is_for(gp_context *context, const gp_option *option,
                                  const char *command);
/* The flags that --help shows. */
GP_INTERNAL gp_strings gp_documented_flags(gp_context *context);

#endif
