/* The caller may have threads, so the keeper must not allocate or take any other lock. */
#include "os/keeper_posix.h"

#ifndef _WIN32

#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#else
extern char **environ;
#endif

/* How long a child gets to clean up after SIGINT, and to die after SIGKILL. */
#define DYING_MS 250
/* A worker that the caller forked holds the line open, so the caller's death is checked for too. */
#define CALLER_CHECK_MS 100

/* Skips the handlers of pthread_atfork where it can: OpenBLAS's, for one, stop working threads. */
static pid_t fork_without_handlers(void) {
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234
    return _Fork();
#else
    return fork();
#endif
}

void gp_close_inherited_files(void) {
#ifdef SYS_close_range
    if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0) == 0)
        return;
#endif
    for (int file = STDERR_FILENO + 1; file < 1024; file++)
        close(file);
}

/* Each of these starts the child in a group of its own, and returns 0 or an errno. */
static int spawn_child(const gp_keeper_orders *orders, pid_t *child) {
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    int error = posix_spawnattr_init(&attributes);
    if (error)
        return error;
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    return posix_spawn(child, orders->arguments[0], NULL, &attributes, orders->arguments, environ);
}

static int fork_child(const gp_keeper_orders *orders, const sigset_t *callers_mask, pid_t *child) {
    *child = fork_without_handlers();
    if (*child < 0)
        return errno;
    setpgid(*child, 0); /* In both processes, whichever runs first. */
    if (*child > 0)
        return 0;
    sigprocmask(SIG_SETMASK, callers_mask, NULL);
    orders->spec->own_main(orders->spec->command);
    gp_process_quit();
}

/* The child inherits the keeper's standard streams. */
static int redirect_streams(const gp_keeper_orders *orders) {
    int null = open("/dev/null", O_RDWR);
    if (null < 0)
        return errno;
    dup2(null, STDIN_FILENO);
    dup2(orders->spec->with_stderr ? orders->output : orders->errors, STDERR_FILENO);
    dup2(orders->output, STDOUT_FILENO);
    if (null > STDERR_FILENO)
        close(null);
    return 0;
}

static void wake_keeper(int number) {
    (void)number;
}

/* Sleeps until the child ends or the time is up. True if there is news on the line. */
static bool keeper_sleep(bool watch_line, int64_t milliseconds) {
    struct timespec most = {0, (long)milliseconds * 1000000};
    sigset_t blocked;
    fd_set line;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGCHLD);
    FD_ZERO(&line);
    FD_SET(STDIN_FILENO, &line);
    return pselect(1, watch_line ? &line : NULL, NULL, NULL, &most, &blocked) > 0;
}

/* Leaves the child a zombie, so that its id is still ours when its group is killed. */
static bool child_has_ended(pid_t child, gp_keeper_word *word) {
    siginfo_t info;
    memset(&info, 0, sizeof info);
    if (waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
        return false;
    word->end = info.si_code == CLD_EXITED ? GP_PROCESS_EXITED : GP_PROCESS_KILLED;
    word->code = info.si_status;
    return true;
}

static void kill_child(pid_t child) {
    kill(-child, SIGKILL);
    kill(child, SIGKILL); /* It may have left its group. */
    int64_t deadline = gp_clock_ms() + DYING_MS;
    for (int64_t left; waitpid(child, NULL, WNOHANG) == 0 && (left = deadline - gp_clock_ms()) > 0;)
        keeper_sleep(false, left);
}

/* This does allocate: only the program makes such folders, and it has one thread. */
static void remove_temporary_folder(gp_context *context, void *data) {
    (void)data;
    gp_folder_remove(context, context->temporary_folder);
}

/* Some compilers clean up only on SIGINT. Nobody is waiting, so the whole group gets time. */
static void clean_up_after_caller(gp_context *context, pid_t child) {
    const struct timespec grace = {0, DYING_MS * 1000000L};
    kill(-child, SIGINT);
    nanosleep(&grace, NULL);
    kill_child(child);
    if (context->temporary_folder)
        gp_attempt(context, remove_temporary_folder, NULL);
}

static void keep_child(const gp_keeper_orders *orders, pid_t caller, const sigset_t *callers_mask) {
    gp_keeper_word word = {GP_PROCESS_NOT_STARTED, redirect_streams(orders)};
    struct sigaction action = {.sa_handler = wake_keeper};
    pid_t child = 0;
    setpgid(0, 0); /* Out of reach of a SIGKILL for the caller's group. */
    sigaction(SIGCHLD, &action, NULL);
    if (!word.code)
        word.code = orders->spec->own_main ? fork_child(orders, callers_mask, &child)
                                           : spawn_child(orders, &child);
    /* A descriptor that the caller closes from now on must really close. */
    dup2(orders->line, STDIN_FILENO);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    gp_close_inherited_files();
    if (!word.code) {
        bool dismissed = false;
        char order = 0;
        while (!child_has_ended(child, &word) && !dismissed && getppid() == caller)
            dismissed = keeper_sleep(true, CALLER_CHECK_MS);
        /* A caller that dies closes the line without a word. */
        if (dismissed ? read(STDIN_FILENO, &order, 1) != 1 : getppid() != caller)
            clean_up_after_caller(orders->context, child);
        else
            kill_child(child);
    }
    gp_channel_write(STDIN_FILENO, (const char *)&word, sizeof word);
}

/* It keeps every signal blocked: Ctrl-C must not end it, nor a handler of the caller's run in it.
 */
pid_t gp_keeper_start(const gp_keeper_orders *orders) {
    sigset_t all, callers_mask;
    pid_t caller = getpid();
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &callers_mask);
    /* A function can run only in a copy where the handlers have put malloc in order. */
    pid_t keeper = orders->spec->own_main ? fork() : fork_without_handlers();
    if (keeper == 0) {
        keep_child(orders, caller, &callers_mask);
        gp_process_quit();
    }
    int error = errno;
    sigprocmask(SIG_SETMASK, &callers_mask, NULL);
    errno = error;
    return keeper;
}

#endif
