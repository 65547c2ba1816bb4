# shellcheck shell=sh disable=SC2016,SC2034 # CMake expands its own variables; projects.sh reads DEMO.
# The CMake module with HIP and Level Zero. The compiler is real, and no kernel runs.

export SHARES_CHECKS=1

hip_sources() {
    for name; do
        source_file "$name.hip" "#include <hip/hip_runtime.h>
__global__ void ${name}_kernel(int *out) { *out = 1; }
extern \"C\" int $name() { ${name}_kernel<<<1, 1>>>(nullptr); return 0; }"
    done
    source_file main.c "int $1(void);
int main(int count, char **words) { return count > 9 && $1(); }"
}

# What the build's command for a source asks for.
chips_of() {
    ninja -C "$BUILD" -t commands | grep -- "-c [^ ]*/$1" | grep -oE 'offload-arch=[^ ]*' | cut -d= -f2 | xargs
}

test_the_runtime_is_in_the_rocm_that_cmake_was_given() {
    machine 'amd gfx90a' 'rocr apps/rocm'
    echo 'gpuprobe_detect(BACKEND hip)
enable_testing()
gpuprobe_add_test(NAME gpu COMMAND true BACKEND hip)' | project
    configure
    variable_is GPUPROBE_HIP_STATUS no-driver
    configure -DROCM_PATH=/apps/rocm
    variable_is GPUPROBE_HIP_STATUS usable
    succeeds ctest --test-dir "$BUILD" -V
    said '100% tests passed'
    did_not_say Skipped
    for name in HIP_PATH CONDA_PREFIX; do succeeds env $name=/apps/rocm gpuprobe check --backend hip; done
}

test_one_source_for_both_vendors() {
    needs_hip_compiler
    needs_nvcc
    source_file kernel.cu '#include "beside.h"
__global__ void kernel(int *out) { *out = OWN_SETTING; }
extern "C" int launch() { kernel<<<1, 1>>>(nullptr); return 0; }'
    source_file beside.h '#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif'
    source_file main.c 'int launch(void);
int main(void) { return launch(); }'
    project <<'END'
foreach(name IN ITEMS cuda hip)
  gpuprobe_component(${name} BACKEND ${name})
  add_executable(with_${name} main.c)
  gpuprobe_target_component(with_${name} ${name} SOURCES $<$<PLATFORM_ID:Linux>:kernel.cu>)
endforeach()
set_source_files_properties(kernel.cu PROPERTIES COMPILE_DEFINITIONS OWN_SETTING=1 ${MARK})
END
    for mark in '' 'LANGUAGE;HIP'; do
        configure '-DGPUPROBE_BUILD_FOR=80;gfx90a' "-DMARK=$mark" -Werror=dev
        build
        holds "$BUILD/with_cuda" .nv_fatbin
        holds "$BUILD/with_hip" amdgcn-amd-amdhsa--gfx90a
    done
    sed -i 's/:kernel.cu>/:kernel$<CONFIG>.cu>/' "$DEMO/CMakeLists.txt"
    configure_fails -DGPUPROBE_BUILD_FOR=none
    said 'must be named whole'
}

# Debian's HIP is in /usr/include, where Clang looks first.
test_the_chosen_rocms_headers_are_compiled() {
    needs_hip_compiler
    hip_sources kernel
    mkdir -p rocm/include rocm/bin rocm/lib
    cp -R /usr/include/hip rocm/include
    ln -s "/$DEFAULT_LIBRARY_FOLDER"/libamdhip64.so* rocm/lib
    sed -i 's/define HIP_VERSION_MINOR .*/define HIP_VERSION_MINOR 7/' rocm/include/hip/hip_version.h
    printf 'HIP_VERSION_%s\n' MAJOR=5 MINOR=7 PATCH=0 >rocm/bin/.hipVersion
    export SHARES_CHECKS='' HIPFLAGS="--rocm-path=$WORK/rocm ${HIPFLAGS#* }"
    echo 'static_assert(HIP_VERSION_MINOR == 7, "");' >>"$DEMO/kernel.hip"
    echo 'gpuprobe_component(rocm BACKEND hip MIN_TOOLKIT 5.7)
add_executable(demo main.c)
gpuprobe_target_component(demo rocm SOURCES kernel.hip)' | project
    configure -DGPU_TARGETS=gfx90a
    said 'rocm is ON'
    configure
    build
}

