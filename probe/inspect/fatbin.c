/* CUDA's code: the container that nvcc makes of each source file, and a cubin on its own. LLVM
 * describes the container in clang/lib/Interpreter/DeviceOffload.cpp. */
#include "inspect/reading.h"

#include "backends/cuda/toolkit/archs.h"
#include "base/number.h"
#include "inspect/unpack.h"

#include <string.h>

enum { CONTAINER_HEADER = 16, ENTRY_HEADER = 64, OLDEST_ENTRY_HEADER = 48 };
enum { PTX_ENTRY = 1, CUBIN_ENTRY = 2 };
enum { LZ4_FLAG = 0x2000, ZSTD_FLAG = 0x8000, A_FORM_FLAG = 0x100000, F_FORM_FLAG = 0x200000 };
/* Code with no kernel is small, so anything larger is taken to have a kernel. */
enum { LARGEST_EMPTY_CODE = 32 << 10, LARGEST_SAMPLE = 4 << 20 };
/* nvcc's manual says so of --compress-mode, which chooses zstd. */
enum { FIRST_DRIVER_WITH_ZSTD = 12040 };

typedef struct {
    uint64_t kind, flags, unpacked_size;
    int64_t number, major, minor;
    gp_input payload;
} fatbin_entry;

/* By the release history in NVIDIA's PTX manual. */
static int64_t release_of_ptx(int64_t major, int64_t minor) {
    if (major < 6 || major > 90 || minor > 90)
        return 0;
    if (major == 6)
        return minor < 3 ? 9000 + minor * 10 : 10000 + (minor - 3) * 10;
    return (major + 4) * 1000 + (major == 8 && minor >= 6 ? minor + 1 : minor) * 10;
}

static bool is_cubin(const unsigned char *bytes, size_t size) {
    return size >= 64 && !memcmp(bytes, "\177ELF", 4) && gp_little_endian(bytes + 18, 2) == 190;
}

/* Up to version 7 of its format a cubin has the release in its header, and from 8 in a note. The
 * bytes end in a zero. */
static int64_t release_of_cubin(const unsigned char *bytes, size_t size) {
    static const char words[] = "Cuda compilation tools, release ";
    int64_t number = (int64_t)gp_little_endian(bytes + 20, 4);
    if (bytes[8] <= 7)
        return number >= 50 && number < 130 ? number / 10 * 1000 + number % 10 * 10 : 0;
    const char *release = gp_find_word(bytes, size, words);
    return release && gp_skip(&release, words) ? gp_read_version(&release) : 0;
}

static unsigned char *room_for_sample(gp_reading *reading) {
    if (!reading->sample)
        reading->sample = gp_resize(reading->context, NULL, LARGEST_SAMPLE + 1);
    return reading->sample;
}

/* The tables of one entry tell whether the part has a kernel, and which release made it. */
static void look_into(gp_reading *reading, const fatbin_entry *entry, gp_part *part) {
    gp_unpacking work = {.method = entry->flags & ZSTD_FLAG ? GP_ZSTD : GP_LZ4_BLOCK,
                         .packed = entry->payload,
                         .bytes = room_for_sample(reading),
                         .capacity = (size_t)entry->unpacked_size + 1};
    if (!(entry->flags & (LZ4_FLAG | ZSTD_FLAG)))
        work.length = gp_input_read_some(entry->payload, 0, work.bytes, work.capacity);
    else if (gp_unpack(&work))
        return;
    gp_allowance_spend(entry->payload.source->allowance, work.length);
    if (work.length != entry->unpacked_size)
        return;
    work.bytes[work.length] = '\0';
    if (entry->kind == PTX_ENTRY) {
        part->is_empty = gp_find_word(work.bytes, work.length, ".version") &&
                         !gp_find_word(work.bytes, work.length, ".entry") &&
                         !gp_find_word(work.bytes, work.length, ".func");
    } else if (is_cubin(work.bytes, work.length)) {
        part->is_empty =
            work.length <= LARGEST_EMPTY_CODE && !gp_find_word(work.bytes, work.length, ".text.");
        int64_t release = release_of_cubin(work.bytes, work.length);
        if (release > part->tally->toolkit)
            part->tally->toolkit = release;
    }
}

/* Moves `at` past the entry. */
static fatbin_entry read_fatbin_entry(gp_context *context, gp_input entries, uint64_t *at) {
    unsigned char header[ENTRY_HEADER] = {0};
    gp_input_read(context, entries, *at, header, OLDEST_ENTRY_HEADER);
    uint64_t header_size = gp_little_endian(header + 4, 4), size = gp_little_endian(header + 8, 8);
    if (header_size < OLDEST_ENTRY_HEADER)
        gp_fail(context, "the table of its CUDA code is damaged");
    if (header_size >= ENTRY_HEADER)
        gp_input_read(context, entries, *at, header, ENTRY_HEADER);
    fatbin_entry entry = {.kind = gp_little_endian(header, 2),
                          .flags = gp_little_endian(header + 0x28, 8),
                          .unpacked_size = size,
                          .number = (int64_t)gp_little_endian(header + 0x1c, 4),
                          .minor = (int64_t)gp_little_endian(header + 0x18, 2),
                          .major = (int64_t)gp_little_endian(header + 0x1a, 2),
                          .payload = gp_input_slice(context, entries, *at + header_size, size)};
    *at += header_size + size;
    if (entry.flags & (LZ4_FLAG | ZSTD_FLAG)) {
        entry.payload =
            gp_input_slice(context, entry.payload, 0, gp_little_endian(header + 0x10, 4));
        entry.unpacked_size = gp_little_endian(header + 0x38, 8);
    }
    return entry;
}

