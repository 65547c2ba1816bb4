#include "cli/options.h"

#include "os/paths.h"

#include <string.h>

typedef enum { OPTION_SWITCH, OPTION_TEXT, OPTION_LIST, OPTION_NEED } option_type;

typedef struct {
    const char *flag;
    option_type type;
    unsigned group;
    size_t offset;
} option;

#define OPTION(flag, type, group, member)                                                          \
    { flag, OPTION_##type, GP_OPTIONS_##group, offsetof(gp_options, member) }

static const option known_options[] = {
    OPTION("--help", SWITCH, COMMON, help),
    OPTION("-h", SWITCH, COMMON, help),
    OPTION("--version", SWITCH, COMMON, version),
    OPTION("--sysroot", TEXT, COMMON, settings.sysroot),
    OPTION("--driver", TEXT, COMMON, settings.driver),
    OPTION("--timeout", TEXT, COMMON, settings.timeout),
    OPTION("--force", TEXT, COMMON, settings.force),
    OPTION("--verbose", SWITCH, COMMON, settings.verbose),
    OPTION("--build-for", TEXT, COMMON, build_for),
    OPTION("--json", SWITCH, REPORT, json),
    OPTION("--free-memory", SWITCH, REPORT, free_memory),
    OPTION("--min-cc", NEED, NEEDS, needs),
    OPTION("--min-memory", NEED, NEEDS, needs),
    OPTION("--min-devices", NEED, NEEDS, needs),
    OPTION("--min-driver", NEED, NEEDS, needs),
    OPTION("--nvcc", TEXT, TOOLKIT, toolchain.compiler),
    OPTION("--toolkit-root", TEXT, TOOLKIT, toolchain.root),
    OPTION("--host-compiler", TEXT, TOOLKIT, toolchain.host_compiler),
    OPTION("--cuda-flags", TEXT, TOOLKIT, toolchain.flags),
    OPTION("--choose-toolkit", SWITCH, TOOLKIT, choose_toolkit),
    OPTION("--format", TEXT, FORMAT, format),
    OPTION("--name", TEXT, FILES, generation.name),
    OPTION("--project-version", TEXT, FILES, generation.version),
    OPTION("--output-dir", TEXT, FILES, generation.output_folder),
    OPTION("--header-dir", TEXT, FILES, generation.header_folder),
    OPTION("--cmake-dir", TEXT, FILES, generation.cmake_folder),
    OPTION("--cache-dir", TEXT, FILES, memo.folder),
    OPTION("--prefix", TEXT, FILES, generation.prefix),
    OPTION("--template", LIST, FILES, generation.templates),
    OPTION("--component", LIST, FILES, components),
    OPTION("--protocol", TEXT, MODULE, protocol),
    OPTION("--question", TEXT, MODULE, question),
    OPTION("--answer", TEXT, MODULE, answer),
    OPTION("--session", TEXT, MODULE, memo.session),
    OPTION("--cmake-architectures", TEXT, MODULE, cmake_architectures),
    OPTION("--default-build-for", TEXT, MODULE, default_build_for),
    OPTION("--user-folder", LIST, MODULE, user_folders),
    OPTION("--project-folder", LIST, MODULE, project_folders),
    OPTION("--packaging", TEXT, MODULE, packaging),
    OPTION("--cross", TEXT, MODULE, toolchain.processor),
    OPTION("--own-system", SWITCH, MODULE, own_system),
    OPTION("--has-emulator", SWITCH, MODULE, has_emulator),
    OPTION("--earlier-nvcc", TEXT, MODULE, toolchain.earlier_compiler),
    OPTION("--c-compiler", TEXT, MODULE, toolchain.c_compiler),
    OPTION("--cxx-compiler", TEXT, MODULE, toolchain.cxx_compiler),
    OPTION("--prefixes", TEXT, MODULE, toolchain.prefixes),
    OPTION("--cmake", TEXT, MODULE, toolchain.cmake),
    OPTION("--rehearsal", TEXT, MODULE, toolchain.rehearsal),
    OPTION("--rehearsal-digest", TEXT, MODULE, toolchain.rehearsal_digest),
    OPTION("--enabled-by-project", SWITCH, MODULE, enabled_by_project),
    OPTION("--lacking-library", TEXT, MODULE, lacking_library),
    OPTION("--machine-report", TEXT, MODULE, machine_report),
    OPTION("--save-report", TEXT, MODULE, save_report),
    OPTION("--decided", LIST, MODULE, decided),
    OPTION("--recipe", LIST, MODULE, recipes),
    OPTION("--union", TEXT, MODULE, union_with),
    OPTION("--own-list", TEXT, MODULE, own_list),
    OPTION("--gpus", TEXT, MODULE, gpus),
    OPTION("--toolkit-version", TEXT, MODULE, toolkit_version),
    OPTION("--standards", TEXT, MODULE, standards),
    OPTION("--installing", SWITCH, MODULE, installing),
    OPTION("--reprobe", SWITCH, MODULE, reprobe),
    OPTION("--exports", LIST, MODULE, generation.exports),
    OPTION("--runs", TEXT, MODULE, runs),
    OPTION("--skip", TEXT, LAUNCH, skip),
    OPTION("--devices", TEXT, LAUNCH, devices),
    OPTION("--pinned", TEXT, LAUNCH, pinned),
    OPTION("--resource", TEXT, LAUNCH, resource),
};

static const option *find_option(gp_context *context, const char *argument) {
    const char *flag = gp_copy(context, argument, strcspn(argument, "="));
    for (size_t i = 0; i < GP_COUNT(known_options); i++)
        if (gp_equal(flag, known_options[i].flag))
            return &known_options[i];
    gp_fail(context, "unknown option '%s'; see gpuprobe --help", argument);
}

static void store_option(gp_context *context, gp_options *options, const option *known,
                         const char *value) {
    void *member = (char *)options + known->offset;
    if (known->type == OPTION_LIST)
        gp_strings_add(context, member, value);
    else if (known->type == OPTION_NEED)
        gp_needs_raise(context, member, known->flag + strlen("--"), value);
    else
        *(const char **)member = value;
    for (size_t i = 0; i < GP_COUNT(options->given); i++) {
        if (known->group == 1U << i) {
            options->given[i].flag = known->flag;
            options->given[i].group = known->group;
        }
    }
}

/* The module passes a file with an argument on each line, which no list syntax can garble. */
static gp_strings with_request_file(gp_context *context, gp_strings arguments) {
    const char *path = arguments.count ? arguments.items[0] : NULL;
    if (!gp_skip(&path, "--request="))
        return arguments;
    gp_text request;
    const char *problem = gp_file_read(context, path, (size_t)16 << 20, &request);
    if (problem)
        gp_fail(context, "cannot read %s: %s", path, problem);
    gp_strings all = gp_split(context, request.data, "\r\n");
    gp_strings_extend(context, &all, (gp_strings){arguments.items + 1, arguments.count - 1});
    return all;
}

gp_options gp_options_parse(gp_context *context, gp_strings arguments) {
    gp_options options = {0};
    arguments = with_request_file(context, arguments);
    for (size_t i = 0; i < arguments.count; i++) {
        const char *argument = arguments.items[i], *sign = strchr(argument, '=');
        if (gp_equal(argument, "--")) {
            options.command = (gp_strings){arguments.items + i + 1, arguments.count - i - 1};
            break;
        }
        if (*argument != '-') {
            gp_strings_add(context, &options.words, argument);
            continue;
        }
        const option *known = find_option(context, argument);
        const char *value = sign ? sign + 1 : NULL;
        if (known->type == OPTION_SWITCH && value)
            gp_fail(context, "%s takes no value", known->flag);
        if (known->type == OPTION_SWITCH)
            value = "1";
        else if (!value && i + 1 < arguments.count)
            value = arguments.items[++i];
        if (!value || (!*value && !gp_equal(known->flag, "--cuda-flags")))
            gp_fail(context, "%s needs a value", known->flag);
        store_option(context, &options, known, value);
    }
    return options;
}