test_clang_gets_a_gcc_that_has_a_cxx_library() {
    needs_hip_compiler
    hip_sources kernel
    newest=$WORK/gcc/lib/gcc/$(gcc -dumpmachine)/99
    mkdir -p "$newest"
    ln -s "$(dirname "$(gcc -print-libgcc-file-name)")"/crt* "$newest"
    export SHARES_CHECKS='' CCC_OVERRIDE_OPTIONS="#^--gcc-toolchain=$WORK/gcc"
    echo 'gpuprobe_component(rocm BACKEND hip)
add_executable(demo main.c)
gpuprobe_target_component(demo rocm SOURCES kernel.hip)' | project
    configure -DGPU_TARGETS=gfx90a
    said 'Clang is given --gcc-install-dir=' 'rocm is ON'
    configure
    build
}

test_the_example() {
    needs_hip_compiler
    DEMO=$SOURCE/examples/hip
    configure
    build
    succeeds ctest --test-dir "$BUILD" -V
    said 'the back end is cpu'
    machine 'amd gfx1102 gfx942 gfx942' rocr
    configure
    said 'GpuProbe: HIP 5.2' 'gpu is ON: with HIP, for gfx942;gfx1102'
    build
    holds "$BUILD/square" amdgcn-amd-amdhsa--gfx1102
    succeeds env -u LD_PRELOAD ROCR_VISIBLE_DEVICES= "$BUILD/square"
    said 'the back end is hip' 'on the CPU is 49'
    configure -DGPUPROBE_VERBOSE=ON
    did_not_say 'toolkit: running'
    succeeds ninja -C "$BUILD"
    said 'no work to do'
    machine 'amd gfx90a' rocr
    succeeds ctest --test-dir "$BUILD" -V -R on_gpu
    said 'on_gpu (Skipped)' 'its code is for gfx942;gfx1102'
    needs_nvcc
    machine 'host T4'
    configure
    said 'gpu is ON: with CUDA, for 75-real'
    build
    holds "$BUILD/square" .nv_fatbin
}

test_requests_and_results() {
    needs_hip_compiler
    hip_sources all big own other
    project <<'EOF'
gpuprobe_component(rocm BACKEND hip)
gpuprobe_component(big BACKEND hip ARCHITECTURES gfx942 gfx908)
set(GPU_TARGETS "gfx900" CACHE STRING "GPU targets to compile for") # As find_package(hip) does.
add_executable(demo main.c)
gpuprobe_target_component(demo rocm SOURCES all.hip)
gpuprobe_target_component(demo big SOURCES big.hip)
add_library(mixed STATIC main.c other.hip)
gpuprobe_target_component(mixed big)
add_library(own STATIC main.c)
set_property(TARGET own PROPERTY HIP_ARCHITECTURES gfx1030)
gpuprobe_target_component(own rocm SOURCES own.hip)
EOF
    for _ in first second; do # What was cached after the component is no request.
        configure
        variable_is DEMO_HAVE_ROCM 0
    done
    machine 'amd gfx90a gfx942' rocr
    configure -DDEMO_WITH_BIG=ON
    said 'own builds rocm for gfx1030, as its HIP_ARCHITECTURES ask' 'cannot run on gfx90a and gfx942'
    for name in CMAKE_HIP_ARCHITECTURES GPU_TARGETS AMDGPU_TARGETS; do
        variable_is $name 'gfx90a;gfx942'
    done
    same "$(chips_of all.hip), $(chips_of big.hip), $(chips_of own.hip)" 'gfx90a gfx942, gfx942, gfx1030'
    same "$(chips_of other.hip)" 'gfx90a gfx942'
    machine 'amd gfx1100' rocr # Nor is our own result.
    configure -DDEMO_WITH_BIG=AUTO
    variable_is GPU_TARGETS gfx1100
    for request in AMDGPU_TARGETS=gfx908 GPU_TARGETS=gfx1030 CMAKE_HIP_ARCHITECTURES=gfx90a:xnack+; do
        configure "-D$request"
        configure
        variable_is DEMO_ROCM_ARCHITECTURES "${request#*=}"
    done
    said 'CMAKE_HIP_ARCHITECTURES (gfx90a:xnack+) wins over GPU_TARGETS (gfx1030)'
    configure '-DGPUPROBE_BUILD_FOR=90;gfx942'
    said 'GPUPROBE_BUILD_FOR (90;gfx942) wins over CMAKE_HIP_ARCHITECTURES'
    same "$(chips_of all.hip)" gfx942
    configure -DGPUPROBE_BUILD_FOR=gfx11-generic # This Clang needs a flag for it.
    said 'rocm is OFF' 'cannot build for gfx11-generic'
}

