# shellcheck shell=sh
# 64-bit Arm Linux: cross builds, run under qemu-user.
# shellcheck source=tests/toolchains/platform.sh
. "$SOURCE/tests/toolchains/platform.sh"

on_aarch64() {
    needs qemu-aarch64
    platform aarch64 aarch64-linux-gnu-gcc
}

emulated() { qemu-aarch64 -L /usr/aarch64-linux-gnu "$@"; }
orin() { machine "libcuda ORIN folder=usr/lib/aarch64-linux-gnu/nvidia $*"; }
configure_for_aarch64() { configure "-DCMAKE_TOOLCHAIN_FILE=$TOOLCHAINS/aarch64.cmake" "$@"; }

test_own_install() {
    machine 'host H100' # The build host's GPU says nothing of the target.
    on_aarch64
    holds "$TARGET_PREFIX/lib/pkgconfig/gpuprobe-gpu.pc" 'status=not-probed'
    absent "$TARGET_PREFIX/lib/pkgconfig/gpuprobe-with-cuda.pc"
    reports no-driver emulated "$TARGET_PREFIX/bin/gpuprobe"
    said 'for another processor'

    orin
    reports usable emulated "$TARGET_PREFIX/bin/gpuprobe"
    json_is devices.0.kind integrated
    json_is devices.0.compute_capability 8.7
    succeeds "$TARGET_CC" -I"$TARGET_PREFIX/include" "$SOURCE/tests/programs/platform_library.c" \
        -L"$TARGET_PREFIX/lib" -lgpuprobe -Wl,-rpath,"$TARGET_PREFIX/lib" -o library
    succeeds emulated ./library
    said 'usable=1 runs_87=1 runs_90=0'

    orin fault=cuInit:hang
    reports timeout emulated "$TARGET_PREFIX/bin/gpuprobe" --timeout 1
    machine
    reports no-gpu emulated "$TARGET_PREFIX/bin/gpuprobe"
    toolkit 12.4 # Here, portable has the Jetsons.
    succeeds emulated "$TARGET_PREFIX/bin/gpuprobe" archs --nvcc "$NVCC" --build-for portable --min-cc 7.0
    printed '70-real;72-real;80-real;87-real;90'
}

test_native_is_probed_through_the_emulator() {
    on_aarch64
    orin
    project <<END
enable_testing()
gpuprobe_detect(REQUIRED)
add_executable(demo main.c)
gpuprobe_generate(TARGET demo)
gpuprobe_add_test(NAME fits COMMAND demo MIN_CC 8.7)
gpuprobe_add_test(NAME too_new COMMAND demo MIN_CC 9.0)
END
    source_file main.c <<'END'
#include "demo_gpu.h"
#include <stdio.h>
#include <stdlib.h>
int main(void) { printf("built for %d, on GPU %s\n", DEMO_GPU_MAX_CC, getenv("CUDA_VISIBLE_DEVICES")); }
END
    configure_for_aarch64
    variable_is GPUPROBE_DEVICE0_NAME Orin
    build
    cd "$BUILD" || exit
    succeeds ctest -V
    said 'built for 87, on GPU 0' 'too_new (Skipped)'
    did_not_say 'fits (Skipped)'
}

test_without_an_emulator_nothing_is_probed() {
    needs aarch64-linux-gnu-gcc
    machine 'host H100'
    echo 'gpuprobe_detect()' | project
    configure_for_aarch64 -DCMAKE_CROSSCOMPILING_EMULATOR=
    variable_is GPUPROBE_STATUS not-probed
    same "$(driver_calls load)" 0 'loads of the driver'
}

test_find_the_package_of_the_target() {
    on_aarch64
    orin
    project <<END
gpuprobe_detect(REQUIRED)
add_executable(demo "$SOURCE/tests/programs/platform_library.c")
target_link_libraries(demo GpuProbe::gpuprobe)
END
    configure_for_aarch64 "-DCMAKE_PREFIX_PATH=$TARGET_PREFIX"
    variable_is GpuProbe_DIR "$TARGET_PREFIX/lib/cmake/GpuProbe"
    variable_is GPUPROBE_MAX_CC 87
    succeeds "$BUILD/CMakeFiles/GpuProbe/host/gpuprobe" --version
    build
    succeeds emulated "$BUILD/demo"
    said 'usable=1 runs_87=1'
}
