# shellcheck shell=sh
# libgpuprobe, as programs outside the project use it.

PROGRAMS=$SOURCE/tests/programs

# Builds a program together with the library's source, under other flags than the installed one.
build_with_source() {
    succeeds "$@" -I"$SOURCE/probe" -I"$SOURCE/probe/include" -I"$OWN_BUILD/CMakeFiles/GpuProbe/embedded" \
        "$SOURCE/probe/library.c" -pthread -ldl
}

test_asks_once_and_quietly() {
    link_with_library "$PROGRAMS/library_threads.c" -o threads
    for nothing in 'file notes' 'libcuda error=100' 'host H100 error=803'; do
        machine "$nothing"
        succeeds ./threads
        same "$(cat "$WORK/said")" 0
    done
    machine 'host H100 delay_ms=100'
    succeeds ./threads
    printed 16
    same "$(driver_calls cuInit) $(driver_calls context)" '1 0'
}

test_thread_sanitizer() {
    needs setarch
    echo 'int main(void) { return 0; }' >empty.c
    # It cannot start under the address randomisation of recent kernels.
    { "$TEST_CC" -fsanitize=thread empty.c -o empty && setarch -R ./empty; } 2>/dev/null || skip 'ThreadSanitizer does not work'
    build_with_source "$TEST_CC" -g -fsanitize=thread "$PROGRAMS/library_threads.c" -o threads
    machine 'host H100 delay_ms=100'
    succeeds setarch -R ./threads
    same "$(cat "$WORK/said")" 16
}

test_no_leaks() {
    echo 'int main(void) { return 0; }' >empty.c
    { "$TEST_CC" -fsanitize=address empty.c -o empty && ./empty; } 2>/dev/null || skip 'AddressSanitizer does not work'
    build_with_source "$TEST_CC" -g -fsanitize=address "$PROGRAMS/library_calls.c" -o calls
    machine 'host H100'
    for call in fields select 'check colour=red' 'can-run fast' 'can-run 90'; do
        # shellcheck disable=SC2086 # A list of words.
        succeeds ./calls $call
        did_not_say LeakSanitizer
    done
}

test_static_from_cxx_through_pkg_config() {
    needs c++ pkg-config
    # shellcheck disable=SC2046,SC2086 # Lists of words.
    succeeds c++ $TEST_CFLAGS -Wall -Werror -x c++ "$PROGRAMS/library_threads.c" -o threads \
        $(pkg_config "$PREFIX" --cflags --libs --static gpuprobe | sed 's/-lgpuprobe/-l:libgpuprobe.a/')
    machine 'host T4'
    succeeds ./threads
    printed 16
}

test_exports_only_its_interface() {
    needs nm readelf
    sed -n 's/^GPUPROBE_API.*[ *]\(gpuprobe_[a-z_]*\)(.*/\1/p' "$PREFIX/include/gpuprobe.h" | sort >declared
    holds declared gpuprobe_can_run
    nm -D --defined-only "$PREFIX/lib/libgpuprobe.so" | awk '$2 != "A" && $3 !~ /^_(init|fini|end|edata|_bss_start)$/ { print $3 }' | sort | diff - declared
    nm -g --defined-only "$PREFIX/lib/libgpuprobe.a" | awk 'NF == 3 { print $3 }' | sort | diff - declared
    succeeds readelf -d "$PREFIX/lib/libgpuprobe.so"
    said '[libgpuprobe.so.1]'
    did_not_say libcuda
}

test_can_run() {
    link_with_library "$PROGRAMS/library_calls.c" -o calls
    while read -r gpu answer list; do
        machine "libcuda $gpu"
        succeeds ./calls can-run "$list"
        same "$(cat "$WORK/out")" "$answer" "$list on $gpu"
    done <<'END'
A10G 1 80-real
A10G 0 75-real;89-real;90-virtual
A10G 1 7.5+PTX
RTX4090 0 87-real
ORIN 0 86-real
ORIN 1 86
H100 1 sm_90a
B200 0 90a
GB10 1 120f-real
GB10 0 120a 100f
H100 -1 ninety
H100 -1
END
}

test_report() {
    link_with_library "$PROGRAMS/library_calls.c" -o calls
    machine 'host T4' 'function 0000:03:00.0 1002 744c 030000'
    succeeds ./calls whole-json
    gpuprobe --json | diff - "$WORK/out"
    succeeds ./calls json
    read_json
    json_is status usable
    json_is backends.hip.status not-probed
    succeeds ./calls fields
    printed '2 Tesla T4 7.5 75 11741429760 -1 1'
    succeeds ./calls check 'min-cc=7.5,min-memory=8GB'
    printed '1 '
    succeeds ./calls check min-devices=2
    said '0 needs 2 GPUs'
    succeeds ./calls check min-cc=new
    said "-1 " "'new'"
    succeeds ./calls init
    printed '-1 0 -1'
    GPUPROBE_TIMEOUT=soon succeeds ./calls check ''
    said "0 not-probed: GPUPROBE_TIMEOUT: 'soon'"
    GPUPROBE_FORCE=no-gpu succeeds ./calls can-run 75
    printed 0
}

test_selection() {
    link_with_library "$PROGRAMS/library_calls.c" -o calls
    succeeds ./calls select
    said 'chose cpu; 2 errors; 0 starts' 'cuda: no-gpu' "typo: " "'new'"
    machine 'host T4' 'function 0000:03:00.0 1002 744c 030000'
    succeeds ./calls select
    said 'chose cuda; 2 errors; 1 starts' 'hopper: its code is for 90a' 'moody: it did not start' 'amd: not tried'
    succeeds ./calls select amd
    said 'chose amd'
    succeeds ./calls select hopper
    said 'chose nothing'
    machine 'host H100'
    succeeds ./calls select cpu
    same "$(driver_calls load)" 0
    succeeds ./calls select
    said 'chose hopper; 2 errors; 0 starts'
}

