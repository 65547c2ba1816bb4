# shellcheck shell=sh
# What a package build gets by default, and `refresh`, which describes the machine that installs it.

test_a_sign_of_packaging_builds_portably() {
    toolkit 13.0
    export CUDACXX="$NVCC"
    portable=$(gpuprobe archs --build-for portable)
    machine 'host T4'
    for sign in SOURCE_DATE_EPOCH CONDA_BUILD RPM_BUILD_ROOT SKBUILD; do
        succeeds env $sign=1 gpuprobe archs
        printed "$portable"
        said "$sign shows a package build"
    done
    same "$(driver_calls load)" 0
    for choice in SKBUILD_STATE=editable GPUPROBE_BUILD_FOR=native CUDAARCHS=75-real; do
        succeeds env SKBUILD=1 $choice gpuprobe archs
        same "$(cat "$WORK/said")" 75-real
    done
    echo 'set(GPUPROBE_DEFAULT_BUILD_FOR native-or-portable)
gpuprobe_component(cuda NO_LANGUAGE)' | project
    configure -DSKBUILD=2 -DSKBUILD_STATE=wheel
    variable_is DEMO_CUDA_ARCHITECTURES "$portable"
    configure -DSKBUILD_STATE=editable
    variable_is DEMO_CUDA_ARCHITECTURES 75-real
}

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
