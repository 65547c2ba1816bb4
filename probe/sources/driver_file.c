/* Whether a file can be loaded, judged without loading it. */
#include "sources/driver.h"

#include "os/paths.h"

#include <string.h>

const char *gp_driver_file_state_text(gp_driver_file_state state) {
    static const char *const texts[] = {"a library", "32-bit or for another processor",
                                        "not a whole library", "truncated"};
    return texts[state];
}

void gp_driver_files_add(gp_context *context, gp_driver_files *files, const char *path,
                         bool on_loader_path) {
    if (!gp_exists(path))
        return;
    gp_driver_file file = {path, gp_path_resolve(context, path), gp_driver_file_examine(path),
                           on_loader_path};
    gp_log(context, "driver: %s is %s", path, gp_driver_file_state_text(file.state));
    GP_APPEND(context, files, file);
}

#ifdef __linux__

#include <elf.h>
#include <link.h>

#if defined(__x86_64__)
#define OWN_ELF_MACHINE EM_X86_64
#elif defined(__aarch64__)
#define OWN_ELF_MACHINE EM_AARCH64
#elif defined(__powerpc64__)
#define OWN_ELF_MACHINE EM_PPC64
#else
#define OWN_ELF_MACHINE EM_NONE /* No driver is made for it; let the loader judge. */
#endif

gp_driver_file_state gp_driver_file_examine(const char *path) {
    char start[4096];
    ElfW(Ehdr) header;
    int64_t length = gp_file_read_start(path, start, sizeof start);
    if (length < EI_NIDENT || memcmp(start, ELFMAG, SELFMAG) != 0)
        return GP_DRIVER_FILE_INVALID;
    if (start[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32))
        return GP_DRIVER_FILE_FOREIGN;
    if ((size_t)length < sizeof header)
        return GP_DRIVER_FILE_INVALID;
    memcpy(&header, start, sizeof header);
    if (OWN_ELF_MACHINE != EM_NONE && header.e_machine != OWN_ELF_MACHINE)
        return GP_DRIVER_FILE_FOREIGN;
    uint64_t size = (uint64_t)gp_file_inspect(path).size;
    if (header.e_phoff > size || header.e_phnum * sizeof(ElfW(Phdr)) > size - header.e_phoff)
        return GP_DRIVER_FILE_INVALID;
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        uint64_t at = header.e_phoff + i * sizeof segment;
        if (at + sizeof segment > (uint64_t)length)
            break;
        memcpy(&segment, start + at, sizeof segment);
        if (segment.p_type == PT_LOAD &&
            (segment.p_offset > size || segment.p_filesz > size - segment.p_offset))
            return GP_DRIVER_FILE_TRUNCATED;
    }
    return GP_DRIVER_FILE_SOUND;
}

#elif !defined(_WIN32)

gp_driver_file_state gp_driver_file_examine(const char *path) {
    gp_file_info info = gp_file_inspect(path);
    return info.type == GP_REGULAR_FILE && info.size > 0 ? GP_DRIVER_FILE_SOUND
                                                         : GP_DRIVER_FILE_INVALID;
}

#endif
