/* What Level Zero's files share. */
#ifndef GP_BACKENDS_ZE_ZE_H
#define GP_BACKENDS_ZE_ZE_H

#include "detect/rules.h"
#include "toolkit/builder.h"

#define GP_INTEL_ID 0x8086

typedef struct {
    bool has_driver, has_legacy_driver; /* The library behind the loader. */
    bool counts_by_address;             /* ZE_ENABLE_PCI_ID_DEVICE_ORDER=1 */
    bool is_composite;                  /* A card's tiles are parts of one GPU. */
    const char *small_bar;              /* The address of a card without Resizable BAR, or NULL. */
} gp_ze_evidence;

GP_INTERNAL const gp_detector *gp_ze_detector(void);
GP_INTERNAL void gp_ze_query(gp_driver_session *session);
GP_INTERNAL const char *gp_ze_name_of_error(int64_t code);
GP_INTERNAL gp_gpu_offers gp_ze_offers(const gp_evidence *evidence);

/* Level Zero's toolkit is the loader's header and library. It has no compiler. */

GP_INTERNAL const gp_builder *gp_ze_builder(void);

#endif
