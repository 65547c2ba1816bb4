/* A stand-in for libcuda.so.1. The only kernel that it can run is the one of --launch.
 *
 * <this file>.conf holds one "key value" on each line:
 *   cuda 13000                      the driver's version
 *   error 803                       what cuInit returns; 34 makes every call return it, as a stub
 *   delay_ms 146                    how long cuInit takes
 *   bad_attribute 36                an attribute that fails
 *   reversed 1                      CUDA's order is the reverse of CUDA_DEVICE_ORDER=PCI_BUS_ID's
 *   fault CALL:ACTION[:DEVICE]      CALL is an entry point, "load" or "unload"; ACTION is hang,
 *                                   crash, abort, exit, noise, daemon, twin, overflow or a code;
 *                                   with cuLaunchKernel:idle it succeeds and computes nothing
 *   gpu ADDRESS CC SMS THREADS BYTES KHZ MEMORY_KHZ INTEGRATED COMPUTE_MODE NAME
 * In a name, \ooo is a byte. Costly calls are appended to <this file>.log with the process id.
 * The last module that was loaded is kept in <this file>.ptx. */
#include "simulated_system.h"

#ifndef OLD_DRIVER
#include "simulated_ptx.h"
#endif

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_GPUS = 1024, MAX_FAULTS = 8 };
enum { INVALID_VALUE = 1, NOT_INITIALIZED = 3, STUB = 34, NO_DEVICE = 100, INVALID_DEVICE = 101 };
enum { OUT_OF_MEMORY = 2, INVALID_CONTEXT = 201, NOT_FOUND = 500, LAUNCH_FAILED = 719 };

typedef struct {
    char address[32], name[256];
    int major, minor, sms, threads, khz, memory_khz, integrated, compute_mode;
    unsigned long long bytes;
} simulated_gpu;

static struct {
    char path[4096];
    int version, init_error, delay_ms, bad_attribute, reversed;
    simulated_gpu gpus[MAX_GPUS];
    int gpu_count, visible[MAX_GPUS], visible_count;
    struct {
        char call[64], action[32];
        int device;
    } faults[MAX_FAULTS];
    int fault_count;
    long initialised_in;
    simulated_gpu *context;
    int context_handle;
    char module[4096], memory[4096];
    size_t allocated;
} driver = {.version = 13000};

static FILE *open_companion(const char *extension, const char *mode) {
    char path[sizeof driver.path + 8];
    snprintf(path, sizeof path, "%s%s", driver.path, extension);
    return fopen(path, mode);
}

static void log_call(const char *call) {
    FILE *log = open_companion(".log", "a");
    if (!log)
        return;
    fprintf(log, "%s %ld\n", call, own_process_id());
    fclose(log);
}

static const char *fault_in(const char *call, int device) {
    for (int i = 0; i < driver.fault_count; i++)
        if (!strcmp(driver.faults[i].call, call) &&
            (driver.faults[i].device < 0 || driver.faults[i].device == device))
            return driver.faults[i].action;
    return "";
}

/* Acts out the call's fault, if it has one. Returns an error code, or 0 to go on. */
static int misbehave(const char *call, int device) {
    const char *action = fault_in(call, device);
    if (!strcmp(action, "noise")) {
        puts("shim: ready\nfinished \ngoodbye\n{\"status\": \"no-gpu\"}");
        fputs("shim: a warning\n", stderr);
        fflush(NULL);
    } else if (!strcmp(action, "abort")) {
        abort();
    } else if (!strcmp(action, "exit")) {
        exit(0);
    } else if (act_out_process_fault(action)) {
        log_call(action);
        linger();
    }
    return driver.init_error == STUB ? STUB : atoi(action);
}

