/* Seeded properties of the plan, for any GPUs, driver, toolkit and component. The rules of what
 * runs where are written out again here, so that the plan is not its own judge. */
#include "check.h"

#include "backends/cuda/toolkit/archs.h"
#include "plan/plan.h"

enum { ROUNDS = 30000, MAX_GPUS = 4 };

static const int capabilities[] = {35, 37, 50, 52, 53,  60,  61,  62,  70,  72,  75, 80,
                                   86, 87, 89, 90, 100, 101, 103, 110, 120, 121, 130};
static const int releases[] = {10020, 11000, 11020, 11070, 11080,
                               12000, 12040, 12080, 12090, 13000};
static const char *const own_lists[] = {"90a",      "90a 100a", "80 90",     "100f 120f",
                                        "100 100f", "87",       "75-virtual"};

typedef struct {
    gp_device gpus[MAX_GPUS];
    gp_report machine;
    gp_repertoire toolkit;
    gp_component component;
    gp_plan plan;
    int round;
} scene;

static bool is_tegra(int64_t cc) {
    return cc == 53 || cc == 62 || cc == 72 || cc == 87 || cc == 101 || cc == 110;
}

static bool code_runs(gp_arch code, int64_t cc, int64_t driver, int64_t toolkit) {
    bool later_minor = cc / 10 == gp_sm_number(&code) / 10 && cc > gp_sm_number(&code) &&
                       !is_tegra(cc) && !is_tegra(gp_sm_number(&code)) &&
                       gp_sm_suffix(&code) != 'a';
    bool in_family = cc == gp_sm_number(&code) || later_minor;
    if (driver / 1000 < toolkit / 1000)
        return false;
    return (code.machine_code && in_family) ||
           (code.intermediate && driver >= toolkit &&
            (gp_sm_suffix(&code) ? in_family : cc >= gp_sm_number(&code)));
}

static bool plan_runs_on(const scene *s, int64_t cc, int64_t driver) {
    for (size_t i = 0; i < s->plan.archs.count; i++)
        if (code_runs(s->plan.archs.items[i], cc, driver, s->toolkit.version))
            return true;
    return false;
}

static bool meets_needs(const scene *s, const gp_device *gpu) {
    return gpu->capability >= s->component.needs.min_cc &&
           gpu->total_memory >= s->component.needs.min_memory;
}

/* Whether anything that the toolkit and the component allow would run on the GPU. */
static bool could_be_served(const scene *s, int64_t cc) {
    const gp_archs *own = &s->component.architectures, *known = &s->toolkit.archs;
    for (size_t i = 0; i < (own->count ? own : known)->count; i++) {
        gp_arch code = (own->count ? own : known)->items[i];
        bool allowed =
            own->count ? gp_sm_find(known, gp_sm_number(&code), gp_sm_suffix(&code)) != NULL
                       : !gp_sm_suffix(&code) && gp_sm_number(&code) >= s->component.needs.min_cc;
        if (allowed && (!is_tegra(gp_sm_number(&code)) || gp_sm_number(&code) == cc) &&
            code_runs(code, cc, s->machine.verdicts[0].driver_version, s->toolkit.version))
            return true;
    }
    return false;
}

static void invent(gp_context *context, uint64_t *seed, scene *s) {
    s->machine = (gp_report){.verdicts = {{.status = GP_USABLE}},
                             .devices = {s->gpus, 1 + random_below(seed, MAX_GPUS)}};
    s->machine.verdicts[0].driver_version = releases[random_below(seed, GP_COUNT(releases))];
    for (size_t i = 0; i < s->machine.devices.count; i++) {
        s->gpus[i] = gp_device_new();
        s->gpus[i].uses[0].usable = true;
        s->gpus[i].capability = capabilities[random_below(seed, GP_COUNT(capabilities))];
        s->gpus[i].total_memory = (int64_t)(1 + random_below(seed, 80)) << 30;
    }
    s->toolkit = (gp_repertoire){.label = "nvcc",
                                 .version = releases[random_below(seed, GP_COUNT(releases))]};
    gp_archs plain = gp_cuda_release_archs(context, s->toolkit.version);
    s->toolkit.archs = gp_cuda_with_suffixes(context, &plain, s->toolkit.version);
    s->component = (gp_component){.name = "cuda"};
    if (!random_below(seed, 3))
        s->component.needs.min_cc = capabilities[random_below(seed, GP_COUNT(capabilities))];
    if (!random_below(seed, 4))
        s->component.needs.min_memory = (int64_t)random_below(seed, 80) << 30;
    if (!random_below(seed, 5))
        s->component.needs.min_devices = 2;
    if (!random_below(seed, 4))
        s->component.architectures =
            gp_archs_parse(context, own_lists[random_below(seed, GP_COUNT(own_lists))]);
}

