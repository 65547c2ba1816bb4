/* Where the compiler, its headers and its libraries are. Nothing is run. */
#include "backends/cuda/toolkit/toolkit.h"

#include "base/number.h"
#include "base/record.h"
#include "detect/system_files.h"
#include "os/files.h"
#include "os/system.h"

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
        add_toolkit_root(context, &places, setup->cmake ? setup->words.root : "CUDAToolkit_ROOT",
                         named.items[i]);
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
        gp_toolkit named = gp_toolkit_at(context, gp_backend_named("cuda"), command,
                                         setup->compiler ? setup->words.compiler : "CUDACXX");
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
            gp_toolkit found =
                gp_toolkit_at(context, gp_backend_named("cuda"), nvcc, place->origin);
            gp_strings_extend(context, &found.roots, none.roots);
            found.is_named = i < named_roots;
            return found;
        }
        /* A toolkit with headers and no compiler still serves a driver-only component. */
        if (!gp_equal(place->origin, "PATH"))
            gp_strings_add(context, &none.roots, gp_path_parent(context, place->folder));
        if (i + 1 == named_roots && setup->root && !setup->cmake) {
            none.problem =
                gp_format(context, "%s: %s has no nvcc", setup->words.root, place->folder);
            none.is_named = true;
            return none;
        }
    }
    gp_strings_add(context, &none.roots, gp_system_path(context, settings, "/usr"));
    none.problem = gp_format(context,
                             "no CUDA compiler was found through %s%sCUDACXX, %s, CUDA_PATH, "
                             "CUDA_HOME, PATH or /usr/local/cuda",
                             setup->cmake ? setup->words.compiler : "", setup->cmake ? ", " : "",
                             setup->words.root);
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
                gp_toolkit_at(context, gp_backend_named("cuda"), nvcc, places.items[i].origin));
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
    if (!toolkit->is_named)
        gp_strings_extend(context, &trees, setup->users_folders);
    const char *folder = gp_folder_of_header(context, &trees, "cuda.h");
    if (folder && version_or_null)
        *version_or_null = gp_parse_decimal(gp_labelled_value(
            context, gp_header_text(context, folder, "cuda.h"), "#define CUDA_VERSION "));
    return folder;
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

/* By the name without _static. A name that ends in * stands for a family. */
static const struct {
    const char *name, *stem, *header, *static_needs;
    bool is_toolkits;
} known_libraries[] = {
    {"cuda_driver", "cuda", "cuda.h", NULL, true},
    {"cudart", NULL, "cuda_runtime.h", NULL, true},
    {"cudadevrt", NULL, NULL, NULL, true},
    {"culibos", NULL, NULL, NULL, true},
    {"cublas", NULL, "cublas_v2.h", "cublasLt_static culibos", true},
    {"cublasLt", NULL, "cublasLt.h", "culibos", true},
    {"cufftw", NULL, "cufftw.h", "cufft_static culibos", true},
    {"cufft*", NULL, "cufft.h", "culibos", true},
    {"curand", NULL, "curand.h", "culibos", true},
    {"cusparse", NULL, "cusparse.h", "nvJitLink_static culibos", true},
    {"cusolver*", NULL, "cusolverDn.h",
     "cusolver_lapack_static cusolver_metis_static metis_static cublas_static cublasLt_static "
     "cusparse_static nvJitLink_static culibos",
     true},
    {"cuFile", "cufile", "cufile.h", "culibos", true},
    {"cuFile_rdma", "cufile_rdma", "cufile.h", "cufile_static culibos", true},
    {"cupti", NULL, "cupti.h", NULL, true},
    {"npp*", NULL, "nppdefs.h", "nppc_static culibos", true},
    {"nvjpeg", NULL, "nvjpeg.h", "culibos", true},
    {"nvJitLink", NULL, "nvJitLink.h", "nvptxcompiler_static", true},
    {"nvml", "nvidia-ml", "nvml.h", NULL, true},
    {"nvptxcompiler", NULL, "nvPTXCompiler.h", NULL, true},
    {"nvrtc", NULL, "nvrtc.h", "nvrtc-builtins_static nvptxcompiler_static", true},
    {"nvrtc_builtins", "nvrtc-builtins", NULL, NULL, true},
    {"nvToolsExt", NULL, "nvToolsExt.h", NULL, true},
    {"nvtx3", "", "nvtx3/nvToolsExt.h", NULL, true},
    {"nvtx3_interop", "nvtx3interop", "nvtx3/nvToolsExt.h", NULL, true},
    {"toolkit", "", "cuda.h", NULL, true},
    {"cudnn*", NULL, "cudnn.h", NULL, false},
    {"nccl", NULL, "nccl.h", NULL, false},
    {"nvinfer*", NULL, "NvInfer.h", NULL, false},
    {"nvshmem*", NULL, "nvshmem.h", NULL, false},
};