test_what_a_project_or_a_subproject_sets_stays() {
    needs_hip_compiler
    source_file sub/CMakeLists.txt 'project(other C)
set(GPU_TARGETS gfx1030)
gpuprobe_component(rocm BACKEND hip)
set(SEEN_IN_OTHER "${OTHER_ROCM_ARCHITECTURES}" PARENT_SCOPE)'
    project <<'EOF'
gpuprobe_component(rocm BACKEND hip)
add_subdirectory(sub)
set(AMDGPU_TARGETS gfx908)
gpuprobe_component(more BACKEND hip)
EOF
    machine 'amd gfx942' rocr
    for _ in first second; do
        configure
        variable_is SEEN_IN_OTHER gfx1030
        variable_is DEMO_MORE_ARCHITECTURES gfx942
        variable_is GPU_TARGETS gfx942
        variable_is AMDGPU_TARGETS gfx908
    done
}

test_a_project_that_enables_hip_itself() {
    needs_hip_compiler
    hip_sources kernel
    machine 'amd gfx942' rocr
    # With no GPU, CMake's guess is gfx906.
    project C 'find_package(GpuProbe REQUIRED)
set(CMAKE_HIP_ARCHITECTURES gfx906 CACHE STRING "HIP architectures")
enable_language(HIP)' <<'EOF'
add_executable(demo main.c)
gpuprobe_component(rocm BACKEND hip)
gpuprobe_target_component(demo rocm SOURCES kernel.hip)
EOF
    for _ in first second; do
        configure
        same "$(chips_of kernel.hip)" gfx942
    done
}

test_auto_is_off_where_cmake_cannot_enable_hip() {
    needs_hip_compiler
    machine 'amd gfx90a' rocr
    echo 'gpuprobe_component(rocm BACKEND hip)' | project
    configure -DCMAKE_HIP_COMPILER_ROCM_ROOT="$WORK"
    said 'rocm is OFF: CMake cannot enable HIP 5.2' 'does not contain the HIP runtime CMake package'
    BUILD=$WORK/oldest
    use_cmake "$TEST_TOOLS/cmake-oldest/bin"
    configure
    said 'rocm is OFF: CMake cannot enable HIP 5.2' 'that needs CMake 3.21'
    configure_fails -DDEMO_WITH_ROCM=ON
    said 'DEMO_WITH_ROCM is ON, but rocm cannot be built'
}

test_a_parent_and_the_user_of_an_export_know_nothing() {
    needs_hip_compiler
    hip_sources kernel
    source_file host.c '#include <hip/hip_runtime_api.h>
int kernel(void);
int main(int count, char **words) { return count > 9 && kernel() && hipInit(0); }'
    source_file sub/CMakeLists.txt <<'EOF'
project(sub C)
find_package(GpuProbe REQUIRED)
gpuprobe_component(rocm BACKEND hip)
add_library(kernels STATIC)
gpuprobe_target_component(kernels rocm PUBLIC SOURCES ../kernel.hip)
install(TARGETS kernels EXPORT targets)
install(EXPORT targets DESTINATION lib/cmake)
gpuprobe_install(CMAKE_DESTINATION lib/cmake)
EOF
    user='add_executable(host host.c)
target_link_libraries(host PRIVATE kernels)'
    echo "add_subdirectory(sub)
$user" | project C ''
    configure -DGPU_TARGETS=gfx90a
    build
    succeeds cmake --install "$BUILD" --prefix "$WORK/installed"
    lacks installed/lib/cmake/targets.cmake /usr/
    echo "include($WORK/installed/lib/cmake/sub-gpu.cmake)
include($WORK/installed/lib/cmake/targets.cmake)
$user" | project C ''
    BUILD=$WORK/user
    configure
    did_not_say CUDA
    build
    succeeds "$BUILD/host"
}

