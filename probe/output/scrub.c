#include "output/scrub.h"

#include "detect/system_files.h"

#include <string.h>

#define UUID_CHARACTERS GP_DIGITS "abcdefABCDEF-"
#define LETTERS_AND_DIGITS GP_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
/* A shorter name counts only as a word of its own, since it may be a part of any other. */
enum { SHORTEST_WHOLE_UUID = 16, SHORTEST_TELLING_NAME = 5 };

static void add_personal_name(gp_scrubber *scrubber, const char *name, const char *stand_in) {
    /* They name nobody, and a verdict may go by a path that has them. */
    static const char common[] =
        " amd compat cuda intel lib linux local localhost nvidia rocm root "
        "stubs tegra user ";
    if (name && *name && !gp_contains(common, gp_format(scrubber->context, " %s ", name)))
        GP_APPEND(scrubber->context, &scrubber->names, ((gp_record){name, stand_in}));
}

gp_scrubber gp_scrubber_new(gp_context *context, const gp_settings *settings, bool for_shell) {
    static const char *const users[] = {"USER", "LOGNAME", "SUDO_USER", "USERNAME"};
    gp_settings of_system = *settings;
    of_system.capture = NULL;
    const char *hosts[] = {gp_system_text(context, &of_system, "/proc/sys/kernel/hostname"),
                           gp_variable("HOSTNAME"), gp_variable("COMPUTERNAME")};
    char *home = gp_format(context, "%s", gp_or(gp_variable("HOME"), ""));
    for (size_t end = strlen(home); end && home[end - 1] == '/'; end--)
        home[end - 1] = '\0';
    gp_scrubber scrubber = {context, for_shell ? "" : settings->sysroot, home,
                            .home_stand_in = for_shell ? "$HOME" : "/home/user"};
    for (size_t i = 0; i < GP_COUNT(users); i++)
        add_personal_name(&scrubber, gp_variable(users[i]),
                          for_shell ? gp_format(context, "${%s}", users[i]) : "user");
    add_personal_name(&scrubber, gp_path_name(home), for_shell ? "${HOME##*/}" : "user");
    for (size_t i = 0; i < GP_COUNT(hosts); i++) {
        const char *host = gp_or(hosts[i], "");
        add_personal_name(&scrubber, host, for_shell ? "$(hostname)" : "host");
        add_personal_name(&scrubber, gp_copy(context, host, strcspn(host, ".")),
                          for_shell ? "$(hostname -s)" : "host");
    }
    return scrubber;
}

/* The digits and hyphens after "GPU-" or "MIG-", or NULL. */
static const char *uuid_at(gp_context *context, const char *at) {
    bool starts = (gp_skip(&at, "GPU-") || gp_skip(&at, "MIG-")) && strspn(at, UUID_CHARACTERS);
    return starts ? gp_copy(context, at, strspn(at, UUID_CHARACTERS)) : NULL;
}

/* The GPU's number, lowest digit first, so that the start of a UUID still tells GPUs apart. */
static void add_made_up_uuid(gp_text *out, gp_strings *known, const char *uuid) {
    size_t number = 0;
    while (number < known->count && !gp_starts_with(known->items[number], uuid))
        number++;
    if (number == known->count)
        gp_strings_add(out->context, known, uuid);
    for (number++; *uuid; uuid++) {
        gp_text_format(out, *uuid == '-' ? "-" : "%zx", number % 16);
        number /= *uuid == '-' ? 1 : 16;
    }
}

static const char *without_uuids(gp_context *context, gp_strings *known, const char *at) {
    gp_text out = gp_text_new(context);
    while (*at) {
        const char *uuid = uuid_at(context, at);
        size_t kept = uuid ? strlen("GPU-") : 1;
        gp_text_bytes(&out, at, kept);
        at += kept + strlen(gp_or(uuid, ""));
        if (uuid)
            add_made_up_uuid(&out, known, uuid);
    }
    return out.data;
}

