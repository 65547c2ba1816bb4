# shellcheck shell=sh disable=SC2016 # The dollars are for CMake.
# ON means that it builds: real compilers, real layouts, and plain CMake as the judge.

# Its host code needs the C++ library of the compiler that built it.
program_sources() {
    source_file kernel.cu '#include <string>
__global__ void kernel() {}
int launch() { kernel<<<1, 1>>>(); return std::string("a").size() != 1; }'
    source_file main.cpp '#include <cuda_runtime.h>
#include <string>
#ifdef BLAS
#include <cublas_v2.h>
#else
#define cublas_call() 0
#endif
int launch();
__attribute__((noinline)) void may_throw(std::string text) { if (text.empty()) throw 1; }
void never_throws(std::string text) noexcept { may_throw(text + text); }
int main() { return launch() + cublas_call(); }'
}

# program [SETTINGS [CODE-BEFORE [CODE-AFTER]]]
program() {
    machine 'host RTX4090'
    program_sources
    echo "${2:-}
gpuprobe_component(cuda ${1:-})
if(DEMO_HAVE_CUDA)
  add_executable(demo main.cpp)
  gpuprobe_target_component(demo cuda SOURCES kernel.cu)
  ${3:-}
endif()
gpuprobe_generate()" | project CXX
}

builds() {
    configure "$@"
    [ "$(variable DEMO_HAVE_CUDA)" = 1 ] || fail "cuda is off: $(variable DEMO_CUDA_REASON)"
    cp "$WORK/said" "$WORK/configured"
    build
    succeeds "$BUILD/demo"
    cp "$WORK/configured" "$WORK/said"
}

# builds_with LIBRARY [OPTION...]: the program, calling that library of the toolkit if one is named.
builds_with() {
    wanted_library=$1
    shift
    rm -rf "$BUILD"
    program "${wanted_library:+LIBRARIES $wanted_library}"
    builds "-DCMAKE_CXX_FLAGS=-O1 ${wanted_library:+-DBLAS}" "$@"
}

# Whether the same sources build without GpuProbe.
plain_cmake_builds() {
    rm -rf "$BUILD"
    program_sources
    project CXX '' <<'END'
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(demo main.cpp kernel.cu)
target_link_libraries(demo CUDA::cudart_static)
END
    { run_cmake -DCMAKE_CUDA_ARCHITECTURES=89-real && cmake --build "$BUILD"; } >plain.log 2>&1
}

needs_new_gcc() {
    NEW_GCC=$TEST_TOOLS/gcc14/bin
    needs_file "$NEW_GCC/g++"
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
}

# Every project's compiler is served: by itself, or by another one if nvcc refuses it.
test_builds_with_the_installed_toolkit() {
    needs_nvcc
    needs_new_gcc
    needs clang++-19
    for compiler in "$NEW_GCC/g++" clang++-19; do
        builds_with '' "-DCMAKE_CXX_COMPILER=$compiler"
    done
}

test_builds_with_cuda_12() {
    needs_new_gcc
    needs clang++-19
    export CUDACXX="$TEST_TOOLS/cuda12/bin/nvcc"
    builds_with '' -DCMAKE_CXX_COMPILER=clang++-19
}

test_off_only_where_plain_cmake_fails() {
    needs_new_gcc
    export CUDACXX="$TEST_TOOLS/cuda12/bin/nvcc"
    plain_cmake_builds || fail "the plain project is not sound: $(cat plain.log)"
    export CUDAHOSTCXX="$NEW_GCC/g++"
    ! plain_cmake_builds || fail 'plain CMake builds it'
    rm -rf "$BUILD"
    program
    configure
    variable_is DEMO_HAVE_CUDA 0
    build
}

# The project's objects need a symbol that only its own compiler's C++ library has.
test_an_older_host_compiler_lends_no_library() {
    needs_new_gcc
    export CUDACXX="$TEST_TOOLS/cuda12/bin/nvcc"
    program
    builds "-DCMAKE_CXX_COMPILER=$NEW_GCC/g++" -DCMAKE_CXX_FLAGS=-O1
}

