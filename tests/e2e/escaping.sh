# shellcheck shell=sh disable=SC2016,SC1003 # Dollars and backslashes are the subject here.
# Any device name, and any folder, comes back unchanged from each generated format.

# names driver|report: makes the awkward names those of the target's GPUs, and writes wanted.*.
names() {
    [ -e names ] || succeeds "$TEST_CC" "$SOURCE/tests/programs/escaping_names.c" -o names
    for form in raw pc upper; do ./names "$1" "$form" >"wanted.$form"; done
    last_device=$(($(grep -acx -- -- wanted.upper) - 1))
    unset GPUPROBE_BUILD_FOR
    if [ "$1" = driver ]; then
        machine 'libcuda H100'
        ./names driver input >"$GPUPROBE_SYSROOT/$DEFAULT_LIBRARY_FOLDER/libcuda.so.1.conf"
    else
        ./names report input >node.json
        export GPUPROBE_BUILD_FOR="$WORK/node.json"
    fi
}

generate() { succeeds gpuprobe generate --name demo --output-dir generated "$@"; }

# came_back FILE FORM
came_back() {
    cmp -s "$1" "wanted.$2" || fail "names changed:
$(diff -a "wanted.$2" "$1" | head -n 20 | cat -v)"
}

# header_holds_names COMPILER FLAG...
header_holds_names() {
    for origin in driver report; do
        names "$origin"
        generate
        {
            echo '#include "demo_gpu.h"'
            echo '#include <stdio.h>'
            printf '%s\n' '#define SHOW(index, name, vendor, cc, mib, sms, cores) printf("%s\n--\n", name);'
            echo 'int main(int argc, char **argv) { (void)argv; if (argc > 1) {'
            seq 0 "$last_device" | sed 's/.*/SHOW(0, DEMO_GPU_DEVICE&_NAME, 0, 0, 0, 0, 0)/'
            echo '} else { DEMO_GPU_FOR_EACH_DEVICE(SHOW) } return 0; }'
        } >show.c
        succeeds "$@" -pedantic -Wall -Wextra -Werror -Igenerated show.c -o show
        ./show >got
        came_back got raw
        ./show by-number >got
        came_back got raw
    done
}

test_header_as_c89() { header_holds_names "$TEST_CC" -std=c89; }
test_header_as_c11() { header_holds_names "$TEST_CC" -std=c11; }

test_header_as_cxx() {
    needs c++
    header_holds_names c++ -std=c++11 -x c++
}

test_json() {
    needs python3
    names driver
    gpuprobe --json >report.json
    succeeds python3 "$SOURCE/tests/programs/escaping_json.py" report.json wanted.raw
    names report
    printf '%s\n' '{"devices": [' '@EACH_DEVICE@{"name": @NAME:json@},' >list.in
    generate --template list.in=list
    { sed '$s/,$//' list && echo ']}'; } >report.json
    succeeds python3 "$SOURCE/tests/programs/escaping_json.py" report.json wanted.raw
}

# variables_hold_names READER FILE
variables_hold_names() {
    succeeds "$1" --validate "$2"
    same "$(cat "$WORK/said")" '' 'warnings'
    # The readers take quadratic time over variables.
    grep -avE '^device[0-9]+_(vendor|cc|memory_mib|multiprocessors|cuda_cores)=' "$2" >names.pc
    for index in $(seq 0 "$last_device"); do
        "$1" "--variable=device${index}_name" ./names.pc
        echo --
    done >got
    came_back got pc
}

pc_holds_names() {
    names driver
    generate
    variables_hold_names "$1" generated/demo-gpu.pc
    names report
    printf '%s\n' '@EACH_DEVICE@device@INDEX@_name=@NAME:pc@' 'Name: a' 'Description: b' 'Version: 1' >own.in
    generate --template own.in=generated/own.pc
    variables_hold_names "$1" generated/own.pc
}

test_pc_with_pkgconf() {
    needs pkgconf
    pc_holds_names pkgconf
}

test_pc_with_newest_pkgconf() {
    needs_file "$TEST_TOOLS/pkgconf-newest/bin/pkgconf" '.ci/run installs it'
    pc_holds_names "$TEST_TOOLS/pkgconf-newest/bin/pkgconf"
}

test_pc_with_original_pkg_config() {
    needs_file "$TEST_TOOLS/pkg-config-original/bin/pkg-config.bin" '.ci/run installs it'
    pc_holds_names "$TEST_TOOLS/pkg-config-original/bin/pkg-config.bin"
}

