/* How to try, compile and link with a HIP toolkit, and the table of its hooks. */
#include "backends/hip/toolkit.h"

#include "backends/hip/rocm.h"

#include <inttypes.h>
#include <string.h>

#define SHADOWED "the headers of another HIP release come first"

/* The headers are those of a compiler that was named, so that they match the kernels'. */
static void judge_hip_header(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                             const gp_memo *memo) {
    if (toolkit->is_named && !toolkit->archs.count && !toolkit->problem)
        gp_hip_ask_compiler(context, toolkit, setup, memo);
    const char *include = gp_hip_read_version(context, toolkit);
    toolkit->home = include ? gp_path_parent(context, include) : NULL;
    toolkit->problem = include ? NULL
                               : gp_format(context, "no HIP headers were found; name ROCm with %s",
                                           setup->words.root);
}

static const char *runtime_of_toolkit(gp_context *context, const gp_toolkit *toolkit) {
    const char *include = gp_hip_header(context, toolkit);
    return include ? gp_rocm_runtime_in(context, gp_path_parent(context, include)) : NULL;
}

static void start_hip_recipe(gp_context *context, const gp_toolkit *toolkit,
                             const gp_build_setup *setup, const gp_archs *archs,
                             gp_recipe *recipe) {
    const char *include = gp_hip_header(context, toolkit);
    gp_strings_add_new(context, &recipe->include_folders, include);
    recipe->root = include ? gp_path_parent(context, include) : NULL;
    /* Without it, only a HIP compiler can read the headers. */
    gp_strings_add(context, &recipe->definitions, "__HIP_PLATFORM_AMD__");
    if (!archs)
        return;
    GP_APPEND(context, &recipe->runtimes, gp_hip_find_library(context, toolkit, setup, "amdhip64"));
    gp_text flags = gp_text_new(context);
    gp_text_add(&flags, gp_or(toolkit->arguments, ""));
    if (setup->flags) /* They may say where the device libraries are. */
        gp_text_join(&flags, " ", setup->flags);
    gp_text_join(&flags, " ", "-xhip"); /* Else a .cu file would be CUDA. */
    gp_text_join(&flags, " ", gp_archs_spelt_for(context, archs, "clang"));
    recipe->compiler_flags = flags.data;
}

static gp_trial_details describe_hip_trial(gp_context *context, const gp_trial *trial) {
    gp_strings runtime =
        gp_hip_find_library(context, &trial->toolkit, &trial->setup, "amdhip64").files;
    const char *file = runtime.count ? runtime.items[0] : "";
    gp_trial_details details = {
        .file_name = "trial.hip",
        .source =
            gp_format(context,
                      "#include <hip/hip_version.h>\n"
                      "#if HIP_VERSION_MAJOR != %" PRId64 " || HIP_VERSION_MINOR != %" PRId64 "\n"
                      "#error " SHADOWED "\n#endif\n"
                      "#include <hip/hip_runtime.h>\n"
                      "__global__ void trial(int *out) { *out = 1; }\n"
                      "int main() { trial<<<1, 1>>>(static_cast<int *>(nullptr)); }\n",
                      trial->toolkit.version / 1000, trial->toolkit.version % 1000 / 10),
        .fingerprint = gp_format(
            context, "%s%s", gp_hip_toolkit_fingerprint(context, &trial->toolkit, &trial->setup),
            gp_file_stamp(context, file)),
        .cmake_builds_no_kernel = true};
    /* With no architecture or platform, CMake would guess, or fail where there is no GPU. */
    details.enabling.architecture =
        trial->archs.count ? gp_archs_text(context, &trial->archs) : NULL;
    details.enabling.lacks_default = true;
    gp_strings_add(context, &details.enabling.cache, "CMAKE_HIP_PLATFORM=amd");
    gp_strings_add_shell_words(context, &details.flags,
                               gp_archs_spelt_for(context, &trial->archs, "clang"));
    if (*file)
        gp_strings_add(context, &details.flags,
                       gp_format(context, "-L%s", gp_path_parent(context, file)));
    gp_strings_add(context, &details.flags, "-lamdhip64");
    return details;
}