static size_t row_of_library(const char *base) {
    size_t row = 0;
    for (; row < GP_COUNT(known_libraries); row++) {
        const char *name = known_libraries[row].name;
        if (gp_ends_with(name, "*") ? !strncmp(base, name, strlen(name) - 1) : gp_equal(base, name))
            break;
    }
    return row;
}

/* The trees, and then those of other places. */
static gp_strings with_other_trees(gp_context *context, const gp_build_setup *setup,
                                   gp_strings trees, const char *base) {
    gp_strings others =
        gp_prefixes_of_library(context, setup, base, gp_cuda_named_roots(context, setup));
    if (trees.count) /* Each Python wheel has a folder of its own beside the toolkit's. */
        gp_strings_add(context, &others,
                       gp_path_join(context, gp_path_parent(context, trees.items[0]), base));
    gp_strings_extend(context, &trees, gp_cuda_trees_below(context, others, setup));
    return trees;
}

/* The profiling libraries have a tree of their own inside the toolkit's. */
static gp_strings with_cupti_trees(gp_context *context, gp_strings trees) {
    gp_strings all = {0};
    for (size_t i = 0; i < trees.count; i++) {
        const char *cupti = gp_path_join(context, trees.items[i], "extras/CUPTI");
        gp_strings_add(context, &all, trees.items[i]);
        gp_strings_add_new(context, &all, gp_exists(cupti) ? cupti : NULL);
    }
    return all;
}

/* libcuda.so.1 is the driver itself, which must not be linked. */
static const char *library_in(gp_context *context, const gp_strings *prefixes, const char *stem) {
    return gp_file_to_link(context, prefixes, stem, !gp_equal(stem, "cuda"));
}

gp_linked_library gp_cuda_find_library(gp_context *context, const gp_toolkit *toolkit,
                                       const gp_build_setup *setup, const char *name) {
    name = gp_equal(name, "cuda") ? "cuda_driver" : name;
    const char *kind = gp_ends_with(name, "_static") ? "_static" : "";
    const char *base = gp_copy(context, name, strlen(name) - strlen(kind)), *needs = NULL;
    gp_linked_library library = {
        .name = name, .stem = name, .header = gp_format(context, "%s.h", base)};
    bool is_toolkits = false; /* Else it is a product of its own, such as NCCL. */
    size_t row = row_of_library(base);
    if (row < GP_COUNT(known_libraries)) {
        const char *stem = gp_or(known_libraries[row].stem, base);
        library.stem = *stem ? gp_format(context, "%s%s", stem, kind) : NULL;
        library.header = known_libraries[row].header;
        is_toolkits = known_libraries[row].is_toolkits;
        needs = *kind ? known_libraries[row].static_needs : NULL;
    }
    gp_strings trees = gp_cuda_trees(context, toolkit, setup);
    /* Every component with kernels looks for the runtime, so its usual place is tried alone. */
    if (gp_equal(base, "cudart")) {
        library.include_folder = gp_folder_of_header(context, &trees, library.header);
        const char *file = library_in(context, &trees, library.stem);
        if (library.include_folder && file && !gp_contains(file, "/stubs/")) {
            gp_strings_add(context, &library.files, file);
            return library;
        }
    }
    gp_strings prefixes = with_cupti_trees(context, trees);
    bool unknown_part_of_toolkit =
        row == GP_COUNT(known_libraries) && library_in(context, &prefixes, library.stem);
    prefixes = with_cupti_trees(context, with_other_trees(context, setup, trees, base));
    if (!is_toolkits && !setup->processor)
        gp_strings_extend(context, &prefixes, setup->system_prefixes);

    if (library.stem)
        gp_strings_add_new(context, &library.files, library_in(context, &prefixes, library.stem));
    gp_strings needed = gp_split(context, needs, " ");
    for (size_t i = 0; i < needed.count && library.files.count; i++)
        gp_strings_add_new(context, &library.files,
                           library_in(context, &prefixes, needed.items[i]));
    if (library.header)
        library.include_folder = gp_folder_of_header(context, &prefixes, library.header);
    if (unknown_part_of_toolkit && !library.include_folder) /* The header's name was a guess. */
        library.header = NULL;
    return library;
}