test_cmake_variables() {
    project <<'EOF'
gpuprobe_detect()
math(EXPR last "${GPUPROBE_DEVICE_COUNT} - 1")
foreach(index RANGE ${last})
  file(APPEND "${CMAKE_BINARY_DIR}/got" "${GPUPROBE_DEVICE${index}_NAME}\n--\n")
endforeach()
EOF
    for origin in driver report; do
        names "$origin"
        rm -rf "$BUILD"
        configure
        did_not_say Warning
        came_back "$BUILD/got" raw
    done
}

test_cmake_filter() {
    names report
    printf '%s\n' '@EACH_DEVICE@file(APPEND got @NAME:cmake@ "\n--\n")' >script.in
    generate --template script.in=script.cmake
    succeeds cmake -P script.cmake
    came_back got raw
}

test_shell_filter() {
    names report
    printf '%s\n' '@EACH_DEVICE@printf "%s\n--\n" @NAME:shell@' >script.in
    generate --template script.in=script
    sh script >got
    came_back got raw
}

test_plain_and_identifier_filters() {
    names report
    echo '@EACH_DEVICE@@NAME@@GPUPROBE_AT@@GPUPROBE_AT@end' >raw.in
    echo '@EACH_DEVICE@@NAME:upper@' >upper.in
    echo '@EACH_DEVICE@@NAME:lower@' >lower.in
    generate --template raw.in=raw --template upper.in=upper --template lower.in=lower
    sed 's/@@end$/\n--/' raw >got
    came_back got raw
    sed 's/$/\n--/' upper >got
    came_back got upper
    same "$(cat lower)" "$(tr '[:upper:]' '[:lower:]' <upper)"
}

test_terminal_gets_no_control_characters() {
    machine 'host H100 name=a\033[2J\302\233\015\012\377z'
    succeeds gpuprobe
    said "$(printf 'a [2J \357\277\275z')"
}

# each_folder FUNCTION: calls it with each awkward name of a folder.
each_folder() {
    for folder in plain 'a b' 'a"b' "a'b" 'a#b' 'a$b' 'a\b' 'a\\b' 'a\\#b' 'a;b(c)*' 'é=@X@' \
        "$(printf 'a\tb')" "a \"b' #c\$d\\e"; do
        "$1" "$folder"
    done
}

# pkgconf escapes its words with backslashes, but not a dollar: xargs reads that, and eval does not.
finds_header() {
    echo '#include "demo_gpu.h"' >use.c
    PKG_CONFIG_LIBDIR=$1 pkgconf --cflags demo-gpu >flags
    xargs "$TEST_CC" -E use.c -o use.i <flags || fail "$(cat flags) does not find the header from $1"
}

check_prefix() {
    generate --prefix "$WORK/$1" --header-dir "$WORK/$1/include"
    same "$(pkgconf --variable=prefix generated/demo-gpu.pc)" "$WORK/$1"
    same "$(pkgconf --variable=includedir generated/demo-gpu.pc)" "$WORK/$1/include"
    finds_header "$WORK/generated"
}

test_prefix() {
    needs pkgconf
    each_folder check_prefix
}

check_header_folder() {
    succeeds gpuprobe generate --name demo --output-dir tree/lib/pkgconfig --header-dir "tree/$1/include"
    finds_header "$WORK/tree/lib/pkgconfig"
    mv tree moved
    exists "$(pkgconf --variable=includedir moved/lib/pkgconfig/demo-gpu.pc)/demo_gpu.h"
    mv moved 'moved #1 $x'
    finds_header "$WORK/moved #1 \$x/lib/pkgconfig"
    rm -r 'moved #1 $x'
}

test_header_folder() {
    needs pkgconf
    each_folder check_header_folder
}

check_output_folder() {
    succeeds gpuprobe generate --name demo --output-dir "$1/lib/pkgconfig" --header-dir "$1/include"
    finds_header "$WORK/$1/lib/pkgconfig"
    case $1 in *' "'*) return ;; esac # No spelling of the file's own folder survives both.
    mv "$1" moved
    finds_header "$WORK/moved/lib/pkgconfig"
    rm -r moved
}

test_output_folder() {
    needs pkgconf
    each_folder check_output_folder
}

test_path_that_pc_cannot_hold_is_refused() {
    for folder in 'a${b}' 'a$$b' 'a\#b' 'a\' 'a ' "$(printf 'a\nb')"; do
        for option in --prefix --header-dir; do
            exits 2 gpuprobe generate --name demo --output-dir generated "$option" "$WORK/$folder"
            said 'a .pc file cannot hold the path'
            absent generated
        done
    done
}
