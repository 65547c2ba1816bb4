# shellcheck shell=sh
# The program's commands about the machine.

test_plain_report() {
    machine 'host H100' 'function 0000:02:00.0 1a03 2000 030000 ast'
    succeeds gpuprobe --free-memory
    printed "usable: the CUDA driver offers 1 GPU
   0: NVIDIA H100 80GB HBM3 (compute capability 9.0) at 0000:10:00.0
      132 multiprocessors, 16896 CUDA cores, 270336 concurrent threads, 1980 MHz
      79.2 GiB memory, 59.4 GiB free, 2619 MHz
   1: PCI display adapter 1a03:2000 at 0000:02:00.0, bound to ast
driver: $GPUPROBE_SYSROOT/usr/lib/x86_64-linux-gnu/libcuda.so.1, for CUDA 13.0, kernel module 580.82.07"
    machine 'host FUTURE'
    succeeds gpuprobe report
    said 'unknown CUDA cores'
    machine 'hardware T4 bound=nouveau'
    succeeds gpuprobe
    same "$(sed 's/:.*//' "$WORK/out" | xargs)" 'no-driver 0 fix'
}

test_free_memory_changes_nothing_else() {
    for fault in 46 crash hang; do
        machine "host T4 T4 fault=cuCtxCreate_v2:$fault:1"
        succeeds gpuprobe --json --free-memory --timeout 3
        read_json
        json_is status usable
        json_is devices.0.free_memory_bytes 11741429760
        json_is devices.1.free_memory_bytes null
        json_is devices.1.usable true
    done
}

test_needs() {
    machine 'host T4 H100 cuda=12040'
    for needs in '--min-cc 9' '--min-cc=sm_90' '--min-devices 2 --min-cc 75' '--min-memory 85GB' \
        '--min-memory 79.1gib' '--min-driver 12.4' '--min-driver 11'; do
        # shellcheck disable=SC2086 # A list of words.
        succeeds gpuprobe check $needs
        same "$(cat "$WORK/said")" ''
    done
    exits 1 gpuprobe check --min-cc 12
    said 'at least compute capability 12.0' 'Tesla T4'
    exits 1 gpuprobe check --min-cc 8.0 --min-devices 2
    said 'needs 2 GPUs' 'only 1 will do'
    exits 1 gpuprobe check --min-memory 80GiB
    said 80GiB '14.6 GiB'
    exits 1 gpuprobe check --min-driver 12.10
    said 'CUDA 12.10' 'CUDA 12.4'
    machine 'host GB10'
    exits 1 gpuprobe check --min-memory 1GB
    said 'an unknown amount of memory'
}

test_get() {
    machine 'host RTX5090 A100' 'function 0000:03:00.0 1002 744c 030000' 'function 0000:04:00.0 1a03 2000 030000'
    for pair in status=usable usable=1 usable_count=2 device_count=4 nvidia_count=2 amd_count=1 intel_count=0 \
        min_cc=80 max_cc=120 min_memory_mib=32109 driver_cuda_version=13000 device0_cuda_cores=21760 \
        device1_multiprocessors=108 device2_vendor=amd device2_cc=0 device2_name=; do
        succeeds gpuprobe get "${pair%=*}"
        printed "${pair#*=}"
    done
    exits 1 gpuprobe get device4_name
    said 'device_count is 4'
}

test_get_several_keys() {
    machine 'host T4 H100' 'function 0000:03:00.0 1002 744c 030000'
    succeeds gpuprobe get max_cc device2_name STATUS max_cc
    printed "$(printf '90\n\nusable\n90')"
    same "$(driver_calls load)" 1
    exits 1 gpuprobe get status device3_name
    printed ''
    exits 2 gpuprobe get status colour
    printed ''
    mkdir "$(printf 'two\nlines')"
    echo 'no library' >"$(printf 'two\nlines/libcuda.so.1')"
    succeeds gpuprobe get reason usable --driver "$PWD/$(printf 'two\nlines/libcuda.so.1')"
    said lines/libcuda
    same "$(sed 1d "$WORK/out")" 0
}

test_typos_get_a_suggestion() {
    while IFS='|' read -r arguments meant; do
        # shellcheck disable=SC2086 # A list of words.
        exits 2 gpuprobe $arguments
        same "$(sed -n 's/.*(did you mean \(.*\)?).*/\1/p' "$WORK/err")" "$meant" "$arguments"
    done <<'END'
chek|check
rnu|run
gen|generate
Archs|archs
version|--version
--jsno|--json
-json|--json
check --min_cc=8.0|--min-cc
generate --output x|--output-dir
get status usable-count|usable_count
get device12_nmae|device12_name
get device_name|device0_name
frobnicate|
schedul|
-x|
get colour|
END
}

