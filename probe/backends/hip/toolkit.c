/* Finds HIP's compiler, headers and libraries, and asks the compiler what it has. To find
 * them, only hipconfig is run. */
#include "backends/hip/toolkit.h"

#include "backends/hip/rocm.h"
#include "base/number.h"
#include "base/record.h"
#include "detect/system_files.h"

#include <string.h>

#define HIP_VERSION_HEADER "hip/hip_version.h"

static const char *named_rocm_root(gp_context *context, const gp_build_setup *setup) {
    const char *root =
        gp_or(setup->root, gp_or(gp_own_variable("ROCM_PATH"), gp_own_variable("HIP_PATH")));
    return root ? gp_path_absolute(context, root) : NULL;
}

/* Each path is the real one, whatever the sysroot. */
static gp_rocm_roots rocms_of_setup(gp_context *context, const gp_settings *settings,
                                    const gp_build_setup *setup) {
    gp_toolkit_hints hints = {setup->root, setup->compiler, setup->flags, setup->prefixes};
    gp_rocm_roots rocms = gp_rocm_search(context, settings, &hints);
    for (size_t i = 0; i < rocms.count; i++)
        if (rocms.items[i].is_systems)
            rocms.items[i].path = gp_system_path(context, settings, rocms.items[i].path);
    return rocms;
}

/* The prefixes that may hold the headers, best first. */
static gp_strings prefixes_of_rocm(gp_context *context, const gp_rocm_roots *rocms,
                                   const gp_build_setup *setup) {
    gp_strings prefixes = {0}, spare = {0};
    for (size_t i = 0; i < rocms->count; i++)
        gp_strings_add(context, rocms->items[i].rank < GP_ROCM_USUAL ? &prefixes : &spare,
                       rocms->items[i].path);
    gp_strings_extend(context, &prefixes,
                      gp_prefixes_of_library(context, setup, "hip", (gp_strings){0}));
    gp_strings_extend(context, &prefixes, spare);
    gp_strings_extend(context, &prefixes, setup->system_prefixes);
    return prefixes;
}

static void add_clang_in(gp_context *context, gp_toolkits *found, const char *folder,
                         const char *origin) {
    const char *clang =
        folder ? gp_find_program(context, (gp_strings){&folder, 1}, "clang++") : NULL;
    if (clang)
        gp_toolkits_add_new(context, found,
                            gp_toolkit_at(context, gp_backend_named("hip"), clang, origin));
}

/* AMD's own layouts. The Clang of a distribution is found by hipconfig, or on PATH. */
static void add_clang_of_root(gp_context *context, gp_toolkits *found, const char *root,
                              const char *origin) {
    static const char *const folders[] = {"llvm/bin", "lib/llvm/bin"};
    for (size_t i = 0; root && i < GP_COUNT(folders); i++)
        add_clang_in(context, found, gp_path_join(context, root, folders[i]), origin);
}

/* A prefix that serves other packages too may hold a Clang that is not ROCm's. */
static void add_clangs_of_rank(gp_context *context, gp_toolkits *found, gp_rocm_roots rocms,
                               gp_rocm_rank rank) {
    for (size_t i = 0; i < rocms.count; i++) {
        gp_rocm_root *root = &rocms.items[i];
        if (root->rank == rank &&
            (rank < GP_ROCM_USUAL || root->is_systems ||
             gp_folder_of_header(context, &(gp_strings){&root->path, 1}, HIP_VERSION_HEADER)))
            add_clang_of_root(context, found, root->path, root->origin);
    }
}

static void add_clangs_on_path(gp_context *context, gp_toolkits *found) {
    gp_strings path = gp_search_path(context, "PATH");
    for (size_t i = 0; i < path.count; i++)
        add_clang_in(context, found, path.items[i], "PATH");
    gp_strings versions = gp_versioned_entries(context, path, "clang++-");
    for (size_t i = 0; i < versions.count; i++)
        if (gp_file_is_program(versions.items[i]))
            gp_toolkits_add_new(
                context, found,
                gp_toolkit_at(context, gp_backend_named("hip"), versions.items[i], "PATH"));
}

