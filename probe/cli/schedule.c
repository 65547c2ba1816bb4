/* The steps in which cmake/tests/scheduler.cmake consults the program as CTest reads its tests.
 * Each prints CMake code. */
#include "cli/commands.h"

#include "base/number.h"
#include "detect/probe.h"
#include "os/files.h"
#include "output/escape.h"
#include "schedule/schedule.h"

#include <errno.h>
#include <string.h>

#define SCHEDULE_FILE_LIMIT ((size_t)1 << 30)

static gp_text read_schedule_file(gp_context *context, const char *path) {
    gp_text content = {0};
    const char *problem = gp_file_read(context, path, SCHEDULE_FILE_LIMIT, &content);
    if (problem)
        gp_fail(context, "cannot read %s: %s", path, problem);
    return content;
}

/* scratch PARENT: makes a folder for the journal, since CMake cannot try a write and go on. */
static void make_scratch_folder(gp_invocation *call, gp_strings operands, gp_text *code) {
    const char *folder = gp_folder_create_temporary(call->context, operands.items[0]);
    if (!folder)
        folder = gp_folder_create_temporary(call->context, NULL);
    if (!folder)
        gp_fail(call->context, "cannot write to %s or to the temporary folder: %s",
                operands.items[0], strerror(errno));
    gp_add_cmake_variable(code, "answer_folder", folder);
}

/* As in /proc, each word ends in a zero byte. A line that was cut short counts as unknown. */
static gp_strings words_of_command_line(gp_context *context, const char *hex) {
    gp_text bytes = gp_hex_decode(context, hex);
    gp_strings words = {0};
    if (bytes.length && !bytes.data[bytes.length - 1])
        for (size_t at = 0; at < bytes.length; at += strlen(bytes.data + at) + 1)
            gp_strings_add(context, &words, bytes.data + at);
    return words;
}

static gp_users_gpus users_gpus_in(gp_context *context, const char *file) {
    gp_text content = {0};
    gp_users_gpus none = {.slots = 0};
    /* In a superbuild the current directory is not CTest's, which may be the shell's. */
    if (*file && !gp_path_is_absolute(file) && !gp_exists(file))
        file = gp_path_join(context, gp_or(gp_variable("PWD"), "."), file);
    if (gp_file_read(context, file, SCHEDULE_FILE_LIMIT, &content))
        return none;
    return gp_users_gpus_parse(&content);
}

static const char *with_unseen_settings(gp_context *context, const char *skip, gp_strings names) {
    for (size_t i = 0; skip && i < names.count; i++)
        if (!gp_own_variable(names.items[i]))
            skip = gp_format(context,
                             "%s. %s was set as a CMake variable, which does not reach ctest: set "
                             "it in the environment",
                             skip, names.items[i]);
    return skip;
}

typedef struct {
    const char *id;
    int64_t percent;
    gp_test_needs needs;
} declared_needs;

static declared_needs read_declared_needs(gp_context *context, const char *folder,
                                          const char *operand) {
    gp_strings parts = gp_split(context, operand, ":");
    if (parts.count != 2 || strspn(parts.items[0], GP_DIGITS "abcdef") != strlen(parts.items[0]))
        gp_fail(context, "'%s' is not ID:PERCENT", operand);
    gp_text needs = read_schedule_file(context, gp_path_join(context, folder, parts.items[0]));
    return (declared_needs){parts.items[0], gp_parse_decimal(parts.items[1]),
                            gp_test_needs_parse(context, needs.data, GP_PLAIN_BACKEND)};
}

static const char *own_pool(gp_context *context, const gp_report *report, gp_backend_id id) {
    gp_devices gpus = gp_listed_gpus(context, report, id);
    gp_text pool = gp_text_new(context);
    gp_text_add(&pool, gp_pool_head(context, GP_OWN_RESOURCE, id));
    for (size_t i = 0; i < gpus.count; i++)
        gp_text_join(&pool, ",", gpus.items[i].uses[id].name);
    return pool.data;
}

/* examine COMMAND-LINE RESOURCE-FILE FOLDER ID:PERCENT...: looks at the machine once for all the
 * needs, each of which is a file in the folder. The first two operands are in hex, after an x. */
