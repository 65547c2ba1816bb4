#include "output/generate.h"

#include "os/files.h"
#include "output/escape.h"
#include "output/pc.h"
#include "output/template.h"

#include <errno.h>
#include <string.h>

#define TEMPLATE_LIMIT ((size_t)16 << 20)

static gp_template_loop loop_over_values(gp_context *context, const gp_values *values) {
    gp_template_loop loop = {.marker = "@EACH_VALUE@",
                             .items = gp_allocate(context, values->count, sizeof(gp_values))};
    for (size_t i = 0; i < values->count; i++) {
        gp_value value = values->items[i];
        if (gp_equal(value.key, "reason")) /* Its paths and wording would cause rebuilds. */
            continue;
        gp_values *item = &loop.items[loop.count++];
        gp_values_add(context, item, "KEY", value.key);
        value.key = "VALUE";
        GP_APPEND(context, item, value);
    }
    return loop;
}

static gp_values values_of_device(gp_context *context, const gp_device *device, size_t index) {
    gp_values values = {0};
    gp_values_add_device(context, &values, "", device);
    gp_values_add_number(context, &values, "index", (int64_t)index);
    for (size_t i = 0; i < values.count; i++)
        values.items[i].key = gp_identifier(context, values.items[i].key, true);
    return values;
}

static gp_template_loop loop_over_devices(gp_context *context, const gp_devices *devices) {
    gp_device example = gp_device_new();
    gp_template_loop loop = {"@EACH_DEVICE@",
                             gp_allocate(context, devices->count, sizeof(gp_values)),
                             devices->count, values_of_device(context, &example, 0)};
    for (size_t i = 0; i < devices->count; i++)
        loop.items[i] = values_of_device(context, &devices->items[i], i);
    return loop;
}

static bool is_for_building_here(const gp_generation *generation) {
    return !generation->prefix && !generation->header_folder;
}

static gp_values values_of_decision(gp_context *context, const gp_decision *decision, bool here) {
    const gp_archs *archs = &decision->plan.archs;
    gp_values values = {0};
    gp_values_add(context, &values, "COMPONENT", decision->name);
    gp_values_add_number(context, &values, "HAVE", decision->plan.outcome == GP_PLAN_ON);
    gp_values_add(context, &values, "ARCHITECTURES", gp_archs_text(context, archs));
    gp_values_add(context, &values, "BACKEND", gp_decision_winner(decision));
    gp_values_add(context, &values, "TOOLKIT_VERSION", decision->recipe.toolkit_version);
    gp_values_add(context, &values, "NVCC_FLAGS",
                  here ? gp_recipe_nvcc_flags(context, decision)
                       : gp_archs_spelt_for(context, archs, "nvcc"));
    return values;
}

static gp_template_loop loop_over_components(gp_context *context, const gp_decisions *decisions,
                                             bool here) {
    gp_decision example = {.name = ""};
    gp_template_loop loop = {"@EACH_COMPONENT@",
                             gp_allocate(context, decisions->count, sizeof(gp_values)),
                             decisions->count, values_of_decision(context, &example, here)};
    for (size_t i = 0; i < decisions->count; i++)
        loop.items[i] = values_of_decision(context, &decisions->items[i], here);
    return loop;
}

static void share_component_values(gp_context *context, gp_values *shared, const char *project,
                                   const gp_values *component) {
    const char *name = gp_identifier(context, component->items[0].text, true);
    for (size_t i = 1; i < component->count; i++) {
        gp_value value = component->items[i];
        bool is_have = gp_equal(value.key, "HAVE");
        value.key = gp_format(context, "%s_%s_%s", project, is_have ? value.key : name,
                              is_have ? name : value.key);
        GP_APPEND(context, shared, value);
    }
}

static gp_template_scope scope_of_generation(gp_context *context, const gp_generation *generation,
                                             const gp_report *report,
                                             const gp_decisions *decisions) {
    gp_values values = gp_values_of_report(context, report);
    gp_template_scope scope = {
        .loops = {loop_over_components(context, decisions, is_for_building_here(generation)),
                  loop_over_values(context, &values),
                  loop_over_devices(context, &report->devices)}};
    gp_values_add(context, &scope.shared, "GPUPROBE_PROJECT", generation->name);
    gp_values_add(context, &scope.shared, "GPUPROBE_PROJECT_VERSION",
                  gp_or(generation->version, "0"));
    gp_values_add(context, &scope.shared, "GPUPROBE_AT", "@");
    for (size_t i = 0; i < values.count; i++) {
        gp_value value = values.items[i];
        value.key = gp_format(context, "GPUPROBE_%s", gp_identifier(context, value.key, true));
        GP_APPEND(context, &scope.shared, value);
    }
    for (size_t i = 0; i < decisions->count; i++) {
        share_component_values(context, &scope.shared,
                               gp_identifier(context, generation->name, true),
                               &scope.loops[0].items[i]);
        share_component_values(context, &scope.shared, "GPUPROBE", &scope.loops[0].items[i]);
    }
    return scope;
}

