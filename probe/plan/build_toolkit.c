/* Which of the installed toolkits builds a component, and which one to advise. */
#include "plan/build.h"

#include "base/number.h"
#include "os/paths.h"
#include "os/system.h"

/* How well a toolkit serves, worst first. */
typedef enum {
    SERVES_NOTHING,
    LACKS_A_LIBRARY,
    BUILDS_WHAT_CANNOT_RUN,
    LEAVES_OUT_A_GPU,
    GIVES_ONLY_PTX,
    SERVES_FULLY
} toolkit_grade;

typedef struct {
    gp_build *build;
    const gp_component *component;
    gp_decision decision;
    toolkit_grade grade;
    const char *lack;  /* A library that it does not have. */
    const char *error; /* It cannot build the user's list. */
} toolkit_candidate;

static void find_libraries(toolkit_candidate *it) {
    gp_context *context = it->build->context;
    gp_decision *decision = &it->decision;
    for (size_t i = 0; i < it->component->libraries.count; i++) {
        gp_linked_library library = gp_linked_library_find(
            context, &decision->toolkit, &it->build->toolchain, it->component->libraries.items[i]);
        const char *lack = gp_linked_library_lack(context, &library, &decision->toolkit);
        if (gp_equal(it->build->lacking_library, library.name))
            it->lack =
                gp_or(lack, gp_format(context, "CMake cannot find the library %s", library.name));
        it->lack = gp_or(it->lack, lack);
        GP_APPEND(context, &decision->libraries, library);
    }
}

/* A driver-only component needs the toolkit's header, and no compiler that works. */
static void judge_by_header(gp_context *context, gp_toolkit *toolkit,
                            const gp_toolchain *toolchain) {
    if (gp_toolkit_header(context, toolkit, toolchain, &toolkit->version))
        toolkit->problem = NULL;
    else if (toolkit->compiler)
        toolkit->problem = gp_format(context, "the toolkit of %s has no cuda.h", toolkit->compiler);
    else
        toolkit->problem = "no cuda.h was found; set CUDAToolkit_ROOT to a CUDA toolkit";
}

static void plan_candidate(gp_context *context, void *data) {
    toolkit_candidate *it = data;
    const gp_plan *plan = &it->decision.plan;
    it->decision.plan =
        gp_plan_component(context, it->component, &it->build->target, &it->decision.toolkit);
    if (plan->outcome != GP_PLAN_ON)
        it->grade = SERVES_NOTHING;
    else if (it->lack)
        it->grade = LACKS_A_LIBRARY;
    else if (!plan->toolkit_misfit)
        it->grade = SERVES_FULLY;
    else if (plan->warn)
        it->grade = BUILDS_WHAT_CANNOT_RUN;
    else
        it->grade = plan->leaves_out_gpu ? LEAVES_OUT_A_GPU : GIVES_ONLY_PTX;
}

/* Asks the toolkit what it has, and compiles nothing. */
static toolkit_candidate examine_candidate(gp_build *build, const gp_component *component,
                                           gp_toolkit *toolkit) {
    gp_context *context = build->context;
    if (!toolkit->archs.count && !toolkit->problem &&
        (component->kind == GP_USES_COMPILER ||
         !gp_toolkit_is_plain(context, toolkit, &build->toolchain)))
        gp_toolkit_ask(context, toolkit, &build->toolchain, &build->memo);
    toolkit_candidate it = {
        .build = build, .component = component, .decision = {.toolkit = *toolkit}};
    if (component->kind == GP_USES_HEADER)
        judge_by_header(context, &it.decision.toolkit, &build->toolchain);
    find_libraries(&it);
    if (!gp_attempt(context, plan_candidate, &it))
        it.error = gp_format(context, "%s", context->error);
    return it;
}

static void try_candidate(toolkit_candidate *it) {
    gp_build *build = it->build;
    gp_toolkit *toolkit = &it->decision.toolkit;
    if (it->grade == SERVES_NOTHING || it->component->kind != GP_USES_COMPILER || toolkit->tried)
        return;
    toolkit->tried = true;
    gp_toolkit_try(build->context, toolkit, &build->toolchain, &build->memo,
                   &it->decision.plan.archs);
    plan_candidate(build->context, it);
}

/* The first other toolkit that reaches `enough`, else the best one above `grade`. It has passed
 * its trial. Its grade is SERVES_NOTHING if there is none. */
