/* Whether a DLL can be loaded, judged without loading it. */
#include "sources/driver.h"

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
