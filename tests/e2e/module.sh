# shellcheck shell=sh
# The CMake commands, in cases that need no real toolkit.

test_no_gpu_needs_no_toolkit() {
    toolkit 13.0
    project <<'END'
gpuprobe_component(cuda)
add_executable(demo main.c)
gpuprobe_target_component(demo cuda SOURCES absent.cu)
gpuprobe_generate(TARGET demo)
include(FeatureSummary)
feature_summary(WHAT DISABLED_FEATURES)
END
    source_file main.c '#include "demo_gpu.h"
int main(void) { return DEMO_HAVE_CUDA + DEMO_GPU_USABLE; }'
    CUDACXX=$NVCC configure
    said 'demo: cuda is OFF: no-gpu' GPUPROBE_BUILD_FOR '* DEMO_WITH_CUDA, no-gpu'
    did_not_say Warning
    variable_is CMAKE_CUDA_COMPILER_LOADED ''
    variable_is GPUPROBE_STATUS no-gpu
    absent "$WORK/cuda-13.0/calls"
    build
    succeeds "$BUILD/demo"
}

test_off_touches_nothing() {
    machine 'host H100'
    toolkit 13.0
    echo 'gpuprobe_component(cuda)' | project
    for off in OFF off 0 FALSE no; do
        CUDACXX=$NVCC configure -DDEMO_WITH_CUDA=$off
        variable_is DEMO_HAVE_CUDA 0
    done
    same "$(driver_calls load)" 0
    absent "$WORK/cuda-13.0/calls"
    configure -DGPUPROBE_EXECUTABLE=/bin/false
    configure_fails -DDEMO_WITH_CUDA=AUTO
    said '/bin/false failed'
}

test_detect() {
    project <<'END'
function(ask)
  gpuprobe_detect(QUIET)
endfunction()
ask()
gpuprobe_detect(REQUIRED)
END
    configure_fails
    said 'a usable GPU is required' no-gpu
    configure -DGPUPROBE_BUILD_FOR=portable
    variable_is GPUPROBE_STATUS not-probed
    machine 'host A100 folder=run/opengl-driver/lib'
    configure -DGPUPROBE_BUILD_FOR=native
    variable_is GPUPROBE_DEVICE0_NAME 'NVIDIA A100-SXM4-80GB'
    said 'run/opengl-driver/lib in LD_LIBRARY_PATH'
    same "$(driver_calls cuInit)" 1
}

test_settings() {
    machine 'host T4'
    echo 'gpuprobe_detect()' | project
    GPUPROBE_FORCE=no-gpu configure
    variable_is GPUPROBE_STATUS no-gpu
    lacks "$BUILD/CMakeCache.txt" GPUPROBE_FORCE
    lacks "$BUILD/CMakeCache.txt" GPUPROBE_SYSROOT
    configure
    variable_is GPUPROBE_STATUS usable
    GPUPROBE_FORCE=usable configure -DGPUPROBE_FORCE=no-gpu -DGPUPROBE_VERBOSE=ON
    variable_is GPUPROBE_STATUS no-gpu
    said 'gpuprobe: verdict:'
}

test_mistakes() {
    while IFS='|' read -r code cause; do
        printf '%b\n' "$code" | project
        configure_fails
        said "$cause"
    done <<'END'
gpuprobe_component(a MINCC 8.0)|MINCC
gpuprobe_component(a LIBRARIES cublas MIN_MEM 8GB)|MIN_MEM
gpuprobe_component(a ARCHITECTURES 90a DEPEND b)|DEPEND
gpuprobe_component(a MIN_CC)|MIN_CC needs a value
gpuprobe_component(a MIN_MEMORY lots)|lots
gpuprobe_component(b DEFAULT maybe)|maybe
gpuprobe_component(a DEPENDS later)|later
gpuprobe_component(a)\ngpuprobe_component(a)|already has
gpuprobe_generate()\ngpuprobe_component(a)|before gpuprobe_generate
function(f)\ngpuprobe_component(a)\nendfunction()\nf()|inside the function f
gpuprobe_component(a COMPILER nvcc)|COMPILER goes with NO_LANGUAGE
gpuprobe_component(a NO_LANGUAGE COMPILER cmake)|cmake is no CUDA compiler
gpuprobe_component(a NO_LANGUAGE)\nadd_library(t)\ngpuprobe_target_component(t a SOURCES k.cu)|would not compile k.cu
gpuprobe_target_component(t nosuch)|nosuch
gpuprobe_detect(REQUIRD)|REQUIRD
gpuprobe_generate(TARGET nosuch)|nosuch
gpuprobe_generate(TEMPLATE in)|needs one OUTPUT
gpuprobe_install(REPROB)|REPROB
gpuprobe_component(a)\ngpuprobe_select(x FROM a)|no FALLBACK
gpuprobe_add_test(NAME t COMMAND true PERCENT 0)|PERCENT
gpuprobe_add_test(NAME t COMMAND true MIN_CC new)|'new'
gpuprobe_schedule_tests(TESTS nosuch)|nosuch
END
}

