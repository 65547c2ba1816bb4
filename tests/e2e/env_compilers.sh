# shellcheck shell=sh disable=SC2016 # The dollars are for make.
# gpuprobe env with real compilers, on projects that have the habits of widely built ones.
# shellcheck source=tests/support/steering.sh
. "$SUPPORT/steering.sh"
python_environment

test_a_cmake_directory_from_before() {
    needs_nvcc
    machine 'host H100'
    source_file k.cu '__global__ void k() {}'
    echo 'add_library(demo STATIC k.cu)' | project CUDA ''
    succeeds gpuprobe env -- sh -c 'cmake -S demo -B build && cmake --build build'
    said 'the GPU code in build/libdemo.a runs here'
    succeeds gpuprobe env -- cmake build
    did_not_say warning
    machine 'host GTX1080'
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    CUDACXX=$TEST_TOOLS/cuda12/bin/nvcc succeeds gpuprobe env -- cmake build
    said "build keeps the compiler $NVCC and the architectures 90-real" 'fresh build directory'
}

# CUDA 12.4 refuses GCC 14, whose objects need a newer C++ library than the host compiler's.
test_a_cxx_compiler_that_is_too_new() {
    needs make
    export CUDACXX="$TEST_TOOLS/cuda12/bin/nvcc" CXX="$TEST_TOOLS/gcc14/bin/g++"
    needs_file "$CUDACXX"
    needs_file "$CXX"
    machine 'host GTX1080'
    source_file k.cu '__global__ void k() {}'
    source_file main.cpp '#include <string>
__attribute__((noinline)) void may_throw(std::string text) { if (text.empty()) throw 1; }
void never_throws(std::string text) noexcept { may_throw(text + text); }
int main() {}'
    echo 'add_executable(demo main.cpp k.cu)' | project 'CXX CUDA' ''
    printf 'k.o: demo/k.cu\n\t$(CUDA_HOME)/bin/nvcc -ccbin $(CXX) $(NVCC_GENCODE) -c demo/k.cu\n' >Makefile
    succeeds gpuprobe env -- sh -c 'make && cmake -S demo -B build -DCMAKE_CXX_FLAGS=-O1 && cmake --build build'
    said 'the GPU code in build/demo runs here'
    succeeds gpuprobe inspect k.o
}

test_cmakes_hip_language_on_a_login_node() {
    needs_hip_compiler
    needs rocm_agent_enumerator
    source_file k.hip '#include <hip/hip_runtime.h>
__global__ void k() {}'
    echo 'add_library(demo STATIC k.hip)' | project HIP ''
    succeeds gpuprobe env --build-for 'gfx90a;gfx942' -- cmake -S demo -B build
    rm -r cache
    succeeds cmake build
    succeeds ninja -C build -t commands
    said '--offload-arch=gfx90a --offload-arch=gfx942'
}

test_a_project_that_enables_cuda_before_it_uses_gpuprobe() {
    needs_nvcc
    machine 'host A100'
    echo 'gpuprobe_component(cuda MIN_MEMORY 100GB)' | project 'C CUDA'
    succeeds gpuprobe env -- cmake -S demo -B build "-DCMAKE_PREFIX_PATH=$PREFIX"
    said 'cuda is OFF'
    configure
    said 'cuda is OFF'
}
