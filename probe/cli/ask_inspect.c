#include "cli/ask_inspect.h"

#include "base/json.h"
#include "os/process.h"

enum {
    MOST_PATHS = 2000, /* They must fit on a command line. */
    INSPECTING_MS = 30000
};

static const char *read_inspected_list(gp_json *json) {
    gp_text list = gp_text_new(json->context);
    gp_json_enter(json, '[');
    while (gp_json_next_item(json))
        gp_text_join(&list, ";", gp_or(gp_json_string(json), ""));
    return list.data;
}

static gp_judged_file read_inspected_file(gp_json *json) {
    gp_judged_file file = {0};
    gp_json_enter(json, '{');
    for (const char *key; (key = gp_json_next_key(json));) {
        if (gp_equal(key, "path"))
            file.path = gp_json_string(json);
        else if (gp_equal(key, "architectures"))
            file.architectures = read_inspected_list(json);
        else if (gp_equal(key, "min_driver"))
            file.min_driver = gp_json_string(json);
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

static void read_inspected_files(gp_context *context, void *data) {
    gp_judged_files *files = data;
    gp_json json = gp_json_open(&files->json);
    gp_json_enter(&json, '{');
    gp_json_next_key(&json);
    gp_json_enter(&json, '[');
    while (gp_json_next_item(&json))
        GP_APPEND(context, files, read_inspected_file(&json));
}

gp_judged_files gp_ask_inspect(gp_invocation *call, const char *inspector, gp_strings paths,
                               const char *build_for) {
    gp_context *context = call->context;
    const gp_setting_flags *flags = &call->options.settings;
    const char *options[][2] = {{"--build-for", build_for},    {"--sysroot", flags->sysroot},
                                {"--replay", flags->replay},   {"--driver", flags->driver},
                                {"--timeout", flags->timeout}, {"--force", flags->force}};
    gp_process_spec spec = {.timeout_ms = INSPECTING_MS + call->settings.timeout_ms};
    gp_judged_files files = {0};
    if (!paths.count)
        return files;
    gp_strings_add(context, &spec.command, inspector);
    gp_strings_add(context, &spec.command, "--json");
    for (size_t i = 0; i < GP_COUNT(options); i++)
        if (options[i][1])
            gp_strings_add(context, &spec.command,
                           gp_format(context, "%s=%s", options[i][0], options[i][1]));
    gp_strings_add(context, &spec.command, "--");
    if (paths.count > MOST_PATHS) {
        files.problem = gp_format(context, "only %d of %zu were read", MOST_PATHS, paths.count);
        paths.count = MOST_PATHS;
    }
    gp_strings_extend(context, &spec.command, paths);
    gp_process_result result = gp_process_run(context, &spec);
    files.json = result.output;
    const char *complaint = gp_or(result.complaint, "");
    gp_skip(&complaint, "gpuprobe: ");
    if (!gp_attempt(context, read_inspected_files, &files) || result.code == GP_EXIT_BAD_INPUT)
        files.problem = *complaint ? complaint : GP_INSPECTOR " did not finish";
    return files;
}
