#include "os/process.h"

#ifndef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#include <sys/syscall.h>
#else
extern char **environ;
#endif

/* A grandchild can hold the pipe open, so the child's exit is checked for as well. */
#define EXIT_CHECK_MS 20
/* A process stuck in the kernel cannot be killed: it is left for init after this long. */
#define DYING_MS 250

typedef struct {
    const gp_process_request *request;
    gp_process_result result;
    pid_t id;
    int pipe;
    bool collected_by_caller;
} child_process;

gp_strings gp_process_begin(gp_context *context, int argc, char **argv) {
    (void)context;
    return (gp_strings){(const char **)argv, (size_t)argc};
}

static char **argument_vector(gp_context *context, gp_strings command) {
    char **vector = gp_allocate(context, command.count + 1, sizeof *vector);
    return memcpy((void *)vector, (const void *)command.items, command.count * sizeof *vector);
}

/* Both ends are above the standard descriptors, even if the caller has closed those. */
static int open_pipe(int ends[2]) {
    int low[2];
#ifdef __APPLE__
    if (pipe(low) != 0)
#else
    if (pipe2(low, O_CLOEXEC) != 0)
#endif
        return errno;
    for (int i = 0; i < 2; i++)
        ends[i] = fcntl(low[i], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int error = ends[0] < 0 || ends[1] < 0 ? errno : 0;
    for (int i = 0; i < 2; i++) {
        close(low[i]);
        if (error && ends[i] >= 0)
            close(ends[i]);
    }
    return error;
}

static int spawn_child(child_process *child, char **arguments, int output) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    int error = posix_spawn_file_actions_init(&files);
    if (error)
        return error;
    error = posix_spawnattr_init(&attributes);
    if (!error) {
        posix_spawnattr_setsigmask(&attributes, &none);
        posix_spawnattr_setsigdefault(&attributes, &all);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                                  POSIX_SPAWN_SETSIGDEF);
        bool redirected =
            !posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDWR, 0) &&
            !posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO) &&
            !posix_spawn_file_actions_adddup2(
                &files, child->request->with_stderr ? output : STDIN_FILENO, STDERR_FILENO);
        error = redirected
                    ? posix_spawn(&child->id, arguments[0], &files, &attributes, arguments, environ)
                    : ENOMEM;
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static int fork_child(child_process *child, int output) {
    child->id = fork();
    if (child->id < 0)
        return errno;
    setpgid(child->id, 0); /* In both processes, whichever runs first. */
    if (child->id > 0)
        return 0;
    int null = open("/dev/null", O_RDWR);
    dup2(null, STDIN_FILENO);
    dup2(null, STDERR_FILENO);
    dup2(output, STDOUT_FILENO);
    child->request->own_main(child->request->command);
    gp_process_quit();
}

static void nap(long *microseconds) {
    struct timespec pause = {0, *microseconds * 1000};
    nanosleep(&pause, NULL);
    if (*microseconds < 2000)
        *microseconds += *microseconds / 2;
}

/* Leaves the child a zombie, so that its id is still ours when its group is killed. */
static bool has_ended(child_process *child) {
    siginfo_t info;
    memset(&info, 0, sizeof info);
    if (waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0)
        child->collected_by_caller = errno == ECHILD;
    if (!child->collected_by_caller && info.si_pid == 0)
        return false;
    bool killed = !child->collected_by_caller && info.si_code != CLD_EXITED;
    child->result.end = killed ? GP_PROCESS_KILLED : GP_PROCESS_EXITED;
    child->result.code = child->collected_by_caller ? GP_UNKNOWN : info.si_status;
    return true;
}

/* Returns the count of bytes read, 0 at the end, or -1 if there were none in time. */
static ssize_t read_output(child_process *child, int wait_ms) {
    struct pollfd waiting = {child->pipe, POLLIN, 0};
    char bytes[4096];
    if (poll(&waiting, 1, wait_ms) <= 0)
        return -1;
    ssize_t count = read(child->pipe, bytes, sizeof bytes);
    if (count > 0 && child->result.output.length + (size_t)count <= GP_PROCESS_OUTPUT_LIMIT)
        gp_text_bytes(&child->result.output, bytes, (size_t)count);
    return count;
}

static void watch_child(gp_context *context, void *data) {
    child_process *child = data;
    int64_t deadline = gp_clock_ms() + child->request->timeout_ms;
    long nap_us = 20;
    bool ended = false;
    (void)context;
    child->result.end = GP_PROCESS_TIMED_OUT;
    for (int64_t left; (left = deadline - gp_clock_ms()) >= 0;) {
        int wait_ms = left < EXIT_CHECK_MS ? (int)left + 1 : EXIT_CHECK_MS;
        ssize_t count = read_output(child, ended ? 0 : wait_ms);
        if (gp_process_has_answered(child->request, &child->result.output)) {
            child->result.end = GP_PROCESS_ANSWERED;
            return;
        }
        if (count > 0)
            continue;
        if (ended)
            return;
        ended = has_ended(child);
        if (!ended && count == 0)
            nap(&nap_us);
    }
}

static void end_child(child_process *child) {
    if (has_ended(child) && child->collected_by_caller)
        return;
    kill(-child->id, SIGKILL);
    kill(child->id, SIGKILL); /* It may have left its group. */
    int64_t deadline = gp_clock_ms() + DYING_MS;
    long nap_us = 20;
    while (waitpid(child->id, NULL, WNOHANG) == 0 && gp_clock_ms() < deadline)
        nap(&nap_us);
}

gp_process_result gp_process_run(gp_context *context, const gp_process_request *request) {
    child_process child = {
        request, {GP_PROCESS_NOT_STARTED, 0, gp_text_new(context), NULL}, 0, -1, false};
    char **arguments = argument_vector(context, request->command);
    int ends[2] = {-1, -1};
    if (request->needs_exit_code)
        (void)signal(SIGCHLD, SIG_DFL);
    child.result.code = open_pipe(ends);
    if (child.result.code)
        return child.result;
    child.pipe = ends[0];
    child.result.code =
        request->own_main ? fork_child(&child, ends[1]) : spawn_child(&child, arguments, ends[1]);
    close(ends[1]);
    if (child.result.code) {
        close(child.pipe);
        return child.result;
    }
    bool watched = gp_attempt(context, watch_child, &child);
    gp_process_result result = child.result;
    end_child(&child);
    close(child.pipe);
    if (!watched)
        gp_fail_again(context);
    return result;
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

static void close_inherited_files(void) {
#ifdef SYS_close_range
    if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0) == 0)
        return;
#endif
    for (int file = STDERR_FILENO + 1; file < 1024; file++)
        close(file);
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
    close_inherited_files();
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
