#include "toolkit/choose.h"

#include "base/number.h"
#include "toolkit/pitfalls.h"

/* How well a toolkit serves, worst first. */
typedef enum {
    SERVES_NOTHING,
    LACKS_A_LIBRARY,
    BUILDS_WHAT_CANNOT_RUN,
    LEAVES_OUT_A_GPU,
    SERVES_POORLY,
    SERVES_FULLY
} toolkit_grade;

typedef struct {
    gp_build *build;
    gp_build_part *part;
    const gp_builder *builder;
    const gp_component *component;
    gp_decision decision;
    toolkit_grade grade;
    const char *lack; /* A library that it does not have, or that runs on none of the GPUs. */
    const char
        *caveat; /* A library that lacks kernels, where the component is built all the same. */
    const char *error;   /* It cannot build the user's list. */
    const char *refusal; /* It works, but failed a trial of this component's list. */
} toolkit_candidate;

/* Whether the component can run there with its libraries. Sets the caveat, unless there is one. */
static bool libraries_serve(toolkit_candidate *it, const gp_report *machine) {
    gp_context *context = it->build->context;
    bool serve = !gp_component_lacks_gpus(context, it->component, machine);
    for (size_t i = 0; i < it->decision.libraries.count && serve; i++) {
        gp_library_verdict verdict =
            gp_judge_library(context, it->component, &it->decision.libraries.items[i], machine);
        serve = verdict.serves_enough;
        if (verdict.problem && (!it->caveat || !serve))
            it->caveat = gp_format(context, "%s. Fix: %s", verdict.problem, verdict.fix);
    }
    return serve;
}

static void judge_libraries(toolkit_candidate *it) {
    const gp_decision *decision = &it->decision;
    const gp_goal *goal = &it->part->goal;
    it->lack = it->caveat = NULL;
    for (size_t i = 0; i < decision->libraries.count && !it->lack; i++)
        it->lack = gp_linked_library_lack(it->build->context, &decision->libraries.items[i],
                                          &decision->toolkit, &it->part->setup);
    if (it->lack || !decision->libraries.count)
        return;
    bool stays_on = it->component->mode == GP_MODE_ON || gp_goal_has_list(goal);
    for (size_t i = 0; i < goal->machines.count; i++)
        stays_on = libraries_serve(it, &goal->machines.items[i]) || stays_on;
    if (goal->local_machine)
        libraries_serve(it, goal->local_machine);
    it->lack = stays_on ? NULL : it->caveat;
}

static void find_libraries(toolkit_candidate *it) {
    gp_context *context = it->build->context;
    gp_decision *decision = &it->decision;
    for (size_t i = 0; i < it->component->libraries.count; i++) {
        gp_linked_library library = it->builder->find_library(
            context, &decision->toolkit, &it->part->setup, it->component->libraries.items[i]);
        GP_APPEND(context, &decision->libraries, library);
    }
    judge_libraries(it);
}

static void plan_candidate(gp_context *context, void *data) {
    toolkit_candidate *it = data;
    const gp_plan *plan = &it->decision.plan;
    const gp_toolkit *toolkit = &it->decision.toolkit;
    gp_repertoire repertoire = {gp_toolkit_label(context, toolkit), toolkit->version,
                                toolkit->archs, gp_or(toolkit->problem, it->refusal)};
    it->decision.plan = gp_plan_component(context, it->component, &it->part->goal, &repertoire);
    if (plan->outcome != GP_PLAN_ON)
        it->grade = SERVES_NOTHING;
    else if (it->lack)
        it->grade = LACKS_A_LIBRARY;
    else if (!plan->toolkit_misfit)
        it->grade = SERVES_FULLY;
    else if (plan->warn)
        it->grade = BUILDS_WHAT_CANNOT_RUN;
    else
        it->grade = plan->leaves_out_gpu ? LEAVES_OUT_A_GPU : SERVES_POORLY;
}

/* Asks the toolkit what it has, and compiles nothing. */
static toolkit_candidate examine_candidate(gp_build *build, const gp_component *component,
                                           gp_toolkit *toolkit) {
    gp_context *context = build->context;
    gp_backend_id backend = gp_component_backend(component);
    toolkit_candidate it = {.build = build,
                            .part = &build->parts[backend],
                            .builder = gp_builder_of(backend),
                            .component = component};
    if (component->kind == GP_USES_COMPILER && !toolkit->archs.count && !toolkit->problem)
        it.builder->ask(context, toolkit, &it.part->setup, &build->memo);
    it.decision.toolkit = *toolkit;
    if (component->kind == GP_USES_HEADER && it.builder->judge_header)
        it.builder->judge_header(context, &it.decision.toolkit, &it.part->setup, &build->memo);
    find_libraries(&it);
    if (!gp_attempt(context, plan_candidate, &it))
        it.error = gp_format(context, "%s", context->error);
    return it;
}

