#include "toolkit/torch.h"

#include "base/number.h"

#include <string.h>

bool gp_torch_accepts(const gp_torch *torch, int64_t toolkit_version) {
    return torch->toolkit_version == GP_UNKNOWN ||
           torch->toolkit_version / 1000 == toolkit_version / 1000;
}

/* The installed toolkits that PyTorch accepts. Those of its own minor version come first. */
static gp_toolkits toolkits_for_torch(gp_build *build, gp_backend_id backend,
                                      const gp_torch *torch) {
    gp_context *context = build->context;
    const gp_builder *builder = gp_builder_of(backend);
    const gp_build_setup *setup = &build->parts[backend].setup;
    gp_toolkits accepted = {0};
    if (torch->toolkit_version == GP_UNKNOWN ||
        builder->find(context, build->settings, setup).is_named)
        return accepted;
    gp_toolkits installed = builder->installed(context, build->settings, setup);
    for (size_t i = 0; i < installed.count; i++) {
        builder->ask(context, &installed.items[i], setup, &build->memo);
        if (installed.items[i].version == torch->toolkit_version)
            gp_toolkits_add_new(context, &accepted, installed.items[i]);
    }
    for (size_t i = 0; i < installed.count; i++)
        if (gp_torch_accepts(torch, installed.items[i].version))
            gp_toolkits_add_new(context, &accepted, installed.items[i]);
    return accepted;
}

typedef struct {
    gp_build *build;
    const gp_component *component;
    gp_decision decision;
} torch_attempt;

static void decide_attempt(gp_context *context, void *data) {
    torch_attempt *attempt = data;
    (void)context;
    attempt->decision = gp_build_decide(attempt->build, attempt->component);
}

/* Returns NULL if the toolkit serves. Otherwise it says why not, and the build stays undecided. */
static const char *decide_with(torch_attempt *attempt, gp_toolkit toolkit) {
    gp_build *build = attempt->build;
    gp_build_part *part = &build->parts[toolkit.backend], before = *part;
    part->toolkit = toolkit;
    part->has_toolkit = true;
    part->may_choose = false;
    attempt->decision = (gp_decision){0};
    bool is_decided = gp_attempt(build->context, decide_attempt, attempt);
    if (is_decided && attempt->decision.plan.outcome == GP_PLAN_ON)
        return NULL;
    part->has_toolkit = false;
    part->may_choose = before.may_choose;
    build->decisions.count = 0;
    return gp_format(build->context, "%s",
                     is_decided ? attempt->decision.plan.reason : build->context->error);
}

gp_decision gp_decide_for_torch(gp_build *build, const gp_component *component,
                                const gp_python *python) {
    gp_context *context = build->context;
    gp_backend_id backend = gp_component_backend(component);
    gp_torch torch = gp_torch_in(context, python, backend);
    gp_toolkits accepted = toolkits_for_torch(build, backend, &torch);
    const char *title = gp_backend_at(backend)->title, *shortfall = NULL;
    const char *release =
        gp_format(context, "%s %s", title, gp_version_text(context, torch.toolkit_version));
    const char *origin = gp_format(context, "PyTorch %s in %s was built with %s",
                                   gp_or(torch.version, ""), gp_or(python->prefix, ""), release);
    torch_attempt attempt = {.build = build, .component = component};
    for (size_t i = 0; i < accepted.count; i++) {
        const char *failure = decide_with(&attempt, accepted.items[i]);
        /* conda's PyTorch brings an incomplete toolkit, which counts as none. */
        if (!shortfall && !attempt.decision.toolkit.problem)
            shortfall = failure;
        if (failure)
            continue;
        gp_strings_add(context, &build->notices,
                       gp_format(context, "%s, so %s is used", origin,
                                 gp_toolkit_label(context, &accepted.items[i])));
        return attempt.decision;
    }
    gp_decision decision = gp_build_decide(build, component);
    if (decision.plan.outcome != GP_PLAN_ON || gp_torch_accepts(&torch, decision.toolkit.version))
        return decision;
    const char *fix = gp_format(context, "Install the toolkit of %s", release);
    if (decision.toolkit.is_named)
        fix = gp_format(context, "Name the toolkit of %s in %s", release, decision.toolkit.origin);
    else if (shortfall)
        fix = gp_format(context, "The toolkit that it accepts falls short: %s", shortfall);
    gp_strings_add(context, &build->notices,
                   gp_format(context, "warning: %s, so its extensions cannot use %s. %s", origin,
                             gp_toolkit_label(context, &decision.toolkit), fix));
    return decision;
}

/* The toolkit's architectures that the installed PyTorch lists as supported. It has no such list
 * for every back end, and then there are none. */
static gp_archs archs_known_to_torch(gp_context *context, const gp_toolkit *toolkit,
                                     const gp_python *python) {
    const char *source = gp_python_source(context, python, "torch/utils/cpp_extension.py");
    const char *list = gp_or(strstr(source, "supported_arches = ["), "");
    gp_strings names = gp_split(context, gp_copy(context, list, strcspn(list, "]")), "'\"");
    gp_archs known = {0};
    for (size_t i = 0; i < toolkit->archs.count; i++) {
        gp_arch arch = toolkit->archs.items[i];
        arch.intermediate = false;
        if (gp_strings_have(&names, gp_archs_spelt_for(context, &(gp_archs){&arch, 1}, "torch")))
            gp_archs_add(context, &known, arch);
    }
    return known;
}

/* The newest known machine code that runs where `wanted` does, else such intermediate code. */
static void add_nearest_known(gp_context *context, gp_archs *list, const gp_archs *known,
                              gp_arch wanted) {
    const gp_arch_format *format = gp_arch_format_named(wanted.backend, "torch");
    wanted = format->nearest ? format->nearest(&wanted) : wanted;
    if (!known->count || gp_archs_find(known, &wanted)) {
        gp_archs_add(context, list, wanted);
        return;
    }
    for (size_t i = 2 * known->count; i-- > 0;) {
        gp_arch arch = known->items[i % known->count];
        arch.intermediate = i < known->count;
        if (gp_archs_run_on(&(gp_archs){&arch, 1}, &wanted)) {
            arch.intermediate = arch.intermediate || wanted.intermediate;
            gp_archs_add(context, list, arch);
            return;
        }
    }
}

const char *gp_list_for_torch(gp_build *build, const gp_decision *decision,
                              const gp_python *python) {
    gp_context *context = build->context;
    const gp_archs *archs = &decision->plan.archs;
    gp_archs known = archs_known_to_torch(context, &decision->toolkit, python), nearest = {0};
    for (size_t i = 0; i < archs->count; i++)
        add_nearest_known(context, &nearest, &known, archs->items[i]);
    const char *wanted = gp_archs_spelt_for(context, archs, "torch");
    const char *list = gp_archs_spelt_for(context, &nearest, "torch");
    if (!gp_equal(list, wanted))
        gp_strings_add(context, &build->notices,
                       gp_format(context, "PyTorch does not accept %s, so it gets %s", wanted,
                                 *list ? list : "no list"));
    return list;
}
