/* The variables from which other projects take their HIP toolchain and architectures. */
#include "backends/hip/toolkit.h"

#include "toolkit/steering.h"

static const struct {
    const char *name, *separator;
} hip_project_lists[] = {
    {"GPU_TARGETS", " "},       /* Makefiles, such as rccl-tests' and TransferBench's */
    {"AMDGPU_TARGETS", ";"},    /* scripts that hand it to CMake */
    {"HCC_AMDGPU_TARGET", ","}, /* hipcc */
};

static const char *chips_joined(gp_context *context, const gp_archs *archs, const char *separator) {
    gp_text chips = gp_text_new(context);
    for (size_t i = 0; i < archs->count; i++)
        gp_text_join(&chips, separator, gp_archs_text(context, &(gp_archs){&archs->items[i], 1}));
    return chips.data;
}

static void save_target_list(gp_context *context, void *data) {
    const gp_file *file = data;
    gp_save_file(context, file->path, file->content);
}

/* CMake's HIP language reads no list from the environment. It runs rocm_agent_enumerator, which
 * prints the file in ROCM_TARGET_LST, and caches the answer. Printed variables outlive this
 * process, so the file is in the user's cache, under a name that its content decides. */
static void steer_agent_enumerator(gp_steering *steering) {
    gp_context *context = steering->build->context;
    const char *home = gp_own_variable("HOME");
    const char *cache = gp_or(gp_own_variable("XDG_CACHE_HOME"),
                              home ? gp_path_join(context, home, ".cache") : NULL);
    const gp_archs *archs = &steering->decision->plan.archs;
    if (!cache || !archs->count)
        return;
    gp_file list = {.content = gp_text_new(context)};
    gp_text_format(&list.content, "%s\n", chips_joined(context, archs, "\n"));
    list.path = gp_format(context, "%s/gpuprobe/targets-%s.lst", gp_path_absolute(context, cache),
                          gp_digest(context, list.content.data));
    if (gp_attempt(context, save_target_list, &list))
        gp_steer_list(steering, "ROCM_TARGET_LST", list.path);
    else
        gp_steering_notice(steering,
                           gp_format(context, "CMake needs -DCMAKE_HIP_ARCHITECTURES=\"%s\": %s",
                                     gp_archs_text(context, archs), context->error));
}

/* To CMake, HIPCXX is a Clang. To a Makefile with `HIPCXX ?= hipcc` it is hipcc, which adds flags
 * that Clang needs. So where there is a hipcc, only a command that is CMake gets the variable. */
static void steer_hip_compiler(gp_steering *steering, const char *bin) {
    gp_context *context = steering->build->context;
    const gp_toolkit *toolkit = &steering->decision->toolkit;
    if (gp_own_variable("HIPCXX"))
        return;
    if (steering->cmake || (!gp_program_named(context, "hipcc") &&
                            !gp_find_program(context, (gp_strings){&bin, 1}, "hipcc"))) {
        gp_steer_toolchain(steering, "HIPCXX", toolkit->compiler);
        return;
    }
    if (gp_equal(toolkit->origin, "PATH")) /* CMake finds any other Clang through hipconfig. */
        gp_steering_notice(steering, gp_format(context,
                                               "HIPCXX is not set, since a Makefile would run it "
                                               "in place of hipcc. For CMake, set it to %s",
                                               toolkit->compiler));
}

void gp_hip_steer(gp_steering *steering) {
    gp_context *context = steering->build->context;
    const gp_decision *decision = steering->decision;
    const char *root = decision->recipe.root, *bin = gp_path_join(context, root, "bin");
    for (size_t i = 0; i < GP_COUNT(hip_project_lists); i++)
        gp_steer_list(steering, hip_project_lists[i].name,
                      chips_joined(context, &decision->plan.archs, hip_project_lists[i].separator));
    steer_agent_enumerator(steering);

    steer_hip_compiler(steering, bin);
    if (decision->toolkit.added_arguments) {
        gp_steer_flags(steering, "HIPFLAGS", decision->toolkit.added_arguments);
        gp_steer_flags(steering, "HIPCC_COMPILE_FLAGS_APPEND", decision->toolkit.added_arguments);
    }
    gp_steer_toolchain(steering, "ROCM_PATH", root);
    if (!gp_program_named(context, "hipcc")) /* One that is there follows ROCM_PATH. */
        gp_steer_path(steering, bin, "hipcc");
}
