# shellcheck shell=sh disable=SC2016 # Dollars are meant literally.
# The generated files, and a project's own templates.

generate() { gpuprobe generate --name demo --output-dir files "$@"; }

# fills TEMPLATE WANTED [OPTION...]
fills() {
    printf '%b\n' "$1" >own.in
    wanted_text=$(printf '%b' "$2")
    shift 2
    succeeds generate --template own.in=own "$@"
    same "$(cat own)" "$wanted_text"
}

mixed_machine() {
    machine 'host H100 A10G' 'function 0000:c1:00.0 1002 744c 030000 amdgpu'
}

MIXED_VALUES='status=usable
usable=1
usable_count=2
device_count=3
nvidia_count=2
amd_count=1
intel_count=0
min_cc=86
max_cc=90
min_memory_mib=22502
driver_cuda_version=13000
hip_status=not-probed
hip_usable=0
hip_usable_count=0
hip_architectures=
ze_status=not-probed
ze_usable=0
ze_usable_count=0
ze_architectures=
device0_name=NVIDIA H100 80GB HBM3
device0_vendor=nvidia
device0_cc=90
device0_memory_mib=81090
device0_multiprocessors=132
device0_cuda_cores=16896
device0_architecture=sm_90
device0_kind=discrete
device1_name=NVIDIA A10G
device1_vendor=nvidia
device1_cc=86
device1_memory_mib=22502
device1_multiprocessors=80
device1_cuda_cores=10240
device1_architecture=sm_86
device1_kind=discrete
device2_name=
device2_vendor=amd
device2_cc=0
device2_memory_mib=0
device2_multiprocessors=0
device2_cuda_cores=0
device2_architecture=gfx1100
device2_kind=discrete'

test_every_value_reaches_a_template() {
    mixed_machine
    fills '@EACH_VALUE@@KEY@=@VALUE@' "$MIXED_VALUES"
    fills "$(echo "$MIXED_VALUES" | awk -F= '{ print $1 "=@GPUPROBE_" toupper($1) "@" }')" "$MIXED_VALUES"
    fills '@GPUPROBE_REASON@' "$(gpuprobe get reason)"
    fills '@GPUPROBE_PROJECT@ @GPUPROBE_PROJECT_VERSION@' 'demo 1.2.3' --project-version 1.2.3
}

test_every_value_is_spelt_alike_everywhere() {
    mixed_machine
    succeeds generate
    echo "$MIXED_VALUES" | while IFS='=' read -r key value; do
        # get asks about the back end of its key, which this build does not.
        [ "$value" = not-probed ] || same "$(gpuprobe get "$key")" "$value" "$key"
        grep -qxF "$key=$value" files/demo-gpu.pc || fail "$key is not '$value' in the .pc file"
        case $value in '' | *[!0-9]*) value=\"$value\" ;; esac
        grep -qxF "#define DEMO_GPU_$(echo "$key" | tr '[:lower:]' '[:upper:]') $value" files/demo_gpu.h ||
            fail "$key is not $value in the header"
    done
}

test_every_value_is_in_the_manual() {
    echo "$MIXED_VALUES" | sed 's/=.*//; s/^device[0-9]/device<N>/' | while read -r key; do
        holds "$SOURCE/docs/values.md" "\`$key\`"
    done
    mixed_machine
    gpuprobe --json | sed -n 's/^ *"\([a-z_]*\)":.*/\1/p' >keys
    holds keys total_memory_bytes
    while read -r key; do holds "$SOURCE/docs/values.md" "$key\`"; done <keys
}

test_loops() {
    needs g++
    mixed_machine
    toolkit 13.0
    fills 'a\n@EACH_DEVICE@@INDEX@ @VENDOR@ @CC@ @MEMORY_MIB@ @MULTIPROCESSORS@ @CUDA_CORES@ @GPUPROBE_PROJECT@\nz' \
        'a\n0 nvidia 90 81090 132 16896 demo\n1 nvidia 86 22502 80 10240 demo\n2 amd 0 0 0 0 demo\nz'
    set -- --nvcc "$NVCC" --component new-kernels,min-cc=9.0 --component next,min-cc=10.0
    fills '@EACH_COMPONENT@@COMPONENT@ @HAVE@ [@ARCHITECTURES@] [@NVCC_FLAGS@]' \
        "new-kernels 1 [90-real] [-gencode=arch=compute_90,code=sm_90 -ccbin=$(command -v g++)]\nnext 0 [] []" "$@"
    fills '@DEMO_HAVE_NEW_KERNELS@ @GPUPROBE_HAVE_NEXT@ @DEMO_NEW_KERNELS_ARCHITECTURES@ @GPUPROBE_NEW_KERNELS_NVCC_FLAGS@' \
        "1 0 90-real -gencode=arch=compute_90,code=sm_90 -ccbin=$(command -v g++)" "$@"
}

