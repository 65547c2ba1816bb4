/* The conversation with the driver. It creates no context unless the session asks for more. */
#include "backends/cuda/detect/detect.h"

/* The entry points of a CUDA driver that has loaded. One that it lacks is NULL. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration. */
#define GP_CUDA_ENTRY_POINT(name, required, parameters) int(GP_CUDA_CALL * name) parameters;

typedef struct {
    gp_driver_session *session;
    GP_CUDA_FUNCTIONS(GP_CUDA_ENTRY_POINT)
} gp_cuda_calls;

/* Records the driver's own name for an error under the key, if it has one. */
static void say_error_name(const gp_cuda_calls *cuda, const char *key, int code) {
    const char *name = NULL;
    gp_driver_step(cuda->session, "cuGetErrorName");
    if (cuda->cuGetErrorName && cuda->cuGetErrorName(code, &name) == GP_CUDA_SUCCESS && name)
        gp_driver_say(cuda->session, key, name);
}

/* The test kernel of --launch, and the calls that run it. rules_launch.c judges the outcome. */

enum { TEST_THREADS = 32 };

#if UINTPTR_MAX > UINT32_MAX
#define PTX_BITS "64"
#else
#define PTX_BITS "32"
#endif

/* numbers[thread] = numbers[thread] * numbers[thread] + thread. A driver compiles PTX of an old
 * version and target for any newer GPU. */
static const char test_kernel[] = ".version 3.2\n"
                                  ".target sm_30\n"
                                  ".address_size " PTX_BITS "\n"
                                  ".visible .entry gpuprobe_test(.param .u" PTX_BITS " numbers)\n"
                                  "{\n"
                                  ".reg .u32 %thread, %number;\n"
                                  ".reg .u" PTX_BITS " %address, %index;\n"
                                  "ld.param.u" PTX_BITS " %address, [numbers];\n"
                                  "cvta.to.global.u" PTX_BITS " %address, %address;\n"
                                  "mov.u32 %thread, %tid.x;\n"
                                  "cvt.u" PTX_BITS ".u32 %index, %thread;\n"
                                  "mad.lo.u" PTX_BITS " %address, %index, 4, %address;\n"
                                  "ld.global.u32 %number, [%address];\n"
                                  "mad.lo.u32 %number, %number, %number, %thread;\n"
                                  "st.global.u32 [%address], %number;\n"
                                  "ret;\n"
                                  "}\n";

static uint32_t test_input(uint32_t thread) {
    return 1000 + thread;
}

static bool begin_launch_call(const gp_cuda_calls *cuda, const char *call, bool exists) {
    if (exists)
        gp_driver_step(cuda->session, call);
    else
        gp_driver_say(cuda->session, "launch-lacks", call);
    return exists;
}

static bool end_launch_call(const gp_cuda_calls *cuda, const char *call, int code) {
    if (code == GP_CUDA_SUCCESS)
        return true;
    gp_driver_say(cuda->session, "launch-failed", call);
    gp_driver_say_number(cuda->session, "launch-error", code);
    say_error_name(cuda, "launch-error-name", code);
    return false;
}

