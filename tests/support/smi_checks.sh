# shellcheck shell=sh disable=SC2034 # DEMO is for projects.sh.
# GpuProbe held against the nvidia-smi on PATH. What is worth keeping goes to the folder $RESULTS.

# smi FIELD,...: a line for each GPU.
smi() {
    nvidia-smi "--query-gpu=$1" --format=csv,noheader,nounits >"$WORK/smi" || fail "nvidia-smi has no $1"
    sed 's/, /,/g' "$WORK/smi"
}

as_set() { sort | xargs; }

# These two read the JSON that read_json has read.
json_value() { sed -n "s/^$1=//p" "$WORK/flat"; }
of_usable_gpus() {
    sed -n 's/\.usable=true$//p' "$WORK/flat" | while read -r device; do json_value "$device.$1"; done | as_set
}

# nvidia-smi writes 00000000:3B:00.0 for 0000:3b:00.0.
smi_addresses() { smi "pci.bus_id${1:+,$1}" | sed -E 's/^0{0,4}([0-9A-F]{4,}:[^,]*)/\L\1/'; }

# is_between WHAT OURS THEIRS LOW HIGH: the bounds are arithmetic on `theirs`.
is_between() {
    case $3 in *[!0-9]*) echo "not compared: nvidia-smi gives $3 for $1" && return ;; esac
    theirs=$3
    case $2 in '' | *[!0-9]*) fail "GpuProbe has no $1, and nvidia-smi gives $3" ;; esac
    # shellcheck disable=SC2004 # The bounds are expressions.
    [ $(($2 >= ($4) && $2 <= ($5))) = 1 ] || fail "GpuProbe gives $2 for $1, and nvidia-smi $3"
}

in_mib() { awk '$0 + 0 == $0 { printf "%d", $0 / 1048576 }'; }

check_figures_of_gpus() {
    smi_addresses uuid,compute_cap,memory.total,memory.free,clocks.max.sm,clocks.max.memory,name >rows
    [ -s rows ] || fail "nvidia-smi gave no figures"
    while IFS=, read -r address uuid capability total free clock memory_clock name; do
        gpu=$(sed -n "s/\.uuid=$uuid\$//p" "$WORK/flat")
        same "$(json_value "$gpu.name")" "$name" name
        same "$(json_value "$gpu.pci_bus_id")" "$address" 'PCI address'
        same "$(json_value "$gpu.compute_capability")" "$capability" 'compute capability'
        # nvidia-smi counts the memory that the driver reserves; CUDA does not.
        is_between 'total memory' "$(json_value "$gpu.total_memory_bytes" | in_mib)" "$total" 'theirs * 9 / 10' theirs
        # The context that reads it takes some.
        is_between 'free memory' "$(json_value "$gpu.free_memory_bytes" | in_mib)" "$free" 'theirs - 1536' 'theirs + 256'
        # CUDA gives the rated boost clock, which on a laptop is far below the highest.
        is_between 'GPU clock' "$(json_value "$gpu.clock_mhz")" "$clock" 'theirs * 3 / 10' 'theirs + 1'
        is_between 'memory clock' "$(json_value "$gpu.memory_clock_mhz")" "$memory_clock" 'theirs * 8 / 10' 'theirs + 1'
    done <rows
}

check_report() {
    succeeds gpuprobe --json --free-memory
    read_json
    same "$(of_usable_gpus uuid)" "$(smi uuid | as_set)" 'usable GPUs'
    check_figures_of_gpus
    exists "$(json_value driver.path)"
    same "$(json_value driver.cuda_version)" \
        "$(nvidia-smi | sed -nE 's/.*CUDA[A-Z ]* Version: *([0-9.]+).*/\1/p')" 'CUDA version'
    [ -e "${GPUPROBE_SYSROOT:-}/dev/dxg" ] || # WSL has no kernel module.
        same "$(json_value driver.kernel_version)" "$(smi driver_version | head -n 1)" 'driver version'
    succeeds env CUDA_VISIBLE_DEVICES= gpuprobe get status
    printed hidden
}

