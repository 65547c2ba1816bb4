/* Compiles only if backends/hip/hsa_api.h agrees with AMD's headers. */
#include "backends/hip/hsa_api.h"

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#define SAME_CONSTANT(name, value) _Static_assert(HSA_##name == (value), #name);
GP_HSA_CONSTANTS(SAME_CONSTANT)
GP_HSA_ERRORS(SAME_CONSTANT)

#define HAS_TYPE(function, ...)                                                                    \
    _Static_assert(__builtin_types_compatible_p(__typeof__(function), hsa_status_t(__VA_ARGS__)),  \
                   #function)
HAS_TYPE(hsa_init, void);
HAS_TYPE(hsa_iterate_agents, hsa_status_t (*)(hsa_agent_t, void *), void *);
HAS_TYPE(hsa_agent_get_info, hsa_agent_t, hsa_agent_info_t, void *);
HAS_TYPE(hsa_amd_agent_iterate_memory_pools, hsa_agent_t,
         hsa_status_t (*)(hsa_amd_memory_pool_t, void *), void *);
HAS_TYPE(hsa_agent_iterate_isas, hsa_agent_t, hsa_status_t (*)(hsa_isa_t, void *), void *);
HAS_TYPE(hsa_isa_get_info_alt, hsa_isa_t, hsa_isa_info_t, void *);
HAS_TYPE(hsa_amd_memory_pool_get_info, hsa_amd_memory_pool_t, hsa_amd_memory_pool_info_t, void *);

_Static_assert(sizeof(hsa_agent_t) == sizeof(gp_hsa_handle), "an agent");
_Static_assert(sizeof(hsa_amd_memory_pool_t) == sizeof(gp_hsa_handle), "a pool");
_Static_assert(sizeof(hsa_isa_t) == sizeof(gp_hsa_handle), "an ISA");
_Static_assert(sizeof(hsa_status_t) == sizeof(int), "a status");
