/* From what each source saw to one list of the machine's GPUs. */
#ifndef GP_DETECT_MERGE_H
#define GP_DETECT_MERGE_H

#include "detect/detector.h"
#include "detect/survey.h"

/* What a PCI function is, from its ids alone. */

GP_INTERNAL bool gp_sighting_is_gpu(const gp_sighting *sighting);
/* Sets the kind ("discrete", "integrated" or "display") and the capability, where the ids tell. */
GP_INTERNAL void gp_recognise(gp_sighting *sighting);

/* One entry for each GPU, joined by PCI address: the default driver's devices in its order, then
 * the rest by address, GP_MAX_DEVICES at most. The order in which a source saw them does not
 * matter. The evidence is that of one or more back ends, in the order of their list. */
GP_INTERNAL gp_devices gp_merge_devices(const gp_evidence *evidence, size_t count);
/* Gives the device the architecture that its ids imply, unless it has one. */
GP_INTERNAL void gp_infer_architecture(gp_context *context, gp_device *device);

/* How the back end that numbers a report's devices uses this one. */
GP_INTERNAL gp_use gp_numbering_use(const gp_device *device);

#endif
