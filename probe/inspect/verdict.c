/* From the judgement of each part on each GPU to the verdict on a file. */
#include "inspect/inspection.h"

gp_archs gp_finding_archs(gp_context *context, const gp_code_finding *finding) {
    gp_archs archs = {0};
    for (size_t i = 0; i < finding->groups.count; i++)
        gp_archs_merge(context, &archs, &finding->groups.items[i].code.archs);
    return archs;
}

int64_t gp_finding_min_driver(const gp_code_finding *finding) {
    int64_t newest = 0;
    for (size_t i = 0; i < finding->groups.count; i++) {
        const gp_built_code *code = &finding->groups.items[i].code;
        bool has_machine_code = false;
        for (size_t a = 0; a < code->archs.count; a++)
            has_machine_code = has_machine_code || code->archs.items[a].machine_code;
        int64_t needed = gp_oldest_driver_for(code, !has_machine_code);
        newest = needed > newest ? needed : newest;
    }
    return newest;
}

/* The parts that do not run on one GPU for one cause. */
typedef struct {
    gp_judgement judgement;
    gp_archs archs;
    size_t count;
} shortfall;

typedef struct {
    shortfall *items;
    size_t count;
} shortfalls;

static size_t count_parts(const gp_code_finding *finding) {
    size_t count = 0;
    for (size_t i = 0; i < finding->groups.count; i++)
        count += finding->groups.items[i].count;
    return count;
}

static gp_file_verdict judge_on_gpu(gp_context *context, const gp_code_finding *finding,
                                    const gp_wanted_gpu *gpu, shortfalls *found) {
    size_t failing = 0;
    for (size_t i = 0; i < finding->groups.count; i++) {
        const gp_part_group *group = &finding->groups.items[i];
        gp_judgement judgement = gp_judge_code(context, &group->code, &gpu->device, gpu->driver);
        if (judgement.runs)
            continue;
        size_t at = 0;
        while (at < found->count && !gp_equal(found->items[at].judgement.cause, judgement.cause))
            at++;
        if (at == found->count)
            GP_APPEND(context, found, ((shortfall){.judgement = judgement}));
        gp_archs_merge(context, &found->items[at].archs, &group->code.archs);
        found->items[at].count += group->count;
        failing += group->count;
    }
    return !failing ? GP_RUNS : failing < count_parts(finding) ? GP_RUNS_PARTLY : GP_FAILS;
}

static void explain_shortfalls(gp_context *context, gp_code_finding *finding,
                               const shortfalls *all) {
    gp_text reason = gp_text_new(context), fix = gp_text_new(context);
    gp_strings fixes = {0};
    const char *last_subject = NULL;
    size_t parts = count_parts(finding);
    for (size_t i = 0; i < all->count; i++) {
        const shortfall *each = &all->items[i];
        const char *list = gp_archs_text(context, &each->archs);
        const char *subject =
            each->count == parts
                ? gp_format(context, "its code is for %s", list)
                : gp_format(context, "%zu of its %zu parts %s code for %s", each->count, parts,
                            each->count == 1 ? "has" : "have", list);
        bool is_new = !gp_equal(last_subject, subject);
        if (is_new)
            gp_text_join(&reason, "; ", subject);
        gp_text_format(&reason, ", %s%s", is_new ? "" : "and ", each->judgement.cause);
        last_subject = subject;
        gp_strings_add_new(context, &fixes, each->judgement.fix);
    }
    for (size_t i = 0; i < fixes.count; i++)
        gp_text_join(&fix, "; ", fixes.items[i]);
    finding->reason = reason.length ? reason.data : NULL;
    finding->fix = fix.length ? fix.data : NULL;
}

static void judge_finding(gp_context *context, gp_code_finding *finding,
                          const gp_wanted_gpus *gpus) {
    shortfalls worst = {0};
    for (size_t i = 0; i < gpus->count; i++) {
        if (gpus->items[i].backend != finding->backend)
            continue;
        shortfalls found = {0};
        gp_file_verdict verdict = judge_on_gpu(context, finding, &gpus->items[i], &found);
        if (verdict > finding->verdict) {
            finding->verdict = verdict;
            worst = (shortfalls){0};
        }
        for (size_t s = 0; verdict == finding->verdict && s < found.count; s++)
            GP_APPEND(context, &worst, found.items[s]);
    }
    explain_shortfalls(context, finding, &worst);
}

static void blame_backend(gp_context *context, gp_code_finding *finding, const gp_wanted_gpu *gpu) {
    const char *needed = gp_backend_at(gpu->backend)->title;
    finding->verdict = GP_FAILS;
    finding->reason = gp_format(context, "its code is for %s, and %s needs code for %s",
                                gp_backend_at(finding->backend)->title,
                                gp_device_label(context, &gpu->device), needed);
    finding->fix = gp_format(context, "use a build for %s", needed);
}

/* A package may have a library for each vendor, of which only one has to run. So the code of
 * another back end fails only if there is none for any of the GPUs. */
void gp_judge_findings(gp_inspection *inspection, const gp_wanted_gpus *gpus) {
    bool any_is_judged = false;
    for (size_t i = 0; i < inspection->findings.count; i++) {
        judge_finding(inspection->context, &inspection->findings.items[i], gpus);
        any_is_judged = any_is_judged || inspection->findings.items[i].verdict != GP_NOT_JUDGED;
    }
    for (size_t i = 0; gpus->count && !any_is_judged && i < inspection->findings.count; i++)
        blame_backend(inspection->context, &inspection->findings.items[i], gpus->items);
}
