/* Keeps tests off each other's GPUs, in one of three ways:
 *
 * - Pooled. The test asks for RESOURCE_GROUPS, CTest picks free GPUs when it starts, and the
 *   launcher shows it those. This keeps every GPU busy.
 * - Pinned. The test is given its GPUs now, in its ENVIRONMENT, and holds RESOURCE_LOCKs on its
 *   share of them. This needs neither a launcher nor a resource file.
 * - Alone, with RUN_SERIAL. CTest does not weigh locks against groups, so this is for a test that
 *   cannot join a pool that others use, and for one that picks its GPUs itself. */
#include "schedule/schedule.h"

enum { PERCENT_STEP = 5, STEPS = 100 / PERCENT_STEP };

typedef struct {
    gp_context *context;
    const gp_test_run *run;
    int64_t *load[GP_MAX_BACKENDS]; /* For each GPU, the steps that were handed out so far. */
    int64_t steps_per_lock; /* As many as all shares allow, since each lock costs CTest time. */
} booker;

static int64_t percent_of_gpu(const gp_gpu_test *test, const gp_test_gpu *gpu) {
    return gpu->exclusive ? 100 : test->percent;
}

static int64_t steps_in(int64_t percent) {
    return (percent + PERCENT_STEP - 1) / PERCENT_STEP;
}

static bool can_use_gpu(const gp_test_run *run, const gp_gpu_test *test, size_t index) {
    return run->gpus[test->backend].items[index].type && gp_gpu_set_has(test->fitting, index);
}

static bool has_enough_gpus(const gp_test_run *run, const gp_gpu_test *test) {
    int64_t count = 0;
    for (size_t i = 0; i < run->gpus[test->backend].count; i++)
        count += can_use_gpu(run, test, i);
    return count >= test->gpus;
}

static bool books_for_itself(const gp_test_run *run, const gp_gpu_test *test) {
    return test->own_gpu_groups && run->has_users_file;
}

static bool can_join_users_pool(const gp_test_run *run, const gp_gpu_test *test) {
    if (!run->users_gpus || !test->launched || test->own_list)
        return false;
    int64_t fitting = 0;
    for (size_t i = 0; i < run->gpus[test->backend].count; i++)
        fitting += gp_gpu_set_has(run->users_gpus, i) && can_use_gpu(run, test, i);
    return fitting == gp_gpu_set_count(run->users_gpus) && fitting >= test->gpus;
}

static const char *name_for_test(const gp_gpu_test *test, const gp_test_gpu *gpu) {
    return test->own_order ? gpu->name_in_any_order : gpu->name;
}

static void add_group(gp_text *groups, const gp_gpu_test *test, const char *type, int64_t percent,
                      int64_t slots) {
    int64_t share = (slots * percent + 99) / 100, over_half = slots / 2 + 1;
    if (test->gpus > 1 && share < over_half) /* Or CTest might give it the same GPU twice. */
        share = over_half;
    gp_text_join(groups, ";", gp_format(groups->context, "%s:%" PRId64, type, share));
}

static const char *pool_setting(const booker *work, const gp_gpu_test *test, const char *type) {
    gp_text setting = gp_text_new(work->context);
    gp_text_format(&setting, GP_POOL_VARIABLE "=%s",
                   gp_pool_head(work->context, type, test->backend));
    for (size_t i = 0; i < work->run->gpus[test->backend].count; i++)
        gp_text_join(&setting, ",", name_for_test(test, &work->run->gpus[test->backend].items[i]));
    return setting.data;
}

static gp_booking join_users_pool(const booker *work, const gp_gpu_test *test) {
    const gp_test_run *run = work->run;
    int64_t percent = test->percent;
    for (size_t i = 0; i < run->gpus[test->backend].count; i++)
        if (gp_gpu_set_has(run->users_gpus, i) && run->gpus[test->backend].items[i].exclusive)
            percent = 100;
    gp_text groups = gp_text_new(work->context);
    for (int64_t i = 0; i < test->gpus; i++)
        add_group(&groups, test, GP_USERS_RESOURCE, percent, run->users_slots);
    return (gp_booking){.resource_groups = groups.data,
                        .environment = pool_setting(work, test, GP_USERS_RESOURCE)};
}

static size_t least_loaded_gpu(const booker *work, const gp_gpu_test *test, const bool *taken) {
    size_t count = work->run->gpus[test->backend].count, best = count;
    for (size_t i = 0; i < count; i++)
        if (!taken[i] && can_use_gpu(work->run, test, i) &&
            (best == count || work->load[test->backend][i] < work->load[test->backend][best]))
            best = i;
    return best;
}

