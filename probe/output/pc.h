/* What only .pc files have: where the header is, and flags. */
#ifndef GP_OUTPUT_PC_H
#define GP_OUTPUT_PC_H

#include "output/values.h"
#include "toolkit/build.h"

/* PREFIX, INCLUDEDIR and CFLAGS, ready to be written. Without a prefix they are relative to the
 * .pc file, so that the tree can be moved. */
GP_INTERNAL gp_values gp_pc_location(gp_context *context, const char *prefix_or_null,
                                     const char *pc_folder, const char *header_folder);

/* The architectures, and the host compiler if GpuProbe chose it. */
GP_INTERNAL const char *gp_recipe_nvcc_flags(gp_context *context, const gp_decision *decision);
/* Each flag is one word, and is not escaped. */
GP_INTERNAL gp_strings gp_recipe_header_flags(gp_context *context, const gp_recipe *recipe);
GP_INTERNAL gp_strings gp_recipe_library_flags(gp_context *context, const gp_recipe *recipe);
/* What templates/build.pc.in needs. */
GP_INTERNAL gp_values gp_recipe_values(gp_context *context, const gp_decision *decision);

#endif
