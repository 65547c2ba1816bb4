# shellcheck shell=sh
# When the system fails the probe: whole files, a clear error, and no wrong verdict.

# Brings the program as ./faulty, in which FAULT makes calls fail: see fault_wrappers.c.
use_faulty() {
    cp "$OWN_BUILD/tests/faulty" .
    export FAULT_MARK="$WORK/mark"
}

GENERATE='generate --name demo --component cuda,run-only --output-dir'
FILES='demo-gpu.pc demo_gpu.h demo-with-cuda.pc'

# shellcheck disable=SC2086 # It is a list of words.
generate_with() { "$1" $GENERATE "$2"; }

# Fills old/ from one machine and new/ from another, which stays the machine.
old_and_new() {
    machine 'host T4'
    old_machine=$GPUPROBE_SYSROOT
    succeeds generate_with gpuprobe old
    machine 'host H100'
    succeeds generate_with gpuprobe new
    for file in $FILES; do
        ! cmp -s "old/$file" "new/$file" || fail "$file does not tell the machines apart"
    done
    cp -r old files
}

each_file_is_whole() {
    for file in $FILES; do
        cat "files/$file" >seen # It may be replaced between two looks.
        cmp -s seen "old/$file" || cmp -s seen "new/$file" || fail "$file is torn"
    done
}

# This also sees a draft that was left behind.
files_are() { diff -r files "$1" || fail "the files are not the $1 ones"; }

test_full_disk() {
    use_faulty
    old_and_new
    for nth in 1 2 3; do
        FAULT="write $nth" && export FAULT
        exits 2 generate_with ./faulty files
        said 'cannot write files/demo' 'No space left on device'
        files_are old
    done
}

test_failed_rename() {
    use_faulty
    old_and_new
    export FAULT='rename 2'
    exits 2 generate_with ./faulty files
    said 'cannot replace' demo_gpu.h
    each_file_is_whole
    same "$(ls -A files)" "$(ls -A old)"
}

test_killed_while_writing() {
    use_faulty
    old_and_new
    for nth in 1 2 3; do
        FAULT="die $nth" && export FAULT
        exits 137 generate_with ./faulty files
        succeeds diff -r -x '.gpuprobe-*.tmp' files old
    done
    succeeds generate_with gpuprobe files
    succeeds diff -r -x '.gpuprobe-*.tmp' files new
}

test_read_only_folder() {
    needs_unprivileged
    old_and_new
    cp "$PREFIX/bin/gpuprobe" . # Another user may not reach the build.
    chmod 555 files
    # shellcheck disable=SC2086 # It is a list of words.
    for folder in files files/below; do
        exits 2 unprivileged ./gpuprobe $GENERATE $folder
        said "$folder" 'Permission denied'
        files_are old
    done
}

test_many_runs_into_one_folder() {
    old_and_new
    new_machine=$GPUPROBE_SYSROOT runs=
    for run in $(seq 16); do
        for GPUPROBE_SYSROOT in "$old_machine" "$new_machine"; do
            { generate_with gpuprobe files && generate_with gpuprobe fresh/a/b/c; } 2>>log &
            runs="$runs $!"
        done
    done
    for run in $runs; do
        each_file_is_whole
        wait "$run" || fail "a run failed: $(cat log)"
    done
    each_file_is_whole
    same "$(ls -A files)" "$(ls -A old)"
    same "$(ls -A fresh/a/b/c)" "$(ls -A old)"
}

test_output_that_cannot_be_written() {
    machine 'host H100'
    for command in --json report 'get status' --help; do
        exits 2 sh -c "gpuprobe $command >&-"
        said 'cannot write to standard output'
        exits 2 sh -c "gpuprobe $command >/dev/full"
        said 'cannot write to standard output: No space left on device'
    done
}

