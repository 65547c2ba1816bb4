# shellcheck shell=sh
# The benchmark's rows. RUNS sets how often the slow ones are repeated, and GENERATOR another
# generator than Ninja.

BENCHMARK=$SOURCE/tests/benchmark
SLOW_RUNS=${RUNS:-7}
# shellcheck source=tests/benchmark/scheduling_rows.sh
. "$BENCHMARK/scheduling_rows.sh"
# shellcheck source=tests/benchmark/inspect_rows.sh
. "$BENCHMARK/inspect_rows.sh"

# row WORK PEER 'EXIT CODES' RUNS SCRATCH-FOLDER COMMAND... -- PEER-COMMAND...
row() {
    label=$1 peer=$2 wanted_codes=$3
    shift 3
    ./compare "$@" >result
    read -r ours peak our_code theirs _ their_code <result
    # shellcheck disable=SC2254 # It is a pattern.
    case "$our_code $their_code" in $wanted_codes) ;; *) fail "$label: the exit codes were $our_code $their_code" ;; esac
    awk -v work="$label" -v peer="$peer" -v ours="$ours" -v theirs="$theirs" 'BEGIN {
        faster = theirs > 1.1 * ours
        printf "| %s | %s | %.1f | %.1f | %.2f×%s |\n", work, peer, ours, theirs,
            faster ? theirs / ours : ours / theirs, faster ? " faster" : " its time" }'
}

# A project with one program. Its CMake code follows project().
write_project() {
    mkdir -p "$1"
    echo 'int main(void) { return 0; }' >"$1/main.c"
    printf 'cmake_minimum_required(VERSION 3.20)\nproject(demo C)\nadd_executable(demo main.c)\n%s\n' "$2" >"$1/CMakeLists.txt"
}

with_components() {
    echo "foreach(i RANGE 1 $1)
  gpuprobe_component(c\${i})
endforeach()
gpuprobe_generate(TARGET demo)"
}

first_configure() {
    row "$1" "$2" '0 0' "$5" fresh cmake -S "$3" -B fresh -- cmake -S "$4" -B fresh
}

row_configure() {
    write_project vendored "add_subdirectory([[$SOURCE]] gpuprobe)
$(with_components 10)"
    write_project bundled "include(gpuprobe/GpuProbe.cmake)
$(with_components 10)"
    succeeds cmake -P "$SOURCE/cmake/bundle.cmake" bundled/gpuprobe
    first_configure 'first configure, no GPU, installed, 10 components' 'an empty C project' \
        installed10 empty $((SLOW_RUNS * 5))
    first_configure 'the same, 1 component' 'an empty C project' installed1 empty $((SLOW_RUNS * 5))
    for way in installed10 vendored bundled; do
        first_configure "first configure, no GPU, ${way%10}, 10 components" "CMake's way" \
            $way cmakes_way "$SLOW_RUNS"
    done
}

row_gpu_configure() {
    machine 'host H100'
    succeeds cmake -S installed1 -B checked
    said 'c1 is ON'
    first_configure 'first configure with a GPU, 10 components' "CMake's way" installed10 cmakes_way "$SLOW_RUNS"
    write_project enabled 'set(CMAKE_CUDA_ARCHITECTURES 90-real)
enable_language(CUDA)
set_property(TARGET demo PROPERTY CUDA_ARCHITECTURES 90-real)
target_sources(demo PRIVATE kernel.cu)'
    write_project with_kernel "find_package(GpuProbe REQUIRED)
$(with_components 1)
gpuprobe_target_component(demo c1 SOURCES kernel.cu)"
    echo '__global__ void kernel() {}' | tee enabled/kernel.cu >with_kernel/kernel.cu
    first_configure 'the same, 1 component with a kernel' 'enable_language alone' with_kernel enabled "$SLOW_RUNS"
}

reconfigure() {
    rm -rf ours theirs
    for _ in 1 2; do
        succeeds cmake -S "$3" -B ours
        succeeds cmake -S "$4" -B theirs
    done
    row "$1" "$2" '0 0' "${5:-101}" - cmake ours -- cmake theirs
}

row_reconfigure() {
    write_project plain_cuda 'set(CMAKE_CUDA_ARCHITECTURES 90-real)
enable_language(CUDA)'
    machine
    reconfigure 'reconfigure, 10 components, no GPU' 'the project without GpuProbe' installed10 empty
    write_project found 'find_package(GpuProbe REQUIRED)'
    reconfigure 'of that, find_package alone' 'the same' found empty
    reconfigure 'of that, find_package and 1 component' 'the same' installed1 empty
    machine 'host H100'
    reconfigure 'reconfigure, 10 components, one GPU' 'the project with plain CUDA' installed10 plain_cuda
    same "$(driver_calls cuInit)" 1
}

row_check() {
    unset GPUPROBE_SYSROOT
    row 'gpuprobe check on this machine' __nvcc_device_query '*' 1001 - \
        "$PREFIX/bin/gpuprobe" check -- "$(real_nvcc_folder "$NVCC")/__nvcc_device_query"
    machine 'host H100*8 delay_ms=146'
    "$TEST_CC" -O2 "$BENCHMARK/only_init.c" -o only_init -ldl
    row 'gpuprobe check, 8 GPUs, cuInit of 146 ms' 'only calling cuInit' '0 0' 31 - \
        "$PREFIX/bin/gpuprobe" check -- ./only_init "$GPUPROBE_SYSROOT/$DEFAULT_LIBRARY_FOLDER/libcuda.so.1"
    same "$(driver_calls context)" 0
}

