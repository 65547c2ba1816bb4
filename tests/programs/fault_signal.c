/* usage: fault_signal NUMBER MARK COMMAND...
 * Starts the command as a shell starts a job, sends the signal to the job once the file MARK
 * exists, and succeeds if the command dies of it. */
#define _GNU_SOURCE 1
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc < 4)
        return 2;
    int number = (int)strtol(argv[1], NULL, 10), status = 0;
    pid_t job = fork();
    if (job == 0) {
        setpgid(0, 0);
        (void)signal(number, SIG_DFL);
        execvp(argv[3], argv + 3);
        _exit(127);
    }
    while (access(argv[2], F_OK) != 0) {
        if (waitpid(job, NULL, WNOHANG) != 0)
            return 2;
        usleep(1000);
    }
    kill(-job, number);
    return !(waitpid(job, &status, 0) == job && WIFSIGNALED(status) && WTERMSIG(status) == number);
}
