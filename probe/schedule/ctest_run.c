/* What the user asked of CTest: its command line, and the GPUs in a resource file. */
#include "schedule/schedule.h"

#include "base/json.h"
#include "base/number.h"

/* The pattern of a single -R, unless another option might bring in other tests. */
static const char *selection_in(gp_strings words) {
    static const char *const others[] = {"-R", "-U", "-I", "--tests-", "--union", "--rerun-failed"};
    const char *selection = NULL;
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        if (!selection && i + 1 < words.count &&
            (gp_equal(word, "-R") || gp_equal(word, "--tests-regex"))) {
            selection = words.items[++i];
            continue;
        }
        if (gp_equal(word, "--")) /* The rest is for the tests. */
            break;
        for (size_t other = 0; other < GP_COUNT(others); other++)
            if (gp_starts_with(word, others[other]))
                return NULL;
    }
    return selection && *selection ? selection : NULL;
}

gp_ctest_options gp_ctest_options_read(gp_context *context, gp_strings words) {
    gp_ctest_options options = {.hidden = !words.count};
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i], *lower = gp_lower(context, word);
        if (gp_starts_with(word, "--preset") || gp_starts_with(word, "-S") ||
            gp_starts_with(word, "--script"))
            options.hidden = true;
        /* A test's name may be mistaken for these, which costs only some speed. */
        if (gp_contains(lower, "memcheck") || gp_contains(lower, "memorycheck") ||
            gp_equal(lower, "all") || gp_equal(lower, "-tall") || gp_ends_with(lower, "=all"))
            options.checks_memory = true;
        if (gp_equal(word, "--resource-spec-file") && i + 1 < words.count)
            options.resource_file = words.items[++i];
        else if (gp_skip(&word, "--resource-spec-file="))
            options.resource_file = word;
    }
    options.selection = options.hidden ? NULL : selection_in(words);
    return options;
}

typedef struct {
    gp_json json;
    gp_users_gpus gpus;
} resource_reader;

static void enter_member(gp_json *json, const char *wanted) {
    gp_json_enter(json, '{');
    for (const char *key; (key = gp_json_next_key(json)); gp_json_skip(json))
        if (gp_equal(key, wanted))
            return;
    gp_json_fail(json, wanted);
}

static void read_users_gpu(gp_json *json, gp_users_gpus *gpus) {
    int64_t index = GP_UNKNOWN, slots = 1;
    gp_json_enter(json, '{');
    for (const char *key; (key = gp_json_next_key(json));) {
        if (gp_equal(key, "id"))
            index = gp_parse_decimal(gp_json_string(json));
        else if (gp_equal(key, "slots"))
            slots = gp_json_count(json);
        else
            gp_json_skip(json);
    }
    if (index == GP_UNKNOWN)
        gp_json_fail(json, "the index of a GPU");
    bool alike = slots > 0 && slots <= INT32_MAX && (!gpus->ids.count || gpus->slots == slots);
    gpus->slots = alike ? slots : 0;
    gp_strings_add(json->context, &gpus->ids, gp_format(json->context, "%" PRId64, index));
}

static void read_users_gpus(gp_context *context, void *data) {
    resource_reader *reader = data;
    gp_json *json = &reader->json;
    enter_member(json, "local");
    gp_json_enter(json, '[');
    if (!gp_json_next_item(json))
        gp_fail(context, "no machine is described");
    enter_member(json, GP_USERS_RESOURCE);
    gp_json_enter(json, '[');
    while (gp_json_next_item(json))
        read_users_gpu(json, &reader->gpus);
}

gp_users_gpus gp_users_gpus_parse(const gp_text *resource_file) {
    resource_reader reader = {.json = gp_json_open(resource_file)};
    gp_users_gpus none = {.slots = 0};
    return gp_attempt(resource_file->context, read_users_gpus, &reader) ? reader.gpus : none;
}
