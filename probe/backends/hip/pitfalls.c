/* What keeps a sound ROCm from building, or its libraries from running. */
#include "backends/hip/toolkit.h"

#include "os/system.h"

#include <string.h>

/* A library, and the one whose kernels it runs. */
static const struct {
    const char *name, *keeper, *variable;
} kernel_keepers[] = {
    {"rocblas", "rocblas", "ROCBLAS_TENSILE_LIBPATH"},
    {"hipblas", "rocblas", "ROCBLAS_TENSILE_LIBPATH"},
    {"rocsolver", "rocblas", "ROCBLAS_TENSILE_LIBPATH"},
    {"hipsolver", "rocblas", "ROCBLAS_TENSILE_LIBPATH"},
    {"hipblaslt", "hipblaslt", "HIPBLASLT_TENSILE_LIBPATH"},
};

/* A chip has a file such as TensileLibrary_lazy_gfx1030.dat, or a folder of its own. Other files
 * name chips too, but are not loaded without that one. */
static gp_archs chips_in_folder(gp_context *context, const char *folder) {
    gp_strings names = gp_folder_list(context, folder);
    gp_archs chips = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *rest = names.items[i];
        gp_arch chip;
        if (gp_skip(&rest, "TensileLibrary_"))
            gp_skip(&rest, "lazy_");
        if (gp_gfx_read(gp_copy(context, rest, strcspn(rest, ".")), &chip) ||
            gp_gfx_read(gp_copy(context, rest, strcspn(rest, ".-")), &chip)) /* gfx90a-xnack+ */
            gp_archs_add(context, &chips, chip);
    }
    return chips;
}

/* Debian keeps them in another folder, and lets a chip use its sibling's. So they stay unknown. */
static gp_archs kernels_beside(gp_context *context, const gp_linked_library *library) {
    for (size_t i = 0; i < GP_COUNT(kernel_keepers) && library->files.count; i++) {
        const char *file = gp_path_resolve(context, library->files.items[0]);
        if (file && gp_equal(library->name, kernel_keepers[i].name))
            return chips_in_folder(
                context, gp_or(gp_own_variable(kernel_keepers[i].variable),
                               gp_format(context, "%s/%s/library", gp_path_parent(context, file),
                                         kernel_keepers[i].keeper)));
    }
    return (gp_archs){0};
}

GP_INTERNAL const gp_pitfalls gp_hip_pitfalls = {
    .bad_flag = "-fcf-protection",
    .antidote = "-fcf-protection=none",
    .host_flag_start = "",
    .kernels_of = kernels_beside,
    .usual_library = "rocblas",
};
