/* The command line, as typed. */
#ifndef GP_CLI_OPTIONS_H
#define GP_CLI_OPTIONS_H

#include "output/generate.h"

/* Each option belongs to one group, and each command names the groups that it takes. */
enum {
    GP_OPTIONS_COMMON = 1 << 0,
    GP_OPTIONS_REPORT = 1 << 1,
    GP_OPTIONS_NEEDS = 1 << 2,
    GP_OPTIONS_TOOLKIT = 1 << 3,
    GP_OPTIONS_FORMAT = 1 << 4,
    GP_OPTIONS_FILES = 1 << 5,
    GP_OPTIONS_MODULE = 1 << 6, /* Between the CMake module and the program: not for users. */
    GP_OPTIONS_LAUNCH = 1 << 7  /* Likewise. */
};

/* An option without a value holds "1" when it is given. */
typedef struct {
    gp_setting_flags settings;
    gp_toolchain toolchain;
    gp_generation generation;
    gp_needs needs;
    gp_strings components, decided, recipes, user_folders, project_folders;
    const char *help, *version, *json, *free_memory, *format, *build_for, *choose_toolkit;
    const char *protocol, *question, *answer;
    const char *cmake_architectures, *default_build_for, *packaging, *own_system, *has_emulator;
    const char *enabled_by_project, *lacking_library, *machine_report, *save_report, *union_with,
        *runs;
    const char *own_list, *gpus, *toolkit_version, *standards, *installing, *reprobe;
    gp_memo memo;
    const char *skip, *devices, *pinned, *resource;

    gp_strings words;   /* The command's name and its operands. */
    gp_strings command; /* After "--". */
    struct {
        const char *flag;
        unsigned group;
    } given[8]; /* One option of each group that was used. */
} gp_options;

GP_INTERNAL gp_options gp_options_parse(gp_context *context, gp_strings arguments);

#endif
