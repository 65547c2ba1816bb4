/* A header, and what a compiler prints. Each part answers one run; one that starts with ! is a
 * failure. */
#include "fuzz.h"

#include "backends/cuda/toolkit/toolkit.h"
#include "os/files.h"
#include "os/process.h"

static const gp_text *answers;
static size_t answered;

gp_process_result gp_process_run(gp_context *context, const gp_process_spec *spec) {
    gp_text output = next_part(answers, &answered);
    (void)context;
    (void)spec;
    return (gp_process_result){
        .end = GP_PROCESS_EXITED, .code = *output.data == '!', .output = output};
}

/* The same parts as HIP's header and Clang's answers, and as Level Zero's header. */
static void examine_others(gp_context *context, gp_text header, const gp_memo *memo) {
    const gp_build_setup setup = {.root = "other"};
    gp_save_file(context, "other/include/hip/hip_version.h", header);
    gp_save_file(context, "other/include/level_zero/ze_api.h", header);
    gp_toolkit hip = {.backend = gp_backend_named("hip"), .compiler = "clang++", .origin = "PATH"};
    gp_strings_add(context, &hip.roots, setup.root);
    gp_builder_of(hip.backend)->ask(context, &hip, &setup, memo);
    PROPERTY(hip.problem ? !strpbrk(hip.problem, "\r\n") && strlen(hip.problem) < 1000
                         : hip.archs.count > 0);
    PROPERTY(gp_archs_of(context, &hip.archs, hip.backend).count == hip.archs.count);
    gp_toolkit ze = gp_builder_of(gp_backend_named("ze"))->find(context, NULL, &setup);
    PROPERTY(!ze.problem && ze.version >= GP_UNKNOWN);
}

static void examine(gp_context *context, const gp_text *input) {
    gp_text header = gp_text_new(context);
    answers = input;
    answered = 0;
    gp_text_add(&header, next_part(input, &answered).data);
    size_t after_header = answered;
    gp_save_file(context, "cuda/include/cuda.h", header);

    gp_build_setup setup = {.root = "cuda"};
    gp_toolkit toolkit = {.compiler = "cuda/bin/nvcc", .origin = "PATH", .version = GP_UNKNOWN};
    const gp_memo no_memo = {.session = "none"};
    gp_cuda_ask_compiler(context, &toolkit, &setup, &no_memo);
    if (toolkit.problem) {
        PROPERTY(gp_contains(toolkit.problem, toolkit.compiler));
        PROPERTY(!strpbrk(toolkit.problem, "\r\n") && strlen(toolkit.problem) < 1000);
    } else {
        PROPERTY(toolkit.version >= 0 && toolkit.archs.count > 0);
        PROPERTY(gp_contains(gp_toolkit_label(context, &toolkit), toolkit.compiler));
    }
    for (size_t i = 0; i < toolkit.stated_roots.count; i++)
        PROPERTY(toolkit.clang ? gp_equal(toolkit.stated_roots.items[i], setup.root)
                               : gp_path_is_absolute(toolkit.stated_roots.items[i]));
    /* The list is kept between runs as text, and must come back. */
    const char *kept = gp_archs_text(context, &toolkit.archs);
    PROPERTY(gp_archs_parse(context, kept).count == toolkit.archs.count);

    answered = after_header;
    examine_others(context, header, &no_memo);
}
