/* The journal of a CTest run, in records. The program writes:
 *
 *   machine BACKEND                      starts its list of GPUs afresh
 *   gpu TYPE NAME ANY-ORDER-NAME SHARED  the next index; the type is "-" if it is not usable
 *   needs ID GPUS PERCENT SET BACKEND
 *   users-file                           the command line names a resource file, or may hide one
 *   users-gpus SET SLOTS                 tests can book the GPUs of the user's file
 *   variable-was FILE                    CTEST_RESOURCE_SPEC_FILE, if that is the file examined
 *   selection PATTERN                    of -R
 *
 * The scheduler adds these, with the user's text in hex:
 *
 *   test NAME ID launch|direct
 *   property NAME KEY VALUE              of any test; the key COMMAND stands for its command
 *   unseen                               tests may have gone unnoticed
 *   variable FILE                        CTEST_RESOURCE_SPEC_FILE after the last test, if set */
#include "schedule/schedule.h"

#include "base/json.h"
#include "base/number.h"
#include "base/record.h"

#include <stdlib.h>
#include <string.h>

void gp_journal_write_machine(gp_text *journal, const gp_report *report, gp_backend_id backend) {
    gp_context *context = journal->context;
    gp_devices gpus = gp_listed_gpus(context, report, backend);
    gp_record_write(journal, "machine", gp_backend_at(backend)->name);
    for (size_t i = 0; i < gpus.count; i++) {
        const gp_device *gpu = &gpus.items[i];
        const gp_use *use = &gpu->uses[backend];
        bool exclusive = gp_equal(gpu->compute_mode, GP_EXCLUSIVE_PROCESS);
        gp_record_write(journal, "gpu",
                        gp_format(context, "%s %s %s %s",
                                  use->usable ? gp_resource_type(context, gpu, backend) : "-",
                                  use->name, use->name_in_any_order,
                                  exclusive ? "exclusive" : "shared"));
    }
}

void gp_journal_write_resources(gp_text *journal, const gp_ctest_options *options,
                                const gp_users_gpus *users, const char *variable) {
    if (options->selection)
        gp_record_write(journal, "selection", options->selection);
    gp_record_write(journal,
                    options->resource_file || options->hidden ? "users-file" : "variable-was",
                    variable);
    gp_text set = gp_text_new(journal->context);
    for (size_t i = 0; i < users->ids.count; i++) {
        int64_t index = gp_parse_decimal(users->ids.items[i]);
        if (index >= GP_MAX_DEVICES)
            return;
        while ((int64_t)set.length <= index)
            gp_text_char(&set, '0');
        set.data[index] = '1';
    }
    if (users->slots && !options->hidden)
        gp_text_format(journal, "users-gpus %s %" PRId64 "\n", set.data, users->slots);
}

void gp_journal_write_needs(gp_text *journal, const char *id, const gp_needs *needs,
                            int64_t percent, const char *fitting) {
    gp_text_format(journal, "needs %s %" PRId64 " %" PRId64 " %s %s\n", id, needs->min_devices,
                   percent, fitting, gp_backend_at(needs->backend)->name);
}

gp_text gp_hex_decode(gp_context *context, const char *hex) {
    gp_text bytes = gp_text_new(context);
    for (const char *at = hex; *at; at += 2) {
        const char pair[] = {at[0], at[1], '\0'}, *digits = pair;
        int64_t byte = gp_read_digits(&digits, 16, 2);
        if (digits != pair + 2)
            gp_fail(context, "'%s' is not text in hex", hex);
        gp_text_char(&bytes, (char)byte);
    }
    return bytes;
}

/* A test, or a property of the tests that have its name and came before it. */
typedef struct {
    gp_gpu_test test;
    const char *key, *value;
    size_t position;
} journal_entry;

typedef struct {
    gp_context *context;
    gp_test_run run;
    struct {
        gp_gpu_test *items; /* Each is named by its id. */
        size_t count;
    } needs;
    struct {
        journal_entry *items;
        size_t count;
    } entries;
    gp_backend_id backend; /* Of the GPUs that are being listed. */
    const char *variable_was, *variable;
} journal_reader;

static const char *field_of(gp_context *context, gp_strings fields, size_t index) {
    if (index >= fields.count)
        gp_fail(context, "a line of the tests' journal is cut short");
    return fields.items[index];
}

