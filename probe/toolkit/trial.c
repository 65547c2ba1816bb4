#include "toolkit/trial.h"

#include "base/cmake_text.h"
#include "base/record.h"
#include "detect/detector.h"
#include "os/files.h"
#include "os/process.h"
#include "toolkit/pitfalls.h"

#include <errno.h>
#include <string.h>

typedef struct {
    const gp_trial *trial;
    const gp_trial_details *details;
    const char *name; /* In the memo. */
    const char *folder, *failure;
} trial_job;

static const char *save_in_folder(gp_context *context, const char *folder, const char *name,
                                  const char *content) {
    const char *path = gp_path_join(context, folder, name);
    gp_text text = gp_text_new(context);
    gp_text_add(&text, content);
    gp_save_file(context, path, text);
    return path;
}

static void compile_kernel(gp_context *context, void *data) {
    trial_job *job = data;
    gp_toolkit toolkit = job->trial->toolkit;
    gp_strings words = {0};
    gp_strings_add(
        context, &words,
        save_in_folder(context, job->folder, job->details->file_name, job->details->source));
    if (job->details->second_source)
        gp_strings_add(context, &words,
                       save_in_folder(context, job->folder,
                                      gp_format(context, "second-%s", job->details->file_name),
                                      job->details->second_source));
    gp_strings_add(context, &words, "-o");
    gp_strings_add(context, &words, gp_path_join(context, job->folder, "trial" GP_PROGRAM_SUFFIX));
    gp_strings_extend(context, &words, job->details->flags);
    gp_toolkit_run(context, &toolkit, job->trial->setup.flags, words);
    job->failure = toolkit.problem;
}

const char *gp_enabling_architecture(const gp_enabling *enabling, const gp_cmake_setup *cmake) {
    if (!enabling->architecture)
        return "OFF";
    return enabling->lacks_default || cmake->has_cached_list ? enabling->architecture : NULL;
}

static void add_cache_entry(gp_text *script, const char *start, const char *name,
                            const char *value) {
    gp_text_add(script, "set(");
    gp_escape_cmake(script, gp_format(script->context, "%s%s", start, name));
    gp_text_char(script, ' ');
    gp_escape_cmake(script, gp_or(value, ""));
    gp_text_add(script, " CACHE STRING \"\" FORCE)\n");
}

static void add_assignments(gp_text *script, const char *start, gp_strings assignments) {
    for (size_t i = 0; i < assignments.count; i++) {
        const char *text = assignments.items[i];
        size_t length = strcspn(text, "=");
        add_cache_entry(script, start, gp_copy(script->context, text, length),
                        text + length + (text[length] == '='));
    }
}

/* The first cache of templates/check.cmake.in. A command line would limit the size of the build's
 * entries, and show them to every user. Of two values for a name, the last one counts. */
static const char *settings_of_check(gp_context *context, const trial_job *job) {
    const gp_toolkit *toolkit = &job->trial->toolkit;
    const gp_cmake_setup *cmake = job->trial->setup.cmake;
    const gp_trial_details *details = job->details;
    const char *own[][2] = {
        {"language", gp_builder_of(toolkit->backend)->language},
        {"compiler", toolkit->compiler},
        {"arguments", toolkit->arguments},
        {"host_compiler", job->trial->setup.host_compiler},
        {"architecture", gp_enabling_architecture(&details->enabling, cmake)},
        {"kernel", details->file_name},
        {"needs_kernel", details->cmake_builds_no_kernel ? "1" : "0"},
    };
    gp_text script = gp_text_new(context);
    add_assignments(&script, "", details->enabling.cache);
    add_assignments(&script, "", cmake->given);
    add_assignments(&script, "", cmake->variables);
    add_assignments(&script, "check_wins_", cmake->variables);
    add_assignments(&script, "check_environment_", details->enabling.environment);
    for (size_t i = 0; i < GP_COUNT(own); i++)
        add_cache_entry(&script, "check_", own[i][0], own[i][1]);
    return script.data;
}

