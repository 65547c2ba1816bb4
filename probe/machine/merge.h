#ifndef GP_MACHINE_MERGE_H
#define GP_MACHINE_MERGE_H

#include "machine/evidence.h"

/* One entry for each GPU, joined by PCI address: the default driver's devices in its order, then
 * the rest by address, GP_MAX_DEVICES at most. The order in which a source saw them does not
 * matter. The evidence is that of one or more back ends, in the order of their list. */
GP_INTERNAL gp_devices gp_merge_devices(const gp_evidence *evidence, size_t count);
/* Gives the device the architecture that its ids imply, unless it has one. */
GP_INTERNAL void gp_infer_architecture(gp_context *context, gp_device *device);

#endif
