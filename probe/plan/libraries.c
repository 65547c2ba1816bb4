#include "plan/libraries.h"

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

/* Below a prefix, as toolkits, distributions and packages have them. */
static const char *const library_folders[] = {"lib64",
                                              "lib",
                                              "lib/x86_64-linux-gnu",
                                              "lib/aarch64-linux-gnu",
                                              "lib/x64",
                                              "extras/CUPTI/lib64"};
static const char *const include_folders[] = {"include", "include/x86_64-linux-gnu",
                                              "include/aarch64-linux-gnu", "extras/CUPTI/include"};

static const char *library_in_folder(gp_context *context, const char *folder, const char *stem) {
    static const char *const forms[][2] = {{"lib", ".so"}, {"lib", ".a"}, {"", ".lib"}};
    if (!gp_exists(folder))
        return NULL;
    for (size_t i = 0; i < GP_COUNT(forms); i++) {
        const char *file = gp_format(context, "%s/%s%s%s", folder, forms[i][0], stem, forms[i][1]);
        if (gp_exists(file))
            return file;
    }
    /* Python wheels have no links, and so only the name with a version. */
    gp_strings names = gp_folder_list_sorted(context, folder);
    const char *versioned = gp_format(context, "lib%s.so.", stem);
    for (size_t i = 0; i < names.count && !gp_equal(stem, "cuda"); i++)
        if (gp_starts_with(names.items[i], versioned))
            return gp_path_join(context, folder, names.items[i]);
    return NULL;
}

/* The best prefix wins whatever its layout, so that no toolkit lends another its libraries. */
static const char *library_in(gp_context *context, const gp_strings *prefixes, const char *stem) {
    static const char *const kinds[] = {"", "/stubs"};
    for (size_t k = 0; k < GP_COUNT(kinds); k++) {
        for (size_t p = 0; p < prefixes->count; p++) {
            for (size_t f = 0; f < GP_COUNT(library_folders); f++) {
                const char *folder =
                    gp_format(context, "%s/%s%s", prefixes->items[p], library_folders[f], kinds[k]);
                const char *file = library_in_folder(context, folder, stem);
                if (file)
                    return file;
            }
        }
    }
    return NULL;
}

static const char *folder_of_header(gp_context *context, const gp_strings *prefixes,
                                    const char *header) {
    for (size_t p = 0; p < prefixes->count; p++) {
        for (size_t f = 0; f < GP_COUNT(include_folders); f++) {
            const char *folder = gp_path_join(context, prefixes->items[p], include_folders[f]);
            if (gp_exists(gp_path_join(context, folder, header)))
                return folder;
        }
    }
    return NULL;
}

/* Where a user or a package manager may have put the library, apart from the toolkit. */
static gp_strings other_prefixes(gp_context *context, const gp_toolchain *toolchain,
                                 const gp_strings *trees, const char *base) {
    const char *upper = gp_identifier(context, base, true);
    gp_strings prefixes = {0};
    gp_strings_add_new(context, &prefixes, gp_setting(gp_format(context, "%s_ROOT", upper)));
    gp_strings_add_new(context, &prefixes, gp_setting(gp_format(context, "%s_HOME", upper)));
    gp_strings_extend(context, &prefixes, gp_toolkit_named_roots(context, toolchain));
    gp_strings_extend(context, &prefixes, gp_split(context, toolchain->prefixes, ";"));
    gp_strings_extend(context, &prefixes, gp_search_path(context, "CMAKE_PREFIX_PATH"));
    gp_strings_add_new(context, &prefixes, gp_setting("CONDA_BUILD") ? gp_setting("PREFIX") : NULL);
    gp_strings_add_new(context, &prefixes, gp_setting("CONDA_PREFIX"));
    if (trees->count) /* Each Python wheel has a folder of its own beside the toolkit's. */
        gp_strings_add(context, &prefixes,
                       gp_path_join(context, gp_path_parent(context, trees->items[0]), base));
    return gp_toolkit_trees_below(context, prefixes, toolchain);
}

gp_linked_library gp_linked_library_find(gp_context *context, const gp_toolkit *toolkit,
                                         const gp_toolchain *toolchain, const char *name) {
    name = gp_equal(name, "cuda") ? "cuda_driver" : name;
    const char *kind = gp_ends_with(name, "_static") ? "_static" : "";
    const char *base = gp_copy(context, name, strlen(name) - strlen(kind)), *needs = NULL;
    gp_linked_library library = {name, name, gp_format(context, "%s.h", base), false, {0}, NULL};
    size_t row = row_of_library(base);
    if (row < GP_COUNT(known_libraries)) {
        const char *stem = gp_or(known_libraries[row].stem, base);
        library.stem = *stem ? gp_format(context, "%s%s", stem, kind) : NULL;
        library.header = known_libraries[row].header;
        library.is_toolkits = known_libraries[row].is_toolkits;
        needs = *kind ? known_libraries[row].static_needs : NULL;
    }
    gp_strings prefixes = gp_toolkit_trees(context, toolkit, toolchain);
    bool unknown_part_of_toolkit =
        row == GP_COUNT(known_libraries) && library_in(context, &prefixes, library.stem);
    gp_strings_extend(context, &prefixes, other_prefixes(context, toolchain, &prefixes, base));
    if (!library.is_toolkits && !toolchain->processor)
        gp_strings_extend(context, &prefixes, toolchain->system_prefixes);

    if (library.stem)
        gp_strings_add_new(context, &library.files, library_in(context, &prefixes, library.stem));
    gp_strings needed = gp_split(context, needs, " ");
    for (size_t i = 0; i < needed.count && library.files.count; i++)
        gp_strings_add_new(context, &library.files,
                           library_in(context, &prefixes, needed.items[i]));
    if (library.header)
        library.include_folder = folder_of_header(context, &prefixes, library.header);
    if (unknown_part_of_toolkit && !library.include_folder) /* The header's name was a guess. */
        library.header = NULL;
    return library;
}

const char *gp_linked_library_lack(gp_context *context, const gp_linked_library *library,
                                   const gp_toolkit *toolkit) {
    const char *label = gp_toolkit_label(context, toolkit);
    if (library->stem && !library->files.count)
        return gp_format(context, "%s has no library %s, and none is in CMAKE_PREFIX_PATH", label,
                         library->name);
    if (library->header && !library->include_folder)
        return gp_format(context,
                         "the library %s lacks its header %s, in %s and in CMAKE_PREFIX_PATH",
                         library->name, library->header, label);
    return NULL;
}
