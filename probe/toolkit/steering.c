#include "toolkit/steering.h"

#include "toolkit/exports.h"

#include <string.h>

void gp_steering_notice(gp_steering *steering, const char *text) {
    gp_strings_add_new(steering->build->context, &steering->build->notices, text);
}

static bool is_left_to_us(gp_steering *steering, const char *name, const char *value) {
    const char *users = gp_own_variable(name);
    if (!value || !*value)
        return false;
    if (users && !gp_equal(users, value))
        gp_steering_notice(steering, gp_format(steering->build->context,
                                               "%s stays %s, as it was set", name, users));
    return !users;
}

void gp_steer_list(gp_steering *steering, const char *name, const char *value) {
    if (is_left_to_us(steering, name, value))
        gp_export(steering->build->context, steering->exports, name, value);
}

void gp_steer_regardless(gp_steering *steering, const char *name, const char *value) {
    GP_APPEND(steering->build->context, &steering->toolchain, ((gp_record){name, value}));
}

void gp_steer_toolchain(gp_steering *steering, const char *name, const char *value) {
    if (is_left_to_us(steering, name, value))
        gp_steer_regardless(steering, name, value);
}

void gp_steer_flags(gp_steering *steering, const char *name, const char *flags) {
    const char *users = gp_own_variable(name);
    gp_steer_regardless(steering, name,
                        users ? gp_format(steering->build->context, "%s %s", flags, users) : flags);
}

/* A toolkit's folder may be a conda environment's, with a Python and compilers of its own. Returns
 * the first of the build's tools that would be another program with these folders; or NULL. */
static const char *tool_displaced_by(gp_context *context, gp_strings folders) {
    gp_strings tools = gp_split(
        context, "python python3 pip pip3 cmake ninja make cc c++ gcc g++ clang clang++ ld", " ");
    for (size_t i = 0; i < tools.count; i++) {
        const char *now = gp_program_named(context, tools.items[i]);
        if (now && !gp_equal(gp_find_program(context, folders, tools.items[i]), now))
            return tools.items[i];
    }
    return NULL;
}

/* PATH with the folder just before the first rival, which is a folder that has the program. With
 * `demotes`, all the rivals move to the end. */
static gp_strings path_leading_to(gp_context *context, const char *folder, const char *program,
                                  bool demotes) {
    gp_strings front = {0}, back = {0};
    /* Not gp_split, since an empty entry means the current directory and must stay. */
    for (const char *rest = gp_own_variable("PATH"); rest;) {
        size_t length = strcspn(rest, GP_PATH_SEPARATOR);
        const char *entry = gp_copy(context, rest, length);
        bool is_rival = gp_find_program(context, (gp_strings){&entry, 1}, program) != NULL;
        gp_strings_add(context, is_rival || (back.count && !demotes) ? &back : &front, entry);
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    gp_strings_add(context, &front, folder);
    gp_strings_extend(context, &front, back);
    return front;
}

void gp_steer_path(gp_steering *steering, const char *folder, const char *program) {
    gp_context *context = steering->build->context;
    const char *own = gp_find_program(context, (gp_strings){&folder, 1}, program);
    const char *first = gp_program_named(context, program);
    if (!own || gp_equal(first, own) || gp_equal(first, steering->decision->toolkit.compiler) ||
        !gp_own_variable("PATH") || strpbrk(folder, GP_PATH_SEPARATOR))
        return;
    gp_strings path = path_leading_to(context, folder, program, false);
    if (tool_displaced_by(context, path))
        path = path_leading_to(context, folder, program, true);
    const char *displaced = tool_displaced_by(context, path);
    if (displaced) {
        gp_steering_notice(steering, gp_format(context,
                                               "a build that runs %s by name gets %s, since "
                                               "putting %s before it on PATH would change %s too",
                                               program, first, folder, displaced));
        return;
    }
    gp_text value = gp_text_new(context);
    for (size_t i = 0; i < path.count; i++)
        gp_text_format(&value, "%s%s", i ? GP_PATH_SEPARATOR : "", path.items[i]);
    gp_steer_regardless(steering, "PATH", value.data);
}

/* Exports some variables if the toolchain still builds a kernel with them; else says why not. */
static const char *export_if_sound(gp_steering *steering, gp_records variables) {
    gp_build *build = steering->build;
    gp_context *context = build->context;
    const gp_decision *decision = steering->decision;
    const gp_builder *builder = gp_builder_of(decision->toolkit.backend);
    const gp_archs *archs = &decision->plan.archs;
    gp_trial trial = {decision->toolkit,
                      build->parts[decision->toolkit.backend].setup,
                      &build->memo,
                      {archs->items, archs->count > 0}};
    trial.setup.host_compiler = decision->recipe.host_compiler;
    const char *before = builder->describe_trial(context, &trial).fingerprint;
    size_t kept = steering->exports->count;
    for (size_t i = 0; i < variables.count; i++)
        gp_export(context, steering->exports, variables.items[i].key, variables.items[i].value);
    /* The fingerprint covers the variables that the compiler reads. The others need no trial. */
    if (gp_equal(builder->describe_trial(context, &trial).fingerprint, before))
        return NULL;
    const char *failure = gp_trial_kernel(context, &trial);
    if (failure)
        gp_exports_undo(context, steering->exports, kept);
    return failure;
}

void gp_steer(gp_steering *steering) {
    const gp_builder *builder = gp_builder_of(steering->decision->toolkit.backend);
    builder->steer(steering);
    if (!gp_own_variable(builder->torch_variable))
        gp_steer_list(steering, builder->torch_variable,
                      gp_list_for_torch(steering->build, steering->decision, steering->python));
    if (!export_if_sound(steering, steering->toolchain))
        return;
    for (size_t i = 0; i < steering->toolchain.count; i++) {
        gp_record *variable = &steering->toolchain.items[i];
        const char *failure = export_if_sound(steering, (gp_records){variable, 1});
        if (failure)
            gp_steering_notice(steering,
                               gp_format(steering->build->context,
                                         "%s is not set to %s, since a trial kernel then fails: %s",
                                         variable->key, variable->value, failure));
    }
}
