/* usage: library_interrupted ACTION in-process|in-child MARK
 * A thread asks for the report. Once the file MARK has text, the main thread does the action:
 *   fork          prints the status as a worker forked now sees it, and then as this process does
 *   cancel        cancels the thread, and prints the status
 *   cancel-open   the same, while the thread opens a report of its own
 *   die           forks a worker that idles, prints its id, and is killed
 * It also says if it is left with a child. */
#define _GNU_SOURCE 1
#include <gpuprobe.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 20 };

static unsigned flags;

static void *ask(void *own_report) {
    if (own_report)
        gpuprobe_report_close(gpuprobe_report_open(flags));
    gpuprobe_init(flags);
    gpuprobe_machine();
    for (;;)
        pause();
    return NULL;
}

static void print_status(void) {
    alarm(PATIENCE_SECONDS);
    puts(gpuprobe_report_value(gpuprobe_machine(), "status"));
    (void)fflush(stdout);
}

static void fork_worker(void) {
    pid_t worker = fork();
    if (worker == 0) {
        print_status();
        _exit(0);
    }
    waitpid(worker, NULL, 0);
}

static void die_beside_worker(void) {
    pid_t worker = fork();
    if (worker == 0) {
        sleep(PATIENCE_SECONDS);
        _exit(0);
    }
    printf("%ld\n", (long)worker);
    (void)fflush(stdout);
    (void)raise(SIGKILL);
}

int main(int argc, char **argv) {
    pthread_t thread;
    if (argc != 4)
        return 2;
    flags = strcmp(argv[2], "in-child") ? 0 : GPUPROBE_IN_CHILD;
    alarm(PATIENCE_SECONDS);
    pthread_create(&thread, NULL, ask, strcmp(argv[1], "cancel-open") == 0 ? argv[1] : NULL);
    for (struct stat mark; stat(argv[3], &mark) != 0 || !mark.st_size;)
        usleep(1000);
    if (!strcmp(argv[1], "fork"))
        fork_worker();
    if (!strcmp(argv[1], "die"))
        die_beside_worker();
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    print_status();
    if (waitpid(-1, NULL, WNOHANG) >= 0)
        puts("a child was left");
    return 0;
}
