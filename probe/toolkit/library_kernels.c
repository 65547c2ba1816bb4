/* A library that keeps its kernels in files of their own links everywhere, and then aborts on a GPU
 * for which it has none. */
#include "toolkit/pitfalls.h"

#include "plan/plan.h"

gp_library_verdict gp_judge_library(gp_context *context, const gp_component *component,
                                    const gp_linked_library *library, const gp_report *machine) {
    gp_backend_id id = gp_component_backend(component);
    const gp_pitfalls *pitfalls = gp_builder_of(id)->pitfalls;
    gp_built_code code = {.backend = id};
    if (pitfalls && pitfalls->kernels_of)
        code.archs = pitfalls->kernels_of(context, library);
    gp_coverage coverage = gp_judge_machine(context, &code, &component->needs, machine);
    if (!code.archs.count || !coverage.left_out)
        return (gp_library_verdict){.serves_enough = true};

    gp_arch gpu;
    gp_arch_of_gpu(id, coverage.left_out, &gpu);
    const char *fix = gp_format(context, "install a build of %s that has kernels for %s",
                                library->name, gp_code_of(id)->describe_gpu(context, &gpu));
    const char *workaround = gp_or(coverage.hiding_fix, coverage.judgement.workaround);
    return (gp_library_verdict){
        gp_format(context, "%s has no kernels for %s, and would abort on it", library->name,
                  gp_device_label(context, coverage.left_out)),
        workaround ? gp_format(context, "%s, or %s", workaround, fix) : fix,
        coverage.served > 0 && coverage.served >= component->needs.min_devices};
}
