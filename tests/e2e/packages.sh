# shellcheck shell=sh
# A package without GPU code, and `refresh`, which describes the machine that installs a package.

test_none_turns_a_vendor_off() {
    succeeds gpuprobe generate --name demo --output-dir . --build-for none --component a,vendor=amd \
        --component b,vendor=amd,mode=on
    holds demo_gpu.h 'DEMO_HAVE_A 0'
    holds demo_gpu.h 'DEMO_HAVE_B 1'
}

# package FOLDER [OPTION...]
package() {
    toolkit 13.0
    folder=$1
    shift
    succeeds gpuprobe generate --name my-lib --nvcc "$NVCC" --build-for 80-real --component cuda --component extra,mode=off \
        --output-dir "$folder/lib/pkgconfig" --header-dir "$folder/include" "$@"
}

test_refresh_keeps_what_was_built() {
    package 'moved #1'
    package stage/usr --prefix /usr
    for tree in 'moved #1' stage/usr; do
        cp -R "$tree" before
        machine 'host A100'
        succeeds gpuprobe refresh "$tree/lib/pkgconfig/my-lib-gpu.pc"
        same "$(cat "$WORK/said")" ''
        holds "$tree/include/my_lib_gpu.h" 'X(0, "NVIDIA A100'
        holds "$tree/lib/pkgconfig/my-lib-gpu.pc" max_cc=80
        machine 'host T4'
        succeeds gpuprobe refresh "$tree/lib/pkgconfig/my-lib-gpu.pc"
        said 'my-lib: the component cuda cannot run here: its code is for 80-real'
        did_not_say extra
        lacks "$tree/include/my_lib_gpu.h" A100
        same "$(diff -r before "$tree" | grep -cE 'HAVE|have_|CUDA_ARCH|prefix|Cflags|Only in' || true)" 0
        rm -r before
    done
}

test_refresh_changes_all_or_nothing() {
    package tree
    machine 'host A100'
    pc=tree/lib/pkgconfig/my-lib-gpu.pc
    cp $pc before
    echo '/* Someone else has this name. */' >tree/include/my_lib_gpu.h
    exits 2 gpuprobe refresh $pc
    said 'did not write' my_lib_gpu.h
    rm tree/include/my_lib_gpu.h
    exits 2 gpuprobe refresh $pc
    cmp before $pc
    echo 'Name: other' >other-gpu.pc
    for file in other-gpu.pc absent-gpu.pc tree/lib/pkgconfig/my-lib-with-cuda.pc; do
        exits 2 gpuprobe refresh $file
        said $file
    done
    exits 2 gpuprobe refresh
    same "$(driver_calls load)" 0
}

PC=tree/lib/pkgconfig/my-lib-gpu.pc
HEADER=tree/include/my_lib_gpu.h

test_refresh_names_a_driver_that_is_too_old() {
    package tree
    holds $HEADER 'MY_LIB_CUDA_TOOLKIT_VERSION "13.0"'
    holds tree/lib/pkgconfig/my-lib-with-cuda.pc toolkit_version=13.0
    machine 'host A100 cuda=12040'
    succeeds gpuprobe refresh $PC
    said 'cuda cannot run here' 'driver for CUDA 13.0'
    echo '#include <gpuprobe.h>
#include "my_lib_gpu.h"
int main(void) {
    return gpuprobe_report_check(gpuprobe_machine(), "architectures=" MY_LIB_CUDA_ARCHITECTURES
                                 ",built-with=" MY_LIB_CUDA_TOOLKIT_VERSION, NULL, 0);
}' >main.c
    link_with_library main.c -Itree/include -o main
    exits 0 ./main
    machine 'host A100'
    exits 1 ./main
}

