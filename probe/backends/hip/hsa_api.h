/* The part of AMD's HSA runtime that GpuProbe calls. HIP is built on it, and unlike HIP it keeps
 * its file name and its types. tests/programs/hsa_api.c holds every entry against AMD's headers. */
#ifndef GP_BACKENDS_HIP_HSA_API_H
#define GP_BACKENDS_HIP_HSA_API_H

#include "base/compiler.h"

/* An agent, a memory pool or an ISA. */
typedef struct {
    uint64_t handle;
} gp_hsa_handle;

typedef int gp_hsa_visit(gp_hsa_handle visited, void *data);
typedef int gp_hsa_init(void);
typedef int gp_hsa_iterate_agents(gp_hsa_visit *visit, void *data);
typedef int gp_hsa_iterate_parts(gp_hsa_handle agent, gp_hsa_visit *visit, void *data);
typedef int gp_hsa_get_info(gp_hsa_handle subject, int attribute, void *value);

/* X(name after HSA_, value) */
#define GP_HSA_CONSTANTS(X)                                                                        \
    X(AGENT_INFO_NAME, 0)                                                                          \
    X(AGENT_INFO_WAVEFRONT_SIZE, 6)                                                                \
    X(AGENT_INFO_DEVICE, 17)                                                                       \
    X(ISA_INFO_NAME_LENGTH, 0)                                                                     \
    X(ISA_INFO_NAME, 1)                                                                            \
    X(DEVICE_TYPE_GPU, 1)                                                                          \
    X(AMD_AGENT_INFO_CHIP_ID, 0xA000)                                                              \
    X(AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, 0xA002)                                                   \
    X(AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY, 0xA003)                                                  \
    X(AMD_AGENT_INFO_BDFID, 0xA006)                                                                \
    X(AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY, 0xA008)                                                 \
    X(AMD_AGENT_INFO_PRODUCT_NAME, 0xA009)                                                         \
    X(AMD_AGENT_INFO_MAX_WAVES_PER_CU, 0xA00A)                                                     \
    X(AMD_AGENT_INFO_DOMAIN, 0xA00F)                                                               \
    X(AMD_AGENT_INFO_UUID, 0xA011)                                                                 \
    X(AMD_AGENT_INFO_MEMORY_AVAIL, 0xA015)                                                         \
    X(AMD_MEMORY_POOL_INFO_SEGMENT, 0)                                                             \
    X(AMD_MEMORY_POOL_INFO_SIZE, 2)                                                                \
    X(AMD_SEGMENT_GLOBAL, 0)

#define GP_HSA_ERRORS(X)                                                                           \
    X(STATUS_ERROR, 0x1000)                                                                        \
    X(STATUS_ERROR_INVALID_ARGUMENT, 0x1001)                                                       \
    X(STATUS_ERROR_OUT_OF_RESOURCES, 0x1008)                                                       \
    X(STATUS_ERROR_NOT_INITIALIZED, 0x100B)                                                        \
    X(STATUS_ERROR_INVALID_ISA, 0x100F)

#define GP_HSA_CONSTANT(name, value) GP_HSA_##name = (value),
enum { GP_HSA_CONSTANTS(GP_HSA_CONSTANT) GP_HSA_ERRORS(GP_HSA_CONSTANT) GP_HSA_TEXT_SIZE = 64 };

#endif