static void read_gpu(const char *text) {
    simulated_gpu *gpu = &driver.gpus[driver.gpu_count++];
    int name_at = 0;
    sscanf(text, "%31s %d.%d %d %d %llu %d %d %d %d %n", gpu->address, &gpu->major, &gpu->minor,
           &gpu->sms, &gpu->threads, &gpu->bytes, &gpu->khz, &gpu->memory_khz, &gpu->integrated,
           &gpu->compute_mode, &name_at);
    text += name_at;
    for (size_t length = 0; *text && *text != '\n' && length < sizeof gpu->name - 1; length++) {
        unsigned byte = (unsigned char)*text;
        text += sscanf(text, "\\%3o", &byte) == 1 ? 4 : 1;
        gpu->name[length] = (char)byte;
    }
}

static void read_fault(const char *text) {
    driver.faults[driver.fault_count].device = -1;
    sscanf(text, "%63[^:]:%31[^:\n]:%d", driver.faults[driver.fault_count].call,
           driver.faults[driver.fault_count].action, &driver.faults[driver.fault_count].device);
    driver.fault_count++;
}

__attribute__((constructor)) static void on_load(void) {
    char line[2048];
    find_own_file(driver.path, sizeof driver.path);
    FILE *description = open_companion(".conf", "r");
    while (description && fgets(line, sizeof line, description)) {
        sscanf(line, "cuda %d", &driver.version);
        sscanf(line, "error %d", &driver.init_error);
        sscanf(line, "reversed %d", &driver.reversed);
        sscanf(line, "delay_ms %d", &driver.delay_ms);
        sscanf(line, "bad_attribute %d", &driver.bad_attribute);
        if (!strncmp(line, "gpu ", 4) && driver.gpu_count < MAX_GPUS)
            read_gpu(line + 4);
        if (!strncmp(line, "fault ", 6) && driver.fault_count < MAX_FAULTS)
            read_fault(line + 6);
    }
    if (description)
        fclose(description);
    log_call("load");
    misbehave("load", -1);
}

__attribute__((destructor)) static void on_unload(void) {
    misbehave("unload", -1);
}

static int gpu_in_order(int position) {
    const char *order = getenv("CUDA_DEVICE_ORDER");
    int by_bus = order && !strcmp(order, "PCI_BUS_ID");
    return driver.reversed && !by_bus ? driver.gpu_count - 1 - position : position;
}

/* An index counts whole GPUs, and of one with several MIG instances it names the first. */
static int gpu_at_index(unsigned index) {
    for (int i = 0; i < driver.gpu_count; i++) {
        const char *address = driver.gpus[gpu_in_order(i)].address;
        if ((!i || strcmp(address, driver.gpus[gpu_in_order(i - 1)].address) != 0) && !index--)
            return gpu_in_order(i);
    }
    return -1;
}

/* A GPU's UUID is its number, then zeros: GPU-00000002-0000-…. MIG-00000002 names it too, and is
 * the only way to name an instance. */
static int gpu_named(const char *entry) {
    unsigned number = 0;
    if (*entry >= '0' && *entry <= '9' && sscanf(entry, "%u", &number) == 1)
        return gpu_at_index(number);
    if ((sscanf(entry, "GPU-%8x", &number) != 1 && sscanf(entry, "MIG-%8x", &number) != 1) ||
        number >= (unsigned)driver.gpu_count)
        return -1;
    return *entry == 'G' && strstr(driver.gpus[number].name, " MIG ") ? -1 : (int)number;
}

static int choose_visible_gpus(void) {
    const char *entry = getenv("CUDA_VISIBLE_DEVICES");
    driver.visible_count = entry ? 0 : driver.gpu_count;
    for (int i = 0; i < driver.visible_count; i++)
        driver.visible[i] = gpu_in_order(i);
    for (; entry && gpu_named(entry) >= 0;
         entry = strchr(entry, ',') ? strchr(entry, ',') + 1 : NULL) {
        for (int i = 0; i < driver.visible_count; i++)
            if (driver.visible[i] == gpu_named(entry))
                return INVALID_DEVICE;
        driver.visible[driver.visible_count++] = gpu_named(entry);
    }
    return driver.visible_count ? 0 : NO_DEVICE;
}

