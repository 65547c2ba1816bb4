/* HIP's code: the bundle that Clang makes of each source file, by its "Offload Bundler" page, and
 * a code object on its own. */
#include "inspect/reading.h"

#include "backends/hip/toolkit.h"
#include "inspect/unpack.h"

#include <string.h>

enum { BUNDLE_ENTRY_HEADER = 24 };

static void add_gfx_entry(gp_context *context, gp_contents *contents, const char *name) {
    gp_arch arch;
    if (!gp_gfx_read(name, &arch))
        gp_fail(context, "its HIP code is for '%.60s', which is not a known architecture", name);
    gp_add_entry(context, contents, arch);
}

void gp_add_bundle_entry(gp_context *context, gp_contents *contents, const char *name) {
    if (gp_starts_with(name, "host-"))
        return;
    const char *target = gp_or(strstr(name, "-gfx"), strstr(name, "-" GP_HIP_SPIRV));
    if (!target || !(gp_starts_with(name, "hip") || gp_starts_with(name, "hcc-")))
        gp_fail(context, "its GPU code is for '%.60s', which is neither CUDA's nor HIP's", name);
    add_gfx_entry(context, contents, target + 1);
}

/* Reads the table at the start of a bundle, and returns the size of the bundle. */
static uint64_t read_bundle_table(gp_reading *reading, gp_input bundle, gp_part *part) {
    gp_context *context = reading->context;
    gp_arch archs[GP_MAX_ENTRIES];
    gp_contents contents = {.backend = gp_backend_named("hip"), .entries = archs};
    unsigned char header[sizeof GP_BUNDLE_MAGIC - 1 + 8];
    gp_input_read(context, bundle, 0, header, sizeof header);
    uint64_t count = gp_little_endian(header + sizeof header - 8, 8), at = sizeof header, end = 0;
    if (!gp_find_word(header, sizeof header - 8, GP_BUNDLE_MAGIC) || count > GP_MAX_ENTRIES)
        gp_fail(context, "the table of its HIP code is damaged");
    for (uint64_t i = 0; i < count; i++) {
        char name[GP_SECTION_NAME_SIZE] = "";
        gp_input_read(context, bundle, at, header, BUNDLE_ENTRY_HEADER);
        uint64_t start = gp_little_endian(header, 8), size = gp_little_endian(header + 8, 8);
        uint64_t name_size = gp_little_endian(header + 16, 8);
        if (name_size >= sizeof name || start > UINT64_MAX / 8 || size > UINT64_MAX / 8)
            gp_fail(context, "the table of its HIP code is damaged");
        gp_input_read(context, bundle, at + BUNDLE_ENTRY_HEADER, name, (size_t)name_size);
        at += BUNDLE_ENTRY_HEADER + name_size;
        end = start + size > end ? start + size : end;
        if (size)
            gp_add_bundle_entry(context, &contents, name);
    }
    part->tally = gp_tally_of(reading, &contents);
    part->is_empty = !contents.entry_count;
    return end > at ? end : at;
}

static gp_input rest_of(gp_context *context, gp_input input, uint64_t start) {
    return gp_input_slice(context, input, start, start < input.size ? input.size - start : 0);
}

void gp_read_bundle(gp_reading *reading, gp_input input, gp_part *part) {
    gp_input bundle = rest_of(reading->context, input, part->start);
    part->end = part->start + read_bundle_table(reading, bundle, part);
}

