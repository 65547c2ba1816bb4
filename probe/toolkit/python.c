#include "toolkit/python.h"

#include "base/number.h"
#include "os/files.h"
#include "toolkit/toolkit.h"

#include <string.h>

#define PYTHON_SOURCE_LIMIT ((size_t)4 << 20)

static const char *python_text(gp_context *context, const char *path) {
    gp_text bytes;
    if (!path || gp_file_read(context, path, PYTHON_SOURCE_LIMIT, &bytes))
        return "";
    return gp_text_decoded(&bytes).data;
}

/* What follows the = in the first line that assigns to the name, with or without a type. */
static const char *assigned_in(gp_context *context, const char *source, const char *name) {
    gp_strings lines = gp_split(context, source, "\r\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *rest = lines.items[i], *sign = strchr(rest, '=');
        if (sign && gp_skip(&rest, name) && strchr(":=", rest[strspn(rest, " \t")]))
            return gp_trimmed(context, sign + 1, strlen(sign + 1));
    }
    return NULL;
}

const char *gp_python_string(gp_context *context, const char *source, const char *name) {
    const char *value = assigned_in(context, source, name);
    const char *end = value && (*value == '"' || *value == '\'') ? strchr(value + 1, *value) : NULL;
    return end ? gp_copy(context, value + 1, (size_t)(end - value - 1)) : NULL;
}

/* The paths are resolved, since lib64 and conda's python3.1 are links to their neighbours. */
static void add_package_folder(gp_context *context, gp_strings *folders, const char *parent,
                               const char *name) {
    gp_strings_add_new(context, folders,
                       gp_path_resolve(context, gp_path_join(context, parent, name)));
}

static void add_package_folders(gp_context *context, gp_strings *folders, const char *prefix) {
    /* pip puts the packages of a system's Python below local/. */
    const char *parents[] = {
        gp_path_join(context, prefix, "local/lib"), gp_path_join(context, prefix, "local/lib64"),
        gp_path_join(context, prefix, "lib"), gp_path_join(context, prefix, "lib64")};
    gp_strings versions =
        gp_versioned_entries(context, (gp_strings){parents, GP_COUNT(parents)}, "python3");
    for (size_t i = 0; i < versions.count; i++) {
        add_package_folder(context, folders, versions.items[i], "site-packages");
        add_package_folder(context, folders, versions.items[i], "dist-packages");
    }
    add_package_folder(context, folders, prefix, "Lib/site-packages");
}

/* On Windows, an installation has its python.exe in the prefix itself. */
static const char *prefix_of_programs(gp_context *context, const char *folder) {
    const char *name = gp_path_name(folder);
    return gp_equal(name, "bin") || gp_equal(name, "Scripts") ? gp_path_parent(context, folder)
                                                              : folder;
}

gp_python gp_python_at(gp_context *context, const char *prefix) {
    gp_python python = {0};
    if (!prefix)
        return python;
    python.prefix = gp_path_absolute(context, prefix);
    add_package_folders(context, &python.site_packages, python.prefix);
    const char *settings = python_text(context, gp_path_join(context, prefix, "pyvenv.cfg"));
    const char *base = assigned_in(context, settings, "home");
    const char *shares = assigned_in(context, settings, "include-system-site-packages");
    if (base && shares && gp_equal(gp_lower(context, shares), "true"))
        add_package_folders(context, &python.site_packages, prefix_of_programs(context, base));
    return python;
}

static const char *prefix_of_python_on_path(gp_context *context) {
    gp_strings path = gp_search_path(context, "PATH");
    for (size_t i = 0; i < path.count; i++) {
        gp_strings folder = {&path.items[i], 1};
        if (gp_find_program(context, folder, "python3") ||
            gp_find_program(context, folder, "python"))
            return prefix_of_programs(
                context, gp_or(gp_path_resolve(context, path.items[i]), path.items[i]));
    }
    return NULL;
}

gp_python gp_python_active(gp_context *context) {
    gp_python python = gp_python_at(context, gp_own_variable("VIRTUAL_ENV"));
    if (!python.site_packages.count)
        python = gp_python_at(context, gp_own_variable("CONDA_PREFIX"));
    if (!python.site_packages.count)
        python = gp_python_at(context, prefix_of_python_on_path(context));
    return python;
}

const char *gp_python_file(gp_context *context, const gp_python *python, const char *name) {
    for (size_t i = 0; i < python->site_packages.count; i++) {
        const char *path = gp_path_join(context, python->site_packages.items[i], name);
        if (gp_exists(path))
            return path;
    }
    return NULL;
}

const char *gp_python_source(gp_context *context, const gp_python *python, const char *name) {
    return python_text(context, gp_python_file(context, python, name));
}

gp_torch gp_torch_in(gp_context *context, const gp_python *python, gp_backend_id backend) {
    const char *source = gp_python_source(context, python, "torch/version.py");
    /* PyTorch calls each back end what GpuProbe calls it. */
    const char *toolkit = gp_python_string(context, source, gp_backend_at(backend)->name);
    return (gp_torch){gp_python_string(context, source, "__version__"),
                      toolkit ? gp_read_version(&toolkit) : GP_UNKNOWN};
}