test_filters_quote_text_and_leave_numbers() {
    machine 'host A10G'
    fills '@EACH_DEVICE@@NAME:c@ @NAME:json@ @NAME:cmake@ @NAME:shell@ @NAME:pc@ @NAME:upper@ @NAME:lower@' \
        "\"NVIDIA A10G\" \"NVIDIA A10G\" \"NVIDIA A10G\" 'NVIDIA A10G' NVIDIA A10G NVIDIA_A10G nvidia_a10g"
    fills '@EACH_DEVICE@@CC:c@ @CC:json@ @CC:shell@ @CC:upper@' '86 86 86 86'
}

test_absent_devices() {
    fills '[@GPUPROBE_DEVICE0_NAME@] @GPUPROBE_DEVICE12_VENDOR:c@ @GPUPROBE_DEVICE3_CC@\n@EACH_DEVICE@@NAME@\nend' \
        '[] "" 0\nend'
}

test_other_text_is_left_alone() {
    text='\0357\0273\0277a@b.org ${HOME} @ @@ @1@ @a b@ $@\r\n\t\0377 #cmakedefine X'
    fills "$text" "$text"
    fills '@GPUPROBE_AT@NAME@GPUPROBE_AT@' '@NAME@'
    fills '\0357\0273\0277@EACH_COMPONENT@@COMPONENT@\r' '\0357\0273\0277a\r' --component a,mode=off
}

test_every_kind_of_line_end() {
    machine 'host H100 A10G'
    for end in '\n' '\r\n' '\r'; do
        fills "a$end@EACH_DEVICE@@CC@$end${end}z" "a${end}90${end}86$end${end}z"
        fills "@EACH_DEVICE@@CC@${end}z" "90${end}86${end}z"
        fills "@EACH_COMPONENT@@COMPONENT@${end}z" z
        printf '%b' "a$end$end@NAEM@$end" >bad.in
        exits 2 generate --template bad.in=bad && said bad.in:3
    done
}

test_repeated_last_line_without_a_line_end() {
    machine 'host H100 A10G'
    for end in '\n' '\r\n' '\r'; do
        printf '%b' "a$end@EACH_DEVICE@@CC@" >own.in
        succeeds generate --template own.in=own
        printf '%b' "a${end}90${end}86" | cmp - own
    done
}

# refused TEMPLATE PHRASE...: the machine has changed, but every old output must stay.
refused() {
    printf '%b\n' "$1" >bad.in
    shift
    exits 2 generate --template good.in=files/good --template bad.in=files/bad
    said "$@"
    succeeds diff -r files before
}

test_mistake_is_named_and_changes_nothing() {
    machine 'host H100'
    echo '@GPUPROBE_STATUS@' >good.in
    succeeds generate --component cuda,run-only --template good.in=files/good
    cp -r files before
    machine
    refused 'fine\n@GPUPROBE_USEABLE@' bad.in:2 @GPUPROBE_USEABLE@
    refused '@GPUPROBE_DEVICE0_COLOUR@' @GPUPROBE_DEVICE0_COLOUR@
    refused '@gpuprobe_status@' @gpuprobe_status@
    refused '@NAME@' @NAME@
    refused '@GPUPROBE_STATUS:xml@' bad.in:1 "'xml' is not a filter"
    refused '  @EACH_DEVICE@@NAME@' 'must start its line'
    refused '\0377\0376@\0000' bad.in UTF-8
    # Also where the line is repeated for nothing.
    refused '@EACH_DEVICE@@NAEM@' @NAEM@
    refused '@EACH_COMPONENT@@COMPONENT:xml@' "'xml' is not a filter"
}

test_bad_template_arguments() {
    echo text >own.in
    exits 2 generate --template own.in && said IN=OUT
    exits 2 generate --template missing.in=own && said missing.in
    exits 2 generate --template own.in=./own.in && said own.in overwritten
    for output in files/demo_gpu.h ./files//demo_gpu.h "$WORK/files/x/../demo_gpu.h"; do
        exits 2 generate --template "own.in=$output" && said 'two outputs'
    done
    echo more >other.in
    exits 2 generate --template own.in=other.in --template other.in=own && said other.in overwritten
    same "$(cat own.in other.in)" "$(printf 'text\nmore')"
    absent files
}

