/* The answer that a process gets once for each back end, and keeps. */
#include "library/library.h"

enum { NOT_ASKED, ASKED_UNUSABLE, ASKED_USABLE };

typedef struct {
    long state;
    unsigned flags; /* As the first question gave them. */
    gpuprobe_report whole;
    gp_report by_driver; /* Enough to say what is usable, without reading sysfs. */
    bool failed;
    long work_is_under_way;
    bool forked_during_work;
} process_answer;

static process_answer process_answers[GP_MAX_BACKENDS];

/* Needs the lock. Work that is under way then is that of a thread which a fork left behind, so the
 * context is in no known state: a new one takes its place, and the old memory stays as it is. */
static bool attempt_for_process(process_answer *answer, gp_work *work) {
    if (GP_LOAD_FLAG(answer->work_is_under_way)) {
        answer->whole.context = (gp_context){0};
        answer->forked_during_work = true;
    }
    GP_STORE_FLAG(answer->work_is_under_way, 1);
    bool done = gp_attempt(&answer->whole.context, work, answer);
    GP_STORE_FLAG(answer->work_is_under_way, 0);
    return done;
}

static void complete_for_process(gp_context *context, void *data) {
    gp_library_complete(context, &((process_answer *)data)->whole);
}

static void ask_for_process(gp_context *context, void *data) {
    process_answer *answer = data;
    gpuprobe_report *whole = &answer->whole;
    whole->json = NULL;
    whole->backend = (gp_backend_id)(answer - process_answers);
    /* A driver that the fork caught while it was starting could hang this process. */
    whole->flags = answer->flags | (answer->forked_during_work ? GPUPROBE_IN_CHILD : 0);
    gp_library_ask_driver(context, whole);
    /* The other back ends have read sysfs by now, so nothing is saved by waiting. */
    if (whole->bad_setting || context->verbose || whole->backend != GP_PLAIN_BACKEND ||
        whole->flags & GPUPROBE_EVERY_BACKEND) {
        gp_library_complete(context, whole);
        answer->by_driver = whole->report;
    } else {
        answer->by_driver = gp_probe_judge_drivers(&whole->probe);
    }
}

/* Returns whether the back end is usable. */
static bool ask_once(gp_backend_id backend, unsigned flags) {
    process_answer *answer = &process_answers[backend];
    long state = GP_LOAD_FLAG(answer->state);
    if (state != NOT_ASKED)
        return state == ASKED_USABLE;
    gp_library_lock();
    state = GP_LOAD_FLAG(answer->state);
    if (state == NOT_ASKED) {
        answer->flags = GP_LOAD_FLAG(answer->work_is_under_way) ? answer->flags : flags;
        answer->failed = !attempt_for_process(answer, ask_for_process);
        bool usable = answer->by_driver.verdicts[backend].status == GP_USABLE;
        state = usable ? ASKED_USABLE : ASKED_UNUSABLE;
        GP_STORE_FLAG(answer->state, state);
    }
    gp_library_unlock();
    return state == ASKED_USABLE;
}

const char *gpuprobe_version(void) {
    return GPUPROBE_VERSION_STRING;
}

int gpuprobe_init(unsigned flags) {
    const process_answer *answer = &process_answers[GP_PLAIN_BACKEND];
    if (flags & ~GP_KNOWN_FLAGS)
        return -1;
    ask_once(GP_PLAIN_BACKEND, flags);
    return answer->flags == flags && !answer->failed ? 0 : -1;
}

int gpuprobe_cuda_usable(void) {
    long state = GP_LOAD_FLAG(process_answers[GP_PLAIN_BACKEND].state);
    return state == NOT_ASKED ? ask_once(GP_PLAIN_BACKEND, 0) : state == ASKED_USABLE;
}

int gpuprobe_usable(const char *backend) {
    gp_backend_id id = gp_backend_named(backend);
    return id == GP_UNKNOWN ? -1 : ask_once(id, 0);
}

static const gpuprobe_report *whole_answer(gp_backend_id backend) {
    process_answer *answer = &process_answers[backend];
    ask_once(backend, 0);
    gp_library_lock();
    bool complete = answer->whole.json ||
                    (!answer->failed && attempt_for_process(answer, complete_for_process));
    gp_library_unlock();
    return complete ? &answer->whole : NULL;
}

const gpuprobe_report *gpuprobe_machine(void) {
    return whole_answer(GP_PLAIN_BACKEND);
}

const gpuprobe_report *gp_library_report_on(const gpuprobe_report *report, gp_backend_id backend) {
    bool asked = backend == report->backend || report->flags & GPUPROBE_EVERY_BACKEND;
    const gpuprobe_report *own = asked ? NULL : whole_answer(backend);
    return own ? own : report;
}

const char *gp_library_misfit(gp_context *context, const gp_component *needs) {
    gp_backend_id backend = needs->needs.backend;
    const gp_report *by_driver = &process_answers[backend].by_driver;
    if (needs->kind != GP_USES_VENDOR && ask_once(backend, 0) &&
        !by_driver->verdicts[backend].forced)
        return gp_component_misfit(context, needs, by_driver);
    const gpuprobe_report *machine = whole_answer(backend);
    return machine ? gp_component_misfit(context, needs, &machine->report) : "out of memory";
}

typedef struct {
    const char *architectures;
    bool runs;
} run_question;

static void answer_run_question(gp_context *context, void *data) {
    run_question *question = data;
    gp_archs all = gp_archs_parse(context, question->architectures);
    if (!all.count)
        gp_fail(context, "the list is empty");
    for (gp_backend_id id = 0; id < gp_backend_count() && !question->runs; id++) {
        gp_component built = {.architectures = gp_archs_of(context, &all, id)};
        built.needs.backend = id;
        question->runs =
            built.architectures.count && ask_once(id, 0) && !gp_library_misfit(context, &built);
    }
}

int gpuprobe_can_run(const char *architectures) {
    gp_context context = {0};
    run_question question = {architectures, false};
    bool understood = gp_attempt(&context, answer_run_question, &question);
    gp_release(&context);
    return understood ? question.runs : -1;
}
