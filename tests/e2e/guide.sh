# shellcheck shell=sh
# docs/porting.md, followed from its first block of code to the section on existing projects.

# Cuts the page into block-1, block-2 and so on, and lists each one's language.
cut_guide() {
    awk '/^## A project that has/ { exit }
         /^```/ { if (file) { close(file); file = "" } else { file = "block-" ++count; print substr($0, 4) } next }
         file { print >file }' "$SOURCE/docs/porting.md" >languages
    BLOCK=0
}

# next_block LANGUAGE: sets FILE.
next_block() {
    BLOCK=$((BLOCK + 1))
    FILE=$WORK/block-$BLOCK
    same "$(sed -n "${BLOCK}p" "$WORK/languages")" "$1" "the language of block $BLOCK"
    [ -s "$FILE" ] || fail "block $BLOCK is empty"
}

write() { next_block "$1" && cp "$FILE" "$2"; }
add_to_project() { next_block cmake && cat "$FILE" >>CMakeLists.txt; }
run_commands() { next_block sh && succeeds sh -e "$FILE"; }

# The last commands printed the block's lines in this order, and perhaps others.
shows() {
    next_block text
    sed "s|$GPUPROBE_SYSROOT||g" "$WORK/said" | diff --minimal "$FILE" - >"$WORK/difference" || true
    ! grep -q '^<' "$WORK/difference" || fail "block $BLOCK is not what was printed:
$(cat "$WORK/difference")"
}

test_from_cpu_to_install() {
    needs make pkg-config
    needs_nvcc
    cut_guide
    mkdir demo
    cd demo || exit

    machine 'host T4'
    add_to_project
    write cuda square.cu
    write c main.c
    for _ in build use; do
        run_commands
        shows
    done
    exits 8 env CUDA_VISIBLE_DEVICES=-1 GPUPROBE_REQUIRE_GPU=1 ctest --test-dir build
    exists installed/include/demo_gpu.h

    machine
    run_commands
    shows
    same "$BLOCK" "$(grep -c '' "$WORK/languages")" 'the blocks that were used'

    succeeds cmake -B no-gpu
    said 'cuda is OFF: no-gpu'
    succeeds cmake --build no-gpu
    did_not_say square.cu
    succeeds no-gpu/demo
    printed 'CPU: 9'
}
