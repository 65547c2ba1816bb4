/* The functions that demo/__init__.py calls. */
#include "demo_gpu.h"
#include "square.h"

const char *demo_architectures(void) {
    return DEMO_CUDA_ARCHITECTURES;
}

/* Returns where the work was done. The wheel may be installed on a machine with no GPU. */
const char *demo_square(float *values, size_t count) {
#if DEMO_HAVE_CUDA
    if (!square_on_gpu(values, count))
        return "GPU";
#endif
    for (size_t i = 0; i < count; i++)
        values[i] *= values[i];
    return "CPU";
}