/* With `first_only`, the search ends at a compiler. */
static gp_toolkits search_clangs(gp_context *context, gp_rocm_roots rocms,
                                 const gp_build_setup *setup, bool first_only) {
    gp_strings roots = prefixes_of_rocm(context, &rocms, setup);
    gp_toolkits found = {0};
    add_clang_in(context, &found, gp_own_variable("HIP_CLANG_PATH"), "HIP_CLANG_PATH");
    add_clangs_of_rank(context, &found, rocms, GP_ROCM_NAMED);
    for (size_t i = 0; i < found.count; i++)
        found.items[i].is_named = true;
    add_clangs_of_rank(context, &found, rocms, GP_ROCM_OF_HIPCONFIG);
    if (!first_only || !found.count) /* As CMake finds it. */
        add_clang_in(context, &found, gp_hipconfig_folder(context, "--hipclangpath"), "hipconfig");
    if (!first_only || !found.count) {
        add_clangs_of_rank(context, &found, rocms, GP_ROCM_USUAL);
        add_clangs_of_rank(context, &found, rocms, GP_ROCM_SPARE);
        if (gp_folder_of_header(context, &roots, HIP_VERSION_HEADER)) /* Else it is for C++. */
            add_clangs_on_path(context, &found);
    }
    for (size_t i = 0; i < found.count; i++)
        found.items[i].roots = roots;
    return found;
}

gp_toolkits gp_hip_installed(gp_context *context, const gp_settings *settings,
                             const gp_build_setup *setup) {
    return search_clangs(context, rocms_of_setup(context, settings, setup), setup, false);
}

gp_toolkit gp_hip_find(gp_context *context, const gp_settings *settings,
                       const gp_build_setup *setup) {
    gp_rocm_roots rocms = rocms_of_setup(context, settings, setup);
    const char *command = gp_or(setup->compiler, gp_own_variable("HIPCXX"));
    gp_toolkit toolkit = {.backend = gp_backend_named("hip"), .version = GP_UNKNOWN};
    if (command) {
        toolkit = gp_toolkit_at(context, toolkit.backend, command,
                                setup->compiler ? setup->words.compiler : "HIPCXX");
        toolkit.is_named = true;
    } else {
        gp_toolkits found = search_clangs(context, rocms, setup, true);
        if (found.count)
            return found.items[0];
        toolkit.problem = gp_format(
            context, "no HIP compiler was found through %s%sHIPCXX, %s, hipconfig or /opt/rocm",
            setup->cmake ? setup->words.compiler : "", setup->cmake ? ", " : "", setup->words.root);
    }
    toolkit.roots = prefixes_of_rocm(context, &rocms, setup);
    return toolkit;
}

const char *gp_hip_notice(gp_context *context, const gp_build_setup *setup, const gp_memo *memo) {
    const char *root = named_rocm_root(context, setup);
    gp_toolkits clangs = {0};
    (void)memo;
    add_clang_of_root(context, &clangs, root, "");
    if (!root || clangs.count ||
        gp_folder_of_header(context, &(gp_strings){&root, 1}, HIP_VERSION_HEADER))
        return NULL;
    return gp_format(context, "%s holds no ROCm, so ROCM_PATH or HIP_PATH is passed over", root);
}

const char *gp_hip_header(gp_context *context, const gp_toolkit *toolkit) {
    return gp_folder_of_header(
        context, toolkit->stated_roots.count ? &toolkit->stated_roots : &toolkit->roots,
        HIP_VERSION_HEADER);
}

const char *gp_hip_read_version(gp_context *context, gp_toolkit *toolkit) {
    const char *folder = gp_hip_header(context, toolkit);
    const char *text = gp_header_text(context, folder, HIP_VERSION_HEADER);
    int64_t major =
        gp_parse_decimal(gp_labelled_value(context, text, "#define HIP_VERSION_MAJOR "));
    int64_t minor =
        gp_parse_decimal(gp_labelled_value(context, text, "#define HIP_VERSION_MINOR "));
    toolkit->version =
        gp_parse_with(gp_read_version, gp_format(context, "%" PRId64 ".%" PRId64, major, minor));
    return folder;
}

