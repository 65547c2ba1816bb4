/* Asks a compiler for its CUDA version, its architectures and where its files are. */
#include "backends/cuda/toolkit/toolkit.h"

#include "base/number.h"
#include "base/record.h"
#include "detect/system_files.h"
#include "os/files.h"
#include "os/system.h"

#include <string.h>

/* Where nvcc says that it and its files are. Its path tells nothing when it is a script, a link to
 * ccache, or one of several packages. */

bool gp_cuda_is_plain(gp_context *context, const gp_toolkit *toolkit, const gp_build_setup *setup) {
    const char *folder = gp_path_parent(context, toolkit->compiler);
    return gp_exists(gp_path_join(context, folder, "nvcc.profile")) &&
           gp_cuda_header(context, toolkit, setup, NULL);
}

/* "/usr" for "/usr/lib/x86_64-linux-gnu/stubs". NULL if there is no such folder. */
static const char *root_above(gp_context *context, const char *folder) {
    for (const char *parent; strlen(parent = gp_path_parent(context, folder)) < strlen(folder);
         folder = parent) {
        const char *name = gp_path_name(folder);
        if (gp_equal(name, "include") || gp_equal(name, "lib") || gp_equal(name, "lib64"))
            return gp_path_resolve(context, parent);
    }
    return NULL;
}

static void add_roots_of_flags(gp_context *context, gp_strings *roots, const char *flags) {
    gp_strings words = {0};
    gp_strings_add_shell_words(context, &words, flags);
    for (size_t i = 0; i < words.count; i++) {
        const char *folder = words.items[i];
        if ((gp_skip(&folder, "-I") || gp_skip(&folder, "-L")) && gp_path_is_absolute(folder))
            gp_strings_add_new(context, roots, root_above(context, folder));
    }
}

void gp_cuda_ask_home(gp_context *context, gp_toolkit *toolkit) {
    /* nvcc prints its settings, and then refuses the file before it needs a host compiler. */
    gp_toolkit asked = *toolkit;
    const char *settings =
        gp_toolkit_output(context, &asked, NULL, gp_split(context, "-v no-such-input", " "));
    /* A wrapper such as Kokkos's hands that to the host compiler, and has a default of its own. */
    if (!gp_contains(settings, "#$ _HERE_=") && toolkit->archs.count)
        settings = gp_toolkit_output(context, &asked,
                                     gp_format(context, "-arch=sm_%s", toolkit->archs.items->name),
                                     gp_split(context, "--dryrun -c no-such-input.cu", " "));
    const char *folder = gp_labelled_value(context, settings, "#$ _HERE_=");
    if (!folder || !gp_path_is_absolute(folder))
        return;
    toolkit->wrapped =
        gp_path_absolute(context, gp_path_join(context, folder, "nvcc" GP_PROGRAM_SUFFIX));
    gp_strings roots =
        gp_toolkit_at(context, gp_backend_named("cuda"), toolkit->wrapped, toolkit->origin).roots;
    add_roots_of_flags(context, &roots, gp_labelled_value(context, settings, "#$ INCLUDES="));
    add_roots_of_flags(context, &roots, gp_labelled_value(context, settings, "#$ LIBRARIES="));
    toolkit->stated_roots = roots;
}

static const char *toolkits_at_odds(gp_context *context, const gp_build_setup *setup,
                                    const gp_memo *memo) {
    const char *home = gp_own_variable("CUDA_HOME");
    if (!home)
        return NULL;
    const char *nvcc = gp_path_join(context, home, "bin/nvcc" GP_PROGRAM_SUFFIX);
    gp_toolkit both[] = {gp_toolkit_at(context, gp_backend_named("cuda"), nvcc, "CUDA_HOME"),
                         gp_toolkit_at(context, gp_backend_named("cuda"), "nvcc", "PATH")};
    for (size_t i = 0; i < GP_COUNT(both); i++) {
        if (!both[i].compiler)
            return NULL;
        if (!gp_cuda_is_plain(context, &both[i], setup)) /* It may wrap the other. */
            gp_cuda_ask_compiler(context, &both[i], setup, memo);
    }
    if (gp_equal(gp_toolkit_identity(context, &both[0]), gp_toolkit_identity(context, &both[1])))
        return NULL;
    return gp_format(context, "CUDA_HOME and PATH name different toolkits: %s and %s",
                     both[0].compiler, both[1].compiler);
}

