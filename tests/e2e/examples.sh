# shellcheck shell=sh disable=SC2034 # DEMO is for support/projects.sh.
# The CMake and pkg-config examples. build_systems.sh has the others.

export SHARES_CHECKS=1

test_saxpy_with_a_toolkit_and_no_gpu() {
    needs_nvcc
    DEMO=$SOURCE/examples/saxpy
    configure
    said 'saxpy: cuda is OFF: no-gpu'
    build
    succeeds "$BUILD/saxpy"
    said 'on the CPU: 100000 of 100000'
    succeeds ctest --test-dir "$BUILD"
    said 'on_gpu (Skipped)'
}

# The simulated driver runs no kernels, and hiding any real GPU keeps the result the same.
test_saxpy_for_an_h100() {
    needs_new_nvcc
    machine 'host H100'
    DEMO=$SOURCE/examples/saxpy
    configure
    build
    said 'arch=compute_90,code=[sm_90]'
    succeeds env CUDA_VISIBLE_DEVICES= "$BUILD/saxpy"
    said 'built for 90-real' 'on the CPU: 100000 of 100000'
}

test_components_on_mixed_gpus() {
    needs_new_nvcc
    machine 'host T4 A100 H100'
    DEMO=$SOURCE/examples/components
    configure
    build
    succeeds "$BUILD/components"
    printed 'cuda: 75-real;80-real;90-real
ampere: 80-real;90-real
hopper: 90a-real'
    machine 'host RTX5090 A10G'
    succeeds ctest --test-dir "$BUILD" -R hopper -V
    said 'hopper (Skipped)' 'its code is for 90a-real'
    succeeds ctest --test-dir "$BUILD" -R ampere --show-only=json-v1
    said gpuprobe_cc86
    machine 'host H100 cuda=11080'
    succeeds ctest --test-dir "$BUILD" -V
    said 'cuda (Skipped)' 'needs a driver for CUDA'
}

test_pkg_config() {
    needs pkg-config
    machine 'host A100'
    succeeds cmake --install "$OWN_BUILD" --prefix "$WORK/installed" --component Machine
    # shellcheck disable=SC2046 # A list of words.
    succeeds "$TEST_CC" "$SOURCE/examples/pkg-config/list_gpus.c" -o list_gpus \
        $(pkg_config "$(dirname "$(find "$WORK/installed" -name gpuprobe-gpu.pc)")" --cflags gpuprobe-gpu)
    succeeds ./list_gpus
    printed 'usable, with 1 usable
0: NVIDIA A100-SXM4-80GB (nvidia), compute capability 80, 81050 MiB'
}

test_one_accelerator_binary_on_each_kind_of_machine() {
    needs_nvcc
    needs_file /usr/include/hip/hip_runtime_api.h
    needs_file /usr/include/level_zero/ze_api.h
    DEMO=$SOURCE/examples/accelerator
    configure "-DCMAKE_C_FLAGS=$TEST_CFLAGS" -DROCM_PATH=/usr -DZE_ROOT=/usr
    said 'cuda is ON' 'rocm is ON' 'ze is ON'
    build
    for nothing in 'file notes' 'libcuda error=100'; do
        machine "$nothing"
        succeeds "$BUILD/accelerator"
        same "$(cat "$WORK/said")" 'accelerator: null
all memory is host memory'
    done
    exits 1 "$BUILD/accelerator" cuda
    said 'cuda: no-gpu'
    machine 'host H100'
    succeeds "$BUILD/accelerator"
    printed 'accelerator: cuda
device 0 is NVIDIA H100 80GB HBM3'
    same "$(driver_calls cuInit)" 1
    machine intel ze_driver
    succeeds "$BUILD/accelerator"
    printed 'accelerator: ze
Level Zero has 1 drivers'
    machine 'amd gfx90a gfx90a' 'rocr old'
    # AMD's runtime leaks.
    ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 succeeds "$BUILD/accelerator"
    printed 'accelerator: rocm
HIP has 2 devices'
}
