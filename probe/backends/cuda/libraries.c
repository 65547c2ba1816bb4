#include "backends/cuda/toolkit.h"

#include "os/paths.h"
#include "os/system.h"

#include <string.h>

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
    gp_linked_library library = {name, name, gp_format(context, "%s.h", base), {0}, NULL};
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