static gp_arch checked_sm(gp_context *context, int64_t number, char suffix, bool is_ptx) {
    if (number < 10 || number > 999)
        gp_fail(context, "its CUDA code names the architecture %" PRId64 ", which cannot exist",
                number);
    return gp_sm(number, suffix, !is_ptx, is_ptx);
}

static void list_entry(gp_context *context, gp_contents *contents, const fatbin_entry *entry) {
    char suffix = (char)(entry->flags & A_FORM_FLAG ? 'a' : entry->flags & F_FORM_FLAG ? 'f' : 0);
    bool is_ptx = entry->kind == PTX_ENTRY;
    gp_add_entry(context, contents, checked_sm(context, entry->number, suffix, is_ptx));
    int64_t release = is_ptx ? release_of_ptx(entry->major, entry->minor) : 0;
    if (release > contents->intermediate_toolkit)
        contents->intermediate_toolkit = release;
    if (!is_ptx && entry->flags & ZSTD_FLAG)
        contents->min_driver = FIRST_DRIVER_WITH_ZSTD;
}

/* Machine code tells more than PTX does, and the smallest is the quickest to unpack. */
static bool is_better_sample(const fatbin_entry *entry, const fatbin_entry *sample) {
    return entry->kind == sample->kind ? entry->unpacked_size < sample->unpacked_size
                                       : entry->kind > sample->kind;
}

void gp_read_fatbin(gp_reading *reading, gp_input input, gp_part *part) {
    gp_context *context = reading->context;
    unsigned char header[CONTAINER_HEADER];
    gp_input_read(context, input, part->start, header, sizeof header);
    if (gp_little_endian(header + 6, 2) != CONTAINER_HEADER)
        gp_fail(context, "the table of its CUDA code is damaged");
    gp_input entries = gp_input_slice(context, input, part->start + CONTAINER_HEADER,
                                      gp_little_endian(header + 8, 8));
    part->end = part->start + CONTAINER_HEADER + entries.size;
    part->is_empty = !entries.size;

    gp_arch archs[GP_MAX_ENTRIES];
    gp_contents contents = {.backend = gp_backend_named("cuda"), .entries = archs};
    fatbin_entry sample = {0};
    bool is_from_13 = false;
    for (uint64_t at = 0; at < entries.size;) {
        fatbin_entry entry = read_fatbin_entry(context, entries, &at);
        if (entry.kind != PTX_ENTRY && entry.kind != CUBIN_ENTRY)
            continue;
        list_entry(context, &contents, &entry);
        /* CUDA 12 used version 1.8 of the format only from the architecture 100 up. */
        is_from_13 |= entry.kind == CUBIN_ENTRY && entry.number < 100 && entry.minor >= 8;
        if (is_better_sample(&entry, &sample))
            sample = entry;
    }
    part->tally = gp_tally_of(reading, &contents);
    if (is_from_13 && part->tally->toolkit < 13000)
        part->tally->toolkit = 13000;
    uint64_t largest = part->tally->toolkit > 0 ? LARGEST_EMPTY_CODE : LARGEST_SAMPLE;
    if (sample.kind == PTX_ENTRY)
        largest = LARGEST_EMPTY_CODE;
    if (sample.kind && sample.unpacked_size <= largest && gp_input_has(sample.payload, 0))
        look_into(reading, &sample, part);
}

/* The flags are in LLVM's BinaryFormat/ELF.h. From version 8, only the note has the suffix. */
bool gp_read_cubin(gp_reading *reading, gp_input input, const gp_head *head) {
    enum { START_WITH_NOTES = 256 << 10 };
    if (!is_cubin(head->bytes, sizeof head->bytes))
        return false;
    gp_context *context = reading->context;
    unsigned char *bytes = room_for_sample(reading);
    gp_input_read(context, input, 0, bytes, 64);
    size_t size = gp_input_read_some(input, 0, bytes, START_WITH_NOTES);
    bytes[size] = '\0';
    uint64_t flags = gp_little_endian(bytes + (bytes[4] == 1 ? 36 : 48), 4);
    bool is_old = bytes[8] <= 7;
    int64_t number = (int64_t)(is_old ? flags : flags >> 8) & 0xff;
    const char *option = gp_format(context, "-arch sm_%" PRId64, number);
    const char *noted = gp_find_word(bytes, size, option);
    char suffix = (char)(noted ? noted[strlen(option)] : is_old && flags & 0x800 ? 'a' : 0);
    gp_arch arch =
        checked_sm(context, number, (char)(suffix == 'a' || suffix == 'f' ? suffix : 0), false);
    gp_part part = {.tally = gp_tally_of(reading, &(gp_contents){arch.backend, &arch, 1, 0, 0})};
    part.tally->toolkit = release_of_cubin(bytes, size);
    gp_count_part(&part);
    reading->is_bare_code = !reading->is_in_static_library;
    return true;
}
