/* What each toolkit of a back end builds for this machine, and what stands in the way. */
#include "cli/doctor.h"

#include "base/number.h"
#include "toolkit/pitfalls.h"
#include "toolkit/torch.h"

#include <string.h>

typedef struct {
    gp_context *context;
    gp_build *build;
    const gp_report *machine;
    const gp_backend *backend;
    gp_torch torch;
    gp_component component;
    gp_finding finding;
} backend_case;

static void add_trouble(backend_case *it, const char *problem, const char *step) {
    GP_APPEND(it->context, &it->finding.troubles, ((gp_trouble){problem, step}));
}

gp_releases gp_releases_for_machine(const gp_report *machine, gp_backend_id id) {
    gp_releases common = {0, GP_NO_LAST_RELEASE};
    for (size_t i = 0; i < machine->devices.count && gp_code_of(id); i++) {
        if (!machine->devices.items[i].uses[id].usable)
            continue;
        gp_releases span = gp_code_of(id)->releases_for(&machine->devices.items[i]);
        common.first = span.first > common.first ? span.first : common.first;
        common.last = span.last < common.last ? span.last : common.last;
    }
    return common;
}

/* PyTorch's own release if that fits, else the newest whose PTX the driver loads too. */
static const char *step_to_install(const backend_case *it) {
    gp_context *context = it->context;
    gp_backend_id id = it->finding.backend;
    gp_releases span = gp_releases_for_machine(it->machine, id);
    int64_t driver = it->machine->verdicts[id].driver_version, torch = it->torch.toolkit_version;
    const char *start = gp_format(context, "install the toolkit of %s", it->backend->title);
    if (!it->backend->code || !it->backend->code->oldest_driver || driver == GP_UNKNOWN)
        return span.first ? gp_format(context, "%s %s or later", start,
                                      gp_version_text(context, span.first))
                          : start;
    int64_t release = driver < span.last ? driver : span.last;
    if (torch >= span.first && torch <= span.last &&
        driver >= it->backend->code->oldest_driver(torch, false))
        release = torch;
    return gp_format(context, "%s %s", start, gp_version_text(context, release));
}

/* For a toolkit that works, but not for each GPU here or not with this driver. */
static const char *step_past_misfit(const backend_case *it, const gp_decision *decision) {
    gp_context *context = it->context;
    const gp_toolkit *toolkit = &decision->toolkit;
    gp_built_code code = {toolkit->backend, toolkit->archs, toolkit->version, 0};
    const char *install = step_to_install(it);
    if (decision->plan.driver_is_too_old &&
        toolkit->version <= gp_releases_for_machine(it->machine, code.backend).last)
        return gp_format(
            context, "%s, or %s", install,
            it->backend->code->describe_driver(context, gp_oldest_driver_for(&code, false)));
    gp_coverage coverage = gp_judge_machine(context, &code, &it->component.needs, it->machine);
    const char *workaround = gp_or(coverage.hiding_fix, coverage.judgement.workaround);
    return workaround && decision->plan.outcome != GP_PLAN_ON
               ? gp_format(context, "%s, or %s", workaround, install)
               : install;
}

static const char *step_to_a_working_toolkit(const backend_case *it) {
    const gp_decisions *all = &it->finding.toolkits;
    const gp_toolkit *first = &all->items->toolkit;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].toolkit.fix)
            return all->items[i].toolkit.fix;
    for (size_t i = 0; i < all->count; i++)
        if (!all->items[i].toolkit.problem)
            return step_past_misfit(it, &all->items[i]);
    if (first->is_named && !first->compiler && first->origin)
        return gp_format(it->context, "correct %s, or unset it", first->origin);
    return gp_format(it->context,
                     "%s anew; gpuprobe doctor --verbose shows all that the compiler printed",
                     step_to_install(it));
}

static const char *step_to_select(const backend_case *it, const gp_toolkit *toolkit) {
    gp_context *context = it->context;
    const char *option = it->build->parts[toolkit->backend].setup.words.compiler;
    const gp_toolkit *first = &it->finding.toolkits.items->toolkit;
    const char *choice =
        option && toolkit->compiler
            ? gp_format(context, "%s=%s with archs and generate", option, toolkit->compiler)
            : gp_toolkit_label(context, toolkit);
    if (first->is_named && first->origin)
        return gp_format(context, "use %s, or change %s", choice, first->origin);
    return gp_format(context, "use %s; gpuprobe env and gpuprobe_component() do so by themselves",
                     choice);
}

