# shellcheck shell=sh
# Enabling CUDA, with real compilers and simulated GPUs.
# shellcheck source=tests/support/built_files.sh
. "$SUPPORT/built_files.sh"

export SHARES_CHECKS=1

test_users_list_wins_and_touches_nothing() {
    needs_new_nvcc
    needs strace
    machine 'host H100'
    echo 'gpuprobe_component(cuda)
gpuprobe_component(newer MIN_CC 9.0)
gpuprobe_generate()
gpuprobe_install()' | kernel_project
    export ASAN_OPTIONS=detect_leaks=0
    CUDAARCHS='80-real;100f-real' succeeds strace -f -e trace=%file -o trace sh -ec \
        "cmake -S demo -B build -DCMAKE_PREFIX_PATH='$PREFIX'; cmake --build build -v; cmake --install build --prefix installed"
    built_for kernel.cu '80-real;100f-real'
    holds trace '/bin/gpuprobe'
    lacks trace /dev/nvidia
    lacks trace "$GPUPROBE_SYSROOT/sys"
    # The C library and the compilers count the processors there; that is all.
    same "$(grep '"/sys' trace | grep -v -e /sys/devices/system/cpu -e /sys/fs/selinux | head -n 5)" ''
    configure
    variable_is CMAKE_CUDA_ARCHITECTURES '80-real;100f-real'
    variable_is DEMO_NEWER_ARCHITECTURES 100f-real
    configure -DCMAKE_CUDA_ARCHITECTURES=all-major
    variable_is DEMO_NEWER_ARCHITECTURES '90-real;100-real;110-real;120'
    configure -DCMAKE_CUDA_ARCHITECTURES=OFF
    variable_is DEMO_HAVE_NEWER 1
    variable_is CMAKE_CUDA_ARCHITECTURES OFF
    configure_fails -DCMAKE_CUDA_ARCHITECTURES=20
    said '20 was asked for'
    same "$(driver_calls load)" 0
    configure -DCMAKE_CUDA_ARCHITECTURES=native
    variable_is CMAKE_CUDA_ARCHITECTURES 90-real
    configure -DGPUPROBE_BUILD_FOR=8.6
    variable_is CMAKE_CUDA_ARCHITECTURES 86-real
}

test_cmakes_default_is_no_choice() {
    needs_new_nvcc
    machine 'host H100'
    echo 'gpuprobe_component(cuda)' | kernel_project 'C CUDA'
    configure
    configure
    variable_is CMAKE_CUDA_ARCHITECTURES 90-real
    default=$(sed -n 's/^CMAKE_CUDA_ARCHITECTURES:.*=//p' "$BUILD/CMakeCache.txt")
    for list in "$default" 89; do # The user may choose the very number that is CMake's default.
        configure "-DCMAKE_CUDA_ARCHITECTURES=$list"
        configure
        variable_is DEMO_CUDA_ARCHITECTURES "$list"
    done
    BUILD=$WORK/chosen
    CUDAARCHS=75 configure
    configure
    variable_is CMAKE_CUDA_ARCHITECTURES 75
}