static void try_candidate(toolkit_candidate *it) {
    gp_build *build = it->build;
    gp_toolkit *toolkit = &it->decision.toolkit;
    const gp_archs *archs = &it->decision.plan.archs;
    if (it->grade == SERVES_NOTHING || it->component->kind != GP_USES_COMPILER)
        return;
    if (!toolkit->tried)
        it->builder->try_out(build->context, toolkit, &it->part->setup, &build->memo, archs);
    toolkit->tried = true;
    if (!toolkit->problem && it->builder->try_archs)
        it->refusal = it->builder->try_archs(
            build->context, &(gp_trial){*toolkit, it->part->setup, &build->memo, *archs});
    plan_candidate(build->context, it);
}

static gp_toolkits installed_toolkits(const toolkit_candidate *first) {
    const gp_build *build = first->build;
    if (!first->builder->installed)
        return (gp_toolkits){0};
    return first->builder->installed(build->context, build->settings, &first->part->setup);
}

/* The first other toolkit that reaches `enough`, else the best one above the first choice. It has
 * passed its trial. Its grade is SERVES_NOTHING if there is none. */
static toolkit_candidate best_other(const toolkit_candidate *first, toolkit_grade enough) {
    gp_context *context = first->build->context;
    gp_toolkits toolkits = installed_toolkits(first);
    gp_strings seen = {0};
    toolkit_candidate best = {0};
    toolkit_grade grade = first->grade > LACKS_A_LIBRARY ? first->grade : LACKS_A_LIBRARY;
    gp_strings_add(context, &seen, gp_toolkit_identity(context, &first->decision.toolkit));
    for (size_t i = 0; i < toolkits.count && best.grade < enough; i++) {
        toolkit_candidate other =
            examine_candidate(first->build, first->component, &toolkits.items[i]);
        const char *identity = gp_toolkit_identity(context, &other.decision.toolkit);
        if (gp_strings_have(&seen, identity) || other.grade <= grade)
            continue;
        gp_strings_add(context, &seen, identity);
        try_candidate(&other);
        if (other.grade > grade) {
            best = other;
            grade = other.grade;
        }
    }
    return best;
}

static const char *shortfall_of(const toolkit_candidate *it) {
    if (it->error)
        return it->error;
    if (it->grade == SERVES_POORLY && it->decision.plan.wanted_ptx_fails)
        return it->decision.plan.ptx_problem;
    return it->grade == LACKS_A_LIBRARY ? it->lack : it->decision.plan.reason;
}

static const char *advice_to_select(const toolkit_candidate *it) {
    gp_context *context = it->build->context;
    const gp_build_setup *setup = &it->part->setup;
    const gp_toolkit *toolkit = &it->decision.toolkit;
    bool is_settled =
        setup->cmake && (setup->cmake->keeps_compiler || setup->cmake->package_compiler);
    const char *label = gp_toolkit_label(context, toolkit);
    if (setup->runs_as_given || (setup->cmake && setup->cmake->is_visual_studio))
        return gp_format(context, ". %s fits, but %s names another", label, setup->words.compiler);
    /* Where a named folder wins over a named compiler, only another folder is a cure. */
    if (setup->root && !setup->cmake && !gp_starts_with(setup->words.compiler, "--") &&
        it->builder->root_holds_compiler)
        return gp_format(context, ". %s fits: select it with %s%s%s", label, setup->words.root,
                         gp_starts_with(setup->words.root, "--") ? "=" : " ",
                         toolkit->roots.items[0]);
    return gp_format(context, ". %s fits: select it with %s%s=%s%s", label,
                     setup->cmake ? "-D" : "", setup->words.compiler, toolkit->compiler,
                     is_settled ? " in a fresh build directory" : "");
}

