/* The part of Level Zero that GpuProbe calls. tests/programs/ze_calls.c holds it against ze_api.h.
 */
#ifndef GP_BACKENDS_ZE_CALLS_H
#define GP_BACKENDS_ZE_CALLS_H

#include "base/compiler.h"

/* X(name after ZE_, value) */
#define GP_ZE_CONSTANTS(X)                                                                         \
    X(INIT_FLAG_GPU_ONLY, 1)                                                                       \
    X(DEVICE_TYPE_GPU, 1)                                                                          \
    X(DEVICE_PROPERTY_FLAG_INTEGRATED, 1)                                                          \
    X(STRUCTURE_TYPE_DRIVER_PROPERTIES, 1)                                                         \
    X(STRUCTURE_TYPE_DEVICE_PROPERTIES, 3)                                                         \
    X(STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES, 7)                                                  \
    X(STRUCTURE_TYPE_PCI_EXT_PROPERTIES, 0x10008)

#define GP_ZE_ERRORS(X)                                                                            \
    X(RESULT_ERROR_DEVICE_LOST, 0x70000001)                                                        \
    X(RESULT_ERROR_INSUFFICIENT_PERMISSIONS, 0x70010000)                                           \
    X(RESULT_ERROR_DEPENDENCY_UNAVAILABLE, 0x70020000)                                             \
    X(RESULT_ERROR_UNINITIALIZED, 0x78000001)                                                      \
    X(RESULT_ERROR_UNSUPPORTED_VERSION, 0x78000002)                                                \
    X(RESULT_ERROR_UNSUPPORTED_FEATURE, 0x78000003)

#define GP_ZE_CONSTANT(name, value) GP_ZE_##name = (value),
enum {
    GP_ZE_CONSTANTS(GP_ZE_CONSTANT) GP_ZE_ERRORS(GP_ZE_CONSTANT)
        GP_ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT = 0x1000f
};

typedef struct {
    uint32_t stype;
    void *pNext;
    uint8_t uuid[16];
    uint32_t driverVersion;
} gp_ze_driver_properties;

typedef struct {
    uint32_t stype;
    void *pNext;
    uint32_t type, vendorId, deviceId, flags, subdeviceId, coreClockRate;
    uint64_t maxMemAllocSize;
    uint32_t maxHardwareContexts, maxCommandQueuePriority, numThreadsPerEU, physicalEUSimdWidth,
        numEUsPerSubslice, numSubslicesPerSlice, numSlices;
    uint64_t timerResolution;
    uint32_t timestampValidBits, kernelTimestampValidBits;
    uint8_t uuid[16];
    char name[256];
} gp_ze_device_properties;

typedef struct {
    uint32_t stype;
    void *pNext;
    uint32_t ipVersion;
} gp_ze_ip_version;

typedef struct {
    uint32_t stype;
    void *pNext;
    uint32_t address[4]; /* The domain, the bus, the slot and the function. */
    int64_t maxSpeed[2];
} gp_ze_pci_properties;

typedef struct {
    uint32_t stype;
    void *pNext;
    uint32_t flags, maxClockRate, maxBusWidth;
    uint64_t totalSize;
    char name[256];
} gp_ze_memory_properties;

typedef uint32_t gp_ze_init(uint32_t flags);
typedef uint32_t gp_ze_list_drivers(uint32_t *count, void **drivers);
typedef uint32_t gp_ze_list(void *parent, uint32_t *count, void *items);
typedef uint32_t gp_ze_describe(void *device, void *properties);

#endif