test_vendor_depends_and_select() {
    project <<'END'
gpuprobe_component(cuda)
gpuprobe_component(rocm VENDOR amd)
gpuprobe_component(pair VENDOR amd MIN_DEVICES 2)
gpuprobe_component(bridge VENDOR amd DEPENDS rocm cuda)
gpuprobe_select(accelerator FROM cuda rocm FALLBACK null)
END
    configure
    variable_is DEMO_ACCELERATOR null
    machine 'function 0000:03:00.0 1002 74a1 120000 amdgpu'
    configure
    variable_is DEMO_ACCELERATOR rocm
    variable_is DEMO_HAVE_PAIR 0
    variable_is DEMO_BRIDGE_REASON 'it depends on cuda, which is off'
    configure_fails -DDEMO_WITH_BRIDGE=ON
    said 'depends on cuda'
}

test_switches_and_defaults() {
    machine 'host T4'
    toolkit 12.4
    export CUDACXX="$NVCC"
    project <<'END'
option(USE_CUDA "The project's old switch" OFF)
set(DEMO_WITH_PLAIN OFF)
set(GPUPROBE_DEFAULT_BUILD_FOR portable)
gpuprobe_component(old DRIVER_ONLY OPTION USE_CUDA)
gpuprobe_component(plain DRIVER_ONLY)
gpuprobe_component(rare DRIVER_ONLY DEFAULT OFF)
gpuprobe_component(big DRIVER_ONLY MIN_CC 9.0 PROJECT other)
END
    configure
    same "$(variable DEMO_HAVE_OLD)$(variable DEMO_HAVE_PLAIN)$(variable DEMO_HAVE_RARE)$(variable OTHER_HAVE_BIG)" 0001
    configure -DUSE_CUDA=TRUE -DDEMO_WITH_RARE=auto -DGPUPROBE_BUILD_FOR=native
    same "$(variable DEMO_HAVE_OLD)$(variable DEMO_HAVE_PLAIN)$(variable DEMO_HAVE_RARE)$(variable OTHER_HAVE_BIG)" 1010
    variable_is CMAKE_CUDA_COMPILER_LOADED ''
}

test_auto_survives_any_toolkit() {
    needs g++
    machine 'host H100'
    toolkit 12.4
    echo 'error: unsupported GNU version!' >"$WORK/cuda-12.4/complaint"
    echo 'gpuprobe_component(cuda)
gpuprobe_component(more)
gpuprobe_component(blas DRIVER_ONLY LIBRARIES cublas)' | project
    CUDACXX=$NVCC configure
    said Warning 'cuda is OFF' 'unsupported GNU version!' 'has no library cublas'
    same "$(grep -c trial.cu "$WORK/cuda-12.4/calls")" 2 'with the host compiler named, and with the default of nvcc'
    CUDACXX=$NVCC configure_fails -DDEMO_WITH_CUDA=ON
    said 'unsupported GNU version!'
    same "$(grep -c trial.cu "$WORK/cuda-12.4/calls")" 4 'a failure is not kept'
    configure -DDEMO_WITH_CUDA=AUTO -DCMAKE_CUDA_COMPILER=/no/such/nvcc
    said /no/such/nvcc
    configure -DCMAKE_CUDA_COMPILER=/bin/true
    said 'does not work as a CUDA compiler'
}

test_find_package_components() {
    : | project C 'find_package(GpuProbe 0.1 REQUIRED COMPONENTS cuda)'
    configure_fails
    said no-gpu
    : | project C 'find_package(GpuProbe REQUIRED COMPONENTS opencl)'
    configure_fails
    said 'the only components are cuda, hip, ze'
    : | project C 'find_package(GpuProbe 999 REQUIRED)'
    configure_fails
}

test_templates_and_saved_reports() {
    machine 'host H100'
    gpuprobe --json >node.json
    machine
    echo 'gpuprobe_generate(TEMPLATE a.in OUTPUT a.txt TEMPLATE b.in OUTPUT sub/b.txt)' | project
    source_file a.in 'cc @GPUPROBE_MAX_CC@'
    source_file b.in '@GPUPROBE_PROJECT_VERSION@'
    configure -DGPUPROBE_BUILD_FOR=node.json
    holds "$BUILD/a.txt" 'cc 90'
    holds "$BUILD/sub/b.txt" 1.2.3
    sleep 1 # For a build tool that sees whole seconds.
    machine 'host T4'
    gpuprobe --json >node.json
    (cd / && build)
    holds "$BUILD/a.txt" 'cc 75'
}

