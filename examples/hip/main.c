/* Squares a number, on the GPU if a kernel was built and works here, else on the CPU. */
#include "square.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    int number = 7;
    puts("the back end is " BACKEND);
#ifdef HAVE_KERNEL
    const char *no_gpu = square_on_gpu(&number);
#else
    const char *no_gpu = "no kernel was built";
#endif
    if (no_gpu) {
        printf("using the CPU: %s\n", no_gpu);
        if (argc > 1 && strcmp(argv[1], "--require-gpu") == 0)
            return 1;
        number *= number;
    }
    printf("7 squared on the %s is %d\n", no_gpu ? "CPU" : "GPU", number);
    return number != 49;
}
