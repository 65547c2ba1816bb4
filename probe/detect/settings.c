#include "detect/settings.h"

#include "base/number.h"
#include "os/files.h"
#include "os/system.h"

#include <string.h>

#define DEFAULT_TIMEOUT_MS 60000

typedef struct {
    const char *value, *origin;
} chosen_setting;

static chosen_setting choose_setting(const char *typed, const char *flag, const char *variable) {
    return typed ? (chosen_setting){typed, flag}
                 : (chosen_setting){gp_own_variable(variable), variable};
}

int gp_parse_switch(gp_context *context, const char *text) {
    static const char *const words[] = {"0",   "1",     "off",  "on", "no",
                                        "yes", "false", "true", "n",  "y"};
    const char *word = gp_lower(context, gp_trimmed(context, text, strlen(text)));
    for (size_t i = 0; i < GP_COUNT(words); i++)
        if (gp_equal(word, words[i]))
            return (int)(i % 2);
    return GP_UNKNOWN;
}

static bool read_switch(gp_context *context, chosen_setting setting) {
    int on = setting.value ? gp_parse_switch(context, setting.value) : 0;
    if (on == GP_UNKNOWN)
        gp_fail(context, "%s: '%s' is neither on nor off; use 1 or 0", setting.origin,
                setting.value);
    return on;
}

bool gp_switch_variable(gp_context *context, const char *name) {
    return read_switch(context, choose_setting(NULL, NULL, name));
}

static const char *read_sysroot(gp_context *context, chosen_setting setting) {
    if (!setting.value)
        return "";
    const char *root = gp_path_resolve(context, setting.value);
    if (!root || gp_file_inspect(root).type != GP_FOLDER)
        gp_fail(context, "%s: '%s' is not a folder", setting.origin, setting.value);
    return gp_equal(root, "/") ? "" : root;
}

static const char *read_driver(gp_context *context, chosen_setting setting) {
    if (!setting.value)
        return NULL;
    if (gp_file_inspect(setting.value).type != GP_REGULAR_FILE)
        gp_fail(context, "%s: '%s' is not a file", setting.origin, setting.value);
    return gp_path_absolute(context, setting.value);
}

static int64_t read_timeout(gp_context *context, chosen_setting setting) {
    if (!setting.value)
        return DEFAULT_TIMEOUT_MS;
    int64_t milliseconds = gp_parse_with(gp_read_thousandths, setting.value);
    if (milliseconds <= 0)
        gp_fail(context, "%s: '%s' is not a time in seconds from 0.001, such as 60 or 0.5",
                setting.origin, setting.value);
    return milliseconds;
}

static gp_force read_force(gp_context *context, chosen_setting setting) {
    if (!setting.value)
        return GP_FORCE_NOTHING;
    const char *status = gp_lower(context, setting.value);
    if (!gp_equal(status, "usable") && !gp_equal(status, "no-gpu"))
        gp_fail(context, "%s: '%s' cannot be forced; use usable or no-gpu", setting.origin,
                setting.value);
    return gp_equal(status, "usable") ? GP_FORCE_USABLE : GP_FORCE_NO_GPU;
}

gp_settings gp_settings_read(gp_context *context, const gp_setting_flags *flags) {
    gp_settings settings = {0};
    context->verbose =
        read_switch(context, choose_setting(flags->verbose, "--verbose", "GPUPROBE_VERBOSE"));
    settings.sysroot =
        read_sysroot(context, choose_setting(flags->sysroot, "--sysroot", "GPUPROBE_SYSROOT"));
    settings.driver =
        read_driver(context, choose_setting(flags->driver, "--driver", "GPUPROBE_DRIVER"));
    settings.timeout_ms =
        read_timeout(context, choose_setting(flags->timeout, "--timeout", "GPUPROBE_TIMEOUT"));
    settings.force = read_force(context, choose_setting(flags->force, "--force", "GPUPROBE_FORCE"));
    const char *replay = choose_setting(flags->replay, "--replay", "GPUPROBE_REPLAY").value;
    settings.capture = replay ? gp_capture_read(context, replay) : NULL;
    int64_t captured_timeout =
        gp_parse_decimal(gp_captured(settings.capture, GP_CAPTURED_SYSTEM, "timeout-ms"));
    if (captured_timeout > 0) /* A reason may quote it. */
        settings.timeout_ms = captured_timeout;
    return settings;
}
