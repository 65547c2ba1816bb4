/* Compiles only if backends/ze/ze_calls.h agrees with Level Zero's header. */
#include "backends/ze/ze_calls.h"

#include <level_zero/ze_api.h>

#define SAME_CONSTANT(name, value) _Static_assert(ZE_##name == (value), #name);
GP_ZE_CONSTANTS(SAME_CONSTANT)
GP_ZE_ERRORS(SAME_CONSTANT)

#define SAME_PLACE(ours, theirs, member)                                                           \
    _Static_assert(sizeof(ours) == sizeof(theirs) &&                                               \
                       offsetof(ours, member) == offsetof(theirs, member),                         \
                   #member)
SAME_PLACE(gp_ze_device_properties, ze_device_properties_t, type);
SAME_PLACE(gp_ze_device_properties, ze_device_properties_t, deviceId);
SAME_PLACE(gp_ze_device_properties, ze_device_properties_t, flags);
SAME_PLACE(gp_ze_device_properties, ze_device_properties_t, coreClockRate);
SAME_PLACE(gp_ze_device_properties, ze_device_properties_t, numSubslicesPerSlice);
SAME_PLACE(gp_ze_device_properties, ze_device_properties_t, numSlices);
SAME_PLACE(gp_ze_device_properties, ze_device_properties_t, name);
SAME_PLACE(gp_ze_pci_properties, ze_pci_ext_properties_t, address);
SAME_PLACE(gp_ze_memory_properties, ze_device_memory_properties_t, maxClockRate);
SAME_PLACE(gp_ze_memory_properties, ze_device_memory_properties_t, totalSize);
SAME_PLACE(gp_ze_driver_properties, ze_driver_properties_t, driverVersion);
