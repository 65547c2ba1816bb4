/* The hardware tables against published figures of real products. */
#include "check.h"

#include "backends/cuda/chips.h"
#include "backends/hip/detect.h"

static void check_cores(void) {
    static const struct {
        const char *product;
        int capability, multiprocessors, cores;
    } products[] = {
        {"8800 GTX", 10, 16, 128},   {"GTX 280", 13, 30, 240},  {"GTX 580", 20, 16, 512},
        {"GTX 460", 21, 7, 336},     {"GT 650M", 30, 2, 384},   {"Tegra K1", 32, 1, 192},
        {"K40", 35, 15, 2880},       {"K80", 37, 13, 2496},     {"GTX 750 Ti", 50, 5, 640},
        {"TITAN X", 52, 24, 3072},   {"Tegra X1", 53, 2, 256},  {"P100", 60, 56, 3584},
        {"GTX 1080", 61, 20, 2560},  {"Tegra X2", 62, 2, 256},  {"V100", 70, 80, 5120},
        {"Xavier", 72, 8, 512},      {"T4", 75, 40, 2560},      {"A100", 80, 108, 6912},
        {"RTX 3090", 86, 82, 10496}, {"Orin", 87, 16, 2048},    {"RTX 4090", 89, 128, 16384},
        {"H100", 90, 132, 16896},    {"B200", 100, 148, 18944}, {"Thor", 101, 20, 2560},
        {"B300", 103, 160, 20480},   {"Thor", 110, 20, 2560},   {"RTX 5090", 120, 170, 21760},
        {"GB10", 121, 48, 6144},
    };
    for (size_t i = 0; i < GP_COUNT(products); i++)
        CHECK(gp_cores_per_multiprocessor(products[i].capability) * products[i].multiprocessors ==
                  products[i].cores,
              "%s", products[i].product);
    CHECK(gp_cores_per_multiprocessor(91) == GP_UNKNOWN, "no such GPU");
}

static void check_pci_ids(void) {
    static const int ids[][2] = {
        {0x0fd1, 30},  {0x1024, 35},  {0x102d, 37},  {0x1180, 30},  {0x11c0, 30},  {0x128b, 35},
        {0x1340, 50},  {0x1380, 50},  {0x13f2, 52},  {0x1401, 52},  {0x15f8, 60},  {0x1617, 52},
        {0x174d, 50},  {0x17c2, 52},  {0x1b38, 61},  {0x1c03, 61},  {0x1d01, 61},  {0x1db8, 70},
        {0x1e04, 75},  {0x1f82, 75},  {0x20b0, 80},  {0x2184, 75},  {0x2204, 86},  {0x2335, 90},
        {0x2484, 86},  {0x25b6, 86},  {0x26b9, 89},  {0x27b8, 89},  {0x2882, 89},  {0x2941, 100},
        {0x2b00, 110}, {0x2bb5, 120}, {0x2c02, 120}, {0x2d04, 120}, {0x2e12, 121}, {0x2f04, 120},
        {0x3182, 103}, {0x06c0, -1},  {0x1ac2, -1},  {0x22a3, -1},  {0x3200, -1},  {-1, -1},
    };
    for (size_t i = 0; i < GP_COUNT(ids); i++)
        CHECK(gp_capability_of_pci_id(ids[i][0]) == ids[i][1], "%04x", (unsigned)ids[i][0]);
}

static void check_amd_chips(gp_context *context) {
    static const struct {
        int id;
        const char *architecture;
    } products[] = {{0x738c, "gfx908"},  {0x740f, "gfx90a"},  {0x74a1, "gfx942"},
                    {0x73bf, "gfx1030"}, {0x73df, "gfx1031"}, {0x747e, "gfx1101"},
                    {0x7550, "gfx1201"}, {0x1638, "gfx90c"},  {0x73ff, "gfx1032"},
                    {0x73a8, ""},        {0x7fff, ""}};
    for (size_t i = 0; i < GP_COUNT(products); i++)
        CHECK(gp_equal(gp_or(gp_gfx_of_pci_id(context, products[i].id), ""),
                       products[i].architecture),
              "%04x", (unsigned)products[i].id);
    CHECK(gp_equal(gp_gfx_of_override(context, "9.0.10"), "gfx90a"), "the step is in hex");
    CHECK(!gp_gfx_of_override(context, "10.3") && !gp_gfx_of_override(context, "10.3.0.1"),
          "parts");
}

static void check_tables(gp_context *context, void *unused) {
    (void)unused;
    check_amd_chips(context);
    check_cores();
    check_pci_ids();
}

int main(void) {
    return run_checks(check_tables);
}
