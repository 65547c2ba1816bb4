/* Which of this machine's GPUs serve a test, and how a process is shown only those. */
#include "schedule/schedule.h"

#include "base/number.h"
#include "detect/detector.h"
#include "plan/plan.h"

#include <string.h>

gp_devices gp_listed_gpus(gp_context *context, const gp_report *report, gp_backend_id id) {
    gp_devices listed = {0};
    for (size_t i = 0; i < report->devices.count; i++) {
        int64_t index = report->devices.items[i].uses[id].index;
        while ((int64_t)listed.count <= index) {
            gp_device gap = gp_device_new();
            gap.uses[id].name = gap.uses[id].name_in_any_order =
                gp_format(context, "%zu", listed.count);
            GP_APPEND(context, &listed, gap);
        }
        if (index >= 0 && listed.items)
            listed.items[index] = report->devices.items[i];
    }
    return listed;
}

const char *gp_list_variable(gp_backend_id id) {
    return gp_backend_at(id)->detector()->list_variables[0];
}

static const char *value_given_to(const char *variable, const char *setting) {
    return variable && gp_skip(&setting, variable) && gp_skip(&setting, "=") ? setting : NULL;
}

const char *gp_list_set_by(const char *setting, gp_backend_id id) {
    const gp_detector *detector = gp_backend_at(id)->detector();
    const char *value = value_given_to(detector->filter_variable, setting);
    for (const char *const *variable = detector->list_variables; *variable && !value; variable++)
        value = value_given_to(*variable, setting);
    return value;
}

bool gp_script_sets_list(gp_context *context, const char *script, gp_backend_id id) {
    gp_strings words = gp_split(context, script, GP_SPACE "&|(");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *value = gp_list_set_by(word, id);
        if (value && !gp_contains(value, gp_copy(context, word, strcspn(word, "="))))
            return true;
    }
    return false;
}

bool gp_sets_device_order(gp_context *context, gp_strings words, gp_backend_id id) {
    const char *variable = gp_backend_at(id)->detector()->order_variable;
    for (size_t i = 0; i < words.count && variable; i++)
        if (gp_contains(words.items[i], gp_format(context, "%s=", variable)))
            return true;
    return false;
}

bool gp_gpu_set_has(const char *set, size_t index) {
    return index < strlen(set) && set[index] == '1';
}

int64_t gp_gpu_set_count(const char *set) {
    int64_t count = 0;
    for (; *set; set++)
        count += *set == '1';
    return count;
}

gp_test_needs gp_test_needs_parse(gp_context *context, const char *request,
                                  gp_backend_id unless_named) {
    gp_test_needs test = {0};
    int64_t toolkit_version = 0;
    gp_needs own = {.backend = unless_named};
    gp_archs built = {0};
    gp_strings lines = gp_split(context, request, "\r\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *sign = strchr(line, '=');
        if (!sign || !gp_skip(&line, "--"))
            gp_fail(context, "'%s' is not a need of a test", lines.items[i]);
        const char *key = gp_copy(context, line, (size_t)(sign - line)), *value = sign + 1;
        if (gp_equal(key, "component"))
            test.component = gp_component_parse(context, value, unless_named);
        else if (gp_equal(key, "runs"))
            built = gp_archs_parse(context, value);
        else if (gp_equal(key, "toolkit-version"))
            toolkit_version = gp_version_parse(context, key, value);
        else if (gp_equal(key, "driver-root"))
            test.driver_root = value;
        else if (gp_equal(key, "cmake-setting"))
            gp_strings_add(context, &test.cmake_settings, value);
        else if (!gp_needs_raise(context, &own, key, value))
            gp_fail(context, "'%s' is not a need of a test", lines.items[i]);
    }
    test.component.architectures = built;
    test.component.built_by = toolkit_version;
    test.component.needs.backend = own.backend;
    gp_needs_merge(&test.component.needs, &own);
    /* Even with an unknown list, the test needs a driver of the toolkit's major version. */
    gp_needs driver = {.min_driver = toolkit_version / 1000 * 1000};
    if (gp_backend_at(test.component.needs.backend)->detector()->has_capabilities)
        gp_needs_merge(&test.component.needs, &driver);
    gp_needs_check(context, &test.component.needs);
    return test;
}

const char *gp_resource_type(gp_context *context, const gp_device *device, gp_backend_id backend) {
    const char *chip =
        device->capability != GP_UNKNOWN && gp_backend_at(backend)->detector()->has_capabilities
            ? gp_format(context, "cc%" PRId64, device->capability)
            : gp_format(context, "%s_%s", gp_backend_at(backend)->name,
                        gp_digest(context, gp_or(device->architecture, "")));
    return gp_format(context, GP_OWN_RESOURCE "%s_%" PRId64 "%s", chip,
                     device->total_memory < 0 ? 0 : device->total_memory,
                     gp_equal(device->compute_mode, GP_EXCLUSIVE_PROCESS) ? "_exclusive" : "");
}

const char *gp_pool_head(gp_context *context, const char *type, gp_backend_id backend) {
    return gp_format(context, "%s@%s", type, gp_backend_at(backend)->name);
}

static const char *fitting_gpus(gp_context *context, const gp_component *test,
                                const gp_report *report, const gp_strings *allowed_or_null) {
    gp_text set = gp_text_new(context);
    for (size_t i = 0; i < report->devices.count && test->kind != GP_USES_VENDOR; i++) {
        const gp_device *device = &report->devices.items[i];
        int64_t index = device->uses[test->needs.backend].index;
        if (index == GP_UNKNOWN || !gp_component_fits_device(test, report, device))
            continue;
        if (allowed_or_null &&
            !gp_strings_have(allowed_or_null, gp_format(context, "%" PRId64, index)))
            continue;
        while ((int64_t)set.length <= index)
            gp_text_char(&set, '0');
        set.data[index] = '1';
    }
    return set.data;
}

gp_test_fit gp_examine_needs(gp_context *context, const gp_test_needs *needs,
                             const gp_report *report, const gp_users_gpus *users) {
    gp_component test = needs->component;
    gp_test_fit fit = {gp_component_lacks_gpus(context, &test, report), ""};
    if (!fit.skip)
        fit.fitting = fitting_gpus(context, &test, report, NULL);
    if (*fit.fitting && users->ids.count) {
        int64_t wanted = test.needs.min_devices ? test.needs.min_devices : 1;
        fit.fitting = fitting_gpus(context, &test, report, &users->ids);
        if (gp_gpu_set_count(fit.fitting) < wanted)
            fit.skip = gp_format(context,
                                 "needs %" PRId64 " GPU%s, and only %" PRId64
                                 " in the resource file will do",
                                 wanted, wanted == 1 ? "" : "s", gp_gpu_set_count(fit.fitting));
    }
    return fit;
}
