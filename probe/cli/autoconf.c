/* The program's side of share/gpuprobe.m4. Tarballs carry that file, so later releases keep this.
 *
 * It decides each --component, writes a project's files if there is a --name, and prints shell
 * assignments for the last component. Two more settings are read here: root=DIR names the toolkit,
 * and option=--with-x what the user names it with. In a cross build, the word after -- is the host.
 */
#include "cli/commands.h"

#include "output/escape.h"
#include "output/pc.h"

#include <string.h>

/* Takes ",key=value" out of a description. A folder's name may hold commas. */
static const char *take_setting(gp_context *context, const char **description, const char *key) {
    const char *start = strstr(*description, gp_format(context, ",%s=", key));
    if (!start)
        return NULL;
    const char *value = start + strlen(key) + 2;
    size_t length = strcspn(value, ",");
    for (size_t more = length; value[more];) {
        more += 1 + strcspn(value + more + 1, ",");
        if (length && gp_file_inspect(gp_copy(context, value, more)).type == GP_FOLDER)
            length = more;
    }
    *description =
        gp_format(context, "%.*s%s", (int)(start - *description), *description, value + length);
    return length ? gp_copy(context, value, length) : NULL;
}

/* People also name a toolkit's include folder, or that of one of its targets/<processor>. */
static const char *toolkit_named(gp_context *context, const char *folder, const char *option) {
    if (gp_file_inspect(folder).type != GP_FOLDER)
        gp_fail(context, "%s: '%s' is not a folder", option, folder);
    gp_strings steps = gp_path_steps(context, folder);
    if (steps.count && gp_equal(steps.items[steps.count - 1], "include"))
        steps.count -= steps.count > 3 && gp_equal(steps.items[steps.count - 3], "targets") ? 3 : 1;
    gp_text root = gp_text_new(context);
    for (size_t i = 0; i < steps.count; i++)
        gp_text_format(&root, "%s%s", i || !*GP_PROGRAM_SUFFIX ? "/" : "", steps.items[i]);
    return root.length ? root.data : "/";
}

static void add_folders_of_flags(gp_context *context, gp_strings *folders, const char *variable,
                                 const char *flag) {
    gp_strings words = {0};
    gp_strings_add_shell_words(context, &words, gp_own_variable(variable));
    for (size_t i = 0; i < words.count; i++) {
        const char *folder = words.items[i];
        if (gp_skip(&folder, flag) && (*folder || ++i < words.count))
            gp_strings_add_new(context, folders,
                               gp_path_absolute(context, *folder ? folder : words.items[i]));
    }
}

/* A folder that was named is the only toolkit: no search goes on to another. */
static void insist_on_root(gp_context *context, const gp_builder *builder, gp_build_setup *setup) {
    if (builder->header &&
        !gp_folder_of_header(context, &(gp_strings){&setup->root, 1}, builder->header))
        gp_fail(context, "%s: %s has no include/%s", setup->words.root, setup->root,
                builder->header);
    gp_variable_set(context, builder->root_variable, setup->root); /* A compiler may read it. */
    if (builder->root_holds_compiler)
        gp_variable_set(context, builder->compiler_variable, "");
}

static void set_up_for_autoconf(gp_invocation *call, gp_build_part *part, const gp_builder *builder,
                                const char *root, const char *option) {
    gp_context *context = call->context;
    gp_build_setup *setup = &part->setup;
    part->may_choose = true;
    setup->words = (gp_setup_words){.compiler = builder->compiler_variable,
                                    .root = gp_or(option, "the toolkit's folder"),
                                    .library_path = "CPPFLAGS and LDFLAGS"};
    setup->root = root ? toolkit_named(context, root, setup->words.root) : NULL;
    if (setup->root)
        insist_on_root(context, builder, setup);
    add_folders_of_flags(context, &setup->users_folders, "CPPFLAGS", "-I");
    add_folders_of_flags(context, &setup->users_folders, "CPPFLAGS", "-isystem");
    add_folders_of_flags(context, &setup->users_folders, "LDFLAGS", "-L");
    if (call->options.command.count) {
        const char *host = call->options.command.items[0];
        setup->processor = part->goal.processor = gp_copy(context, host, strcspn(host, "-"));
    }
}

static void add_assignment(gp_text *code, const char *name, const char *value) {
    gp_text_format(code, "gpuprobe_%s=", name);
    gp_escape_shell(code, gp_or(value, ""));
    gp_text_char(code, '\n');
}

