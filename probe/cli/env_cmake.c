/* CMake reads its compilers and architectures from the environment only in a fresh directory. */
#include "cli/env.h"

#include "os/files.h"

#include <string.h>

#define CMAKE_CACHE_LIMIT ((size_t)64 << 20)

/* The value in the line NAME:TYPE=value, or NULL. */
static const char *cache_entry(gp_context *context, const char *cache, const char *name) {
    const char *line = strstr(cache, gp_format(context, "\n%s:", name));
    const char *sign = line ? strchr(line, '=') : NULL;
    return sign ? gp_copy(context, sign + 1, strcspn(sign + 1, "\r\n")) : NULL;
}

/* CMake writes this file when it has examined the language's compiler. */
static bool had_language_before(gp_context *context, const char *directory, const char *language,
                                int64_t start_ns) {
    const char *folder = gp_path_join(context, directory, "CMakeFiles");
    gp_strings versions = gp_folder_list(context, folder);
    for (size_t i = 0; i < versions.count; i++) {
        gp_file_info info = gp_file_inspect(
            gp_format(context, "%s/%s/CMake%sCompiler.cmake", folder, versions.items[i], language));
        if (info.type == GP_REGULAR_FILE && info.changed_ns < start_ns)
            return true;
    }
    return false;
}

static bool command_sets(const gp_invocation *call, const char *variable) {
    for (size_t i = 0; i < call->options.command.count; i++)
        if (gp_contains(call->options.command.items[i], variable))
            return true;
    return false;
}

static bool is_other_compiler(gp_context *context, const char *kept, const gp_toolkit *chosen) {
    gp_toolkit its = gp_toolkit_at(context, chosen->backend, kept, "CMake");
    return !gp_equal(its.compiler, chosen->compiler) &&
           !gp_equal(gp_toolkit_identity(context, &its), gp_toolkit_identity(context, chosen));
}

void gp_tell_of_kept_choices(gp_invocation *call, const char *directory, int64_t start_ns,
                             const gp_decision *decision) {
    gp_context *context = call->context;
    const gp_builder *builder = gp_builder_of(decision->toolkit.backend);
    gp_text cache, kept = gp_text_new(context);
    /* A project that uses GpuProbe makes its own choices, and explains them. */
    if (!had_language_before(context, directory, builder->language, start_ns) ||
        gp_file_read(context, gp_path_join(context, directory, "CMakeCache.txt"), CMAKE_CACHE_LIMIT,
                     &cache) ||
        cache_entry(context, cache.data, "GPUPROBE_BUILD_FOR"))
        return;

    const char *variable = gp_format(context, "CMAKE_%s_COMPILER", builder->language);
    const char *compiler = cache_entry(context, cache.data, variable);
    if (compiler && !command_sets(call, variable) &&
        is_other_compiler(context, compiler, &decision->toolkit))
        gp_text_format(&kept, "the compiler %s", compiler);

    variable = gp_format(context, "CMAKE_%s_ARCHITECTURES", builder->language);
    const char *list = cache_entry(context, cache.data, variable);
    gp_strings asked = gp_split(context, builder->archs_variables, " ");
    for (size_t i = 0; i < asked.count; i++)
        asked.items[i] = gp_or(gp_own_variable(asked.items[i]), "");
    if (list && *list && !command_sets(call, variable) && !gp_strings_have(&asked, list) &&
        !gp_equal(list, gp_archs_text(context, &decision->plan.archs)))
        gp_text_join(&kept, " and ", gp_format(context, "the architectures %s", list));
    if (kept.length)
        gp_tell(call, gp_format(context,
                                "warning: %s keeps %s from an earlier configure. CMake uses what "
                                "was asked for only in a fresh build directory",
                                directory, kept.data));
}
