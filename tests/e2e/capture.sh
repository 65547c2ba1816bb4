# shellcheck shell=sh
# gpuprobe capture and --replay. Every case of tests/machines is captured and replayed too.

test_names_nobody() {
    machine 'hardware T4 T4' 'module T4 T4' 'nodes 2' 'file proc/sys/kernel/hostname orion.example.org\n' \
        'file proc/driver/nvidia/version NVRM version: Kernel Module 570.144 (erika@builder7)\n' \
        'libcuda T4 T4 folder=scratch/orion/erika/lib' 'amd gfx90a gfx90a' rocr
    export HIP_VISIBLE_DEVICES=GPU-0041
    USER=erika succeeds gpuprobe capture --driver "$GPUPROBE_SYSROOT/scratch/orion/erika/lib/libcuda.so.1"
    said /scratch/host/user/lib/libcuda.so.1 570.144
    did_not_say erika orion builder7 "$GPUPROBE_SYSROOT" GPU-004 0abc "$HOME/"
    cp "$WORK/out" machine.capture
    succeeds gpuprobe --json --replay machine.capture
    read_json
    json_is devices.3.hip_index 0
    json_is devices.2.hip_index null
    same "$(sed -n 's/^devices\.[0-9]*\.uuid=//p' "$WORK/flat" | sort -u | wc -l)" 4 'different UUIDs'
}

test_a_name_inside_a_folders_name() {
    machine 'host T4 folder=scratch/erika_lab/myerika2/bo-b/bolt'
    USER=erika LOGNAME=bo succeeds gpuprobe capture --driver "$(find "$GPUPROBE_SYSROOT/scratch" -name libcuda.so.1)"
    said /scratch/user_lab/myuser2/user-b/bolt/
}

# Jetsons come with this user.
test_a_user_named_after_the_vendor() {
    machine 'host T4 error=100 folder=usr/lib/aarch64-linux-gnu/nvidia'
    gpuprobe get status reason | sed "s|$GPUPROBE_SYSROOT||" >there
    USER=nvidia HOSTNAME=tegra gpuprobe capture >machine.capture
    gpuprobe get status reason --replay machine.capture | diff there -
}

test_is_small_on_a_large_server() {
    machine 'host H100*8'
    add_bridges 500
    succeeds gpuprobe capture
    [ "$(wc -c <"$WORK/out")" -lt 12000 ] || fail "$(cat "$WORK/out")"
}

test_replay_loads_and_runs_nothing() {
    needs strace
    machine 'host T4'
    # It names this machine's real files.
    gpuprobe capture | sed "s| /usr/lib| $GPUPROBE_SYSROOT/usr/lib|" >machine.capture
    amend 'smi true'
    loads=$(driver_calls load)
    ASAN_OPTIONS=detect_leaks=0 succeeds strace -f -o calls gpuprobe --replay machine.capture
    said 'Tesla T4'
    same "$(driver_calls load)" "$loads"
    lacks calls "$GPUPROBE_SYSROOT/"
}

test_replay_serves_a_build_and_the_library() {
    link_with_library "$SOURCE/tests/programs/library_calls.c" -o calls
    machine 'host H100'
    gpuprobe capture >node.capture
    machine 'host T4'
    toolkit 13.0
    GPUPROBE_REPLAY=node.capture succeeds gpuprobe archs --nvcc "$NVCC"
    printed 90-real
    GPUPROBE_REPLAY=node.capture succeeds ./calls value max_cc
    printed 90
    echo 'gpuprobe_detect()' | project
    configure
    variable_is GPUPROBE_MAX_CC 75
    configure -DGPUPROBE_REPLAY="$WORK/node.capture"
    variable_is GPUPROBE_MAX_CC 90
    GPUPROBE_REPLAY=node.capture exits 2 gpuprobe capture
    said GPUPROBE_REPLAY
}

test_survives_an_issue_tracker() {
    needs iconv
    machine 'host A100 name=Café%100' 'env CUDA_VISIBLE_DEVICES=0'
    gpuprobe capture >clean
    gpuprobe --json --replay clean >wanted
    holds wanted 'Café%100'
    sed 's/$/\r/' clean >crlf
    tr '\n' '\r' <clean >cr
    { printf '\357\273\277' && cat crlf; } >marked
    iconv -t UTF-16 crlf >wide
    { printf 'It fails here:\n\n```\n' && sed 's/^/    /; s/$/  /' clean && printf '```\nThanks'; } >quoted
    printf %s "$(cat clean)" >unended
    for file in crlf cr marked wide quoted unended; do
        gpuprobe --json --replay $file | diff wanted - || fail "$file gives another report"
    done
}

refused() {
    exits 2 gpuprobe --replay damaged
    said 'cannot replay damaged' "$1"
    printed ''
}

test_damage_is_refused() {
    machine 'host T4'
    gpuprobe capture >clean
    for length in 18 40 300 $(($(wc -c <clean) - 2)); do
        head -c "$length" clean >damaged
        refused 'cut short'
    done
    fold -w 60 clean >damaged
    refused 'is no part of a capture'
    sed 's/capture 1$/capture 2/' clean >damaged
    refused 'upgrade GpuProbe'
    sed 's/^/#8 0.41 /' clean >damaged
    refused 'each line'
    cat clean clean >damaged
    refused 'a second capture'
    gpuprobe --json >damaged
    refused '--build-for'
    { cat clean && head -c 1100000 /dev/zero | tr '\0' '#'; } >damaged
    refused 'larger than'
}