static int64_t count_in(gp_context *context, const char *field, int64_t limit) {
    int64_t count = gp_parse_decimal(field);
    if (count < 1 || count > limit)
        gp_fail(context, "the tests' journal has '%s' for a count up to %" PRId64, field, limit);
    return count;
}

static void read_test_entry(journal_reader *reader, gp_strings fields) {
    gp_context *context = reader->context;
    const char *id = field_of(context, fields, 1);
    for (size_t i = 0; i < reader->needs.count; i++) {
        if (!gp_equal(reader->needs.items[i].name, id))
            continue;
        journal_entry entry = {reader->needs.items[i], NULL, NULL, reader->entries.count};
        entry.test.name = gp_hex_decode(context, fields.items[0]).data;
        entry.test.launched = gp_equal(field_of(context, fields, 2), "launch");
        GP_APPEND(context, &reader->entries, entry);
        return;
    }
    gp_fail(context, "the tests' journal does not describe the needs %s", id);
}

static bool asks_for_users_gpus(gp_context *context, const char *key, const char *value) {
    gp_strings parts = gp_split(context, value, ";,:");
    return gp_equal(key, "RESOURCE_GROUPS") && gp_strings_have(&parts, GP_USERS_RESOURCE);
}

static void read_property_entry(journal_reader *reader, gp_strings fields) {
    gp_context *context = reader->context;
    if (fields.count < 3) /* Its value is empty. */
        return;
    journal_entry entry = {{.name = gp_hex_decode(context, fields.items[0]).data},
                           fields.items[1],
                           gp_hex_decode(context, fields.items[2]).data,
                           reader->entries.count};
    bool generates_file = gp_equal(entry.key, "GENERATED_RESOURCE_SPEC_FILE");
    reader->run.has_users_file |= generates_file;
    reader->run.asks_for_users_gpus |= asks_for_users_gpus(context, entry.key, entry.value);
    reader->run.own_file_barred |= generates_file || gp_equal(entry.key, "RESOURCE_GROUPS");
    GP_APPEND(context, &reader->entries, entry);
}

static void read_journal_record(journal_reader *reader, gp_record record) {
    gp_context *context = reader->context;
    gp_test_run *run = &reader->run;
    gp_strings fields = gp_split(context, record.value, " \r");
    if (gp_equal(record.key, "test")) {
        read_test_entry(reader, fields);
    } else if (gp_equal(record.key, "property")) {
        read_property_entry(reader, fields);
    } else if (gp_equal(record.key, "machine")) {
        reader->backend = gp_backend_parse(context, "journal", field_of(context, fields, 0));
        run->gpus[reader->backend].count = 0;
    } else if (gp_equal(record.key, "gpu")) {
        bool exclusive = gp_equal(field_of(context, fields, 3), "exclusive");
        gp_test_gpu gpu = {gp_equal(fields.items[0], "-") ? NULL : fields.items[0], fields.items[1],
                           fields.items[2], exclusive};
        GP_APPEND(context, &run->gpus[reader->backend], gpu);
    } else if (gp_equal(record.key, "needs")) {
        gp_gpu_test needs = {.fitting = field_of(context, fields, 3)};
        needs.backend = gp_backend_parse(context, "journal", field_of(context, fields, 4));
        needs.name = fields.items[0];
        needs.gpus = count_in(context, fields.items[1], GP_MAX_DEVICES);
        needs.percent = count_in(context, fields.items[2], 100);
        GP_APPEND(context, &reader->needs, needs);
    } else if (gp_equal(record.key, "users-file")) {
        run->has_users_file = true;
    } else if (gp_equal(record.key, "users-gpus")) {
        run->users_slots = count_in(context, field_of(context, fields, 1), INT32_MAX);
        run->users_gpus = fields.items[0];
    } else if (gp_equal(record.key, "variable-was")) {
        reader->variable_was = record.value;
    } else if (gp_equal(record.key, "variable")) {
        reader->variable = gp_hex_decode(context, field_of(context, fields, 0)).data;
    } else if (gp_equal(record.key, "selection")) {
        run->selection = record.value;
    } else if (gp_equal(record.key, "unseen")) {
        run->own_file_barred = true;
    } else {
        gp_fail(context, "the tests' journal has the unknown line '%s'", record.key);
    }
}

