/* The variables from which other projects take their CUDA toolchain and architectures. */
#include "backends/cuda/toolkit/toolkit.h"

#include "base/number.h"
#include "toolkit/steering.h"

#include <string.h>

typedef const char *list_speller(gp_context *context, const gp_archs *archs);

static const char *as_gencode_flags(gp_context *context, const gp_archs *archs) {
    return gp_archs_spelt_for(context, archs, "nvcc");
}

/* "arch=compute_80,code=sm_80;arch=compute_90,code=sm_90" */
static const char *as_gencode_values(gp_context *context, const gp_archs *archs) {
    gp_strings flags = gp_split(context, as_gencode_flags(context, archs), " ");
    gp_text values = gp_text_new(context);
    for (size_t i = 0; i < flags.count; i++)
        gp_text_join(&values, ";", flags.items[i] + strlen("-gencode="));
    return values.data;
}

/* Each number once, rounded down to a multiple of `step`, and none below `lowest`. */
static const char *rounded_numbers(gp_context *context, const gp_archs *archs, int64_t step,
                                   int64_t lowest) {
    gp_text numbers = gp_text_new(context);
    for (size_t i = 0; i < archs->count; i++) {
        int64_t number = gp_sm_number(&archs->items[i]) / step * step;
        if (number < lowest)
            continue;
        gp_text_join(&numbers, ";", gp_format(context, "%" PRId64, number));
        lowest = number + 1;
    }
    return numbers.data;
}

static const char *as_numbers(gp_context *context, const gp_archs *archs) {
    return rounded_numbers(context, archs, 1, 0);
}

/* With several numbers the project is left to choose, since the oldest may be too old for it. */
static const char *as_one_number(gp_context *context, const gp_archs *archs) {
    const char *numbers = as_numbers(context, archs);
    return strchr(numbers, ';') ? NULL : numbers;
}

/* flash-attention builds no machine code for a number such as 86, and nothing before Ampere. */
static const char *as_major_numbers(gp_context *context, const gp_archs *archs) {
    return rounded_numbers(context, archs, 10, 80);
}

/* A name as common as gpu-burn's COMPUTE may mean something else to another project. */
static const struct {
    const char *name;
    list_speller *spell;
} cuda_project_lists[] = {
    {"NVCC_GENCODE", as_gencode_flags},             /* NCCL, nccl-tests */
    {"CUPY_NVCC_GENERATE_CODE", as_gencode_values}, /* CuPy */
    {"TCNN_CUDA_ARCHITECTURES", as_numbers},        /* tiny-cuda-nn */
    {"GPU_COMPUTE_CAPABILITY", as_one_number},      /* llm.c */
    {"CUDA_COMPUTE_CAP", as_one_number},            /* candle */
    {"FLASH_ATTN_CUDA_ARCHS", as_major_numbers},    /* flash-attention */
};

/* CMake takes the suffix f from 3.31.8 in that series, and from 4.0.2. */
static bool cmake_takes_families(gp_context *context, const char *program) {
    gp_toolkit cmake = {.compiler = program};
    const char *at = program ? gp_toolkit_run(context, &cmake, "--version", (gp_strings){0}) : NULL;
    if (!gp_skip(&at, "cmake version "))
        return true;
    int64_t series = gp_read_version(&at);
    int64_t patch = gp_skip(&at, ".") ? gp_read_digits(&at, 10, 3) : 0;
    return series == 3310 ? patch >= 8 : series > 4000 || (series == 4000 && patch >= 2);
}

static const char *list_for_cmake(gp_steering *steering) {
    gp_context *context = steering->build->context;
    const gp_archs *archs = &steering->decision->plan.archs;
    const char *wanted = gp_archs_text(context, archs);
    const char *cmake = gp_or(steering->cmake, gp_program_named(context, "cmake"));
    if (!strchr(wanted, 'f') || gp_own_variable("CUDAARCHS") ||
        cmake_takes_families(context, cmake))
        return wanted;
    gp_archs plain = {0};
    for (size_t i = 0; i < archs->count; i++) {
        gp_arch arch = archs->items[i];
        if (gp_sm_suffix(&arch) == 'f')
            arch = gp_sm(gp_sm_number(&arch), '\0', arch.machine_code, arch.intermediate);
        gp_archs_add(context, &plain, arch);
    }
    const char *list = gp_archs_text(context, &plain);
    gp_steering_notice(
        steering, gp_format(context, "%s does not accept %s, so it gets %s", cmake, wanted, list));
    return list;
}

