/* What is known about NVIDIA's chips, from their ids alone. A compute capability is 86 for 8.6. */
#ifndef GP_BACKENDS_CUDA_CHIPS_H
#define GP_BACKENDS_CUDA_CHIPS_H

#include "base/compiler.h"

#define GP_NVIDIA_ID 0x10de

GP_INTERNAL int64_t gp_cores_per_multiprocessor(int64_t capability);
GP_INTERNAL bool gp_capability_is_tegra(int64_t capability);
GP_INTERNAL int64_t gp_capability_of_pci_id(int64_t nvidia_device_id);
GP_INTERNAL int64_t gp_capability_of_tegra(int64_t chip);

#endif
