/* gpuprobe refresh: new values of the machine in an installed .pc file and its header. */
#include "cli/commands.h"

#include "base/number.h"
#include "detect/system_files.h"
#include "output/installed.h"

#include <string.h>

/* The string in `#define <start><suffix> "string"`; or NULL. */
static const char *string_of_macro(gp_context *context, const char *text, const char *start,
                                   const char *suffix) {
    const char *value =
        gp_labelled_value(context, text, gp_format(context, "#define %s%s \"", start, suffix));
    return value ? gp_copy(context, value, strcspn(value, "\"")) : NULL;
}

/* The header of a release before 0.4.0 does not have the toolkit's version. */
static void name_unrunnable_components(gp_invocation *call, const gp_installed_pair *pair,
                                       const gp_report *machine) {
    gp_context *context = call->context;
    const char *project = gp_identifier(context, pair->project, true);
    const char *text =
        gp_copy(context, pair->header.text, (size_t)(pair->header.start - pair->header.text));
    gp_strings lines = gp_split(context, text, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *name = lines.items[i];
        if (!gp_skip(&name, gp_format(context, "#define %s_HAVE_", project)))
            continue;
        name = gp_copy(context, name, strcspn(name, " "));
        const char *start = gp_format(context, "%s_%s_", project, name);
        gp_archs archs =
            gp_archs_parse(context, string_of_macro(context, text, start, "ARCHITECTURES"));
        int64_t toolkit = gp_parse_with(gp_read_version,
                                        string_of_macro(context, text, start, "TOOLKIT_VERSION"));
        const char *misfit =
            gp_built_code_misfit(context, gp_lower(context, name), &archs, toolkit, machine);
        if (misfit)
            gp_tell(call, gp_format(context, "%s: %s", pair->project, misfit));
    }
}

/* This machine, unless the files are meant for others, as in an image. A list in CUDAARCHS is about
 * compiling, so it says nothing here. */
static gp_report machine_to_describe(gp_invocation *call) {
    gp_context *context = call->context;
    gp_goal_choices choices = {
        .own = gp_or(call->options.build_for, gp_own_variable("GPUPROBE_BUILD_FOR")),
        .sign = gp_sign_in_environment(context)};
    gp_build build = {.context = context, .settings = &call->settings};
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        gp_build_prepare(&build, id, (gp_build_setup){0}, &choices);
    const gp_goal *goal = gp_build_main_goal(&build);
    if (!gp_goal_is_this_machine(goal))
        gp_tell(call, gp_format(context,
                                "this machine is not described, because %s is set. To describe "
                                "it, use --build-for native",
                                gp_or(goal->sign, call->options.build_for ? "--build-for"
                                                                          : "GPUPROBE_BUILD_FOR")));
    return gp_build_summary(&build);
}

int gp_command_refresh(gp_invocation *call) {
    const char *path = call->options.words.items[1];
    const char *header_folder = call->options.generation.header_folder;
    /* Bad files are refused before a driver is started. That may take long, and an install may
     * replace the files meanwhile, so they are read again afterwards. */
    gp_installed_read(call->context, path, header_folder);
    gp_report machine = machine_to_describe(call);
    gp_installed_pair pair = gp_installed_read(call->context, path, header_folder);
    gp_installed_describe(call->context, &pair, &machine);
    name_unrunnable_components(call, &pair, &machine);
    return GP_EXIT_YES;
}
