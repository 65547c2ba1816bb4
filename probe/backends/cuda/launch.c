/* The test kernel of --launch, and the calls that run it. rules_launch.c judges the outcome. */
#include "backends/cuda/calls.h"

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
    gp_cuda_say_error_name(cuda, "launch-error-name", code);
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

void gp_cuda_launch(const gp_cuda_calls *cuda, int index) {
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