test_builds_with_the_hpc_sdk() {
    sdk=$WORK/hpc_sdk/Linux_x86_64/24.5
    real_toolkit "$sdk/cuda/12.4"
    library "$sdk/math_libs/12.4" cublas cublas_v2.h lib64/libcublas.so
    wrap "$sdk/compilers/bin/nvcc" "$NVCC"
    CUDACXX=$sdk/compilers/bin/nvcc builds_with cublas
}

test_builds_with_python_wheels() {
    real_toolkit "$WORK/nvidia/cu12" lib
    rm -r nvidia/cu12/lib/stubs nvidia/cu12/lib/libcudart.so
    library nvidia/cu12 cublas cublas_v2.h lib/libcublas.so.12
    export CUDACXX="$NVCC"
    builds_with cublas
    links_through_pkg_config cublas
}

test_builds_with_debians_layout() {
    real_toolkit "$WORK/usr/lib/nvidia-cuda-toolkit"
    libraries=$WORK/usr/lib/$("$TEST_CC" -dumpmachine | sed 's/-pc-/-/')
    mv usr/lib/nvidia-cuda-toolkit/include usr && mv usr/lib/nvidia-cuda-toolkit/lib64 "$libraries"
    sed -i "s|^INCLUDES.*|INCLUDES += -I$WORK/usr/include|; s|\$(TOP)/lib64|$libraries|g" \
        usr/lib/nvidia-cuda-toolkit/bin/nvcc.profile
    library usr cublas cublas_v2.h "${libraries#"$WORK/usr/"}/libcublas.so"
    wrap "$WORK/usr/bin/nvcc" "$NVCC"
    CUDACXX=$WORK/usr/bin/nvcc builds_with cublas
}

test_builds_with_a_list_of_roots() {
    real_toolkit "$WORK/store/nvcc"
    library store/cublas cublas cublas_v2.h
    builds_with cublas "-DCUDAToolkit_ROOT=$WORK/store/cublas;$WORK/store/nvcc"
    variable_is CMAKE_CUDA_COMPILER "$NVCC"
}

# As conda-build has it: the compiler in one prefix, the libraries in another, and nothing else found.
test_builds_in_a_conda_recipe() {
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    tree=targets/$(ls "$TEST_TOOLS/cuda12/targets")
    library "host/$tree" cublas cublas_v2.h
    mkdir host/lib && ln -s "../$tree/lib/libcublas.so" host/lib
    rm "$WORK/bin/cmake"
    printf '#!/bin/sh\nPREFIX=%s exec %s/cmake "$@"\n' "$WORK/host" "${TEST_CMAKE_FOLDER:-$CONFIGURED_CMAKE_FOLDER}" >bin/cmake
    chmod +x bin/cmake
    export CONDA_BUILD=1 BUILD_PREFIX="$TEST_TOOLS/cuda12" CUDA_HOME=/usr/local/cuda
    builds_with cublas "-DCMAKE_FIND_ROOT_PATH=$WORK/host;$WORK/host/$tree;$BUILD_PREFIX/$tree" \
        -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DGPUPROBE_BUILD_FOR=89-real
    variable_is CMAKE_CUDA_COMPILER "$BUILD_PREFIX/bin/nvcc"
}

# links_through_pkg_config LIBRARY
links_through_pkg_config() {
    needs pkg-config c++
    succeeds gpuprobe generate --name demo --output-dir pc --component "cuda,libraries=$1"
    for folder in "$WORK/pc" "$BUILD/gpuprobe-generated/demo"; do
        eval "succeeds '$(pkg_config "$folder" --variable=compiler demo-build-cuda)' \
            $(pkg_config "$folder" --variable=compiler_flags demo-build-cuda) -c demo/kernel.cu"
        eval "succeeds c++ -DBLAS demo/main.cpp kernel.o $(pkg_config "$folder" --cflags --libs demo-build-cuda)"
        succeeds ./a.out
        same "$(pkg_config "$folder" --variable=toolkit_version demo-build-cuda)" 12.4
    done
}

