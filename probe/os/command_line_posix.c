#include "os/process.h"

#ifndef _WIN32

gp_strings gp_process_begin(gp_context *context, int argc, char **argv) {
    (void)context;
    return (gp_strings){(const char **)argv, (size_t)argc};
}

#endif
