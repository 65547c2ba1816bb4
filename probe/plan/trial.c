#include "plan/trial.h"

#include "base/record.h"
#include "os/paths.h"
#include "os/save.h"
#include "plan/host_compilers.h"
#include "plan/libraries.h"

#include <errno.h>
#include <string.h>

#define REHEARSAL_FILE_LIMIT ((size_t)16 << 20)

/* It has host code and is linked, since device code alone would not notice a bad host compiler. */
static const char trial_source[] = "__global__ void trial(int *out) { *out = 1; }\n"
                                   "int main() { trial<<<1, 1>>>(static_cast<int *>(NULL)); }\n";

typedef struct {
    const gp_trial *trial;
    const char *folder, *failure;
} kernel_job;

static gp_linked_library static_runtime(gp_context *context, const gp_trial *trial) {
    return gp_linked_library_find(context, &trial->toolkit, &trial->toolchain, "cudart_static");
}

static void add_toolchain_flags(gp_context *context, const gp_trial *trial, gp_strings *words) {
    const gp_toolkit *toolkit = &trial->toolkit;
    gp_strings runtime = static_runtime(context, trial).files;
    /* nvcc looks in lib64 alone, and conda's or a wheel's runtime is elsewhere. */
    if (runtime.count)
        gp_strings_add(context, words,
                       gp_format(context, "-L%s", gp_path_parent(context, runtime.items[0])));
    if (toolkit->clang && toolkit->stated_roots.count)
        gp_strings_add(context, words,
                       gp_format(context, "--cuda-path=%s", toolkit->stated_roots.items[0]));
    if (toolkit->clang)
        gp_strings_add_shell_words(context, words, "-lcudart_static -ldl -lrt -pthread");
    else if (trial->toolchain.host_compiler)
        gp_strings_add(context, words,
                       gp_format(context, "-ccbin=%s", trial->toolchain.host_compiler));
}

static void compile_kernel(gp_context *context, void *data) {
    kernel_job *job = data;
    gp_toolkit toolkit = job->trial->toolkit;
    gp_text source = gp_text_new(context);
    gp_strings words = {0};
    gp_text_add(&source, trial_source);
    gp_strings_add(context, &words, gp_path_join(context, job->folder, "trial.cu"));
    gp_save_file(context, words.items[0], source);
    gp_strings_add(context, &words, "-o");
    gp_strings_add(context, &words, gp_path_join(context, job->folder, "trial" GP_PROGRAM_SUFFIX));
    gp_strings_add_shell_words(
        context, &words,
        gp_archs_text(context, &job->trial->archs, toolkit.clang ? GP_AS_CLANG : GP_AS_NVCC));
    add_toolchain_flags(context, job->trial, &words);
    gp_toolkit_run(context, &toolkit, job->trial->toolchain.flags, words);
    job->failure = toolkit.problem;
}

static gp_trial_result run_kernel(gp_context *context, const gp_trial *trial, const char *name) {
    const char *parent = trial->memo->folder;
    kernel_job job = {trial, gp_folder_create_temporary(context, parent), NULL};
    (void)name;
    if (!job.folder)
        gp_fail(context, "cannot create a folder for a trial compile in %s: %s",
                gp_or(parent, "the temporary folder"), strerror(errno));
    bool ran = gp_attempt(context, compile_kernel, &job);
    gp_strings leftovers = gp_folder_list(context, job.folder);
    for (size_t i = 0; i < leftovers.count; i++)
        gp_file_remove(gp_path_join(context, job.folder, leftovers.items[i]));
    gp_file_remove(job.folder);
    if (!ran)
        gp_fail_again(context);
    return (gp_trial_result){job.failure, NULL};
}