static void add_built_in_file(gp_context *context, gp_files *files, const gp_template_scope *scope,
                              const char *template_name, const char *path) {
    gp_text source = gp_template_built_in(context, template_name);
    GP_APPEND(context, files, ((gp_file){path, gp_template_fill(&source, template_name, scope)}));
}

gp_text gp_generate_text(gp_context *context, const char *project, const gp_report *report,
                         const char *template_name) {
    gp_generation generation = {.name = project};
    gp_template_scope scope = scope_of_generation(context, &generation, report, &(gp_decisions){0});
    gp_text source = gp_template_built_in(context, template_name);
    scope.own = gp_pc_location(context, "/", NULL, NULL);
    return gp_template_fill(&source, template_name, &scope);
}

typedef struct {
    const char *input, *output;
    gp_text source;
} user_template;

/* Either path may hold an '=' of its own: the input is the first prefix that is a file. */
static user_template read_user_template(gp_context *context, const char *pair) {
    const char *sign = strchr(pair, '=');
    for (const char *at = sign; at; at = strchr(at + 1, '=')) {
        if (gp_file_inspect(gp_copy(context, pair, (size_t)(at - pair))).type == GP_REGULAR_FILE) {
            sign = at;
            break;
        }
    }
    if (!sign || sign == pair || !sign[1])
        gp_fail(context, "--template: '%s' is not of the form IN=OUT", pair);
    user_template user = {gp_copy(context, pair, (size_t)(sign - pair)), sign + 1, {0}};
    const char *problem = gp_file_read(context, user.input, TEMPLATE_LIMIT, &user.source);
    if (problem)
        gp_fail(context, "cannot read the template %s: %s", user.input, problem);
    return user;
}

void gp_generation_check(gp_context *context, const gp_generation *generation) {
    if (!generation->name || !generation->output_folder)
        gp_fail(context, "generate needs --name NAME and --output-dir DIR");
    gp_name_check(context, "project", generation->name);
    for (size_t i = 0; i < generation->templates.count; i++)
        read_user_template(context, generation->templates.items[i]);
}

static bool is_among_files(const gp_files *files, const char *path) {
    for (size_t i = 0; i < files->count; i++)
        if (gp_equal(files->items[i].path, path))
            return true;
    return false;
}

/* The same text for every spelling of a path. */
static const char *identity_of_path(gp_context *context, const char *path) {
    gp_strings steps = gp_path_steps(context, gp_or(gp_path_resolve(context, path), path));
    gp_text identity = gp_text_new(context);
    for (size_t i = 0; i < steps.count; i++)
        gp_text_join(&identity, "/", steps.items[i]);
    return identity.data;
}

static void check_overwrites(gp_context *context, const gp_files *files, gp_strings templates) {
    gp_strings outputs = {0};
    for (size_t i = 0; i < files->count; i++) {
        const char *output = identity_of_path(context, files->items[i].path);
        if (gp_strings_have(&outputs, output))
            gp_fail(context, "two outputs are both named %s", files->items[i].path);
        gp_strings_add(context, &outputs, output);
    }
    for (size_t i = 0; i < templates.count; i++)
        if (gp_strings_have(&outputs, identity_of_path(context, templates.items[i])))
            gp_fail(context, "the template %s would be overwritten by an output",
                    templates.items[i]);
}

/* Only files that start as ours do: the folder may be shared with other packages. */
static void remove_stale_components(gp_context *context, const gp_generation *generation,
                                    const gp_files *current, const char *our_first_line) {
    gp_strings names = gp_folder_list(context, generation->output_folder);
    const char *with = gp_format(context, "%s-with-", generation->name);
    const char *build = gp_format(context, "%s-build-", generation->name);
    for (size_t i = 0; i < names.count; i++) {
        if ((!gp_starts_with(names.items[i], with) && !gp_starts_with(names.items[i], build)) ||
            !gp_ends_with(names.items[i], ".pc"))
            continue;
        const char *path = gp_path_join(context, generation->output_folder, names.items[i]);
        char text[256];
        if (!is_among_files(current, path) && gp_file_read_start(path, text, sizeof text) > 0 &&
            gp_starts_with(text, our_first_line) && !gp_file_remove(path) && errno != ENOENT)
            gp_fail(context, "cannot remove %s: %s", path, strerror(errno));
    }
}