test_a_standard_that_the_toolchain_lacks() {
    needs_nvcc
    program '' 'set(CMAKE_CXX_STANDARD_REQUIRED ON)' 'set_target_properties(demo PROPERTIES ${LATE})'
    configure -DCMAKE_CUDA_STANDARD=23 -DCMAKE_CUDA_STANDARD_REQUIRED=ON
    said 'cuda is OFF' CUDA23
    builds '-UCMAKE_CUDA_STANDARD*' '-DLATE=CXX_STANDARD;23'
    said 'has no C++23 for this CUDA compiler'
    configure_fails '-DLATE=CUDA_STANDARD;23;CUDA_STANDARD_REQUIRED;ON' # As in plain CMake.
    said CUDA23
}

test_a_standard_that_cmake_knows_and_that_does_not_compile() {
    needs_nvcc
    printf '#if __cplusplus > 201703L\n#error too new\n#endif\n' >picky.h
    program '' 'set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)'
    needs_cmake 3.25.2
    configure "-DCMAKE_CUDA_FLAGS=-include $WORK/picky.h"
    said 'cuda is OFF' 'too new'
    builds -DCMAKE_CUDA_STANDARD=17
}

test_what_reaches_the_build_is_checked() {
    needs_nvcc
    printf '#!/bin/sh\necho "$*" >>%s/launched\nexec "$@"\n' "$WORK" >launcher
    printf '#!/bin/sh\necho the cache is full >&2\nexit 1\n' >broken
    chmod +x launcher broken
    echo 'set(CMAKE_CUDA_FLAGS_INIT -DFROM_THE_TOOLCHAIN_FILE)' >toolchain.cmake
    program
    configure "-DCMAKE_CUDA_COMPILER_LAUNCHER=$WORK/broken" "-DCMAKE_TOOLCHAIN_FILE=$WORK/toolchain.cmake" \
        -DCMAKE_BUILD_TYPE=Release
    said 'cuda is OFF' 'the cache is full' CMAKE_CUDA_COMPILER_LAUNCHER
    configure -DCMAKE_CUDA_COMPILER_LAUNCHER= -DCMAKE_CUDA_FLAGS_RELEASE=-Xptxas=--no-such-option
    said 'cuda is OFF' no-such-option
    configure -DCMAKE_CUDA_FLAGS_RELEASE= -DCMAKE_CUDA_FLAGS=-Xptxas=--no-such-option
    said "take '-Xptxas=--no-such-option' out of CMAKE_CUDA_FLAGS"
    configure -UCMAKE_CUDA_FLAGS "-DCMAKE_CUDA_COMPILER_LAUNCHER=$WORK/launcher"
    said 'cuda is ON'
    holds launched FROM_THE_TOOLCHAIN_FILE
    rm launched
    configure
    absent launched
}

test_a_reconfigure_lists_no_folder_of_path() {
    needs_nvcc
    needs strace
    mkdir slow
    export PATH="$PATH:$WORK/slow" ASAN_OPTIONS=detect_leaks=0
    program
    configure
    succeeds strace -f -e trace=openat -o trace cmake "$BUILD"
    said 'cuda is ON'
    holds trace GpuProbe/memos/
    lacks trace "$WORK/slow\""
}

test_the_compiler_beside_the_projects_c_compiler() {
    needs_new_gcc
    machine 'host H100'
    echo 'gpuprobe_component(cuda)
gpuprobe_generate()' | kernel_project
    own=$(command -v gcc)
    export PATH="$NEW_GCC:$PATH" CUDACXX="$TEST_TOOLS/cuda12/bin/nvcc"
    CC=$own builds
    said "with the host compiler ${own%gcc}g++"
    holds "$BUILD/gpuprobe-generated/demo/demo-with-cuda.pc" "-ccbin=${own%gcc}g++"
}

test_advice_works() {
    needs_new_nvcc
    needs_new_gcc
    program
    machine 'host RTX4090' "link usr/local/cuda-12.4 $TEST_TOOLS/cuda12"
    builds
    amend 'libcuda V100'
    configure
    cure=-DCMAKE_CUDA_COMPILER=$GPUPROBE_SYSROOT/usr/local/cuda-12.4/bin/nvcc
    said "select it with $cure in a fresh build directory"
    rm -r "$BUILD"
    configure "$cure" "-DCMAKE_CUDA_HOST_COMPILER=$NEW_GCC/g++"
    said 'cuda is OFF' 'unsupported GNU version' "Fix: set CUDAHOSTCXX=$(command -v c++)"
    CUDAHOSTCXX=$(command -v c++) builds
    said 'cuda is ON: for 70-real'
    builds
}

