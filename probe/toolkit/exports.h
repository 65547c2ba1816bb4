/* Telling what `gpuprobe env` has exported from what the user has set.
 *
 * GPUPROBE_EXPORTED holds "|NAME=value|" for each export, and GPUPROBE_BEFORE_<NAME> the value that
 * an export replaced. A variable whose value has changed since then is the user's. The CMake module
 * reads GPUPROBE_EXPORTED in the same way. */
#ifndef GP_TOOLKIT_EXPORTS_H
#define GP_TOOLKIT_EXPORTS_H

#include "base/record.h"

/* Sets a variable of this process, and adds it to the exports with the value that it had. */
GP_INTERNAL void gp_export(gp_context *context, gp_records *exports, const char *name,
                           const char *value);
/* Undoes the exports after the first `kept`. */
GP_INTERNAL void gp_exports_undo(gp_context *context, gp_records *exports, size_t kept);
/* Sets the variables that describe the exports. Returns the names of both kinds. */
GP_INTERNAL gp_strings gp_exports_describe(gp_context *context, const gp_records *exports);
/* Gives this process the environment that it would have without an earlier `gpuprobe env`. Returns
 * the names that it has changed. */
GP_INTERNAL gp_strings gp_exports_take_back(gp_context *context);

#endif
