/* What Level Zero's files share. */
#ifndef GP_BACKENDS_ZE_ZE_H
#define GP_BACKENDS_ZE_ZE_H

#include "detect/rules.h"
#include "toolkit/builder.h"

/* What the files that detect Intel's GPUs share. */

#define GP_INTEL_ID 0x8086

GP_INTERNAL const gp_detector *gp_ze_detector(void);
GP_INTERNAL void gp_ze_query(gp_driver_session *session);
GP_INTERNAL const char *gp_ze_name_of_error(int64_t code);
GP_INTERNAL gp_gpu_offers gp_ze_offers(const gp_evidence *evidence);

/* Level Zero's toolkit is the loader's header and library. It has no compiler. */

GP_INTERNAL const gp_builder *gp_ze_builder(void);

#endif