EXPORT int cuInit(unsigned flags) {
    log_call("cuInit");
    if (driver.initialised_in) /* As the real one, it does not work in a fork of its process. */
        return driver.initialised_in == own_process_id() ? 0 : NOT_INITIALIZED;
    sleep_ms(driver.delay_ms);
    int error = flags ? INVALID_VALUE : misbehave("cuInit", -1);
    if (!error)
        error = driver.init_error ? driver.init_error : choose_visible_gpus();
    if (!error)
        driver.initialised_in = own_process_id();
    return error;
}

/* Handles differ from indices, so that a caller who mixes them up is caught. */
enum { FIRST_HANDLE = 5000 };

static int find_gpu(const char *call, int handle, simulated_gpu **gpu) {
    int index = handle - FIRST_HANDLE;
    if (!driver.initialised_in)
        return NOT_INITIALIZED;
    if (index < 0 || index >= driver.visible_count)
        return INVALID_DEVICE;
    *gpu = &driver.gpus[driver.visible[index]];
    return misbehave(call, index);
}

EXPORT int cuDriverGetVersion(int *version) {
    int error = misbehave(__func__, -1);
    if (!error)
        *version = driver.version;
    return error;
}

EXPORT int cuDeviceGetCount(int *count) {
    *count = driver.visible_count;
    return driver.initialised_in ? misbehave(__func__, -1) : NOT_INITIALIZED;
}

EXPORT int cuDeviceGet(int *handle, int index) {
    simulated_gpu *gpu = NULL;
    *handle = FIRST_HANDLE + index;
    return find_gpu(__func__, *handle, &gpu);
}

EXPORT int cuDeviceGetName(char *name, int size, int handle) {
    simulated_gpu *gpu = NULL;
    int error = find_gpu(__func__, handle, &gpu);
    if (!error)
        snprintf(name, (size_t)size, "%s", gpu->name);
    if (!strcmp(fault_in(__func__, handle - FIRST_HANDLE), "overflow"))
        memset(name, 'X', (size_t)size);
    return error;
}

EXPORT int cuDeviceGetAttribute(int *value, int attribute, int handle) {
    simulated_gpu *gpu = NULL;
    unsigned domain = 0, bus = 0, slot = 0;
    int error = find_gpu(__func__, handle, &gpu);
    if (error)
        return error;
    sscanf(gpu->address, "%x:%x:%x", &domain, &bus, &slot);
    const int known[][2] = {{13, gpu->khz},          {16, gpu->sms},     {18, gpu->integrated},
                            {20, gpu->compute_mode}, {33, (int)bus},     {34, (int)slot},
                            {36, gpu->memory_khz},   {39, gpu->threads}, {50, (int)domain},
                            {75, gpu->major},        {76, gpu->minor}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i][0] == attribute && attribute != driver.bad_attribute) {
            *value = known[i][1];
            return 0;
        }
    }
    return INVALID_VALUE;
}

EXPORT int cuDeviceTotalMem_v2(size_t *bytes, int handle) {
    simulated_gpu *gpu = NULL;
    int error = find_gpu(__func__, handle, &gpu);
    if (!error)
        *bytes = (size_t)gpu->bytes;
    return error;
}

#ifndef OLD_DRIVER /* An old driver has only the entry points above. */

EXPORT int cuDeviceGetPCIBusId(char *address, int size, int handle) {
    simulated_gpu *gpu = NULL;
    int error = find_gpu(__func__, handle, &gpu);
    if (!error)
        snprintf(address, (size_t)size, "%s", gpu->address);
    return error;
}

EXPORT int cuDeviceGetUuid_v2(unsigned char *uuid, int handle) {
    simulated_gpu *gpu = NULL;
    int error = find_gpu(__func__, handle, &gpu);
    if (error)
        return error;
    memset(uuid, 0, 16);
    uuid[2] = (unsigned char)((gpu - driver.gpus) / 256);
    uuid[3] = (unsigned char)((gpu - driver.gpus) % 256);
    return 0;
}

