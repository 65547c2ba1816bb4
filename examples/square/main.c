#include "demo_gpu.h"
#include "square.h"

#include <stdio.h>

/* Returns where the work was done. A GPU that the build saw may be gone by now. */
static const char *square(float *values, size_t count) {
#if DEMO_HAVE_CUDA
    const char *problem = square_on_gpu(values, count);
    if (!problem)
        return "GPU";
    fprintf(stderr, "the kernels for %s cannot run: %s\n", DEMO_CUDA_ARCHITECTURES, problem);
#endif
    for (size_t i = 0; i < count; i++)
        values[i] *= values[i];
    return "CPU";
}

int main(void) {
    float values[] = {1, 2, 3};
    const char *place = square(values, sizeof values / sizeof *values);
    printf("%s: %g %g %g\n", place, values[0], values[1], values[2]);
    return 0;
}
