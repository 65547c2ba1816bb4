# shellcheck shell=sh
# Against NVIDIA's own headers, compilers and libraries. None needs a GPU.

toolkit_file() {
    find -L "$(real_nvcc_folder "$1")/.." -path "*/$2" 2>/dev/null | head -n 1
}

check_declarations() {
    needs c++
    header=$(toolkit_file "$1" include/cudaTypedefs.h)
    needs_file "${header:-the header cudaTypedefs.h}"
    succeeds c++ -std=c++17 -fsyntax-only -Wno-deprecated-declarations -I"$SOURCE/probe" -I"${header%/*}" \
        "$SOURCE/tests/programs/cuda_api.cpp"
}

test_declarations_match_cuda_h() {
    needs_nvcc
    check_declarations "$NVCC"
}

test_declarations_match_cuda_12() {
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    check_declarations "$TEST_TOOLS/cuda12/bin/nvcc"
}

test_the_toolkits_stub() {
    needs_nvcc
    stub=$(toolkit_file "$NVCC" stubs/libcuda.so)
    needs_file "${stub:-the stub libcuda.so}"
    machine 'host H100'
    succeeds gpuprobe --driver "$stub"
    said 'driver-stub: cuInit returned 34 (CUDA_ERROR_STUB_LIBRARY)'
    machine
    succeeds gpuprobe --driver "$stub" get status
    printed no-gpu
}

# Each GPU alone, then all at once: whatever the plan enables, that nvcc compiles.
check_plans_compile() {
    echo '__global__ void kernel() {}' >kernel.cu
    for target in native portable; do
        machine 'host GTX1080 T4 A10G ORIN H100 B200 THOR RTX5090 GB10 FUTURE cuda=13020'
        succeeds gpuprobe archs --nvcc "$1" --format nvcc --build-for $target
        holds "$WORK/out" -gencode
        # shellcheck disable=SC2046 # A list of words.
        succeeds "$1" -fatbin kernel.cu $(cat "$WORK/out")
    done
}

test_plans_compile() {
    needs_nvcc
    check_plans_compile "$NVCC"
}

test_plans_compile_with_cuda_12() {
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    check_plans_compile "$TEST_TOOLS/cuda12/bin/nvcc"
}

test_all_means_what_nvcc_means() {
    needs_nvcc
    : >kernel.cu
    for target in all all-major; do
        "$NVCC" --dryrun -fatbin kernel.cu -arch=$target 2>&1 | grep -oE 'kind=[a-z]+,sm=[0-9]+' | sort -u >theirs
        # shellcheck disable=SC2046 # A list of words.
        "$NVCC" --dryrun -fatbin kernel.cu $(gpuprobe archs --format nvcc --build-for $target) 2>&1 |
            grep -oE 'kind=[a-z]+,sm=[0-9]+' | sort -u >ours
        holds theirs kind=ptx
        diff theirs ours
    done
}