/* The whole ones come first, so that a list which has only their starts can be matched to them. */
static void note_whole_uuids(gp_scrubber *scrubber, const char *at) {
    for (; at && *at; at++) {
        const char *uuid = uuid_at(scrubber->context, at);
        if (uuid && strlen(uuid) >= SHORTEST_WHOLE_UUID)
            gp_strings_add_new(scrubber->context, &scrubber->uuids, uuid);
    }
}

static bool is_letter_or_digit(char character) {
    return character && strchr(LETTERS_AND_DIGITS, character);
}

static bool skip_folder(const char **at, const char *folder) {
    if (!*folder || !gp_starts_with(*at, folder))
        return false;
    char next = (*at)[strlen(folder)];
    return !is_letter_or_digit(next) && next != '_' && next != '-' && gp_skip(at, folder);
}

/* Returns the stand-in for the longest name that comes next, and moves past that; or NULL. */
static const char *skip_name(const gp_scrubber *scrubber, const char **at, bool starts_word) {
    gp_record best = {"", NULL};
    for (size_t i = 0; i < scrubber->names.count; i++) {
        gp_record name = scrubber->names.items[i];
        size_t length = strlen(name.key);
        if (length > strlen(best.key) && gp_starts_with(*at, name.key) &&
            (length >= SHORTEST_TELLING_NAME ||
             (starts_word && !is_letter_or_digit((*at)[length]))))
            best = name;
    }
    *at += strlen(best.key);
    return best.value;
}

/* What stands in for the start of a path, which the cursor then follows; or NULL. */
static const char *skip_private_start(const gp_scrubber *scrubber, const char **at) {
    if (skip_folder(at, scrubber->sysroot))
        return "";
    if (gp_starts_with(*at, "/usr/lib")) { /* The verdict goes by such paths. */
        const char *path = gp_copy(scrubber->context, *at, strcspn(*at, GP_SPACE ":"));
        *at += strlen(path);
        return path;
    }
    return skip_folder(at, scrubber->home) ? scrubber->home_stand_in : NULL;
}

/* A folder of /home is someone's name, whether or not it is this user's. */
static const char *skip_any_home(const gp_scrubber *scrubber, const char **at) {
    if (!gp_skip(at, "/home/"))
        return NULL;
    const char *name = *at;
    *at += strcspn(*at, GP_SPACE "/:\")");
    const char *stand_in = skip_name(scrubber, &name, true);
    return gp_format(scrubber->context, "/home/%s", stand_in && name == *at ? stand_in : "user");
}

/* A name is replaced only in a path or an address. Elsewhere it may be a word that the verdict
 * depends on, such as a part of a GPU's name. */
static const char *without_names(const gp_scrubber *scrubber, const char *text) {
    gp_text out = gp_text_new(scrubber->context);
    bool in_path = false;
    for (const char *at = text; *at;) {
        const char *before = at == text ? " " : at - 1, *stand_in = NULL;
        bool starts_word = !is_letter_or_digit(*before);
        size_t word = strchr(GP_SPACE "(", *before) ? strcspn(at, GP_SPACE "()") : 0;
        bool has_slash = memchr(at, '/', word) || memchr(at, '\\', word);
        in_path = (in_path && *before != '\n') || has_slash;
        if (!has_slash && memchr(at, '@', word)) { /* Who built a kernel module, and where. */
            at += word;
            stand_in = "user@host";
        }
        if (!stand_in && starts_word)
            stand_in = skip_private_start(scrubber, &at);
        if (!stand_in)
            stand_in = skip_any_home(scrubber, &at);
        if (!stand_in && in_path)
            stand_in = skip_name(scrubber, &at, starts_word);
        if (stand_in)
            gp_text_add(&out, stand_in);
        else
            gp_text_char(&out, *at++);
        if (gp_equal(stand_in, "")) /* What follows the sysroot is a path of its own. */
            text = at;
    }
    return out.data;
}

