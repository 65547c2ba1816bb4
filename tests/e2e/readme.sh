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
    (cd "$SOURCE" && cp -R CMakeLists.txt LICENSE cmake examples probe share templates "$WORK/checkout")
    export HOME="$WORK/home"
    cd checkout || exit
    PATH=$(echo "$PATH" | sed "s|$PREFIX/bin:||")
}

test_first_command() {
    fresh_checkout
    succeeds sh -ec "$(snippet README.md sh 1)"
    said 'cuda is OFF: no-gpu' '100000 of 100000 results are right'
}

test_first_command_with_a_gpu() {
    needs_nvcc
    machine 'host H100'
    fresh_checkout
    succeeds sh -ec "$(snippet README.md sh 1)"
    said 'cuda is ON: for 90-real' 'Building CUDA object' '100000 of 100000 results are right'
}

test_ci_runs_the_test_command() {
    holds "$SOURCE/.ci/run" "$(snippet README.md sh 2)"
}

test_install_and_use() {
    fresh_checkout
    succeeds sh -ec "$(snippet README.md sh 3)"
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
    machine 'hardware RTX4090' 'file .dockerenv'
    configure
    said "$(snippet README.md text 2 | tail -n 2 | tr -s '[:space:]' ' ' | sed 's/, ….*//')"
}

# Another test runs the guide.
test_report_and_header_are_those_of_the_guide() {
    snippet README.md text 1 >shown
    snippet README.md c 1 >>shown
    same "$(grep -vxFf "$SOURCE/docs/guide.md" shown || true)" '' 'lines that the guide lacks'
}

test_cmake_pages() {
    snippet docs/cmake.md cmake 1 | project
    configure
    variable_is DEMO_ACCELERATOR null
    snippet docs/testing.md cmake 1 | project
    configure
    succeeds ctest --test-dir "$BUILD"
    said 'whole (Skipped)' 'pair (Skipped)' 'small (Skipped)'
}

test_migrating_page() {
    snippet docs/migrating.md cmake 1 | project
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
    sed -n '/^## What we rely on/,/^## To add/s/.*| \(`[a-z_]*\.[^|]*\) |$/\1/p' "$SOURCE/docs/architecture.md" |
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