EXPORT int cuCtxCreate_v2(void **context, unsigned flags, int handle) {
    simulated_gpu *gpu = NULL;
    log_call("context");
    int error = flags || driver.context ? INVALID_VALUE : find_gpu(__func__, handle, &gpu);
    if (!error) {
        *context = driver.context = gpu;
        driver.context_handle = handle;
    }
    return error;
}

static int use_context(const char *call) {
    return driver.context ? find_gpu(call, driver.context_handle, &driver.context)
                          : INVALID_CONTEXT;
}

EXPORT int cuCtxDestroy_v2(void *context) {
    int error = context == driver.context ? use_context(__func__) : INVALID_VALUE;
    driver.context = NULL;
    driver.allocated = 0;
    return error;
}

EXPORT int cuModuleLoadData(void **module, const void *text) {
    FILE *copy = open_companion(".ptx", "w");
    if (copy) {
        fputs(text, copy);
        fclose(copy);
    }
    if (!getenv("CUDA_CACHE_DISABLE"))
        log_call("cached");
    snprintf(driver.module, sizeof driver.module, "%s", (const char *)text);
    *module = driver.module;
    return use_context(__func__);
}

EXPORT int cuModuleGetFunction(void **function, void *module, const char *name) {
    char entry[128];
    snprintf(entry, sizeof entry, ".entry %s(", name);
    *function = strstr(module, entry);
    return *function ? use_context(__func__) : NOT_FOUND;
}

EXPORT int cuMemAlloc_v2(void **memory, size_t size) {
    if (driver.allocated || size > sizeof driver.memory)
        return OUT_OF_MEMORY;
    *memory = driver.memory;
    driver.allocated = size;
    return use_context(__func__);
}

static int copy_memory(const char *call, const void *on_gpu, void *to, const void *from,
                       size_t size) {
    int error =
        on_gpu == driver.memory && size <= driver.allocated ? use_context(call) : INVALID_VALUE;
    if (!error)
        memcpy(to, from, size);
    return error;
}

EXPORT int cuMemcpyHtoD_v2(void *to, const void *from, size_t size) {
    return copy_memory(__func__, to, to, from, size);
}

EXPORT int cuMemcpyDtoH_v2(void *to, const void *from, size_t size) {
    return copy_memory(__func__, from, to, from, size);
}

EXPORT int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned threads, unsigned block_y, unsigned block_z, unsigned shared,
                          void *stream, void **arguments, void **extra) {
    log_call("launch");
    if (grid_x * grid_y * grid_z * block_y * block_z != 1 || shared || stream || extra ||
        *(void **)arguments[0] != driver.memory)
        return INVALID_VALUE;
    int error = use_context(__func__);
    if (!strcmp(fault_in(__func__, driver.context_handle - FIRST_HANDLE), "idle"))
        return error;
    for (unsigned thread = 0; thread < threads && !error; thread++)
        if (!ptx_run_thread(function, driver.memory, driver.allocated, thread))
            error = LAUNCH_FAILED;
    return error;
}

EXPORT int cuStreamSynchronize(void *stream) {
    return stream ? INVALID_VALUE : use_context(__func__);
}

EXPORT int cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes) {
    if (!driver.context)
        return INVALID_VALUE;
    *total_bytes = (size_t)driver.context->bytes;
    *free_bytes = *total_bytes / 4 * 3;
    return 0;
}

/* It knows one name that GpuProbe's table lacks, and none of the others. */
EXPORT int cuGetErrorName(int code, const char **name) {
    if (driver.init_error == STUB || code != 4242)
        return driver.init_error == STUB ? STUB : INVALID_VALUE;
    *name = "CUDA_ERROR_FROM_THE_FUTURE";
    return 0;
}

#endif
