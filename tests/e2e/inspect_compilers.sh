# shellcheck shell=sh
# gpuprobe inspect, on what real compilers make, and built without its libraries.
# shellcheck source=tests/support/built_files.sh
. "$SUPPORT/built_files.sh"

write_cuda_sources() {
    echo '__global__ void kernel(int *p) { *p = 1; } void launch() { kernel<<<1, 1>>>(0); }' >kernel.cu
    echo 'int no_kernel() { return 0; }' >empty.cu
}

test_the_list_is_that_of_cuobjdump() {
    needs_new_nvcc
    needs_file "$TEST_TOOLS/cuobjdump/bin/cuobjdump"
    write_cuda_sources
    # shellcheck disable=SC2046 # A list of words.
    succeeds "$NVCC" -c kernel.cu $(gpuprobe archs --format nvcc --build-for '75-virtual;90a;100f-real')
    same "$(code_in kernel.o)" '75-virtual;90a;100f-real'
    same "$(gpuprobe inspect --json kernel.o | grep -oE '[0-9]+[af]?-(real|virtual)' | sort)" \
        "$("$TEST_TOOLS/cuobjdump/bin/cuobjdump" kernel.o | awk '/^Fatbin/ { kind = $2 == "elf" ? "-real" : "-virtual" }
            /^arch = / { print substr($3, 4) kind }' | sort)"
}

# nvcc 12 compresses with LZ4, and nvcc 13 with zstd.
test_parts_without_a_kernel_do_not_count() {
    needs_nvcc
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    write_cuda_sources
    for compiler in "$NVCC" "$TEST_TOOLS/cuda12/bin/nvcc"; do
        set -- -c -Xcompiler=-fPIC -Xfatbin=-compress-all
        succeeds "$compiler" "$@" kernel.cu -gencode=arch=compute_90,code=sm_90
        succeeds "$compiler" "$@" empty.cu -gencode=arch=compute_80,code=compute_80
        succeeds "$compiler" -shared -cudart=none -Xfatbin=-compress-all kernel.o empty.o -o demo.so
        succeeds gpuprobe inspect --strict --build-for 90 demo.so
        said 'CUDA 90-real' "driver: for CUDA $("$compiler" --version | sed -n 's/.*release \([0-9]*\).*/\1/p').0 or"
        exits 1 gpuprobe inspect empty.o
    done
}

# From the architecture 100 up, only the code itself tells which toolkit made it.
test_cubins_and_their_toolkit() {
    needs_new_nvcc
    write_cuda_sources
    major=$("$NVCC" --version | sed -n 's/.*release \([0-9]*\).*/\1/p')
    for kind in cubin fatbin; do
        succeeds "$NVCC" -$kind kernel.cu -gencode=arch=compute_120a,code=sm_120a
        succeeds gpuprobe inspect kernel.$kind
        said 'CUDA 120a-real' "driver: for CUDA $major.0 or later"
    done
}

test_what_clang_makes_of_hip() {
    needs_hip_compiler
    echo 'struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
__attribute__((global)) void kernel(int *p) { *p = 1; }' >kernel.hip
    for flag in -O1 --offload-compress -fgpu-rdc; do
        succeeds clang++-19 -c -nogpuinc -nogpulib kernel.hip --offload-arch=gfx90a:xnack+ --offload-arch=gfx1100 $flag
        same "$(code_in kernel.o)" 'gfx90a:xnack+;gfx1100' $flag
    done
}

test_a_code_object_for_each_chip_of_clang() {
    needs clang-19
    set -- clang-19 --target=amdgcn-amd-amdhsa -nogpulib
    chips=$("$@" --print-supported-cpus 2>&1 | grep -oE 'gfx[-0-9a-z]+')
    for chip in $chips gfx90a:sramecc-:xnack+; do
        succeeds "$@" -mcode-object-version=6 "-mcpu=$chip" -c -x assembler /dev/null -o code.hsaco
        same "$(code_in code.hsaco)" "$chip"
    done
}

test_a_build_without_the_libraries() {
    succeeds cmake -S "$SOURCE" -B "$BUILD" -DBUILD_TESTING=OFF -DCMAKE_C_FLAGS_RELEASE=-O0 \
        -DGPUPROBE_WITH_LIBARCHIVE=OFF -DGPUPROBE_WITH_ZSTD=OFF -DGPUPROBE_WITH_ZLIB=OFF
    said 'without libarchive' 'without libzstd' 'without zlib'
    build --target gpuprobe_inspect
    cuda_library demo.so sm_90
    tar -cf demo.tar demo.so
    exits 2 "$BUILD/gpuprobe-inspect" --build-for 90 demo.so demo.tar
    said 'demo.so: runs' 'demo.tar: it is an archive, and this gpuprobe was built without libarchive'
}