static void scrub_text(gp_scrubber *scrubber, const char **text) {
    if (*text)
        *text = without_names(scrubber, without_uuids(scrubber->context, &scrubber->uuids, *text));
}

static void scrub_texts(gp_scrubber *scrubber, gp_strings texts) {
    for (size_t i = 0; i < texts.count; i++)
        scrub_text(scrubber, &texts.items[i]);
}

/* Many systems name a group after a user. It follows the label, as a word of its own. */
static const char *without_own_group(const gp_scrubber *scrubber, const char *text,
                                     const char *label) {
    const char *group = text ? strstr(text, label) : NULL;
    if (!gp_skip(&group, label))
        return text;
    const char *rest = group, *stand_in = skip_name(scrubber, &rest, true);
    return stand_in
               ? gp_format(scrubber->context, "%.*s%s%s", (int)(group - text), text, stand_in, rest)
               : text;
}

void gp_scrub_capture(gp_scrubber *scrubber, gp_capture *capture) {
    for (size_t i = 0; i < capture->count; i++)
        note_whole_uuids(scrubber, capture->items[i].value);
    for (size_t i = 0; i < capture->count; i++) {
        gp_capture_entry *entry = &capture->items[i];
        scrub_text(scrubber, &entry->value);
        if (entry->kind == GP_CAPTURED_NODE)
            entry->value = without_own_group(scrubber, entry->value, " closed ");
    }
}

/* These may quote a verdict about a closed node. */
static void scrub_advice(gp_scrubber *scrubber, const char **text) {
    static const char *const labels[] = {"(group ", "-aG ", "--group-add "};
    for (size_t i = 0; i < GP_COUNT(labels); i++)
        *text = without_own_group(scrubber, *text, labels[i]);
    scrub_text(scrubber, text);
}

static void scrub_finding(gp_scrubber *scrubber, gp_finding *finding) {
    for (size_t i = 0; i < finding->troubles.count; i++) {
        scrub_advice(scrubber, &finding->troubles.items[i].problem);
        scrub_advice(scrubber, &finding->troubles.items[i].step);
    }
    for (size_t i = 0; i < finding->toolkits.count; i++) {
        gp_decision *decision = &finding->toolkits.items[i];
        scrub_text(scrubber, &decision->toolkit.compiler);
        scrub_text(scrubber, &decision->toolkit.home);
        scrub_text(scrubber, &decision->toolkit.origin);
        scrub_text(scrubber, &decision->toolkit.host_notice);
        scrub_text(scrubber, &decision->plan.reason);
    }
}

void gp_scrub_diagnosis(gp_scrubber *scrubber, gp_diagnosis *diagnosis) {
    gp_devices *devices = &diagnosis->machine.devices;
    for (size_t i = 0; i < devices->count; i++)
        note_whole_uuids(scrubber, devices->items[i].uuid);
    for (size_t i = 0; i < devices->count; i++)
        scrub_text(scrubber, &devices->items[i].uuid);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        gp_verdict *verdict = &diagnosis->machine.verdicts[id];
        scrub_advice(scrubber, &verdict->reason);
        scrub_advice(scrubber, &verdict->fix);
        scrub_text(scrubber, &verdict->driver_path);
    }
    for (size_t i = 0; i < diagnosis->findings.count; i++)
        scrub_finding(scrubber, &diagnosis->findings.items[i]);
    for (size_t i = 0; i < diagnosis->frameworks.count; i++) {
        scrub_advice(scrubber, &diagnosis->frameworks.items[i].reason);
        scrub_advice(scrubber, &diagnosis->frameworks.items[i].fix);
    }
    scrub_text(scrubber, &diagnosis->python);
    scrub_texts(scrubber, diagnosis->notes);
    scrub_advice(scrubber, &diagnosis->conclusion);
    scrub_advice(scrubber, &diagnosis->next_step);
}