/* Those whose header is not <name>/<name>.h or <name>.h. */
static const struct {
    const char *name, *header;
    bool has_file;
} rocm_libraries[] = {
    {"amdhip64", "hip/hip_runtime_api.h", true},
    {"amd_smi", "amd_smi/amdsmi.h", true},
    {"hiprtc", "hip/hiprtc.h", true},
    {"hsa-runtime64", "hsa/hsa.h", true},
    {"MIOpen", "miopen/miopen.h", true},
    {"rocm_smi64", "rocm_smi/rocm_smi.h", true},
    {"roctx64", "roctracer/roctx.h", true},
    {"hipcub", "hipcub/hipcub.hpp", false},
    {"rocprim", "rocprim/rocprim.hpp", false},
    {"rocthrust", "thrust/rocthrust_version.hpp", false},
    {"rocwmma", "rocwmma/rocwmma.hpp", false},
};

gp_linked_library gp_hip_find_library(gp_context *context, const gp_toolkit *toolkit,
                                      const gp_build_setup *setup, const char *name) {
    gp_strings prefixes = {0};
    const char *include = gp_hip_header(context, toolkit);
    gp_strings_add_new(context, &prefixes, include ? gp_path_parent(context, include) : NULL);
    for (size_t i = 0; i < GP_COUNT(rocm_libraries); i++)
        if (gp_equal(name, rocm_libraries[i].name))
            return gp_linked_library_find(
                context, setup, prefixes,
                (gp_linked_library){.name = name,
                                    .stem = rocm_libraries[i].has_file ? name : NULL,
                                    .header = rocm_libraries[i].header});
    gp_linked_library wanted = {.name = name, .stem = name};
    wanted.header = gp_format(context, "%s.h", name);
    gp_linked_library flat = gp_linked_library_find(context, setup, prefixes, wanted);
    wanted.header = gp_format(context, "%s/%s.h", name, name);
    gp_linked_library nested = gp_linked_library_find(context, setup, prefixes, wanted);
    return nested.include_folder || !flat.include_folder ? nested : flat;
}

/* Asks Clang for its HIP installation, and for the chips that it and its device libraries have. */

/* hipcc adds its flags only if it is given a file, so standard input will not do. */
#ifdef _WIN32
#define EMPTY_SOURCE "NUL"
#else
#define EMPTY_SOURCE "/dev/null"
#endif

/* The folder of a file that Clang's -### shows, in quotes; or NULL. */
static const char *folder_of_shown_file(gp_context *context, const char *commands,
                                        const char *ending) {
    const char *end = strstr(commands, ending), *start = end;
    while (start && start > commands && start[-1] != '"' && start[-1] != '\n')
        start--;
    return end ? gp_copy(context, start, (size_t)(end - start)) : NULL;
}

/* Each processor that starts a line, if the device libraries have its file. */
static gp_archs chips_in_listing(gp_context *context, const char *listing, const char *libraries) {
    static const char start[] = "oclc_isa_version_";
    gp_strings lines = gp_split(context, listing, "\r\n");
    gp_strings files = gp_versioned_entries(context, (gp_strings){&libraries, !!libraries}, start);
    gp_archs archs = {0};
    for (size_t i = 0; i < lines.count; i++) {
        gp_strings words = gp_split(context, lines.items[i], GP_SPACE);
        gp_arch arch;
        if (!words.count || !gp_starts_with(words.items[0], "gfx") ||
            !gp_gfx_read(words.items[0], &arch))
            continue;
        const char *name = gp_format(context, "%s%s.bc", start, arch.name + strlen("gfx"));
        if (!files.count || gp_strings_have(&files, gp_path_join(context, libraries, name)))
            gp_archs_add(context, &archs, arch);
    }
    return archs;
}

/* Some releases exit with 0 after these errors. */
static const char *lack_in_dry_run(gp_context *context, const char *commands) {
    const char *error = strstr(commands, "error: ");
    if (gp_skip(&error, "error: "))
        return gp_format(context, "%.600s", gp_copy(context, error, strcspn(error, "\r\n")));
    return NULL;
}