/* The first toolkit that builds for each GPU, else the first that builds for any; or NULL. */
static const gp_decision *best_toolkit(const gp_decisions *toolkits) {
    const gp_decision *best = NULL;
    for (size_t i = 0; i < toolkits->count; i++) {
        const gp_plan *plan = &toolkits->items[i].plan;
        if (plan->outcome == GP_PLAN_ON &&
            (!best || (best->plan.leaves_out_gpu && !plan->leaves_out_gpu)))
            best = &toolkits->items[i];
    }
    return best;
}

static void check_ptx_of(backend_case *it, const gp_decision *best) {
    const gp_decisions *all = &it->finding.toolkits;
    const char *step = NULL;
    for (size_t i = 0; i < all->count && !step; i++) {
        const gp_plan *plan = &all->items[i].plan;
        if (plan->outcome == GP_PLAN_ON && !plan->ptx_problem && !plan->toolkit_misfit)
            step = gp_format(it->context, "where a program needs PTX, build it with %s",
                             gp_toolkit_label(it->context, &all->items[i].toolkit));
    }
    if (best->plan.ptx_problem)
        add_trouble(it, best->plan.ptx_problem, step);
}

static void check_usual_library(backend_case *it, const gp_builder *builder,
                                const gp_toolkit *toolkit) {
    if (!builder->pitfalls->usual_library)
        return;
    gp_linked_library library =
        builder->find_library(it->context, toolkit, &it->build->parts[toolkit->backend].setup,
                              builder->pitfalls->usual_library);
    gp_library_verdict verdict =
        gp_judge_library(it->context, &it->component, &library, it->machine);
    if (verdict.problem)
        add_trouble(it, verdict.problem, verdict.fix);
}

/* What the trial did not include, and many projects do: they hand these flags on, for example. */
static void try_more_with(backend_case *it, const gp_pitfalls *pitfalls, const gp_decision *best) {
    static const char *const variables[] = {"CXXFLAGS", "CFLAGS"};
    gp_context *context = it->context;
    const gp_archs *archs = &best->plan.archs;
    gp_trial trial = {best->toolkit,
                      it->build->parts[it->finding.backend].setup,
                      &it->build->memo,
                      {archs->items, archs->count > 0}};
    trial.setup.host_compiler = best->toolkit.host_compiler;
    const char *fix = NULL;
    const char *defect =
        pitfalls->hidden_defect ? pitfalls->hidden_defect(context, &trial, &fix) : NULL;
    if (defect)
        add_trouble(it, defect, fix);
    for (size_t i = 0; i < GP_COUNT(variables); i++)
        if (gp_trial_refuses_host_flags(context, &trial, gp_own_variable(variables[i])))
            add_trouble(it,
                        gp_format(context,
                                  "%s has %s, and kernels do not build in a project that hands "
                                  "that to the %s compiler",
                                  variables[i], pitfalls->bad_flag, it->backend->title),
                        gp_format(context, "for such a project, add %s at the end of %s",
                                  pitfalls->antidote, variables[i]));
}

static void check_toolkit_for_torch(backend_case *it) {
    gp_context *context = it->context;
    const gp_decisions *all = &it->finding.toolkits;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].plan.outcome == GP_PLAN_ON &&
            gp_torch_accepts(&it->torch, all->items[i].toolkit.version))
            return;
    add_trouble(it,
                gp_format(context,
                          "PyTorch's extensions need a toolkit of %s %" PRId64
                          ", and none here builds",
                          it->backend->title, it->torch.toolkit_version / 1000),
                gp_format(context, "to build extensions, install the toolkit of %s %s",
                          it->backend->title, gp_version_text(context, it->torch.toolkit_version)));
}

static void find_limits(backend_case *it, const gp_decision *best) {
    const gp_builder *builder = gp_builder_of(it->finding.backend);
    if (best != it->finding.toolkits.items)
        add_trouble(it, "the toolkit that is found first cannot build code that runs here",
                    step_to_select(it, &best->toolkit));
    if (!it->backend->code)
        return;
    if (best->plan.leaves_out_gpu)
        add_trouble(it, "no toolkit here builds for all of the GPUs", step_past_misfit(it, best));
    check_usual_library(it, builder, &best->toolkit);
    check_toolkit_for_torch(it);
    try_more_with(it, builder->pitfalls, best);
    check_ptx_of(it, best);
}

static void set_summary(backend_case *it, const char *words) {
    it->finding.summary = gp_format(it->context, "%s %s", it->backend->title, words);
}

