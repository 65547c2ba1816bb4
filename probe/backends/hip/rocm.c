#include "backends/hip/rocm.h"

#include "detect/system_files.h"
#include "os/process.h"
#include "toolkit/python.h"

#define HIPCONFIG_TIMEOUT_MS 30000

const char *gp_rocm_runtime_in(gp_context *context, const char *prefix) {
    static const char *const folders[] = {"lib", "lib64", "lib/x86_64-linux-gnu",
                                          "lib/aarch64-linux-gnu"};
    for (size_t i = 0; i < GP_COUNT(folders); i++) {
        const char *file = gp_format(context, "%s/%s/" GP_HSA_LIBRARY, prefix, folders[i]);
        if (gp_exists(file))
            return file;
    }
    return NULL;
}

const char *gp_hipconfig_folder(gp_context *context, const char *option) {
    const char *command[] = {gp_program_named(context, "hipconfig"), option};
    if (!command[0])
        return NULL;
    gp_process_spec spec = {{command, GP_COUNT(command)}, .timeout_ms = HIPCONFIG_TIMEOUT_MS};
    gp_process_result result = gp_process_run(context, &spec);
    const char *folder = gp_trimmed(context, result.output.data, result.output.length);
    bool answered = result.end == GP_PROCESS_EXITED && !result.code;
    return answered && gp_path_is_absolute(folder) ? folder : NULL;
}

static void add_rocm_root(gp_context *context, gp_rocm_roots *roots, gp_rocm_root root) {
    if (!root.path)
        return;
    root.path = gp_path_absolute(context, root.path);
    for (size_t i = 0; i < roots->count; i++)
        if (gp_equal(roots->items[i].path, root.path))
            return;
    GP_APPEND(context, roots, root);
}

static const char *root_in_flags(gp_context *context, const char *flags) {
    gp_strings words = {0};
    const char *root = NULL;
    gp_strings_add_shell_words(context, &words, flags);
    for (size_t i = 0; i < words.count; i++)
        if (gp_skip(&words.items[i], "--rocm-path=") && *words.items[i])
            root = words.items[i];
    return root;
}

/* Only AMD's own layouts tell. A distribution's Clang serves any ROCm. */
static const char *root_of_compiler(gp_context *context, const char *command) {
    static const char *const insides[] = {"/lib/llvm/bin", "/llvm/bin", "/bin/amdclang",
                                          "/bin/hipcc"};
    const char *path = command ? gp_or(gp_program_named(context, command), command) : "";
    for (size_t i = 0; i < GP_COUNT(insides); i++) {
        const char *end = strstr(path, insides[i]);
        if (end && end != path)
            return gp_copy(context, path, (size_t)(end - path));
    }
    return NULL;
}

static void add_named_roots(gp_context *context, gp_rocm_roots *roots,
                            const gp_toolkit_hints *hints) {
    const char *compiler = gp_or(hints->compiler, gp_own_variable("HIPCXX"));
    const char *named[][2] = {
        {gp_or(hints->root, gp_own_variable("ROCM_PATH")), "ROCM_PATH"},
        {gp_own_variable("HIP_PATH"), "HIP_PATH"},
        {root_in_flags(context, gp_or(hints->flags, gp_own_variable("HIPFLAGS"))), "--rocm-path"},
        {root_of_compiler(context, gp_or(compiler, gp_own_variable("HIP_CLANG_PATH"))),
         "the compiler"},
        {gp_own_variable("ROCM_HOME"), "ROCM_HOME"},
    };
    for (size_t i = 0; i < GP_COUNT(named); i++)
        add_rocm_root(context, roots,
                      (gp_rocm_root){named[i][0], named[i][1], GP_ROCM_NAMED, false});
}

/* ROCm as Python wheels, in an environment's prefix; or NULL. The core wheel lacks what a build
 * needs beside the compiler: CMake's files, libraries without a version, and rocBLAS. */
static const char *wheel_in(gp_context *context, const char *prefix) {
    gp_python python = gp_python_at(context, prefix);
    /* The development wheel is an archive until `rocm-sdk init` has unpacked it. */
    const char *headers = gp_python_file(context, &python, "_rocm_sdk_devel/include");
    return headers ? gp_path_parent(context, headers)
                   : gp_python_file(context, &python, "_rocm_sdk_core");
}

/* It is run only if its place does not tell, since it is a script of Perl's or Python's. */
static const char *root_of_hipconfig(gp_context *context) {
    const char *program = gp_program_named(context, "hipconfig");
    const char *file = program ? gp_path_resolve(context, program) : NULL;
    if (!file)
        return NULL;
    const char *prefix = gp_path_parent(context, gp_path_parent(context, file));
    if (gp_exists(gp_path_join(context, prefix, "include/hip")))
        return prefix;
    const char *wheel = wheel_in(context, prefix);
    return wheel ? wheel : gp_or(gp_hipconfig_folder(context, "--rocmpath"), prefix);
}

gp_rocm_roots gp_rocm_search(gp_context *context, const gp_settings *settings,
                             const gp_toolkit_hints *hints) {
    gp_rocm_roots roots = {0};
    add_named_roots(context, &roots, hints);
    add_rocm_root(
        context, &roots,
        (gp_rocm_root){root_of_hipconfig(context), "hipconfig", GP_ROCM_OF_HIPCONFIG, false});
    gp_strings prefixes = gp_split(context, hints->prefixes, ";");
    gp_strings_extend(context, &prefixes, gp_search_path(context, "CMAKE_PREFIX_PATH"));
    for (size_t i = 0; i < prefixes.count; i++)
        add_rocm_root(context, &roots,
                      (gp_rocm_root){prefixes.items[i], "CMAKE_PREFIX_PATH", GP_ROCM_USUAL, false});
    add_rocm_root(context, &roots,
                  (gp_rocm_root){"/opt/rocm", "the usual folder", GP_ROCM_USUAL, true});

    gp_strings releases = gp_folder_list(context, gp_system_path(context, settings, "/opt"));
    gp_strings_sort_newest_first(&releases);
    for (size_t i = 0; i < releases.count; i++)
        if (gp_starts_with(releases.items[i], "rocm-"))
            add_rocm_root(context, &roots,
                          (gp_rocm_root){gp_path_join(context, "/opt", releases.items[i]),
                                         "a search", GP_ROCM_SPARE, true});
    const char *conda = gp_own_variable("CONDA_PREFIX");
    const char *environments[][2] = {
        {wheel_in(context, gp_own_variable("VIRTUAL_ENV")), "VIRTUAL_ENV"},
        {wheel_in(context, conda), "CONDA_PREFIX"},
        {conda, "CONDA_PREFIX"},
    };
    for (size_t i = 0; i < GP_COUNT(environments); i++)
        add_rocm_root(context, &roots,
                      (gp_rocm_root){environments[i][0], environments[i][1], GP_ROCM_SPARE, false});
    return roots;
}
