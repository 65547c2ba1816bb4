# shellcheck shell=sh disable=SC2016 # Some dollars are for an inner shell.
# Never stale, never twice. Driver-only components keep these quick.

three_components() {
    toolkit 12.4
    export CUDACXX="$NVCC"
    project <<'END'
gpuprobe_detect()
gpuprobe_component(cuda DRIVER_ONLY)
gpuprobe_component(tensor DRIVER_ONLY MIN_CC 8.0)
add_subdirectory(other)
gpuprobe_generate()
END
    source_file other/CMakeLists.txt 'project(other C)
find_package(GpuProbe REQUIRED)
gpuprobe_component(cuda DRIVER_ONLY)
gpuprobe_generate()'
}

test_no_driver_and_no_rewrite() {
    machine 'host T4 H100'
    three_components
    configure
    header=$BUILD/gpuprobe-generated/demo/demo_gpu.h
    before=$(ls -i "$header")
    configure
    same "$(driver_calls cuInit)" 1
    same "$(ls -i "$header")" "$before"
    variable_is DEMO_HAVE_TENSOR 1
    cp -R "$BUILD/gpuprobe-generated" whole
    : >"${header%/*}/demo-gpu.pc"
    echo other >"${header%/*}/demo-with-cuda.pc"
    configure
    diff -r whole "$BUILD/gpuprobe-generated"
    rm "$header"
    configure
    holds "$header" 'DEMO_HAVE_TENSOR 1'
}

test_notices_each_change() {
    machine 'host T4 H100'
    three_components
    configure
    calls=1
    for change in 'file proc/sys/kernel/random/boot_id second-boot' 'module T4 H100 kernel=590.1' \
        'hardware A100@0000:80:00.0' 'nodes 3' 'env CUDA_DEVICE_ORDER=PCI_BUS_ID' \
        'file dev/nvidia-caps/nvidia-cap1' 'file etc/ld.so.cache new'; do
        amend "$change"
        configure
        configure
        calls=$((calls + 1))
        same "$(driver_calls cuInit)" $calls "$change"
    done
    amend 'libcuda A100 cuda=13010'
    configure
    variable_is GPUPROBE_DRIVER_CUDA_VERSION 13010
}

test_warns_when_a_component_turns_off() {
    machine 'host T4 H100'
    three_components
    configure
    did_not_say Warning
    machine
    configure
    said 'tensor was ON at the last configure'
    absent "$BUILD/gpuprobe-generated/demo/demo-with-tensor.pc"
    machine 'host H100'
    configure
    exists "$BUILD/gpuprobe-generated/demo/demo-with-tensor.pc"
    configure -DDEMO_WITH_TENSOR=OFF
    did_not_say Warning
}

test_failures_that_may_pass_are_asked_again() {
    three_components
    for trouble in error=802 fault=cuInit:crash fault=cuDeviceGet:999:1; do
        machine "host H100 H100 $trouble"
        configure
        same "$(driver_calls cuInit)" 1 "$trouble"
        sed -i '/^error\|^fault/d' "$GPUPROBE_SYSROOT/$DEFAULT_LIBRARY_FOLDER/libcuda.so.1.conf"
        configure
        variable_is GPUPROBE_USABLE_COUNT 2
    done
}

test_notices_a_new_toolkit() {
    machine 'host H100'
    echo 'gpuprobe_detect()
gpuprobe_component(cuda DRIVER_ONLY MIN_TOOLKIT 12.0)' | project
    for step in 11.7:0 12.4:1 11.7:0; do
        toolkit "${step%:*}" "$WORK/cuda"
        CUDAToolkit_ROOT=$WORK/cuda configure
        variable_is DEMO_HAVE_CUDA "${step#*:}"
    done
}

test_the_request_is_cached() {
    machine 'host H100'
    echo 'gpuprobe_detect()' | project
    GPUPROBE_BUILD_FOR=none configure
    configure
    variable_is GPUPROBE_STATUS not-probed
    BUILD=$WORK/native
    configure
    GPUPROBE_BUILD_FOR=none CUDAARCHS=80 configure
    variable_is GPUPROBE_STATUS usable
}

test_a_refused_request_is_not_cached() {
    toolkit 12.4
    export CUDACXX="$NVCC"
    echo 'gpuprobe_detect()
gpuprobe_component(cuda)' | project
    for refused in GPUPROBE_BUILD_FOR=fastest GPUPROBE_BUILD_FOR=35 CUDAARCHS=35; do
        rm -rf "$BUILD"
        (export "${refused?}" && configure_fails)
        configure
        variable_is GPUPROBE_STATUS no-gpu
    done
}

test_a_report_of_any_name_from_any_folder() {
    mkdir saved
    echo 'gpuprobe_detect()' | project
    for name in saved/node.txt NODE.JSON gpu-node; do
        machine 'host H100'
        gpuprobe --json >$name
        machine
        rm -rf "$BUILD"
        GPUPROBE_BUILD_FOR="$name;90" configure
        (cd / && succeeds cmake "$BUILD")
        variable_is GPUPROBE_MAX_CC 90
    done
}

test_damaged_state_is_made_again() {
    machine 'host H100'
    three_components
    sed -i "s|^find_package.*|include([[$SOURCE/cmake/GpuProbe.cmake]])|" "$DEMO/CMakeLists.txt"
    echo 'gpuprobe_install()' >>"$DEMO/CMakeLists.txt"
    configure
    calls=1
    for damage in ': >"$1"' 'sed -i s/9/7/g "$1"' 'echo "nonsense(" >"$1"'; do
        find "$BUILD/CMakeFiles/GpuProbe" -type f -exec sh -c "$damage" sh {} \;
        configure
        variable_is GPUPROBE_MAX_CC 90
        calls=$((calls + 1))
        same "$(driver_calls cuInit)" $calls "$damage"
        succeeds cmake --install "$BUILD" --prefix "$WORK/installed"
    done
}

test_a_released_build_with_kernels_reconfigures_after_an_upgrade() {
    needs_nvcc
    released_source
    machine 'host H100'
    echo 'gpuprobe_component(cuda)
gpuprobe_install(REPROBE)' | kernel_project C "include([[$WORK/released/cmake/GpuProbe.cmake]])"
    configure
    rm -r released/*
    cp -R "$SOURCE/cmake" "$SOURCE/probe" "$SOURCE/templates" released
    build # CMake runs again by itself.
    succeeds cmake --install "$BUILD" --prefix "$WORK/installed"
    holds installed/lib/pkgconfig/demo-with-cuda.pc architectures=90-real
    succeeds "$BUILD/demo"
    build
    did_not_say 'Configuring done' kernel.cu.o\ -MF
}

# The program that one configure runs starts another configure, between its question and its answer.
test_two_configures_at_once() {
    machine 'host H100'
    echo 'gpuprobe_component(red VENDOR amd)
gpuprobe_component(green VENDOR nvidia)
gpuprobe_generate()' | project
    cat >interrupted <<END
#!/bin/sh
[ -n "\$INNER" ] || [ ! -e "$BUILD/CMakeCache.txt" ] || INNER=1 cmake "$BUILD" >/dev/null
exec gpuprobe "\$@"
END
    chmod +x interrupted
    configure "-DGPUPROBE_EXECUTABLE=$WORK/interrupted"
    cp "$BUILD/gpuprobe-generated/demo/demo_gpu.h" alone.h
    configure
    said 'red is OFF' 'green is ON'
    cmp alone.h "$BUILD/gpuprobe-generated/demo/demo_gpu.h"
}
