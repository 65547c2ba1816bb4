/* generate --keep-environment: for a build tool that runs the command again from another shell. */
#include "cli/commands.h"

#include "toolkit/exports.h"

#define KEPT_ENVIRONMENT_LIMIT ((size_t)1 << 20)
#define KEPT_ENVIRONMENT_MARK "# The environment that GpuProbe keeps for this build directory.\n"

/* The variables that say what to build for, and with which tools. */
static gp_strings variables_to_keep(gp_context *context) {
    gp_strings names = gp_split(context, "GPUPROBE_BUILD_FOR", " ");
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        const gp_builder *builder = gp_builder_of(id);
        gp_strings_add(context, &names, builder->root_variable);
        if (!builder->language)
            continue;
        gp_strings_extend(context, &names, gp_split(context, builder->archs_variables, " "));
        gp_strings_add(context, &names, builder->compiler_variable);
        gp_strings_add(context, &names, gp_format(context, "%sFLAGS", builder->language));
        gp_strings_add(context, &names, gp_format(context, "%sHOSTCXX", builder->language));
    }
    return names;
}

static const char *read_kept_environment(gp_context *context, const char *path) {
    gp_text kept;
    if (!gp_exists(path))
        return "";
    const char *problem = gp_file_read(context, path, KEPT_ENVIRONMENT_LIMIT, &kept);
    if (!problem && !gp_starts_with(kept.data, KEPT_ENVIRONMENT_MARK))
        problem = "GpuProbe did not write it";
    if (problem)
        gp_fail(context, "--keep-environment: cannot use %s: %s", path, problem);
    return kept.data;
}

gp_text gp_restore_environment(gp_context *context, const char *path) {
    gp_exports_take_back(context);
    const char *kept = read_kept_environment(context, path);
    gp_text next = gp_text_new(context);
    gp_text_add(&next, KEPT_ENVIRONMENT_MARK);
    const char *sign = gp_or(gp_record_find(context, kept, GP_KEPT_SIGN_VARIABLE),
                             gp_or(gp_sign_in_environment(context), GP_NO_SIGN));
    gp_variable_set(context, GP_KEPT_SIGN_VARIABLE, sign);
    gp_record_write(&next, GP_KEPT_SIGN_VARIABLE, sign);
    gp_strings names = variables_to_keep(context);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *value = gp_or(gp_variable(name), gp_record_find(context, kept, name));
        if (!value || !*value)
            continue;
        gp_record_write(&next, name, value);
        if (!gp_variable(name))
            gp_variable_set(context, name, value);
    }
    return next;
}