/* Hands out the next steps of a GPU, going round, and names their locks. */
static void take_share(booker *work, const gp_gpu_test *test, size_t gpu, int64_t percent,
                       gp_text *locks) {
    int64_t steps = steps_in(percent), first = work->load[test->backend][gpu] % STEPS;
    if (first + steps > STEPS) { /* Shares that line up leave the most room for each other. */
        work->load[test->backend][gpu] += STEPS - first;
        first = 0;
    }
    work->load[test->backend][gpu] += steps;
    for (int64_t step = first; step < first + steps; step += work->steps_per_lock)
        gp_text_format(locks, "%sgpuprobe_%s%zu_%" PRId64, locks->length ? ";" : "",
                       gp_backend_at(test->backend)->name, gpu, step);
}

/* Spreads the tests over the GPUs. In the pool, that settles only the types that a test asks for.
 */
static gp_booking place_test(booker *work, const gp_gpu_test *test, bool pooled) {
    gp_context *context = work->context;
    gp_text names = gp_text_new(context), locks = gp_text_new(context);
    gp_text groups = gp_text_new(context);
    bool *taken = gp_allocate(context, work->run->gpus[test->backend].count, sizeof *taken);
    for (int64_t i = 0; i < test->gpus; i++) {
        size_t index = least_loaded_gpu(work, test, taken);
        const gp_test_gpu *gpu = &work->run->gpus[test->backend].items[index];
        taken[index] = true;
        take_share(work, test, index, percent_of_gpu(test, gpu), &locks);
        add_group(&groups, test, gpu->type, percent_of_gpu(test, gpu), GP_OWN_SLOTS);
        gp_text_join(&names, ",", name_for_test(test, gpu));
    }
    if (pooled)
        return (gp_booking){.resource_groups = groups.data,
                            .environment =
                                test->own_order ? pool_setting(work, test, GP_OWN_RESOURCE) : NULL};
    return (gp_booking){
        .resource_lock = locks.data,
        .environment = gp_format(context, "%s=%s", gp_list_variable(test->backend), names.data)};
}

static void add_resource_types(gp_text *all, const gp_test_gpus *gpus) {
    gp_context *context = all->context;
    gp_strings types = {0};
    for (size_t i = 0; i < gpus->count; i++)
        gp_strings_add_new(context, &types, gpus->items[i].type);
    for (size_t type = 0; type < types.count; type++) {
        gp_text members = gp_text_new(context);
        for (size_t i = 0; i < gpus->count; i++)
            if (gp_equal(gpus->items[i].type, types.items[type]))
                gp_text_join(
                    &members, ", ",
                    gp_format(context, "{\"id\": \"%zu\", \"slots\": %d}", i, GP_OWN_SLOTS));
        gp_text_join(all, ", ",
                     gp_format(context, "\"%s\": [%s]", types.items[type], members.data));
    }
}

static const char *own_resource_file(gp_context *context, const gp_test_run *run) {
    gp_text all = gp_text_new(context);
    for (size_t i = 0; i < GP_COUNT(run->gpus); i++)
        add_resource_types(&all, &run->gpus[i]);
    return gp_format(context, "{\"version\": {\"major\": 1, \"minor\": 0}, \"local\": [{%s}]}\n",
                     all.data);
}

static int64_t greatest_common_divisor(int64_t first, int64_t second) {
    return second ? greatest_common_divisor(second, first % second) : first;
}

gp_schedule gp_book(gp_context *context, const gp_test_run *run) {
    booker work = {context, run, .steps_per_lock = STEPS};
    for (size_t i = 0; i < GP_COUNT(work.load); i++)
        work.load[i] = gp_allocate(context, run->gpus[i].count, sizeof(int64_t));
    bool own_pool = !run->own_file_barred;
    bool users_pool = run->has_users_file && run->asks_for_users_gpus;
    for (size_t i = 0; i < run->tests.count; i++) {
        const gp_gpu_test *test = &run->tests.items[i];
        own_pool = own_pool && (test->launched || test->own_list);
        users_pool = users_pool || can_join_users_pool(run, test);
        work.steps_per_lock = greatest_common_divisor(work.steps_per_lock, steps_in(test->percent));
    }
    gp_schedule schedule = {gp_allocate(context, run->tests.count, sizeof(gp_booking)),
                            own_pool ? own_resource_file(context, run) : NULL};
    for (size_t i = 0; i < run->tests.count; i++) {
        const gp_gpu_test *test = &run->tests.items[i];
        gp_booking *booking = &schedule.bookings[i];
        if (test->own_list || books_for_itself(run, test)) {
            booking->run_serial = test->own_list == GP_LIST_NAMES_GPUS;
        } else if (!has_enough_gpus(run, test)) {
            booking->refusal = "GPUs that fit every test of this name (rename one of them)";
        } else if (can_join_users_pool(run, test)) {
            *booking = join_users_pool(&work, test);
        } else if (test->namesake_has_list && !own_pool) {
            booking->run_serial = true;
        } else {
            *booking = place_test(&work, test, own_pool);
            booking->run_serial = users_pool;
        }
        booking->run_serial |= test->script_has_list;
    }
    return schedule;
}
