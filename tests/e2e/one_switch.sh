# shellcheck shell=sh disable=SC2016 # CMake expands its own variables.
# One component for several back ends. The toolkits are simulated; hip.sh builds the example.

both_toolkits() {
    toolkit 12.4
    rocm 6.2 gfx90a gfx942
    export CUDACXX="$NVCC" ROCM_PATH="$WORK/rocm-6.2"
}

# wins 'BACKEND SWITCH' [OPTION...]: after a configure with the options, those variables read so.
wins() {
    wanted=$1
    shift
    configure "$@"
    same "$(variable DEMO_GPU_BACKEND) $(variable USE_GPU)" "$wanted" "$*"
}

test_the_gpu_that_is_here_wins() {
    both_toolkits
    project <<'END'
gpuprobe_component(gpu BACKEND cuda hip OPTION USE_GPU NO_LANGUAGE MIN_CC 8.0)
gpuprobe_component(extra BACKEND cuda hip NO_LANGUAGE DEPENDS gpu)
gpuprobe_generate()
END
    wins ' OFF'
    machine 'host H100'
    wins 'cuda CUDA'
    machine 'host T4' 'amd gfx90a' rocr
    wins 'hip HIP'
    variable_is DEMO_GPU_ARCHITECTURES gfx90a
    variable_is DEMO_EXTRA_BACKEND hip
    holds "$BUILD/gpuprobe-generated/demo/demo_gpu.h" '#define DEMO_GPU_BACKEND "hip"'
    holds "$BUILD/CMakeCache.txt" 'USE_GPU:STRING=AUTO'
    machine 'amd gfx90a' rocr
    wins 'hip HIP' -DGPUPROBE_BUILD_FOR=native-or-portable
    machine
    wins 'cuda CUDA'
}

test_the_switch_names_a_back_end() {
    both_toolkits
    echo 'gpuprobe_component(gpu BACKEND cuda hip OPTION USE_GPU NO_LANGUAGE)' | project
    machine 'host H100'
    wins 'cuda CUDA' -DUSE_GPU=ON
    wins 'hip HIP' -DUSE_GPU=Hip -DGPU_TARGETS=gfx942
    wins ' OFF' -DUSE_GPU=OFF
    configure_fails -DUSE_GPU=SYCL
    said "'SYCL' is not a mode; use CUDA, HIP, AUTO, ON or"
    rm -r "$ROCM_PATH"
    configure_fails -DUSE_GPU=HIP
    said 'USE_GPU is HIP'
}

test_a_need_for_one_back_end() {
    both_toolkits
    machine 'host H100' 'amd gfx90a' rocr
    library "$ROCM_PATH" hipblas hipblas.h
    project <<'END'
gpuprobe_component(gpu BACKEND cuda hip OPTION USE_GPU NO_LANGUAGE ${NEEDS})
END
    wins 'cuda CUDA' '-DNEEDS=LIBRARIES;hip:hipblas'
    wins 'hip HIP' '-DNEEDS=MIN_TOOLKIT;cuda:12.8;hip:6.0'
    wins 'hip HIP' '-DNEEDS=LIBRARIES;cuda:nosuchlibrary;hip:hipblas'
    wins ' OFF' '-DNEEDS=LIBRARIES;nosuchlibrary'
    configure_fails '-DNEEDS=LIBRARIES;sycl:mkl'
    said sycl:mkl
}

test_generate_chooses_too() {
    both_toolkits
    machine 'amd gfx90a' rocr
    succeeds gpuprobe generate --name demo --output-dir pc --component 'gpu,backend=cuda hip,min-cc=8.0'
    holds pc/demo_gpu.h '#define DEMO_GPU_BACKEND "hip"'
    holds pc/demo-build-gpu.pc offload-arch=gfx90a
    succeeds gpuprobe generate --name demo --output-dir pc --component 'gpu,backend=cuda hip,mode=cuda'
    holds pc/demo_gpu.h '#define DEMO_GPU_BACKEND "cuda"'
}
