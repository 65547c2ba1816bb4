/* Child processes with a deadline. The caller's signals, descriptors and other children are left
 * alone, and the child's process group is ended before the call returns, or if the caller dies. */
#ifndef GP_OS_PROCESS_H
#define GP_OS_PROCESS_H

#include "os/system.h"

#include <string.h>

typedef struct {
    gp_strings command; /* The first word is a path. */
    int64_t timeout_ms;
    bool with_stderr;
    /* Output that ends so is complete: the child's exit is not waited for. */
    const char *last_words;
    /* While the last line of the output ends with these words, this other timeout holds. */
    const char *pause_words;
    int64_t pause_timeout_ms;
    /* If set, this program is the command, and this function what it would do. Where there is
     * fork, the function is simply called in a copy of this process. Elsewhere only a program that
     * has called gp_process_begin can be started again. */
    void (*own_main)(gp_strings command);
} gp_process_spec;

typedef enum {
    GP_PROCESS_NOT_STARTED, /* The code is an errno. */
    GP_PROCESS_ANSWERED,
    GP_PROCESS_EXITED, /* The code is unknown if the process that waited for it was killed. */
    GP_PROCESS_KILLED, /* The code is a signal, or an exception on Windows. */
    GP_PROCESS_TIMED_OUT
} gp_process_end;

typedef struct {
    gp_process_end end;
    int code;
    gp_text output;        /* At most GP_PROCESS_OUTPUT_LIMIT bytes. */
    const char *complaint; /* The end of its standard error, unless that is in `output`; or NULL. */
    const char *problem;   /* Why it was not started, where an errno cannot say it; else NULL. */
} gp_process_result;

#define GP_PROCESS_OUTPUT_LIMIT ((size_t)4 << 20)

static inline bool gp_process_has_answered(const gp_process_spec *spec, const gp_text *output) {
    const char *words = spec->last_words;
    return words && output->length >= strlen(words) &&
           gp_equal(output->data + output->length - strlen(words), words);
}

static inline bool gp_process_has_paused(const gp_process_spec *spec, const gp_text *output) {
    const char *words = spec->pause_words;
    size_t end = output->length;
    while (end && strchr("\r\n", output->data[end - 1]))
        end--;
    return words && end >= strlen(words) &&
           gp_starts_with(output->data + end - strlen(words), words);
}

/* When the child's time is over, given the times of its start and of its latest output. */
static inline int64_t gp_process_deadline(const gp_process_spec *spec, const gp_text *output,
                                          int64_t started, int64_t heard) {
    return gp_process_has_paused(spec, output) ? heard + spec->pause_timeout_ms
                                               : started + spec->timeout_ms;
}

/* For main: returns the program's name and its arguments, in UTF-8. */
GP_INTERNAL gp_strings gp_process_begin(gp_context *context, int argc, char **argv);

GP_INTERNAL gp_process_result gp_process_run(gp_context *context, const gp_process_spec *spec);
/* "signal 11 (SIGSEGV)", for the code of a killed process. */
GP_INTERNAL const char *gp_process_killer(gp_context *context, int code);

/* For the child that loads the driver: lets go of inherited files and of the current directory,
 * and dies with its parent, without a core dump or a dialog. */
GP_INTERNAL gp_channel gp_process_isolate(void);
/* Exits without running destructors, in which a driver may hang. */
GP_INTERNAL GP_NORETURN void gp_process_quit(void);

/* Becomes the command, found on PATH, with `output` as its standard output again. Returns only
 * on failure, with errno set. */
GP_INTERNAL void gp_process_become(gp_context *context, gp_strings command, gp_channel output);
/* Lets this process outlive a command, whose terminal, signals and ending stay as they would be
 * after gp_process_become. True once the command has succeeded; if it fails, this process ends in
 * the same way. False means that the caller is to become the command: it is a forked copy, or the
 * command could not be started. */
GP_INTERNAL bool gp_process_attend(gp_context *context, gp_strings command, gp_channel output);

#endif
