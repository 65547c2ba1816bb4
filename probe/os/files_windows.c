#include "os/files.h"

#ifdef _WIN32

#include "os/convert_windows.h"
#include "os/system.h"

#include <errno.h>
#include <string.h>

#define TICKS_FROM_1601_TO_1970 INT64_C(116444736000000000)
/* A virus scanner or an indexer holds a new file for a moment, and it cannot be replaced then. */
#define REPLACE_PATIENCE_MS 2000

/* Never in the way of another process that replaces the file. Returns NULL and sets errno. */
static HANDLE open_path(const char *path, DWORD access, DWORD disposition) {
    wchar_t wide[GP_PATH_SIZE];
    HANDLE file = CreateFileW(gp_wide_path(path, wide), access,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return gp_win32_succeeded(file != INVALID_HANDLE_VALUE) ? file : NULL;
}

static int64_t from_halves(DWORD high, DWORD low) {
    return (int64_t)((uint64_t)high << 32 | low);
}

static gp_file_info inspect_open_file(HANDLE file) {
    gp_file_info info = {.type = GP_SPECIAL_FILE};
    BY_HANDLE_FILE_INFORMATION status;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &status))
        return info;
    info.type = status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? GP_FOLDER : GP_REGULAR_FILE;
    info.size = from_halves(status.nFileSizeHigh, status.nFileSizeLow);
    int64_t ticks =
        from_halves(status.ftLastWriteTime.dwHighDateTime, status.ftLastWriteTime.dwLowDateTime);
    info.changed_ns = (int64_t)((uint64_t)(ticks - TICKS_FROM_1601_TO_1970) * 100);
    info.inode = from_halves(status.nFileIndexHigh, status.nFileIndexLow);
    info.permissions = status.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666;
    return info;
}

gp_file_info gp_file_inspect(const char *path) {
    gp_file_info info = {0};
    HANDLE file = open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (file) {
        info = inspect_open_file(file);
        CloseHandle(file);
    }
    return info;
}

/* Not a batch file: cmd.exe would read its arguments as commands. */
bool gp_file_is_program(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && (!_stricmp(extension, ".exe") || !_stricmp(extension, ".com")) &&
           gp_file_inspect(path).type == GP_REGULAR_FILE;
}

bool gp_file_is_open_to_us(const char *path) {
    return (gp_file_inspect(path).permissions & 06) == 06;
}

int64_t gp_file_read_start(const char *path, char *buffer, size_t size) {
    buffer[0] = '\0';
    HANDLE file = open_path(path, GENERIC_READ, OPEN_EXISTING);
    if (!file)
        return -1;
    int error = inspect_open_file(file).type == GP_REGULAR_FILE ? 0 : EINVAL;
    size_t length = 0;
    for (DWORD count = 1; !error && count && length < size - 1; length += count) {
        size_t wanted = size - 1 - length;
        if (!gp_win32_succeeded(ReadFile(file, buffer + length,
                                         wanted < MAXLONG ? (DWORD)wanted : MAXLONG, &count, NULL)))
            error = errno;
    }
    CloseHandle(file);
    buffer[length] = '\0';
    errno = error;
    return error ? -1 : (int64_t)length;
}

typedef struct {
    HANDLE search;
    WIN32_FIND_DATAW entry;
    gp_strings names;
} folder_listing;

static void read_folder_names(gp_context *context, void *data) {
    folder_listing *listing = data;
    do {
        const char *name = gp_narrow(context, listing->entry.cFileName);
        if (!gp_equal(name, ".") && !gp_equal(name, ".."))
            gp_strings_add(context, &listing->names, name);
    } while (FindNextFileW(listing->search, &listing->entry));
}

gp_strings gp_folder_list(gp_context *context, const char *path) {
    wchar_t pattern[GP_PATH_SIZE];
    folder_listing listing = {0};
    listing.search =
        FindFirstFileW(gp_wide_path(gp_path_join(context, path, "*"), pattern), &listing.entry);
    if (listing.search == INVALID_HANDLE_VALUE)
        return listing.names;
    bool complete = gp_attempt(context, read_folder_names, &listing);
    FindClose(listing.search);
    if (!complete)
        gp_fail_again(context);
    return listing.names;
}