static void add_package_file(gp_context *context, gp_files *files, gp_template_scope scope,
                             const gp_generation *generation) {
    add_built_in_file(
        context, files, &scope, "gpu.cmake.in",
        gp_format(context, "%s/%s-gpu.cmake", generation->cmake_folder, generation->name));
    if (!generation->exports.count)
        return;
    gp_text others = gp_text_new(context);
    for (size_t i = 0; i < generation->exports.count; i++) {
        if (!gp_starts_with(generation->exports.items[i], "CUDA::")) {
            gp_text_join(&others, " ", "");
            gp_escape_cmake(&others, generation->exports.items[i]);
        }
    }
    scope.own = (gp_values){0};
    gp_values_add_number(context, &scope.own, "NEEDS_CUDA",
                         gp_strings_have(&generation->exports, "CUDA::toolkit"));
    gp_values_add(context, &scope.own, "OTHER_LIBRARIES", others.data);
    gp_text source = gp_template_built_in(context, "exports.cmake.in");
    gp_text_add(&files->items[files->count - 1].content,
                gp_template_fill(&source, "exports.cmake.in", &scope).data);
}

static void add_component_files(gp_context *context, gp_files *files, gp_template_scope scope,
                                const gp_generation *generation, const gp_decisions *decisions) {
    const char *start = gp_path_join(context, generation->output_folder, generation->name);
    for (size_t i = 0; i < decisions->count; i++) {
        const gp_decision *decision = &decisions->items[i];
        if (decision->plan.outcome != GP_PLAN_ON)
            continue;
        scope.own = scope.loops[0].items[i];
        add_built_in_file(context, files, &scope, "with.pc.in",
                          gp_format(context, "%s-with-%s.pc", start, decision->name));
        if (!decision->recipe.toolkit_version || generation->omits_recipes ||
            !is_for_building_here(generation))
            continue;
        scope.own = gp_recipe_values(context, decision);
        add_built_in_file(context, files, &scope, "build.pc.in",
                          gp_format(context, "%s-build-%s.pc", start, decision->name));
    }
}

gp_files gp_generated_files(gp_context *context, const gp_generation *generation,
                            const gp_report *report, const gp_decisions *decisions) {
    const char *name = generation->name, *folder = generation->output_folder;
    const char *header_folder = gp_or(generation->header_folder, folder);
    gp_template_scope scope = scope_of_generation(context, generation, report, decisions);
    gp_files files = {0};
    scope.own = gp_pc_location(context, generation->prefix, folder, header_folder);
    add_built_in_file(context, &files, &scope, "gpu.pc.in",
                      gp_path_join(context, folder, gp_format(context, "%s-gpu.pc", name)));
    add_built_in_file(
        context, &files, &scope, "gpu.h.in",
        gp_format(context, "%s/%s_gpu.h", header_folder, gp_identifier(context, name, false)));
    if (generation->cmake_folder)
        add_package_file(context, &files, scope, generation);
    add_component_files(context, &files, scope, generation, decisions);
    scope.own = (gp_values){0};
    gp_strings inputs = {0};
    for (size_t i = 0; i < generation->templates.count; i++) {
        user_template user = read_user_template(context, generation->templates.items[i]);
        gp_strings_add(context, &inputs, user.input);
        GP_APPEND(context, &files,
                  ((gp_file){user.output, gp_template_fill(&user.source, user.input, &scope)}));
    }
    check_overwrites(context, &files, inputs);
    return files;
}

void gp_generated_save(gp_context *context, const gp_generation *generation,
                       const gp_files *files) {
    const char *pc = files->items[0].content.data;
    gp_save_files(context, files);
    remove_stale_components(context, generation, files,
                            gp_copy(context, pc, strcspn(pc, "\n") + 1));
}

void gp_generate(gp_context *context, const gp_generation *generation, const gp_report *report,
                 const gp_decisions *decisions) {
    gp_files files = gp_generated_files(context, generation, report, decisions);
    gp_generated_save(context, generation, &files);
}
