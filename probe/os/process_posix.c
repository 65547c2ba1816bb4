#include "os/process.h"

#ifndef _WIN32

#include "os/keeper_posix.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

typedef struct {
    const gp_process_spec *spec;
    gp_process_result result;
    int pipe, errors, line; /* Two from the child, and one to its keeper. */
    char complaint[512];
} child_process;

static char **argument_vector(gp_context *context, gp_strings command) {
    char **vector = gp_allocate(context, command.count + 1, sizeof *vector);
    return memcpy((void *)vector, (const void *)command.items, command.count * sizeof *vector);
}

/* A pipe or a pair of sockets. Both ends are above the standard descriptors, even if the caller has
 * closed those. Returns 0 or an errno. */
static int open_ends(int ends[2], bool sockets) {
    int low[2];
#ifdef __APPLE__
    if ((sockets ? socketpair(AF_UNIX, SOCK_STREAM, 0, low) : pipe(low)) != 0)
#else
    if ((sockets ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, low)
                 : pipe2(low, O_CLOEXEC)) != 0)
#endif
        return errno;
    int error = 0;
    for (int i = 0; i < 2; i++) {
        ends[i] = fcntl(low[i], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        error = ends[i] < 0 ? errno : error;
        close(low[i]);
    }
    return error;
}

static void close_end(int end) {
    if (end >= 0)
        close(end);
}

/* False at the end of the output. */
static bool read_output(child_process *child) {
    char bytes[4096];
    ssize_t count = read(child->pipe, bytes, sizeof bytes);
    if (count > 0 && child->result.output.length + (size_t)count <= GP_PROCESS_OUTPUT_LIMIT)
        gp_text_bytes(&child->result.output, bytes, (size_t)count);
    return count != 0;
}

/* Keeps only the end. False when there is no more. */
static bool read_complaint(child_process *child) {
    char bytes[sizeof child->complaint + 4096];
    size_t kept = strlen(child->complaint), most = sizeof child->complaint - 1;
    memcpy(bytes, child->complaint, kept);
    ssize_t count = read(child->errors, bytes + kept, sizeof bytes - kept - 1);
    size_t length = kept + (count > 0 ? (size_t)count : 0);
    size_t start = length > most ? length - most : 0;
    bytes[length] = '\0';
    memcpy(child->complaint, bytes + start, length - start + 1);
    return count != 0;
}

static void hear_keeper(child_process *child) {
    gp_keeper_word word;
    if (read(child->line, &word, sizeof word) != (ssize_t)sizeof word) /* Someone killed it. */
        word = (gp_keeper_word){GP_PROCESS_EXITED, GP_UNKNOWN};
    child->result.end = word.end;
    child->result.code = word.code;
}

/* A grandchild can hold the pipe open, so only the keeper can say that the child has ended. */
static void watch_child(gp_context *context, void *data) {
    child_process *child = data;
    struct pollfd waiting[] = {
        {child->pipe, POLLIN, 0}, {child->errors, POLLIN, 0}, {child->line, POLLIN, 0}};
    struct pollfd *output = &waiting[0], *errors = &waiting[1], *line = &waiting[2];
    int64_t started = gp_clock_ms(), deadline = started + child->spec->timeout_ms;
    (void)context;
    child->result.end = GP_PROCESS_TIMED_OUT;
    for (int64_t left; (left = deadline - gp_clock_ms()) >= 0;) {
        int wait_ms = left < INT_MAX ? (int)left + 1 : INT_MAX;
        int ready = poll(waiting, GP_COUNT(waiting), line->fd < 0 ? 0 : wait_ms);
        if (ready == 0 && line->fd < 0)
            return;
        if (ready <= 0)
            continue;
        if (output->revents && !read_output(child))
            output->fd = -1;
        if (output->revents)
            deadline =
                gp_process_deadline(child->spec, &child->result.output, started, gp_clock_ms());
        if (errors->revents && !read_complaint(child))
            errors->fd = -1;
        if (gp_process_has_answered(child->spec, &child->result.output)) {
            child->result.end = GP_PROCESS_ANSWERED;
            return;
        }
        if (line->revents) {
            hear_keeper(child);
            line->fd = -1;
        }
    }
}

gp_process_result gp_process_run(gp_context *context, const gp_process_spec *spec) {
    child_process child = {spec,
                           .result = {GP_PROCESS_NOT_STARTED, .output = gp_text_new(context)}};
    char **arguments = argument_vector(context, spec->command);
    int output[2] = {-1, -1}, errors[2] = {-1, -1}, line[2] = {-1, -1};
    int error = open_ends(output, false);
    error = error ? error : open_ends(errors, false);
    error = error ? error : open_ends(line, true);
    gp_keeper_orders orders = {context, spec, arguments, output[1], errors[1], line[1]};
    pid_t keeper = error ? -1 : gp_keeper_start(&orders);
    if (keeper < 0)
        child.result.code = error ? error : errno;
    close_end(output[1]);
    close_end(errors[1]);
    close_end(line[1]);
    child.pipe = output[0];
    child.errors = errors[0];
    child.line = line[0];
    bool watched = keeper < 0 || gp_attempt(context, watch_child, &child);
    if (keeper > 0)
        send(child.line, "", 1, MSG_NOSIGNAL);
    close_end(child.line);
    while (keeper > 0 && waitpid(keeper, NULL, 0) < 0 && errno == EINTR)
        continue;
    close_end(child.pipe);
    close_end(child.errors);
    if (!watched)
        gp_fail_again(context);
    child.result.complaint = gp_trimmed(context, child.complaint, strlen(child.complaint));
    return child.result;
}

const char *gp_process_killer(gp_context *context, int code) {
    static const struct {
        int number;
        const char *name;
    } signals[] = {{SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},
                   {SIGILL, "SIGILL"},   {SIGFPE, "SIGFPE"},   {SIGKILL, "SIGKILL"},
                   {SIGTERM, "SIGTERM"}, {SIGSYS, "SIGSYS"}};
    for (size_t i = 0; i < GP_COUNT(signals); i++)
        if (signals[i].number == code)
            return gp_format(context, "signal %d (%s)", code, signals[i].name);
    return gp_format(context, "signal %d", code);
}

gp_channel gp_process_isolate(void) {
    /* A forked copy still has its parent's handlers, which would hide how the driver died. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGPIPE, SIGCHLD};
    for (size_t i = 0; i < GP_COUNT(faults); i++)
        (void)signal(faults[i], SIG_DFL);
    struct rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    gp_close_inherited_files();
    if (chdir("/") != 0) /* An empty entry in LD_LIBRARY_PATH means the current directory. */
        gp_process_quit();
    return gp_channel_take_stdout();
}

void gp_process_quit(void) {
    _exit(0);
}

void gp_process_become(gp_context *context, gp_strings command, gp_channel output) {
    char **arguments = argument_vector(context, command);
    if (dup2((int)output, STDOUT_FILENO) < 0)
        close(STDOUT_FILENO);
    execvp(arguments[0], arguments);
}

#endif

#ifndef _WIN32

gp_strings gp_process_begin(gp_context *context, int argc, char **argv) {
    (void)context;
    return (gp_strings){(const char **)argv, (size_t)argc};
}

#endif
