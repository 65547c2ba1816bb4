/* Asks in a child, from a busy caller that has its own handlers, files and children. Prints the
 * status and whatever of those was disturbed. Its argument is a library that a thread keeps
 * loading. */
#define _GNU_SOURCE 1
#include <gpuprobe.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static int stopping;

static void on_signal(int number) {
    (void)number;
}

static void *keep_the_loader_busy(void *library) {
    while (!__atomic_load_n(&stopping, __ATOMIC_ACQUIRE)) {
        void *loaded = dlopen(library, RTLD_NOW);
        if (loaded)
            dlclose(loaded);
    }
    return NULL;
}

static int count_open_files(void) {
    int count = 0;
    for (int file = 0; file < 256; file++)
        count += fcntl(file, F_GETFD) >= 0;
    return count;
}

/* The simulated driver, like the real one, fails in a fork of a process that started it. */
static int worker_can_use_cuda(void) {
    int status = 0;
    pid_t worker = fork();
    if (worker == 0) {
        /* It loads the driver itself, so what that prints here is no leak of the library's. */
        int null = open("/dev/null", O_WRONLY);
        if (null < 0 || dup2(null, STDOUT_FILENO) < 0 || dup2(null, STDERR_FILENO) < 0)
            _exit(1);
        _exit(gpuprobe_report_check(gpuprobe_report_open(0), "", NULL, 0) != 1);
    }
    return waitpid(worker, &status, 0) == worker && status == 0;
}

static void ask_while_busy(char *library) {
    pthread_t thread;
    struct itimerval often = {{0, 2000}, {0, 2000}}, never = {{0, 0}, {0, 0}};
    setitimer(ITIMER_REAL, &often, NULL);
    pthread_create(&thread, NULL, keep_the_loader_busy, library);
    gpuprobe_init(GPUPROBE_IN_CHILD);
    __atomic_store_n(&stopping, 1, __ATOMIC_RELEASE);
    pthread_join(thread, NULL);
    setitimer(ITIMER_REAL, &never, NULL);
}

int main(int argc, char **argv) {
    struct sigaction action = {.sa_handler = on_signal};
    sigaction(SIGALRM, &action, NULL);
    action.sa_flags = SA_RESTART;
    sigaction(SIGCHLD, &action, NULL);
    pid_t own_child = fork();
    if (own_child == 0)
        _exit(7);
    int files = count_open_files(), status = 0;

    if (argc > 1)
        ask_while_busy(argv[1]);
    else
        gpuprobe_init(GPUPROBE_IN_CHILD);
    puts(gpuprobe_report_value(gpuprobe_machine(), "status"));

    sigaction(SIGCHLD, NULL, &action);
    if (action.sa_handler != on_signal)
        puts("the handler was changed");
    if (count_open_files() != files)
        puts("files were opened or closed");
    if (wait(&status) != own_child || WEXITSTATUS(status) != 7 || wait(&status) != -1)
        puts("a child was taken or left");
    if (gpuprobe_cuda_usable() && !worker_can_use_cuda())
        puts("a forked worker cannot use CUDA");
    return 0;
}
