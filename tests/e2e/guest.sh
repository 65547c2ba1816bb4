# shellcheck shell=sh disable=SC2016 # The dollars are for CMake.
# What a project set wins, and its neighbours notice nothing. Real compilers, simulated GPUs.

export SHARES_CHECKS=1

guest_on() {
    needs ninja
    needs_new_nvcc
    machine "host $*"
    export CMAKE_GENERATOR=Ninja
    for name in any newer own later off; do source_file $name.cu "__global__ void $name() {}"; done
}

test_a_targets_own_architectures() {
    guest_on T4 H100
    project <<'END'
gpuprobe_component(newer MIN_CC 8.0)
add_library(early STATIC off.cu)
gpuprobe_component(cuda)
gpuprobe_target_component(early cuda SOURCES later.cu)
add_library(demo STATIC own.cu)
gpuprobe_target_component(demo cuda SOURCES any.cu)
gpuprobe_target_component(demo newer SOURCES newer.cu)
set_target_properties(demo PROPERTIES CUDA_ARCHITECTURES "${OWN}")
gpuprobe_generate()
END
    configure '-DOWN=75-virtual;86-real;90-real'
    same "$(code_of later.cu)|$(code_of off.cu)" 'sm_75 sm_90|sm_90'
    same "$(code_of any.cu)|$(code_of own.cu)" 'compute_75 sm_86 sm_90|compute_75 sm_86 sm_90'
    same "$(code_of newer.cu)" 'sm_86 sm_90'
    said 'demo builds newer for 86-real;90-real' 'the tests of newer go by 86-real;90-real'
    did_not_say Warning 'early builds'
    # The list of the first component alone, which the target was not created with.
    configure -DOWN=90-real
    same "$(code_of any.cu)" sm_90
    said Warning 'cannot run on compute capability 7.5'
    configure -DOWN=75-real
    same "$(code_of any.cu)|$(code_of newer.cu)" 'sm_75|sm_90'
    build
    configure -DOWN=OFF
    said "demo builds cuda with the project's own flags"
    succeeds ninja -C "$BUILD" -t commands
    said /any.cu /newer.cu
    same "$(code_of any.cu)$(code_of newer.cu)" ''
}

test_a_target_that_was_not_given_is_left_alone() {
    guest_on T4
    project <<'END'
gpuprobe_component(cuda)
add_library(demo STATIC own.cu)
set_target_properties(demo PROPERTIES CUDA_ARCHITECTURES 80-real CXX_STANDARD 17)
file(GENERATE OUTPUT required CONTENT "[$<TARGET_PROPERTY:demo,CUDA_STANDARD_REQUIRED>]")
END
    configure
    same "$(code_of own.cu) $(cat "$BUILD/required")" 'sm_80 []'
    did_not_say Warning 80-real
}

test_a_list_that_is_cached_after_the_component() {
    guest_on H100
    project <<'END'
cmake_policy(SET CMP0126 NEW)
gpuprobe_component(cuda)
set(CMAKE_CUDA_ARCHITECTURES 80-real CACHE STRING "" FORCE)
add_library(demo STATIC own.cu)
END
    needs_cmake 3.21
    configure
    said Warning '80-real was cached after'
    same "$(code_of own.cu)" sm_90
    configure
    same "$(code_of own.cu)" sm_90
}

test_a_rewritten_list() {
    guest_on RTX5090
    project <<'END'
gpuprobe_component(cuda)
list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^120" "120a")
gpuprobe_component(huge MIN_MEMORY 80GB)
gpuprobe_component(newer MIN_CC 8.0)
add_library(demo STATIC)
gpuprobe_target_component(demo cuda SOURCES any.cu)
gpuprobe_target_component(demo newer SOURCES newer.cu)
gpuprobe_generate()
END
    configure
    same "$(code_of any.cu) $(code_of newer.cu)" 'sm_120a sm_120a'
    same "$(variable DEMO_HAVE_HUGE) $(variable GPUPROBE_STATUS)" '0 usable'
    variable_is DEMO_CUDA_TOOLKIT_VERSION "$("$NVCC" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')"
    variable_is DEMO_HUGE_TOOLKIT_VERSION ''
}

