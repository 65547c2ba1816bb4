# shellcheck shell=sh
# Compilers whose path does not lead to their toolkit's headers and libraries.

# A prefix with the remains of another toolkit, which nothing may use.
stale_prefix() {
    mkdir -p "$1/include" "$1/lib64"
    printf '#define CUDA_VERSION 9000\n#error a stale header\n' >"$1/include/cuda.h"
    echo stale | tee "$1/lib64/libcudart_static.a" >"$1/lib64/libcudart.so"
}

# Only the subdirectory has CUDA, so CMake adds no runtime to the program: the module must.
builds_with_header_library_and_runtime() {
    machine 'host T4'
    : | kernel_project
    source_file part/driver.c '#include <cuda.h>
int driver_version(void) { return CUDA_VERSION; }'
    source_file part/CMakeLists.txt 'gpuprobe_component(driver DRIVER_ONLY MIN_TOOLKIT 10.0 DEFAULT ON)
gpuprobe_component(cuda LIBRARIES cudadevrt DEFAULT ON)
add_library(header STATIC)
gpuprobe_target_component(header driver SOURCES driver.c)
add_library(part STATIC)
gpuprobe_target_component(part cuda SOURCES ../kernel.cu)'
    echo 'add_subdirectory(part)
add_executable(demo main.c)
target_link_libraries(demo part header)' | project
    configure
    build
    succeeds "$BUILD/demo"
}

test_a_script_among_stale_files() {
    needs_nvcc
    unset CUDACXX
    stale_prefix "$WORK/local prefix"
    wrap "$WORK/local prefix/bin/nvcc" "$NVCC"
    PATH="$WORK/local prefix/bin:$PATH"
    builds_with_header_library_and_runtime
    holds "$BUILD/CMakeCache.txt" "=$WORK/local prefix/bin/nvcc"
}

test_a_link_to_ccache() {
    needs_nvcc
    needs ccache
    unset CUDACXX
    mkdir links
    ln -s "$(command -v ccache)" links/nvcc
    export PATH="$WORK/links:${NVCC%/*}:$PATH" CCACHE_DIR="$WORK/ccache"
    builds_with_header_library_and_runtime
    holds "$BUILD/CMakeCache.txt" "=$WORK/links/nvcc"
}

