# shellcheck shell=sh disable=SC2016 # The dollars are for CMake.
# CMake enables the language itself, and the build directory keeps it, as in any project.

test_cmake_records_the_compiler_as_it_does_alone() {
    needs_nvcc
    machine 'host H100'
    for way in 'enable_language(CUDA)' 'gpuprobe_component(cuda)'; do
        rm -rf "$BUILD"
        echo "$way" | project
        CUDAHOSTCXX=$(command -v c++) configure
        said 'The CUDA compiler identification is'
        cp "$BUILD"/CMakeFiles/*/CMakeCUDACompiler.cmake "${way%(*}"
    done
    diff enable_language gpuprobe_component
}

test_a_refused_component_leaves_the_language_to_the_project() {
    needs_nvcc
    machine 'host H100'
    source_file kernel.cu '__global__ void kernel() {}'
    project <<'END'
gpuprobe_component(blas LIBRARIES cublas nosuch)
set(SEEN_LOADED ${CMAKE_CUDA_COMPILER_LOADED})
enable_language(CUDA)
add_library(demo STATIC kernel.cu)
END
    configure -DCUDA_MYKERNELS_LIBRARY:FILEPATH=/not/built/yet.a
    said 'blas is OFF' nosuch
    variable_is SEEN_LOADED ''
    holds "$BUILD/CMakeCache.txt" CUDA_MYKERNELS_LIBRARY:FILEPATH=/not/built/yet.a
    build
}

test_the_first_environment_counts_and_then_the_build_directory() {
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    needs g++
    wrap "$WORK/first/g++" "$(command -v g++)"
    wrap "$WORK/second/g++" "$(command -v g++)"
    echo 'gpuprobe_component(cuda)' | kernel_project
    CUDACXX=$TEST_TOOLS/cuda12/bin/nvcc CUDAHOSTCXX=$WORK/first/g++ CUDAFLAGS=--use_fast_math configure
    variable_is DEMO_HAVE_CUDA 0
    machine 'host H100'
    configure
    configure "-DCMAKE_CUDA_HOST_COMPILER=$WORK/second/g++"
    said Warning "$WORK/second/g++ is not used" "with the host compiler $WORK/first/g++"
    build
    said "$TEST_TOOLS/cuda12/bin/nvcc" "-ccbin=$WORK/first/g++" --use_fast_math
}

test_a_toolchain_file_that_needs_an_argument() {
    needs_nvcc
    machine 'host H100'
    source_file tools.cmake 'get_property(inner GLOBAL PROPERTY IN_TRY_COMPILE)
if(NOT inner AND NOT SDK STREQUAL "one;two words")
  message(FATAL_ERROR "set SDK")
endif()'
    project <<'END'
string(REPEAT "some/long/list/of/sources.c;" 9000 sources)
set(SOURCES "${sources}" CACHE STRING "")
gpuprobe_component(cuda)
END
    configure -DCMAKE_TOOLCHAIN_FILE=tools.cmake '-DSDK=one;two words' -DTOKEN=secret -DDEMO_WITH_CUDA=OFF
    # Only the first configure makes the path absolute. The log has each command line.
    configure -DCMAKE_TOOLCHAIN_FILE=tools.cmake -DDEMO_WITH_CUDA=AUTO -DGPUPROBE_VERBOSE=1
    variable_is DEMO_HAVE_CUDA 1
    said 'toolkit: running'
    did_not_say secret
}

test_find_package_decides_as_a_component_does() {
    needs_new_nvcc
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    unset CUDACXX
    export PATH="${NVCC%/*}:$PATH"
    machine 'host V100' "link usr/local/cuda-12.4 $TEST_TOOLS/cuda12"
    echo 'set(SEEN_LOADED ${CMAKE_CUDA_COMPILER_LOADED})
enable_language(CUDA)' | project C 'find_package(GpuProbe REQUIRED COMPONENTS cuda)'
    configure
    variable_is SEEN_LOADED ''
    variable_is GpuProbe_cuda_REASON 'for 70-real'
    said 'identification is NVIDIA 12.4'
}

test_a_default_from_a_configure_that_failed_is_no_request() {
    needs_nvcc
    project <<'END'
gpuprobe_component(cuda)
enable_language(CUDA)
if(BROKEN)
  message(FATAL_ERROR broken)
endif()
END
    configure_fails -DBROKEN=ON
    configure -DBROKEN=OFF
    variable_is DEMO_HAVE_CUDA 0
}

test_a_list_with_cmakes_own_help_string() {
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    export CUDACXX="$TEST_TOOLS/cuda12/bin/nvcc" # Its default is 52.
    machine 'host H100'
    echo 'gpuprobe_component(cuda)' | project 'C CUDA'
    sed -i '2i set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "CUDA architectures")' "$DEMO/CMakeLists.txt"
    for _ in first second; do
        configure
        variable_is DEMO_CUDA_ARCHITECTURES 75
    done
}

test_a_directory_from_before_the_port() {
    needs_nvcc
    machine 'host H100'
    : | project 'C CUDA' ''
    configure
    echo 'gpuprobe_component(cuda)' | project
    configure
    variable_is DEMO_CUDA_ARCHITECTURES 90-real
    said "CMake's default" 'from this build directory'
    did_not_say 'with the host compiler' # CMake keeps the one that it had.
}

test_the_host_compiler_does_not_follow_path() {
    needs_nvcc
    machine 'host H100'
    echo 'gpuprobe_component(cuda)' | kernel_project 'C CXX'
    configure
    wrap "$WORK/later/gcc" false
    wrap "$WORK/later/g++" false
    PATH=$WORK/later:$PATH build
}

test_a_kill_while_the_language_is_enabled() {
    needs_nvcc
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    project <<'END'
gpuprobe_component(cuda)
if(DEFINED ENV{KILL})
  execute_process(COMMAND sh -c "kill -KILL $PPID")
endif()
END
    configure -DMINE=kept
    machine 'host H100'
    KILL=1 exits 137 cmake "$BUILD"
    CUDACXX=$TEST_TOOLS/cuda12/bin/nvcc succeeds cmake "$BUILD"
    holds "$BUILD/CMakeCache.txt" MINE:UNINITIALIZED=kept
    variable_is DEMO_CUDA_COMPILER "$NVCC"
    variable_is CMAKE_CUDA_COMPILER "$NVCC"
}

test_a_driver_that_hangs_in_cmakes_own_check() {
    needs_nvcc
    needs_cmake 3.24
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    machine 'host H100 fault=load:hang' "link usr/local/cuda-12.4 $TEST_TOOLS/cuda12"
    echo 'gpuprobe_component(cuda)
gpuprobe_component(more)' | project
    LD_LIBRARY_PATH=$GPUPROBE_SYSROOT/$DEFAULT_LIBRARY_FOLDER SOURCE_DATE_EPOCH=1 GPUPROBE_TIMEOUT=2 configure
    variable_is DEMO_HAVE_CUDA 0
    said Warning 'the CUDA driver (libcuda.so.1) hangs'
    same "$(driver_calls load)" 1
}
