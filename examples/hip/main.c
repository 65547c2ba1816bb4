/* Squares a number, on an AMD GPU if HIP was built and works here, else on the CPU. */
#include "square.h"
#include "square_gpu.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    int number = 7;
#if SQUARE_HAVE_ROCM
    printf("built for %s\n", SQUARE_ROCM_ARCHITECTURES);
    const char *no_gpu = square_on_gpu(&number);
#else
    const char *no_gpu = "built without HIP, with the status " SQUARE_GPU_HIP_STATUS;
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