/* Gives the link's final target, which is all that Windows offers without parsing its data. */
char *gp_link_read(gp_context *context, const char *path) {
    wchar_t wide[GP_PATH_SIZE];
    DWORD attributes = GetFileAttributesW(gp_wide_path(path, wide));
    bool link = attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT;
    return link ? gp_path_resolve(context, path) : NULL;
}

static char *full_path(gp_context *context, const char *path) {
    wchar_t wide[GP_PATH_SIZE];
    gp_wide_path(path, wide);
    return gp_narrow_path(context, wide, (DWORD)wcslen(wide));
}

char *gp_path_resolve(gp_context *context, const char *path) {
    wchar_t wide[GP_PATH_SIZE];
    HANDLE file = open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file)
        return NULL;
    DWORD length = GetFinalPathNameByHandleW(file, wide, GP_PATH_SIZE, VOLUME_NAME_DOS);
    CloseHandle(file);
    char *resolved = gp_narrow_path(context, wide, length);
    return resolved ? resolved : full_path(context, path); /* Some RAM disks have no such name. */
}

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

/* "/bin" and "C:bin" are not: they depend on the current drive or its directory. */
bool gp_path_is_absolute(const char *path) {
    if (is_separator(path[0]))
        return is_separator(path[1]);
    return path[0] && path[1] == ':' && is_separator(path[2]);
}

const char *gp_path_absolute(gp_context *context, const char *path) {
    return gp_or(full_path(context, path), path);
}

bool gp_folder_create(const char *path) {
    wchar_t wide[GP_PATH_SIZE];
    return gp_win32_succeeded(CreateDirectoryW(gp_wide_path(path, wide), NULL));
}

bool gp_file_create(const char *path, const char *bytes, size_t length, const gp_file_info *model) {
    (void)model; /* A new file gets the access rights of its folder. */
    HANDLE file = open_path(path, GENERIC_WRITE, CREATE_NEW);
    if (!file)
        return false;
    int error = gp_channel_write((gp_channel)file, bytes, length) ? 0 : errno;
    CloseHandle(file);
    if (error)
        gp_file_remove(path);
    errno = error;
    return !error;
}

/* The new file has its folder's access rules, as any file made there. */
bool gp_file_replace(const char *from, const char *to) {
    wchar_t wide_from[GP_PATH_SIZE], wide_to[GP_PATH_SIZE];
    int64_t deadline = gp_clock_ms() + REPLACE_PATIENCE_MS;
    gp_wide_path(from, wide_from);
    gp_wide_path(to, wide_to);
    while (!gp_win32_succeeded(MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING))) {
        if (errno != EACCES || gp_clock_ms() >= deadline)
            return false;
        Sleep(20);
    }
    return true;
}

bool gp_file_remove(const char *path) {
    wchar_t wide[GP_PATH_SIZE];
    gp_wide_path(path, wide);
    return gp_win32_succeeded(gp_file_inspect(path).type == GP_FOLDER ? RemoveDirectoryW(wide)
                                                                      : DeleteFileW(wide));
}

/* It has its parent's access rules, and the temporary folder is the user's own. */
char *gp_folder_create_temporary(gp_context *context, const char *parent_or_null) {
    wchar_t wide[GP_PATH_SIZE];
    const char *parent = parent_or_null;
    if (!parent)
        parent = gp_or(gp_narrow_path(context, wide, GetTempPathW(GP_PATH_SIZE, wide)), ".");
    for (unsigned attempt = 0;; attempt++) {
        char *folder =
            gp_path_join(context, parent,
                         gp_format(context, "gpuprobe-%" PRId64 "-%u", gp_process_id(), attempt));
        if (gp_folder_create(folder))
            return folder;
        if (errno != EEXIST)
            return NULL;
    }
}

#endif
