/* Asks a compiler for its CUDA version and the architectures that it builds for. */
#include "backends/cuda/toolkit.h"

#include "base/number.h"
#include "base/record.h"
#include "os/system.h"
#include "sources/system_files.h"

#include <string.h>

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
    gp_toolkit nvcc = gp_toolkit_at(context, GP_DEFAULT_BACKEND, program, "PATH");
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
        toolkit->problem = "Clang needs a CUDA toolkit; name one with CUDAToolkit_ROOT";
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