void gp_read_compressed_bundle(gp_reading *reading, gp_input input, gp_part *part) {
    /* The size of the header, and that of its field for the whole size, in each version. */
    static const struct { size_t header, size_field; } versions[] = {{20, 0}, {24, 4}, {32, 8}};
    gp_context *context = reading->context;
    unsigned char header[16], table[GP_MAX_ENTRIES * (BUNDLE_ENTRY_HEADER + GP_SECTION_NAME_SIZE)];
    gp_input_read(context, input, part->start, header, sizeof header);
    uint64_t version = gp_little_endian(header + 4, 2), method = gp_little_endian(header + 6, 2);
    if (version < 1 || version > GP_COUNT(versions) || method > 1)
        gp_fail(context, "its HIP code is compressed in a way that is not known");
    size_t header_size = versions[version - 1].header,
           size_field = versions[version - 1].size_field;
    gp_input bundle = size_field ? gp_input_slice(context, input, part->start,
                                                  gp_little_endian(header + 8, size_field))
                                 : rest_of(context, input, part->start);
    gp_unpacking work = {.method = method ? GP_ZSTD : GP_ZLIB,
                         .packed = rest_of(context, bundle, header_size),
                         .bytes = table,
                         .capacity = sizeof table,
                         .to_the_end = !size_field};
    const char *problem = gp_unpack(&work);
    gp_input_check(context, input);
    if (problem)
        gp_fail(context, "%s", problem);
    gp_source unpacked = gp_source_of_memory(table, work.length, input.source->allowance);
    read_bundle_table(reading, (gp_input){&unpacked, 0, work.length}, part);
    part->end = part->start + (size_field ? bundle.size : header_size + work.packed_length);
}

/* The values of EF_AMDGPU_MACH from 0x20 up, by LLVM's AMDGPUUsage. A dash is one that is unused.
 */
static const char chips_by_number[] =
    "600 601 700 701 702 703 704 - 801 802 803 810 900 902 904 906 "
    "908 909 90c 1010 1011 1012 1030 1031 1032 1033 602 705 805 1035 1034 90a "
    "940 1100 1013 1150 1103 1036 1101 1102 1200 1250 1151 941 942 - 1201 950 "
    "1310 9-generic 10-1-generic 10-3-generic 11-generic 1152 - - 1153 12-generic 1251 "
    "12-5-generic 1172 1170 1171 9-4-generic";

static const char *mode_in_flags(gp_context *context, const char *mode, uint64_t two_bits) {
    return two_bits < 2 ? "" : gp_format(context, ":%s%c", mode, two_bits == 2 ? '-' : '+');
}

bool gp_read_code_object(gp_reading *reading, gp_input input, const gp_head *head) {
    enum { AMDGPU_MACHINE = 224, HSA_ABI = 64, FIRST_ABI_WITH_MODES = 2, FIRST_CHIP = 0x20 };
    if (!gp_head_starts_with(head, "\177ELF") ||
        gp_little_endian(head->bytes + 18, 2) != AMDGPU_MACHINE || head->bytes[7] != HSA_ABI)
        return false;
    gp_context *context = reading->context;
    gp_input_slice(context, input, gp_little_endian(head->bytes + 40, 8),
                   64 * gp_little_endian(head->bytes + 60, 2)); /* Its table of sections. */
    uint64_t flags = gp_little_endian(head->bytes + 48, 4), index = (flags & 0xff) - FIRST_CHIP;
    gp_strings chips = gp_split(context, chips_by_number, " ");
    if (index >= chips.count || gp_equal(chips.items[index], "-"))
        gp_fail(context, "its code is for AMD's chip number 0x%02x, which is not known",
                (unsigned)(flags & 0xff));
    uint64_t modes = head->bytes[8] >= FIRST_ABI_WITH_MODES ? flags >> 8 : 0;
    gp_arch arch;
    gp_contents contents = {.backend = gp_backend_named("hip"), .entries = &arch};
    add_gfx_entry(context, &contents,
                  gp_format(context, "gfx%s%s%s", chips.items[index],
                            mode_in_flags(context, "sramecc", modes >> 2 & 3),
                            mode_in_flags(context, "xnack", modes & 3)));
    gp_count_part(&(gp_part){.tally = gp_tally_of(reading, &contents)});
    reading->is_bare_code = !reading->is_in_static_library;
    return true;
}
