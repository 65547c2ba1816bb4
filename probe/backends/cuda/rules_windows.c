/* Windows lists no hardware for us, and the other rules' fixes speak of Linux. */
#include "backends/cuda/detect.h"

/* Only NVIDIA's installer brings the library, but it stays when the GPU goes. */
bool gp_windows_driver_hints_at_gpu(const gp_evidence *evidence) {
    const gp_driver_answer *driver = &evidence->driver;
    return evidence->survey->windows && evidence->driver_files.count && driver->offered != 0 &&
           driver->error_code != GP_CUDA_ERROR_NO_DEVICE &&
           driver->error_code != GP_CUDA_ERROR_STUB_LIBRARY;
}

const char *gp_cuda_fix_on_windows(const gp_verdict *verdict) {
    switch (verdict->status) {
    case GP_TIMEOUT:
        return "if it is only slow, raise GPUPROBE_TIMEOUT; else restart Windows";
    case GP_DRIVER_MISMATCH:
        return "restart Windows if the driver was just updated; else reinstall the NVIDIA driver";
    case GP_CRASHED:
    case GP_DRIVER_STUB:
    case GP_DRIVER_ERROR:
        return "see what nvidia-smi and Device Manager say; else reinstall the NVIDIA driver";
    default:
        return verdict->fix;
    }
}