/* Returns the records to keep. */
static const char *question_clang(gp_context *context, gp_toolkit clang,
                                  const gp_build_setup *setup) {
    gp_text records = gp_text_new(context);
    const char *listing = gp_toolkit_run(
        context, &clang, "--target=amdgcn-amd-amdhsa -nogpulib --print-supported-cpus",
        (gp_strings){0});
    const char *commands = "";
    if (listing) {
        commands = gp_toolkit_output(context, &clang, setup->flags,
                                     gp_split(context, "-### -v -c -x hip " EMPTY_SOURCE, " "));
        clang.problem = lack_in_dry_run(context, commands);
    }
    const char *root = gp_labelled_value(context, commands, "Found HIP installation: ");
    const char *end = root ? strstr(root, ", version") : NULL;
    const char *libraries = folder_of_shown_file(context, commands, "/ocml.bc\"");
    gp_archs archs = chips_in_listing(context, listing, libraries);
    if (!clang.problem && !archs.count)
        clang.problem = "it builds for no AMD GPU";
    if (clang.problem)
        gp_record_write(&records, "problem", clang.problem);
    if (end)
        gp_record_write(&records, "root", gp_copy(context, root, (size_t)(end - root)));
    gp_record_write(&records, "libraries", gp_or(libraries, ""));
    gp_record_write(&records, "libraries-stamp", gp_file_stamp(context, gp_or(libraries, "")));
    gp_record_write(&records, "archs", gp_archs_text(context, &archs));
    return records.data;
}

const char *gp_hip_toolkit_fingerprint(gp_context *context, const gp_toolkit *toolkit,
                                       const gp_build_setup *setup) {
    static const char *const variables[] = {"ROCM_PATH", "HIP_PATH", "HIP_DEVICE_LIB_PATH"};
    gp_text print = gp_text_new(context);
    const char *include = gp_hip_header(context, toolkit);
    gp_record_write(&print, "compiler", gp_file_stamp(context, toolkit->compiler));
    gp_record_write(&print, "arguments", gp_or(toolkit->arguments, ""));
    gp_record_write(&print, "flags", gp_or(setup->flags, ""));
    gp_record_write(&print, "headers",
                    gp_file_stamp(context, gp_path_join(context, gp_or(include, ""), "hip")));
    gp_record_write(&print, "archs", gp_archs_text(context, &toolkit->archs));
    for (size_t i = 0; i < GP_COUNT(variables); i++)
        gp_record_write(&print, variables[i], gp_or(gp_own_variable(variables[i]), ""));
    return print.data;
}

void gp_hip_ask_compiler(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                         const gp_memo *memo) {
    const char *name = gp_format(context, "hip-toolkit-%s", gp_digest(context, toolkit->compiler));
    const char *fingerprint = gp_hip_toolkit_fingerprint(context, toolkit, setup);
    const char *records = gp_memo_recall(context, memo, name, fingerprint);
    const char *libraries = gp_or(gp_record_find(context, records, "libraries"), "");
    toolkit->clang = true;
    if (!gp_equal(gp_record_find(context, records, "libraries-stamp"),
                  gp_file_stamp(context, libraries))) {
        records = question_clang(context, *toolkit, setup);
        gp_memo_keep(context, memo, name, fingerprint, !gp_record_find(context, records, "problem"),
                     records);
    }
    const char *problem = gp_record_find(context, records, "problem");
    toolkit->archs = gp_archs_parse(context, gp_record_find(context, records, "archs"));
    gp_strings_add_new(context, &toolkit->stated_roots, gp_record_find(context, records, "root"));
    if (!gp_hip_read_version(context, toolkit) && !problem)
        problem =
            gp_format(context, "it finds no HIP headers; name ROCm with %s", setup->words.root);
    if (problem)
        toolkit->problem = gp_format(context, "%s, from %s, does not work as a HIP compiler: %s",
                                     toolkit->compiler, toolkit->origin, problem);
}
