/* The check of a library's ELF header. */
#include "fuzz.h"

#include "detect/driver.h"

#include <link.h>
#include <unistd.h>

static gp_driver_file_state state_of(const char *bytes, size_t length) {
    unlink("library");
    write_file("library", bytes, length);
    return gp_driver_file_examine("library");
}

static void examine(gp_context *context, const gp_text *input) {
    ElfW(Ehdr) header;
    (void)context;
    if (input->length >= 4096 || state_of(input->data, input->length) != GP_DRIVER_FILE_SOUND)
        return;
    PROPERTY(input->length >= sizeof header && gp_starts_with(input->data, ELFMAG));
    memcpy(&header, input->data, sizeof header);
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        memcpy(&segment, input->data + header.e_phoff + i * sizeof segment, sizeof segment);
        if (segment.p_type != PT_LOAD || !segment.p_filesz)
            continue;
        /* The loader would map past the end of a file that is one byte shorter. */
        PROPERTY(segment.p_offset < input->length);
        PROPERTY(segment.p_filesz <= input->length - segment.p_offset);
        PROPERTY(state_of(input->data, segment.p_offset + segment.p_filesz - 1) !=
                 GP_DRIVER_FILE_SOUND);
    }
}