test_the_build_file_for_other_build_systems() {
    needs_hip_compiler
    needs pkg-config
    hip_sources kernel
    mv demo/kernel.hip demo/kernel.cu
    succeeds gpuprobe generate --name demo --output-dir pc --build-for gfx1100 --component rocm,backend=hip
    # shellcheck disable=SC2046 # Lists of words.
    succeeds $(pkg_config pc --variable=compiler demo-build-rocm) \
        $(pkg_config pc --variable=compiler_flags demo-build-rocm) -c demo/kernel.cu
    # shellcheck disable=SC2046
    succeeds "$TEST_CC" demo/main.c kernel.o $(pkg_config pc --cflags --libs demo-build-rocm) -o program
    holds program amdgcn-amd-amdhsa--gfx1100
    HIPFLAGS='' exits 1 gpuprobe archs --backend hip --build-for gfx1100
    said 'does not work as a HIP compiler: cannot find ROCm device library'
}

test_only_the_back_ends_that_are_named_are_asked() {
    toolkit 13.0
    export CUDACXX="$NVCC"
    machine 'host H100' 'amd gfx90a' rocr
    project <<'EOF'
gpuprobe_component(cuda DRIVER_ONLY)
gpuprobe_generate()
EOF
    configure
    variable_is GPUPROBE_HIP_STATUS not-probed
    project <<'EOF'
gpuprobe_component(rocm BACKEND hip DEFAULT OFF)
gpuprobe_generate()
EOF
    configure
    variable_is GPUPROBE_HIP_STATUS not-probed
    machine 'host H100' 'amd gfx90a' rocr
    echo 'gpuprobe_detect(BACKEND HIP REQUIRED)
gpuprobe_generate()' | project
    configure
    variable_is GPUPROBE_STATUS not-probed
    holds "$BUILD/gpuprobe-generated/demo/demo_gpu.h" '#define DEMO_GPU_HIP_ARCHITECTURES "gfx90a"'
    same "$(driver_calls load)" 0
    machine 'host H100'
    configure_fails
    said 'a usable GPU is required, but the status is no-gpu'
}

test_mistakes() {
    for mistake in 'BACKEND sycl:is not a back end; use one of cuda, hip, ze' \
        'BACKEND hip MIN_CC 8.0:MIN_CC) means nothing' 'BACKEND hip PREFER gfx90a:prefer means nothing' \
        'BACKEND ze ARCHITECTURES gfx90a:compiles no kernels' 'ARCHITECTURES gfx90a:of the back end hip'; do
        echo "gpuprobe_component(part ${mistake%%:*})" | project
        configure_fails
        said "${mistake#*:}"
    done
}

test_headers_and_libraries_follow_their_root() {
    source_file main.c '#include <level_zero/ze_api.h>
int main(void) { return ze_loader_call(); }'
    project <<'EOF'
gpuprobe_component(ze BACKEND ze LIBRARIES ze_loader)
add_executable(demo main.c)
gpuprobe_target_component(demo ze)
EOF
    for root in one two; do
        mkdir -p $root/include/level_zero
        library "$WORK/$root" ze_loader level_zero/ze_api.h
        configure -DGPUPROBE_BUILD_FOR=portable "-DZE_ROOT=$WORK/$root"
        build
        said "$WORK/$root/include" "$WORK/$root/lib/libze_loader.so"
    done
}
