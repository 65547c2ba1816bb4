/* Where the compiler and its files are. Nothing is run. */
#include "backends/cuda/toolkit.h"

#include "base/number.h"
#include "base/record.h"
#include "os/system.h"
#include "sources/system_files.h"

#include <string.h>

typedef struct {
    const char *origin, *folder;
} toolkit_place;

typedef struct {
    toolkit_place *items;
    size_t count;
} toolkit_places;

static void add_toolkit_root(gp_context *context, toolkit_places *places, const char *origin,
                             const char *root) {
    if (root)
        GP_APPEND(context, places,
                  ((toolkit_place){origin,
                                   gp_path_join(context, gp_path_absolute(context, root), "bin")}));
}

gp_strings gp_cuda_named_roots(gp_context *context, const gp_build_setup *setup) {
    if (setup->root)
        return gp_split(context, setup->root, ";");
    return gp_split(context, gp_own_variable("CUDAToolkit_ROOT"), ";" GP_PATH_SEPARATOR);
}

/* The folders that may hold nvcc, in the order in which they are believed. */
static toolkit_places list_toolkit_places(gp_context *context, const gp_settings *settings,
                                          const gp_build_setup *setup) {
    toolkit_places places = {0};
    gp_strings named = gp_cuda_named_roots(context, setup);
    for (size_t i = 0; i < named.count; i++)
        add_toolkit_root(context, &places, "CUDAToolkit_ROOT", named.items[i]);
    if (setup->earlier_compiler)
        GP_APPEND(context, &places,
                  ((toolkit_place){"the cache", gp_path_parent(context, setup->earlier_compiler)}));
    /* A conda recipe's compilers are in a prefix of their own. */
    add_toolkit_root(context, &places, "the conda environment",
                     gp_own_variable("CONDA_BUILD") ? gp_own_variable("BUILD_PREFIX") : NULL);
    add_toolkit_root(context, &places, "the conda environment", gp_own_variable("CONDA_PREFIX"));
    add_toolkit_root(context, &places, "CUDA_PATH", gp_own_variable("CUDA_PATH"));
    add_toolkit_root(context, &places, "CUDA_HOME", gp_own_variable("CUDA_HOME"));
    gp_strings path = gp_search_path(context, "PATH");
    for (size_t i = 0; i < path.count; i++)
        GP_APPEND(context, &places, ((toolkit_place){"PATH", path.items[i]}));
    const char *local = gp_system_path(context, settings, "/usr/local");
    add_toolkit_root(context, &places, "the usual folder", gp_path_join(context, local, "cuda"));
    add_toolkit_root(context, &places, "the usual folder",
                     gp_system_path(context, settings, "/opt/cuda"));
    return places;
}

static const char *nvcc_in(gp_context *context, const char *folder) {
    return gp_find_program(context, (gp_strings){&folder, 1}, "nvcc");
}

gp_toolkit gp_cuda_find(gp_context *context, const gp_settings *settings,
                        const gp_build_setup *setup) {
    const char *command = gp_or(setup->compiler, gp_own_variable("CUDACXX"));
    if (command) {
        const char *option = setup->from_cmake ? "CMAKE_CUDA_COMPILER" : "--nvcc";
        gp_toolkit named = gp_toolkit_at(context, GP_DEFAULT_BACKEND, command,
                                         setup->compiler ? option : "CUDACXX");
        named.is_named = true;
        return named;
    }
    size_t named_roots = gp_cuda_named_roots(context, setup).count;
    toolkit_places places = list_toolkit_places(context, settings, setup);
    gp_toolkit none = {.version = GP_UNKNOWN};
    for (size_t i = 0; i < places.count; i++) {
        const toolkit_place *place = &places.items[i];
        const char *nvcc = nvcc_in(context, place->folder);
        if (nvcc) {
            gp_toolkit found = gp_toolkit_at(context, GP_DEFAULT_BACKEND, nvcc, place->origin);
            gp_strings_extend(context, &found.roots, none.roots);
            found.is_named = found.named_by_root = i < named_roots;
            return found;
        }
        /* A toolkit with headers and no compiler still serves a driver-only component. */
        if (!gp_equal(place->origin, "PATH"))
            gp_strings_add(context, &none.roots, gp_path_parent(context, place->folder));
        if (i + 1 == named_roots && setup->root && !setup->from_cmake) {
            none.problem = gp_format(context, "--toolkit-root: %s has no nvcc", place->folder);
            none.is_named = true;
            return none;
        }
    }
    gp_strings_add(context, &none.roots, gp_system_path(context, settings, "/usr"));
    none.problem = "no CUDA compiler was found through CMAKE_CUDA_COMPILER, CUDACXX, "
                   "CUDAToolkit_ROOT, CUDA_PATH, CUDA_HOME, PATH or /usr/local/cuda";
    return none;
}