static void make_plan(gp_context *context, scene *s, gp_mode mode, gp_goal_kind kind) {
    gp_goal goal = {.kind = kind,
                    .wording = "test",
                    .portable = kind == GP_FOR_LIST,
                    .machines = {&s->machine, kind == GP_FOR_NATIVE}};
    s->component.mode = mode;
    s->plan = gp_plan_component(context, &s->component, &goal, &s->toolkit);
    CHECK(*s->plan.reason, "round %d has no reason", s->round);
    CHECK((s->plan.outcome == GP_PLAN_ON) == (s->plan.archs.count > 0), "round %d: %s", s->round,
          s->plan.reason);
    for (size_t i = 0; i < s->plan.archs.count; i++) {
        gp_arch code = s->plan.archs.items[i];
        const gp_arch *family = gp_sm_find(&s->plan.archs, gp_sm_number(&code), 'f');
        CHECK(gp_sm_find(&s->toolkit.archs, gp_sm_number(&code), gp_sm_suffix(&code)),
              "round %d: %s", s->round, s->plan.reason);
        CHECK(gp_sm_suffix(&code) || !code.machine_code || !family || !family->machine_code,
              "round %d: %s", s->round, s->plan.reason);
        CHECK(s->component.architectures.count
                  ? gp_sm_find(&s->component.architectures, gp_sm_number(&code),
                               gp_sm_suffix(&code)) != NULL
                  : gp_sm_number(&code) >= s->component.needs.min_cc,
              "round %d: %s", s->round, s->plan.reason);
    }
}

/* On exactly when enough GPUs can be served, and then it runs on each of those. */
static void check_auto(gp_context *context, scene *s) {
    make_plan(context, s, GP_MODE_AUTO, GP_FOR_NATIVE);
    int64_t servable = 0;
    for (size_t i = 0; i < s->machine.devices.count; i++) {
        int64_t cc = s->gpus[i].capability;
        if (!meets_needs(s, &s->gpus[i]) || !could_be_served(s, cc))
            continue;
        servable++;
        CHECK(s->plan.outcome != GP_PLAN_ON ||
                  plan_runs_on(s, cc, s->machine.verdicts[0].driver_version),
              "round %d misses %d: %s", s->round, (int)cc, s->plan.reason);
    }
    bool enough = servable > 0 && servable >= s->component.needs.min_devices;
    CHECK(s->plan.outcome == (enough ? GP_PLAN_ON : GP_PLAN_OFF), "round %d: %s", s->round,
          s->plan.reason);
    CHECK(s->plan.warn == !enough, "round %d: %s", s->round, s->plan.reason);
}

/* The same as AUTO where that is on; else built with a warning, or an error. */
static void check_required(gp_context *context, scene *s) {
    gp_plan automatic = s->plan;
    make_plan(context, s, GP_MODE_ON, GP_FOR_NATIVE);
    if (automatic.outcome == GP_PLAN_ON)
        CHECK(gp_equal(s->plan.reason, automatic.reason), "round %d: %s", s->round, s->plan.reason);
    else
        CHECK(s->plan.outcome == GP_PLAN_IMPOSSIBLE ||
                  (s->plan.outcome == GP_PLAN_ON && s->plan.warn),
              "round %d: %s", s->round, s->plan.reason);
}

/* With a current driver it runs on every GPU from its oldest architecture on, Tegras aside. */
static void check_portable(gp_context *context, scene *s) {
    make_plan(context, s, GP_MODE_AUTO, GP_FOR_LIST);
    size_t oldest = 0;
    while (oldest < s->plan.archs.count && is_tegra(gp_sm_number(&s->plan.archs.items[oldest])))
        oldest++;
    if (s->component.architectures.count || oldest == s->plan.archs.count)
        return;
    for (size_t i = 0; i < GP_COUNT(capabilities); i++)
        CHECK(capabilities[i] < gp_sm_number(&s->plan.archs.items[oldest]) ||
                  is_tegra(capabilities[i]) || plan_runs_on(s, capabilities[i], 13000),
              "round %d misses %d: %s", s->round, capabilities[i], s->plan.reason);
}

/* PREFER changes the form of the code, and with older PTX at hand it costs no GPU. */
static void check_preferred(gp_context *context, scene *s) {
    if (s->component.architectures.count || s->component.needs.min_cc >= 89)
        return;
    scene plain = *s;
    s->component.preferred = gp_archs_parse(context, "90a 100f 120a 121a");
    make_plan(context, s, GP_MODE_AUTO, GP_FOR_LIST);
    for (size_t i = 0; i < s->component.preferred.count; i++) {
        const gp_arch *form = &s->component.preferred.items[i];
        CHECK(!gp_sm_find(&s->toolkit.archs, gp_sm_number(form), gp_sm_suffix(form)) ||
                  !gp_sm_find(&s->plan.archs, gp_sm_number(form), '\0'),
              "round %d: %s", s->round, s->plan.reason);
    }
    for (size_t i = 0; i < GP_COUNT(capabilities); i++)
        CHECK(!plan_runs_on(&plain, capabilities[i], 13000) ||
                  plan_runs_on(s, capabilities[i], 13000),
              "round %d misses %d: %s", s->round, capabilities[i], s->plan.reason);
}

static void check_one_scene(gp_context *context, void *data) {
    scene *s = data;
    uint64_t seed = (uint64_t)s->round;
    invent(context, &seed, s);
    check_auto(context, s);
    check_required(context, s);
    check_portable(context, s);
    check_preferred(context, s);
}

static void check_scenes(gp_context *outer, void *unused) {
    (void)outer;
    (void)unused;
    for (int round = 0; round < ROUNDS; round++) {
        gp_context context = {0};
        scene s = {.round = round};
        CHECK(gp_attempt(&context, check_one_scene, &s), "round %d: %s", round, context.error);
        gp_release(&context);
    }
}

int main(void) {
    return run_checks(check_scenes);
}
