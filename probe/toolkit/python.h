/* The active Python environment and its packages. Files are read, and Python is never run:
 * importing a large framework takes seconds, and may start a driver. */
#ifndef GP_TOOLKIT_PYTHON_H
#define GP_TOOLKIT_PYTHON_H

#include "detect/backend.h"

typedef struct {
    const char *prefix;       /* NULL if there is no Python. */
    gp_strings site_packages; /* The folders that exist, in the order in which Python looks. */
} gp_python;

/* The environment in a prefix, which may be NULL. */
GP_INTERNAL gp_python gp_python_at(gp_context *context, const char *prefix);
/* The first of VIRTUAL_ENV, CONDA_PREFIX and the Python on PATH that has a folder for packages. */
GP_INTERNAL gp_python gp_python_active(gp_context *context);
/* The path of an installed file or folder, such as "torch/version.py"; or NULL. */
GP_INTERNAL const char *gp_python_file(gp_context *context, const gp_python *python,
                                       const char *name);
/* The text of such a file, in UTF-8; "" if it cannot be read. */
GP_INTERNAL const char *gp_python_source(gp_context *context, const gp_python *python,
                                         const char *name);
/* The string that a line such as `name: str = '1.2'` assigns; NULL for None, or without the line.
 */
GP_INTERNAL const char *gp_python_string(gp_context *context, const char *source, const char *name);

typedef struct {
    const char *version;     /* Such as "2.8.0"; NULL if PyTorch is not installed. */
    int64_t toolkit_version; /* That built it for the back end. GP_UNKNOWN if none did. */
} gp_torch;

GP_INTERNAL gp_torch gp_torch_in(gp_context *context, const gp_python *python,
                                 gp_backend_id backend);

#endif