static void sum_up_usable_gpu(backend_case *it, const gp_verdict *verdict) {
    gp_finding *finding = &it->finding;
    const gp_decision *best = best_toolkit(&finding->toolkits);
    finding->ready = best != NULL;
    if (best) {
        set_summary(it, "has a usable GPU, and a toolkit that builds for it");
    } else if (finding->toolkits.count) {
        set_summary(it, "has a usable GPU, but no toolkit builds for it");
        add_trouble(it, finding->summary, step_to_a_working_toolkit(it));
    } else {
        set_summary(it, "has a usable GPU, but no toolkit");
        add_trouble(
            it, finding->summary,
            gp_format(it->context, "to build, %s. So far, %s", step_to_install(it),
                      gp_or(it->build->parts[finding->backend].toolkit.problem, "none was found")));
    }
    if (verdict->fix)
        add_trouble(it, NULL, verdict->fix);
    if (best)
        find_limits(it, best);
}

static void sum_up_without_usable_gpu(backend_case *it, const gp_verdict *verdict) {
    gp_finding *finding = &it->finding;
    set_summary(
        it, gp_format(it->context, "has no usable GPU (%s)%s", gp_status_name(verdict->status),
                      finding->toolkits.count ? ", so no toolkit was tried" : ", and no toolkit"));
    for (size_t i = 0; i < finding->toolkits.count; i++) { /* The plan would repeat the verdict. */
        gp_decision *decision = &finding->toolkits.items[i];
        decision->plan.reason = gp_or(decision->toolkit.problem, "no GPU is usable");
    }
    const char *step = verdict->fix;
    if (!step && !finding->has_hardware)
        step = "to build for other machines, set GPUPROBE_BUILD_FOR to portable, or to a "
               "report saved there with gpuprobe --json";
    add_trouble(it,
                gp_format(it->context, "%s has no usable GPU (%s)", it->backend->title,
                          gp_status_name(verdict->status)),
                step);
}

/* A fix that is among the steps need not end its toolkit's line too. */
static void drop_repeated_fixes(backend_case *it) {
    const char *step = it->finding.troubles.count ? it->finding.troubles.items->step : NULL;
    const char *ending = gp_format(it->context, " Fix: %s", gp_or(step, ""));
    for (size_t i = 0; step && i < it->finding.toolkits.count; i++) {
        const char **reason = &it->finding.toolkits.items[i].plan.reason;
        if (gp_ends_with(*reason, ending))
            *reason = gp_copy(it->context, *reason, strlen(*reason) - strlen(ending));
    }
}

/* A program loads the driver that its toolkit holds, whichever one was asked here. */
static void note_other_drivers(gp_context *context, const gp_finding *finding, const char *asked,
                               gp_strings *notes) {
    const gp_builder *builder = gp_builder_of(finding->backend);
    const char *file = asked ? gp_path_resolve(context, asked) : NULL;
    for (size_t i = 0; file && builder->driver_in && i < finding->toolkits.count; i++) {
        const gp_toolkit *toolkit = &finding->toolkits.items[i].toolkit;
        const char *own = toolkit->problem ? NULL : builder->driver_in(context, toolkit);
        if (own && !gp_equal(gp_path_resolve(context, own), file))
            gp_strings_add(context, notes,
                           gp_format(context,
                                     "the GPUs above are as %s sees them, but %s has another "
                                     "runtime, %s. To ask that one, set %s to its prefix, and keep "
                                     "the other out of LD_LIBRARY_PATH",
                                     asked, gp_toolkit_label(context, toolkit), own,
                                     builder->root_variable));
    }
}

void gp_diagnose_backend(gp_doctor *doctor, gp_build *build, gp_backend_id id) {
    gp_context *context = doctor->context;
    gp_diagnosis *diagnosis = &doctor->diagnosis;
    const gp_verdict *verdict = &diagnosis->machine.verdicts[id];
    const gp_backend *backend = gp_backend_at(id);
    backend_case it = {
        context,
        build,
        &diagnosis->machine,
        backend,
        gp_torch_in(context, &doctor->python, id),
        {.name = "kernels",
         .kind = backend->code ? GP_USES_COMPILER : GP_USES_HEADER,
         .needs.backend = id},
        {.backend = id,
         .has_hardware = gp_verdict_saw_hardware(verdict) || verdict->failed_to_look}};
    it.finding.toolkits = gp_build_survey(build, &it.component);
    if (!it.finding.toolkits.count && !it.finding.has_hardware && !verdict->fix)
        return;
    if (verdict->status == GP_USABLE)
        sum_up_usable_gpu(&it, verdict);
    else
        sum_up_without_usable_gpu(&it, verdict);
    drop_repeated_fixes(&it);
    GP_APPEND(context, &diagnosis->findings, it.finding);
    if (it.finding.has_hardware)
        note_other_drivers(context, &it.finding, verdict->driver_path, &diagnosis->notes);
}