test_refresh_for_an_image_describes_no_machine() {
    package tree
    for variable in GPUPROBE_BUILD_FOR=none GPUPROBE_BUILD_FOR=portable SOURCE_DATE_EPOCH=1; do
        machine 'host A100'
        CUDAARCHS=80 succeeds gpuprobe refresh $PC
        holds $PC status=usable
        machine 'host T4'
        succeeds env $variable gpuprobe refresh $PC
        said "because ${variable%=*} is set"
        did_not_say 'cannot run'
        holds $PC status=not-probed
        lacks $HEADER A100
        same "$(driver_calls load)" 0
    done
}

test_refresh_writes_only_in_its_own_tree() {
    package tree --prefix "$WORK/tree"
    machine 'host A100'
    cp -R tree before
    cp -R before copy
    cp -R before tree/nested
    for copy in copy tree/nested; do
        succeeds gpuprobe refresh $copy/lib/pkgconfig/my-lib-gpu.pc
        holds $copy/include/my_lib_gpu.h A100
    done
    mkdir -p elsewhere "stage$WORK/tree"
    cp $PC elsewhere
    cp -R before/lib "stage$WORK/tree"
    exits 2 gpuprobe refresh "stage$WORK/$PC"
    exits 2 gpuprobe refresh elsewhere/my-lib-gpu.pc
    said --header-dir
    diff -r -x nested before tree
    succeeds gpuprobe refresh elsewhere/my-lib-gpu.pc --header-dir tree/include
    holds $HEADER A100
}

test_refresh_keeps_added_lines_or_refuses() {
    package tree
    sed -i -e '1i # mine, first' -e 's/^ze_architectures=.*/&\nmine=1/' $PC
    sed -i 's/^#endif/#define MINE 1\n&/' $HEADER
    for gpus in 'A100 A100' A100; do
        machine "host $gpus"
        succeeds gpuprobe refresh $PC
    done
    holds $PC '# mine, first' && holds $PC mine=1 && holds $HEADER '#define MINE 1'
    lacks $PC device1_ && lacks $HEADER 'X(1,'
    machine 'host H100'
    for edit in "$PC:s/^usable=.*/&\nmine_too=1/" "$HEADER:s/^#define MY_LIB_GPU_MIN_CC.*/&\n#define mine_too 1/"; do
        cp -R tree clean
        sed -i "${edit#*:}" "${edit%%:*}"
        cp -R tree edited
        exits 2 gpuprobe refresh $PC
        said mine_too 'would be lost'
        diff -r edited tree
        rm -r tree edited
        mv clean tree
    done
}

test_refresh_mends_a_split_pair() {
    package tree
    cp $HEADER old.h
    machine 'host A100'
    succeeds gpuprobe refresh $PC
    cp -R tree whole
    cp old.h $HEADER # As if it had been killed between the two files.
    succeeds gpuprobe refresh $PC
    diff -r whole tree
}

# The driver hangs until the install is over.
test_refresh_does_not_undo_an_install() {
    package newer --project-version 2.0 --component added,run-only
    package tree
    machine 'host A100 fault=cuDeviceGet:hang'
    gpuprobe refresh $PC &
    for _ in $(seq 300); do
        [ "$(driver_calls cuInit)" = 0 ] || break
        sleep 0.1
    done
    cp -R newer/. tree
    kill -KILL "$(driver_callers cuInit)"
    wait $!
    holds $PC 'Version: 2.0' && holds $HEADER HAVE_ADDED
    holds $PC nvidia_count=1
}

test_refresh_keeps_the_owner() {
    [ "$(id -u)" = 0 ] || does_not_apply 'only root can give a file away'
    needs_unprivileged
    package tree
    chown -R 1234:5678 tree
    chmod 664 $HEADER
    machine 'host A100'
    succeeds gpuprobe refresh $PC
    same "$(stat -c '%u:%g %a' $PC $HEADER | xargs)" '1234:5678 644 1234:5678 664'
    chmod -R a+rwX tree
    cp "$PREFIX/bin/gpuprobe" bin
    machine 'host H100'
    exits 2 unprivileged bin/gpuprobe refresh $PC
    said 'would lose its owner'
    same "$(grep -rl H100 tree || true)" ''
}