/* The folders of the GCCs that the project's compilers use, and of the one on PATH. */
static gp_strings gcc_folders(gp_context *context, const gp_build_setup *setup) {
    const char *commands[] = {setup->cxx_compiler, setup->c_compiler, "g++"};
    gp_strings folders = {0};
    for (size_t i = 0; i < GP_COUNT(commands); i++) {
        gp_toolkit gcc =
            gp_toolkit_at(context, gp_backend_named("hip"), gp_or(commands[i], ""), "");
        const char *file =
            gcc.compiler ? gp_toolkit_run(context, &gcc, "-print-libgcc-file-name", (gp_strings){0})
                         : NULL;
        file = gp_trimmed(context, gp_or(file, ""), strlen(gp_or(file, "")));
        if (gp_ends_with(file, "/libgcc.a"))
            gp_strings_add_new(context, &folders, gp_path_parent(context, file));
    }
    return folders;
}

/* Adds a flag to the trial's compiler, and to those that were added before. */
static void add_argument(gp_context *context, gp_trial *trial, gp_text *added, const char *flag) {
    gp_text_join(added, " ", gp_shell_word(context, flag));
    gp_text arguments = gp_text_new(context);
    gp_text_add(&arguments, gp_or(trial->toolkit.arguments, ""));
    gp_text_join(&arguments, " ", gp_shell_word(context, flag));
    trial->toolkit.arguments = arguments.data;
}

/* Clang takes the newest GCC that is installed, whether or not that has a C++ library, and looks
 * in /usr/include before its ROCm. Returns NULL if a flag cures that, else the reason. */
static const char *retry_with_flags(gp_context *context, gp_toolkit *toolkit, gp_trial trial,
                                    const char *problem) {
    const char *given =
        gp_format(context, "%s %s", gp_or(toolkit->arguments, ""), gp_or(trial.setup.flags, ""));
    const char *as_given = gp_trial_kernel(context, &trial);
    if (!as_given)
        return problem;
    const char *include = gp_hip_header(context, toolkit);
    gp_strings folders =
        gp_contains(given, "--gcc-") ? (gp_strings){0} : gcc_folders(context, &trial.setup);
    for (size_t i = 0; i <= folders.count; i++) { /* First with its own GCC. */
        gp_text added = gp_text_new(context);
        trial.toolkit.arguments = toolkit->arguments;
        if (i)
            add_argument(context, &trial, &added,
                         gp_format(context, "--gcc-install-dir=%s", folders.items[i - 1]));
        const char *complaint = i ? gp_trial_kernel(context, &trial) : as_given;
        if (gp_contains(gp_or(complaint, ""), SHADOWED)) {
            add_argument(context, &trial, &added, gp_format(context, "-isystem%s", include));
            complaint = gp_trial_kernel(context, &trial);
        }
        if (complaint)
            continue;
        const char *flag = added.data;
        if (trial.setup.runs_as_given)
            return gp_format(context, "%s. It works with %s", problem, flag);
        const char *failure = gp_trial_run(context, &trial);
        if (failure)
            return gp_trial_explain(context, &trial, failure);
        toolkit->arguments = trial.toolkit.arguments;
        toolkit->added_arguments = flag;
        toolkit->host_notice =
            gp_format(context, "Clang is given %s, since without that %s", flag, problem);
        return NULL;
    }
    return problem;
}

/* With one plain chip, so that the outcome holds for every component. */
static void try_hip_toolkit(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                            const gp_memo *memo, const gp_archs *archs) {
    gp_trial trial = {*toolkit, *setup, memo, {0}};
    gp_archs chips = *archs, current = gp_hip_current_chips(context, toolkit->version);
    for (size_t i = 0; archs->count && i < current.count; i++)
        GP_APPEND(context, &chips, current.items[i]);
    for (size_t i = 0; i < chips.count && !trial.archs.count; i++)
        if (gp_gfx_is_plain(&chips.items[i]) && gp_archs_find(&toolkit->archs, &chips.items[i]))
            trial.archs = (gp_archs){&chips.items[i], 1};
    const char *failure = gp_trial_run(context, &trial);
    if (failure)
        toolkit->problem =
            retry_with_flags(context, toolkit, trial, gp_trial_explain(context, &trial, failure));
    if (failure && toolkit->problem)
        gp_toolkit_add_fix(context, toolkit, gp_fix_among_flags(context, &trial));
}