const char *gp_cuda_notice(gp_context *context, const gp_build_setup *setup, const gp_memo *memo) {
    gp_toolkit named = {.roots = gp_cuda_named_roots(context, setup)};
    /* Outside CMake, --toolkit-root is refused instead. */
    bool is_empty = named.roots.count && (setup->cmake || !setup->root) &&
                    !gp_cuda_header(context, &named, setup, NULL);
    for (size_t i = 0; i < named.roots.count; i++)
        is_empty = is_empty && !gp_exists(gp_path_join(context, named.roots.items[i],
                                                       "bin/nvcc" GP_PROGRAM_SUFFIX));
    if (is_empty)
        return gp_format(context, "%s holds no CUDA toolkit, so CUDAToolkit_ROOT is passed over",
                         named.roots.items[0]);
    return toolkits_at_odds(context, setup, memo);
}

static const char *ask_compiler(gp_context *context, gp_toolkit *toolkit, const char *flags,
                                const char *question) {
    return gp_toolkit_run(context, toolkit, flags, gp_split(context, question, " "));
}

/* Every sm_NN that starts a line. */
static gp_archs archs_in_listing(gp_context *context, const char *listing) {
    gp_strings lines = gp_split(context, listing, "\r\n");
    gp_archs archs = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *at = lines.items[i] + strspn(lines.items[i], GP_SPACE);
        int64_t number = gp_skip(&at, "sm_") ? gp_read_digits(&at, 10, 3) : GP_UNKNOWN;
        char suffix = (char)(*at == 'a' || *at == 'f' ? *at : '\0');
        if (gp_sm_can_exist(number, suffix))
            gp_archs_add(context, &archs, gp_sm(number, suffix, true, true));
    }
    return archs;
}

static void ask_nvcc(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                     const char *banner) {
    const char *release = strstr(banner, "release ");
    if (gp_skip(&release, "release "))
        toolkit->version = gp_read_version(&release);
    if (toolkit->version == GP_UNKNOWN) {
        toolkit->problem = "its --version names neither nvcc nor Clang";
        return;
    }
    gp_archs listed =
        archs_in_listing(context, ask_compiler(context, toolkit, NULL, "--list-gpu-code"));
    toolkit->problem = NULL;
    if (!listed.count)
        listed = gp_cuda_release_archs(context, toolkit->version);
    toolkit->archs = gp_cuda_with_suffixes(context, &listed, toolkit->version);
    if (!gp_cuda_is_plain(context, toolkit, setup))
        gp_cuda_ask_home(context, toolkit);
}

static const char *toolkit_on_path(gp_context *context) {
    const char *program = gp_find_program(context, gp_search_path(context, "PATH"), "nvcc");
    if (!program)
        return NULL;
    gp_toolkit nvcc = gp_toolkit_at(context, gp_backend_named("cuda"), program, "PATH");
    gp_cuda_ask_home(context, &nvcc);
    gp_strings_extend(context, &nvcc.stated_roots, nvcc.roots);
    return nvcc.stated_roots.count ? nvcc.stated_roots.items[0] : NULL;
}

/* Where CMake would point Clang: a toolkit that the user named, else the one Clang finds. */
static const char *toolkit_for_clang(gp_context *context, gp_toolkit *clang,
                                     const gp_build_setup *setup) {
    gp_strings roots = gp_cuda_named_roots(context, setup);
    const char *named = roots.count ? roots.items[0] : gp_own_variable("CUDA_PATH");
    if (named)
        return named;
    const char *found = gp_labelled_value(context, ask_compiler(context, clang, setup->flags, "-v"),
                                          "Found CUDA installation: ");
    const char *end = found ? strstr(found, ", version") : NULL;
    return end ? gp_copy(context, found, (size_t)(end - found)) : toolkit_on_path(context);
}

/* Clang builds for what both its own back end and the toolkit's assembler know. */
static void ask_clang(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup) {
    const char *root = toolkit_for_clang(context, toolkit, setup);
    toolkit->clang = true;
    gp_strings_add_new(context, &toolkit->stated_roots, root);
    if (!gp_cuda_header(context, toolkit, setup, &toolkit->version)) {
        toolkit->problem =
            gp_format(context, "Clang needs a CUDA toolkit; name one with %s", setup->words.root);
        return;
    }
    gp_archs known = archs_in_listing(
        context, ask_compiler(context, toolkit, NULL,
                              "--target=nvptx64-nvidia-cuda --print-supported-cpus"));
    gp_archs plain = gp_cuda_release_archs(context, toolkit->version);
    gp_archs assembled = gp_cuda_with_suffixes(context, &plain, toolkit->version);
    for (size_t i = 0; i < known.count; i++)
        if (gp_archs_find(&assembled, &known.items[i]))
            gp_archs_add(context, &toolkit->archs, known.items[i]);
}

