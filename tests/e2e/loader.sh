# shellcheck shell=sh
# Finding the driver through the real loader. LD_LIBRARY_PATH comes before any driver of this
# machine's own, so these hold with or without one.

loader_report() {
    succeeds env -u GPUPROBE_SYSROOT "LD_LIBRARY_PATH=$1" gpuprobe --json
    read_json
}

test_reports_the_file_really_loaded() {
    machine 'libcuda A10G folder=first' 'libcuda T4 folder=second'
    loader_report "/no/such/folder:$GPUPROBE_SYSROOT/first:$GPUPROBE_SYSROOT/second"
    json_is driver.path "$GPUPROBE_SYSROOT/first/libcuda.so.1"
    json_is devices.0.name 'NVIDIA A10G'
    json_is fix null
}

# As with a folder of ld.so.conf, which a test cannot change.
test_a_folder_that_only_the_loader_knows() {
    machine 'libcuda T4 folder=hidden'
    cp "$PREFIX/bin/gpuprobe" "$GPUPROBE_SYSROOT"
    # shellcheck disable=SC2016 # For the loader.
    succeeds env -u GPUPROBE_SYSROOT 'LD_LIBRARY_PATH=$ORIGIN/hidden' "$GPUPROBE_SYSROOT/gpuprobe"
    said 'Tesla T4'
}

test_no_child_without_a_library() {
    needs strace
    ASAN_OPTIONS=detect_leaks=0 succeeds env -u GPUPROBE_SYSROOT strace -f -o calls gpuprobe --json
    read_json
    if ! grep -qx 'driver.path=null' flat || command -v nvidia-smi; then
        does_not_apply "this machine has NVIDIA's driver"
    fi
    holds calls libcuda.so.1
    lacks calls clone
}

test_skips_damaged_files() {
    machine 'libcuda T4 folder=good' 'file empty/libcuda.so.1' 'libcuda folder=cut' \
        'truncate cut/libcuda.so.1 5000' 'fifo pipe/libcuda.so.1' 'libcuda folder=narrow'
    printf '\001' | dd of="$GPUPROBE_SYSROOT/narrow/libcuda.so.1" bs=1 seek=4 conv=notrunc 2>/dev/null
    for bad in empty cut pipe narrow; do
        loader_report "$GPUPROBE_SYSROOT/$bad:$GPUPROBE_SYSROOT/good"
        json_is status usable
        json_is driver.path "$GPUPROBE_SYSROOT/good/libcuda.so.1"
        if [ $bad = narrow ]; then json_is fix null; else said "damaged $GPUPROBE_SYSROOT/$bad/"; fi
    done
}

test_does_not_look_past_a_stub() {
    machine 'libcuda folder=stubs error=34' 'libcuda T4 folder=good'
    loader_report "$GPUPROBE_SYSROOT/stubs:$GPUPROBE_SYSROOT/good"
    json_is driver.error_code 34
    same "$(driver_calls load)" 1
}

test_never_the_current_directory() {
    machine 'libcuda T4 folder=here' 'libcuda T4 folder=unversioned file=libcuda.so'
    link_with_library "$SOURCE/tests/programs/library_threads.c" -o threads
    cd "$GPUPROBE_SYSROOT/here" || exit
    for path in . "/usr/lib:" "$GPUPROBE_SYSROOT/unversioned"; do
        loader_report "$path"
        succeeds env -u GPUPROBE_SYSROOT "LD_LIBRARY_PATH=$path" "$WORK/threads"
    done
    same "$(driver_calls load)" 0
}

test_a_library_that_is_no_driver() {
    machine 'host T4'
    echo 'int cuInit(unsigned flags) { return (int)flags; }' >other.c
    succeeds "$TEST_CC" -shared -fPIC other.c -o other.so
    succeeds gpuprobe --driver other.so
    said 'driver-error:' 'has no cuDeviceGetCount'
}