check_launch() {
    gpuprobe doctor --launch >"$RESULTS/doctor.txt" || true # Its exit code is also about toolkits.
    succeeds gpuprobe --json --launch
    read_json
    same "$(of_usable_gpus uuid)" "$(smi uuid | as_set)" "GPUs that ran the kernel: $(json_value reason)"
    said 'the test kernel ran on each'
}

check_library() {
    link_with_library "$SOURCE/tests/programs/library_uuids.c" -o uuids
    for place in here in-child; do
        succeeds ./uuids $place
        same "$(as_set <"$WORK/out")" "$(smi uuid | as_set)" "the library's GPUs, asked $place"
    done
}

# uuids_with CONDITION: of the GPUs whose compute capability, `cc`, meets a condition of awk.
uuids_with() { smi compute_cap,uuid | awk -F, "{ cc = \$1 } $1 { print \$2 }" | as_set; }

check_run() {
    for capability in $(smi compute_cap | sort -u); do
        succeeds gpuprobe run --min-cc "$capability" -- gpuprobe --json
        read_json
        same "$(of_usable_gpus uuid)" "$(uuids_with "cc >= $capability")" "GPUs seen with --min-cc $capability"
    done
    exits 77 gpuprobe run --min-cc "$(smi compute_cap | sort -n | awk 'END { printf "%.1f", $0 + 0.1 }')" -- true
    exits 77 gpuprobe run --min-devices $(($(smi uuid | wc -l) + 1)) -- true
    last=$(smi uuid | tail -n 1)
    succeeds env "CUDA_VISIBLE_DEVICES=$last" gpuprobe run -- gpuprobe --json
    read_json
    same "$(of_usable_gpus uuid)" "$last" 'the GPU named by its UUID'
}

# example_passes NAME TEST...: builds it, and needs these tests to pass. CTest accepts a skip.
example_passes() {
    DEMO=$SOURCE/examples/$1 BUILD=$WORK/$1
    shift
    configure
    build --parallel
    succeeds ctest --test-dir "$BUILD" -j4 --output-on-failure
    for name; do
        grep -qE "Test +#[0-9]+: $name \.+ +Passed" "$WORK/out" || fail "the kernel of $name did not run:
$(cat "$WORK/out")"
    done
}

check_examples() {
    needs_nvcc
    example_passes saxpy on_gpu
    ampere=$(uuids_with 'cc >= 8') hopper=$(uuids_with 'cc == 9')
    "$NVCC" --version | grep -qE 'release (1[2-9]|[2-9][0-9])' || hopper= # Its MIN_TOOLKIT.
    example_passes components cuda ${ampere:+ampere} ${hopper:+hopper}
    succeeds gpuprobe doctor
}

check_capture() {
    gpuprobe capture --launch >"$RESULTS/capture.txt"
    for uuid in $(smi uuid); do lacks "$RESULTS/capture.txt" "$uuid"; done
    succeeds gpuprobe --json --replay "$RESULTS/capture.txt"
    read_json
    same "$(of_usable_gpus pci_bus_id)" "$(smi_addresses | as_set)" 'GPUs in the capture'
}

# A measurement: it fails only if one of the two does.
check_speed() {
    succeeds "$TEST_CC" -O2 "$SOURCE/tests/benchmark/compare.c" -o compare
    succeeds "$TEST_CC" -O2 "$SOURCE/tests/benchmark/only_init.c" -o only_init -ldl
    succeeds gpuprobe --json
    read_json
    ./compare 5 - "$PREFIX/bin/gpuprobe" check -- ./only_init "$(json_value driver.path)" >result
    read -r ours _ our_code bare _ bare_code <result
    same "$our_code $bare_code" '0 0' 'exit codes of check and of cuInit'
    awk -v ours="$ours" -v bare="$bare" 'BEGIN {
        printf "gpuprobe check: %.1f ms; only cuInit: %.1f ms; ratio %.2f (medians of 5)\n", ours, bare, ours / bare
    }' | tee "$RESULTS/speed.txt"
}
