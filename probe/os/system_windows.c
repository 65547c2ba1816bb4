#include "os/system.h"

#ifdef _WIN32

#include "os/convert_windows.h"

#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

bool gp_is_privileged(void) {
    return false; /* Windows has no set-user-ID. */
}

const char *gp_own_variable(const char *name) {
    const char *value = gp_variable(name);
    return value && *value ? value : NULL;
}

/* getenv's text is in the ANSI code page. Values are converted instead, and each different one is
 * kept for good, since callers hold on to them. */
static struct {
    SRWLOCK lock;
    gp_context context;
    gp_strings values;
} kept_variables; /* A zeroed lock is an open one. */

typedef struct {
    const char *name, *value;
    gp_context scratch;
} variable_lookup;

static void keep_value(gp_context *context, void *data) {
    variable_lookup *lookup = data;
    gp_strings *values = &kept_variables.values;
    size_t at = 0;
    while (at < values->count && !gp_equal(values->items[at], lookup->value))
        at++;
    if (at == values->count)
        gp_strings_add(context, values, gp_format(context, "%s", lookup->value));
    lookup->value = values->items[at];
}

static void read_value(gp_context *context, void *data) {
    enum { VALUE_SIZE = 32768 }; /* The most that SetEnvironmentVariable takes. */
    variable_lookup *lookup = data;
    const wchar_t *name = gp_wide(context, lookup->name);
    wchar_t *value = gp_allocate(context, VALUE_SIZE, sizeof *value);
    SetLastError(ERROR_SUCCESS);
    DWORD length = GetEnvironmentVariableW(name, value, VALUE_SIZE);
    if (length ? length < VALUE_SIZE : GetLastError() != ERROR_ENVVAR_NOT_FOUND)
        lookup->value = gp_narrow(context, value);
}

const char *gp_variable(const char *name) {
    variable_lookup lookup = {.name = name};
    bool found = gp_attempt(&lookup.scratch, read_value, &lookup) && lookup.value;
    AcquireSRWLockExclusive(&kept_variables.lock);
    found = found && gp_attempt(&kept_variables.context, keep_value, &lookup);
    ReleaseSRWLockExclusive(&kept_variables.lock);
    gp_release(&lookup.scratch);
    return found ? lookup.value : NULL;
}

void gp_variable_set(gp_context *context, const char *name, const char *value) {
    if (!SetEnvironmentVariableW(gp_wide(context, name), value ? gp_wide(context, value) : NULL))
        gp_fail(context, "cannot set %s: %s", name, gp_win32_error_text(context, GetLastError()));
}

typedef struct {
    wchar_t *block;
    gp_strings all;
} variable_listing;

static void read_variables(gp_context *context, void *data) {
    variable_listing *listing = data;
    for (const wchar_t *at = listing->block; *at; at += wcslen(at) + 1)
        gp_strings_add(context, &listing->all, gp_narrow(context, at));
}

gp_strings gp_variables(gp_context *context) {
    variable_listing listing = {.block = GetEnvironmentStringsW()};
    if (!listing.block)
        gp_fail(context, "out of memory");
    bool complete = gp_attempt(context, read_variables, &listing);
    FreeEnvironmentStringsW(listing.block);
    if (!complete)
        gp_fail_again(context);
    return listing.all;
}

int64_t gp_process_id(void) {
    return GetCurrentProcessId();
}

int64_t gp_clock_ms(void) {
    return (int64_t)GetTickCount64();
}

/* time() counts whole seconds, which would make the files of a moment ago look new. */
int64_t gp_file_clock_ns(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    uint64_t ticks = (uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime;
    return (int64_t)((ticks - UINT64_C(116444736000000000)) * 100); /* From 1601 to 1970. */
}

const char *gp_kernel_name(gp_context *context) {
    return gp_format(context, "Windows %s", gp_or(gp_variable("PROCESSOR_ARCHITECTURE"), "NT"));
}

bool gp_stderr_is_terminal(void) {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

/* A channel is a handle, so no C runtime turns its newlines into CR LF. */
gp_channel gp_channel_take_stdout(void) {
    HANDLE self = GetCurrentProcess(), channel = NULL, errors = GetStdHandle(STD_ERROR_HANDLE);
    DuplicateHandle(self, GetStdHandle(STD_OUTPUT_HANDLE), self, &channel, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    if (errors && errors != INVALID_HANDLE_VALUE)
        (void)_dup2(2, 1);
    SetStdHandle(STD_OUTPUT_HANDLE, errors); /* For a library with a C runtime of its own. */
    return (gp_channel)channel;
}

bool gp_channel_write(gp_channel channel, const char *bytes, size_t length) {
    enum { MOST_AT_ONCE = 16384 }; /* A console refuses a large write. */
    for (size_t done = 0; done < length;) {
        DWORD count = length - done < MOST_AT_ONCE ? (DWORD)(length - done) : MOST_AT_ONCE;
        if (!gp_win32_succeeded(WriteFile((HANDLE)channel, bytes + done, count, &count, NULL)))
            return false;
        done += count;
    }
    return true;
}

/* What the library itself needs comes from its own folder or the system's, and from no other. */
void *gp_shared_object_open(gp_context *context, const char *path, const char **problem) {
    wchar_t wide[GP_PATH_SIZE];
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE library =
        LoadLibraryExW(gp_wide_path(path, wide), NULL,
                       LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
    DWORD error = GetLastError();
    SetThreadErrorMode(mode, NULL);
    if (!library)
        *problem = gp_format(context, "%s: %s", path, gp_win32_error_text(context, error));
    return library;
}

gp_function gp_shared_object_function(void *library, const char *name) {
    return (gp_function)GetProcAddress(library, name);
}

const char *gp_shared_object_file(gp_context *context, void *library) {
    wchar_t wide[GP_PATH_SIZE];
    return gp_narrow_path(context, wide, GetModuleFileNameW(library, wide, GP_PATH_SIZE));
}

const char *gp_file_holding(gp_context *context, gp_function function) {
    HMODULE module = NULL;
    DWORD how =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    if (!GetModuleHandleExW(how, (const wchar_t *)(uintptr_t)function, &module))
        return NULL;
    return gp_shared_object_file(context, module);
}

#endif