test_a_frameworks_own_flags() {
    guest_on H100
    project <<'END'
set(CMAKE_CUDA_ARCHITECTURES OFF)
string(APPEND CMAKE_CUDA_FLAGS " -gencode arch=compute_80,code=sm_80")
gpuprobe_component(cuda)
add_library(demo STATIC)
gpuprobe_target_component(demo cuda SOURCES any.cu)
END
    for target in '' native; do
        configure "-DGPUPROBE_BUILD_FOR=$target"
        same "$(code_of any.cu)" sm_80
    done
    said "demo builds cuda with the project's own flags"
    build
}

test_a_default_list_and_preferred_forms() {
    guest_on H100
    project <<'END'
set(GPUPROBE_DEFAULT_BUILD_FOR 35-virtual 75-virtual 120-real)
gpuprobe_component(cuda PREFER 120a)
END
    configure
    variable_is CMAKE_CUDA_ARCHITECTURES '75-virtual;120a-real'
    configure_fails '-DGPUPROBE_BUILD_FOR=35-virtual;75-virtual'
    configure -DGPUPROBE_BUILD_FOR=native -DCMAKE_CUDA_ARCHITECTURES=80
    said 'GPUPROBE_BUILD_FOR (native) wins over CMAKE_CUDA_ARCHITECTURES (80)'
}

test_device_lto() {
    guest_on T4 H100
    needs_cmake 3.25
    source_file main.c 'int main(void) { return 0; }'
    project <<'END'
cmake_policy(VERSION 3.25)
gpuprobe_component(cuda)
gpuprobe_component(newer MIN_CC 8.0)
add_executable(demo main.c)
gpuprobe_target_component(demo cuda SOURCES any.cu)
gpuprobe_target_component(demo newer SOURCES newer.cu)
set_target_properties(demo PROPERTIES CUDA_SEPARABLE_COMPILATION ON INTERPROCEDURAL_OPTIMIZATION ON)
END
    configure
    said Warning 'demo gets no link-time optimisation'
    build
    configure -DGPUPROBE_BUILD_FOR=90-real
    did_not_say Warning
    same "$(code_of any.cu) $(code_of newer.cu)" 'lto_90 lto_90'
}

