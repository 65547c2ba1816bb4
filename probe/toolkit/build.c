#include "toolkit/build.h"

#include "detect/probe.h"
#include "detect/saved_report.h"
#include "detect/system_files.h"
#include "os/files.h"
#include "toolkit/choose.h"

#include <string.h>

/* How long a build tool may wait for a driver that has already used up its time with us. */
#define SECOND_CHANCE_MS 3000

typedef struct {
    gp_goal goal;
    const char *part; /* Of the goal, between semicolons. */
} goal_reader;

static void read_goal_words(gp_context *context, void *data) {
    goal_reader *reader = data;
    gp_goal_add_words(context, &reader->goal, reader->part);
}

/* The saved report that a part of a goal names, whether or not it exists; or NULL. */
static const char *report_named(gp_context *context, const char *part, const gp_strings *folders) {
    goal_reader reader = {{.kind = GP_FOR_LIST}, part};
    if (gp_attempt(context, read_goal_words, &reader))
        return NULL;
    for (size_t i = 0; i < folders->count && !gp_path_is_absolute(part); i++) {
        const char *path = gp_path_join(context, folders->items[i], part);
        if (gp_file_inspect(path).type == GP_REGULAR_FILE)
            return path;
    }
    bool is_path = gp_contains(gp_lower(context, part), ".json") || strpbrk(part, "/\\");
    return is_path || gp_file_inspect(part).type == GP_REGULAR_FILE ? part : NULL;
}

static GP_NORETURN void refuse_goal(gp_context *context, const char *wording, const char *variable,
                                    const char *why) {
    gp_fail(context,
            "%s%scannot build for '%.200s': %s. The choices are native, native+PTX, portable, "
            "native-or-portable, none, a list of architectures or generations, or saved .json "
            "reports",
            gp_or(variable, ""), variable ? ": " : "", wording, why);
}

static gp_goal parse_goal(gp_context *context, const char *wording, const char *variable,
                          const gp_strings *folders, gp_backend_id backend) {
    gp_strings parts = gp_split(context, wording, ";");
    goal_reader reader = {{.kind = GP_FOR_LIST, .spelling = gp_code_of(backend)}, NULL};
    gp_text resolved = gp_text_new(context);
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = gp_trimmed(context, parts.items[i], strlen(parts.items[i]));
        const char *report = report_named(context, part, folders);
        if (report)
            GP_APPEND(context, &reader.goal.machines, gp_saved_report_read(context, report));
        reader.part = report ? NULL : part;
        if (!gp_attempt(context, read_goal_words, &reader))
            refuse_goal(context, wording, variable, context->error);
        gp_text_join(&resolved, ";", gp_or(report, part));
    }
    if (reader.goal.kind == GP_FOR_LIST && !gp_goal_has_list(&reader.goal))
        refuse_goal(context, wording, variable, "the list is empty");
    reader.goal.wording = resolved.data;
    return reader.goal;
}

/* For a user who has not chosen. A package must be the same on every builder, so this machine plays
 * no part in it. Any other build must run here if it can. */
static gp_goal goal_by_default(gp_context *context, const gp_goal_choices *choices,
                               gp_backend_id backend) {
    const gp_strings *folders = &choices->project_folders;
    bool is_package = choices->sign && !gp_sign_is_wheel(choices->sign);
    gp_goal goal =
        parse_goal(context, gp_or(choices->project_default, "native"), NULL, folders, backend);
    if (choices->sign && gp_goal_is_this_machine(&goal)) {
        goal.kind = GP_FOR_LIST; /* What the default lists beside native is still built. */
        goal.portable = true;
        goal.with_forward_code = false;
        goal.wording = "portable";
        goal.sign = choices->sign;
        goal.adds_local_gpus = !is_package;
    }
    goal.should_run_here = goal.kind == GP_FOR_LIST && !is_package;
    goal.unchosen = !choices->project_default;
    goal.is_default = true;
    return goal;
}

