/* It loads HIP's runtime instead of linking it, so that the program starts where there is none. */
#include "component.h"

#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <stdio.h>

static int device_count;

static int start(void *data) {
    hipError_t (*count_devices)(int *) = NULL;
    char soname[32];
    (void)data;
    (void)snprintf(soname, sizeof soname, "libamdhip64.so.%d", HIP_VERSION_MAJOR);
    void *runtime = dlopen(soname, RTLD_LAZY);
    if (!runtime)
        return 1;
    *(void **)&count_devices = dlsym(runtime, "hipGetDeviceCount");
    return !count_devices || count_devices(&device_count) != hipSuccess;
}

static void describe(void) {
    printf("HIP has %d devices\n", device_count);
}

const accelerator_component rocm_component = {"rocm", 90, "backend=hip", start, describe};