test_ccache_as_a_word_of_cudacxx() {
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    needs ccache
    # Not the toolkit that CMake would find by itself.
    export CUDACXX="ccache $TEST_TOOLS/cuda12/bin/nvcc" CCACHE_DIR="$WORK/ccache"
    if cmake_is_before 3.25; then # These may be unable to use a launcher.
        echo 'gpuprobe_component(cuda)' | project
        configure -DGPUPROBE_BUILD_FOR=75
        [ "$(variable DEMO_HAVE_CUDA)" = 1 ] || said 'cuda is OFF' 'cannot enable CUDA 12.4'
        return
    fi
    builds_with_header_library_and_runtime
    holds "$BUILD"/CMakeFiles/*/CMakeCUDACompiler.cmake "COMPILER_TOOLKIT_ROOT \"$TEST_TOOLS/cuda12"
    configure
}

test_an_argument_without_which_nvcc_fails() {
    needs_nvcc
    export CUDACXX="$NVCC -DSWITCH" NVCC_APPEND_FLAGS="-include $WORK/needs_switch.h"
    printf '#ifndef SWITCH\n#error no switch\n#endif\n' >needs_switch.h
    builds_with_header_library_and_runtime
}

# As in Nix: the compiler's package has only programs, and its profile names the rest.
test_a_compiler_in_a_package_of_its_own() {
    needs_nvcc
    real=$(real_nvcc_folder "$NVCC")
    mkdir -p alone/bin
    cp "$real/nvcc" alone/bin
    "$NVCC" -v no-such-input 2>&1 | sed -n 's/^#\$ \([A-Z]\)/\1/p' >alone/bin/nvcc.profile
    ln -s "$real/crt" "$real/../nvvm" alone/bin
    ln -s "$real/../nvvm" alone
    export CUDACXX="$WORK/alone/bin/nvcc"
    builds_with_header_library_and_runtime
}

# driver_only_has SETTINGS 0|1
driver_only_has() {
    succeeds gpuprobe generate --name demo --output-dir out.d --build-for portable --component "c,driver-only,$1"
    holds out.d/demo_gpu.h "DEMO_HAVE_C $2"
}

# Debian's nvcc names no headers, and keeps its libraries with the system's.
test_debians_layout() {
    toolkit 12.4 "$WORK/usr/lib/nvidia-cuda-toolkit"
    mv usr/lib/nvidia-cuda-toolkit/include usr
    mkdir -p usr/lib/x86_64-linux-gnu/stubs
    touch usr/lib/x86_64-linux-gnu/libcublas.so usr/include/cublas_v2.h
    echo "#\$ LIBRARIES=  -L$WORK/usr/lib/x86_64-linux-gnu/stubs" >usr/lib/nvidia-cuda-toolkit/settings
    wrap "$WORK/elsewhere/bin/nvcc" "$NVCC"
    export CUDACXX="$WORK/elsewhere/bin/nvcc"
    driver_only_has libraries=cublas,min-toolkit=12.4 1
    driver_only_has libraries=cufft 0
}

test_the_hpc_sdks_layout() {
    toolkit 12.4 "$WORK/sdk/cuda/12.4"
    mkdir -p sdk/math_libs/12.4/lib64 sdk/math_libs/12.4/include
    touch sdk/math_libs/12.4/lib64/libcublas.so sdk/math_libs/12.4/include/cublas_v2.h
    wrap "$WORK/sdk/compilers/bin/nvcc" "$NVCC"
    export CUDACXX="$WORK/sdk/compilers/bin/nvcc"
    driver_only_has libraries=cublas 1
}

test_clang_gives_a_driver_only_component_its_header() {
    needs clang++-19
    toolkit 12.4
    export CUDACXX=clang++-19 CUDAToolkit_ROOT="$WORK/cuda-12.4"
    driver_only_has min-toolkit=12.4 1
    driver_only_has min-toolkit=12.5 0
}

test_a_plain_nvcc_is_not_run_for_its_header() {
    toolkit 12.4
    export CUDACXX="$NVCC"
    driver_only_has min-toolkit=12.4 1
    absent cuda-12.4/calls
}

test_an_upgrade_behind_a_wrapper() {
    machine 'host H100'
    toolkit 11.7
    toolkit 12.4
    wrap "$WORK/local/bin/nvcc" "$WORK/cuda/bin/nvcc"
    export CUDACXX="$WORK/local/bin/nvcc"
    echo 'gpuprobe_detect()
gpuprobe_component(cuda DRIVER_ONLY MIN_TOOLKIT 12.0)' | project
    for step in 12.4:1 11.7:0 12.4:1; do
        ln -sfn "cuda-${step%:*}" cuda
        configure
        variable_is DEMO_HAVE_CUDA "${step#*:}"
        succeeds gpuprobe generate --name demo --output-dir out.d --cache-dir cache --component c
        holds out.d/demo_gpu.h "DEMO_C_ARCHITECTURES \"$([ "${step#*:}" = 1 ] && echo 90-real || echo 86-virtual)"
        holds cuda/calls trial.cu
        : >cuda/calls
        configure
        succeeds gpuprobe generate --name demo --output-dir out.d --cache-dir cache --component c
        same "$(cat cuda/calls)" '' 'calls to nvcc when nothing has changed'
    done
}

test_a_cross_build_links_the_targets_libraries() {
    toolkit 12.4
    mkdir -p cuda-12.4/lib64 cuda-12.4/targets/sbsa-linux/lib
    touch cuda-12.4/lib64/libcublas.so cuda-12.4/targets/sbsa-linux/lib/libcublas.so cuda-12.4/include/cublas_v2.h
    source_file main.c 'int main(void) { return 0; }'
    project <<'END'
gpuprobe_component(cuda DRIVER_ONLY LIBRARIES cublas)
add_executable(demo main.c)
gpuprobe_target_component(demo cuda)
END
    CUDACXX=$NVCC configure -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DGPUPROBE_BUILD_FOR=portable
    holds "$BUILD/CMakeFiles/demo.dir/link.txt" "-L$WORK/cuda-12.4/targets/sbsa-linux/lib"
}