static void note_own_list(gp_gpu_test *test, const char *setting, bool is_modification) {
    setting = gp_list_set_by(setting, test->backend);
    if (!setting)
        return;
    if (is_modification)
        gp_skip(&setting, "set:");
    gp_own_list effect = !*setting || *setting == '-' ? GP_LIST_HIDES_ALL : GP_LIST_NAMES_GPUS;
    if (effect > test->own_list)
        test->own_list = effect;
}

static void apply_property(gp_context *context, gp_gpu_test *test, const char *key,
                           const char *value) {
    gp_strings words = gp_split(context, value, ";");
    test->own_gpu_groups |= asks_for_users_gpus(context, key, value);
    test->is_fixture |= gp_starts_with(key, "FIXTURES_");
    test->own_order |= gp_sets_device_order(context, words, test->backend);
    for (size_t i = 0; i < words.count; i++) {
        if (gp_equal(key, "COMMAND") && strpbrk(words.items[i], GP_SPACE))
            test->script_has_list |= gp_script_sets_list(context, words.items[i], test->backend);
        else
            note_own_list(test, words.items[i], gp_equal(key, "ENVIRONMENT_MODIFICATION"));
    }
}

/* One booking has to serve both tests. */
static void add_namesake(gp_context *context, gp_gpu_test *test, const gp_gpu_test *namesake) {
    char *fitting = gp_format(context, "%s", test->fitting);
    for (size_t i = 0; fitting[i]; i++)
        if (namesake->backend != test->backend || !gp_gpu_set_has(namesake->fitting, i))
            fitting[i] = '0';
    test->fitting = fitting;
    test->gpus = namesake->gpus > test->gpus ? namesake->gpus : test->gpus;
    test->percent = namesake->percent > test->percent ? namesake->percent : test->percent;
    test->launched = test->launched && namesake->launched;
    if (test->own_list) /* The namesake may see GPUs where the first sees none. */
        test->own_list = GP_LIST_NAMES_GPUS;
}

/* The properties that came before the first GPU test of a name are those of other tests. */
static void note_earlier_namesakes(journal_reader *reader, size_t index) {
    const journal_entry *entries = reader->entries.items;
    gp_gpu_test *test = &reader->entries.items[index].test, earlier = {.backend = test->backend};
    while (index-- && gp_equal(entries[index].test.name, test->name))
        apply_property(reader->context, &earlier, entries[index].key, entries[index].value);
    test->namesake_has_list = earlier.own_list != GP_LIST_NOT_SET;
}

static int compare_entries(const void *first, const void *second) {
    const journal_entry *one = first, *other = second;
    int by_name = strcmp(one->test.name, other->test.name);
    return by_name ? by_name
                   : (one->position > other->position) - (one->position < other->position);
}

/* Lists the tests in the order in which CTest read them, one for each name. */
static void gather_tests(journal_reader *reader) {
    gp_context *context = reader->context;
    size_t count = reader->entries.count;
    gp_gpu_test **at_position = gp_allocate(context, count, sizeof(gp_gpu_test *)), *test = NULL;
    if (count)
        qsort(reader->entries.items, count, sizeof(journal_entry), compare_entries);
    for (size_t i = 0; i < count; i++) {
        journal_entry *entry = &reader->entries.items[i];
        bool known = test && gp_equal(test->name, entry->test.name);
        if (known && entry->key) {
            apply_property(context, test, entry->key, entry->value);
        } else if (known) {
            add_namesake(context, test, &entry->test);
        } else if (!entry->key) {
            test = at_position[entry->position] = &entry->test;
            note_earlier_namesakes(reader, i);
        }
    }
    for (size_t i = 0; i < count; i++)
        if (at_position[i])
            GP_APPEND(context, &reader->run.tests, *at_position[i]);
}

gp_test_run gp_journal_read(gp_context *context, const char *journal) {
    journal_reader reader = {.context = context, .variable = ""};
    for (gp_record record; gp_record_read(context, &journal, &record);)
        read_journal_record(&reader, record);
    gather_tests(&reader);
    if (reader.variable_was && !gp_equal(reader.variable_was, reader.variable))
        reader.run.users_gpus = NULL; /* A script chose another file after that one was read. */
    reader.run.has_users_file |= *reader.variable != '\0';
    reader.run.own_file_barred |= reader.run.has_users_file;
    return reader.run;
}

/* What the user asked of CTest: its command line, and the GPUs in a resource file. */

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
