#include "detect/needs.h"

#include "base/number.h"
#include "detect/detector.h"

#include <string.h>

static int64_t parse_min_cc(gp_context *context, const char *key, const char *value) {
    const char *text = gp_lower(context, value);
    if (!gp_skip(&text, "sm_"))
        gp_skip(&text, "compute_");
    int64_t capability = gp_parse_with(gp_read_capability, text), number = gp_parse_decimal(text);
    if (number > 0 && number < 1000)
        capability = number < 20 ? number * 10 : number; /* "12" is 12.0, not 1.2. */
    if (capability == GP_UNKNOWN)
        gp_fail(context, "%s: '%s' is not a compute capability, such as 8.0", key, value);
    return capability;
}

static int64_t parse_size(gp_context *context, const char *key, const char *value) {
    static const struct {
        const char *name;
        int64_t bytes;
    } units[] = {{"mb", 1000000}, {"gb", 1000000000}, {"mib", 1 << 20}, {"gib", 1 << 30}};
    const char *text = gp_lower(context, value);
    const char *point = strchr(text, '.');
    int64_t thousandths = gp_read_thousandths(&text);
    /* GB is the number on the box, so a card has it if it rounds to that, as precisely as written.
     */
    int64_t half_a_digit = 500000000;
    for (const char *at = point; at && ++at < text && at - point <= 3;)
        half_a_digit /= 10;
    text += strspn(text, " ");
    if (thousandths > 0 && gp_equal(text, "gb"))
        return thousandths * 1000000 - half_a_digit;
    for (size_t i = 0; thousandths != GP_UNKNOWN && i < GP_COUNT(units); i++)
        if (gp_equal(text, units[i].name))
            return thousandths / 1000 * units[i].bytes + thousandths % 1000 * units[i].bytes / 1000;
    gp_fail(context, "%s: '%s' is not a size in MB, GB, MiB or GiB, such as 8GB", key, value);
}

static int64_t parse_count(gp_context *context, const char *key, const char *value) {
    int64_t count = gp_parse_decimal(value);
    if (count < 1 || count > GP_MAX_DEVICES)
        gp_fail(context, "%s: '%s' is not a count from 1 to %d", key, value, GP_MAX_DEVICES);
    return count;
}

int64_t gp_version_parse(gp_context *context, const char *key, const char *value) {
    int64_t version = gp_parse_with(gp_read_version, value);
    if (version == GP_UNKNOWN)
        gp_fail(context, "%s: '%s' is not a version, such as 12.4", key, value);
    return version;
}

static void raise_need(int64_t *need, int64_t value) {
    if (value > *need)
        *need = value;
}

void gp_needs_merge(gp_needs *needs, const gp_needs *more) {
    raise_need(&needs->min_cc, more->min_cc);
    if (more->min_memory > needs->min_memory)
        needs->memory_as_typed = more->memory_as_typed;
    raise_need(&needs->min_memory, more->min_memory);
    raise_need(&needs->min_devices, more->min_devices);
    raise_need(&needs->min_driver, more->min_driver);
}

void gp_needs_check(gp_context *context, const gp_needs *needs) {
    const gp_backend *backend = gp_backend_at(needs->backend);
    if ((needs->min_cc || needs->min_driver) && !backend->detector()->has_capabilities)
        gp_fail(context, "%s means nothing for the back end %s",
                needs->min_cc ? "min-cc (MIN_CC)" : "min-driver (MIN_DRIVER)", backend->name);
}

bool gp_needs_raise(gp_context *context, gp_needs *needs, const char *key, const char *value) {
    const struct {
        const char *key;
        int64_t *need;
        int64_t (*parse)(gp_context *, const char *, const char *);
    } all[] = {{"min-cc", &needs->min_cc, parse_min_cc},
               {"min-memory", &needs->min_memory, parse_size},
               {"min-devices", &needs->min_devices, parse_count},
               {"min-driver", &needs->min_driver, gp_version_parse}};
    value = gp_trimmed(context, value, strlen(value));
    if (gp_equal(key, "backend")) {
        needs->backend = gp_backend_parse(context, key, value);
        return true;
    }
    for (size_t i = 0; i < GP_COUNT(all); i++) {
        if (!gp_equal(key, all[i].key))
            continue;
        int64_t memory = needs->min_memory;
        raise_need(all[i].need, all[i].parse(context, key, value));
        if (needs->min_memory != memory)
            needs->memory_as_typed = value;
        return true;
    }
    return false;
}

/* An unknown figure meets no need, unless the user has vouched for the machine. */
static bool figure_meets(const gp_verdict *verdict, int64_t figure, int64_t need) {
    return !need || figure >= need || (figure == GP_UNKNOWN && verdict->forced);
}

bool gp_device_meets(const gp_report *report, const gp_device *device, const gp_needs *needs) {
    const gp_verdict *verdict = &report->verdicts[needs->backend];
    return device->uses[needs->backend].usable &&
           figure_meets(verdict, device->capability, needs->min_cc) &&
           figure_meets(verdict, device->total_memory, needs->min_memory);
}

static const char *describe_shortfall(gp_context *context, const gp_report *report,
                                      const gp_needs *needs, size_t fitting) {
    gp_text text = gp_text_new(context), wanted = gp_text_new(context);
    if (needs->min_cc)
        gp_text_format(&wanted, "compute capability %s",
                       gp_capability_text(context, needs->min_cc));
    if (needs->min_memory)
        gp_text_join(&wanted, " and ",
                     gp_or(needs->memory_as_typed, gp_size_text(context, needs->min_memory)));
    if (needs->min_devices > 1)
        gp_text_format(&text, "needs %" PRId64 " GPUs", needs->min_devices);
    else
        gp_text_add(&text, "needs a GPU");
    if (wanted.length)
        gp_text_format(&text, " with at least %s", wanted.data);
    if (fitting)
        gp_text_format(&text, ", and only %zu will do", fitting);
    for (size_t i = 0; i < report->devices.count; i++) {
        const gp_device *device = &report->devices.items[i];
        if (!device->uses[needs->backend].usable || gp_device_meets(report, device, needs))
            continue;
        gp_text_format(&text, "; found %s", gp_device_label(context, device));
        if (needs->min_memory)
            gp_text_format(&text, " with %s",
                           device->total_memory == GP_UNKNOWN
                               ? "an unknown amount of memory"
                               : gp_size_text(context, device->total_memory));
        break;
    }
    return text.data;
}

const char *gp_needs_unmet(gp_context *context, const gp_report *report, const gp_needs *needs) {
    const gp_verdict *verdict = &report->verdicts[needs->backend];
    const char *title = gp_backend_at(needs->backend)->title;
    if (verdict->status != GP_USABLE)
        return gp_verdict_explain(context, verdict);
    if (!figure_meets(verdict, verdict->driver_version, needs->min_driver))
        return gp_format(context, "needs a driver for %s %s, and this one is for %s %s", title,
                         gp_version_text(context, needs->min_driver), title,
                         verdict->driver_version == GP_UNKNOWN
                             ? "of an unknown version"
                             : gp_version_text(context, verdict->driver_version));
    if (!gp_report_usable_count(
            report, needs->backend)) /* Forced, with nothing known to hold against it. */
        return NULL;
    size_t fitting = 0;
    for (size_t i = 0; i < report->devices.count; i++)
        fitting += gp_device_meets(report, &report->devices.items[i], needs);
    if (fitting && (int64_t)fitting >= needs->min_devices)
        return NULL;
    return describe_shortfall(context, report, needs, fitting);
}