test_inside_a_projects_own_function() {
    machine 'host T4'
    toolkit 12.4
    source_file main.c '#include "demo_gpu.h"
#include <cuda.h>
int main(void) { return DEMO_HAVE_CUDA != 1 || CUDA_VERSION != 12040; }'
    project <<'END'
cmake_policy(VERSION 3.10)
gpuprobe_component(cuda DRIVER_ONLY)
function(add_program)
  cmake_parse_arguments(arg "" "PROJECT" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(demo ${arg_SOURCES})
  gpuprobe_target_component(demo cuda)
  target_link_libraries(demo ${arg_LIBRARIES})
  gpuprobe_generate(TARGET demo)
endfunction()
add_program(PROJECT other SOURCES main.c LIBRARIES PRIVATE m)
END
    CUDACXX=$NVCC configure
    build
    succeeds "$BUILD/demo"
}

test_a_project_name_with_a_space() {
    echo 'project("My App" VERSION 4 LANGUAGES C)
gpuprobe_component(cuda)
gpuprobe_generate()' | project
    configure
    holds "$BUILD/gpuprobe-generated/My-App/my_app_gpu.h" 'MY_APP_HAVE_CUDA 0'
    holds "$BUILD/gpuprobe-generated/My-App/My-App-gpu.pc" 'Version: 4'
}

test_a_program_of_another_release() {
    echo 'gpuprobe_detect()' | project
    printf '#!/bin/sh\nshift\nexec gpuprobe cmake-0 "$@"\n' >older
    chmod +x older
    configure_fails "-DGPUPROBE_EXECUTABLE=$WORK/older"
    said 'of another release'
}

test_the_version_is_set_in_every_way() {
    for way in 'find_package(GpuProbe REQUIRED)' "add_subdirectory([[$SOURCE]] gpuprobe)" \
        "include([[$SOURCE/cmake/GpuProbe.cmake]])"; do
        rm -rf "$BUILD"
        : | project NONE "$way"
        configure
        same "gpuprobe $(variable GpuProbe_VERSION)" "$(gpuprobe --version)" "$way"
    done
}

test_a_switch_has_help_and_a_projects_own_keeps_it() {
    project <<'END'
option(USE_CUDA "Use the GPU" OFF)
gpuprobe_component(cuda OPTION USE_CUDA DOC "Not this")
gpuprobe_component(tensor DOC "Tensor kernels; slow to build")
END
    for options in -DOTHER=1 -DUSE_CUDA=AUTO; do
        configure $options
        same "$(grep -B 1 '^USE_CUDA:' "$BUILD/CMakeCache.txt" | cut -d= -f1 | xargs)" '//Use the GPU USE_CUDA:BOOL'
        holds "$BUILD/CMakeCache.txt" '//Tensor kernels; slow to build: AUTO, ON or OFF'
    done
}

test_one_cause_is_spelt_out_once() {
    machine 'hardware A100'
    echo 'gpuprobe_component(cuda)
gpuprobe_component(tensor MIN_CC 8.0)
gpuprobe_component(big MIN_MEMORY 8GB)' | project
    configure
    same "$(grep -c Fix: "$WORK/said") $(grep -c 'CMake Warning' "$WORK/said")" '1 1'
    said 'big is OFF: for the same reason as cuda'
    holds "$BUILD/variables/DEMO_BIG_REASON" Fix:
}

test_one_run_of_the_program_for_each_command() {
    machine 'host H100'
    toolkit 12.4
    printf '#!/bin/sh\necho >>%s/runs\nexec gpuprobe "$@"\n' "$WORK" >counted
    chmod +x counted
    echo 'gpuprobe_detect()
gpuprobe_component(cuda DRIVER_ONLY)
gpuprobe_component(unwanted DEFAULT OFF)
gpuprobe_component(big DRIVER_ONLY MIN_CC 9.0 DEPENDS cuda unwanted)
gpuprobe_generate()' | project
    CUDACXX=$NVCC configure "-DGPUPROBE_EXECUTABLE=$WORK/counted" --trace
    same "$(wc -l <runs)" 4
    variable_is DEMO_BIG_REASON 'it depends on unwanted, which is off'
    did_not_say tests/rules.cmake /install.cmake
}
