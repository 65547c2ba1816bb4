#include "toolkit/trial.h"

#include "base/record.h"
#include "os/files.h"
#include "toolkit/builder.h"

#include <errno.h>
#include <string.h>

#define REHEARSAL_FILE_LIMIT ((size_t)16 << 20)

typedef struct {
    const gp_trial *trial;
    const gp_trial_details *details;
    const char *folder, *failure;
} kernel_job;

static void compile_kernel(gp_context *context, void *data) {
    kernel_job *job = data;
    gp_toolkit toolkit = job->trial->toolkit;
    gp_text source = gp_text_new(context);
    gp_strings words = {0};
    gp_text_add(&source, job->details->source);
    gp_strings_add(context, &words, gp_path_join(context, job->folder, job->details->file_name));
    gp_save_file(context, words.items[0], source);
    gp_strings_add(context, &words, "-o");
    gp_strings_add(context, &words, gp_path_join(context, job->folder, "trial" GP_PROGRAM_SUFFIX));
    gp_strings_extend(context, &words, job->details->flags);
    gp_toolkit_run(context, &toolkit, job->trial->setup.flags, words);
    job->failure = toolkit.problem;
}

static gp_trial_result run_kernel(gp_context *context, const gp_trial *trial,
                                  const gp_trial_details *details) {
    const char *parent = trial->memo->folder;
    kernel_job job = {trial, details, gp_folder_create_temporary(context, parent), NULL};
    if (!job.folder)
        return (gp_trial_result){
            gp_format(context, "cannot create a folder for it in %s: %s",
                      gp_or(parent, gp_or(gp_own_variable("TMPDIR"), "the temporary folder")),
                      strerror(errno)),
            NULL};
    bool ran = gp_attempt(context, compile_kernel, &job);
    gp_strings leftovers = gp_folder_list(context, job.folder);
    for (size_t i = 0; i < leftovers.count; i++)
        gp_file_remove(gp_path_join(context, job.folder, leftovers.items[i]));
    gp_file_remove(job.folder);
    if (!ran)
        gp_fail_again(context);
    return (gp_trial_result){job.failure, NULL};
}

/* cmake/detail/rehearsal/run.cmake takes these, and leaves a takeover or a complaint. */
static gp_trial_result run_rehearsal(gp_context *context, const gp_trial *trial,
                                     const gp_trial_details *details, const char *name) {
    const gp_toolkit *toolkit = &trial->toolkit;
    const char *folder =
        gp_path_join(context, trial->memo->folder, gp_format(context, "%s.d", name));
    const char *settings[][2] = {
        {"runtime_folder", details->runtime_folder},
        {"folder", folder},
        {"compiler", toolkit->compiler},
        {"arguments", toolkit->arguments},
        {"architecture", gp_or(details->architecture, "OFF")},
        {"host_compiler", trial->setup.host_compiler},
        {"toolkit_root", details->root},
    };
    gp_strings words = {0};
    for (size_t i = 0; i < GP_COUNT(settings); i++)
        gp_strings_add(context, &words,
                       gp_format(context, "-D%s=%s", settings[i][0], gp_or(settings[i][1], "")));
    gp_strings_add(context, &words, "-P");
    gp_strings_add(context, &words, trial->setup.rehearsal);
    gp_toolkit cmake = {.compiler = trial->setup.cmake};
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

static trial_key key_of_trial(gp_context *context, const gp_trial *trial,
                              const gp_trial_details *details, bool rehearsal) {
    const gp_build_setup *setup = &trial->setup;
    gp_text subject = gp_text_new(context), print = gp_text_new(context);
    gp_record_write(&subject, "compiler", trial->toolkit.compiler);
    gp_record_write(&subject, "host", gp_or(setup->host_compiler, ""));
    gp_record_write(&subject, "flags", rehearsal ? "" : gp_or(setup->flags, ""));
    gp_record_write(&subject, "file", details->file_name);
    gp_record_write(&subject, "subject", gp_or(details->subject, ""));
    gp_text_add(&print, details->fingerprint);
    gp_record_write(&print, "settings", rehearsal ? gp_or(setup->rehearsal_digest, "") : "");
    return (trial_key){gp_format(context, "%s-%s", rehearsal ? "rehearsal" : "trial",
                                 gp_digest(context, subject.data)),
                       print.data};
}

static gp_trial_result run_or_recall(gp_context *context, const gp_trial *trial,
                                     const gp_trial_details *details, bool rehearsal) {
    trial_key key = key_of_trial(context, trial, details, rehearsal);
    const char *kept = gp_memo_recall(context, trial->memo, key.name, key.fingerprint);
    if (kept)
        return (gp_trial_result){gp_record_find(context, kept, "failure"),
                                 gp_record_find(context, kept, "takeover")};
    gp_trial_result result = rehearsal ? run_rehearsal(context, trial, details, key.name)
                                       : run_kernel(context, trial, details);
    gp_text records = gp_text_new(context);
    gp_record_write(&records, result.failure ? "failure" : "takeover",
                    gp_or(result.failure, gp_or(result.takeover, "")));
    gp_memo_keep(context, trial->memo, key.name, key.fingerprint, !result.failure, records.data);
    return result;
}

static gp_trial_details details_of(gp_context *context, const gp_trial *trial) {
    return gp_builder_of(trial->toolkit.backend)->describe_trial(context, trial);
}

gp_trial_result gp_trial_compile(gp_context *context, const gp_trial *trial,
                                 const gp_trial_details *details) {
    return run_or_recall(context, trial, details, false);
}

gp_trial_result gp_trial_kernel(gp_context *context, const gp_trial *trial) {
    gp_trial_details details = details_of(context, trial);
    return run_or_recall(context, trial, &details, false);
}

gp_trial_result gp_trial_run(gp_context *context, const gp_trial *trial) {
    gp_trial_details details = details_of(context, trial);
    return run_or_recall(context, trial, &details, trial->setup.rehearsal != NULL);
}

/* A kernel's failure is the compiler's own line, so it tells more than CMake's would. */
const char *gp_trial_explain(gp_context *context, const gp_trial *trial, const char *failure) {
    const char *label = gp_toolkit_label(context, &trial->toolkit);
    const char *kernel = trial->setup.rehearsal ? gp_trial_kernel(context, trial).failure : failure;
    return kernel ? gp_format(context, "%s cannot build a trial kernel: %s", label, kernel)
                  : gp_format(context, "CMake cannot enable %s: %s", label, failure);
}

bool gp_trial_passed_before(gp_context *context, const gp_trial *trial) {
    gp_trial_details details = details_of(context, trial);
    trial_key key = key_of_trial(context, trial, &details, trial->setup.rehearsal != NULL);
    const char *kept = gp_memo_recall(context, trial->memo, key.name, key.fingerprint);
    return kept && !gp_record_find(context, kept, "failure");
}