test_files_are_rewritten_only_when_they_change() {
    machine 'host H100'
    echo '@GPUPROBE_MAX_CC@' >changing.in
    echo '@GPUPROBE_STATUS@' >steady.in
    set -- --component cuda,run-only --cmake-dir files --template changing.in=files/changing \
        --template steady.in=files/steady
    succeeds generate "$@"
    chmod 750 files/changing
    touch -t 200001010000 files/* long-ago
    succeeds generate "$@"
    same "$(find files -type f -newer long-ago)" ''
    machine 'host T4'
    succeeds generate "$@"
    same "$(find files -type f ! -newer long-ago)" files/steady
    same "$(find files -type f -perm 750)" files/changing
}

test_files_hold_nothing_that_varies() {
    set -- --component cuda,run-only --cmake-dir files
    machine 'host H100@0000:10:00.0'
    succeeds generate "$@"
    mv files first
    for file in first/*; do
        for text in "$(gpuprobe get reason)" GPU-0000 "$WORK" "$(date +%Y)-" "$(date +%H:%M)"; do
            lacks "$file" "$text"
        done
    done
    # Another host, day, folder, slot, UUID and driver build, and so another reason.
    machine 'host T4 H100@0000:3b:00.0 kernel=580.95.05 folder=usr/lib64' 'file etc/hostname other' \
        'remove sys/bus/pci/devices' 'remove proc/driver/nvidia/gpus'
    mkdir elsewhere && cd elsewhere || exit
    succeeds env CUDA_VISIBLE_DEVICES=1 TZ=UTC-14 HOSTNAME=other gpuprobe generate --name demo --output-dir files "$@"
    succeeds diff -r files ../first
}

test_for_each_device_macro() {
    cat >list.c <<'EOF'
#include "demo_gpu.h"
#include "demo_gpu.h"
#include <stdio.h>
#define SHOW(index, name, vendor, cc, mib, sms, cores) \
    printf("%d,%s,%s,%d,%d,%d,%d;", index, name, vendor, cc, mib, sms, cores);
int main(void) { DEMO_GPU_FOR_EACH_DEVICE(SHOW) return DEMO_HAVE_CUDA; }
EOF
    set -- "$TEST_CC" -std=c89 -pedantic -Wall -Wundef -Werror -Ifiles list.c -o list
    succeeds generate --component cuda,run-only
    succeeds "$@"
    exits 0 ./list && printed ''
    mixed_machine
    succeeds generate --component cuda,run-only
    succeeds "$@"
    exits 1 ./list
    printed '0,NVIDIA H100 80GB HBM3,nvidia,90,81090,132,16896;1,NVIDIA A10G,nvidia,86,22502,80,10240;2,,amd,0,0,0,0;'
}

test_only_our_stale_files_are_removed() {
    machine 'host H100'
    succeeds generate --component kept,run-only --component off,run-only --component gone,run-only
    exists files/demo-with-off.pc && exists files/demo-with-gone.pc
    for package in other demo-with-extras; do
        succeeds gpuprobe generate --name "$package" --output-dir files --component cuda,run-only
    done
    echo 'Name: written by hand' >files/demo-with-docs.pc
    succeeds generate --component kept,run-only --component off,run-only,mode=off
    same "$(cd files && echo ./*-with-*.pc)" "./demo-with-docs.pc ./demo-with-extras-gpu.pc \
./demo-with-extras-with-cuda.pc ./demo-with-kept.pc ./other-with-cuda.pc"
}

test_cmake_file_answers_find_package() {
    machine 'host H100'
    succeeds gpuprobe generate --name my-lib --output-dir files --cmake-dir files \
        --component cuda,run-only --component next,run-only,min-cc=10.0
    echo 'include("${CMAKE_CURRENT_LIST_DIR}/my-lib-gpu.cmake")' >files/my-lib-config.cmake
    project NONE '' <<'EOF'
find_package(my-lib REQUIRED COMPONENTS ${WANTED} OPTIONAL_COMPONENTS other)
set(SEEN_ANSWER "${MY_LIB_HAVE_CUDA} ${MY_LIB_HAVE_NEXT} ${MY_LIB_CUDA_ARCHITECTURES} ${my-lib_cuda_FOUND}")
EOF
    configure "-Dmy-lib_DIR=$WORK/files" -DWANTED=cuda
    variable_is SEEN_ANSWER '1 0 90-real 1'
    configure_fails -DWANTED=next
    said 'my-lib was built without its component next'
}
