/* What the files that detect Intel's GPUs share. */
#ifndef GP_BACKENDS_ZE_DETECT_H
#define GP_BACKENDS_ZE_DETECT_H

#include "machine/rules.h"

#define GP_INTEL_ID 0x8086

GP_INTERNAL const gp_detector *gp_ze_detector(void);
GP_INTERNAL void gp_ze_query(gp_driver_session *session);
GP_INTERNAL const char *gp_ze_name_of_error(int64_t code);
GP_INTERNAL gp_gpu_offers gp_ze_offers(const gp_evidence *evidence);

#endif
