/* A driver's files, from this system or from a capture. */
#include "detect/driver.h"

#include "detect/system_files.h"
#include "os/files.h"

#include <string.h>

/* Whether a file can be loaded, judged without loading it. */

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

/* Whether a DLL can be loaded, judged without loading it. */

#ifdef _WIN32

#include "os/convert_windows.h"

#include <string.h>

gp_driver_file_state gp_driver_file_examine(const char *path) {
    char start[4096];
    IMAGE_DOS_HEADER stub;
    IMAGE_NT_HEADERS header;
    IMAGE_SECTION_HEADER section;
    int64_t length = gp_file_read_start(path, start, sizeof start);
    if (length < (int64_t)sizeof stub)
        return GP_DRIVER_FILE_INVALID;
    memcpy(&stub, start, sizeof stub);
    if (stub.e_magic != IMAGE_DOS_SIGNATURE || stub.e_lfanew < 0 ||
        stub.e_lfanew > length - (int64_t)sizeof header)
        return GP_DRIVER_FILE_INVALID;
    memcpy(&header, start + stub.e_lfanew, sizeof header);
    if (header.Signature != IMAGE_NT_SIGNATURE)
        return GP_DRIVER_FILE_INVALID;
    /* The word size alone: on Arm, one DLL can serve two processors. */
    if (header.OptionalHeader.Magic != IMAGE_NT_OPTIONAL_HDR_MAGIC)
        return GP_DRIVER_FILE_FOREIGN;
    int64_t size = gp_file_inspect(path).size;
    size_t at = (size_t)stub.e_lfanew + offsetof(IMAGE_NT_HEADERS, OptionalHeader) +
                header.FileHeader.SizeOfOptionalHeader;
    for (size_t i = 0; i < header.FileHeader.NumberOfSections; i++, at += sizeof section) {
        if (at + sizeof section > (size_t)length)
            break;
        memcpy(&section, start + at, sizeof section);
        if ((int64_t)section.PointerToRawData + section.SizeOfRawData > size)
            return GP_DRIVER_FILE_TRUNCATED;
    }
    return GP_DRIVER_FILE_SOUND;
}

#endif

#ifndef _WIN32

#include "os/system.h"

#include <string.h>

/* Under a sysroot no loader can be asked, so it is taken to look in the system's folders. */
static gp_driver_files files_in_usual_folders(gp_context *context, const gp_settings *settings,
                                              const gp_driver *driver) {
    static const char *const folders[] = {"/usr/lib/x86_64-linux-gnu",
                                          "/usr/lib/aarch64-linux-gnu",
                                          "/usr/lib/powerpc64le-linux-gnu",
                                          "/usr/lib64",
                                          "/usr/lib",
                                          GP_WSL_FOLDER};
    const char *root = settings->sysroot, *name = driver->file_name;
    gp_driver_files files = {0};
    for (size_t i = 0; i < GP_COUNT(folders); i++)
        gp_driver_files_add(context, &files, gp_format(context, "%s%s/%s", root, folders[i], name),
                            *root != '\0');
    if (driver->search_last)
        driver->search_last(context, settings, &files);
    gp_driver_files_add(context, &files,
                        gp_format(context, "%s/run/opengl-driver/lib/%s", root, name), false);
    return files;
}

/* The loader would crash on a truncated file, and wait for ever on a FIFO. */
static bool any_is_hazard(const gp_driver_files *files) {
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].state == GP_DRIVER_FILE_TRUNCATED ||
            gp_file_inspect(files->items[i].path).type == GP_SPECIAL_FILE)
            return true;
    return false;
}

