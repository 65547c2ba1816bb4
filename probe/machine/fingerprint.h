#ifndef GP_MACHINE_FINGERPRINT_H
#define GP_MACHINE_FINGERPRINT_H

#include "machine/evidence.h"

/* Text that changes when the driver might answer differently. It never loads the driver. */
GP_INTERNAL const char *gp_machine_fingerprint(const gp_evidence *evidence);
/* Without it a reboot would go unnoticed, so nothing is kept for long. */
GP_INTERNAL const char *gp_boot_id(const gp_evidence *evidence);

#endif
