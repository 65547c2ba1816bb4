# shellcheck shell=sh
# --launch, against the simulated driver, which interprets the kernel's PTX.

# launch_gives STATUS USABLE... : the status, and whether each GPU is usable.
launch_gives() {
    succeeds gpuprobe --json --launch
    read_json
    json_is status "$1"
    shift
    same "$(sed -n 's/^devices\.[0-9]*\.usable=//p' "$WORK/flat" | xargs)" "$*"
}

test_runs_on_each_gpu_and_only_when_asked() {
    machine 'host T4 H100'
    succeeds gpuprobe --free-memory
    succeeds gpuprobe check
    same "$(driver_calls launch)" 0
    succeeds gpuprobe check --launch --min-devices 2
    same "$(driver_calls launch)" 2
    same "$(driver_calls cached)" 0 "modules in the driver's cache"
    launch_gives usable true true
    said 'the test kernel ran on each usable GPU"'
    json_is fix null
    succeeds gpuprobe --launch --free-memory
    said 'the test kernel ran' ' free'
}

test_a_kernel_that_computes_nothing() {
    machine 'host H100 fault=cuLaunchKernel:idle'
    succeeds gpuprobe check
    exits 1 gpuprobe check --launch
    said 'driver-error: the test kernel failed on GPU 0: cuLaunchKernel succeeded, but 32 results are wrong'
}

test_each_call_that_fails_is_named() {
    for call in cuCtxCreate_v2 cuModuleLoadData cuModuleGetFunction cuMemAlloc_v2 cuMemcpyHtoD_v2 \
        cuLaunchKernel cuStreamSynchronize cuMemcpyDtoH_v2; do
        machine "host H100 fault=$call:4242"
        launch_gives driver-error false
        said "${call%_v2} returned 4242 (CUDA_ERROR_FROM_THE_FUTURE)"
        json_is driver.error_code 4242
    done
    machine 'host K80 build=old'
    launch_gives driver-error false
    said 'has no cuCtxCreate' upgrade
}

test_the_usual_causes() {
    machine 'host H100 fault=cuModuleLoadData:221'
    launch_gives driver-error false
    said 'JIT library is missing' libnvidia-ptxjitcompiler
    machine 'host H100 fault=cuModuleLoadData:223'
    launch_gives driver-error false
    said 'unset CUDA_DISABLE_PTX_JIT'
    machine 'host H100 compute_mode=3 fault=cuCtxCreate_v2:46'
    launch_gives no-access false
    said 'another process holds it'
    machine 'host H100 fault=cuCtxCreate_v2:46'
    launch_gives no-access false
    did_not_say 'another process holds it'
    machine 'host H100*2 fault=cuCtxCreate_v2:2'
    launch_gives no-access false false
    said 'on GPUs 0, 1: cuCtxCreate returned 2 (CUDA_ERROR_OUT_OF_MEMORY): its memory is full'
}

test_other_gpus_stay_usable() {
    machine 'host H100*4 fault=cuMemAlloc_v2:2:0 fault=cuLaunchKernel:idle:2'
    launch_gives usable false true false true
    said 'but not on GPU 0: cuMemAlloc returned 2' 'on GPU 2: cuLaunchKernel succeeded' CUDA_VISIBLE_DEVICES
    json_is driver.error_code null
    succeeds gpuprobe check --launch --min-devices 2
    said 'cuMemAlloc returned 2'
    exits 1 gpuprobe check --launch --min-devices 3
    said 'only 2 will do' 'cuMemAlloc returned 2'
}

test_a_hang_or_a_crash() {
    machine 'host H100*3 fault=cuStreamSynchronize:crash:1'
    launch_gives usable true false false
    said 'on GPU 1: the driver ended the process with signal 11 (SIGSEGV), during cuStreamSynchronize' \
        'on GPU 2: not tried'
    machine 'host H100 fault=cuModuleLoadData:exit'
    launch_gives crashed false
    said 'during cuModuleLoadData'
    machine 'host H100 fault=cuCtxDestroy_v2:crash'
    launch_gives usable true
    machine 'host H100 fault=cuStreamSynchronize:hang' 'env GPUPROBE_TIMEOUT=2'
    launch_gives timeout false
    said 'no answer within 2 s, during cuStreamSynchronize'
    has_ended "$(driver_callers hang)" || fail 'the hung child was left behind'
}

test_earlier_failures_keep_their_verdict() {
    for description in 'host H100 error=803' 'host H100 compute_mode=2' 'hardware H100' \
        'host H100*2 fault=cuDeviceGetName:crash:1'; do
        machine "$description"
        succeeds gpuprobe --json --launch
        printed "$(gpuprobe --json)"
    done
}

test_a_capture_keeps_the_outcome() {
    for fault in cuLaunchKernel:idle:1 cuCtxCreate_v2:46 cuStreamSynchronize:crash:1; do
        machine "host H100*3 fault=$fault"
        there=$(gpuprobe --launch | sed "s|$GPUPROBE_SYSROOT||g" | grep -E 'test kernel|not usable|fix:')
        gpuprobe capture --launch >launched.capture
        gpuprobe capture >plain.capture
        machine
        same "$(gpuprobe --replay launched.capture | grep -E 'test kernel|not usable|fix:')" "$there"
    done
    succeeds gpuprobe check --launch --replay launched.capture
    exits 2 gpuprobe check --launch --replay plain.capture
    said 'holds no launch'
}

test_is_refused_where_it_would_do_nothing() {
    for backend in hip ze; do
        exits 2 gpuprobe check --launch --backend $backend
        said "--launch has no test kernel for the back end $backend"
    done
    exits 2 gpuprobe run --launch -- true
}

check_kernel_assembles() {
    machine 'host H100'
    succeeds gpuprobe check --launch
    for architecture in $("$1" --list-gpu-code); do
        succeeds "$(real_nvcc_folder "$1")/ptxas" -arch "$architecture" -o "$architecture.cubin" \
            "$GPUPROBE_SYSROOT/$DEFAULT_LIBRARY_FOLDER/libcuda.so.1.ptx"
    done
    exists sm_90.cubin
}

test_the_kernel_assembles() {
    needs_nvcc
    check_kernel_assembles "$NVCC"
}

test_the_kernel_assembles_with_cuda_12() {
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    check_kernel_assembles "$TEST_TOOLS/cuda12/bin/nvcc"
}

test_shared_memory_that_the_page_cache_holds() {
    full='file proc/meminfo MemTotal: 120000000 kB\nSwapCached: 0 kB\nCached: 110000000 kB\n'
    machine 'host GB10 fault=cuCtxCreate_v2:2' "$full"
    launch_gives no-access false
    said drop_caches
    gpuprobe capture --launch >spark.capture
    amend 'file proc/meminfo MemTotal: 120000000 kB\nCached: 2000000 kB\n'
    launch_gives no-access false
    did_not_say drop_caches
    machine 'host H100 fault=cuCtxCreate_v2:2' "$full"
    launch_gives no-access false
    did_not_say drop_caches
    exits 1 gpuprobe check --launch --replay spark.capture
    said drop_caches
}
