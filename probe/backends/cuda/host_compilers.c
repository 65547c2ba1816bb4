#include "backends/cuda/host_compilers.h"

#include "os/paths.h"
#include "os/system.h"

#include <string.h>

static bool names_host_compiler(const char *flags) {
    return gp_contains(flags, "-ccbin") || gp_contains(flags, "--compiler-bindir");
}

bool gp_host_compiler_is_named(const gp_toolkit *toolkit, const gp_build_setup *setup) {
    return setup->host_compiler || gp_own_variable("NVCC_CCBIN") ||
           names_host_compiler(setup->flags) || names_host_compiler(toolkit->arguments) ||
           names_host_compiler(gp_own_variable("NVCC_PREPEND_FLAGS")) ||
           names_host_compiler(gp_own_variable("NVCC_APPEND_FLAGS"));
}

/* The compiler in a command such as "ccache g++ -m64". */
static const char *compiler_of_command(gp_context *context, const char *command) {
    const char *compiler = command ? gp_program_named(context, command) : NULL;
    gp_strings words = gp_split(context, compiler ? NULL : command, GP_SPACE);
    for (size_t i = 0; i < words.count && *words.items[i] != '-'; i++)
        compiler = gp_program_named(context, words.items[i]);
    return compiler;
}

const char *gp_host_compiler_of_project(gp_context *context, const gp_build_setup *setup) {
    static const char *const twins[][2] = {{"clang", "clang++"}, {"gcc", "g++"}, {"cc", "c++"}};
    if (setup->cxx_compiler)
        return compiler_of_command(context, setup->cxx_compiler);
    const char *c = compiler_of_command(context, setup->c_compiler);
    for (size_t i = 0; c && i < GP_COUNT(twins); i++) {
        const char *at = strstr(gp_path_name(c), twins[i][0]);
        if (at)
            return gp_program_named(context, gp_format(context, "%.*s%s%s", (int)(at - c), c,
                                                       twins[i][1], at + strlen(twins[i][0])));
    }
    return NULL;
}

/* The same for two names of one compiler. Links to ccache all lead to one file, so they differ. */
static const char *identity_of_compiler(gp_context *context, const char *compiler) {
    const char *file = gp_or(gp_path_resolve(context, compiler), compiler);
    return gp_contains(gp_path_name(file), "++") ? file : compiler;
}

static gp_strings versioned_compilers(gp_context *context, const gp_strings *path) {
    gp_strings names = {0};
    for (size_t p = 0; p < path->count; p++) {
        gp_strings listed = gp_folder_list(context, path->items[p]);
        for (size_t i = 0; i < listed.count; i++) {
            const char *version = listed.items[i];
            if (gp_skip(&version, "g++-") && !version[strspn(version, GP_DIGITS ".")])
                gp_strings_add_new(context, &names, listed.items[i]);
        }
    }
    gp_strings_sort_newest_first(&names);
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = gp_find_program(context, *path, names.items[i]);
    return names;
}

gp_strings gp_host_compilers(gp_context *context, const gp_build_setup *setup, bool with_others) {
    gp_strings path = gp_search_path(context, "PATH"), hosts = {0}, seen = {0};
    const char *own = gp_host_compiler_of_project(context, setup);
    const char *usual = gp_find_program(context, path, "g++");
    if (own && setup->processor && !setup->is_own_system) {
        gp_strings_add(context, &hosts, own); /* The others compile for this machine. */
        return hosts;
    }
    gp_strings all = {0};
    gp_strings_add(context, &all, own);
    gp_strings_add(context, &all, usual);
    if (with_others)
        gp_strings_extend(context, &all, versioned_compilers(context, &path));
    for (size_t p = 0; p < path.count && with_others; p++)
        gp_strings_add(context, &all,
                       gp_find_program(context, (gp_strings){&path.items[p], 1}, "g++"));
    usual = usual ? identity_of_compiler(context, usual) : NULL;
    for (size_t i = 0; i < all.count; i++) {
        const char *identity = all.items[i] ? identity_of_compiler(context, all.items[i]) : NULL;
        if (i == 1 || (usual && gp_equal(identity, usual)))
            gp_strings_add_new(context, &hosts, "");
        else if (identity && !gp_strings_have(&seen, identity))
            gp_strings_add(context, &hosts, all.items[i]);
        gp_strings_add_new(context, &seen, identity);
    }
    return hosts;
}
