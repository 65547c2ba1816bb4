/* Asks Clang for its HIP installation, and for the chips that it and its device libraries have. */
#include "backends/hip/toolkit.h"

#include "base/record.h"
#include "sources/system_files.h"

#include <string.h>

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
                                     gp_split(context, "-### -v -c -x hip -", " "));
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
    int64_t unused;
    const char *include = gp_hip_header(context, toolkit, &unused);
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
    if (!gp_equal(gp_record_find(context, records, "libraries-stamp"),
                  gp_file_stamp(context, libraries))) {
        records = question_clang(context, *toolkit, setup);
        gp_memo_keep(context, memo, name, fingerprint, !gp_record_find(context, records, "problem"),
                     records);
    }
    const char *problem = gp_record_find(context, records, "problem");
    toolkit->clang = true;
    toolkit->archs = gp_archs_parse(context, gp_record_find(context, records, "archs"));
    gp_strings_add_new(context, &toolkit->stated_roots, gp_record_find(context, records, "root"));
    if (!gp_hip_header(context, toolkit, &toolkit->version) && !problem)
        problem = "it finds no HIP headers; set ROCM_PATH";
    if (problem)
        toolkit->problem = gp_format(context, "%s, from %s, does not work as a HIP compiler: %s",
                                     toolkit->compiler, toolkit->origin, problem);
}
