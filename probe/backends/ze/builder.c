#include "backends/ze/ze.h"

#include "base/number.h"

#include <string.h>

#define ZE_HEADER "level_zero/ze_api.h"

/* From "ZE_API_VERSION_CURRENT = ZE_MAKE_VERSION( 1, 4 )". */
static int64_t ze_api_version(gp_context *context, const char *header) {
    static const char label[] = "ZE_API_VERSION_CURRENT = ZE_MAKE_VERSION(";
    const char *at = strstr(header, label);
    if (!gp_skip(&at, label))
        return GP_UNKNOWN;
    gp_strings numbers = gp_split(context, gp_copy(context, at, strcspn(at, ")\n")), ", ");
    return numbers.count == 2
               ? gp_parse_with(gp_read_version,
                               gp_format(context, "%s.%s", numbers.items[0], numbers.items[1]))
               : GP_UNKNOWN;
}

/* A prefix that was named is never replaced. */
static gp_toolkit find_ze_header(gp_context *context, const gp_settings *settings,
                                 const gp_build_setup *setup) {
    const char *named = gp_or(setup->root, gp_own_variable("ZE_ROOT"));
    gp_toolkit toolkit = {.backend = gp_backend_named("ze"),
                          .origin = named ? setup->words.root : "a search",
                          .is_named = named != NULL};
    gp_strings prefixes = {0};
    (void)settings;
    if (named) {
        gp_strings_add(context, &prefixes, gp_path_absolute(context, named));
    } else {
        prefixes = gp_prefixes_of_library(context, setup, "level_zero", prefixes);
        if (!setup->processor)
            gp_strings_extend(context, &prefixes, setup->system_prefixes);
    }
    const char *include = gp_folder_of_header(context, &prefixes, ZE_HEADER);
    toolkit.version = ze_api_version(context, gp_header_text(context, include, ZE_HEADER));
    toolkit.home = include ? gp_path_parent(context, include) : named;
    gp_strings_add_new(context, &toolkit.roots, toolkit.home);
    if (!include)
        toolkit.problem =
            named
                ? gp_format(context, "%s: %s has no include/" ZE_HEADER, setup->words.root, named)
                : gp_format(context, "no " ZE_HEADER " was found; name the loader's prefix with %s",
                            setup->words.root);
    return toolkit;
}

static gp_linked_library find_ze_library(gp_context *context, const gp_toolkit *toolkit,
                                         const gp_build_setup *setup, const char *name) {
    const char *header = gp_starts_with(name, "ze_") ? ZE_HEADER : gp_format(context, "%s.h", name);
    return gp_linked_library_find(
        context, setup, toolkit->roots,
        (gp_linked_library){.name = name, .stem = name, .header = header});
}

static void start_ze_recipe(gp_context *context, const gp_toolkit *toolkit,
                            const gp_build_setup *setup, const gp_archs *no_archs,
                            gp_recipe *recipe) {
    (void)setup;
    (void)no_archs;
    gp_strings_add_new(context, &recipe->include_folders,
                       gp_folder_of_header(context, &toolkit->roots, ZE_HEADER));
}

const gp_builder *gp_ze_builder(void) {
    static const gp_builder builder = {
        .root_variable = "ZE_ROOT",
        .header = ZE_HEADER,
        .usual_libraries = "ze_loader",
        .find = find_ze_header,
        .find_library = find_ze_library,
        .start_recipe = start_ze_recipe,
    };
    return &builder;
}
