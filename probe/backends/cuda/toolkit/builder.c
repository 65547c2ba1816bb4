/* How to compile and link with a CUDA toolkit, and the table of its hooks. */
#include "backends/cuda/toolkit/toolkit.h"

#include "base/record.h"
#include "detect/probe.h"
#include "detect/system_files.h"

#include <string.h>

static const char *root_of_toolkit(gp_context *context, const gp_toolkit *toolkit,
                                   const char *include) {
    if (toolkit->stated_roots.count)
        return toolkit->stated_roots.items[0];
    const char *inside = toolkit->compiler ? gp_path_parent(context, toolkit->compiler) : include;
    return inside ? gp_path_parent(context, inside) : NULL;
}

/* What nvcc links, by the last -cudart among its flags. */
static const char *runtime_of_flags(gp_context *context, const gp_toolkit *toolkit,
                                    const gp_build_setup *setup) {
    const char *all[] = {gp_own_variable("NVCC_PREPEND_FLAGS"), toolkit->arguments, setup->flags,
                         gp_own_variable("NVCC_APPEND_FLAGS")};
    const char *kind = "static";
    for (size_t i = 0; i < GP_COUNT(all); i++) {
        gp_strings words = gp_split(context, all[i], "=" GP_SPACE);
        for (size_t w = 0; w + 1 < words.count; w++)
            if (gp_equal(words.items[w], "-cudart") || gp_equal(words.items[w], "--cudart"))
                kind = words.items[w + 1];
    }
    return kind;
}

static void judge_cuda_header(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                              const gp_memo *memo) {
    if (!toolkit->archs.count && !toolkit->problem && !gp_cuda_is_plain(context, toolkit, setup))
        gp_cuda_ask_compiler(context, toolkit, setup, memo);
    if (gp_cuda_header(context, toolkit, setup, &toolkit->version))
        toolkit->problem = NULL;
    else if (toolkit->compiler)
        toolkit->problem = gp_format(context, "the toolkit of %s has no cuda.h", toolkit->compiler);
    else
        toolkit->problem = gp_format(context, "no cuda.h was found; name a CUDA toolkit with %s",
                                     setup->words.root);
}

static const char *ccbin_flag(gp_context *context, const char *host_compiler) {
    return gp_shell_word(context, gp_format(context, "-ccbin=%s", host_compiler));
}

static void start_cuda_recipe(gp_context *context, const gp_toolkit *toolkit,
                              const gp_build_setup *setup, const gp_archs *archs,
                              gp_recipe *recipe) {
    static const char *const runtimes[] = {"cudart_static", "cudart"};
    const char *include = gp_cuda_header(context, toolkit, setup, NULL);
    gp_strings_add_new(context, &recipe->include_folders, include);
    /* From CUDA 13, Thrust, CUB and libcu++ are there. */
    const char *cccl = gp_path_join(context, gp_or(include, ""), "cccl");
    gp_strings_add_new(context, &recipe->include_folders, include && gp_exists(cccl) ? cccl : NULL);
    recipe->root = root_of_toolkit(context, toolkit, include);
    for (size_t i = 0; i < GP_COUNT(runtimes); i++)
        GP_APPEND(context, &recipe->runtimes,
                  gp_cuda_find_library(context, toolkit, setup, runtimes[i]));
    if (!archs)
        return;

    gp_text flags = gp_text_new(context);
    gp_text_add(&flags, gp_or(toolkit->arguments, ""));
    gp_text_join(&flags, " ",
                 gp_archs_spelt_for(context, archs, toolkit->clang ? "clang" : "nvcc"));
    recipe->users_flags = setup->flags;
    recipe->runtime_kind = runtime_of_flags(context, toolkit, setup);
    recipe->host_compiler = toolkit->tried ? toolkit->host_compiler : setup->host_compiler;
    if (recipe->host_compiler && !toolkit->clang)
        gp_text_join(&flags, " ", ccbin_flag(context, recipe->host_compiler));
    if (recipe->host_compiler && toolkit->chose_host_compiler)
        recipe->chosen_host_flag = ccbin_flag(context, recipe->host_compiler);
    if (toolkit->clang && include)
        gp_text_format(&flags, " --cuda-path=%s", gp_path_parent(context, include));
    recipe->compiler_flags = gp_trimmed(context, flags.data, flags.length);
}