test_in_a_child() {
    link_with_library "$PROGRAMS/library_in_child.c" -o in_child
    echo 'int other;' >other.c
    succeeds "$TEST_CC" -shared -fPIC other.c -o other.so
    export GPUPROBE_TIMEOUT=3
    for pair in noise:usable crash:crashed exit:crashed hang:timeout; do
        machine "host H100 delay_ms=50 fault=cuInit:${pair%:*}"
        succeeds ./in_child "$WORK/other.so"
        same "$(cat "$WORK/said")" "${pair#*:}"
    done
    GPUPROBE_EXECUTABLE=/bin/true succeeds ./in_child
    printed not-probed
}

test_in_a_child_without_the_program() {
    build_with_source "$TEST_CC" -DGP_BINDIR='"/nowhere"' "$PROGRAMS/library_in_child.c" -o in_child
    for pair in 0:usable crash:crashed; do
        machine "host H100 fault=cuInit:${pair%:*}"
        succeeds env PATH=/nowhere ./in_child
        printed "${pair#*:}"
    done
}

# Some, such as OpenBLAS's, stop threads that may be at work.
test_fork_handlers_do_not_run() {
    getconf GNU_LIBC_VERSION | grep -qE ' 2\.(3[4-9]|[4-9][0-9])' || does_not_apply 'it takes glibc 2.34'
    link_with_library "$PROGRAMS/library_bystander.c" -o bystander
    machine 'host H100'
    succeeds ./bystander
    printed usable
}

# The file that the simulated driver writes to when it is loaded.
driver_log() { find "$GPUPROBE_SYSROOT" -name 'libcuda*.conf' | sed 's/conf$/log/'; }

# interrupted ACTION STATUSES: while the driver is asked, and then while the report is completed.
interrupted() {
    link_with_library "$PROGRAMS/library_interrupted.c" -o interrupted
    for mode in in-process in-child; do
        machine 'host H100 delay_ms=400'
        succeeds ./interrupted "$1" "$mode" "$(driver_log)"
        same "$(tr '\n' ' ' <out)" "$(echo "$2" | sed 's/STATUS/usable/g')" "$mode"
    done
    machine "smi echo yes >$WORK/asked; sleep 0.4; echo 00000000:3B:00.0, 0x1EB810DE, GPU-1, Tesla T4"
    succeeds ./interrupted "$1" in-process asked
    same "$(tr '\n' ' ' <out)" "$(echo "$2" | sed 's/STATUS/no-driver/g')"
}

test_worker_forked_during_the_first_question() { interrupted fork 'STATUS STATUS '; }
test_thread_cancelled_during_the_first_question() { interrupted cancel 'STATUS '; }

test_thread_cancelled_while_it_opens_a_report() { interrupted cancel-open 'STATUS '; }

test_a_late_report_is_the_same_report() {
    printf '%s\n' '#include <gpuprobe.h>' '#include <stdio.h>' '#include <unistd.h>' \
        'int main(void) { gpuprobe_cuda_usable(); sleep(2);' \
        '    return puts(gpuprobe_report_value(gpuprobe_machine(), "status")) < 0; }' >late.c
    link_with_library late.c -o late
    machine 'smi echo 00000000:3B:00.0, 0x1EB810DE, [N/A], Tesla T4'
    GPUPROBE_TIMEOUT=1.5 succeeds ./late
    printed no-driver
}

test_worker_leaves_a_starting_driver_alone() {
    link_with_library "$PROGRAMS/library_interrupted.c" -o interrupted
    machine 'host H100 delay_ms=400'
    succeeds ./interrupted fork in-process "$(driver_log)"
    same "$(driver_callers load | sort -u | grep -c .)" 2 'processes that loaded it afresh'
}

test_worker_forked_while_the_driver_hangs() {
    link_with_library "$PROGRAMS/library_interrupted.c" -o interrupted
    machine 'host H100 fault=cuInit:hang'
    GPUPROBE_TIMEOUT=1 succeeds ./interrupted fork in-child "$(driver_log)"
    same "$(tr '\n' ' ' <out)" 'timeout timeout '
}

# The worker holds copies of the caller's descriptors, so no pipe tells of the caller's death.
test_child_ends_with_a_caller_that_has_a_worker() {
    link_with_library "$PROGRAMS/library_interrupted.c" -o interrupted
    machine "smi echo \$\$ >$WORK/hung; exec sleep 30"
    exits 137 ./interrupted die in-process hung
    has_ended "$(cat hung)" || fail 'nvidia-smi outlived the caller'
    kill "$(cat out)"
}

test_privileged_programs_ignore_the_variables() {
    [ "$(id -u)" = 0 ] || does_not_apply 'making a set-group-ID program takes root'
    build_with_source "$TEST_CC" "$PROGRAMS/library_calls.c" -o calls
    machine 'host FUTURE'
    succeeds ./calls json
    said 'A GPU of the future'
    chgrp 65534 calls && chmod g+s calls
    GPUPROBE_FORCE=usable GPUPROBE_VERBOSE=1 succeeds ./calls json
    said '"forced": false'
    did_not_say 'A GPU of the future' 'gpuprobe:'
}