row_library() {
    machine 'host H100'
    echo 'int empty(void) { return 1; }' | "$TEST_CC" -O2 -shared -fPIC -x c - -o libempty.so
    "$TEST_CC" -O2 -DFUNCTION=empty "$BENCHMARK/call_often.c" -o call_empty "$WORK/libempty.so"
    link_with_library -O2 -DFUNCTION=gpuprobe_cuda_usable "$BENCHMARK/call_often.c" -o call_usable
    row '10⁸ calls of gpuprobe_cuda_usable()' 'an empty function' '0 0' 11 - ./call_usable -- ./call_empty
}

# scaled GPUS FUNCTIONS: builds such a machine.
scaled() {
    machine "host H100*$1"
    add_bridges "$2"
}

# capture_of COUNT CLASS: prints a capture with so many PCI functions. Class 03 makes them GPUs.
capture_of() {
    awk -v count="$1" -v class="$2" 'BEGIN {
        print "gpuprobe-capture 1"
        for (i = 0; i < count; i++) {
            file = sprintf("file /sys/bus/pci/devices/0000:%02x:%02x.%d", i / 256, i / 8 % 32, i % 8)
            print file "/class 0x" class "0000"
            if (class == "03") print file "/vendor 0x" (i % 2 ? "8086" : "1002")
        }
        print "end" }'
}

row_replay() {
    for shape in '18000 06 other PCI functions' '8000 03 GPUs'; do
        # shellcheck disable=SC2086 # A list of words.
        set -- $shape
        capture_of "$1" "$2" >large.capture
        capture_of $(($1 / 10)) "$2" >small.capture
        row "replaying a 1 MB capture of $1 ${shape#* * }" 'a tenth of it' '0 0' 21 - \
            gpuprobe --json --replay large.capture -- gpuprobe --json --replay small.capture
    done
}

row_scale() {
    scaled 64 0 && few_gpus=$GPUPROBE_SYSROOT
    scaled 640 0
    row 'a report of 640 GPUs' '64 GPUs' '0 0' 51 - gpuprobe --json -- gpuprobe --json --sysroot "$few_gpus"
    scaled 1 1000 && few_functions=$GPUPROBE_SYSROOT
    scaled 1 10000
    row 'a report of 10,000 PCI functions' '1,000 functions' '0 0' 51 - \
        gpuprobe --json -- gpuprobe --json --sysroot "$few_functions"
    machine
    first_configure 'first configure, 100 components' '10 components' installed100 installed10 "$SLOW_RUNS"
    reconfigure 'reconfigure, 100 components' '10 components' installed100 installed10
    scaled 640 10000
    ./compare 3 - gpuprobe --json -- true >result
    read -r _ peak _ <result
    printf '\nPeak memory with 640 GPUs and 10,000 other functions: %s KiB.\n' "$peak"
}

# chain COUNT: so many libraries with a kernel, each linked to the one before it.
chain() {
    write_project "chain$1" "find_package(GpuProbe REQUIRED)
gpuprobe_component(cuda)
gpuprobe_component(tensor MIN_CC 8.0)
set(before m)
foreach(i RANGE 1 $1)
  add_library(library\${i} SHARED main.c)
  gpuprobe_target_component(library\${i} tensor SOURCES kernel.cu)
  target_link_libraries(library\${i} PUBLIC \${before})
  set(before library\${i})
endforeach()"
    echo '__global__ void kernel() {}' >"chain$1/kernel.cu"
}

row_targets() {
    reconfigure 'reconfigure, 1,000 components' '100 components' installed1000 installed100 "$SLOW_RUNS"
    machine 'host T4 H100'
    chain 30
    chain 300
    reconfigure 'reconfigure, 300 libraries in a chain' '30 libraries' chain300 chain30 "$SLOW_RUNS"
    write_project plain_chain "set(CMAKE_CUDA_ARCHITECTURES 90-real)
enable_language(CUDA)
$(sed -e '1,/^gpuprobe_component(tensor/d' -e 's/gpuprobe_target_component(\(.*\) tensor SOURCES/target_sources(\1 PRIVATE/' \
        chain300/CMakeLists.txt)"
    cp chain300/kernel.cu plain_chain
    reconfigure 'the same' 'the chain with plain CUDA' chain300 plain_chain "$SLOW_RUNS"
}

measure_rows() {
    needs_nvcc
    needs ninja
    export CMAKE_PREFIX_PATH="$PREFIX" CMAKE_GENERATOR="${GENERATOR:-Ninja}"
    "$TEST_CC" -O2 "$BENCHMARK/compare.c" -o compare
    write_project empty ''
    # With one architecture: for `native` and no GPU, CMake would compile for all of them.
    write_project cmakes_way 'include(CheckLanguage)
check_language(CUDA)
set(CMAKE_CUDA_ARCHITECTURES 90-real)
enable_language(CUDA)'
    for count in 1 10 100 1000; do
        write_project installed$count "find_package(GpuProbe REQUIRED)
$(with_components $count)"
    done
    [ $# -gt 0 ] || set -- configure gpu_configure reconfigure check library replay scale targets ctest \
        inspect_library inspect_wheel inspect_scale
    printf '| work | peer | GpuProbe, ms | peer, ms | ratio |\n|---|---|--:|--:|---|\n'
    for wanted_row; do
        machine
        "row_$wanted_row"
    done
}
