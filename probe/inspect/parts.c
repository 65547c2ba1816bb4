/* A section of GPU code is a row of parts, with zeros between them. */
#include "inspect/reading.h"

#include <string.h>

static const gp_part_format part_formats[] = {
    {"\x50\xed\x55\xba\x01", gp_read_fatbin},
    {GP_BUNDLE_MAGIC, gp_read_bundle},
    {"CCOB", gp_read_compressed_bundle},
};

typedef enum { LOADED_CODE, UNLINKED_CODE, FOREIGN_CODE } section_kind;

/* A Windows program has only the first eight letters of a name. */
static const struct {
    const char *name;
    section_kind kind;
} code_sections[] = {
    {".nv_fatbin", LOADED_CODE},        {".nv_fatb", LOADED_CODE},
    {".hip_fatbin", LOADED_CODE},       {".hip_fat", LOADED_CODE},
    {"__nv_relfatbin", UNLINKED_CODE},  {"__nv_rel", UNLINKED_CODE},
    {".llvm.offloading", FOREIGN_CODE}, {".rocm_kpack_ref", FOREIGN_CODE},
};

void gp_add_entry(gp_context *context, gp_contents *contents, gp_arch entry) {
    gp_arch *same = NULL;
    for (size_t i = 0; i < contents->entry_count && !same; i++)
        if (!strcmp(contents->entries[i].name, entry.name))
            same = &contents->entries[i];
    if (same) {
        same->machine_code |= entry.machine_code;
        same->intermediate |= entry.intermediate;
        return;
    }
    if (contents->entry_count == GP_MAX_ENTRIES)
        gp_fail(context, "one part of its code has more than %d architectures", GP_MAX_ENTRIES);
    contents->entries[contents->entry_count++] = entry;
}

static bool have_same_contents(const gp_contents *one, const gp_contents *other) {
    bool same = one->backend == other->backend && one->entry_count == other->entry_count &&
                one->intermediate_toolkit == other->intermediate_toolkit &&
                one->min_driver == other->min_driver;
    for (size_t i = 0; same && i < one->entry_count; i++)
        same = gp_equal(one->entries[i].name, other->entries[i].name) &&
               one->entries[i].machine_code == other->entries[i].machine_code &&
               one->entries[i].intermediate == other->entries[i].intermediate;
    return same;
}

gp_contents_tally *gp_tally_of(gp_reading *reading, const gp_contents *contents) {
    gp_context *context = reading->context;
    for (size_t i = 0; i < reading->tallies.count; i++)
        if (have_same_contents(&reading->tallies.items[i]->contents, contents))
            return reading->tallies.items[i];
    if (reading->tallies.count == GP_MAX_GROUPS)
        gp_fail(context, "its parts have more than %d different lists of code", GP_MAX_GROUPS);
    gp_contents_tally *tally = gp_allocate(context, 1, sizeof *tally);
    tally->contents = *contents;
    tally->contents.entries = gp_allocate(context, contents->entry_count, sizeof(gp_arch));
    memcpy(tally->contents.entries, contents->entries, contents->entry_count * sizeof(gp_arch));
    GP_APPEND(context, &reading->tallies, tally); /* NOLINT(bugprone-sizeof-expression) */
    return tally;
}

void gp_count_part(const gp_part *part) {
    part->tally->is_used = true;
    part->tally->count += !part->is_empty;
}

static uint64_t skip_padding(gp_input input, uint64_t at) {
    unsigned char bytes[256];
    for (size_t count; (count = gp_input_read_some(input, at, bytes, sizeof bytes)); at += count)
        for (size_t i = 0; i < count; i++)
            if (bytes[i])
                return at + i;
    return input.size;
}

static const gp_part_format *format_of_part(gp_input input, uint64_t start) {
    gp_head head = {{0}};
    gp_input_read_some(input, start, head.bytes, sizeof GP_BUNDLE_MAGIC);
    for (size_t i = 0; i < GP_COUNT(part_formats); i++)
        if (gp_head_starts_with(&head, part_formats[i].magic))
            return &part_formats[i];
    return NULL;
}

static GP_NORETURN void refuse_unknown_part(gp_context *context, gp_input input) {
    gp_input_check(context, input);
    gp_fail(context, "a part of its GPU code is damaged, or of a format that is not known");
}

static gp_part read_part(gp_reading *reading, gp_input input, uint64_t start) {
    const gp_part_format *format = format_of_part(input, start);
    gp_part part = {.start = start};
    if (!format)
        refuse_unknown_part(reading->context, input);
    format->read(reading, input, &part);
    unsigned char
        last; /* The size of a stream may be unknown, so only this shows that it is whole. */
    gp_input_read(reading->context, input, part.end - 1, &last, 1);
    part.next = skip_padding(input, part.end);
    return part;
}

static void read_row(gp_reading *reading, gp_input row) {
    for (uint64_t at = skip_padding(row, 0); at < row.size;) {
        gp_part part = read_part(reading, row, at);
        gp_count_part(&part);
        at = part.next;
    }
    gp_input_check(reading->context, row);
}

bool gp_read_bare_parts(gp_reading *reading, gp_input input, const gp_head *head) {
    /* A text may start with the letters of a magic, but it has no zero byte. */
    if (!format_of_part(input, 0) || !memchr(head->bytes, 0, 32))
        return false;
    gp_input_widen(input);
    reading->is_bare_code = !reading->is_in_static_library;
    read_row(reading, input);
    return true;
}

