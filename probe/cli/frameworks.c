/* What the files of a Python environment tell of its GPU frameworks, and which builds they offer.
 */
#include "cli/doctor.h"

#include "base/number.h"

#include <string.h>

/* The folders that describe installed packages, such as "cupy_cuda12x-13.3.0.dist-info". Only those
 * that start so are given, without that start and without their ending. */
static gp_strings distributions(gp_context *context, const gp_python *python, const char *start) {
    gp_strings found = {0};
    for (size_t s = 0; s < python->site_packages.count && !found.count; s++) {
        gp_strings names = gp_folder_list(context, python->site_packages.items[s]);
        for (size_t i = 0; i < names.count; i++) {
            const char *rest = names.items[i];
            if (gp_skip(&rest, start) && gp_ends_with(rest, ".dist-info"))
                gp_strings_add(context, &found,
                               gp_copy(context, rest, strlen(rest) - strlen(".dist-info")));
        }
    }
    gp_strings_sort_newest_first(&found);
    return found;
}

static const char *version_in_name(const char *distribution) {
    const char *dash = strchr(distribution, '-');
    return dash ? dash + 1 : NULL;
}

/* The first of the files, separated by spaces, that the folder of an installed package has. */
static const char *first_file(gp_context *context, const char *folder, const char *names) {
    gp_strings files = gp_split(context, names, " ");
    for (size_t i = 0; folder && i < files.count; i++)
        if (gp_exists(gp_path_join(context, folder, files.items[i])))
            return gp_path_join(context, folder, files.items[i]);
    return NULL;
}

static int64_t release_in(const char *text) {
    return text ? gp_read_version(&text) : GP_UNKNOWN;
}

/* From a name such as "12x" or "12_plugin". Before 11.2, CuPy's had the minor version: "111". */
static void set_cuda_major(gp_framework *framework, const char *digits) {
    int64_t major = gp_read_digits(&digits, 10, 3);
    if (major >= 80)
        major /= 10;
    framework->backend = "cuda";
    framework->toolkit = major == GP_UNKNOWN ? GP_UNKNOWN : major * 1000;
    framework->only_major = true;
}

static bool read_pytorch(gp_context *context, const gp_python *python, gp_framework *torch) {
    const char *source = gp_python_source(context, python, "torch/version.py");
    const char *folder = gp_python_file(context, python, "torch/lib");
    const char *cuda = gp_python_string(context, source, "cuda");
    const char *hip = gp_python_string(context, source, "hip");
    const char *xpu = gp_python_string(context, source, "xpu");
    torch->version = gp_python_string(context, source, "__version__");
    torch->is_essential = true;
    if (hip) {
        torch->backend = "hip";
        torch->toolkit = release_in(gp_or(gp_python_string(context, source, "rocm"), hip));
        torch->code_file = first_file(context, folder, "libtorch_hip.so torch_hip.dll");
        torch->own_runtime = first_file(context, folder, "libhsa-runtime64.so");
        torch->library.name = "rocblas";
        gp_strings_add_new(context, &torch->library.files,
                           first_file(context, folder, "librocblas.so"));
    } else if (cuda) {
        torch->backend = "cuda";
        torch->toolkit = release_in(cuda);
        torch->code_file = first_file(context, folder, "libtorch_cuda.so torch_cuda.dll");
    } else if (xpu && *xpu) {
        torch->backend = "ze";
    }
    return torch->version != NULL;
}

/* Only one that does not go with PyTorch is of interest. Its version may end in +cpu or +cu128. */
static bool read_torchvision(gp_context *context, const gp_python *python, gp_framework *vision) {
    gp_framework torch = {0};
    vision->version = gp_python_string(
        context, gp_python_source(context, python, "torchvision/version.py"), "__version__");
    const char *tag = gp_or(strchr(gp_or(vision->version, ""), '+'), "");
    if (!*tag || !read_pytorch(context, python, &torch) || !torch.backend)
        return false;
    vision->follows_pytorch = true;
    vision->defect = "it is not built for the same GPUs and toolkit as PyTorch";
    vision->defect_fix =
        "uninstall torchvision, and install it from the same package index as PyTorch";
    if (!gp_skip(&tag, "+cu"))
        return gp_equal(tag, "+cpu");
    set_cuda_major(vision, tag);
    return vision->toolkit / 1000 != torch.toolkit / 1000;
}

/* The names are Linux's. */
static void need_library(gp_context *context, gp_framework *framework, const char *stem,
                         int64_t major) {
    if (major > 0 && !*GP_PROGRAM_SUFFIX)
        gp_strings_add(context, &framework->needed_libraries,
                       gp_format(context, "lib%s.so.%" PRId64, stem, major));
}

