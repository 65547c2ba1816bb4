/* It loads the loader instead of linking it, so that the program starts where there is none. */
#include "component.h"

#include <dlfcn.h>
#include <level_zero/ze_api.h>
#include <stdio.h>

static uint32_t driver_count;

static int start(void *data) {
    ze_result_t (*init)(ze_init_flags_t) = NULL;
    ze_result_t (*get_drivers)(uint32_t *, ze_driver_handle_t *) = NULL;
    (void)data;
    void *loader = dlopen("libze_loader.so.1", RTLD_LAZY);
    if (!loader)
        return 1;
    *(void **)&init = dlsym(loader, "zeInit");
    *(void **)&get_drivers = dlsym(loader, "zeDriverGet");
    return !init || !get_drivers || init(ZE_INIT_FLAG_GPU_ONLY) != ZE_RESULT_SUCCESS ||
           get_drivers(&driver_count, NULL) != ZE_RESULT_SUCCESS;
}

static void describe(void) {
    printf("Level Zero has %u drivers\n", (unsigned)driver_count);
}

const accelerator_component ze_component = {"ze", 80, "backend=ze", start, describe};