test_run() {
    machine 'host T4 H100 A100'
    # shellcheck disable=SC2016 # For the inner shell.
    show='printf "%s|%s|%s" "${CUDA_VISIBLE_DEVICES-all}" "$1" "$2"; exit 3'
    exits 3 gpuprobe run -- sh -c "$show" sh '' 'a; --b'
    printed 'all||a; --b'
    exits 3 env CUDA_VISIBLE_DEVICES=GPU-00000002,0,1 gpuprobe run --min-cc 8.0 -- sh -c "$show"
    printed 'GPU-00000002,1||'
    exits 77 gpuprobe run --min-cc 10.0 -- touch ran
    said 'skipped' '10.0'
    exits 1 env GPUPROBE_REQUIRE_GPU=1 gpuprobe run --min-cc 10.0 -- touch ran
    absent ran
    exits 127 gpuprobe run -- no-such-program
    said no-such-program
}

test_bad_usage_names_the_cause() {
    machine 'host T4'
    while IFS='|' read -r arguments cause; do
        # shellcheck disable=SC2086 # A list of words.
        exits 2 gpuprobe $arguments
        printed ''
        said "$cause"
    done <<'END'
--jsn|--jsn
repotr|repotr
--json=yes|takes no value
check --json|check does not take --json
check --min-cc|--min-cc needs a value
check --min-cc 8.10|8.10
check --min-memory 8|such as 8GB
check --min-devices 0|'0'
check --min-driver 535.54|not a version
get|needs a key
get colour|usable_count
run true|put -- before
run --|takes a command
--timeout 0|--timeout: '0'
--timeout -1|'-1'
--force maybe|maybe
--sysroot /no/such/folder|/no/such/folder
--driver /no/such/file|/no/such/file
archs --format xml|xml
archs --nvcc /no/such/nvcc|/no/such/nvcc
generate --name demo|--output-dir
generate --name ../x --output-dir new|../x
generate --name demo --output-dir new --component a,colour=red|colour=red
generate --name demo --output-dir new --component a,mode=maybe|maybe
generate --name demo --output-dir new --component a,depends=b|not declared
generate --name demo --output-dir new --component a-b,mode=off --component A_B,mode=off|declared twice
generate --name demo --output-dir new --component a,vendor=amd,min-cc=8.0|min-devices
END
    exits 2 env GPUPROBE_TIMEOUT=soon gpuprobe
    said GPUPROBE_TIMEOUT
    absent new
    same "$(driver_calls load)" 0
}

test_help_and_version() {
    succeeds gpuprobe --help
    said 'usage: gpuprobe' --build-for
    for command in report doctor check run get archs generate capture; do
        succeeds gpuprobe "$command" --help
        said "usage: gpuprobe $command " --timeout 'Exit status'
        same "$(gpuprobe help "$command")" "$(cat "$WORK/out")"
        same "$(grep '.\{81\}' "$WORK/out")" '' 'lines wider than a terminal'
    done
    succeeds gpuprobe genrate -h
    said 'usage: gpuprobe [COMMAND]' 'did you mean generate?'
    succeeds gpuprobe --version
    printed "gpuprobe $(sed -n 's/^Version: //p' "$PREFIX/lib/pkgconfig/gpuprobe.pc")"
}

test_flags_win_over_variables() {
    machine 'host T4' 'libcuda A100 folder=elsewhere'
    succeeds env GPUPROBE_FORCE=no-gpu gpuprobe check --force usable
    succeeds env GPUPROBE_DRIVER=/no/such/file gpuprobe get device0_name \
        --driver "$GPUPROBE_SYSROOT/elsewhere/libcuda.so.1"
    printed 'NVIDIA A100-SXM4-80GB'
}

test_verbose_shows_evidence_and_rule() {
    machine 'host T4 error=100' 'remove dev/nvidia0'
    succeeds gpuprobe --json
    mv "$WORK/out" quiet
    succeeds gpuprobe --json --verbose
    cmp quiet "$WORK/out"
    said '10de:1eb8' 'version 580.82.07' '/dev/nvidiactl has mode 0666' 'error 100' \
        'by the rule "a device node is absent"'
}

test_closed_node_names_its_group() {
    needs_unprivileged
    machine 'host T4 error=100' 'mode dev/nvidiactl 060' "file etc/group root-like:x:77777:\nvideo:x:$(id -g):me\n"
    cp "$PREFIX/bin/gpuprobe" .
    succeeds unprivileged ./gpuprobe
    said '/dev/nvidiactl (group video, mode 0060)' 'usermod -aG video'
}

test_ignored_sigchld_and_a_killed_parent() {
    machine 'host T4 fault=cuInit:crash'
    succeeds env --ignore-signal=CHLD gpuprobe get status
    printed crashed
    machine 'host T4 fault=cuInit:hang'
    gpuprobe &
    until [ "$(driver_calls hang)" = 1 ]; do sleep 0.1; done
    kill -9 $!
    has_ended "$(driver_callers hang)" || fail 'the child outlived its parent'
}

test_many_devices() {
    machine 'libcuda H100*640'
    devices=$GPUPROBE_SYSROOT/sys/bus/pci/devices
    list_gpus 'H100*640' | cut -d' ' -f1 >gpus
    layer_function 0200:00:00.0 10de 2330 030200 nvidia
    (cd "$devices" && while read -r address; do ln -s 0200:00:00.0 "$address"; done <"$WORK/gpus")
    add_bridges 10000
    succeeds gpuprobe --json
    same "$(grep -c '"sources": \["driver", "pci"\]' "$WORK/out")" 640
    same "$(gpuprobe get device_count)" 641
}