/* Before 0.4.31, jaxlib itself could hold the GPU's code, and then its version said so. */
static bool read_jax(gp_context *context, const gp_python *python, gp_framework *jax) {
    gp_strings libraries = distributions(context, python, "jaxlib-");
    if (!libraries.count)
        return false;
    jax->version = libraries.items[0];
    const char *plugins = gp_python_file(context, python, "jax_plugins");
    gp_strings names = plugins ? gp_folder_list(context, plugins) : (gp_strings){0};
    gp_strings_sort_newest_first(&names);
    gp_strings_add(context, &names, jax->version);
    for (size_t i = 0; i < names.count && !jax->backend; i++) {
        const char *cuda = strstr(names.items[i], "cuda");
        jax->code_file = first_file(context, plugins,
                                    gp_format(context, "%s/xla_cuda_plugin.so", names.items[i]));
        if (cuda)
            set_cuda_major(jax, cuda + strlen("cuda"));
        else if (gp_contains(names.items[i], "rocm"))
            jax->backend = "hip";
    }
    return jax->backend || names.count == 1; /* Another plugin is for other hardware. */
}

/* A CuPy from conda or from its source does not tell what it was built for. */
static bool read_cupy(gp_context *context, const gp_python *python, gp_framework *cupy) {
    gp_strings cuda = distributions(context, python, "cupy_cuda");
    gp_strings rocm = distributions(context, python, "cupy_rocm");
    if (!cuda.count && !rocm.count)
        return false;
    cupy->version = version_in_name(cuda.count ? cuda.items[0] : rocm.items[0]);
    cupy->backend = "hip";
    if (cuda.count)
        set_cuda_major(cupy, cuda.items[0]);
    if (cuda.count + rocm.count + distributions(context, python, "cupy-").count > 1) {
        cupy->defect =
            "several of its packages are installed, and have overwritten each other's files";
        cupy->defect_fix = "uninstall them all";
    }
    return true;
}

/* What follows a key in TensorFlow's list of pairs, such as ('is_cuda_build', True); or "". */
static const char *build_info_of(gp_context *context, const char *source, const char *key) {
    const char *quoted = gp_format(context, "'%s'", key), *at = strstr(source, quoted);
    at = at ? at + strlen(quoted) : "";
    return at + strspn(at, ",:' ");
}

static bool read_tensorflow(gp_context *context, const gp_python *python, gp_framework *flow) {
    const char *source =
        gp_python_source(context, python, "tensorflow/python/platform/build_info.py");
    gp_strings packages = distributions(context, python, "tensorflow-");
    const char *is_cuda = build_info_of(context, source, "is_cuda_build");
    flow->version = packages.count ? packages.items[0] : NULL;
    if (gp_starts_with(build_info_of(context, source, "is_rocm_build"), "True"))
        flow->backend = "hip";
    if (!gp_starts_with(is_cuda, "True"))
        return *is_cuda != '\0';
    flow->backend = "cuda";
    flow->toolkit = release_in(build_info_of(context, source, "cuda_version"));
    const char *cudnn = build_info_of(context, source, "cudnn_version");
    need_library(context, flow, "cublas", flow->toolkit / 1000);
    need_library(context, flow, "cudnn", gp_read_digits(&cudnn, 10, 2));
    const char *list = build_info_of(context, source, "cuda_compute_capabilities");
    gp_strings words = gp_split(context, gp_copy(context, list, strcspn(list, "])")), "[,' ");
    gp_text architectures = gp_text_new(context);
    for (size_t i = 0; i < words.count; i++) {
        gp_skip(&words.items[i], "compute_"); /* To TensorFlow, that is PTX and machine code. */
        gp_text_join(&architectures, " ", words.items[i]);
    }
    flow->architectures = architectures.data;
    return true;
}

/* Its packages all install into one folder, so the one that came last counts. */
static bool read_onnx_runtime(gp_context *context, const gp_python *python, gp_framework *onnx) {
    const char *source =
        gp_python_source(context, python, "onnxruntime/capi/build_and_package_info.py");
    const char *folder = gp_python_file(context, python, "onnxruntime/capi");
    const char *package = gp_python_string(context, source, "package_name");
    onnx->version = gp_python_string(context, source, "__version__");
    onnx->code_file = first_file(context, folder,
                                 "libonnxruntime_providers_cuda.so onnxruntime_providers_cuda.dll");
    if (gp_equal(package, "onnxruntime") &&
        distributions(context, python, "onnxruntime_gpu-").count) {
        onnx->defect = "the package onnxruntime has overwritten the files of onnxruntime-gpu";
        onnx->defect_fix = "uninstall both";
    } else if (onnx->code_file) {
        onnx->backend = "cuda";
        onnx->toolkit = release_in(gp_python_string(context, source, "cuda_version"));
        need_library(context, onnx, "cublas", onnx->toolkit / 1000);
    }
    return onnx->backend || gp_equal(package, "onnxruntime"); /* Others are for other hardware. */
}