test_parent_without_cuda_links_a_library() {
    needs_new_nvcc
    machine 'host T4 H100'
    : | kernel_project
    project C '' <<'END'
function(add_package name)
  add_subdirectory(${name})
endfunction()
add_package(one)
add_subdirectory(two)
add_executable(demo main.c)
target_link_libraries(demo one two)
END
    for part in 'one:' 'two:MIN_CC 9.0'; do
        source_file "${part%:*}/CMakeLists.txt" "project(${part%:*} C)
find_package(GpuProbe REQUIRED)
gpuprobe_component(cuda ${part#*:})
add_library(\${PROJECT_NAME} STATIC)
gpuprobe_target_component(\${PROJECT_NAME} cuda SOURCES \${PROJECT_NAME}.cu)
target_link_libraries(\${PROJECT_NAME} m)"
        cp "$DEMO/kernel.cu" "$DEMO/${part%:*}/${part%:*}.cu"
    done
    configure
    variable_is CMAKE_CUDA_COMPILER_LOADED ''
    same "$(driver_calls cuInit)" 1
    build
    built_for one.cu '75-real;90-real'
    built_for two.cu 90-real
    succeeds "$BUILD/demo"
}

test_mixed_target_with_own_sources_and_device_link() {
    needs_new_nvcc
    needs ninja
    machine 'host T4 H100'
    DEMO="$WORK/my project" BUILD="$WORK/my build"
    : | kernel_project
    source_file own.cu '__global__ void own() {}'
    project <<'END'
gpuprobe_component(cuda)
gpuprobe_component(newer MIN_CC 9.0)
add_executable(demo main.c own.cu)
gpuprobe_target_component(demo newer SOURCES kernel.cu)
set_target_properties(demo PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
add_library(same_source OBJECT)
gpuprobe_target_component(same_source cuda SOURCES kernel.cu)
END
    configure -G 'Ninja Multi-Config'
    build --config Release
    same "$(grep -e '-o CMakeFiles/[^ ]*\.o' "$WORK/out" | grep nvcc | sed 's/.* -o CMakeFiles.//; s/ .*//' | sort | xargs)" \
        'demo.dir/Release/cmake_device_link.o demo.dir/Release/kernel.cu.o demo.dir/Release/own.cu.o same_source.dir/Release/kernel.cu.o'
    built_for demo.dir/Release/kernel.cu 90-real
    built_for own.cu '75-real;90-real'
    built_for same_source.dir/Release/kernel.cu '75-real;90-real'
    same "$(code_in "$BUILD/Release/demo")" '75-real;90-real' 'the device link'
    succeeds "$BUILD/Release/demo"
}

test_libraries_and_no_stub_in_the_rpath() {
    needs_nvcc
    needs readelf
    machine 'host T4'
    echo 'set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
add_link_options(LINKER:--no-as-needed)
gpuprobe_component(cuda LIBRARIES cuda)
gpuprobe_generate()' | kernel_project
    configure
    build
    succeeds readelf -d "$BUILD/demo"
    said libcuda.so.1 libcudart.so
    did_not_say stubs
    exists "$BUILD/gpuprobe-generated/demo/demo-with-cuda.pc"
    ! grep -r --exclude='*-build-*' stubs "$BUILD/gpuprobe-generated" || fail 'a generated file names the stubs'
}

test_the_runtime_that_the_flags_choose() {
    needs_nvcc
    needs readelf
    machine 'host T4'
    echo 'gpuprobe_component(cuda)' | kernel_project
    configure -DCMAKE_CUDA_FLAGS=-cudart=shared
    build
    did_not_say cudart_static
    succeeds readelf -d "$BUILD/demo"
    said libcudart.so
}

test_a_host_compiler_that_nvcc_rejects() {
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    needs clang++-19
    machine 'host H100'
    echo 'gpuprobe_component(cuda)' | project
    CUDAHOSTCXX=clang++-19 configure "-DCMAKE_CUDA_COMPILER=$TEST_TOOLS/cuda12/bin/nvcc"
    variable_is DEMO_HAVE_CUDA 0
    said 'unsupported clang version'
    configure -DCMAKE_CUDA_FLAGS=-Xcompiler=-fno-such-option
    variable_is DEMO_HAVE_CUDA 0
    said no-such-option
}

test_cuda_12_for_an_old_gpu() {
    needs_new_nvcc
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    machine 'host V100 RTX5090 cuda=12090'
    echo 'gpuprobe_component(cuda)' | project
    CUDA_HOME=$TEST_TOOLS/cuda12 configure
    said "select it with -DCMAKE_CUDA_COMPILER=$TEST_TOOLS/cuda12/bin/nvcc"
    echo 'gpuprobe_component(cuda)' | kernel_project
    CUDACXX='' CUDA_HOME=$TEST_TOOLS/cuda12 configure
    said "CUDA 12.4 ($TEST_TOOLS/cuda12/bin/nvcc), from CUDA_HOME"
    variable_is CMAKE_CUDA_ARCHITECTURES '70-real;90-virtual'
    build
    built_for kernel.cu '70-real;90-virtual'
    succeeds "$BUILD/demo"
}

test_clang_as_the_cuda_compiler() {
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    needs clang++-19
    # Clang wants a toolkit laid out as NVIDIA's installer does it.
    mkdir cuda
    cp -R "$TEST_TOOLS/cuda12/bin" cuda
    ln -s "$TEST_TOOLS/cuda12/nvvm" "$TEST_TOOLS/cuda12/targets" "$TEST_TOOLS/cuda12/targets/x86_64-linux/include" cuda
    ln -s "$TEST_TOOLS/cuda12/targets/x86_64-linux/lib" cuda/lib64
    machine 'host T4 H100 cuda=12040'
    source_file newer.cu '__global__ void newer(int *p) { *p = __reduce_add_sync(~0U, 1); }'
    echo 'gpuprobe_component(cuda)
gpuprobe_component(newer MIN_CC 8.0)' | kernel_project
    echo 'gpuprobe_target_component(demo newer SOURCES newer.cu)' >>"$DEMO/CMakeLists.txt"
    : >curand_mtgp32_kernel.h # Clang includes it and uses nothing of it; the small toolkit lacks it.
    set -- "-DCUDAToolkit_ROOT=$WORK/cuda" "-DCMAKE_CUDA_FLAGS=-I$WORK"

    # This one builds the trial kernel, and nothing of CMake's.
    printf '#!/bin/sh\ncase $* in *CMakeCUDA*) exit 1;; esac\nexec clang++-19 "$@"\n' >picky
    chmod +x picky
    BUILD=$WORK/picky-build configure "-DCMAKE_CUDA_COMPILER=$WORK/picky" "$@"
    said 'cuda is OFF' 'cannot enable CUDA 12.4'

    export PATH="$WORK/cuda/bin:$PATH"
    configure -DCMAKE_CUDA_COMPILER=clang++-19 "$@"
    holds "$BUILD"/CMakeFiles/*/CMakeCUDACompiler.cmake 'COMPILER_ID "Clang"'
    build
    built_for kernel.cu '75-real;90-real'
    built_for newer.cu 90-real
    succeeds "$BUILD/demo"
}