typedef struct {
    gp_sections *sections;
    gp_part part;
} sifted_part;

static void read_sifted_part(gp_context *context, void *data) {
    sifted_part *found = data;
    (void)context;
    found->part = read_part(found->sections->reading, found->sections->input, found->part.start);
}

enum { PART_ALIGNMENT = 8 };

/* The first aligned place in the bytes that starts like a part, or their count. */
static size_t find_magic(const unsigned char *bytes, size_t count) {
    uint32_t magics[GP_COUNT(part_formats)], word;
    for (size_t i = 0; i < GP_COUNT(magics); i++)
        memcpy(&magics[i], part_formats[i].magic, sizeof word);
    for (size_t at = 0; at + sizeof word <= count; at += PART_ALIGNMENT) {
        memcpy(&word, bytes + at, sizeof word);
        for (size_t i = 0; i < GP_COUNT(magics); i++)
            if (word == magics[i])
                return at;
    }
    return count;
}

/* Returns where to look next. What only looks like a part is kept with its problem, which matters
 * only if a section of GPU code turns out to hold it. */
static uint64_t sift_part_at(gp_sections *sections, uint64_t start) {
    gp_context *context = sections->reading->context;
    sifted_part found = {sections, {.start = start, .next = start + 1}};
    /* Without this charge, a stream of nothing but near misses would take minutes to refuse. */
    gp_allowance_spend(sections->input.source->allowance, GP_BLOCK_SIZE);
    if (format_of_part(sections->input, start)) {
        if (sections->sifted.count == GP_MAX_PARTS)
            gp_fail(context, "its GPU code has more than %d parts", GP_MAX_PARTS);
        if (!gp_attempt(context, read_sifted_part, &found))
            found.part.problem = gp_format(context, "%s", context->error);
        GP_APPEND(context, &sections->sifted, found.part);
    }
    return (found.part.next + PART_ALIGNMENT - 1) / PART_ALIGNMENT * PART_ALIGNMENT;
}

void gp_sift_parts(gp_sections *sections, uint64_t size) {
    gp_input input = sections->input;
    unsigned char bytes[2 * GP_BLOCK_SIZE];
    sections->sifted_size = size;
    for (uint64_t at = 0; at < size && !gp_allowance_is_spent(input.source->allowance);) {
        size_t count = gp_input_read_some(input, at, bytes, sizeof bytes);
        size_t found = find_magic(bytes, count);
        if (!count)
            break;
        at = found < count && at + found < size ? sift_part_at(sections, at + found) : at + count;
    }
    gp_input_check(sections->reading->context, input);
    gp_allowance_check(sections->reading->context, input.source->allowance);
}

static const gp_part *sifted_part_at(const gp_sections *sections, uint64_t start) {
    size_t low = 0, high = sections->sifted.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sections->sifted.items[middle].start == start)
            return &sections->sifted.items[middle];
        if (sections->sifted.items[middle].start < start)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static void count_sifted_row(const gp_sections *sections, uint64_t start, uint64_t end) {
    gp_context *context = sections->reading->context;
    for (uint64_t at = start; at < end;) {
        const gp_part *part = sifted_part_at(sections, at);
        if (part && part->problem)
            gp_fail(context, "%s", part->problem);
        if (!part || part->end > end)
            refuse_unknown_part(context, sections->input);
        gp_count_part(part);
        at = part->next;
    }
}

static bool holds_loaded_code(gp_sections *sections, const char *name) {
    gp_context *context = sections->reading->context;
    if (gp_skip(&name, GP_BUNDLE_MAGIC)) {
        gp_contents contents = {.entries = sections->entries, .entry_count = sections->entry_count};
        gp_add_bundle_entry(context, &contents, name);
        sections->entry_count = contents.entry_count;
        return false;
    }
    for (size_t i = 0; i < GP_COUNT(code_sections); i++) {
        if (!gp_equal(name, code_sections[i].name))
            continue;
        if (code_sections[i].kind == FOREIGN_CODE)
            gp_fail(context, "its GPU code is in the section %s, whose format is not known", name);
        /* A linked file may keep code that was not yet linked, and no driver loads that. */
        return code_sections[i].kind == LOADED_CODE || !sections->is_linked;
    }
    return false;
}

void gp_read_section(gp_sections *sections, const char *name_or_null, uint64_t start,
                     uint64_t size) {
    gp_context *context = sections->reading->context;
    if (name_or_null ? !holds_loaded_code(sections, name_or_null)
                     : !sifted_part_at(sections, start))
        return;
    gp_input row = gp_input_slice(context, sections->input, start, size);
    /* Damaged sections may overlap, and so have the same bytes read over and over. */
    gp_allowance_spend(row.source->allowance, size);
    gp_allowance_check(context, row.source->allowance);
    if (start < sections->sifted_size)
        count_sifted_row(sections, start, start + size);
    else
        read_row(sections->reading, row);
}

void gp_end_sections(gp_sections *sections) {
    if (!sections->entry_count || sections->is_linked)
        return;
    gp_contents contents = {sections->entries->backend, sections->entries, sections->entry_count, 0,
                            0};
    gp_count_part(&(gp_part){.tally = gp_tally_of(sections->reading, &contents)});
}