static gp_strings flags_of_cuda_trial(gp_context *context, const gp_trial *trial,
                                      const char *runtime_folder) {
    const gp_toolkit *toolkit = &trial->toolkit;
    gp_strings words = {0};
    gp_strings_add_shell_words(
        context, &words,
        gp_archs_spelt_for(context, &trial->archs, toolkit->clang ? "clang" : "nvcc"));
    /* nvcc looks in lib64 alone, and conda's or a wheel's runtime is elsewhere. */
    if (runtime_folder)
        gp_strings_add(context, &words, gp_format(context, "-L%s", runtime_folder));
    if (toolkit->clang && toolkit->stated_roots.count)
        gp_strings_add(context, &words,
                       gp_format(context, "--cuda-path=%s", toolkit->stated_roots.items[0]));
    if (toolkit->clang)
        gp_strings_add_shell_words(context, &words, "-lcudart_static -ldl -lrt -pthread");
    else if (trial->setup.host_compiler)
        gp_strings_add(context, &words,
                       gp_format(context, "-ccbin=%s", trial->setup.host_compiler));
    return words;
}

/* nvcc looks for its runtime in lib64, which a Python wheel lacks. */
static bool is_laid_out_as_a_wheel(gp_context *context, const char *runtime_folder) {
    const char *root = gp_path_parent(context, runtime_folder);
    return gp_equal(gp_path_name(runtime_folder), "lib") &&
           gp_exists(gp_path_join(context, root, "bin/nvcc.profile")) &&
           !gp_exists(gp_path_join(context, root, "lib64")) &&
           !gp_exists(gp_path_join(context, root, "targets"));
}

static gp_enabling enabling_of_cuda(gp_context *context, const gp_trial *trial,
                                    const char *runtime_folder) {
    const gp_toolkit *toolkit = &trial->toolkit;
    /* Behind a launcher, CMake cannot tell nvcc's default. */
    gp_enabling enabling = {.lacks_default = toolkit->arguments != NULL};
    if (trial->archs.count)
        enabling.architecture = gp_format(context, "%" PRId64, gp_sm_number(trial->archs.items));
    /* So that CMake finds this toolkit for Clang, and in directories without the language. */
    const char *root = root_of_toolkit(context, toolkit, NULL);
    if (!gp_equal(toolkit->origin, "PATH") && !gp_cuda_named_roots(context, &trial->setup).count &&
        root)
        gp_strings_add(context, &enabling.cache, gp_format(context, "CUDAToolkit_ROOT=%s", root));
    gp_strings_add(context, &enabling.environment, "CUDAARCHS=");
    /* CMake's process may still have what `gpuprobe env` exported, and this one does not. */
    const char *host = trial->setup.host_compiler ? NULL : gp_own_variable("CUDAHOSTCXX");
    const char *last_flags = gp_or(gp_own_variable("NVCC_APPEND_FLAGS"), "");
    if (runtime_folder && is_laid_out_as_a_wheel(context, runtime_folder)) /* CMake keeps it. */
        last_flags = gp_format(context, "%s -L%s", last_flags, runtime_folder);
    const char *variables[][2] = {{"CUDAHOSTCXX", host}, /* It would win over CMake's variable. */
                                  {"NVCC_PREPEND_FLAGS", gp_own_variable("NVCC_PREPEND_FLAGS")},
                                  {"NVCC_APPEND_FLAGS", last_flags}};
    for (size_t i = 0; i < GP_COUNT(variables); i++)
        gp_strings_add(context, &enabling.environment,
                       gp_format(context, "%s=%s", variables[i][0], gp_or(variables[i][1], "")));
    return enabling;
}

