#include "plan/planning.h"

#define MAX_NOTES 4

gp_plan gp_plan_refusal(const gp_component *component, const char *reason) {
    gp_plan plan = {.reason = reason};
    plan.outcome = component->mode == GP_MODE_ON ? GP_PLAN_IMPOSSIBLE : GP_PLAN_OFF;
    return plan;
}

void gp_plan_note(gp_planning *work, const gp_report *machine, const char *note) {
    if (machine && machine->origin && work->goal->kind == GP_FOR_REPORTS)
        note = gp_format(work->context, "%s: %s", machine->origin, note);
    if (work->notes.count < MAX_NOTES)
        gp_strings_add_new(work->context, &work->notes, note);
}

gp_plan gp_plan_conclude(gp_planning *work, bool on, const char *headline) {
    gp_text reason = gp_text_new(work->context);
    gp_text_add(&reason, headline);
    for (size_t i = 0; i < work->notes.count; i++)
        gp_text_join(&reason, "; ", work->notes.items[i]);
    if (on) {
        work->plan.archs = gp_archs_without_conflicts(work->context, &work->plan.archs);
        work->plan.outcome = GP_PLAN_ON;
    } else {
        work->plan.archs = (gp_archs){0};
        work->plan.outcome = gp_plan_refusal(work->component, NULL).outcome;
    }
    work->plan.reason = reason.data;
    work->plan.has_notes = work->notes.count > 0;
    return work->plan;
}
