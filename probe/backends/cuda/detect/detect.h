/* What the files that detect NVIDIA's GPUs share. */
#ifndef GP_BACKENDS_CUDA_DETECT_DETECT_H
#define GP_BACKENDS_CUDA_DETECT_DETECT_H

#include "backends/cuda/chips.h"
#include "backends/cuda/detect/cuda_api.h"
#include "detect/driver.h"
#include "detect/rules.h"

#ifdef _WIN32
#define GP_CUDA_LIBRARY "nvcuda.dll"
#else
#define GP_CUDA_LIBRARY "libcuda.so.1"
#endif

#define GP_CUDA_CONTAINER_FIX                                                                      \
    "start the container with the GPU (docker run --gpus all, podman run --device "                \
    "nvidia.com/gpu=all, apptainer --nv)"

#define GP_CUDA_IMAGE_FIX                                                                          \
    "an image build gets no driver, so name what to build for with GPUPROBE_BUILD_FOR"

typedef struct {
    bool module_loaded, open_module, closed_module, uvm_loaded, nvswitch, tegra, wsl;
    bool container_has_nvml; /* The library behind nvidia-smi, which is mounted with the driver. */
    bool memory_is_in_cache; /* Linux's page cache holds most of it. Read only if CUDA ran short. */
    const char *wsl_driver;  /* The file or folder that shows NVIDIA's Windows driver. */
} gp_cuda_evidence;

/* detector.c */
GP_INTERNAL const gp_detector *gp_cuda_detector(void);

/* sources.c. All of this is false until the quick sources have run. */
GP_INTERNAL const gp_cuda_evidence *gp_cuda_own(const gp_evidence *evidence);
GP_INTERNAL bool gp_cuda_is_uuid(const char *text);

/* The quick sources. */
typedef void gp_cuda_source(gp_evidence *evidence, gp_cuda_evidence *own);
GP_INTERNAL gp_cuda_source gp_cuda_read_procfs, gp_cuda_read_nodes, gp_cuda_read_wsl,
    gp_cuda_read_tegra, gp_cuda_read_container, gp_cuda_read_page_cache;
GP_INTERNAL gp_strings gp_wsl_driver_stores(gp_context *context, const gp_settings *settings);
/* A node /dev/nvidia<N>: one that is open to this process, if there is any. */
GP_INTERNAL const gp_node *gp_cuda_best_gpu_node(const gp_evidence *evidence);

/* The slow sources. They may wake a sleeping GPU. */
GP_INTERNAL void gp_cuda_read_procfs_names(gp_evidence *evidence);
GP_INTERNAL const char *gp_smi_program(const gp_evidence *evidence);
/* What nvidia-smi printed, if it succeeded in time; else "". */
GP_INTERNAL const char *gp_smi_ask(const gp_evidence *evidence, int64_t timeout_ms);
GP_INTERNAL void gp_read_smi_rows(gp_evidence *evidence, const char *rows);

/* query.c asks the driver, and offers.c reads what it said of its GPUs. */
GP_INTERNAL void gp_cuda_query(gp_driver_session *session);
GP_INTERNAL const char *gp_cuda_name_of_error(int64_t code);
GP_INTERNAL gp_gpu_offers gp_cuda_offers(const gp_evidence *evidence);

/* rules_driver.c: what the library did. */
GP_INTERNAL gp_rule gp_cuda_rule_crashed, gp_cuda_rule_offered, gp_cuda_rule_prohibited,
    gp_cuda_rule_no_library, gp_cuda_rule_broken_library, gp_cuda_rule_stub, gp_cuda_rule_mismatch,
    gp_cuda_rule_shadowed_on_wsl, gp_cuda_rule_other_error;
GP_INTERNAL const char *gp_cuda_fix_on_windows(const gp_verdict *verdict);

/* rules_launch.c: what the test kernel did. The first rule is for when it ran on some GPU. */
GP_INTERNAL gp_rule gp_cuda_rule_launched, gp_cuda_rule_launch_timed_out,
    gp_cuda_rule_launch_crashed, gp_cuda_rule_launch_found_no_room, gp_cuda_rule_launch_failed;
/* Whether a launch was asked for, and this GPU did not pass it. */
GP_INTERNAL bool gp_cuda_fails_launch(const gp_evidence *evidence,
                                      const gp_driver_device *described);

/* rules_system.c: what the system around it shows. */
GP_INTERNAL gp_rule gp_cuda_rule_no_hardware, gp_cuda_rule_no_kernel_driver,
    gp_cuda_rule_plainly_hidden, gp_cuda_rule_closed_node, gp_cuda_rule_absent_node,
    gp_cuda_rule_no_uvm, gp_cuda_rule_unfit_module, gp_cuda_rule_probably_hidden;
/* What to do about a GPU that the kernel module leaves out while it drives others, or NULL. */
GP_INTERNAL const char *gp_cuda_fix_for_undriven_gpu(const gp_evidence *evidence);
/* What points to a GPU where none can be seen, or NULL. */
GP_INTERNAL const char *gp_cuda_hint_of_gpu(const gp_evidence *evidence);

#endif
