/* Level Zero's toolkit is the loader's header and library. It has no compiler. */
#ifndef GP_BACKENDS_ZE_BUILDER_H
#define GP_BACKENDS_ZE_BUILDER_H

#include "build/builder.h"

GP_INTERNAL const gp_builder *gp_ze_builder(void);

#endif
