#include "backends/cuda/chips.h"

typedef struct {
    int capability, fp32_cores, tegra_chip;
} chip_generation;

/* clang-format off */
static const chip_generation generations[] = {
    {10, 8, 0},      {11, 8, 0},     {12, 8, 0},    {13, 8, 0},      /* Tesla */
    {20, 32, 0},     {21, 48, 0},                                    /* Fermi */
    {30, 192, 0},    {32, 192, 124}, {35, 192, 0},  {37, 192, 0},    /* Kepler */
    {50, 128, 0},    {52, 128, 0},   {53, 128, 210},                 /* Maxwell */
    {60, 64, 0},     {61, 128, 0},   {62, 128, 186},                 /* Pascal */
    {70, 64, 0},     {72, 64, 194},  {75, 64, 0},                    /* Volta, Turing */
    {80, 64, 0},     {86, 128, 0},   {87, 128, 234}, {89, 128, 0},   /* Ampere, Ada */
    {90, 128, 0},                                                    /* Hopper */
    {100, 128, 0},   {103, 128, 0},  {120, 128, 0}, {121, 128, 0},   /* Blackwell */
    {107, 128, 0},                                                   /* Rubin */
    {110, 128, 264}, {101, 128, 264},                                /* Thor, 10.1 before CUDA 13 */
};
/* clang-format on */

/* The first row that holds an id decides. Ids do not rise with capability, so one outside every
 * row is unknown. docs/architecture.md credits the sources of these figures. */
static const struct {
    int first, last, capability;
} id_blocks[] = {
    {0x102d, 0x102d, 37},  /* GK210, inside GK110's block */
    {0x0fc0, 0x0fff, 30},  /* GK107 */
    {0x1000, 0x103f, 35},  /* GK110 */
    {0x1180, 0x11ff, 30},  /* GK104, GK106 */
    {0x1280, 0x12bf, 35},  /* GK208 */
    {0x1340, 0x13bf, 50},  /* GM108, GM107 */
    {0x13c0, 0x143f, 52},  /* GM204, GM206 */
    {0x1580, 0x15ff, 60},  /* GP100 */
    {0x1600, 0x167f, 52},  /* GM204 */
    {0x1700, 0x173f, 60},  /* GP100 */
    {0x1740, 0x17bf, 50},  /* GM108, GM107 */
    {0x17c0, 0x17ff, 52},  /* GM200 */
    {0x1b00, 0x1d7f, 61},  /* GP102 to GP108 */
    {0x1d80, 0x1dff, 70},  /* GV100 */
    {0x1e00, 0x1fff, 75},  /* TU102 to TU117 */
    {0x2080, 0x20ff, 80},  /* GA100 */
    {0x2180, 0x21ff, 75},  /* TU116 */
    {0x2200, 0x227f, 86},  /* GA102 */
    {0x2300, 0x23ff, 90},  /* GH100 */
    {0x2400, 0x25ff, 86},  /* GA103 to GA107 */
    {0x2680, 0x28ff, 89},  /* AD102 to AD107 */
    {0x2900, 0x29ff, 100}, /* GB100, GB102 */
    {0x2b00, 0x2b7f, 110}, /* GB10B */
    {0x2b80, 0x2c7f, 120}, /* GB202, GB203 */
    {0x2d00, 0x2dff, 120}, /* GB206, GB207 */
    {0x2e00, 0x2e7f, 121}, /* GB20B */
    {0x2f00, 0x2f7f, 120}, /* GB205 */
    {0x3180, 0x31ff, 103}, /* GB110 */
};

static const chip_generation *generation_of(int64_t capability) {
    for (size_t i = 0; i < GP_COUNT(generations); i++)
        if (generations[i].capability == capability)
            return &generations[i];
    return NULL;
}

int64_t gp_cores_per_multiprocessor(int64_t capability) {
    const chip_generation *known = generation_of(capability);
    return known ? known->fp32_cores : GP_UNKNOWN;
}

bool gp_capability_is_tegra(int64_t capability) {
    const chip_generation *known = generation_of(capability);
    return known && known->tegra_chip;
}

int64_t gp_capability_of_tegra(int64_t chip) {
    for (size_t i = 0; chip > 0 && i < GP_COUNT(generations); i++)
        if (generations[i].tegra_chip == chip)
            return generations[i].capability;
    return GP_UNKNOWN;
}

int64_t gp_capability_of_pci_id(int64_t nvidia_device_id) {
    for (size_t i = 0; i < GP_COUNT(id_blocks); i++)
        if (nvidia_device_id >= id_blocks[i].first && nvidia_device_id <= id_blocks[i].last)
            return id_blocks[i].capability;
    return GP_UNKNOWN;
}