test_the_device_link_for_a_separable_library() {
    guest_on T4 H100
    source_file main.c 'int main(void) { return 0; }'
    project <<'END'
gpuprobe_component(cuda)
gpuprobe_component(newer MIN_CC 8.0)
add_library(separable STATIC own.cu)
set_target_properties(separable PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
add_executable(demo main.c)
target_link_libraries(demo separable)
gpuprobe_target_component(demo cuda SOURCES any.cu)
gpuprobe_target_component(demo newer SOURCES newer.cu)
END
    configure
    build
    same "$(grep -e -dlink "$WORK/out" | grep -oE 'sm_[0-9]+' | sort -u | xargs)" 'sm_75 sm_90'
}

test_the_program_chooses_the_runtime_of_its_libraries() {
    guest_on H100
    : | kernel_project
    source_file part/CMakeLists.txt 'gpuprobe_component(cuda)
add_library(kernels STATIC)
gpuprobe_target_component(kernels cuda SOURCES ../kernel.cu)'
    project <<'END'
add_subdirectory(part)
foreach(name usual shared)
  add_executable(${name} main.c)
  target_link_libraries(${name} kernels)
endforeach()
set_target_properties(shared PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
END
    configure
    build
    holds "$BUILD/shared" libcudart.so
    lacks "$BUILD/usual" libcudart.so
}

test_an_option_reads_as_the_result() {
    toolkit 12.4
    export CUDACXX="$NVCC"
    project <<'END'
gpuprobe_component(big DRIVER_ONLY MIN_CC 9.0 OPTION USE_CUDA)
set(SEEN_1 ${USE_CUDA})
gpuprobe_component(cuda DRIVER_ONLY OPTION USE_CUDA)
set(SEEN_2 ${USE_CUDA})
gpuprobe_component(huge DRIVER_ONLY MIN_CC 10.0 OPTION USE_CUDA)
set(SEEN_3 ${USE_CUDA})
END
    configure
    same "$(variable SEEN_1) $(variable SEEN_2) $(variable SEEN_3)" 'OFF OFF OFF'
    machine 'host T4'
    configure
    same "$(variable SEEN_1) $(variable SEEN_2) $(variable SEEN_3) $(variable DEMO_HAVE_HUGE)" 'OFF ON ON 0'
    holds "$BUILD/CMakeCache.txt" USE_CUDA:STRING=AUTO
}

test_a_parent_and_a_sibling_enable_cuda_themselves() {
    guest_on H100
    source_file dependency/CMakeLists.txt 'project(other C)
gpuprobe_component(cuda)
set(SEEN_LIST ${CMAKE_CUDA_ARCHITECTURES} PARENT_SCOPE)'
    source_file sibling/CMakeLists.txt 'set(CMAKE_CUDA_ARCHITECTURES 86-real)
enable_language(CUDA)
add_library(sibling STATIC ../later.cu)'
    project <<'END'
add_subdirectory(dependency)
add_subdirectory(sibling)
enable_language(CUDA)
add_library(demo STATIC own.cu)
END
    configure
    configure
    variable_is SEEN_LIST 90-real
    default=$("$NVCC" --dryrun -c "$DEMO/own.cu" 2>&1 | sed -n 's/.*-arch compute_\([0-9]*\).*/\1/p')
    same "$(code_of own.cu)" "compute_$default sm_$default"
    same "$(code_of later.cu)" sm_86
    build --target demo
    configure -DGPUPROBE_BUILD_FOR=80-real
    variable_is SEEN_LIST 80-real
    # The user may choose the very number that is CMake's default.
    configure -DGPUPROBE_BUILD_FOR= "-DCMAKE_CUDA_ARCHITECTURES=$default"
    variable_is SEEN_LIST "$default"
}

# Under CMP0220 a language reaches the parent, which has enabled nothing.
test_a_parent_under_the_newest_policies() {
    guest_on H100
    source_file dependency/CMakeLists.txt 'gpuprobe_component(cuda LIBRARIES cublas)
gpuprobe_generate()'
    project <<'END'
cmake_policy(VERSION ${CMAKE_MAJOR_VERSION}.${CMAKE_MINOR_VERSION})
if(POLICY CMP0220) # A development version has it before it has the number.
  cmake_policy(SET CMP0220 NEW)
endif()
add_subdirectory(dependency)
if(NOT POLICY CMP0220)
  enable_language(CUDA)
endif()
add_library(demo STATIC own.cu)
END
    configure -Werror=dev
    [ -n "$(code_of own.cu)" ] || fail 'the parent has no architectures'
    cmake_is_before 3.25 || holds "$BUILD/gpuprobe-generated/demo/demo-build-cuda.pc" cublasLt
}

test_kernels_for_a_directory_without_cuda_are_refused_on_any_machine() {
    guest_on H100
    source_file host.c '#include <cuda_runtime.h>
int main(void) { return cudaGetLastError() < 0; }'
    source_file gpu/CMakeLists.txt 'gpuprobe_component(cuda)
gpuprobe_target_component(demo cuda SOURCES ${KERNEL})'
    echo 'add_executable(demo host.c)
add_subdirectory(gpu)' | project
    configure
    build
    configure_fails -DKERNEL=../any.cu
    said 'CUDA is not enabled where demo is defined'
    configure -DGPUPROBE_BUILD_FOR=none
    said 'With a GPU, this is an error'
}

test_a_siblings_default_is_no_choice() {
    guest_on H100
    machine
    source_file dependency/CMakeLists.txt 'gpuprobe_component(cuda)
set(SEEN_ON ${DEMO_HAVE_CUDA} PARENT_SCOPE)'
    echo 'add_subdirectory(dependency)
enable_language(CUDA)' | project
    configure
    configure
    variable_is SEEN_ON 0
}

# A library with a kernel and host code, which needs cuBLAS, the driver and a library from elsewhere.
library_project() {
    real_toolkit "$WORK/builder"
    library builder cublas cublas_v2.h lib64/libcublas.so
    library builder-extra nccl nccl.h
    export CUDACXX="$NVCC"
    machine 'host H100'
    : | kernel_project
    source_file calls.h '#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <nccl.h>
static int call_all(void) { return cublas_call() + nccl_call() + (int)cuInit(0) + (int)cudaGetLastError(); }'
    source_file calls.c '#include "calls.h"
int calls(void) { return call_all(); }'
    source_file user.c '#include "calls.h"
int main(int count, char **words) { return count > 9 && words && call_all(); }'
    source_file demoConfig.cmake 'include("${CMAKE_CURRENT_LIST_DIR}/demo-gpu.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/demoTargets.cmake")'
    source_file part/CMakeLists.txt "gpuprobe_component(cuda LIBRARIES cublas cuda nccl)
add_library(private STATIC)
gpuprobe_target_component(private cuda SOURCES ../kernel.cu ../calls.c)
add_library(public SHARED)
gpuprobe_target_component(public cuda PUBLIC SOURCES ../kernel.cu)
add_library(headers INTERFACE)
gpuprobe_target_component(headers cuda)
get_directory_property(folder BINARY_DIR)
file(GENERATE OUTPUT links CONTENT \"\$<TARGET_PROPERTY:private,LINK_LIBRARIES>\")
gpuprobe_install($1)
install(TARGETS private public headers EXPORT demoTargets)
install(EXPORT demoTargets NAMESPACE demo:: DESTINATION lib/cmake/demo)
install(FILES ../demoConfig.cmake DESTINATION lib/cmake/demo)"
    source_file private.c 'int launch(void), calls(void);
int main(int count, char **words) { return count > 9 && words && launch() + calls(); }'
    users '' 'add_subdirectory(part)' 'find_package(GpuProbe REQUIRED)'
    configure "-DCMAKE_PREFIX_PATH=$PREFIX;$WORK/builder-extra"
    build
    holds "$BUILD/part/links" CUDA::cublas
    succeeds cmake --install "$BUILD" --prefix "$WORK/installed"
}

# users NAMESPACE CODE HEAD: a project without CUDA that links each kind of library.
users() {
    project C "$3" <<END
$2
add_executable(uses_private private.c)
target_link_libraries(uses_private $1private)
foreach(kind public headers)
  add_executable(uses_\${kind} user.c)
  target_link_libraries(uses_\${kind} $1\${kind})
endforeach()
END
}

test_an_export_finds_the_toolkit_where_it_is_used() {
    library_project 'CMAKE_DESTINATION lib/cmake/demo'
    ! grep -r --include='*.cmake' --include='*.pc' "$WORK/builder" installed || fail "a path of the builder's"
    mv builder users && mv builder-extra users-extra
    unset CUDACXX
    BUILD=$WORK/user-build
    users demo:: '' 'find_package(demo REQUIRED)'
    configure "-DCMAKE_PREFIX_PATH=$WORK/installed;$WORK/users-extra" "-DCUDAToolkit_ROOT=$WORK/users"
    build
    said "$WORK/users/lib64/libcublas.so"
    # Whoever links none of it needs no toolkit.
    BUILD=$WORK/curious-build
    : | project C 'find_package(demo REQUIRED COMPONENTS cuda)'
    configure "-DCMAKE_PREFIX_PATH=$WORK/installed" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
    said 'no toolkit was found'
}

test_an_export_without_the_package_file() {
    library_project ''
    unset CUDACXX
    BUILD=$WORK/user-build
    users demo:: '' 'find_package(demo REQUIRED)'
    configure "-DCMAKE_PREFIX_PATH=$WORK/installed"
    build
}

test_an_export_of_a_target_from_another_directory() {
    guest_on H100
    source_file part/CMakeLists.txt 'add_library(far STATIC ../any.cu)'
    project <<'END'
gpuprobe_component(cuda)
add_subdirectory(part)
gpuprobe_target_component(far cuda)
install(TARGETS far EXPORT demo)
install(EXPORT demo DESTINATION lib/cmake/demo)
END
    configure
    holds "$(find "$BUILD/CMakeFiles/Export" -name demo.cmake)" TARGET_NAME_IF_EXISTS:CUDA::cudart_static
}

# Some projects copy every variable with their prefix into their config file.
test_the_usual_reason_can_stand_between_quotes() {
    echo 'gpuprobe_component(cuda)' | project
    configure
    holds "$BUILD/variables/DEMO_CUDA_REASON" GPUPROBE_BUILD_FOR
    lacks "$BUILD/variables/DEMO_CUDA_REASON" '"'
}

test_an_export_with_the_toolkit_inside_the_source() {
    real_toolkit "$DEMO/.venv"
    export CUDACXX="$NVCC"
    machine 'host H100'
    source_file any.cu '__global__ void any() {}'
    project <<'END'
gpuprobe_component(cuda)
add_library(demo STATIC)
gpuprobe_target_component(demo cuda PUBLIC SOURCES any.cu)
install(TARGETS demo EXPORT demo)
install(EXPORT demo DESTINATION lib/cmake/demo)
END
    configure
    said 'cuda is ON'
}

# It knows neither include/cccl nor CUDA::nvtx3.
test_an_export_for_a_user_with_the_oldest_cmake() {
    guest_on H100
    needs_file "$TEST_TOOLS/cmake-oldest/bin/cmake"
    needs_cmake 3.25
    source_file demoConfig.cmake 'include("${CMAKE_CURRENT_LIST_DIR}/demo-gpu.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/demoTargets.cmake")'
    project CXX <<'END'
gpuprobe_component(cuda LIBRARIES nvtx3)
add_library(demo INTERFACE)
gpuprobe_target_component(demo cuda)
gpuprobe_install(CMAKE_DESTINATION lib/cmake/demo)
install(TARGETS demo EXPORT demoTargets)
install(EXPORT demoTargets NAMESPACE demo:: DESTINATION lib/cmake/demo)
install(FILES demoConfig.cmake DESTINATION lib/cmake/demo)
END
    configure
    succeeds cmake --install "$BUILD" --prefix "$WORK/installed"
    use_cmake "$TEST_TOOLS/cmake-oldest/bin"
    BUILD=$WORK/user-build
    source_file user.cpp '#include <cuda/std/array>
#include <nvtx3/nvToolsExt.h>
int main() {}'
    echo 'add_executable(user user.cpp)
target_compile_features(user PRIVATE cxx_std_17)
target_link_libraries(user demo::demo)' | project CXX 'find_package(demo REQUIRED)'
    configure "-DCMAKE_PREFIX_PATH=$WORK/installed" "-DCUDAToolkit_ROOT=$(real_nvcc_folder "$NVCC")/.."
    build
}

test_a_library_goes_away_from_a_project_that_found_the_toolkit() {
    real_toolkit "$WORK/cuda"
    library cuda curand curand.h lib64/libcurand.so
    library nccl nccl nccl.h
    export CUDACXX="$NVCC"
    machine 'host H100'
    echo 'find_package(CUDAToolkit REQUIRED)
gpuprobe_component(multi LIBRARIES nccl)
gpuprobe_component(random LIBRARIES curand)' | project 'CXX CUDA'
    configure "-DNCCL_ROOT=$WORK/nccl"
    same "$(variable DEMO_HAVE_MULTI)$(variable DEMO_HAVE_RANDOM)" 11
    rm nccl/lib/libnccl.so cuda/lib64/libcurand.so
    configure
    same "$(variable DEMO_HAVE_MULTI)$(variable DEMO_HAVE_RANDOM)" 00
}

test_a_library_follows_its_root() {
    real_toolkit "$WORK/cuda"
    export CUDACXX="$NVCC"
    for root in old new; do library $root nccl nccl.h lib/libnccl_static.a; done
    machine 'host H100'
    echo 'gpuprobe_component(multi DRIVER_ONLY LIBRARIES nccl_static)
gpuprobe_generate()' | project
    recipe=$BUILD/gpuprobe-generated/demo/demo-build-multi.pc
    configure "-DNCCL_ROOT=$WORK/old"
    holds "$recipe" "$WORK/old/lib"
    configure -DNCCL_ROOT= "-DNCCL_HOME=$WORK/new"
    lacks "$recipe" "$WORK/old"
    configure -DNCCL_HOME=
    holds "$recipe" "$WORK/new/lib"
    configure "-DCUDA_nccl_static_LIBRARY=$WORK/old/lib/libnccl_static.a" "-DNCCL_ROOT=$WORK/new/"
    holds "$recipe" "$WORK/old/lib"
}

test_a_library_or_header_that_goes_away() {
    real_toolkit "$WORK/cuda"
    library cuda cufft cufft.h lib64/libcufft.so
    export CUDACXX="$NVCC"
    machine 'host H100'
    echo 'gpuprobe_component(cuda LIBRARIES nvtx3)
gpuprobe_component(fft LIBRARIES cufft)' | project
    mkdir -p cuda/include/nvtx3 && : >cuda/include/nvtx3/nvToolsExt.h
    configure
    variable_is DEMO_HAVE_FFT 1
    for file in lib64/libcufft.so include/cufft.h; do
        mv "cuda/$file" kept
        configure
        same "$(variable DEMO_HAVE_CUDA)$(variable DEMO_HAVE_FFT)" 10 "without $file"
        said Warning cufft
        mv kept "cuda/$file"
        configure
        variable_is DEMO_HAVE_FFT 1
    done
}
