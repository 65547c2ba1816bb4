#include "toolkit/winner.h"

typedef struct {
    const gp_component *component;
    bool is_weighed;
    gp_decision decision;
    gp_strings notices; /* The user is told these only if it wins. */
} contender;

/* This may run a trial, which takes seconds. */
static const gp_plan *weigh_contender(gp_build *build, contender *it) {
    if (!it->is_weighed) {
        size_t earlier = build->notices.count;
        it->decision = gp_build_weigh(build, it->component);
        for (size_t i = earlier; i < build->notices.count; i++)
            gp_strings_add(build->context, &it->notices, build->notices.items[i]);
        build->notices.count = earlier;
        it->is_weighed = true;
    }
    return &it->decision.plan;
}

static bool has_gpu_to_serve(gp_build *build, const gp_component *component) {
    const gp_goal *goal = gp_build_examine(build, gp_component_backend(component));
    for (size_t i = 0; i < goal->machines.count; i++)
        if (!gp_component_misfit(build->context, component, &goal->machines.items[i]))
            return true;
    return goal->local_machine &&
           !gp_component_misfit(build->context, component, goal->local_machine);
}

static contender *find_winner(gp_build *build, contender *all, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (has_gpu_to_serve(build, all[i].component) &&
            weigh_contender(build, &all[i])->outcome == GP_PLAN_ON &&
            all[i].decision.plan.serves_a_gpu)
            return &all[i];
    for (size_t i = 0; i < count; i++)
        if (weigh_contender(build, &all[i])->outcome == GP_PLAN_ON)
            return &all[i];
    return NULL;
}

/* Where a GPU was seen, the back ends without one would only hide the cause. */
static gp_decision refusal_of_all(gp_build *build, const contender *all, size_t count) {
    gp_context *context = build->context;
    gp_decision decision = all[0].decision;
    gp_text reason = gp_text_new(context);
    bool are_alike = true;
    for (size_t i = 0; i < count; i++) {
        decision.plan.warn = decision.plan.warn || all[i].decision.plan.warn;
        are_alike = are_alike && gp_equal(all[i].decision.plan.reason, decision.plan.reason);
    }
    for (size_t i = 0; i < count; i++) {
        const gp_decision *each = &all[i].decision;
        if (decision.plan.warn && !each->plan.warn && each->plan.outcome == GP_PLAN_OFF)
            continue;
        gp_strings_extend(context, &build->notices, all[i].notices);
        gp_text_join(&reason, ". ",
                     gp_format(context, "For %s: %s", gp_backend_at(each->backend)->title,
                               each->plan.reason));
    }
    if (!are_alike)
        decision.plan.reason = reason.data;
    return decision;
}

gp_decision gp_build_choose(gp_build *build, const gp_alternatives *alternatives) {
    if (!gp_are_several(alternatives->items->backends) || alternatives->items->mode == GP_MODE_OFF)
        return gp_build_decide(build, alternatives->items);
    contender all[GP_MAX_BACKENDS] = {{0}};
    for (size_t i = 0; i < alternatives->count; i++)
        all[i].component = &alternatives->items[i];
    gp_build_examine(build, gp_component_backend(alternatives->items)); /* For its notices. */
    const contender *winner = find_winner(build, all, alternatives->count);
    gp_decision decision =
        winner ? winner->decision : refusal_of_all(build, all, alternatives->count);
    if (winner) {
        gp_strings_extend(build->context, &build->notices, winner->notices);
        decision.plan.reason =
            gp_format(build->context, "with %s, %s", gp_backend_at(decision.backend)->title,
                      decision.plan.reason);
    }
    gp_build_add_decision(build, decision);
    return decision;
}