/* A compiler may list a generic target and need a flag for it, and a chip may lack a feature. */
static const char *try_special_archs(gp_context *context, const gp_trial *trial) {
    gp_trial special = *trial;
    special.archs = (gp_archs){0};
    for (size_t i = 0; i < trial->archs.count; i++)
        if (!gp_gfx_is_plain(&trial->archs.items[i]))
            gp_archs_add(context, &special.archs, trial->archs.items[i]);
    if (!special.archs.count)
        return NULL;
    gp_trial_details details = describe_hip_trial(context, &special);
    details.subject = gp_archs_text(context, &special.archs);
    details.source = "__attribute__((global)) void trial(int *out) { *out = 1; }\n";
    details.flags = gp_split(context, "-c -nogpuinc --cuda-device-only", " ");
    gp_strings_add_shell_words(context, &details.flags,
                               gp_archs_spelt_for(context, &special.archs, "clang"));
    const char *failure = gp_trial_compile(context, &special, &details);
    return failure ? gp_format(context, "%s cannot build for %s: %s",
                               gp_toolkit_label(context, &trial->toolkit), details.subject, failure)
                   : NULL;
}

static void read_hip_environment(gp_context *context, gp_build_setup *setup) {
    (void)context;
    setup->flags = gp_own_variable("HIPFLAGS");
}

/* CMake takes the chips that ROCm's enumerator prints, and with none of those Clang's default. */
static bool is_default_chip_list(gp_context *context, gp_toolkit clang, const char *list) {
    clang.clang = true;
    const char *commands = gp_toolkit_output(
        context, &clang, "-### -fsyntax-only -nogpuinc -nogpulib -x hip -", (gp_strings){0});
    if (gp_contains(commands, gp_format(context, "\"-target-cpu\" \"%s\"", list)))
        return true;
    gp_strings folders = {0};
    gp_strings_add(context, &folders, gp_path_join(context, clang.roots.items[0], "../bin"));
    gp_strings_add(context, &folders, gp_path_join(context, clang.roots.items[0], "../../bin"));
    gp_strings_extend(context, &folders, gp_search_path(context, "PATH"));
    gp_toolkit enumerator = {.compiler =
                                 gp_find_program(context, folders, "rocm_agent_enumerator")};
    const char *chips =
        enumerator.compiler ? gp_toolkit_run(context, &enumerator, "-t GPU", (gp_strings){0}) : "";
    gp_strings printed = gp_split(context, chips, ":" GP_SPACE);
    gp_strings listed = gp_split(context, list, ";");
    for (size_t i = 0; i < listed.count; i++)
        if (!gp_strings_have(&printed, listed.items[i]))
            return false;
    return true;
}

const gp_builder *gp_hip_builder(void) {
    static const gp_builder builder = {
        .root_variable = "ROCM_PATH",
        .header = "hip/hip_runtime_api.h",
        .usual_libraries = "amdhip64",
        .find = gp_hip_find,
        .installed = gp_hip_installed,
        .notice = gp_hip_notice,
        .judge_header = judge_hip_header,
        .driver_in = runtime_of_toolkit,
        .find_library = gp_hip_find_library,
        .start_recipe = start_hip_recipe,
        .language = "HIP",
        .compiler_variable = "HIPCXX",
        .wrapper = "hipcc",
        .compiler_marks = "clang,hip version",
        .steer = gp_hip_steer,
        .archs_variables = "GPU_TARGETS AMDGPU_TARGETS",
        .torch_variable = "PYTORCH_ROCM_ARCH",
        .cmake_archs_variables = "CMAKE_HIP_ARCHITECTURES GPU_TARGETS AMDGPU_TARGETS",
        .read_environment = read_hip_environment,
        .ask = gp_hip_ask_compiler,
        .try_out = try_hip_toolkit,
        .try_archs = try_special_archs,
        .is_default_list = is_default_chip_list,
        .describe_trial = describe_hip_trial,
        .pitfalls = &gp_hip_pitfalls,
    };
    return &builder;
}
