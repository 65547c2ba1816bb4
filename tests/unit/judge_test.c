/* Whether code runs on a GPU with a driver, and the cause and the fix when it does not. */
#include "check.h"

#include "plan/plan.h"

static const struct {
    const char *code;
    int64_t toolkit;
    const char *gpu;
    int64_t driver;
    const char *cause, *fix; /* A part of each, or NULL if the code runs. */
} cases[] = {
    {"80-real", 12090, "89", 12040, NULL, NULL},
    {"80", 12090, "90", 12090, NULL, NULL},
    {"80", GP_UNKNOWN, "90", 12040, NULL, NULL},
    {"90-real", 13000, "90", GP_UNKNOWN, NULL, NULL},
    {"90-real", 13000, "90", 12040, "a driver for CUDA 13.0, and its driver is for CUDA 12.4",
     "install NVIDIA's driver 580 or later, or build with CUDA 12.4 or earlier"},
    {"80", 12090, "90", 12040, "a driver for CUDA 12.9",
     "install a driver for CUDA 12.9 or later, or add 90-real"},
    {"75-real", 10020, "75", 10010, "a driver for CUDA 10.2", "build with CUDA 10.1"},
    {"90a", 12040, "120", 13000, "does not run on",
     "add 120-real to the architectures, which needs CUDA 12.8 or later"},
    {"75", 13000, "61", 13000, "does not run on", "which needs CUDA 12.9 or earlier"},
    {"gfx10-3-generic", GP_UNKNOWN, "gfx1032", GP_UNKNOWN, NULL, NULL},
    {"gfx90a:xnack+", GP_UNKNOWN, "gfx90a", GP_UNKNOWN, NULL, NULL},
    {"gfx90a:xnack+", GP_UNKNOWN, "gfx90a:xnack-", GP_UNKNOWN, "does not run on", "plain gfx90a"},
    {"gfx1030", GP_UNKNOWN, "gfx1032", GP_UNKNOWN, "gfx1032", "HSA_OVERRIDE_GFX_VERSION=10.3.0"},
    {"gfx900", GP_UNKNOWN, "gfx90c", GP_UNKNOWN, "gfx90c", "HSA_OVERRIDE_GFX_VERSION=9.0.0"},
    {"gfx1030", GP_UNKNOWN, "gfx1100", GP_UNKNOWN, "gfx1100", "add gfx1100"},
    {"gfx942", GP_UNKNOWN, "gfx950", GP_UNKNOWN, "gfx950", "add gfx950"},
};

static gp_device gpu_named(gp_context *context, const char *name) {
    gp_arch arch = gp_arch_parse(context, name);
    return gp_code_of(arch.backend)->gpus_of_arch(context, &arch).items[0];
}

static void check_judgements(gp_context *context) {
    for (size_t i = 0; i < GP_COUNT(cases); i++) {
        gp_archs archs = gp_archs_parse(context, cases[i].code);
        gp_built_code code = {archs.items->backend, archs, cases[i].toolkit, 0};
        gp_device gpu = gpu_named(context, cases[i].gpu);
        gp_judgement found = gp_judge_code(context, &code, &gpu, cases[i].driver);
        CHECK(found.runs == !cases[i].cause, "case %zu", i);
        if (found.runs || !cases[i].cause)
            continue;
        CHECK(gp_contains(found.cause, cases[i].cause), "case %zu: %s", i, found.cause);
        CHECK(gp_contains(found.fix, cases[i].fix), "case %zu: %s", i, found.fix);
        CHECK(gp_contains(found.fix, "HSA_") == gp_contains(cases[i].fix, "HSA_"), "%s", found.fix);
    }
}

static void check_built_component(gp_context *context) {
    gp_archs archs = gp_archs_parse(context, "90-real");
    gp_device gpu = gpu_named(context, "90");
    gpu.uses[0].usable = true;
    gp_report machine = {.verdicts = {{.status = GP_USABLE, .driver_version = 12040}},
                         .devices = {&gpu, 1}};
    const char *misfit = gp_built_code_misfit(context, "cuda", &archs, 13000, &machine);
    CHECK(gp_contains(misfit, "driver 580"), "%s", gp_or(misfit, "it runs"));
    CHECK(!gp_built_code_misfit(context, "cuda", &archs, GP_UNKNOWN, &machine), "it is refused");
}

static void check_judge(gp_context *context, void *unused) {
    (void)unused;
    check_judgements(context);
    check_built_component(context);
}

int main(void) {
    return run_checks(check_judge);
}
