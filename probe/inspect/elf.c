/* ELF programs, shared libraries and objects. */
#include "inspect/reading.h"

#include <string.h>

enum {
    ELF_OBJECT = 1,
    ELF_SHARED_LIBRARY = 3,
    SECTION_PROGRAM_BITS = 1,
    FIRST_TYPE_OF_A_TOOL = 0x60000000, /* LLVM has such a type for its offloading section. */
    SECTION_IS_EXECUTABLE = 4,
    SECTION_INDEX_IS_ELSEWHERE = 0xffff,
    LARGEST_SECTION_HEADER = 64,
    HEADERS_PER_READ = GP_BLOCK_SIZE / LARGEST_SECTION_HEADER
};

typedef struct {
    uint64_t name, type, flags, start, size, link;
} elf_section;

/* The two classes of ELF differ only in the size of an address, `word`. */
static elf_section decode_section(const unsigned char *header, size_t word) {
    return (elf_section){gp_little_endian(header, 4),
                         gp_little_endian(header + 4, 4),
                         gp_little_endian(header + 8, word),
                         gp_little_endian(header + 8 + 2 * word, word),
                         gp_little_endian(header + 8 + 3 * word, word),
                         gp_little_endian(header + 8 + 4 * word, 4)};
}

static size_t section_header_size(size_t word) {
    return 16 + 6 * word;
}

static elf_section read_section_header(gp_context *context, gp_input table, uint64_t index,
                                       size_t word) {
    unsigned char header[LARGEST_SECTION_HEADER];
    size_t size = section_header_size(word);
    gp_input_read(context, table, index * size, header, size);
    return decode_section(header, word);
}

static void read_elf_section(gp_sections *sections, gp_input names, const elf_section *section) {
    if (section->flags & SECTION_IS_EXECUTABLE ||
        (section->type != SECTION_PROGRAM_BITS && section->type < FIRST_TYPE_OF_A_TOOL))
        return;
    /* lld puts the symbols' names after those of the sections, so a stream may have lost these. */
    if (!gp_input_has(names, section->name)) {
        gp_read_section(sections, NULL, section->start, section->size);
        return;
    }
    char name[GP_SECTION_NAME_SIZE] = "";
    if (!gp_input_read_some(names, section->name, name, sizeof name - 1)) {
        gp_input_check(sections->reading->context, names);
        gp_fail(sections->reading->context, "its table of sections is damaged");
    }
    gp_read_section(sections, name, section->start, section->size);
}

static void read_section_table(gp_sections *sections, const gp_head *head, size_t word,
                               uint64_t table_start) {
    gp_context *context = sections->reading->context;
    gp_input input = sections->input;
    size_t size = section_header_size(word);
    const unsigned char *counts = head->bytes + 34 + 3 * word;
    uint64_t count = gp_little_endian(counts + 2, 2), names_index = gp_little_endian(counts + 4, 2);
    /* Numbers that are too large for the file's header are in the first section's. */
    elf_section first =
        read_section_header(context, gp_input_slice(context, input, table_start, size), 0, word);
    count = count ? count : first.size;
    names_index = names_index == SECTION_INDEX_IS_ELSEWHERE ? first.link : names_index;
    if (gp_little_endian(counts, 2) != size || count > UINT32_MAX || names_index >= count)
        gp_fail(context, "its table of sections is damaged");
    gp_input table = gp_input_slice(context, input, table_start, count * size);
    elf_section names_section = read_section_header(context, table, names_index, word);
    gp_input names = gp_input_slice(context, input, names_section.start, names_section.size);

    unsigned char headers[HEADERS_PER_READ * LARGEST_SECTION_HEADER];
    for (uint64_t i = 0; i < count; i++) {
        if (i % HEADERS_PER_READ == 0)
            gp_input_read(context, table, i * size, headers,
                          (size_t)(count - i < HEADERS_PER_READ ? count - i : HEADERS_PER_READ) *
                              size);
        elf_section section = decode_section(headers + i % HEADERS_PER_READ * size, word);
        read_elf_section(sections, names, &section);
    }
}

/* A program runs without a table of sections. Every part that is found in it then counts. */
static void read_without_sections(gp_sections *sections) {
    gp_sift_parts(sections, sections->input.size);
    for (size_t i = 0; i < sections->sifted.count; i++)
        if (!sections->sifted.items[i].problem)
            gp_count_part(&sections->sifted.items[i]);
}

bool gp_read_elf(gp_reading *reading, gp_input input, const gp_head *head) {
    if (!gp_head_starts_with(head, "\177ELF"))
        return false;
    unsigned char class = head->bytes[4], byte_order = head->bytes[5], header[52];
    gp_input_read(reading->context, input, 0, header, sizeof header);
    if (class < 1 || class > 2 || byte_order < 1 || byte_order > 2)
        gp_fail(reading->context, "its ELF header is damaged");
    uint64_t type = gp_little_endian(head->bytes + 16, 2);
    /* No toolkit builds for a big-endian processor, and a core dump is not a built file. */
    if (byte_order != 1 || type > ELF_SHARED_LIBRARY)
        return true;
    size_t word = class == 1 ? 4 : 8;
    uint64_t table_start = gp_little_endian(head->bytes + 24 + 2 * word, word);
    gp_sections sections = {.reading = reading, .input = input, .is_linked = type != ELF_OBJECT};
    gp_input_widen(input);
    if (!table_start) {
        read_without_sections(&sections);
        return true;
    }
    gp_input_slice(reading->context, input, table_start, 0);
    if (gp_input_is_stream(input))
        gp_sift_parts(&sections, table_start);
    read_section_table(&sections, head, word, table_start);
    gp_end_sections(&sections);
    return true;
}
