/* A component's recipe as the flags of its .pc files. */
#ifndef GP_OUTPUT_RECIPE_H
#define GP_OUTPUT_RECIPE_H

#include "build/build.h"
#include "output/values.h"

/* The architectures, and the host compiler if GpuProbe chose it. */
GP_INTERNAL const char *gp_recipe_nvcc_flags(gp_context *context, const gp_decision *decision);
/* What templates/build.pc.in needs. */
GP_INTERNAL gp_values gp_recipe_values(gp_context *context, const gp_decision *decision);

#endif
