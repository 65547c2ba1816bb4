/* The reading of one file, and what each format adds to it. A reader fails on damage. */
#ifndef GP_INSPECT_READING_H
#define GP_INSPECT_READING_H

#include "inspect/inspection.h"

/* docs/inspect.md states these limits. */
enum { GP_MAX_NESTING = 8, GP_MAX_PARTS = 250000, GP_MAX_GROUPS = 1024, GP_MAX_ENTRIES = 256 };

/* A part as its table of contents lists it. */
typedef struct {
    gp_backend_id backend;
    gp_arch *entries;
    size_t entry_count;
    int64_t intermediate_toolkit; /* The oldest release that writes such intermediate code, or 0. */
    int64_t min_driver;
} gp_contents;

typedef struct {
    gp_contents contents;
    int64_t toolkit; /* The release that its machine code names, or 0. */
    size_t count;
    bool is_used; /* By a part that the file really loads, with or without a kernel. */
} gp_contents_tally;

typedef struct {
    uint64_t start, end;
    uint64_t next; /* The first byte after it that is not padding. */
    gp_contents_tally *tally;
    bool is_empty;
    const char *problem; /* Of a part that was sifted out of a stream. */
} gp_part;

typedef struct {
    gp_context *context; /* It lasts as long as this one file is read. */
    gp_inspection *inspection;
    const char *path;
    int depth;
    struct {
        gp_contents_tally **items;
        size_t count;
    } tallies;
    bool is_bare_code;         /* The file is GPU code, and holds no program. */
    bool is_in_static_library; /* What is being read is one of its objects. */
    bool is_in_folder;
    unsigned char *sample; /* Room for the code that is looked into, once there is any. */
} gp_reading;

/* The start of a file, filled up with zeros. */
typedef struct {
    unsigned char bytes[512];
} gp_head;

GP_INTERNAL bool gp_head_starts_with(const gp_head *head, const char *magic);

/* Each format returns false if the head is not its own. The list is in reading.c. */
typedef bool gp_file_format(gp_reading *reading, gp_input input, const gp_head *head);
GP_INTERNAL gp_file_format gp_read_elf, gp_read_coff, gp_read_ar, gp_read_archive,
    gp_read_bare_parts, gp_read_cubin, gp_read_code_object;

/* Reads something nested as more of the same file. */
GP_INTERNAL void gp_read_nested(gp_reading *reading, gp_input input);
/* Reads a member as a file of its own. If it is damaged, the other members are still read. */
GP_INTERNAL void gp_read_member(gp_reading *archive, const char *name, gp_input input);

/* parts.c: the rows of parts in a program's sections. */

/* How a back end packs one part. The list is in parts.c. */
typedef struct {
    const char *magic; /* At least four bytes. */
    /* Fills in the end, the tally and is_empty of a part whose start is known. */
    void (*read)(gp_reading *reading, gp_input input, gp_part *part);
} gp_part_format;

GP_INTERNAL void gp_read_fatbin(gp_reading *reading, gp_input input, gp_part *part);
GP_INTERNAL void gp_read_bundle(gp_reading *reading, gp_input input, gp_part *part);
GP_INTERNAL void gp_read_compressed_bundle(gp_reading *reading, gp_input input, gp_part *part);

#define GP_BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
/* Adds the entry for a name such as "hipv4-amdgcn-amd-amdhsa--gfx90a". The host's adds nothing. */
GP_INTERNAL void gp_add_bundle_entry(gp_context *context, gp_contents *contents, const char *name);

/* The contents' entries must have room for GP_MAX_ENTRIES. */
GP_INTERNAL void gp_add_entry(gp_context *context, gp_contents *contents, gp_arch entry);
/* The tally of parts with these contents. It may be new, and counts nothing yet. */
GP_INTERNAL gp_contents_tally *gp_tally_of(gp_reading *reading, const gp_contents *contents);
GP_INTERNAL void gp_count_part(const gp_part *part);

/* The sections of one program or object. */
typedef struct {
    gp_reading *reading;
    gp_input input;
    bool is_linked;
    /* A stream names its sections only at its end. So every part that goes by is kept, until the
     * sections tell which of them count. */
    uint64_t sifted_size;
    struct {
        gp_part *items;
        size_t count;
    } sifted;
    gp_arch entries[GP_MAX_ENTRIES]; /* Of a bundle that has a section for each entry. */
    size_t entry_count;
} gp_sections;

#define GP_SECTION_NAME_SIZE 128

GP_INTERNAL void gp_sift_parts(gp_sections *sections, uint64_t size);
/* Without a name, the section counts if a sifted part starts it. */
GP_INTERNAL void gp_read_section(gp_sections *sections, const char *name_or_null, uint64_t start,
                                 uint64_t size);
GP_INTERNAL void gp_end_sections(gp_sections *sections);

#endif