gp_goal gp_goal_choose(gp_context *context, const gp_goal_choices *choices, gp_backend_id backend) {
    const char *stronger = gp_or(choices->own, choices->torch);
    const char *users = gp_or(stronger, choices->cmake);
    if (!stronger && users && gp_parse_switch(context, users) == 0)
        return (gp_goal){.kind = GP_FOR_OWN_FLAGS, .wording = users};
    gp_strings folders = choices->user_folders;
    gp_strings_extend(context, &folders, choices->project_folders);
    const char *variable = NULL;
    if (users && !choices->own)
        variable = stronger ? gp_builder_of(backend)->torch_variable : choices->cmake_variable;
    gp_goal goal = users ? parse_goal(context, users, variable, &folders, backend)
                         : goal_by_default(context, choices, backend);
    gp_archs own = gp_archs_of(context, &goal.listed, backend);
    bool takes_generations = gp_code_of(backend) && gp_code_of(backend)->is_generation;
    if (!choices->own && users &&
        (own.count != goal.listed.count || (goal.generations.count && !takes_generations)))
        gp_fail(context,
                "%s: cannot build for '%.200s': that list is for %s alone. One for several back "
                "ends goes in GPUPROBE_BUILD_FOR",
                gp_or(variable, "the list"), users, gp_backend_at(backend)->title);
    goal.listed = own;
    if (!takes_generations)
        goal.generations.count = 0;
    for (size_t i = 0; choices->torch && !choices->own && i < goal.generations.count; i++)
        if (!gp_ends_with(goal.generations.items[i], "+ptx")) /* As PyTorch reads the name. */
            goal.generations.items[i] = gp_format(context, "%s+ptx", goal.generations.items[i]);
    return goal;
}

void gp_build_prepare(gp_build *build, gp_backend_id backend, gp_build_setup setup,
                      const gp_goal_choices *choices) {
#ifdef __aarch64__
    const char *own_processor = "aarch64";
#else
    const char *own_processor = NULL;
#endif
    gp_context *context = build->context;
    gp_build_part *part = &build->parts[backend];
    gp_strings_add(context, &setup.system_prefixes,
                   gp_system_path(context, build->settings, "/usr/local"));
    gp_strings_add(context, &setup.system_prefixes,
                   gp_system_path(context, build->settings, "/usr"));
    const gp_builder *builder = gp_builder_of(backend);
    setup.words.compiler = gp_or(setup.words.compiler, builder->compiler_variable);
    setup.words.root = gp_or(setup.words.root, builder->root_variable);
    setup.words.library_path = gp_or(setup.words.library_path, "CMAKE_PREFIX_PATH");
    setup.driver_timeout_ms = build->settings->timeout_ms;
    part->setup = setup;
    part->goal = gp_goal_choose(context, choices, backend);
    part->goal.processor = gp_or(setup.processor, own_processor);
    part->goal.setting = setup.cmake ? "-DGPUPROBE_BUILD_FOR" : "GPUPROBE_BUILD_FOR";
    build->asked |= GP_ONLY_BACKEND(backend);
    if (!build->memo.session)
        build->memo.session =
            gp_format(context, "%" PRId64 "-%" PRId64, gp_process_id(), gp_clock_ms());
}

gp_backend_set gp_backends_in_question(const gp_alternatives *alternatives, gp_backend_id always) {
    gp_backend_set backends = 0;
    for (size_t i = 0; i < alternatives->count; i++) {
        gp_backend_id backend = gp_component_backend(&alternatives->items[i]);
        if (alternatives->items[i].mode != GP_MODE_OFF || backend == always)
            backends |= GP_ONLY_BACKEND(backend);
    }
    return backends;
}

static const char *notice_of_sign(gp_context *context, const gp_goal *goal) {
    if (!goal->sign)
        return NULL;
    if (goal->adds_local_gpus)
        return gp_format(context,
                         "%s shows that a wheel is built, so it is portable, and has code for this "
                         "machine's GPUs too. For those GPUs alone, use %s=native",
                         goal->sign, goal->setting);
    return gp_format(context,
                     "%s shows a package build, so it is portable. To build for this machine, use "
                     "%s=native",
                     goal->sign, goal->setting);
}

static gp_report look_at_machine(gp_build *build, gp_backend_set asked) {
    gp_report machine = gp_probe_machine(build->context, build->settings, asked,
                                         build->memo.folder ? &build->memo : NULL);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        int64_t *timeout = &build->parts[id].setup.driver_timeout_ms;
        if (machine.verdicts[id].status == GP_TIMEOUT && *timeout > SECOND_CHANCE_MS)
            *timeout = SECOND_CHANCE_MS;
    }
    return machine;
}

