/* Booking: the journal, CTest's options, and what holds for every run. */
#include "check.h"

/* NOLINTBEGIN(bugprone-suspicious-include): only the program has these. */
#include "schedule/book.c"
#include "schedule/examine.c"
#include "schedule/journal.c"
/* NOLINTEND(bugprone-suspicious-include) */

static gp_ctest_options options_of(gp_context *context, const char *line) {
    return gp_ctest_options_read(context, gp_split(context, line, " "));
}

static void test_options(gp_context *context) {
    CHECK(options_of(context, "").hidden, "an unknown command line");
    CHECK(options_of(context, "ctest --preset=ci").hidden, "a preset");
    CHECK(options_of(context, "ctest -D NightlyMemoryCheck").checks_memory, "a dashboard");
    CHECK(!options_of(context, "ctest -T test").checks_memory, "a plain run");
    CHECK(gp_equal(options_of(context, "ctest --resource-spec-file=a").resource_file, "a"), "=");
    CHECK(gp_equal(options_of(context, "ctest -j2 -R a").selection, "a"), "one -R");
    CHECK(!options_of(context, "ctest -R a -R b").selection, "two");
    CHECK(!options_of(context, "ctest --rerun-failed -R a").selection, "another selection");
}

static gp_users_gpus users_gpus_of(gp_context *context, const char *gpus) {
    gp_text file = gp_text_new(context);
    gp_text_format(&file, "{\"version\": {}, \"local\": [{\"a\": [], \"gpus\": [%s]}]}", gpus);
    return gp_users_gpus_parse(&file);
}

static void test_users_file(gp_context *context) {
    gp_users_gpus gpus = users_gpus_of(context, "{\"id\": \"2\"}, {\"slots\": 1, \"id\": \"0\"}");
    CHECK(gpus.ids.count == 2 && gpus.slots == 1, "%zu GPUs", gpus.ids.count);
    gpus =
        users_gpus_of(context, "{\"id\": \"0\", \"slots\": 2}, {\"id\": \"1\"}, {\"id\": \"2\"}");
    CHECK(gpus.ids.count == 3 && !gpus.slots, "unequal slots");
    CHECK(!users_gpus_of(context, "{\"id\": \"0\"}, {\"id\": \"a\"}").ids.count, "not indices");
    CHECK(!users_gpus_of(context, "{\"id\": \"0\"}, {").ids.count, "damaged");
}

static void test_namesakes(gp_context *context) {
    gp_test_run run =
        gp_journal_read(context, "gpu a 0 A shared\ngpu b 1 B shared\n"
                                 "needs x 1 50 11 cuda\nneeds y 1 25 01 cuda\nneeds z 1 9 1 cuda\n"
                                 "test 62 x launch\ntest 61 y launch\n"
                                 "test 62 y direct\ntest 61 z launch\n");
    gp_schedule schedule = gp_book(context, &run);
    CHECK(run.tests.count == 2 && run.tests.items[0].percent == 50, "%zu", run.tests.count);
    CHECK(gp_equal(schedule.bookings[0].environment, "CUDA_VISIBLE_DEVICES=1"), "fits both");
    CHECK(schedule.bookings[1].refusal, "no GPU fits both");
}

static gp_test_run random_run(gp_context *context, uint64_t *seed) {
    static const char *const types[] = {"small", "large", "exclusive", NULL};
    gp_test_run run = {.own_file_barred = random_below(seed, 2)};
    for (size_t i = 0, count = 1 + random_below(seed, 5); i < count; i++) {
        uint32_t type = random_below(seed, GP_COUNT(types));
        gp_test_gpu gpu = {types[type], gp_format(context, "%zu", i), "", type == 2};
        GP_APPEND(context, &run.gpus[0], gpu);
    }
    for (size_t i = 0, count = 1 + random_below(seed, 8); i < count; i++) {
        gp_text fitting = gp_text_new(context);
        bool takes_small = random_below(seed, 2);
        for (size_t gpu = 0; gpu < run.gpus[0].count; gpu++) {
            const char *type = run.gpus[0].items[gpu].type;
            gp_text_add(&fitting, type && (takes_small || !gp_equal(type, "small")) ? "1" : "0");
        }
        gp_gpu_test test = {.fitting = fitting.data, .gpus = 1 + random_below(seed, 2)};
        test.percent = 1 + random_below(seed, 100);
        test.launched = random_below(seed, 10);
        GP_APPEND(context, &run.tests, test);
    }
    return run;
}