static toolkit_candidate best_other(gp_build *build, const gp_component *component,
                                    toolkit_grade grade, toolkit_grade enough) {
    gp_context *context = build->context;
    gp_strings compilers = gp_toolkits_installed(context, build->settings, &build->toolchain);
    gp_strings seen = {0};
    toolkit_candidate best = {0};
    grade = grade > LACKS_A_LIBRARY ? grade : LACKS_A_LIBRARY;
    gp_strings_add(context, &seen, gp_toolkit_identity(context, &build->toolkit));
    for (size_t i = 0; i < compilers.count && best.grade < enough; i++) {
        gp_toolkit toolkit = gp_toolkit_at(context, compilers.items[i], "a search");
        toolkit_candidate other = examine_candidate(build, component, &toolkit);
        const char *identity = gp_toolkit_identity(context, &toolkit);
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
    return it->grade == LACKS_A_LIBRARY ? it->lack : it->decision.plan.reason;
}

static const char *advice_to_select(const gp_build *build, const gp_toolkit *toolkit) {
    const gp_toolchain *toolchain = &build->toolchain;
    return gp_format(
        build->context, ". %s fits: select it with %s%s%s",
        gp_toolkit_label(build->context, toolkit),
        toolchain->from_cmake ? "-DCMAKE_CUDA_COMPILER=" : "--nvcc=", toolkit->compiler,
        toolchain->enabled_by_project ? " in a new build directory" : "");
}

static gp_recipe recipe_of(const gp_build *build, const gp_component *component,
                           const gp_decision *decision) {
    gp_context *context = build->context;
    const gp_toolkit *toolkit = &decision->toolkit;
    gp_recipe recipe = {.toolkit_version = toolkit->version == GP_UNKNOWN
                                               ? ""
                                               : gp_version_text(context, toolkit->version)};
    int64_t unused;
    const char *include = gp_toolkit_header(context, toolkit, &build->toolchain, &unused);
    gp_strings_add_new(context, &recipe.include_folders, include);
    /* From CUDA 13, Thrust, CUB and libcu++ are there. */
    const char *cccl = gp_path_join(context, gp_or(include, ""), "cccl");
    gp_strings_add_new(context, &recipe.include_folders, include && gp_exists(cccl) ? cccl : NULL);
    bool names_runtime = false;
    for (size_t i = 0; i < decision->libraries.count; i++) {
        const gp_linked_library *library = &decision->libraries.items[i];
        names_runtime = names_runtime || gp_starts_with(library->name, "cudart");
        if (build->system_finds_libraries)
            continue;
        gp_strings_add_new(context, &recipe.include_folders, library->include_folder);
        gp_strings_extend(context, &recipe.library_files, library->files);
    }
    if (component->kind != GP_USES_COMPILER)
        return recipe;
    recipe.compiler = toolkit->compiler;
    recipe.arguments = toolkit->arguments;
    recipe.host_compiler = gp_or(toolkit->host_compiler, build->toolchain.host_compiler);
    recipe.chose_host_compiler = toolkit->chose_host_compiler;
    recipe.clang = toolkit->clang;
    if (!names_runtime) {
        gp_strings runtime =
            gp_linked_library_find(context, toolkit, &build->toolchain, "cudart_static").files;
        gp_strings_add(context, &recipe.library_files,
                       runtime.count ? runtime.items[0] : "cudart_static");
    }
    return recipe;
}

/* A toolkit that a component compiles or links with serves the later components too. */
static gp_decision settle_on(toolkit_candidate *it) {
    gp_build *build = it->build;
    gp_decision *decision = &it->decision;
    bool compiles = it->component->kind == GP_USES_COMPILER;
    if (compiles)
        build->toolkit = decision->toolkit;
    if (decision->plan.outcome != GP_PLAN_ON)
        return *decision;
    build->may_choose = build->may_choose && !compiles && !decision->libraries.count;
    gp_strings_add_new(build->context, &build->notices, decision->toolkit.host_notice);
    decision->recipe = recipe_of(build, it->component, decision);
    return *decision;
}

gp_decision gp_build_with_toolkit(gp_build *build, const gp_component *component) {
    gp_context *context = build->context;
    if (!build->used_toolkit) {
        build->toolkit = gp_toolkit_find(context, build->settings, &build->toolchain);
        gp_strings_add_new(context, &build->notices,
                           gp_toolkits_at_odds(context, &build->toolchain, &build->memo));
    }
    build->used_toolkit = true;
    toolkit_candidate it = examine_candidate(build, component, &build->toolkit), other = {0};
    if (!build->skip_trial)
        try_candidate(&it);
    bool may_move = build->may_choose && !build->toolkit.is_named && it.grade < GIVES_ONLY_PTX;
    if (it.grade < SERVES_FULLY)
        other = best_other(build, component, it.grade, may_move ? GIVES_ONLY_PTX : SERVES_FULLY);
    if (may_move && other.grade) {
        gp_strings_add(context, &build->notices,
                       gp_format(context, "%s is used, since the first choice falls short: %s",
                                 gp_toolkit_label(context, &other.decision.toolkit),
                                 shortfall_of(&it)));
        build->toolkit = other.decision.toolkit;
        return settle_on(&other);
    }
    const char *advice = other.grade ? advice_to_select(build, &other.decision.toolkit) : "";
    if (it.error)
        gp_fail(context, "%s%s", it.error, advice);
    gp_plan *plan = &it.decision.plan;
    if (it.grade == LACKS_A_LIBRARY && build->system_finds_libraries && !build->lacking_library)
        return settle_on(&it);
    if (it.grade == LACKS_A_LIBRARY) {
        *plan = gp_plan_refusal(component, it.lack);
        plan->warn = true;
    }
    plan->reason = gp_format(context, "%s%s", plan->reason, advice);
    return settle_on(&it);
}
