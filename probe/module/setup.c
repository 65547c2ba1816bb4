/* From CMake's variables to a build: each back end's toolchain, and what to build for. */
#include "module/module.h"

#include "output/template.h"

#include <string.h>

gp_goal_choices gp_module_choices(const gp_module_call *call, gp_backend_id backend) {
    gp_context *context = call->context;
    gp_record chosen = gp_chosen_architectures(call, backend);
    gp_goal_choices choices = {.own = gp_entry(call, "GPUPROBE_BUILD_FOR"),
                               .sign = gp_module_sign(call),
                               .cmake = chosen.value,
                               .cmake_variable = chosen.key,
                               .project_default = gp_entry(call, "GPUPROBE_DEFAULT_BUILD_FOR")};
    gp_strings_add_new(context, &choices.user_folders, gp_own_variable("PWD"));
    gp_strings_add_new(context, &choices.user_folders, gp_entry(call, "CMAKE_BINARY_DIR"));
    gp_strings_add_new(context, &choices.user_folders, gp_entry(call, "CMAKE_SOURCE_DIR"));
    gp_strings_add_new(context, &choices.project_folders,
                       gp_entry(call, "CMAKE_CURRENT_SOURCE_DIR"));
    gp_strings_add_new(context, &choices.project_folders, gp_entry(call, "PROJECT_SOURCE_DIR"));
    return choices;
}

static const char *compiler_of_project(const gp_module_call *call, const char *variable) {
    return gp_entry_of(call, "%s_LOADED", variable) ? gp_entry_command(call, variable) : NULL;
}

static gp_cmake_setup *describe_cmake(const gp_module_call *call, const gp_builder *builder) {
    gp_context *context = call->context;
    gp_cmake_setup *cmake = gp_allocate(context, 1, sizeof *cmake);
    *cmake = (gp_cmake_setup){.program = gp_entry(call, "CMAKE_COMMAND"),
                              .generator = gp_entry(call, "CMAKE_GENERATOR")};
    cmake->is_visual_studio = gp_starts_with(cmake->generator, "Visual Studio");
    if (!builder->language)
        return cmake;
    const char *language = builder->language;
    if (!gp_entry_is_on(call, "no_language"))
        cmake->check_project = gp_template_built_in(context, "check.cmake.in").data;
    cmake->given = gp_entries(call, "given");
    cmake->has_cached_list = gp_entry_of(call, "cached CMAKE_%s_ARCHITECTURES", language) != NULL;
    cmake->keeps_compiler = !gp_entry(call, "compiler") &&
                            gp_entry_of(call, "_GPUPROBE_KEPT_%s_COMPILER", language) != NULL;
    if (builder->cmake_package)
        cmake->package_compiler = gp_entry_of(call, "%s_NVCC_EXECUTABLE", builder->cmake_package);
    if (gp_ends_with(cmake->package_compiler, "NOTFOUND"))
        cmake->package_compiler = NULL;

    gp_text print = gp_text_new(context);
    gp_record_write(&print, "cmake", gp_file_stamp(context, gp_or(cmake->program, "")));
    gp_strings variables = gp_entries(call, gp_format(context, "checked %s", language));
    for (size_t i = 0; i < variables.count; i++) {
        const char *variable = variables.items[i], *sign = strchr(variable, '=');
        if (!sign || !sign[1])
            continue;
        gp_strings_add(context, &cmake->variables, variable);
        gp_record_write(&print, "variable", variable);
        if (gp_contains(variable, "_LAUNCHER=") || gp_contains(variable, "_TOOLCHAIN_FILE="))
            gp_record_write(&print, "file", gp_file_stamp(context, sign + 1));
    }
    cmake->fingerprint = print.data;
    return cmake;
}

static gp_build_setup setup_of_variables(const gp_module_call *call, gp_backend_id backend) {
    gp_context *context = call->context;
    const gp_builder *builder = gp_builder_of(backend);
    const char *name = gp_backend_at(backend)->name;
    gp_build_setup setup = {
        .root = gp_entry_of(call, "root %s", name),
        .words.root = gp_entry_of(call, "root_variable %s", name),
        .c_compiler = compiler_of_project(call, "CMAKE_C_COMPILER"),
        .cxx_compiler = compiler_of_project(call, "CMAKE_CXX_COMPILER"),
        .prefixes = gp_format(context, "%s;%s", gp_or(gp_entry(call, "CMAKE_PREFIX_PATH"), ""),
                              gp_or(gp_entry(call, "CMAKE_FIND_ROOT_PATH"), "")),
        .cmake = describe_cmake(call, builder)};
    if (gp_entry_is_on(call, "CMAKE_CROSSCOMPILING")) {
        const char *processor = gp_entry(call, "CMAKE_SYSTEM_PROCESSOR");
        setup.processor = gp_or(processor, "unknown");
        setup.is_own_system =
            gp_equal(gp_entry(call, "CMAKE_SYSTEM_NAME"),
                     gp_or(gp_entry(call, "CMAKE_HOST_SYSTEM_NAME"), "")) &&
            !gp_entry(call, "CMAKE_SYSROOT") &&
            (!processor || gp_equal(gp_entry(call, "CMAKE_HOST_SYSTEM_PROCESSOR"), processor));
    }
    const char *language = builder->language;
    if (!language)
        return setup;
    setup.runs_as_given = gp_entry(call, "compiler") != NULL;
    setup.words.compiler =
        setup.runs_as_given ? "COMPILER" : gp_format(context, "CMAKE_%s_COMPILER", language);
    setup.compiler =
        gp_entry_command(call, setup.runs_as_given ? "compiler" : setup.words.compiler);
    const char *of_toolset = gp_entry_of(call, "toolset %s", language);
    if (of_toolset && !gp_entry_is_on(call, "no_language")) {
        setup.words.compiler = "Visual Studio's toolset";
        setup.compiler = of_toolset;
    }
    setup.flags = gp_entry_of(call, "CMAKE_%s_FLAGS", language);
    if (builder->chooses_host && !setup.runs_as_given) /* In CMake, the environment wins. */
        setup.host_compiler = gp_or(gp_own_variable(gp_format(context, "%sHOSTCXX", language)),
                                    gp_entry_of(call, "CMAKE_%s_HOST_COMPILER", language));
    return setup;
}