/* A child leaves the current directory before it loads; the caller's own process cannot. */
static bool loader_would_search_here(gp_context *context, const gp_settings *settings,
                                     const char *name) {
    const char *rest = gp_own_variable("LD_LIBRARY_PATH");
    while (rest && settings->isolation == GP_IN_THIS_PROCESS) {
        size_t length = strcspn(rest, ":;");
        const char *folder = length ? gp_copy(context, rest, length) : ".";
        if (!gp_path_is_absolute(folder) && gp_exists(gp_path_join(context, folder, name)))
            return true;
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return false;
}

static void append_files(gp_context *context, gp_driver_files *files, gp_driver_files more) {
    for (size_t i = 0; i < more.count; i++)
        GP_APPEND(context, files, more.items[i]);
}

gp_driver_files gp_driver_search_system(gp_context *context, const gp_settings *settings,
                                        const gp_driver *driver) {
    const char *name = driver->file_name;
    gp_driver_files files = {0}, listed = {0};
    if (settings->driver) {
        gp_driver_files_add(context, &files, settings->driver, true);
        return files;
    }
    /* These are walked here, since the loader would give up at a damaged file among them. */
    gp_strings folders = gp_search_path(context, "LD_LIBRARY_PATH");
    for (size_t i = 0; i < folders.count && !*settings->sysroot; i++)
        gp_driver_files_add(context, &listed, gp_path_join(context, folders.items[i], name), true);
    if (driver->search_first)
        driver->search_first(context, settings, listed.count ? &listed : &files);
    gp_driver_files usual = files_in_usual_folders(context, settings, driver);
    /* This saves the child, which takes longer than all the rest. A helper's loader may differ. */
    if (!*settings->sysroot && !files.count && !listed.count && !usual.count &&
        settings->isolation == GP_IN_OWN_COPY && gp_shared_object_is_absent(name))
        return files;
    if (!*settings->sysroot && !any_is_hazard(&listed) &&
        !loader_would_search_here(context, settings, name) &&
        (listed.count || !any_is_hazard(&usual)))
        GP_APPEND(context, &files, ((gp_driver_file){name, NULL, GP_DRIVER_FILE_SOUND, true}));
    append_files(context, &files, listed);
    append_files(context, &files, usual);
    return files;
}

#endif

#ifdef _WIN32

/* The driver's installer puts the library in the system directory. A copy that the loader's own
 * search would find first, beside the program or elsewhere, is someone else's. */
static const char *driver_folder(gp_context *context, const gp_settings *settings) {
    wchar_t wide[GP_PATH_SIZE];
    if (*settings->sysroot)
        return gp_path_join(context, settings->sysroot, "Windows/System32");
    return gp_narrow_path(context, wide, GetSystemDirectoryW(wide, GP_PATH_SIZE));
}

gp_driver_files gp_driver_search_system(gp_context *context, const gp_settings *settings,
                                        const gp_driver *driver) {
    gp_driver_files files = {0};
    const char *path = settings->driver, *folder = driver_folder(context, settings);
    if (!path && folder)
        path = gp_path_join(context, folder, driver->file_name);
    if (path)
        gp_driver_files_add(context, &files, path, true);
    return files;
}

#endif

static const char *const state_words[] = {"sound", "foreign", "invalid", "truncated"};

/* A record with its state and its path starts each file. */
static const char *files_as_records(gp_context *context, const gp_driver_files *files) {
    gp_text records = gp_text_new(context);
    for (size_t i = 0; i < files->count; i++) {
        const gp_driver_file *file = &files->items[i];
        gp_record_write(&records, state_words[file->state], file->path);
        if (file->real_path)
            gp_record_write(&records, "real-path", file->real_path);
        if (file->on_loader_path)
            gp_text_add(&records, "on-loader-path\n");
    }
    return records.length ? gp_copy(context, records.data, records.length - 1) : NULL;
}

static gp_driver_files files_in_records(gp_context *context, const char *records) {
    gp_driver_files files = {0};
    records = gp_format(context, "%s\n", gp_or(records, ""));
    for (gp_record record; gp_record_read(context, &records, &record);) {
        for (unsigned state = 0; state < GP_COUNT(state_words); state++)
            if (gp_equal(record.key, state_words[state]))
                GP_APPEND(
                    context, &files,
                    ((gp_driver_file){record.value, NULL, (gp_driver_file_state)state, false}));
        if (files.count && gp_equal(record.key, "real-path"))
            files.items[files.count - 1].real_path = record.value;
        if (files.count && gp_equal(record.key, "on-loader-path"))
            files.items[files.count - 1].on_loader_path = true;
    }
    return files;
}

gp_driver_files gp_driver_find(gp_context *context, const gp_settings *settings,
                               const gp_driver *driver) {
    gp_capture *capture = settings->capture;
    if (gp_is_replayed(capture))
        return files_in_records(context, gp_captured(capture, GP_CAPTURED_LIBRARIES, driver->name));
    gp_settings unrecorded = gp_without_recording(settings);
    gp_driver_files files = gp_driver_search_system(context, &unrecorded, driver);
    if (capture)
        gp_capture_keep(context, capture, GP_CAPTURED_LIBRARIES, driver->name,
                        files_as_records(context, &files));
    return files;
}
