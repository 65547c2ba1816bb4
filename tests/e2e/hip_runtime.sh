# shellcheck shell=sh
# AMD's real libamdhip64, over the simulated kernel driver, judges which GPUs HIP sees, in what order,
# and which code it starts with.

LISTS='gfx90a gfx90a:xnack+,gfx1030 gfx900,gfx90a:xnack-,gfx1032'

build_programs() {
    needs_hip_compiler
    for list in $LISTS; do
        # shellcheck disable=SC2046,SC2086 # Lists of words.
        succeeds $HIPCXX $HIPFLAGS -mcode-object-version=4 $(gpuprobe archs --backend hip --format clang --build-for "$list") \
            "$SOURCE/tests/programs/hip_buses.hip" -lamdhip64 -o "$list"
    done
}

buses_in_report() {
    gpuprobe --json | sed -nE 's/.*"hip_index": ([0-9]+|null).*/\1/p; s/.*"pci_bus_id": "0000:(..).*/\1/p' |
        paste - - | sed /^null/d | sort -n | cut -f 2 | tr '\n' ' '
}

# With the caller's machine and variables.
agrees_with_hip() {
    for list in $LISTS; do
        if gpuprobe check --architectures "$list" 2>why; then ours=$(buses_in_report); else ours=none; fi
        theirs=$({ "./$list" || echo none; } 2>/dev/null)
        same "$ours" "$theirs" "$list on $1: $(cat why)"
        echo "$theirs" >>outcomes
    done
    # What run shows a program, it starts with.
    code=0
    gpuprobe run --architectures gfx90a -- ./gfx90a >/dev/null 2>&1 || code=$?
    [ $code = 0 ] || same $code 77 "run on $1"
}

test_a_generated_mix() {
    build_programs
    # shellcheck disable=SC3045 # Every sh on Linux has it.
    ulimit -c 0
    for chips in gfx90a 'gfx1032 gfx90a' 'gfx90a gfx900 gfx90a'; do
        machine "amd $chips" 'rocr old'
        for list in UNSET= HIP_VISIBLE_DEVICES=1 HIP_VISIBLE_DEVICES=2,0 HIP_VISIBLE_DEVICES=0,0,7,1 \
            'HIP_VISIBLE_DEVICES="1,0"' HIP_VISIBLE_DEVICES= HIP_VISIBLE_DEVICES=GPU-0040 CUDA_VISIBLE_DEVICES=1; do
            # Each list meets each other variable on one of the machines.
            others=${others:-UNSET= ROCR_VISIBLE_DEVICES=1,0 HSA_XNACK=1 CUDA_VISIBLE_DEVICES=0 UNSET=}
            other=${others%% *}
            others="${others#* } $other"
            (
                export "${list?}" "${other?}"
                agrees_with_hip "$chips with $list $other"
            )
        done
    done
    machine 'amd gfx1032' 'rocr old' 'env HSA_OVERRIDE_GFX_VERSION=10.3.0'
    agrees_with_hip 'an override'
    holds outcomes none
    holds outcomes '42 40'
}
