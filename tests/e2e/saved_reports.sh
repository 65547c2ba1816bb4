# shellcheck shell=sh
# Reports that were saved on another machine, and have been through other tools since.

# Reports like this one are in users' repositories. Never change it: add a file for a new schema.
FIXTURE=$SOURCE/tests/data/schema-1.json

generate_for() { gpuprobe generate --name demo --component cuda,run-only --build-for "$1" --output-dir "$2"; }

# opens: standard input gives the same files as the fixture.
opens() {
    cat >node.json
    ! cmp -s node.json "$FIXTURE" || fail 'the variant is the fixture itself'
    [ -e right ] || succeeds generate_for "$FIXTURE" right
    rm -rf files
    succeeds generate_for node.json files
    succeeds diff -r files right
}

# refused PHRASE: standard input is refused, by its name, and nothing is written.
refused() {
    cat >node.json
    exits 2 generate_for node.json nothing
    said node.json "$1"
    absent nothing
}

with_key() { printf '{"extra": %s,' "$1" && sed 1d "$FIXTURE"; }
nested() { printf "%$1s" '' | tr ' ' '[' && printf "%$1s" '' | tr ' ' ']'; }

test_schema_1_opens_for_ever() {
    toolkit 13.0
    succeeds gpuprobe archs --nvcc "$NVCC" --build-for "$FIXTURE"
    printed '86-real;90-real'
    succeeds generate_for "$FIXTURE" files
    for line in status=usable usable_count=2 device_count=3 min_memory_mib=22502 \
        driver_cuda_version=13000 'device1_name=NVIDIA A10G' device0_cuda_cores=16896 device2_vendor=other; do
        grep -qxF "$line" files/demo-gpu.pc || fail "$line is not in: $(cat files/demo-gpu.pc)"
    done
}

test_report_of_today_gives_the_machines_own_files() {
    for description in 'host H100 A10G' 'host T4 error=803' 'hardware RTX4090' 'nodes 0'; do
        machine "$description"
        gpuprobe --json >node.json
        succeeds generate_for native there
        machine 'host K80'
        succeeds generate_for node.json here
        succeeds diff -r here there
        same "$(driver_calls load)" 0 "loads of this machine's driver"
    done
}

test_byte_order_mark_and_line_ends() {
    { printf '\357\273\277' && cat "$FIXTURE"; } | opens
    sed 's/$/\r/' "$FIXTURE" | opens
    tr '\n' '\r' <"$FIXTURE" | opens
    sed 's/^ *//; s/": /":/' "$FIXTURE" | tr -d '\n' | opens
}

test_utf16() {
    needs iconv
    for order in LE BE; do
        { printf '\357\273\277' && sed 's/$/\r/' "$FIXTURE"; } | iconv -f UTF-8 -t "UTF-16$order" | opens
        { printf '\357\273\277' && sed 's/A10G/é😀/' "$FIXTURE"; } | iconv -f UTF-8 -t "UTF-16$order" >node.json
        succeeds generate_for node.json files
        holds files/demo-gpu.pc 'device1_name=NVIDIA é😀'
    done
}

test_reordered_keys() {
    sed '/"schema"/d; /"status"/d; $s/.*/, "status": "usable", "schema": 1}/' "$FIXTURE" | opens
    sed '/"usable":/{h;d;}; /"sources":/{x;G;}' "$FIXTURE" | opens
}

test_unknown_keys() {
    with_key '{"schema": 9, "devices": [1, -2.5e+3, null, true, "]}\""], "status": {}}' | opens
    sed 's/"kind":/"power": {"usable": false}, &/; s/"path":/"branch": [], &/; s/"pci",/"nvml", &/' "$FIXTURE" | opens
    with_key "$(nested 31)" | opens
}

test_other_spellings() {
    sed 's/A10G/\\u004110G/; s|/|\\/|g; s/: 132,/: 132.0,/' "$FIXTURE" | opens
    sed '/: null,$/d' "$FIXTURE" | opens
    sed 's/^  "devices"/"devices": [{"usable": true}], &/' "$FIXTURE" | opens
    sed 's/A10G/\\ud83d\\ude00\\ud83dx/' "$FIXTURE" >node.json
    succeeds generate_for node.json files
    holds files/demo-gpu.pc "$(printf 'NVIDIA \360\237\230\200\357\277\275x')"
}

test_truncated() {
    size=$(wc -c <"$FIXTURE")
    for length in $(seq 0 41 $((size - 2))) $((size - 2)); do
        head -c "$length" "$FIXTURE" | refused 'at line'
    done
    head -n 20 "$FIXTURE" | refused 'cut short'
}

test_newer_schema() {
    echo '{"status": 7, "devices": {}, "schema": 2}' | refused 'schema 2'
    said 'upgrade GpuProbe'
}

padded_to() { cat "$FIXTURE" && head -c $(($1 - $(wc -c <"$FIXTURE"))) /dev/zero | tr '\0' ' '; }

with_devices() {
    echo '{"schema": 1, "status": "no-gpu", "devices": ['
    seq 2 "$1" | sed 's/.*/{},/'
    echo '{}]}'
}

test_limits() {
    padded_to 8388608 | opens
    padded_to 8388609 | refused 'limit of 8 MiB'
    with_key "$(nested 32)" | refused 'limit of 32'
    with_key "$(nested 100000)" | refused 'limit of 32'
    with_devices 4097 | refused 'limit of 4096 devices'
    with_devices 4096 >node.json
    succeeds generate_for node.json files
    holds files/demo-gpu.pc device_count=4096
}

test_not_a_report() {
    echo '{"name": "a package"}' | refused 'gpuprobe --json did not write it'
    gpuprobe | refused 'a JSON object'
    cat "$FIXTURE" "$FIXTURE" | refused 'nothing more'
    sed 's/"status": "usable"/"status": "fine"/' "$FIXTURE" | refused "'fine' is not a status"
    sed 's/"status": "usable"/"status": "no-gpu"/' "$FIXTURE" | refused 'one of its devices is usable'
    sed 's/"8.6"/"8,6"/' "$FIXTURE" | refused 'a compute capability'
    sed 's/: 132,/: -132,/' "$FIXTURE" | refused 'a whole number at line 28'
    mkfifo pipe.json
    exits 2 generate_for pipe.json nothing && said pipe.json 'not a regular file'
    exits 2 generate_for missing.json nothing && said missing.json 'No such file'
}

test_output_of_a_scheduler() {
    machine 'host T4'
    gpuprobe --json >clean.json
    machine
    set -- gpuprobe generate --name demo --output-dir files --build-for node.json
    { printf 'srun: job 7 queued {and waiting}\n\n' && cat clean.json; } >node.json
    succeeds "$@"
    holds files/demo_gpu.h 'MAX_CC 75'
    gpuprobe >node.json
    exits 2 "$@"
    said 'gpuprobe --json >FILE'
    gpuprobe capture >node.json
    exits 2 "$@"
    said --replay
    cat clean.json clean.json >node.json
    exits 2 "$@"
    said 'several reports' 'a file on each node'
    sed 's/^/0: /' clean.json >node.json
    exits 2 "$@"
    said 'Keep only what gpuprobe --json printed'
    { cat clean.json && echo 'Connection closed.'; } >node.json
    exits 2 "$@"
    said 'Keep only what gpuprobe --json printed'
}