static const char *advice_to_bridge(const toolkit_candidate *it) {
    const gp_build *build = it->build;
    bool is_here = gp_goal_is_this_machine(&it->part->goal) && !build->machine_report &&
                   !gp_is_replayed(build->settings->capture);
    const char *advice =
        is_here && it->decision.plan.driver_is_too_old && it->builder->bridge_driver
            ? it->builder->bridge_driver(build->context, build->settings, &it->decision.toolkit)
            : NULL;
    return advice ? gp_format(build->context, ". %s", advice) : "";
}

static bool links_a_runtime(const gp_decision *decision, const gp_linked_libraries *runtimes) {
    for (size_t l = 0; l < decision->libraries.count; l++)
        for (size_t r = 0; r < runtimes->count; r++)
            if (gp_equal(decision->libraries.items[l].name, runtimes->items[r].name))
                return true;
    return false;
}

static gp_recipe recipe_of(const gp_build *build, const gp_component *component,
                           const gp_decision *decision) {
    gp_context *context = build->context;
    const gp_toolkit *toolkit = &decision->toolkit;
    bool compiles = component->kind == GP_USES_COMPILER;
    gp_recipe recipe = {.toolkit_version = toolkit->version == GP_UNKNOWN
                                               ? ""
                                               : gp_version_text(context, toolkit->version),
                        .compiler = compiles ? toolkit->compiler : NULL};
    gp_builder_of(toolkit->backend)
        ->start_recipe(context, toolkit, &build->parts[toolkit->backend].setup,
                       compiles ? &decision->plan.archs : NULL, &recipe);
    for (size_t i = 0; i < decision->libraries.count; i++) {
        const gp_linked_library *library = &decision->libraries.items[i];
        gp_strings_add_new(context, &recipe.include_folders, library->include_folder);
        gp_strings_extend(context, &recipe.library_files, library->files);
    }
    if (compiles && !links_a_runtime(decision, &recipe.runtimes)) {
        const gp_linked_library *runtime = &recipe.runtimes.items[0];
        gp_strings_add(context, &recipe.library_files,
                       runtime->files.count ? runtime->files.items[0] : runtime->stem);
    }
    return recipe;
}

void gp_choose_host_compiler(gp_build *build, const gp_component *component,
                             gp_decision *decision) {
    gp_toolkit *toolkit = &decision->toolkit;
    const gp_builder *builder = gp_builder_of(toolkit->backend);
    const gp_build_setup *setup = &build->parts[toolkit->backend].setup;
    if (toolkit->tried || !builder->chooses_host || !builder->chooses_host(toolkit, setup))
        return;
    builder->try_out(build->context, toolkit, setup, &build->memo, &decision->plan.archs);
    toolkit->tried = true;
    gp_strings_add_new(build->context, &build->notices, toolkit->host_notice);
    decision->recipe = recipe_of(build, component, decision);
}

/* A toolkit that a component compiles or links with serves the later components too. */
static gp_decision settle_on(toolkit_candidate *it) {
    gp_build *build = it->build;
    gp_decision *decision = &it->decision;
    bool compiles = it->component->kind == GP_USES_COMPILER;
    if (compiles)
        it->part->toolkit = decision->toolkit;
    if (decision->plan.outcome != GP_PLAN_ON)
        return *decision;
    it->part->may_choose = it->part->may_choose && !compiles && !decision->libraries.count;
    gp_strings_add_new(build->context, &build->notices, decision->toolkit.host_notice);
    decision->recipe = recipe_of(build, it->component, decision);
    return *decision;
}

/* CMake keeps the libraries of the first toolkit that it has found, so that one is taken unless
 * another was named. Returns whether they go with the part's toolkit. */
static bool follow_package(gp_build *build, gp_build_part *part) {
    gp_context *context = build->context;
    const gp_builder *builder = gp_builder_of(part->toolkit.backend);
    const char *compiler = part->setup.cmake ? part->setup.cmake->package_compiler : NULL;
    if (!compiler || gp_equal(part->toolkit.compiler, compiler))
        return true;
    gp_toolkit own = part->toolkit;
    gp_toolkit found = gp_toolkit_at(context, own.backend, compiler, builder->cmake_package);
    builder->ask(context, &own, &part->setup, &build->memo);
    builder->ask(context, &found, &part->setup, &build->memo);
    if (own.version == found.version)
        return true;
    if (!own.is_named && !found.problem) {
        part->toolkit = found;
        return true;
    }
    gp_strings_add_new(
        context, &build->notices,
        gp_format(context,
                  "the %s targets of this build directory are those of %s, so components do not "
                  "link them. A fresh one would have those of %s",
                  builder->cmake_namespace, compiler, gp_toolkit_label(context, &own)));
    return false;
}

