/* The conversation with the driver. It creates no context unless the session asks for more. */
#include "backends/cuda/calls.h"
#include "backends/cuda/detect.h"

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

void gp_cuda_say_error_name(const gp_cuda_calls *cuda, const char *key, int code) {
    const char *name = NULL;
    gp_driver_step(cuda->session, "cuGetErrorName");
    if (cuda->cuGetErrorName && cuda->cuGetErrorName(code, &name) == GP_CUDA_SUCCESS && name)
        gp_driver_say(cuda->session, key, name);
}

static bool call_succeeded(const gp_cuda_calls *cuda, const char *call, int code) {
    if (gp_driver_succeeded(cuda->session, call, code))
        return true;
    gp_cuda_say_error_name(cuda, "error-name", code);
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
        gp_cuda_launch(&cuda, index);
    for (int index = 0; session->free_memory && index < count; index++)
        describe_free_memory(&cuda, index);
}