static const char *toolkit_as_records(gp_context *context, const gp_toolkit *toolkit) {
    gp_text records = gp_text_new(context);
    if (toolkit->problem)
        gp_record_write(&records, "problem", toolkit->problem);
    if (toolkit->clang)
        gp_record_write(&records, "compiler", "clang");
    if (toolkit->wrapped) {
        gp_record_write(&records, "wrapped", toolkit->wrapped);
        gp_record_write(&records, "wrapped-stamp", gp_file_stamp(context, toolkit->wrapped));
    }
    for (size_t i = 0; i < toolkit->stated_roots.count; i++)
        gp_record_write(&records, "stated-root", toolkit->stated_roots.items[i]);
    gp_record_write(&records, "version", gp_format(context, "%" PRId64, toolkit->version));
    gp_record_write(&records, "archs", gp_archs_text(context, &toolkit->archs));
    return records.data;
}

static void toolkit_from_records(gp_context *context, gp_toolkit *toolkit, const char *records) {
    toolkit->problem = gp_record_find(context, records, "problem");
    toolkit->version = gp_parse_decimal(gp_record_find(context, records, "version"));
    toolkit->archs = gp_archs_parse(context, gp_record_find(context, records, "archs"));
    toolkit->clang = gp_equal(gp_record_find(context, records, "compiler"), "clang");
    toolkit->wrapped = gp_record_find(context, records, "wrapped");
    for (gp_record record; gp_record_read(context, &records, &record);)
        if (gp_equal(record.key, "stated-root"))
            gp_strings_add(context, &toolkit->stated_roots, record.value);
}

static const char *toolkit_memo_name(gp_context *context, const gp_toolkit *toolkit) {
    return gp_format(context, "toolkit-%s", gp_digest(context, gp_or(toolkit->compiler, "")));
}

static bool recall_toolkit(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                           const gp_memo *memo) {
    const char *kept = gp_memo_recall(context, memo, toolkit_memo_name(context, toolkit),
                                      gp_cuda_toolkit_fingerprint(context, toolkit, setup));
    if (!kept)
        return false;
    /* A wrapper stays the same while the toolkit behind it is upgraded. */
    const char *wrapped = gp_record_find(context, kept, "wrapped");
    if (wrapped &&
        !gp_equal(gp_record_find(context, kept, "wrapped-stamp"), gp_file_stamp(context, wrapped)))
        return false;
    toolkit_from_records(context, toolkit, kept);
    return true;
}

void gp_cuda_ask_compiler(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                          const gp_memo *memo) {
    if (!toolkit->compiler || recall_toolkit(context, toolkit, setup, memo))
        return;
    const char *fingerprint = gp_cuda_toolkit_fingerprint(context, toolkit, setup);
    const char *banner = ask_compiler(context, toolkit, NULL, "--version");
    if (gp_contains(banner, "clang version"))
        ask_clang(context, toolkit, setup);
    else if (banner)
        ask_nvcc(context, toolkit, setup, banner);
    if (!toolkit->problem && !toolkit->archs.count)
        toolkit->problem = "it builds for no GPU";
    if (toolkit->problem)
        toolkit->problem = gp_format(context, "%s, from %s, does not work as a CUDA compiler: %s",
                                     toolkit->compiler, toolkit->origin, toolkit->problem);
    /* Clang's toolkit is not in the fingerprint, so its answer is not kept for long. */
    gp_memo_keep(context, memo, toolkit_memo_name(context, toolkit), fingerprint,
                 !toolkit->problem && !toolkit->clang, toolkit_as_records(context, toolkit));
}

bool gp_cuda_is_default_list(gp_context *context, gp_toolkit toolkit, const char *list) {
    const char *commands = ask_compiler(context, &toolkit, NULL, "--dryrun -c no-such-input.cu");
    if (gp_contains(commands, " -arch compute_"))
        return gp_contains(commands, gp_format(context, " -arch compute_%s ", list));
    /* For Clang, CMake takes the first of these that compiles. */
    gp_strings tried = gp_split(context, "75 52 30 20", " ");
    return gp_strings_have(&tried, list);
}