static toolkit_candidate first_choice(gp_build *build, const gp_component *component) {
    gp_context *context = build->context;
    const gp_builder *builder = gp_builder_of(gp_component_backend(component));
    gp_build_part *part = &build->parts[gp_component_backend(component)];
    if (!part->has_toolkit)
        part->toolkit = builder->find(context, build->settings, &part->setup);
    if (!part->has_toolkit && builder->notice)
        gp_strings_add_new(context, &build->notices,
                           builder->notice(context, &part->setup, &build->memo));
    part->has_toolkit = true;
    bool has_other_package = !follow_package(build, part);
    toolkit_candidate it = examine_candidate(build, component, &part->toolkit);
    it.decision.has_other_package = has_other_package;
    return it;
}

gp_decision gp_decide_with_best_toolkit(gp_build *build, const gp_component *component) {
    gp_context *context = build->context;
    toolkit_candidate it = first_choice(build, component), other = {0};
    if (!build->skip_trial)
        try_candidate(&it);
    bool falls_short = it.grade < SERVES_POORLY;
    bool may_move = it.part->may_choose && !it.part->toolkit.is_named &&
                    (falls_short || it.decision.plan.wanted_ptx_fails);
    if (it.grade < SERVES_FULLY)
        other = best_other(&it, may_move && falls_short ? SERVES_POORLY : SERVES_FULLY);
    if (may_move && other.grade) {
        gp_strings_add(context, &build->notices,
                       gp_format(context, "%s is used, since the first choice falls short: %s",
                                 gp_toolkit_label(context, &other.decision.toolkit),
                                 shortfall_of(&it)));
        it.part->toolkit = other.decision.toolkit;
        it = other;
        other.grade = SERVES_NOTHING;
    }
    const char *advice = other.grade ? advice_to_select(&other) : "";
    if (it.error)
        gp_fail(context, "%s%s", it.error, advice);
    gp_plan *plan = &it.decision.plan;
    if (it.grade != SERVES_NOTHING && build->system_finds_libraries) {
        it.lack = it.caveat = NULL;
        if (it.part->found.count) {
            it.decision.libraries = it.part->found;
            judge_libraries(&it);
        }
        if (it.grade == LACKS_A_LIBRARY && !it.lack)
            advice = "";
    }
    if (it.grade != SERVES_NOTHING && it.lack) {
        *plan = gp_plan_refusal(component, it.lack);
        plan->warn = true;
    } else if (it.grade != SERVES_NOTHING && it.caveat) {
        plan->reason = gp_format(context, "%s; %s", plan->reason, it.caveat);
        plan->warn = plan->has_notes = true;
    }
    /* A toolchain that is there and fails is a surprise, whether or not a GPU was seen. */
    plan->warn = plan->warn || (it.decision.toolkit.tried && it.decision.toolkit.problem);
    plan->reason = gp_format(context, "%s%s%s", plan->reason, advice_to_bridge(&it), advice);
    return settle_on(&it);
}

gp_decisions gp_decide_with_each_toolkit(gp_build *build, const gp_component *component) {
    gp_context *context = build->context;
    toolkit_candidate first = first_choice(build, component);
    gp_toolkits others = installed_toolkits(&first);
    gp_decisions all = {0};
    gp_strings seen = {0};
    for (size_t i = 0; i <= others.count; i++) {
        toolkit_candidate it =
            i ? examine_candidate(build, component, &others.items[i - 1]) : first;
        const gp_toolkit *toolkit = &it.decision.toolkit;
        const char *identity = gp_toolkit_identity(context, toolkit);
        bool is_there = toolkit->compiler || toolkit->is_named || !toolkit->problem;
        if (!is_there || gp_strings_have(&seen, identity))
            continue;
        gp_strings_add(context, &seen, identity);
        try_candidate(&it);
        const char *bridge = advice_to_bridge(&it);
        if (it.grade <= LACKS_A_LIBRARY) {
            gp_plan refusal =
                gp_plan_refusal(component, gp_or(toolkit->problem, shortfall_of(&it)));
            refusal.driver_is_too_old = it.decision.plan.driver_is_too_old;
            it.decision.plan = refusal;
        }
        it.decision.plan.reason = gp_format(context, "%s%s", it.decision.plan.reason, bridge);
        GP_APPEND(context, &all, it.decision);
    }
    return all;
}
