/* Has `gpuprobe inspect` judge what a command wrote, and tells the outcome in a few lines. */
#include "cli/env.h"

#include "base/json.h"
#include "os/process.h"

enum {
    MOST_FILES = 2000, /* Their paths must fit on a command line. */
    MOST_FAILURES = 10,
    READING_MS = 30000
};

typedef struct {
    const char *path, *verdict, *reason, *fix;
} judged_file;

typedef struct {
    judged_file *items;
    size_t count;
    gp_text json;
    const char *problem; /* Why some files, or all, were not judged; else NULL. */
} judged_files;

static judged_file read_judged_file(gp_json *json) {
    judged_file file = {0};
    gp_json_enter(json, '{');
    for (const char *key; (key = gp_json_next_key(json));) {
        if (gp_equal(key, "path"))
            file.path = gp_json_string(json);
        else if (gp_equal(key, "verdict"))
            file.verdict = gp_json_string(json);
        else if (gp_equal(key, "reason"))
            file.reason = gp_json_string(json);
        else if (gp_equal(key, "fix"))
            file.fix = gp_json_string(json);
        else
            gp_json_skip(json);
    }
    return file;
}

static void read_judged_files(gp_context *context, void *data) {
    judged_files *files = data;
    gp_json json = gp_json_open(&files->json);
    gp_json_enter(&json, '{');
    gp_json_next_key(&json);
    gp_json_enter(&json, '[');
    while (gp_json_next_item(&json))
        GP_APPEND(context, files, read_judged_file(&json));
}

static judged_files judge_files(gp_invocation *call, const char *inspector, gp_strings paths,
                                const char *build_for) {
    gp_context *context = call->context;
    const gp_setting_flags *flags = &call->options.settings;
    const char *options[][2] = {{"--build-for", build_for},    {"--sysroot", flags->sysroot},
                                {"--replay", flags->replay},   {"--driver", flags->driver},
                                {"--timeout", flags->timeout}, {"--force", flags->force}};
    gp_process_request request = {.timeout_ms = READING_MS + call->settings.timeout_ms};
    judged_files files = {0};
    if (!paths.count)
        return files;
    gp_strings_add(context, &request.command, inspector);
    gp_strings_add(context, &request.command, "--json");
    for (size_t i = 0; i < GP_COUNT(options); i++)
        if (options[i][1])
            gp_strings_add(context, &request.command,
                           gp_format(context, "%s=%s", options[i][0], options[i][1]));
    gp_strings_add(context, &request.command, "--");
    if (paths.count > MOST_FILES) {
        files.problem = gp_format(context, "only %d of %zu were read", MOST_FILES, paths.count);
        paths.count = MOST_FILES;
    }
    gp_strings_extend(context, &request.command, paths);
    gp_process_result result = gp_process_run(context, &request);
    files.json = result.output;
    const char *complaint = gp_or(result.complaint, "");
    gp_skip(&complaint, "gpuprobe: ");
    if (!gp_attempt(context, read_judged_files, &files) || result.code == GP_EXIT_BAD_INPUT)
        files.problem = *complaint ? complaint : GP_INSPECTOR " did not finish";
    return files;
}

static judged_files with_verdict(gp_context *context, const judged_files *all,
                                 const char *verdict) {
    judged_files some = {0};
    for (size_t i = 0; i < all->count; i++)
        if (gp_equal(gp_or(all->items[i].verdict, ""), verdict))
            GP_APPEND(context, &some, all->items[i]);
    return some;
}

static const char *first_and_count(gp_context *context, const judged_files *files) {
    if (files->count == 1)
        return files->items->path;
    return gp_format(context, "%s and %zu more", files->items->path, files->count - 1);
}

static void tell_of_judged_files(gp_invocation *call, const judged_files *all,
                                 const char *build_for) {
    gp_context *context = call->context;
    judged_files fail = with_verdict(context, all, "fails"),
                 run = with_verdict(context, all, "runs");
    judged_files partly = with_verdict(context, all, "partly");
    const char *where =
        gp_equal(build_for, "native") ? "here" : gp_format(context, "on the GPUs of %s", build_for);
    for (size_t i = 0; i < fail.count && i < MOST_FAILURES; i++)
        gp_tell(call, gp_format(context, "%s: fails: %s. Fix: %s", fail.items[i].path,
                                gp_or(fail.items[i].reason, ""), gp_or(fail.items[i].fix, "")));
    if (fail.count > MOST_FAILURES)
        gp_tell(call, gp_format(context, "%zu more files fail; gpuprobe inspect lists them all",
                                fail.count - MOST_FAILURES));
    if (partly.count)
        gp_tell(call, gp_format(context, "only a part of the GPU code in %s runs %s. In %s, %s",
                                first_and_count(context, &partly), where, partly.items->path,
                                gp_or(partly.items->reason, "")));
    if (run.count)
        gp_tell(call, gp_format(context, "the GPU code in %s runs %s",
                                first_and_count(context, &run), where));
    if (all->count && !fail.count && !partly.count && !run.count)
        gp_tell(call, gp_format(context, "the GPU code in %s was not judged, as no GPU is usable",
                                first_and_count(context, all)));
}

void gp_tell_verdict(gp_invocation *call, const gp_written *written, const char *build_for) {
    gp_context *context = call->context;
    const gp_strings *products = &written->products;
    const char *inspector = gp_program_beside_us(context, GP_INSPECTOR);
    judged_files files = {0};
    if (inspector)
        files = judge_files(call, inspector, *products, build_for);
    else if (products->count || written->objects.count)
        gp_tell(call, "what the command wrote was not checked, since that takes " GP_INSPECTOR
                      ", which only an installed GpuProbe has");
    /* An object may be meant for other GPUs alone, so it counts only if nothing linked has code. */
    if (inspector && !files.count && !files.problem)
        files = judge_files(call, inspector, written->objects, build_for);
    tell_of_judged_files(call, &files, build_for);

    const char *problem =
        written->is_incomplete ? "the search for them stopped after a second" : files.problem;
    if (problem)
        gp_tell(call, gp_format(context,
                                "not all new files were checked: %s. Run gpuprobe inspect on what "
                                "was built",
                                problem));
    else if (inspector && products->count && !files.count)
        gp_tell(call, gp_format(context,
                                "warning: there is no GPU code in the programs and libraries that "
                                "the command wrote, such as %s. The project may need an option "
                                "that turns its GPU code on",
                                products->items[0]));
}