test_closed_standard_streams() {
    old_and_new
    gpuprobe --json >right
    for closed in '<&-' '2>&-' '<&- 2>&-'; do
        succeeds sh -c "gpuprobe --json --verbose $closed"
        printed "$(cat right)"
    done
    for closed in '<&-' '>&-' '2>&-' '<&- >&-' '>&- 2>&-' '<&- >&- 2>&-'; do
        succeeds sh -c "gpuprobe check --verbose $closed"
        exits 1 sh -c "gpuprobe check --min-cc 10.0 $closed"
        cp old/* files
        succeeds sh -c "gpuprobe $GENERATE files --verbose $closed"
        files_are new
    done
}

test_no_child_process() {
    use_faulty
    machine 'host H100'
    for fault in 'fork:Resource temporarily unavailable' 'pipe:Too many open files'; do
        export FAULT="${fault%:*} 1+"
        succeeds ./faulty --json
        read_json
        json_is status not-probed
        json_is devices.0.usable false
        said "${fault#*:}"
        exits 1 ./faulty check
        said not-probed "${fault#*:}"
        echo 'gpuprobe_component(cuda)
gpuprobe_detect(REQUIRED)' | project
        configure_fails "-DGPUPROBE_EXECUTABLE=$WORK/faulty"
        said 'Warning' 'a usable GPU is required'
    done
}

# sweep CHECK COMMAND...: fails each allocation in turn, and calls CHECK with the exit code.
sweep() {
    check=$1 nth=0
    shift
    while nth=$((nth + 1)) && export FAULT="allocate $nth" && code=0; do
        FAULT_MARK=$WORK/marks/$nth
        "$@" >out 2>err || code=$?
        [ -e "$FAULT_MARK" ] || break
        [ "$code" != 2 ] || grep -q 'out of memory' err || fail "$FAULT: $(cat err)"
        "$check" "$code" || fail "$FAULT: exit $code: $(cat out err)"
    done
    same "$code" 0 'with no failure'
    [ "$nth" -gt 100 ] || fail "only $nth allocations were seen"
    rm marks/*
}

# The child that asks the driver can run out too, and then the report says so.
report_is_honest() {
    case $1 in
    2) [ ! -s out ] ;;
    0) cmp -s out right || { grep -q '"status": "not-probed"' out && grep -q 'out of memory' out; } ;;
    *) false ;;
    esac
}

test_no_memory_for_a_report() {
    use_faulty
    mkdir marks
    for description in 'host H100' 'host H100 error=803'; do
        machine "$description"
        gpuprobe --json >right
        sweep report_is_honest ./faulty --json
    done
}

files_are_honest() {
    case $1 in
    0) files_are new ;;
    2) diff -r files old >/dev/null || files_are new ;;
    *) return 1 ;;
    esac
    cp old/* files
}

test_no_memory_for_generating() {
    use_faulty
    mkdir marks
    old_and_new
    gpuprobe --json >node.json
    export GPUPROBE_BUILD_FOR=node.json
    sweep files_are_honest generate_with ./faulty files
}

library_sweep() {
    # shellcheck disable=SC2086 # The flags are a list of words.
    succeeds "$TEST_CC" $TEST_CFLAGS -I"$PREFIX/include" "$SOURCE/tests/programs/fault_sweep.c" \
        "$PREFIX/lib/libgpuprobe.a" -pthread -ldl -o sweep \
        -Wl,--wrap=malloc,--wrap=realloc,--wrap=calloc,--wrap=free
    machine 'host H100'
    succeeds env GPUPROBE_EXECUTABLE="$PREFIX/bin/gpuprobe" ./sweep "$1"
    same "$(grep -c allocations out)" 4 sweeps
    same "$(cat err)" '' 'standard error'
}

test_no_memory_in_the_library() { library_sweep in-process; }
test_no_memory_in_the_library_with_a_child() { library_sweep in-child; }

test_no_descriptors_left_is_not_no_gpu() {
    link_with_library "$SOURCE/tests/programs/fault_no_descriptors.c" -o status
    machine 'host H100'
    succeeds ./status
    printed 'not-probed usable'
}

test_preloaded_library_that_prints() {
    succeeds "$TEST_CC" -shared -fPIC "$SOURCE/tests/programs/fault_chatter.c" -ldl -o chatter.so
    machine 'host H100'
    gpuprobe --json >right
    succeeds env LD_PRELOAD="$WORK/chatter.so" ASAN_OPTIONS="${ASAN_OPTIONS:-}:verify_asan_link_order=0" \
        gpuprobe --json
    printed "$(cat right)"
    said 'chatter: loaded' 'chatter: unloaded'
}

# The child lingers for 90 seconds: that it is still there shows that nobody waited for it.
test_child_that_cannot_be_killed() {
    use_faulty
    machine 'host H100 fault=cuInit:hang'
    FAULT='kill 1+' ./faulty --json --timeout 3 2>&1 | cat >out
    child=$(driver_callers hang)
    [ -n "$child" ] || fail "the driver was not reached: $(cat out)"
    grep -q '^State:.*[RSD] ' "/proc/$child/status" || fail 'the child ended before the probe'
    kill -KILL "$child"
    read_json
    json_is status timeout
}

# The program ./hang ignores polite signals, has a child that does too, and lists both in ./hung.
prepare_to_interrupt() {
    succeeds "$TEST_CC" "$SOURCE/tests/programs/fault_signal.c" -o interrupt
    cat >hang <<EOF
#!/bin/sh
trap '' HUP INT TERM
sleep 30 &
echo \$\$ \$! >"$WORK/hung.new" && mv "$WORK/hung.new" "$WORK/hung"
wait
EOF
    chmod +x hang
}

# Sends SIGHUP, SIGINT, SIGKILL and SIGTERM to a run each.
interrupts_leave_no_process() {
    for signal in 1 2 9 15; do
        succeeds ./interrupt "$signal" hung "$@"
        read -r parent child <hung && rm hung
        { has_ended "$parent" && has_ended "$child"; } || fail "signal $signal left a process running"
    done
}

test_interrupt_while_nvidia_smi_hangs() {
    prepare_to_interrupt
    machine "smi exec $WORK/hang"
    interrupts_leave_no_process gpuprobe
}

# compiles_with SHELL-CODE: a toolkit whose nvcc answers questions, and then runs the code.
compiles_with() {
    machine 'host H100'
    toolkit 12.4
    printf '%s\n' "$1" >>"$NVCC"
    mkdir temporary
    export TMPDIR="$WORK/temporary"
}

temporary_folder_empties() {
    for _ in $(seq 50); do
        [ -n "$(ls -A temporary)" ] || return 0
        sleep 0.1
    done
    fail "left behind: $(ls -A temporary)"
}

test_interrupt_while_nvcc_hangs() {
    prepare_to_interrupt
    compiles_with "exec $WORK/hang"
    interrupts_leave_no_process gpuprobe generate --name demo --output-dir files --component cuda --nvcc "$NVCC"
    temporary_folder_empties
}

# nvcc removes all of its own files on SIGINT, but only some on SIGTERM.
test_interrupted_compiler_may_clean_up() {
    prepare_to_interrupt
    # shellcheck disable=SC2016 # For the compiler's shell.
    compiles_with 'trap "rm $TMPDIR/part; exit" INT; touch "$TMPDIR/part"; sleep 30 & wait'
    succeeds ./interrupt 2 temporary/part gpuprobe generate --name demo --output-dir files --component cuda --nvcc "$NVCC"
    temporary_folder_empties
}

test_command_of_run_inherits_no_child() {
    use_faulty
    machine 'host H100 fault=cuInit:hang'
    # The command prints its id and that of the parent of the child, which still lingers.
    # shellcheck disable=SC2016 # For the inner shell.
    succeeds env FAULT='kill 1+' GPUPROBE_FORCE=usable ./faulty run --timeout 1 -- \
        sh -c 'echo $$ $(grep PPid "/proc/$(sed -n "s/^hang //p" "$0")/status")' \
        "$(find "$GPUPROBE_SYSROOT" -name 'libcuda*.log')"
    kill -KILL "$(driver_callers hang)"
    read -r command _ parent <out
    [ "${parent:-$command}" != "$command" ] || fail "the command has the child: $(cat out)"
}

test_caller_of_the_library_is_left_no_child() {
    machine "smi echo \$\$ >$WORK/hung; exec sleep 30"
    succeeds env FAULT='kill 1+' GPUPROBE_TIMEOUT=1 "$OWN_BUILD/tests/bystander"
    kill -KILL "$(cat hung)" || fail 'the child did not linger'
    said no-gpu
    did_not_say 'a child was left'
}
