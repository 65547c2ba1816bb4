/* WSL2 and Docker Desktop, where the driver is Windows' and Linux sees no NVIDIA device. */
#include "backends/cuda/detect.h"

#include "sources/system_files.h"

#define WSL_STORES "/usr/lib/wsl/drivers"

gp_strings gp_wsl_driver_stores(gp_context *context, const gp_settings *settings) {
    gp_strings names = gp_system_list(context, settings, WSL_STORES, "nv"), stores = {0};
    for (size_t i = 0; i < names.count; i++) {
        /* Those of NVIDIA's audio driver and of Windows' storage drivers have neither file. */
        const char *store = gp_path_join(context, WSL_STORES, names.items[i]);
        if (gp_system_has(context, settings, gp_path_join(context, store, "libcuda.so.1.1")) ||
            gp_system_has(context, settings, gp_path_join(context, store, "nvidia-smi")))
            gp_strings_add(context, &stores, store);
    }
    return stores;
}

void gp_cuda_read_wsl(gp_evidence *evidence, gp_cuda_evidence *own) {
    gp_context *context = evidence->context;
    const char *library = GP_WSL_FOLDER "/libcuda.so.1";
    gp_strings stores = gp_wsl_driver_stores(context, evidence->settings);
    if (gp_system_has(context, evidence->settings, library))
        own->wsl_driver = library;
    else if (stores.count)
        own->wsl_driver = stores.items[0];
    own->wsl = own->wsl_driver || evidence->survey->wsl;
    if (own->wsl)
        gp_log(context, "wsl: NVIDIA's Windows driver: %s", gp_or(own->wsl_driver, "none"));
}