/* Whether the function exists and succeeds. Records name it without its suffix, as sources do. */
#define LAUNCH_CALL(call, suffix, ...)                                                             \
    (begin_launch_call(cuda, #call, cuda->call##suffix != NULL) &&                                 \
     end_launch_call(cuda, #call, cuda->call##suffix(__VA_ARGS__)))

/* What it allocates goes with the context. */
static void run_test_kernel(const gp_cuda_calls *cuda) {
    uint32_t numbers[TEST_THREADS];
    void *module = NULL, *kernel = NULL;
    gp_cuda_pointer memory = 0;
    void *arguments[] = {&memory};
    for (uint32_t i = 0; i < TEST_THREADS; i++)
        numbers[i] = test_input(i);
    if (!LAUNCH_CALL(cuModuleLoadData, , &module, test_kernel) ||
        !LAUNCH_CALL(cuModuleGetFunction, , &kernel, module, "gpuprobe_test") ||
        !LAUNCH_CALL(cuMemAlloc, _v2, &memory, sizeof numbers) ||
        !LAUNCH_CALL(cuMemcpyHtoD, _v2, memory, numbers, sizeof numbers) ||
        !LAUNCH_CALL(cuLaunchKernel, , kernel, 1, 1, 1, TEST_THREADS, 1, 1, 0, NULL, arguments,
                     NULL) ||
        !LAUNCH_CALL(cuStreamSynchronize, , NULL) ||
        !LAUNCH_CALL(cuMemcpyDtoH, _v2, numbers, memory, sizeof numbers))
        return;
    int64_t wrong = 0;
    for (uint32_t i = 0; i < TEST_THREADS; i++)
        wrong += numbers[i] != test_input(i) * test_input(i) + i;
    if (wrong)
        gp_driver_say_number(cuda->session, "launch-wrong", wrong);
    else
        gp_driver_say(cuda->session, "launch-passed", "");
}

/* Runs the test kernel on one GPU, and records the outcome as facts of that device:
 *   launch-begun, and then one of these unless the driver hangs or crashes:
 *   launch-passed
 *   launch-lacks FUNCTION       the driver is too old
 *   launch-failed CALL          with launch-error CODE, and perhaps launch-error-name NAME
 *   launch-wrong COUNT          of results, although every call succeeded */
static void launch_test_kernel(const gp_cuda_calls *cuda, int index) {
    void *cuda_context = NULL;
    int device = 0;
    gp_driver_say_number(cuda->session, "back-to-device", index);
    gp_driver_say(cuda->session, "launch-begun", "");
    if (!LAUNCH_CALL(cuDeviceGet, , &device, index) ||
        !LAUNCH_CALL(cuCtxCreate, _v2, &cuda_context, 0, device))
        return;
    run_test_kernel(cuda);
    gp_driver_step(cuda->session, "cuCtxDestroy");
    if (cuda->cuCtxDestroy_v2)
        cuda->cuCtxDestroy_v2(cuda_context);
}

const char *gp_cuda_name_of_error(int64_t code) {
#define ERROR_NAME_CASE(name, number)                                                              \
    case number:                                                                                   \
        return "CUDA_ERROR_" #name;
    switch (code) {
        GP_CUDA_ERRORS(ERROR_NAME_CASE)
    default:
        return NULL;
    }
}

static bool call_succeeded(const gp_cuda_calls *cuda, const char *call, int code) {
    if (gp_driver_succeeded(cuda->session, call, code))
        return true;
    say_error_name(cuda, "error-name", code);
    return false;
}

static void describe_identity(const gp_cuda_calls *cuda, int device) {
    /* The driver may fill a buffer to its end, so it is never told of the last byte. */
    char name[GP_NAME_SIZE] = "", address[32] = "";
    gp_cuda_uuid uuid;
    if (cuda->cuDeviceGetName && !cuda->cuDeviceGetName(name, sizeof name - 1, device))
        gp_driver_say(cuda->session, "name", name);
    if (cuda->cuDeviceGetPCIBusId &&
        !cuda->cuDeviceGetPCIBusId(address, sizeof address - 1, device))
        gp_driver_say(cuda->session, "address", address);
    if ((cuda->cuDeviceGetUuid_v2 && !cuda->cuDeviceGetUuid_v2(&uuid, device)) ||
        (cuda->cuDeviceGetUuid && !cuda->cuDeviceGetUuid(&uuid, device))) {
        gp_text text = gp_text_new(cuda->session->records.context);
        gp_text_add(&text, "GPU");
        for (size_t i = 0; i < sizeof uuid.bytes; i++) {
            bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
            gp_text_format(&text, "%s%02x", starts_group ? "-" : "", uuid.bytes[i]);
        }
        gp_driver_say(cuda->session, "uuid", text.data);
    }
}

static void describe_device(const gp_cuda_calls *cuda, int index) {
#define ATTRIBUTE_NUMBER(name, number) number,
    static const int attributes[] = {GP_CUDA_ATTRIBUTES(ATTRIBUTE_NUMBER)};
    int device = 0, value = 0, minor = 0;
    size_t memory = 0;
    gp_driver_step(cuda->session, "cuDeviceGet");
    if (!call_succeeded(cuda, "cuDeviceGet", cuda->cuDeviceGet(&device, index)))
        return;
    gp_driver_say_number(cuda->session, "device", index);
    gp_driver_step(cuda->session, "the device queries");
    describe_identity(cuda, device);
    gp_driver_step(cuda->session, "the device queries");
    if (cuda->cuDeviceComputeCapability && !cuda->cuDeviceComputeCapability(&value, &minor, device))
        gp_text_format(&cuda->session->records, "capability %d.%d\n", value, minor);
    for (size_t i = 0; cuda->cuDeviceGetAttribute && i < GP_COUNT(attributes); i++)
        if (!cuda->cuDeviceGetAttribute(&value, attributes[i], device))
            gp_text_format(&cuda->session->records, "attribute %d %u\n", attributes[i],
                           (unsigned)value);
    if (cuda->cuDeviceTotalMem_v2 && !cuda->cuDeviceTotalMem_v2(&memory, device))
        gp_driver_say_number(cuda->session, "memory", (int64_t)memory);
}

static void describe_free_memory(const gp_cuda_calls *cuda, int index) {
    void *cuda_context = NULL;
    size_t free_bytes = 0, total_bytes = 0;
    int device = 0;
    gp_driver_step(cuda->session, "cuCtxCreate");
    if (!cuda->cuCtxCreate_v2 || !cuda->cuMemGetInfo_v2 || !cuda->cuCtxDestroy_v2 ||
        cuda->cuDeviceGet(&device, index) || cuda->cuCtxCreate_v2(&cuda_context, 0, device))
        return;
    if (!cuda->cuMemGetInfo_v2(&free_bytes, &total_bytes))
        gp_text_format(&cuda->session->records, "free-memory %d %zu\n", index, free_bytes);
    gp_driver_step(cuda->session, "cuCtxDestroy");
    cuda->cuCtxDestroy_v2(cuda_context);
}

/* Returns the number of devices. */
static int describe_driver(const gp_cuda_calls *cuda) {
    int version = 0, count = 0;
    gp_driver_step(cuda->session, "cuDriverGetVersion");
    if (cuda->cuDriverGetVersion && !cuda->cuDriverGetVersion(&version))
        gp_driver_say_number(cuda->session, "version", version);
    gp_driver_step(cuda->session, "cuInit");
    if (!call_succeeded(cuda, "cuInit", cuda->cuInit(0)))
        return 0;
    gp_driver_step(cuda->session, "cuDeviceGetCount");
    if (!call_succeeded(cuda, "cuDeviceGetCount", cuda->cuDeviceGetCount(&count)))
        return 0;
    count = count < GP_MAX_DEVICES ? count : GP_MAX_DEVICES;
    gp_driver_say_number(cuda->session, "offered", count);
    for (int index = 0; index < count; index++)
        describe_device(cuda, index);
    return count;
}

void gp_cuda_query(gp_driver_session *session) {
    gp_cuda_calls cuda = {.session = session};
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define BIND_ENTRY_POINT(name, required, parameters)                                               \
    cuda.name = (int(GP_CUDA_CALL *) parameters)gp_driver_bind(session, #name, required);
    /* NOLINTEND(bugprone-macro-parentheses) */
    GP_CUDA_FUNCTIONS(BIND_ENTRY_POINT)
    if (session->launch) {
        gp_driver_say(session, "launches", "");
        /* A kernel from the driver's cache would hide a missing JIT library, and leave a file. */
        gp_variable_set(session->records.context, "CUDA_CACHE_DISABLE", "1");
    }
    int count = session->incomplete ? 0 : describe_driver(&cuda);
    gp_driver_say(session, "finished", ""); /* What was said stands, whatever happens next. */
    for (int index = 0; session->launch && index < count; index++)
        launch_test_kernel(&cuda, index);
    for (int index = 0; session->free_memory && index < count; index++)
        describe_free_memory(&cuda, index);
}
