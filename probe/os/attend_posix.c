/* Waiting for a command that has the terminal, in a way that its user cannot tell from an exec. */
#include "os/process.h"

#ifndef _WIN32

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
static volatile pid_t attended_command;

static void pass_signal_on(int number, siginfo_t *info, void *unused) {
    int error = errno;
    (void)unused;
    /* The terminal sends Ctrl-C to the command too, and a second one often means "give up now". */
    if ((number != SIGINT && number != SIGQUIT) || info->si_pid)
        kill(attended_command, number);
    errno = error;
}

static GP_NORETURN void end_as_command_did(int status) {
    if (WIFEXITED(status))
        _exit(WEXITSTATUS(status));
    struct rlimit no_core = {0, 0}; /* Ours would replace the command's. */
    setrlimit(RLIMIT_CORE, &no_core);
    (void)signal(WTERMSIG(status), SIG_DFL);
    (void)raise(WTERMSIG(status));
    _exit(128 + WTERMSIG(status));
}

bool gp_process_attend(gp_context *context, gp_strings command, gp_channel output) {
    struct sigaction pass = {.sa_sigaction = pass_signal_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigaction before[GP_COUNT(passed_signals)];
    sigset_t all, mask;
    (void)context;
    (void)command;
    (void)output;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &mask);
    /* If SIGCHLD is ignored, a child leaves no status. */
    void (*on_child)(int) = signal(SIGCHLD, SIG_DFL);
    pid_t child = attended_command = fork();
    if (child <= 0) {
#ifdef __linux__
        if (!child) /* SIGKILL cannot be passed on. */
            prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
        (void)signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &mask, NULL);
        return false;
    }
    for (size_t i = 0; i < GP_COUNT(passed_signals); i++)
        sigaction(passed_signals[i], &pass, &before[i]);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    int status = 0;
    waitpid(child, &status, 0);
    for (size_t i = 0; i < GP_COUNT(passed_signals); i++)
        sigaction(passed_signals[i], &before[i], NULL);
    if (status)
        end_as_command_did(status);
    return true;
}

#endif