static void examine_machine(gp_invocation *call, gp_strings operands, gp_text *code) {
    gp_context *context = call->context;
    gp_ctest_options options = gp_ctest_options_read(
        context, words_of_command_line(context, operands.items[0] + !!*operands.items[0]));
    const char *variable = gp_hex_decode(context, operands.items[1] + !!*operands.items[1]).data;
    gp_users_gpus users = users_gpus_in(context, gp_or(options.resource_file, variable));
    size_t count = operands.count - 3;
    declared_needs *all = gp_allocate(context, count, sizeof *all);
    gp_backend_set asked = count ? 0 : GP_ONLY_BACKEND(GP_PLAIN_BACKEND);
    for (size_t i = 0; i < count; i++) {
        all[i] = read_declared_needs(context, operands.items[2], operands.items[3 + i]);
        asked |= GP_ONLY_BACKEND(all[i].needs.component.needs.backend);
    }
    gp_settings settings = gp_settings_read(context, &call->options.settings);
    for (size_t i = 0; i < count; i++)
        settings.toolkit.root = gp_or(settings.toolkit.root, all[i].needs.driver_root);
    gp_report report = gp_probe_machine(context, &settings, asked, NULL);

    gp_text journal = gp_text_new(context);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (asked & GP_ONLY_BACKEND(id))
            gp_journal_write_machine(&journal, &report, id);
    gp_journal_write_resources(&journal, &options, &users, variable);
    for (size_t i = 0; i < count; i++) {
        const gp_test_needs *needs = &all[i].needs;
        const char *id = all[i].id;
        gp_test_fit fit = gp_examine_needs(context, needs, &report, &users);
        const char *route = options.hidden || options.checks_memory ? "direct" : "launch";
        if (fit.skip || !*fit.fitting)
            route = fit.skip ? "skip" : "plain";
        else
            gp_journal_write_needs(&journal, id, &needs->component.needs, all[i].percent,
                                   fit.fitting);
        gp_add_cmake_variable(code, gp_format(context, "answer_route_%s", id), route);
        gp_add_cmake_variable(code, gp_format(context, "answer_reason_%s", id),
                              with_unseen_settings(context, fit.skip, needs->cmake_settings));
        gp_add_cmake_variable(code, gp_format(context, "answer_pool_%s", id),
                              own_pool(context, &report, needs->component.needs.backend));
    }
    gp_add_cmake_variable(code, "answer_journal", journal.data);
}

static void save_resource_file(gp_context *context, void *file) {
    gp_files files = {file, 1};
    gp_save_files(context, &files);
}

static void add_test_property(gp_text *code, const char *key, const char *value) {
    if (!value)
        return;
    gp_text_format(code, " %s ", key);
    gp_escape_cmake(code, value);
}

static void add_booking(gp_text *code, const char *name, const gp_booking *booking) {
    gp_text_add(code, "__set_tests_properties(");
    gp_escape_cmake(code, name);
    gp_text_add(code, " PROPERTIES");
    add_test_property(code, "RESOURCE_GROUPS", booking->resource_groups);
    add_test_property(code, "RESOURCE_LOCK", booking->resource_lock);
    add_test_property(code, "ENVIRONMENT", booking->environment);
    add_test_property(code, "RUN_SERIAL", booking->run_serial ? "ON" : NULL);
    /* CTest names the file that it lacks, and no property can turn that into a pass. */
    add_test_property(code, "REQUIRED_FILES", booking->refusal);
    gp_text_add(code, ")\n");
}

/* book JOURNAL: sets the properties of every GPU test. */
static void book_tests(gp_invocation *call, gp_strings operands, gp_text *code) {
    gp_context *context = call->context;
    gp_test_run run = gp_journal_read(context, read_schedule_file(context, operands.items[0]).data);
    gp_schedule schedule = gp_book(context, &run);
    /* Named by its content, since runs on several nodes may share the build directory. */
    gp_file file = {NULL, gp_text_new(context)};
    if (schedule.resource_file) {
        gp_text_add(&file.content, schedule.resource_file);
        file.path =
            gp_path_absolute(context, gp_format(context, "Testing/Temporary/gpuprobe-%s.json",
                                                gp_digest(context, file.content.data)));
        run.own_file_barred = !gp_attempt(context, save_resource_file, &file);
        if (run.own_file_barred)
            schedule = gp_book(context, &run);
    }
    gp_add_cmake_variable(code, "answer_resource_file", schedule.resource_file ? file.path : NULL);
    gp_add_cmake_variable(code, "answer_selection", run.selection);
    for (size_t i = 0; i < run.tests.count; i++) {
        const gp_gpu_test *test = &run.tests.items[i];
        /* CTest searches all tests for each property, so spare it those that will not run. */
        bool may_be_left_out = run.selection && !test->is_fixture;
        if (may_be_left_out) {
            gp_text_add(code, "if(");
            gp_escape_cmake(code, test->name);
            gp_text_add(code, " MATCHES \"${answer_selection}\")\n");
        }
        add_booking(code, test->name, &schedule.bookings[i]);
        gp_text_add(code, may_be_left_out ? "endif()\n" : "");
    }
}

int gp_command_schedule(gp_invocation *call) {
    static const struct {
        const char *name;
        size_t least_operands;
        void (*take)(gp_invocation *call, gp_strings operands, gp_text *code);
    } steps[] = {{"scratch", 1, make_scratch_folder},
                 {"examine", 3, examine_machine},
                 {"book", 1, book_tests}};
    gp_strings words = call->options.command, operands = {words.items + 1, words.count - 1};
    for (size_t i = 0; i < GP_COUNT(steps); i++) {
        if (!gp_equal(words.items[0], steps[i].name) || operands.count < steps[i].least_operands)
            continue;
        gp_text code = gp_text_new(call->context);
        gp_text_add(&code, GP_CMAKE_ANSWER_MARK);
        steps[i].take(call, operands, &code);
        gp_print(call, code.data);
        return GP_EXIT_YES;
    }
    gp_fail(call->context, "schedule has no step '%s' with %zu operands", words.items[0],
            operands.count);
}
