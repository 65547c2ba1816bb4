/* WSL2 and Docker Desktop, where the driver is Windows' and Linux sees no NVIDIA device. */
#include "backends/cuda/detect.h"

#include "sources/system_files.h"

gp_strings gp_wsl_driver_stores(gp_context *context, const gp_settings *settings) {
    const char *folder = gp_system_path(context, settings, "/usr/lib/wsl/drivers");
    gp_strings names = gp_folder_list_sorted(context, folder), stores = {0};
    for (size_t i = 0; i < names.count; i++) {
        if (!gp_starts_with(names.items[i], "nv") || !gp_contains(names.items[i], ".inf_"))
            continue;
        /* Windows' own nvdimm.inf and nvraid.inf are storage drivers. */
        const char *store = gp_path_join(context, folder, names.items[i]);
        if (!gp_starts_with(names.items[i], "nvdimm") &&
            !gp_starts_with(names.items[i], "nvraid") && !gp_starts_with(names.items[i], "nvme"))
            gp_strings_add(context, &stores, store);
    }
    return stores;
}

void gp_cuda_read_wsl(gp_evidence *evidence, gp_cuda_evidence *own) {
    gp_context *context = evidence->context;
    const gp_settings *settings = evidence->settings;
    const char *library = gp_system_path(context, settings, GP_WSL_FOLDER "/libcuda.so.1");
    gp_strings stores = gp_wsl_driver_stores(context, settings);
    if (gp_exists(library))
        own->wsl_driver = library;
    else if (stores.count)
        own->wsl_driver = stores.items[0];
    own->wsl = own->wsl_driver || evidence->survey->wsl;
    if (own->wsl)
        gp_log(context, "wsl: NVIDIA's Windows driver: %s", gp_or(own->wsl_driver, "none"));
}