static bool is_same_program(gp_context *context, const char *one, const char *other) {
    one = gp_program_named(context, one);
    other = other ? gp_program_named(context, other) : NULL;
    return one && other &&
           gp_equal(gp_or(gp_path_resolve(context, one), one),
                    gp_or(gp_path_resolve(context, other), other));
}

/* The toolchain that CMake has examined belongs to the build directory, and is not tried again.
 * Only another CMAKE_<LANG>_COMPILER replaces it, for which CMake starts the cache anew. */
static void keep_toolchain(gp_module_call *call, gp_backend_id backend) {
    gp_context *context = call->context;
    const gp_builder *builder = gp_builder_of(backend);
    const char *language = builder->language;
    gp_build_part *part = &call->build.parts[backend];
    gp_build_setup kept = part->setup;
    if (!kept.compiler || gp_entry_of(call, "enabled %s", language))
        kept.compiler =
            gp_entry_command(call, gp_format(context, "_GPUPROBE_KEPT_%s_COMPILER", language));
    const char *choice = gp_entry_of(call, "_GPUPROBE_KEPT_%s_HOST_CHOICE", language);
    const char *host = gp_entry_of(call, "_GPUPROBE_KEPT_%s_HOST_COMPILER", language);
    const char *named = part->setup.host_compiler;
    if (!choice && host && !named) /* The configure that chose it was killed. */
        choice = is_same_program(context, host, part->setup.cxx_compiler) ? "project" : "another";
    gp_toolkit *toolkit = &part->toolkit;
    *toolkit = builder->find(context, &call->settings, &kept);
    toolkit->origin = "this build directory";
    if (toolkit->problem)
        toolkit->problem =
            gp_format(context, "%s; a fresh build directory would choose anew", toolkit->problem);
    toolkit->tried = part->has_toolkit = true;
    toolkit->host_compiler = host;
    toolkit->chose_host_compiler = choice && host;
    toolkit->has_usual_host = gp_equal(choice, "usual");
    toolkit->passed_over_project = gp_equal(choice, "another");
    if (named && !gp_equal(named, gp_or(host, "")) && !is_same_program(context, named, host))
        gp_say_once(call, &call->warnings,
                    gp_format(context,
                              "the host compiler %s is not used: this build directory keeps %s, "
                              "as CMake does. A fresh one would use it.",
                              named, gp_or(host, "the default one")));
    else if (choice) /* A fresh directory would choose again, so advice may too. */
        part->setup.host_compiler = NULL;
}

gp_backend_set gp_module_backends(const gp_module_call *call, gp_backend_set more) {
    gp_backend_set all = call->known.asked | more;
    return all ? all : GP_ONLY_BACKEND(GP_PLAIN_BACKEND);
}

gp_build *gp_module_begin_build(gp_module_call *call) {
    gp_context *context = call->context;
    gp_setting_flags flags = {.sysroot = gp_entry(call, "GPUPROBE_SYSROOT"),
                              .replay = gp_entry(call, "GPUPROBE_REPLAY"),
                              .driver = gp_entry(call, "GPUPROBE_DRIVER"),
                              .timeout = gp_entry(call, "GPUPROBE_TIMEOUT"),
                              .force = gp_entry(call, "GPUPROBE_FORCE"),
                              .verbose = gp_entry_is_on(call, "GPUPROBE_VERBOSE") ? "1" : NULL};
    call->settings = gp_settings_read(context, &flags);
    call->settings.toolkit =
        (gp_toolkit_hints){gp_entry(call, "root hip"),
                           gp_or(gp_entry(call, "compiler"), gp_entry(call, "CMAKE_HIP_COMPILER")),
                           gp_entry(call, "CMAKE_HIP_FLAGS"), gp_entry(call, "CMAKE_PREFIX_PATH")};
    gp_build *build = &call->build;
    *build = (gp_build){.context = context,
                        .settings = &call->settings,
                        .memo = {gp_module_path(call, "memos"), call->known.session},
                        .is_cross = gp_entry_is_on(call, "CMAKE_CROSSCOMPILING"),
                        .system_finds_libraries = true};
    return build;
}

void gp_module_prepare(gp_module_call *call, gp_backend_set named) {
    gp_build *build = gp_module_begin_build(call);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        if (!(gp_module_backends(call, named) & GP_ONLY_BACKEND(id)))
            continue;
        gp_goal_choices choices = gp_module_choices(call, id);
        gp_build_prepare(build, id, setup_of_variables(call, id), &choices);
        const gp_cmake_setup *cmake = build->parts[id].setup.cmake;
        /* Another toolkit cannot be taken once CMake has one, or where the project runs the
         * compiler itself, or where Visual Studio's toolset names it. */
        build->parts[id].may_choose =
            !cmake->keeps_compiler && !gp_entry_is_on(call, "no_language") &&
            !gp_exists(gp_or(cmake->package_compiler, "")) && !cmake->is_visual_studio;
        if (cmake->keeps_compiler && named & GP_ONLY_BACKEND(id))
            keep_toolchain(call, id);
    }
    if (!call->known.session)
        gp_record_write(&call->learnt, "session", build->memo.session);
}