/* A compiler searches the system's folders anyway, and naming them would put them first. */
static const char *flags_for_make(gp_context *context, gp_strings flags, const char *start) {
    gp_strings kept = {0};
    gp_text text = gp_text_new(context);
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i], *rest = flag;
        bool is_systems = gp_equal(flag, "-I/usr/include") ||
                          (gp_skip(&rest, "-L/usr/lib") &&
                           (!*rest || gp_equal(rest, "64") || gp_ends_with(rest, "-linux-gnu")));
        if (is_systems || !gp_starts_with(flag, start) ||
            (gp_starts_with(flag, "-L") && gp_strings_have(&kept, flag)))
            continue;
        gp_strings_add(context, &kept, flag);
        gp_text_join(&text, " ", gp_shell_word(context, flag));
    }
    return text.data;
}

static void add_flags_of_component(gp_text *code, gp_build *build, const gp_decision *decision) {
    gp_context *context = code->context;
    gp_backend_id id = decision->toolkit.backend;
    const gp_builder *builder = gp_builder_of(id);
    gp_strings headers = {0}, libraries = {0}, folders = {0};
    if (decision->recipe.toolkit_version) {
        headers = gp_recipe_header_flags(context, &decision->recipe);
        libraries = gp_recipe_library_flags(context, &decision->recipe);
        /* For a project's own AC_CHECK_LIB, also of those that the component does not link. */
        gp_recipe all = decision->recipe;
        gp_strings usual = gp_split(context, builder->usual_libraries, " ");
        for (size_t i = 0; i < usual.count; i++)
            gp_strings_extend(context, &all.library_files,
                              builder
                                  ->find_library(context, &decision->toolkit,
                                                 &build->parts[id].setup, usual.items[i])
                                  .files);
        folders = gp_recipe_library_flags(context, &all);
    }
    add_assignment(code, "cppflags", flags_for_make(context, headers, ""));
    add_assignment(code, "ldflags", flags_for_make(context, folders, "-L"));
    add_assignment(code, "libs", flags_for_make(context, libraries, ""));
    add_assignment(code, "compiler", decision->recipe.compiler);
    add_assignment(code, "compiler_flags", decision->recipe.compiler_flags);
    add_assignment(code, "root", build->parts[id].setup.root);
}

int gp_command_autoconf(gp_invocation *call) {
    gp_context *context = call->context;
    const gp_options *options = &call->options;
    size_t count = options->components.count;
    gp_component *components = gp_allocate(context, count, sizeof *components);
    const char *roots[GP_MAX_BACKENDS] = {0}, *root_options[GP_MAX_BACKENDS] = {0};
    gp_backend_set backends = 0;
    for (size_t i = 0; i < count; i++) {
        const char *description = options->components.items[i];
        const char *root = take_setting(context, &description, "root");
        const char *option = take_setting(context, &description, "option");
        components[i] = gp_component_parse(context, description, GP_PLAIN_BACKEND);
        roots[gp_component_backend(&components[i])] = root;
        root_options[gp_component_backend(&components[i])] = option;
        backends |=
            gp_backends_in_question(&(gp_alternatives){&components[i], 1}, GP_PLAIN_BACKEND);
    }
    gp_build build =
        gp_build_from_options(call, backends ? backends : GP_ONLY_BACKEND(GP_PLAIN_BACKEND));
    build.is_cross = options->command.count > 0;
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        set_up_for_autoconf(call, &build.parts[id], gp_builder_of(id), roots[id], root_options[id]);

    gp_decision last = {0};
    for (size_t i = 0; i < count && last.plan.outcome != GP_PLAN_IMPOSSIBLE; i++) {
        build.notices.count = 0; /* Those of the earlier ones were given when each was the last. */
        last = gp_build_decide(&build, &components[i]);
    }
    for (size_t i = 0; i < build.notices.count; i++)
        gp_tell(call, build.notices.items[i]);
    if (last.plan.outcome == GP_PLAN_IMPOSSIBLE) {
        gp_tell(call, gp_format(context, "%s is required, but cannot be built: %s", last.name,
                                last.plan.reason));
        return GP_EXIT_NO;
    }
    if (last.plan.outcome == GP_PLAN_ON && last.plan.warn)
        gp_tell(call, gp_format(context, "warning: %s cannot run on this machine", last.name));
    if (options->generation.name) {
        gp_generation_check(context, &options->generation);
        gp_generation generation = options->generation;
        gp_report report = gp_build_summary(&build);
        generation.omits_recipes = true;
        gp_generate(context, &generation, &report, &build.decisions);
    }
    gp_text code = gp_text_new(context);
    add_assignment(&code, "have", last.plan.outcome == GP_PLAN_ON ? "yes" : "no");
    add_assignment(&code, "reason", last.plan.reason);
    add_assignment(&code, "sign", gp_or(gp_sign_in_environment(context), GP_NO_SIGN));
    add_flags_of_component(&code, &build, &last);
    gp_print(call, code.data);
    return GP_EXIT_YES;
}