/* The error or the last words of a build step that failed, else the start of CMake's own error. */
static const char *complaint_in_log(gp_context *context, const char *log) {
    gp_strings lines = gp_split(context, log, "\r\n");
    gp_text error = gp_text_new(context);
    const char *step_error = NULL;
    bool in_error = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (!step_error && (gp_contains(line, ": error") || gp_contains(line, ": cannot find") ||
                            gp_contains(line, ": undefined reference")))
            step_error = line;
        if (i && (gp_contains(line, "ninja: build stopped") || gp_contains(line, ": *** [") ||
                  gp_contains(line, "Build FAILED."))) {
            step_error = gp_or(step_error, lines.items[i - 1]);
            return gp_trimmed(context, step_error, strlen(step_error));
        }
        gp_strings words = gp_split(context, in_error && *line == ' ' ? line : NULL, GP_SPACE);
        for (size_t w = 0; w < words.count; w++)
            gp_text_join(&error, " ", words.items[w]);
        if (!error.length && gp_starts_with(line, "CMake Error: ")) /* One with no place. */
            gp_text_join(&error, " ", line + strlen("CMake Error: "));
        if (*line != ' ')
            in_error = !error.length && gp_starts_with(line, "CMake Error");
    }
    return error.length ? error.data : "it failed";
}

/* A driver that has hung in one check would hang in the others of this configure too. */
static const char *name_of_hang(gp_context *context, const gp_trial *trial) {
    return gp_format(context, "hang-%s", gp_backend_at(trial->toolkit.backend)->name);
}

static const char *note_hang(gp_context *context, const gp_trial *trial) {
    const gp_backend *backend = gp_backend_at(trial->toolkit.backend);
    const char *failure = gp_format(
        context,
        "the %s driver (%s) hangs, and CMake starts that driver whenever it enables the language. "
        "Restart this machine, or build where no driver is installed, such as in a container "
        "without GPUs",
        backend->title, backend->detector()->driver.file_name);
    gp_memo_keep(context, trial->memo, name_of_hang(context, trial), "", false, failure);
    return failure;
}

static void check_with_cmake(gp_context *context, void *data) {
    trial_job *job = data;
    const gp_cmake_setup *setup = job->trial->setup.cmake;
    save_in_folder(context, job->folder, "CMakeLists.txt", setup->check_project);
    save_in_folder(context, job->folder, job->details->file_name, job->details->source);
    const char *settings =
        save_in_folder(context, job->folder, "settings.cmake", settings_of_check(context, job));
    const char *command[] = {setup->program, "-S", job->folder,     "-B", job->folder, "-C",
                             settings,       "-G", setup->generator};
    /* After this line, CMake 3.24 and later run a program that asks the driver for its GPUs. */
    gp_process_spec spec = {{command, GP_COUNT(command)},
                            .pause_words = " - skipped",
                            .pause_timeout_ms = job->trial->setup.driver_timeout_ms};
    gp_process_result result = gp_tool_run(context, &job->trial->toolkit, spec);
    const char *log = result.output.data, *problem = gp_tool_problem(context, &result);
    if (result.end == GP_PROCESS_TIMED_OUT && gp_process_has_paused(&spec, &result.output)) {
        job->failure = note_hang(context, job->trial);
        return;
    }
    if (!problem)
        return;
    gp_text failure = gp_text_new(context);
    gp_text_format(&failure, "%.400s",
                   gp_contains(log, "CMake Error") ? complaint_in_log(context, log) : problem);
    for (size_t i = 0; i < setup->variables.count; i++)
        if (gp_contains(setup->variables.items[i], "_COMPILER_LAUNCHER="))
            gp_text_format(&failure, " (with %s)", setup->variables.items[i]);
    gp_text_format(&failure, "; see %s",
                   save_in_folder(context, job->trial->memo->folder,
                                  gp_format(context, "%s.log", job->name), log));
    job->failure = failure.data;
}

static const char *run_in_new_folder(gp_context *context, trial_job *job, gp_work *work) {
    const char *parent = job->trial->memo->folder;
    job->folder = gp_folder_create_temporary(context, parent);
    if (!job->folder)
        return gp_format(context, "cannot create a folder for it in %s: %s",
                         gp_or(parent, gp_or(gp_own_variable("TMPDIR"), "the temporary folder")),
                         strerror(errno));
    bool ran = gp_attempt(context, work, job);
    gp_folder_remove(context, job->folder);
    if (!ran)
        gp_fail_again(context);
    return job->failure;
}

typedef struct {
    const char *name, *fingerprint;
} trial_key;

