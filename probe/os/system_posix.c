#include "os/system.h"

#ifndef _WIN32

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#if defined(__linux__) || defined(__FreeBSD__)
#include <link.h>
#endif
#ifdef __linux__
#include <sys/auxv.h>
#else
extern char **environ;
#endif

bool gp_is_privileged(void) {
#ifdef __linux__
    return getauxval(AT_SECURE) != 0;
#else
    return issetugid() != 0;
#endif
}

const char *gp_own_variable(const char *name) {
    const char *value = gp_is_privileged() ? NULL : getenv(name);
    return value && *value ? value : NULL;
}

const char *gp_variable(const char *name) {
    return getenv(name);
}

void gp_variable_set(gp_context *context, const char *name, const char *value) {
    if ((value ? setenv(name, value, 1) : unsetenv(name)) != 0)
        gp_fail(context, "cannot set %s: %s", name, strerror(errno));
}

gp_strings gp_variables(gp_context *context) {
    gp_strings all = {0};
    for (char **variable = environ; variable && *variable; variable++)
        gp_strings_add(context, &all, *variable);
    return all;
}

int64_t gp_process_id(void) {
    return getpid();
}

int64_t gp_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t gp_file_clock_ns(void) {
    struct timespec now;
#ifdef CLOCK_REALTIME_COARSE /* Linux stamps files with this clock, which lags the exact one. */
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
#else
    clock_gettime(CLOCK_REALTIME, &now);
#endif
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

const char *gp_kernel_name(gp_context *context) {
    struct utsname names;
    if (uname(&names) < 0)
        return "an unknown kernel";
    return gp_format(context, "%s %s %s", names.sysname, names.release, names.machine);
}

bool gp_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

gp_channel gp_channel_take_stdout(void) {
    int channel = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return channel;
}

bool gp_channel_write(gp_channel channel, const char *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t count = write((int)channel, bytes + done, length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

void *gp_shared_object_open(gp_context *context, const char *path, const char **problem) {
#ifdef __APPLE__
    if (!strchr(path, '/')) { /* dyld would look in the current directory. */
        *problem = "macOS has no such driver";
        return NULL;
    }
#endif
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        *problem = gp_format(context, "%s", gp_or(dlerror(), "it cannot be loaded"));
    return library;
}

/* glibc searches even with RTLD_NOLOAD. A loader that does not gives another error, or none. */
bool gp_shared_object_is_absent(const char *name) {
    return !dlopen(name, RTLD_LAZY | RTLD_NOLOAD) &&
           gp_contains(dlerror(), "cannot open shared object file: No such file");
}

/* ISO C has no cast between data and function pointers; POSIX gives both one layout. */
typedef union {
    void *data;
    gp_function function;
} code_address;

gp_function gp_shared_object_function(void *library, const char *name) {
    code_address address = {.data = dlsym(library, name)};
    return address.function;
}

const char *gp_shared_object_file(gp_context *context, void *library) {
#if defined(__linux__) || defined(__FreeBSD__)
    struct link_map *map = NULL;
    if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0)
        return gp_format(context, "%s", map->l_name);
#endif
    (void)context;
    (void)library;
    return NULL;
}

const char *gp_file_holding(gp_context *context, gp_function function) {
    code_address address = {.function = function};
    Dl_info info;
    if (!dladdr(address.data, &info) || !info.dli_fname || !strchr(info.dli_fname, '/'))
        return NULL;
    return gp_format(context, "%s", info.dli_fname);
}

#endif
