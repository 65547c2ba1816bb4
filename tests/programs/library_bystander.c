/* Asks in a child, and prints the status and what the caller could notice of that child. */
#define _GNU_SOURCE 1
#include <gpuprobe.h>

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>

static void before_fork(void) {
    puts("a fork handler ran");
}

int main(void) {
    pthread_atfork(before_fork, NULL, NULL);
    gpuprobe_init(GPUPROBE_IN_CHILD);
    puts(gpuprobe_report_value(gpuprobe_machine(), "status"));
    if (waitpid(-1, NULL, WNOHANG) >= 0)
        puts("a child was left");
    return 0;
}