gp_toolkits gp_cuda_installed(gp_context *context, const gp_settings *settings,
                              const gp_build_setup *setup) {
    const char *parents[] = {gp_system_path(context, settings, "/usr/local"),
                             gp_system_path(context, settings, "/opt")};
    gp_strings roots =
        gp_versioned_entries(context, (gp_strings){parents, GP_COUNT(parents)}, "cuda-");
    /* The HPC SDK has <system>/<release>/cuda/<version>. */
    static const char *const sdk_steps[] = {"Linux_", "", "cuda", "1"};
    const char *sdk = gp_system_path(context, settings, "/opt/nvidia/hpc_sdk");
    gp_strings in_sdk = {&sdk, 1};
    for (size_t i = 0; i < GP_COUNT(sdk_steps); i++)
        in_sdk = gp_versioned_entries(context, in_sdk, sdk_steps[i]);
    gp_strings_extend(context, &roots, in_sdk);
    toolkit_places places = list_toolkit_places(context, settings, setup);
    for (size_t i = 0; i < roots.count; i++)
        add_toolkit_root(context, &places, "a search", roots.items[i]);
    gp_toolkits toolkits = {0};
    for (size_t i = 0; i < places.count; i++) {
        const char *nvcc = nvcc_in(context, places.items[i].folder);
        if (nvcc)
            gp_toolkits_add_new(
                context, &toolkits,
                gp_toolkit_at(context, GP_DEFAULT_BACKEND, nvcc, places.items[i].origin));
    }
    return toolkits;
}

/* Each root, and the per-processor trees below it, which come first in a cross build. */
gp_strings gp_cuda_trees_below(gp_context *context, gp_strings roots, const gp_build_setup *setup) {
    const char *processor = setup->processor;
    gp_strings trees = {0};
    for (size_t r = 0; r < roots.count; r++) {
        const char *root = roots.items[r], *targets = gp_path_join(context, root, "targets");
        gp_strings names = gp_folder_list_sorted(context, targets);
        if (!processor)
            gp_strings_add(context, &trees, root);
        for (size_t i = 0; i < names.count; i++)
            if (!processor || gp_starts_with(names.items[i], processor) ||
                (gp_equal(processor, "aarch64") && gp_starts_with(names.items[i], "sbsa")))
                gp_strings_add(context, &trees, gp_path_join(context, targets, names.items[i]));
        if (processor)
            gp_strings_add(context, &trees, root);
        /* NVIDIA's HPC SDK keeps cuBLAS and its kin beside the toolkit. */
        gp_strings_add(context, &trees,
                       gp_format(context, "%s/../../math_libs/%s", root, gp_path_name(root)));
    }
    return trees;
}

gp_strings gp_cuda_trees(gp_context *context, const gp_toolkit *toolkit,
                         const gp_build_setup *setup) {
    gp_strings roots = {0};
    gp_strings_extend(context, &roots, toolkit->stated_roots);
    if (!toolkit->clang) /* Its own path has nothing to do with a toolkit. */
        gp_strings_extend(context, &roots, toolkit->roots);
    return gp_cuda_trees_below(context, roots, setup);
}

const char *gp_cuda_header(gp_context *context, const gp_toolkit *toolkit,
                           const gp_build_setup *setup, int64_t *version_or_null) {
    gp_strings trees = gp_cuda_trees(context, toolkit, setup);
    for (size_t i = 0; i < trees.count; i++) {
        const char *folder = gp_path_join(context, trees.items[i], "include");
        if (gp_file_inspect(gp_path_join(context, folder, "cuda.h")).type != GP_REGULAR_FILE)
            continue;
        if (version_or_null)
            *version_or_null = gp_parse_decimal(gp_labelled_value(
                context, gp_header_text(context, folder, "cuda.h"), "#define CUDA_VERSION "));
        return folder;
    }
    return NULL;
}

const char *gp_cuda_toolkit_fingerprint(gp_context *context, const gp_toolkit *toolkit,
                                        const gp_build_setup *setup) {
    static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
                                            "NVCC_CCBIN"};
    gp_text print = gp_text_new(context);
    const char *host = gp_program_named(context, gp_or(setup->host_compiler, "gcc"));
    gp_record_write(&print, "compiler", gp_file_stamp(context, gp_or(toolkit->compiler, "")));
    gp_record_write(&print, "wrapped", gp_file_stamp(context, gp_or(toolkit->wrapped, "")));
    gp_record_write(&print, "arguments", gp_or(toolkit->arguments, ""));
    gp_record_write(&print, "host", gp_file_stamp(context, gp_or(host, "")));
    for (size_t i = 0; i < GP_COUNT(variables); i++)
        gp_record_write(&print, variables[i], gp_or(gp_own_variable(variables[i]), ""));
    return print.data;
}
