# shellcheck shell=sh disable=SC2016 # CMake expands its own variables.
# What stand-ins can show of Visual Studio. The project sets the variables that CMake would, and the
# real generator and compiler stay this system's.

AS_VISUAL_STUDIO='set(CMAKE_GENERATOR "Visual Studio 17 2022")'

# Outside a developer prompt, cl works only in a build. This compiler works only under CMake's.
test_a_carried_copy_compiles_its_probe_inside_a_build() {
    machine 'host T4'
    write_bundle "$DEMO/gpuprobe"
    hide_installed_gpuprobe
    cat >only_in_a_build <<END
#!/bin/sh
case "\$*" in *' -c '* | *cmTC_*) ;; *gpuprobe* | *GpuProbe*) exit 2 ;; esac
exec "$TEST_CC" "\$@"
END
    chmod +x only_in_a_build
    echo 'gpuprobe_detect()' | project C "$AS_VISUAL_STUDIO
include(gpuprobe/GpuProbe.cmake)"
    configure "-DCMAKE_C_COMPILER=$WORK/only_in_a_build"
    variable_is GPUPROBE_STATUS usable
}

# No such generator exists here, so CMake's own check fails. That cause must reach the user.
test_the_toolset_names_the_toolkit_and_cmakes_cause_is_kept() {
    machine 'host T4'
    toolkit 12.4
    toolkit 12.9 "$WORK/unpacked/nvcc"
    toolkit 13.0
    export PATH="${NVCC%/*}:$PATH" CUDA_PATH_V12_4="$WORK/cuda-12.4"
    echo 'gpuprobe_component(cuda)' | project C "$AS_VISUAL_STUDIO
$(way_to_gpuprobe)"
    configure -DCMAKE_VS_PLATFORM_TOOLSET_CUDA=12.4
    said 'CMake cannot enable CUDA 12.4' 'Visual Studio 17 2022'
    configure -UCMAKE_VS_PLATFORM_TOOLSET_CUDA "-DCMAKE_VS_PLATFORM_TOOLSET_CUDA_CUSTOM_DIR=$WORK/unpacked\\"
    said 'CMake cannot enable CUDA 12.9'
}

test_a_vendored_copy_gives_cl_its_own_flags() {
    needs ninja
    project CXX "set(MSVC 1)
add_subdirectory([[$SOURCE]] gpuprobe)" </dev/null
    configure -G Ninja
    succeeds ninja -C "$BUILD" -t commands gpuprobe_cli
    said '/w /utf-8 /TC'
    did_not_say '-x c ' -std=gnu99
}