/* cmake/backends/cuda/rehearsal/run.cmake takes these, and leaves a takeover or a complaint. */
static gp_trial_result run_rehearsal(gp_context *context, const gp_trial *trial, const char *name) {
    const gp_toolkit *toolkit = &trial->toolkit;
    const char *folder =
        gp_path_join(context, trial->memo->folder, gp_format(context, "%s.d", name));
    gp_strings runtime = static_runtime(context, trial).files;
    const char *settings[][2] = {
        {"runtime_folder", runtime.count ? gp_path_parent(context, runtime.items[0]) : NULL},
        {"folder", folder},
        {"compiler", toolkit->compiler},
        {"arguments", toolkit->arguments},
        {"architecture",
         trial->archs.count ? gp_format(context, "%" PRId64, trial->archs.items[0].number) : "OFF"},
        {"host_compiler", trial->toolchain.host_compiler},
        {"toolkit_root", gp_toolkit_root_for_cmake(toolkit)},
    };
    gp_strings words = {0};
    for (size_t i = 0; i < GP_COUNT(settings); i++)
        gp_strings_add(context, &words,
                       gp_format(context, "-D%s=%s", settings[i][0], gp_or(settings[i][1], "")));
    gp_strings_add(context, &words, "-P");
    gp_strings_add(context, &words, trial->toolchain.rehearsal);
    gp_toolkit cmake = {.compiler = trial->toolchain.cmake};
    gp_text left;
    if (!gp_toolkit_run(context, &cmake, NULL, words))
        return (gp_trial_result){cmake.problem, NULL};
    if (!gp_file_read(context, gp_path_join(context, folder, "takeover"), REHEARSAL_FILE_LIMIT,
                      &left))
        return (gp_trial_result){NULL, left.data};
    const char *unread = gp_file_read(context, gp_path_join(context, folder, "complaint"),
                                      REHEARSAL_FILE_LIMIT, &left);
    return (gp_trial_result){unread ? unread : left.data, NULL};
}

typedef struct {
    const char *name, *fingerprint;
} trial_key;

static trial_key key_of_trial(gp_context *context, const gp_trial *trial, bool rehearsal) {
    const gp_toolchain *toolchain = &trial->toolchain;
    gp_linked_library runtime = static_runtime(context, trial);
    gp_text subject = gp_text_new(context), print = gp_text_new(context);
    gp_record_write(&subject, "compiler", trial->toolkit.compiler);
    gp_record_write(&subject, "host", gp_or(toolchain->host_compiler, ""));
    gp_record_write(&subject, "flags", rehearsal ? "" : gp_or(toolchain->flags, ""));
    gp_text_add(&print, gp_toolkit_fingerprint(context, &trial->toolkit, toolchain));
    /* A new compiler of the project's is tried before one that served in place of the old one. */
    gp_record_write(
        &print, "project",
        gp_file_stamp(context, gp_or(gp_host_compiler_of_project(context, toolchain), "")));
    gp_record_write(&print, "runtime",
                    gp_file_stamp(context, runtime.files.count ? runtime.files.items[0] : ""));
    gp_record_write(&print, "header",
                    gp_file_stamp(context, gp_path_join(context, gp_or(runtime.include_folder, ""),
                                                        runtime.header)));
    gp_record_write(&print, "settings", rehearsal ? gp_or(toolchain->rehearsal_digest, "") : "");
    return (trial_key){gp_format(context, "%s-%s", rehearsal ? "rehearsal" : "trial",
                                 gp_digest(context, subject.data)),
                       print.data};
}

static gp_trial_result run_or_recall(gp_context *context, const gp_trial *trial, bool rehearsal) {
    trial_key key = key_of_trial(context, trial, rehearsal);
    const char *kept = gp_memo_recall(context, trial->memo, key.name, key.fingerprint);
    if (kept)
        return (gp_trial_result){gp_record_find(context, kept, "failure"),
                                 gp_record_find(context, kept, "takeover")};
    gp_trial_result result = (rehearsal ? run_rehearsal : run_kernel)(context, trial, key.name);
    gp_text records = gp_text_new(context);
    gp_record_write(&records, result.failure ? "failure" : "takeover",
                    gp_or(result.failure, gp_or(result.takeover, "")));
    gp_memo_keep(context, trial->memo, key.name, key.fingerprint, !result.failure, records.data);
    return result;
}

gp_trial_result gp_trial_kernel(gp_context *context, const gp_trial *trial) {
    return run_or_recall(context, trial, false);
}

gp_trial_result gp_trial_run(gp_context *context, const gp_trial *trial) {
    return run_or_recall(context, trial, trial->toolchain.rehearsal != NULL);
}

bool gp_trial_passed_before(gp_context *context, const gp_trial *trial) {
    trial_key key = key_of_trial(context, trial, trial->toolchain.rehearsal != NULL);
    const char *kept = gp_memo_recall(context, trial->memo, key.name, key.fingerprint);
    return kept && !gp_record_find(context, kept, "failure");
}
