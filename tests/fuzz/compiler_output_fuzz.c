/* What a CUDA compiler prints. Each part answers one run; one that starts with ! is a failure. */
#include "fuzz.h"

#include "backends/cuda/toolkit.h"
#include "os/files.h"
#include "os/process.h"
#include "os/save.h"

static const gp_text *answers;
static size_t answered;

gp_process_result gp_process_run(gp_context *context, const gp_process_request *request) {
    gp_text output = next_part(answers, &answered);
    (void)context;
    (void)request;
    return (gp_process_result){
        .end = GP_PROCESS_EXITED, .code = *output.data == '!', .output = output};
}

static void examine(gp_context *context, const gp_text *input) {
    gp_text header = gp_text_new(context);
    answers = input;
    answered = 0;
    gp_text_add(&header, next_part(input, &answered).data);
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
}