static trial_key key_of_trial(gp_context *context, const gp_trial *trial,
                              const gp_trial_details *details, bool by_cmake) {
    const gp_build_setup *setup = &trial->setup;
    gp_text subject = gp_text_new(context), print = gp_text_new(context);
    gp_record_write(&subject, "compiler", trial->toolkit.compiler);
    gp_record_write(&subject, "arguments", gp_or(trial->toolkit.arguments, ""));
    gp_record_write(&subject, "host", gp_or(setup->host_compiler, ""));
    gp_record_write(&subject, "flags", by_cmake ? "" : gp_or(setup->flags, ""));
    gp_record_write(&subject, "file", details->file_name);
    gp_record_write(&subject, "subject", gp_or(details->subject, ""));
    gp_text_add(&print, details->fingerprint);
    gp_record_write(&print, "settings", by_cmake ? setup->cmake->fingerprint : "");
    return (trial_key){
        gp_format(context, "%s-%s", by_cmake ? "check" : "trial", gp_digest(context, subject.data)),
        print.data};
}

static const char *run_or_recall(gp_context *context, const gp_trial *trial,
                                 const gp_trial_details *details, bool by_cmake) {
    trial_key key = key_of_trial(context, trial, details, by_cmake);
    const char *kept = gp_memo_recall(context, trial->memo, key.name, key.fingerprint);
    if (kept)
        return *kept ? kept : NULL;
    const char *hang =
        by_cmake ? gp_memo_recall(context, trial->memo, name_of_hang(context, trial), "") : NULL;
    if (hang)
        return hang;
    trial_job job = {trial, details, key.name, NULL, NULL};
    const char *failure =
        run_in_new_folder(context, &job, by_cmake ? check_with_cmake : compile_kernel);
    if (failure && !*failure)
        failure = "it failed";
    gp_memo_keep(context, trial->memo, key.name, key.fingerprint, !failure, gp_or(failure, ""));
    return failure;
}

static bool is_checked_by_cmake(const gp_trial *trial) {
    return trial->setup.cmake && trial->setup.cmake->check_project;
}

/* A second source doubles the time of a trial, so it is added only where it can fail. */
static gp_trial_details details_of(gp_context *context, const gp_trial *trial) {
    const gp_builder *builder = gp_builder_of(trial->toolkit.backend);
    gp_trial_details details = builder->describe_trial(context, trial);
    if (gp_trial_has_bad_flag(context, trial))
        details.second_source = builder->pitfalls->second_source;
    return details;
}

const char *gp_trial_compile(gp_context *context, const gp_trial *trial,
                             const gp_trial_details *details) {
    return run_or_recall(context, trial, details, false);
}

const char *gp_trial_kernel(gp_context *context, const gp_trial *trial) {
    gp_trial_details details = details_of(context, trial);
    return run_or_recall(context, trial, &details, false);
}

const char *gp_trial_run(gp_context *context, const gp_trial *trial) {
    gp_trial_details details = details_of(context, trial);
    bool by_cmake = is_checked_by_cmake(trial);
    const char *failure =
        by_cmake && details.second_source ? run_or_recall(context, trial, &details, false) : NULL;
    return failure ? failure : run_or_recall(context, trial, &details, by_cmake);
}

/* A kernel's failure is the compiler's own line, so it tells more than CMake's would. Under
 * Visual Studio, a kernel may fail only because it is compiled outside a build. */
const char *gp_trial_explain(gp_context *context, const gp_trial *trial, const char *failure) {
    const char *label = gp_toolkit_label(context, &trial->toolkit);
    const char *kernel = failure;
    if (is_checked_by_cmake(trial))
        kernel = trial->setup.cmake->is_visual_studio ? NULL : gp_trial_kernel(context, trial);
    return kernel ? gp_format(context, "%s cannot build a trial kernel: %s", label, kernel)
                  : gp_format(context, "CMake cannot enable %s: %s", label, failure);
}

void gp_toolkit_add_fix(gp_context *context, gp_toolkit *toolkit, const char *fix) {
    toolkit->fix = fix;
    if (fix) /* The compiler's words may end with a full stop. */
        toolkit->problem = gp_format(context, "%s%s Fix: %s", toolkit->problem,
                                     gp_ends_with(toolkit->problem, ".") ? "" : ".", fix);
}

bool gp_trial_passed_before(gp_context *context, const gp_trial *trial) {
    gp_trial_details details = details_of(context, trial);
    trial_key key = key_of_trial(context, trial, &details, is_checked_by_cmake(trial));
    return gp_equal(gp_memo_recall(context, trial->memo, key.name, key.fingerprint), "");
}