static const struct {
    const char *name;
    bool (*read)(gp_context *context, const gp_python *python, gp_framework *framework);
    int64_t newest_cuda; /* The last major version that it has a build for; 0 if it keeps up. */
    /* Its package for CUDA. With an ending, the major version goes between the two. */
    const char *package, *ending;
} known_frameworks[] = {
    {"PyTorch", read_pytorch, 0, NULL, NULL},
    {"torchvision", read_torchvision, 0, NULL, NULL},
    {"JAX", read_jax, 0, "jax[cuda", "]"},
    {"CuPy", read_cupy, 0, "cupy-cuda", "x"},
    {"TensorFlow", read_tensorflow, 12, "tensorflow[and-cuda]", NULL},
    {"ONNX Runtime", read_onnx_runtime, 0, "onnxruntime-gpu[cuda,cudnn]", NULL},
};

gp_frameworks gp_frameworks_in(gp_context *context, const gp_python *python) {
    gp_frameworks all = {0};
    for (size_t i = 0; i < GP_COUNT(known_frameworks); i++) {
        gp_framework framework = {.name = known_frameworks[i].name, .toolkit = GP_UNKNOWN};
        if (known_frameworks[i].read(context, python, &framework))
            GP_APPEND(context, &all, framework);
    }
    return all;
}

const char *gp_platform_title(gp_backend_id backend) {
    if (backend == gp_backend_named("ze"))
        return "Intel's GPUs (XPU)";
    return backend == gp_backend_named("hip") ? "ROCm" : gp_backend_at(backend)->title;
}

/* Of the releases that PyTorch is built with, the first that fits. It has kept 12.6 for longer than
 * 12.8, and only that has code for the GPUs that CUDA 13 has dropped. */
static int64_t cuda_release_to_advise(gp_releases span, int64_t newest_major) {
    static const int64_t releases[] = {13000, 12060, 12080, 11080};
    for (size_t i = 0; i < GP_COUNT(releases); i++)
        if (releases[i] >= span.first && releases[i] <= span.last &&
            releases[i] / 1000 <= newest_major)
            return releases[i];
    return span.first;
}

/* The usual builds for Arm have code for Thor, and not for the Jetsons before it. */
static bool has_early_jetson(const gp_report *machine) {
    for (size_t i = 0; i < machine->devices.count; i++) {
        const gp_device *device = &machine->devices.items[i];
        if (gp_equal(device->kind, "integrated") && device->capability > 0 &&
            device->capability < 100)
            return true;
    }
    return false;
}

const char *gp_advise_framework(gp_context *context, const char *name, const gp_report *machine,
                                gp_backend_id backend) {
    gp_releases span = gp_releases_for_machine(machine, backend);
    int64_t driver = machine->verdicts[backend].driver_version;
    size_t row = 0;
    while (!gp_equal(known_frameworks[row].name, name))
        row++;
    const char *package = known_frameworks[row].package, *ending = known_frameworks[row].ending;
    const char *start =
        gp_format(context, "install a build of %s for %s", name, gp_platform_title(backend));
    if (backend == gp_backend_named("ze"))
        return package ? NULL : start;
    if (backend == gp_backend_named("hip"))
        return span.first ? gp_format(context, "%s %s or later", start,
                                      gp_version_text(context, span.first))
                          : start;
    if (has_early_jetson(machine))
        return gp_format(context, "install a build of %s for this Jetson's JetPack", name);
    int64_t newest = driver == GP_UNKNOWN ? INT32_MAX : driver / 1000;
    if (known_frameworks[row].newest_cuda && known_frameworks[row].newest_cuda < newest)
        newest = known_frameworks[row].newest_cuda;
    int64_t release = cuda_release_to_advise(span, newest), major = release / 1000;
    if (!package)
        return gp_format(context, "%s %s (cu%" PRId64 "%" PRId64 ")", start,
                         gp_version_text(context, release), major, release % 1000 / 10);
    return gp_format(context, "%s %" PRId64 " (%s)", start, major,
                     ending ? gp_format(context, "%s%" PRId64 "%s", package, major, ending)
                            : package);
}
