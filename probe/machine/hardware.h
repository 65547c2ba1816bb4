/* What a PCI function is, from its ids alone. */
#ifndef GP_MACHINE_HARDWARE_H
#define GP_MACHINE_HARDWARE_H

#include "sources/sighting.h"

GP_INTERNAL bool gp_sighting_is_gpu(const gp_sighting *sighting);
/* Sets the kind ("discrete", "integrated" or "display") and the capability, where the ids tell. */
GP_INTERNAL void gp_recognise(gp_sighting *sighting);

#endif
