/* Windows programs, DLLs and objects, by Microsoft's "PE Format". */
#include "inspect/reading.h"

#include "base/number.h"

#include <string.h>

enum { COFF_HEADER = 20, BIG_COFF_HEADER = 56, COFF_SECTION_HEADER = 40, SHORT_NAME = 8 };

typedef struct {
    uint64_t table_start, count, long_names_start;
} coff_layout;

static coff_layout decode_coff_header(const unsigned char *header, uint64_t start) {
    return (coff_layout){start + COFF_HEADER + gp_little_endian(header + 16, 2),
                         gp_little_endian(header + 2, 2),
                         gp_little_endian(header + 8, 4) + 18 * gp_little_endian(header + 12, 4)};
}

static bool is_gpu_host(const unsigned char *machine) {
    uint64_t number = gp_little_endian(machine, 2);
    return number == 0x8664 || number == 0xaa64; /* x86-64 and Arm64 */
}

/* An object has no magic, so this asks for all that its header must have. */
static bool find_object_layout(const gp_head *head, coff_layout *layout) {
    const unsigned char *header = head->bytes;
    if (!memcmp(header, "\0\0\xff\xff", 4) && !memcmp(header + 12, "\xc7\xa1\xba\xd1", 4)) {
        *layout =
            (coff_layout){BIG_COFF_HEADER, gp_little_endian(header + 44, 4), /* /bigobj */
                          gp_little_endian(header + 48, 4) + 20 * gp_little_endian(header + 52, 4)};
        return true;
    }
    *layout = decode_coff_header(header, 0);
    unsigned char first = header[COFF_HEADER]; /* Of the first section's name. */
    return is_gpu_host(header) && layout->table_start == COFF_HEADER && first &&
           strchr("./_", first);
}

static bool find_program_layout(gp_context *context, gp_input input, const gp_head *head,
                                coff_layout *layout) {
    unsigned char header[4 + COFF_HEADER];
    uint64_t start = gp_little_endian(head->bytes + 0x3c, 4);
    if (!gp_head_starts_with(head, "MZ") || start < 0x40 || start > UINT16_MAX)
        return false;
    gp_input_read(context, input, start, header, sizeof header);
    *layout = decode_coff_header(header + 4, start + 4);
    return !memcmp(header, "PE\0\0", 4);
}

static void read_coff_section(gp_sections *sections, const coff_layout *layout,
                              const unsigned char *header) {
    uint64_t loaded_size = gp_little_endian(header + 8, 4), size = gp_little_endian(header + 16, 4);
    uint64_t start = gp_little_endian(header + 20, 4);
    char name[GP_SECTION_NAME_SIZE] = "";
    memcpy(name, header, SHORT_NAME);
    int64_t long_name = *name == '/' ? gp_parse_decimal(name + 1) : GP_UNKNOWN;
    if (!start)
        return;
    gp_input_slice(sections->reading->context, sections->input, start, size);
    /* A program's long names are those of its debugging sections, and lie at its far end. */
    if (long_name != GP_UNKNOWN && !sections->is_linked &&
        !gp_input_read_some(sections->input, layout->long_names_start + (uint64_t)long_name, name,
                            sizeof name - 1))
        gp_fail(sections->reading->context, "its table of sections is damaged");
    name[strcspn(name, "$")] = '\0'; /* The linker drops such a suffix. */
    gp_read_section(sections, name, start,
                    sections->is_linked && loaded_size < size ? loaded_size : size);
}

bool gp_read_coff(gp_reading *reading, gp_input input, const gp_head *head) {
    gp_context *context = reading->context;
    coff_layout layout;
    bool is_linked = find_program_layout(context, input, head, &layout);
    if (!is_linked && !memcmp(head->bytes, "\0\0\xff\xff\1\0", 6) && is_gpu_host(head->bytes + 6))
        gp_fail(context, "it was compiled with /GL; inspect what is linked from it");
    if (!is_linked && !find_object_layout(head, &layout))
        return false;
    gp_input_widen(input);
    gp_sections sections = {.reading = reading, .input = input, .is_linked = is_linked};
    /* The table comes first, and a stream would lose it on the way to the sections. */
    if (layout.count > GP_STREAM_WINDOW / COFF_SECTION_HEADER)
        gp_fail(context, "it has too many sections");
    size_t table_size = (size_t)layout.count * COFF_SECTION_HEADER;
    gp_input_slice(context, input, layout.table_start, table_size);
    unsigned char *table = gp_resize(context, NULL, table_size);
    gp_input_read(context, input, layout.table_start, table, table_size);
    for (size_t at = 0; at < table_size; at += COFF_SECTION_HEADER)
        read_coff_section(&sections, &layout, table + at);
    gp_end_sections(&sections);
    gp_resize(context, table, 0); /* A static library has many objects. */
    return true;
}
