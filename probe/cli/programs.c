/* GpuProbe's two programs find each other in one folder, wherever that folder has been moved. */
#include "cli/invocation.h"

#include "os/files.h"

const char *gp_program_beside_us(gp_context *context, const char *name) {
#ifdef __linux__
    const char *self = "/proc/self/exe";
#else
    const char *self = gp_file_holding(context, (gp_function)gp_program_beside_us);
#endif
    self = self ? gp_path_resolve(context, self) : NULL;
    const char *program =
        self ? gp_format(context, "%s/%s" GP_PROGRAM_SUFFIX, gp_path_parent(context, self), name)
             : NULL;
    return program && gp_file_is_program(program) ? program : NULL;
}
