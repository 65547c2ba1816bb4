/* The keeper is a copy of this process that stands between it and a child. It outlives a caller
 * that is interrupted or killed, and then ends the child's process group. And since it is the
 * child's parent, a child that is slow to die passes to init, never to the caller. */
#ifndef GP_OS_KEEPER_POSIX_H
#define GP_OS_KEEPER_POSIX_H

#include "os/process.h"

#ifndef _WIN32

#include <sys/types.h>

typedef struct {
    gp_context *context;
    const gp_process_spec *spec;
    char **arguments;
    int output, errors; /* The child's standard output and standard error. */
    /* A socket. A byte from the caller has the child killed. The keeper's last act is to send a
     * gp_keeper_word. */
    int line;
} gp_keeper_orders;

typedef struct {
    gp_process_end end;
    int code;
} gp_keeper_word;

/* Returns its id, or -1 and sets errno. Once it is sent a byte, it exits within a moment. */
GP_INTERNAL pid_t gp_keeper_start(const gp_keeper_orders *orders);
GP_INTERNAL void gp_close_inherited_files(void);

#endif
#endif