static gp_trial_details describe_cuda_trial(gp_context *context, const gp_trial *trial) {
    const gp_build_setup *setup = &trial->setup;
    gp_linked_library runtime =
        gp_cuda_find_library(context, &trial->toolkit, setup, "cudart_static");
    const char *file = runtime.files.count ? runtime.files.items[0] : NULL;
    const char *folder = file ? gp_path_parent(context, file) : NULL;
    gp_text print = gp_text_new(context);
    gp_text_add(&print, gp_cuda_toolkit_fingerprint(context, &trial->toolkit, setup));
    /* A new compiler of the project's is tried before one that served in place of the old one. */
    gp_record_write(&print, "project",
                    gp_file_stamp(context, gp_or(gp_host_compiler_of_project(context, setup), "")));
    gp_record_write(&print, "runtime", gp_file_stamp(context, gp_or(file, "")));
    gp_record_write(&print, "header",
                    gp_file_stamp(context, gp_path_join(context, gp_or(runtime.include_folder, ""),
                                                        runtime.header)));
    return (gp_trial_details){
        .file_name = "trial.cu",
        /* It has host code and is linked: device code alone would not notice a bad host compiler.
         */
        .source = "__global__ void trial(int *out) { *out = 1; }\n"
                  "int main() { trial<<<1, 1>>>(static_cast<int *>(NULL)); }\n",
        .flags = flags_of_cuda_trial(context, trial, folder),
        .fingerprint = print.data,
        .enabling = enabling_of_cuda(context, trial, folder)};
}

static void read_cuda_environment(gp_context *context, gp_build_setup *setup) {
    if (setup->compiler &&
        !gp_toolkit_at(context, gp_backend_named("cuda"), setup->compiler, "--nvcc").compiler)
        gp_fail(context, "--nvcc: '%s' is not a program", setup->compiler);
    setup->host_compiler = gp_or(setup->host_compiler, gp_own_variable("CUDAHOSTCXX"));
    setup->flags = gp_or(setup->flags, gp_own_variable("CUDAFLAGS"));
}

/* A compat library works only with data-centre GPUs and some kernel modules, so each is tried. */
static const char *advise_compat_library(gp_context *context, const gp_settings *settings,
                                         const gp_toolkit *toolkit) {
    const char *local = gp_system_path(context, settings, "/usr/local");
    gp_strings roots = gp_versioned_entries(context, (gp_strings){&local, 1}, "cuda-"), tried = {0};
    for (size_t i = 0; i < toolkit->roots.count; i++)
        gp_strings_add(context, &roots, gp_system_path(context, settings, toolkit->roots.items[i]));
    for (size_t i = 0; i < 2 * roots.count; i++) { /* conda has the second name. */
        const char *folder =
            gp_path_join(context, roots.items[i / 2], i % 2 ? "cuda-compat" : "compat");
        gp_settings with_it = *settings;
        with_it.driver = gp_path_resolve(context, gp_path_join(context, folder, "libcuda.so.1"));
        if (!with_it.driver || gp_strings_have(&tried, with_it.driver))
            continue;
        gp_strings_add(context, &tried, with_it.driver);
        gp_verdict verdict =
            gp_probe_briefly(context, &with_it, toolkit->backend).verdicts[toolkit->backend];
        if (verdict.status == GP_USABLE && verdict.driver_version / 1000 >= toolkit->version / 1000)
            return gp_format(context,
                             "The compat library in %s works here: put that folder first in "
                             "LD_LIBRARY_PATH, to configure and to run",
                             folder);
    }
    return NULL;
}

static bool leaves_host_compiler_open(const gp_toolkit *toolkit, const gp_build_setup *setup) {
    return !gp_host_compiler_is_named(toolkit, setup);
}

const gp_builder *gp_cuda_builder(void) {
    static const gp_builder builder = {
        .root_variable = "CUDAToolkit_ROOT",
        .usual_libraries = "cudart cuda",
        .cmake_package = "CUDAToolkit",
        .cmake_namespace = "CUDA::",
        .find = gp_cuda_find,
        .installed = gp_cuda_installed,
        .notice = gp_cuda_notice,
        .judge_header = judge_cuda_header,
        .find_library = gp_cuda_find_library,
        .start_recipe = start_cuda_recipe,
        .language = "CUDA",
        .compiler_variable = "CUDACXX",
        .compiler_marks = "cuda comp,clang",
        .root_holds_compiler = true,
        .steer = gp_cuda_steer,
        .archs_variables = "CUDAARCHS",
        .torch_variable = "TORCH_CUDA_ARCH_LIST",
        .cmake_archs_variables = "CMAKE_CUDA_ARCHITECTURES",
        .read_environment = read_cuda_environment,
        .ask = gp_cuda_ask_compiler,
        .try_out = gp_cuda_try,
        .bridge_driver = advise_compat_library,
        .is_default_list = gp_cuda_is_default_list,
        .chooses_host = leaves_host_compiler_open,
        .describe_trial = describe_cuda_trial,
        .pitfalls = &gp_cuda_pitfalls,
    };
    return &builder;
}