/* Why a build would fail with the toolkit in a folder, and not with the chosen one; else NULL. */
static const char *fault_of_home(const gp_steering *steering, const char *home) {
    gp_build *build = steering->build;
    gp_context *context = build->context;
    const gp_decision *chosen = steering->decision;
    gp_backend_id cuda = chosen->toolkit.backend;
    gp_toolkit its = gp_toolkit_at(
        context, cuda, gp_path_join(context, home, "bin/nvcc" GP_PROGRAM_SUFFIX), "that folder");
    if (!its.compiler)
        return "has no nvcc";
    gp_cuda_ask_compiler(context, &its, &build->parts[cuda].setup, &build->memo);
    for (size_t i = 0; i < chosen->plan.archs.count; i++)
        if (!gp_archs_find(&its.archs, &chosen->plan.archs.items[i]))
            return gp_format(context, "cannot build for %s", chosen->plan.archs.items[i].name);
    gp_torch torch = gp_torch_in(context, steering->python, cuda);
    if (gp_torch_accepts(&torch, chosen->toolkit.version) && !gp_torch_accepts(&torch, its.version))
        return "is refused by PyTorch";
    return NULL;
}

/* Images and modules set these variables too, so they do not name a toolkit for good. */
static void steer_home(gp_steering *steering, const char *name) {
    const char *root = steering->decision->recipe.root, *users = gp_own_variable(name);
    const char *fault = users && !gp_equal(users, root) ? fault_of_home(steering, users) : NULL;
    if (!fault) {
        gp_steer_toolchain(steering, name, root);
        return;
    }
    gp_steering_notice(steering, gp_format(steering->build->context, "%s becomes %s, since %s %s",
                                           name, root, users, fault));
    gp_steer_regardless(steering, name, root);
}

static const char *folder_of_cxx_library(gp_context *context, const char *compiler) {
    gp_toolkit gcc = {.compiler = compiler};
    const char *answer =
        compiler ? gp_toolkit_run(context, &gcc, "-print-file-name=libstdc++.so", (gp_strings){0})
                 : NULL;
    const char *file = gp_trimmed(context, gp_or(answer, ""), strlen(gp_or(answer, "")));
    return gp_path_is_absolute(file) ? gp_path_resolve(context, gp_path_parent(context, file))
                                     : NULL;
}

/* nvcc and CMake put the host compiler's C++ library first in a link. If that compiler is older
 * than the project's, the project's objects miss symbols. Returns the flag that cures it, or NULL.
 */
static const char *flag_for_projects_library(gp_steering *steering, const char *host) {
    gp_context *context = steering->build->context;
    const gp_build_setup *setup =
        &steering->build->parts[steering->decision->toolkit.backend].setup;
    const char *folder =
        folder_of_cxx_library(context, gp_or(gp_host_compiler_of_project(context, setup),
                                             gp_program_named(context, "g++")));
    if (!folder || strpbrk(folder, GP_SPACE) ||
        gp_equal(folder_of_cxx_library(context, host), folder))
        return NULL;
    return gp_format(context, "-L%s", folder);
}

static void steer_host_compiler(gp_steering *steering) {
    gp_context *context = steering->build->context;
    const gp_toolkit *toolkit = &steering->decision->toolkit;
    bool first_choice_fails = toolkit->host_notice != NULL;
    const char *host = toolkit->host_compiler;
    if (!toolkit->chose_host_compiler || (toolkit->has_usual_host && !first_choice_fails))
        return;
    gp_steer_toolchain(steering, "CUDAHOSTCXX", host);
    if (strpbrk(host, GP_SPACE)) /* nvcc splits its variables at spaces, and knows no quotes. */
        return;
    const char *flags = gp_format(context, "-ccbin=%s", host);
    const char *library = first_choice_fails ? flag_for_projects_library(steering, host) : NULL;
    if (library) {
        gp_steer_flags(steering, "LDFLAGS", library);
        flags = gp_format(context, "%s %s", flags, library);
    }
    /* nvcc takes the last -ccbin. A project's own may win, unless it is likely to be the compiler
     * that has just failed, as with -ccbin $(CXX). */
    gp_steer_flags(steering, first_choice_fails ? "NVCC_APPEND_FLAGS" : "NVCC_PREPEND_FLAGS",
                   flags);
}

void gp_cuda_steer(gp_steering *steering) {
    gp_context *context = steering->build->context;
    const gp_decision *decision = steering->decision;
    gp_steer_list(steering, "CUDAARCHS", list_for_cmake(steering));
    for (size_t i = 0; i < GP_COUNT(cuda_project_lists); i++)
        gp_steer_list(steering, cuda_project_lists[i].name,
                      cuda_project_lists[i].spell(context, &decision->plan.archs));

    if (!gp_own_variable("CUDACXX"))
        gp_steer_toolchain(steering, "CUDACXX", decision->toolkit.compiler);
    if (!gp_equal(decision->toolkit.origin, "CUDAToolkit_ROOT")) /* It may be a list. */
        gp_steer_toolchain(steering, "CUDAToolkit_ROOT", decision->recipe.root);
    steer_home(steering, "CUDA_HOME");
    steer_home(steering, "CUDA_PATH");
    steer_host_compiler(steering);
    gp_steer_path(steering, gp_path_join(context, decision->recipe.root, "bin"), "nvcc");
}