/* Gives this machine to each goal that means it. It is looked at once, for all of them. */
static void examine_goals(gp_build *build) {
    gp_context *context = build->context;
    gp_backend_set native = 0;
    for (gp_backend_id id = 0; id < gp_backend_count() && !build->used_goal; id++)
        if (build->asked & GP_ONLY_BACKEND(id) && gp_goal_is_this_machine(&build->parts[id].goal))
            native |= GP_ONLY_BACKEND(id);
    if (!build->used_goal)
        gp_strings_add_new(context, &build->notices,
                           notice_of_sign(context, gp_build_main_goal(build)));
    build->used_goal = true;
    if (!native)
        return;
    gp_report machine =
        gp_report_not_probed("this is a cross build, so this machine's GPUs do not count");
    if (build->machine_report) {
        machine = gp_saved_report_read(context, build->machine_report);
        machine.origin = NULL;
    } else if (!build->is_cross) {
        machine = look_at_machine(build, native);
    }
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (native & GP_ONLY_BACKEND(id))
            GP_APPEND(context, &build->parts[id].goal.machines, machine);
}

const gp_goal *gp_build_examine(gp_build *build, gp_backend_id backend) {
    gp_goal *goal = &build->parts[backend].goal;
    examine_goals(build);
    if (!goal->should_run_here || goal->local_machine || build->is_cross)
        return goal;
    gp_report *machine = gp_allocate(build->context, 1, sizeof *machine);
    *machine = look_at_machine(build, GP_ONLY_BACKEND(backend));
    goal->local_machine = machine;
    return goal;
}

const gp_goal *gp_build_main_goal(const gp_build *build) {
    const gp_goal *first = NULL;
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        const gp_goal *goal = &build->parts[id].goal;
        if (!(build->asked & GP_ONLY_BACKEND(id)))
            continue;
        if (gp_goal_is_this_machine(goal) || goal->machines.count)
            return goal;
        first = first ? first : goal;
    }
    return first;
}

gp_report gp_build_summary(gp_build *build) {
    examine_goals(build);
    /* A saved report knows every back end, and must give the same files as its machine does. */
    return gp_report_about(
        build->context, gp_goal_summary(build->context, gp_build_main_goal(build)), build->asked);
}

gp_decisions gp_build_survey(gp_build *build, const gp_component *component) {
    examine_goals(build);
    return gp_decide_with_each_toolkit(build, component);
}

static const gp_decision *find_decision(const gp_build *build, const char *name) {
    const char *identifier = gp_identifier(build->context, name, false);
    for (size_t i = 0; i < build->decisions.count; i++)
        if (gp_equal(build->decisions.items[i].identifier, identifier))
            return &build->decisions.items[i];
    return NULL;
}

void gp_build_add_decision(gp_build *build, gp_decision decision) {
    if (find_decision(build, decision.name))
        gp_fail(build->context, "the component %s is declared twice", decision.name);
    decision.identifier = gp_identifier(build->context, decision.name, false);
    GP_APPEND(build->context, &build->decisions, decision);
}

static const char *why_dependency_is_missing(const gp_build *build, const gp_component *component) {
    const char *missing = NULL;
    gp_backend_id own = gp_component_backend(component);
    for (size_t i = 0; i < component->depends.count; i++) {
        const gp_decision *other = find_decision(build, component->depends.items[i]);
        if (!other)
            gp_fail(build->context,
                    "the component %s depends on %s, which is not declared before it",
                    component->name, component->depends.items[i]);
        if (other->plan.outcome != GP_PLAN_ON && !missing)
            missing = gp_format(build->context, "it depends on %s, which is off", other->name);
        if (other->backends & GP_ONLY_BACKEND(own) && other->backend != own && !missing)
            missing = gp_format(build->context, "it depends on %s, which is built for %s",
                                other->name, gp_backend_at(other->backend)->title);
    }
    return missing;
}

gp_decision gp_build_weigh(gp_build *build, const gp_component *component) {
    gp_context *context = build->context;
    gp_decision decision = {0};
    if (component->built_by)
        gp_fail(context, "component %s: built-with is only for code that has been built",
                component->name);
    const char *missing = why_dependency_is_missing(build, component);
    const gp_goal *goal = &build->parts[gp_component_backend(component)].goal;
    bool is_off = component->mode == GP_MODE_OFF;
    if (!is_off && !missing)
        gp_build_examine(build, gp_component_backend(component));
    decision.plan = missing && !is_off ? gp_plan_refusal(component, missing)
                                       : gp_plan_component(context, component, goal, NULL);
    if (decision.plan.outcome == GP_PLAN_NEEDS_TOOLKIT)
        decision = gp_decide_with_best_toolkit(build, component);
    gp_decision_describe(&decision, component);
    gp_log(context, "plan: %s is %s: %s", component->name,
           decision.plan.outcome == GP_PLAN_ON ? "on" : "off", decision.plan.reason);
    return decision;
}

gp_decision gp_build_decide(gp_build *build, const gp_component *component) {
    gp_decision decision = gp_build_weigh(build, component);
    gp_build_add_decision(build, decision);
    return decision;
}
