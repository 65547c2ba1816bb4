#include "cli/options.h"

#include "base/text.h"

#include <string.h>

#define OPTION(flag, type, member, commands, value, meaning)                                       \
    { flag, GP_OPTION_##type, offsetof(gp_options, member), commands, value, meaning }

/* Commands that share several options. */
#define FOR_ALL NULL
#define FOR_NEEDS "check run archs env"
#define FOR_PROJECTS "generate autoconf-1"
#define FOR_TOOLKIT "archs generate"

/* In the order of --help. */
static const gp_option known_options[] = {
    OPTION("--json", SWITCH, json, "report doctor env inspect", "", "print JSON"),
    OPTION("--strict", SWITCH, strict, "inspect", "",
           "also exit with 1 if a file runs only partly"),
    OPTION("--free-memory", SWITCH, free_memory, "report", "",
           "also read free memory, which is slow"),
    OPTION("--launch", SWITCH, launch, "report doctor check capture", "",
           "count a CUDA GPU as usable only if a test kernel runs on it"),
    OPTION("--format", TEXT, format, "archs", "cmake|nvcc|clang|torch",
           "spell the list for this tool (default cmake)"),
    OPTION("--format", TEXT, format, "env", "sh|csh|powershell|dotenv",
           "print the variables in this form (default sh)"),

    OPTION("--name", TEXT, generation.name, FOR_PROJECTS, "NAME",
           "the project, which names the files and the macros"),
    OPTION("--output-dir", TEXT, generation.output_folder, FOR_PROJECTS, "DIR",
           "where the pkg-config files go"),
    OPTION("--component", LIST, components, FOR_PROJECTS, "NAME[,SETTING]...",
           "an optional part of the project; may be repeated"),
    OPTION("--header-dir", TEXT, generation.header_folder, "generate", "DIR",
           "where the header goes (default: the output folder)"),
    OPTION("--header-dir", TEXT, generation.header_folder, "refresh", "DIR",
           "where the header is, if not in the tree of the .pc file"),
    OPTION("--prefix", TEXT, generation.prefix, "generate", "DIR",
           "the header will be installed in DIR/include"),
    OPTION("--cmake-dir", TEXT, generation.cmake_folder, "generate", "DIR",
           "also write NAME-gpu.cmake there"),
    OPTION("--project-version", TEXT, generation.version, FOR_PROJECTS, "VERSION",
           "the version in the pkg-config files (default 0)"),
    OPTION("--template", LIST, generation.templates, "generate", "IN=OUT",
           "also fill in IN and write it to OUT; may be repeated"),
    OPTION("--cache-dir", TEXT, memo.folder, FOR_PROJECTS, "DIR",
           "keep the driver's and the toolkit's answers there"),
    OPTION("--keep-environment", TEXT, kept_environment, "generate", "FILE",
           "save variables such as GPUPROBE_BUILD_FOR and CUDACXX in FILE, and use those that a "
           "later run lacks"),

    OPTION("--backend", NEED, needs, FOR_NEEDS, "cuda|hip|ze", "the back end (default cuda)"),
    OPTION("--min-cc", NEED, needs, FOR_NEEDS, "8.0", "the lowest compute capability"),
    OPTION("--min-memory", NEED, needs, FOR_NEEDS, "8GB", "the least total memory of a GPU"),
    OPTION("--min-devices", NEED, needs, FOR_NEEDS, "2", "how many GPUs must meet the other needs"),
    OPTION("--min-driver", NEED, needs, FOR_NEEDS, "12.4",
           "the lowest CUDA version that the driver supports"),
    OPTION("--architectures", TEXT, architectures, FOR_NEEDS, "LIST",
           "the code, such as \"80;90\", that must run on the GPU"),

    OPTION("--nvcc", TEXT, setup.compiler, FOR_TOOLKIT, "FILE",
           "the CUDA compiler, in place of CUDACXX"),
    OPTION("--toolkit-root", TEXT, setup.root, FOR_TOOLKIT, "DIR",
           "the toolkit's folder, in place of CUDAToolkit_ROOT"),
    OPTION("--host-compiler", TEXT, setup.host_compiler, FOR_TOOLKIT, "FILE",
           "the host compiler, in place of CUDAHOSTCXX"),
    OPTION("--cuda-flags", TEXT, setup.flags, FOR_TOOLKIT, "FLAGS",
           "try the toolkit with these, in place of CUDAFLAGS"),
    OPTION("--choose-toolkit", SWITCH, choose_toolkit, FOR_TOOLKIT, "",
           "try other toolkits if none was named and the first cannot build for the GPUs"),

    OPTION("--build-for", TEXT, build_for, FOR_ALL, "WHAT",
           "what to build for: native (default), native+PTX, portable, native-or-portable, "
           "none, a list such as \"80;90\" or \"Ampere;Hopper\", saved reports such as "
           "\"a.json;b.json\", or a union "
           "such as \"native;90-virtual\""),
    OPTION("--timeout", TEXT, settings.timeout, FOR_ALL, "SECONDS",
           "how long the driver may take (default 60)"),
    OPTION("--driver", TEXT, settings.driver, FOR_ALL, "FILE", "load this libcuda and no other"),
    OPTION("--sysroot", TEXT, settings.sysroot, FOR_ALL, "DIR", "read every system file under DIR"),
    OPTION("--replay", TEXT, settings.replay, FOR_ALL, "FILE",
           "read this capture instead of the machine"),
    OPTION("--force", TEXT, settings.force, FOR_ALL, "usable|no-gpu",
           "report this status, whatever was found"),
    OPTION("--verbose", SWITCH, settings.verbose, FOR_ALL, "",
           "log the evidence and each decision to stderr"),
    OPTION("--help", SWITCH, help, FOR_ALL, "", "print this help; also -h"),
    OPTION("-h", SWITCH, help, FOR_ALL, "", NULL),
    OPTION("--version", SWITCH, version, FOR_ALL, "", "print the version"),
};

gp_option_table gp_known_options(void) {
    return (gp_option_table){known_options, GP_COUNT(known_options)};
}

bool gp_option_is_for(gp_context *context, const gp_option *option, const char *command) {
    gp_strings takers = gp_split(context, option->commands, " ");
    return !option->commands || gp_strings_have(&takers, command);
}

gp_strings gp_documented_flags(gp_context *context) {
    gp_strings flags = {0};
    for (size_t i = 0; i < GP_COUNT(known_options); i++)
        if (known_options[i].meaning)
            gp_strings_add_new(context, &flags, known_options[i].flag);
    return flags;
}

static const gp_option *find_option(gp_context *context, const char *argument) {
    const char *flag = gp_copy(context, argument, strcspn(argument, "="));
    for (size_t i = 0; i < GP_COUNT(known_options); i++)
        if (gp_equal(flag, known_options[i].flag))
            return &known_options[i];
    gp_fail(context, "unknown option '%s'%s; see gpuprobe --help", argument,
            gp_suggestion(context, flag, gp_documented_flags(context)));
}

void gp_options_check(gp_context *context, const gp_options *options, const char *command) {
    for (size_t i = 0; i < options->given.count; i++) {
        const char *flag = options->given.items[i];
        bool is_taken = false; /* A flag has one row for each of its meanings. */
        for (size_t row = 0; row < GP_COUNT(known_options); row++)
            is_taken = is_taken || (gp_equal(flag, known_options[row].flag) &&
                                    gp_option_is_for(context, &known_options[row], command));
        if (!is_taken)
            gp_fail(context, "%s does not take %s; see gpuprobe %s --help", command, flag, command);
    }
}

static void store_option(gp_context *context, gp_options *options, const gp_option *known,
                         const char *value) {
    void *member = (char *)options + known->offset;
    if (known->type == GP_OPTION_LIST)
        gp_strings_add(context, member, value);
    else if (known->type == GP_OPTION_NEED)
        gp_needs_raise(context, member, known->flag + strlen("--"), value);
    else
        *(const char **)member = value;
    gp_strings_add_new(context, &options->given, known->flag);
}

gp_options gp_options_parse(gp_context *context, gp_strings arguments) {
    gp_options options = {.needs.backend = GP_PLAIN_BACKEND, .arguments = arguments};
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
        const gp_option *known = find_option(context, argument);
        const char *value = sign ? sign + 1 : NULL;
        if (known->type == GP_OPTION_SWITCH && value)
            gp_fail(context, "%s takes no value", known->flag);
        if (known->type == GP_OPTION_SWITCH)
            value = "1";
        else if (!value && i + 1 < arguments.count)
            value = arguments.items[++i];
        if (!value || (!*value && !gp_equal(known->flag, "--cuda-flags")))
            gp_fail(context, "%s needs a value", known->flag);
        store_option(context, &options, known, value);
    }
    gp_archs code = gp_archs_parse(context, options.architectures);
    if (code.count && !gp_strings_have(&options.given, "--backend")) {
        options.needs.backend = code.items[0].backend;
        if (options.needs.backend != code.items[code.count - 1].backend)
            gp_fail(context, "--architectures names several back ends; choose one with --backend");
    }
    gp_needs_check(context, &options.needs);
    return options;
}

gp_component gp_options_component(gp_context *context, const gp_options *options) {
    gp_archs code = gp_archs_parse(context, options->architectures);
    gp_component component = {.name = "kernels",
                              .needs = options->needs,
                              .architectures = gp_archs_of(context, &code, options->needs.backend)};
    if (options->architectures && !component.architectures.count)
        gp_fail(context, "--architectures: '%s' lists nothing for %s", options->architectures,
                gp_backend_at(options->needs.backend)->title);
    return component;
}