test_the_toolkit_follows_the_gpu() {
    needs_new_nvcc
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    unset CUDACXX
    program '' '' 'find_package(CUDAToolkit REQUIRED)
set(SEEN_RUNTIME ${CUDA_cudart_static_LIBRARY})'
    export PATH="${NVCC%/*}:$PATH"
    machine 'host V100' "link usr/local/cuda-12.4 $TEST_TOOLS/cuda12"
    builds
    said 'cuda-12.4/bin/nvcc) is used, since' 'cannot build for Tesla V100'
    case $(variable SEEN_RUNTIME) in *cuda-12.4* | */cuda12/*) ;; *) fail "the runtime is $(variable SEEN_RUNTIME)" ;; esac
    amend 'libcuda RTX4090'
    configure
    variable_is DEMO_CUDA_TOOLKIT_VERSION 12.4
}

test_one_toolkit_with_a_neighbours_find_package() {
    needs_new_nvcc
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    unset CUDACXX
    export PATH="${NVCC%/*}:$PATH"
    machine 'host V100' "link usr/local/cuda-12.4 $TEST_TOOLS/cuda12"
    source_file sibling/CMakeLists.txt 'find_package(CUDAToolkit REQUIRED)'
    source_file part/CMakeLists.txt 'gpuprobe_component(cuda)'
    project CXX <<'END'
if(SIBLING)
  add_subdirectory(sibling)
endif()
add_subdirectory(part)
find_package(CUDAToolkit REQUIRED)
set(SEEN_RUNTIME ${CUDA_cudart_static_LIBRARY})
END
    configure -DSIBLING=ON
    said 'cuda is OFF' 'CUDA 12.4' fits: 'in a fresh build directory'
    rm -r "$BUILD"
    configure -DSIBLING=OFF
    said 'cuda is ON'
    case $(variable SEEN_RUNTIME) in *cuda-12.4* | */cuda12/*) ;; *) fail "the runtime is $(variable SEEN_RUNTIME)" ;; esac
}

test_a_root_that_holds_no_toolkit_is_mentioned() {
    toolkit 12.4
    rocm 6.2 gfx90a
    export CUDA_HOME="$WORK/cuda-12.4" CMAKE_PREFIX_PATH="$WORK/rocm-6.2"
    echo 'gpuprobe_component(cuda DRIVER_ONLY DEFAULT ON)
gpuprobe_component(rocm BACKEND hip DRIVER_ONLY DEFAULT ON)' | project
    configure -DCUDAToolkit_ROOT=/no/cuda -DROCM_PATH=/no/rocm
    said '/no/cuda holds no CUDA toolkit' '/no/rocm holds no ROCm'
    configure "-DCUDAToolkit_ROOT=$CUDA_HOME" "-DROCM_PATH=$WORK/rocm-6.2"
    did_not_say 'holds no'
}

test_thrust_in_host_code_of_a_project_with_no_other_language() {
    needs_nvcc
    machine 'host H100'
    source_file host.cpp '#include <thrust/version.h>'
    source_file kernel.cu '__global__ void kernel() {}'
    project NONE <<'END'
gpuprobe_component(cuda)
add_library(kernels STATIC)
gpuprobe_target_component(kernels cuda SOURCES kernel.cu)
add_subdirectory(host)
END
    source_file host/CMakeLists.txt 'enable_language(CXX)
add_library(host STATIC ../host.cpp)
gpuprobe_target_component(host cuda)'
    configure
    build
}

test_a_toolchain_file_that_names_this_system() {
    machine 'host H100'
    printf 'set(CMAKE_SYSTEM_NAME Linux)\nset(CMAKE_SYSTEM_PROCESSOR %s)\n' "$(uname -m)" >toolchain.cmake
    echo 'gpuprobe_detect()' | project
    configure "-DCMAKE_TOOLCHAIN_FILE=$WORK/toolchain.cmake"
    said Warning 'set CMAKE_CROSSCOMPILING_EMULATOR to env'
    configure -DCMAKE_CROSSCOMPILING_EMULATOR=env
    variable_is GPUPROBE_STATUS usable
    did_not_say Warning
}
