/* The answer that a process gets once and keeps. */
#include "library/library.h"

enum { NOT_ASKED, ASKED_UNUSABLE, ASKED_USABLE };

static long process_state;
static unsigned process_flags; /* As the first question gave them. */
static gpuprobe_report process_report;
static gp_report driver_verdict; /* Enough to say what is usable, without reading sysfs. */
static bool process_answer_failed;
static gp_probe asked_probe; /* As it was before any attempt to complete the report. */
static long work_is_under_way;
static bool forked_during_work;

/* Needs the lock. Work that is under way then is that of a thread which a fork left behind, so the
 * context is in no known state: a new one takes its place, and the old memory stays as it is. */
static bool attempt_for_process(gp_work *work) {
    if (GP_LOAD_FLAG(work_is_under_way)) {
        process_report.context = (gp_context){0};
        forked_during_work = true;
    }
    GP_STORE_FLAG(work_is_under_way, 1);
    bool done = gp_attempt(&process_report.context, work, &process_report);
    GP_STORE_FLAG(work_is_under_way, 0);
    return done;
}

static void complete_for_process(gp_context *context, void *data) {
    process_report.probe = asked_probe;
    gp_library_complete(context, data);
}

static void ask_for_process(gp_context *context, void *data) {
    process_report.json = NULL;
    /* A driver that the fork caught while it was starting could hang this process. */
    process_report.flags = process_flags | (forked_during_work ? GPUPROBE_IN_CHILD : 0);
    gp_library_ask_driver(context, data);
    asked_probe = process_report.probe;
    if (process_report.bad_setting || context->verbose) {
        gp_library_complete(context, data);
        driver_verdict = process_report.report;
    } else {
        driver_verdict = gp_probe_judge_driver(&process_report.probe);
    }
}

static long ask_once(unsigned flags) {
    gp_library_lock();
    long state = GP_LOAD_FLAG(process_state);
    if (state == NOT_ASKED) {
        process_flags = GP_LOAD_FLAG(work_is_under_way) ? process_flags : flags;
        process_answer_failed = !attempt_for_process(ask_for_process);
        state = driver_verdict.status == GP_USABLE ? ASKED_USABLE : ASKED_UNUSABLE;
        GP_STORE_FLAG(process_state, state);
    }
    gp_library_unlock();
    return state;
}

const char *gpuprobe_version(void) {
    return GPUPROBE_VERSION_STRING;
}

int gpuprobe_init(unsigned flags) {
    if (flags & ~GP_KNOWN_FLAGS)
        return -1;
    ask_once(flags);
    return process_flags == flags && !process_answer_failed ? 0 : -1;
}

int gpuprobe_cuda_usable(void) {
    long state = GP_LOAD_FLAG(process_state);
    return (state == NOT_ASKED ? ask_once(0) : state) == ASKED_USABLE;
}

const gpuprobe_report *gpuprobe_machine(void) {
    ask_once(0);
    gp_library_lock();
    bool complete = process_report.json ||
                    (!process_answer_failed && attempt_for_process(complete_for_process));
    gp_library_unlock();
    return complete ? &process_report : NULL;
}

const char *gp_library_misfit(gp_context *context, const gp_component *needs) {
    if (needs->kind != GP_USES_VENDOR && gpuprobe_cuda_usable() && !driver_verdict.forced)
        return gp_component_misfit(context, needs, &driver_verdict);
    const gpuprobe_report *machine = gpuprobe_machine();
    return machine ? gp_component_misfit(context, needs, &machine->report) : "out of memory";
}

typedef struct {
    const char *architectures;
    bool runs;
} run_question;

static void answer_run_question(gp_context *context, void *data) {
    run_question *question = data;
    gp_component built = {.architectures = gp_archs_parse(context, question->architectures)};
    if (!built.architectures.count)
        gp_fail(context, "the list is empty");
    question->runs = gpuprobe_cuda_usable() && !gp_library_misfit(context, &built);
}

int gpuprobe_can_run(const char *architectures) {
    gp_context context = {0};
    run_question question = {architectures, false};
    bool understood = gp_attempt(&context, answer_run_question, &question);
    gp_release(&context);
    return understood ? question.runs : -1;
}