/* Starts the tests in a random order, each unless a lock of it is held, as CTest may. */
static void check_pinned(gp_context *context, const gp_test_run *run, const gp_booking *bookings,
                         uint64_t *seed) {
    gp_strings held = {0};
    int64_t *used = gp_allocate(context, run->gpus[0].count, sizeof *used);
    for (int turn = 0; turn < 30; turn++) {
        size_t i = random_below(seed, run->tests.count);
        gp_strings locks = gp_split(context, bookings[i].resource_lock, ";");
        gp_strings names = gp_split(context, bookings[i].environment, "=,");
        bool waits = bookings[i].refusal;
        for (size_t lock = 0; lock < locks.count; lock++)
            waits = waits || gp_strings_have(&held, locks.items[lock]);
        if (waits)
            continue;
        gp_strings_extend(context, &held, locks);
        const gp_gpu_test *test = &run->tests.items[i];
        CHECK((int64_t)names.count == 1 + test->gpus, "%s", bookings[i].environment);
        CHECK(names.count < 3 || !gp_equal(names.items[1], names.items[2]), "one GPU twice");
        for (size_t name = 1; name < names.count; name++) {
            size_t gpu = (size_t)gp_parse_decimal(names.items[name]);
            used[gpu] += run->gpus[0].items[gpu].exclusive ? 100 : test->percent;
            CHECK(test->fitting[gpu] == '1', "GPU %zu is not in %s", gpu, test->fitting);
            CHECK(used[gpu] <= 100, "GPU %zu is at %" PRId64 "%%", gpu, used[gpu]);
        }
    }
}

static void check_pooled(gp_context *context, const gp_gpu_test *test, const gp_booking *booking,
                         const char *file) {
    gp_strings parts = gp_split(context, booking->resource_groups, ";:");
    CHECK(test->launched && !booking->resource_lock, "it cannot follow CTest's choice");
    CHECK((int64_t)parts.count == 2 * test->gpus, "%s", booking->resource_groups);
    for (size_t i = 0; i + 1 < parts.count; i += 2) {
        int64_t slots = gp_parse_decimal(parts.items[i + 1]);
        CHECK(gp_contains(file, parts.items[i]), "%s is not in %s", parts.items[i], file);
        CHECK(slots >= test->percent && slots <= 100 && (test->gpus == 1 || slots > 50) &&
                  (slots == 100 || !gp_equal(parts.items[i], "exclusive")),
              "%s", booking->resource_groups);
    }
}

static void test_random_runs(gp_context *context) {
    uint64_t seed = 12;
    int pooled = 0;
    for (int round = 0; round < 2000; round++) {
        gp_test_run run = random_run(context, &seed);
        gp_schedule schedule = gp_book(context, &run);
        CHECK(!run.own_file_barred || !schedule.resource_file, "a second resource file");
        pooled += schedule.resource_file != NULL;
        if (!schedule.resource_file)
            check_pinned(context, &run, schedule.bookings, &seed);
        for (size_t i = 0; i < run.tests.count; i++) {
            const gp_gpu_test *test = &run.tests.items[i];
            bool refused = schedule.bookings[i].refusal;
            CHECK(refused == (gp_gpu_set_count(test->fitting) < test->gpus), "%s", test->fitting);
            if (schedule.resource_file && !refused)
                check_pooled(context, test, &schedule.bookings[i], schedule.resource_file);
        }
    }
    CHECK(pooled > 200 && pooled < 1800, "%d runs were pooled", pooled);
}

static void test_users_pool(gp_context *context) {
    gp_test_run run =
        gp_journal_read(context, "gpu a 0 A shared\ngpu b 1 B shared\nusers-file\n"
                                 "users-gpus 11 4\nneeds x 1 50 11 cuda\nneeds y 1 50 01 cuda\n"
                                 "test 61 x launch\ntest 62 y launch\n");
    gp_booking *bookings = gp_book(context, &run).bookings;
    CHECK(gp_equal(bookings[0].resource_groups, "gpus:2"), "it books like the user's own tests");
    CHECK(bookings[1].run_serial && !bookings[1].resource_groups, "locks do not keep out groups");
}

static void test_all(gp_context *context, void *unused) {
    (void)unused;
    test_options(context);
    test_users_file(context);
    test_namesakes(context);
    test_users_pool(context);
    test_random_runs(context);
}

int main(void) {
    return run_checks(test_all);
}
