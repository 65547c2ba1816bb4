# shellcheck shell=sh
# The manual's snippets, as a new user would paste them.

# snippet FILE LANGUAGE NUMBER
snippet() {
    awk -v fence="\`\`\`$2" -v wanted="$3" '
        /^```/ { inside = $0 == fence && ++seen == wanted; next }
        inside' "$SOURCE/$1" | grep '' || fail "$1 has no $2 block number $3"
}

fresh_checkout() {
    mkdir checkout home
    (cd "$SOURCE" && cp -R CMakeLists.txt LICENSE ./*.md cmake docs examples probe share templates "$WORK/checkout")
    export HOME="$WORK/home" CMAKE_BUILD_TYPE=Debug
    cd checkout || exit
    PATH=$(echo "$PATH" | sed "s|$PREFIX/bin:||")
}

test_first_command() {
    fresh_checkout
    succeeds sh -ec "$(snippet README.md sh 2)"
    said 'cuda is OFF: no-gpu' '100000 of 100000 results are right'
}

test_first_command_with_a_gpu() {
    needs_nvcc
    machine 'host H100'
    fresh_checkout
    succeeds sh -ec "$(snippet README.md sh 2)"
    said 'cuda is ON: for 90-real' 'Building CUDA object' '100000 of 100000 results are right'
}

test_ci_runs_the_test_command() {
    holds "$SOURCE/.ci/run" "$(snippet README.md sh 3)"
}

test_install_and_use() {
    fresh_checkout
    succeeds sh -ec "$(snippet README.md sh 4)"
    said 'no-gpu: no NVIDIA GPU'
    PREFIX=$HOME/.local
    snippet README.md cmake 1 | source_file CMakeLists.txt
    source_file main.c '#include "demo_gpu.h"
int main(void) { return DEMO_HAVE_CUDA; }'
    configure
    build
    succeeds "$BUILD/demo"
    succeeds ctest --test-dir "$BUILD"
    said 'kernels (Skipped)'
    machine 'host T4'
    "$PREFIX/bin/gpuprobe" | sed "s|$GPUPROBE_SYSROOT||" >report
    snippet README.md text 1 | diff - report
}

# shown PAGE: the last command printed the lines of the page's first block of text.
shown() {
    sed "s|$GPUPROBE_SYSROOT||g" "$WORK/said" >printed
    same "$(snippet "$1" text 1 | grep -vxFf printed || true)" '' "lines of $1 that were not printed"
}

test_each_readers_page_starts_with_what_is_printed() {
    : | project
    machine 'host GTX1080'
    toolkit 12.4 "$GPUPROBE_SYSROOT/usr/local/cuda-12.4"
    toolkit 13.0 "$GPUPROBE_SYSROOT/usr/local/cuda"
    PATH=${NVCC%/*}:$PATH
    (cd demo && CMAKE_PREFIX_PATH=$PREFIX succeeds sh -ec "$(snippet docs/building.md sh 1)")
    shown docs/building.md
    echo 'gpuprobe_component(cuda NO_LANGUAGE)' | project
    (cd demo && succeeds sh -ec "rm -r build; export CMAKE_PREFIX_PATH='$PREFIX'; $(snippet docs/packaging.md sh 1)")
    shown docs/packaging.md
}

test_cmake_pages() {
    snippet docs/cmake.md cmake 1 | project
    configure
    said 'tensor is OFF' 'solver is OFF: For CUDA'
    snippet docs/testing.md cmake 1 | project
    configure
    succeeds ctest --test-dir "$BUILD"
    said 'whole (Skipped)' 'pair (Skipped)' 'small (Skipped)'
}

test_porting_page() {
    snippet docs/porting.md cmake 2 | project
    CUDACXX=$WORK/no-nvcc configure
    said 'cuda is OFF'
}

test_build_systems_page() {
    needs pkg-config
    needs_nvcc
    machine 'host H100'
    cp "$SOURCE"/examples/square/*.[ch]* .
    succeeds sh -ec "$(snippet docs/build-systems.md sh 1)"
    succeeds env CUDA_VISIBLE_DEVICES=-1 ./a.out
    said 'the kernels for 90-real cannot run'
}

test_command_line_page() {
    succeeds sh -ec "$(snippet docs/command-line.md sh 1)"
    holds gpu/demo_gpu.h 'DEMO_HAVE_TENSOR 0'
}

test_library_page() {
    snippet docs/library.md c 1 >main.c
    link_with_library main.c -o main
    succeeds ./main
    said 'no large GPU: no-gpu'
    machine 'host H100'
    succeeds ./main
    printed 'using the GPU'
}

test_architecture_page_names_real_tests() {
    sed -n '/^## The internals/,/^## To add/s/.*| \(`[a-z_]*\.[^|]*\) |$/\1/p' "$SOURCE/docs/architecture.md" |
        tr -d '`,' | tr ' ' '\n' | grep . >names
    while IFS=. read -r topic case; do holds "$SOURCE/tests/e2e/$topic.sh" "test_$case()"; done <names
}

test_links_lead_somewhere() {
    for page in "$SOURCE/README.md" "$SOURCE/tests/README.md" "$SOURCE"/docs/*.md; do
        grep -oE '\]\([^):#]+[)#]' "$page" | sed 's/^..//; s/.$//' | while read -r link; do
            exists "${page%/*}/$link"
        done
    done
    for page in "$SOURCE"/docs/*.md; do holds "$SOURCE/README.md" "(docs/${page##*/})"; done
}
