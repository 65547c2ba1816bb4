/* Needs: how they are typed, and which machines meet them. */
#include "check.h"
#include "detect/saved_report.h"

#include "detect/needs.h"

typedef struct {
    const char *text; /* "key=value key=value" */
    gp_needs needs;
} typed_needs;

static void read_needs(gp_context *context, void *data) {
    typed_needs *typed = data;
    gp_strings words = gp_split(context, typed->text, " =");
    for (size_t i = 0; i + 1 < words.count; i += 2)
        if (!gp_needs_raise(context, &typed->needs, words.items[i], words.items[i + 1]))
            gp_fail(context, "no such need");
    gp_needs_check(context, &typed->needs);
}

static gp_needs needs_of(gp_context *context, const char *text) {
    typed_needs typed = {.text = text};
    read_needs(context, &typed);
    return typed.needs;
}

static void test_spellings(gp_context *context) {
    static const char *const refused[] = {
        "min-cc=8.60",  "min-memory=8", "min-devices=0",          "min-driver=535.54",
        "backend=rocm", "min-cores=1",  "min-cc=8.0 backend=hip", "backend=ze min-driver=12"};
    CHECK(needs_of(context, "min-cc=SM_86").min_cc == 86, "a compiler's spelling");
    CHECK(needs_of(context, "min-cc=12").min_cc == 120, "a major version alone");
    CHECK(needs_of(context, "min-cc=9.0 min-cc=7.5").min_cc == 90, "the higher counts");
    CHECK(needs_of(context, "min-memory=1.5GiB").min_memory == 1610612736, "binary");
    CHECK(needs_of(context, "min-memory=8000mb").min_memory == 8000000000, "decimal");
    CHECK(needs_of(context, "min-memory=8gb").min_memory == 7500000000, "the number on the box");
    CHECK(needs_of(context, "min-memory=8.0GB").min_memory == 7950000000, "as precise as written");
    for (size_t i = 0; i < GP_COUNT(refused); i++) {
        typed_needs typed = {.text = refused[i]};
        CHECK(!gp_attempt(context, read_needs, &typed), "%s", refused[i]);
    }
}

static void add_gpu(gp_context *context, gp_report *report, const char *backend, int64_t capability,
                    int64_t gigabytes) {
    gp_device device = gp_device_new();
    device.uses[gp_backend_named(backend)].usable = true;
    device.capability = capability;
    device.total_memory = gigabytes == GP_UNKNOWN ? GP_UNKNOWN : gigabytes * 1000000000;
    report->verdicts[gp_backend_named(backend)].status = GP_USABLE;
    GP_APPEND(context, &report->devices, device);
}

static void check_answer(gp_context *context, const gp_report *report, const char *text,
                         const char *wanted) {
    gp_needs needs = needs_of(context, text);
    const char *answer = gp_or(gp_needs_unmet(context, report, &needs), "met");
    CHECK(gp_contains(answer, wanted), "%s: %s", text, answer);
}

static void test_machines(gp_context *context) {
    gp_report report = gp_report_not_probed("unseen");
    add_gpu(context, &report, "cuda", 75, 48);
    add_gpu(context, &report, "cuda", 90, 16);
    add_gpu(context, &report, "cuda", 121, GP_UNKNOWN);
    add_gpu(context, &report, "hip", GP_UNKNOWN, 192);
    check_answer(context, &report, "min-memory=48GB", "met");
    check_answer(context, &report, "min-cc=9.0 min-memory=32GB", "needs a GPU"); /* In one GPU. */
    check_answer(context, &report, "min-cc=9.0 min-devices=3", "only 2 will do");
    check_answer(context, &report, "min-driver=12.0", "of an unknown version");
    check_answer(context, &report, "min-memory=100GB", "needs a GPU");
    check_answer(context, &report, "min-memory=100GB backend=hip", "met");
    check_answer(context, &report, "backend=hip min-devices=2", "only 1 will do");
    check_answer(context, &report, "backend=ze", "not-probed: unseen");
    report.verdicts[GP_PLAIN_BACKEND].forced = true; /* What is unknown now counts as met. */
    check_answer(context, &report, "min-memory=100GB min-driver=12.0", "met");
    check_answer(context, &report, "min-cc=13.0", "needs a GPU");
}

static void test_all(gp_context *context, void *unused) {
    (void)unused;
    test_spellings(context);
    test_machines(context);
}

int main(void) {
    return run_checks(test_all);
}
