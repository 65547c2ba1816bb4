# shellcheck shell=sh disable=SC2016,SC2034 # The dollars are for CMake, and BUILD is for the helpers.
# What is built when the user has not chosen, and what a build directory keeps of its first configure.

PORTABLE_12='50-real;60-real;70-real;80-real;90'
PORTABLE_13='75-real;80-real;90-real;100-real;110-real;120'

# CUDA 13.0 is found first, and 12.4 is installed too.
two_toolkits() {
    toolkit 12.4 "$GPUPROBE_SYSROOT/usr/local/cuda-12.4"
    toolkit 13.0 "$GPUPROBE_SYSROOT/usr/local/cuda"
    PATH=${NVCC%/*}:$PATH
}

# answering_project [DEFAULT [NEEDS]]
answering_project() {
    project <<END
set(GPUPROBE_DEFAULT_BUILD_FOR ${1:-})
gpuprobe_component(cuda NO_LANGUAGE ${2:-})
gpuprobe_generate()
END
}

describes_no_machine() { holds "$1" 'GPU_STATUS "not-probed"' && holds "$1" 'GPU_DEVICE_COUNT 0'; }

test_a_package_build_is_portable_and_asks_no_driver() {
    machine 'host GTX1080'
    two_toolkits
    for sign in SOURCE_DATE_EPOCH CONDA_BUILD RPM_BUILD_ROOT CIBUILDWHEEL EBUILD_PHASE; do
        succeeds env $sign=1 SKBUILD=2 gpuprobe archs --choose-toolkit
        printed "$PORTABLE_13"
        said "$sign shows a package build"
        answering_project native
        BUILD=$WORK/$sign
        (export $sign=1 && configure)
        variable_is DEMO_CUDA_ARCHITECTURES "$PORTABLE_13"
    done
    answering_project '61-real 90'
    configure
    variable_is DEMO_CUDA_ARCHITECTURES 90
    same "$(driver_calls load)" 0
}

test_what_is_no_package_build() {
    machine 'host T4'
    two_toolkits
    for variables in 'SOURCE_DATE_EPOCH=1 IN_NIX_SHELL=impure' 'SKBUILD=2 SKBUILD_STATE=editable' \
        'CONDA_BUILD=1 GPUPROBE_BUILD_FOR=native' 'CIBUILDWHEEL=1 CUDAARCHS=75-real'; do
        # shellcheck disable=SC2086 # There are two.
        succeeds env $variables gpuprobe archs
        same "$(cat "$WORK/said")" 75-real "$variables"
    done
    answering_project
    SOURCE_DATE_EPOCH=1 IN_NIX_SHELL=pure configure
    variable_is DEMO_CUDA_ARCHITECTURES 75-real
}

test_a_wheel_is_portable_and_runs_here() {
    machine 'host GTX1080'
    two_toolkits
    with_this_gpu='50-real;60-real;61-real;70-real;80-real;90'
    succeeds env SKBUILD=2 gpuprobe generate --name demo --output-dir out.d --choose-toolkit --component cuda
    holds out.d/demo_gpu.h "\"$with_this_gpu\""
    describes_no_machine out.d/demo_gpu.h
    succeeds env SKBUILD=2 gpuprobe env -- printenv CUDAARCHS
    printed "$with_this_gpu"
    succeeds env SKBUILD=2 "CUDACXX=$NVCC" gpuprobe generate --name demo --output-dir out.d --component cuda
    said "warning: cuda is on: for $PORTABLE_13" 'cannot run here' cuda-12.4
    machine
    succeeds env SKBUILD=2 "CUDACXX=$NVCC" gpuprobe generate --name demo --output-dir out.d --component cuda
    holds out.d/demo_gpu.h "\"$PORTABLE_13\""
    did_not_say warning no-gpu
}

test_a_selection_prefers_the_gpu_that_is_here() {
    toolkit 13.0
    rocm 6.2 gfx900 gfx90a
    export CUDACXX="$NVCC" ROCM_PATH="$WORK/rocm-6.2"
    project <<'END'
gpuprobe_component(cuda NO_LANGUAGE)
gpuprobe_component(rocm BACKEND hip NO_LANGUAGE)
gpuprobe_select(accelerator FROM cuda rocm)
gpuprobe_generate()
END
    machine 'amd gfx900' rocr
    configure -DSKBUILD=2 -DSKBUILD_STATE=wheel
    variable_is DEMO_ACCELERATOR rocm
    variable_is DEMO_ROCM_ARCHITECTURES 'gfx900;gfx90a'
    describes_no_machine "$BUILD/gpuprobe-generated/demo/demo_gpu.h"
    configure -DSKBUILD=OFF '-DGPUPROBE_DEFAULT_BUILD_FOR=80;gfx900'
    variable_is DEMO_ACCELERATOR rocm
    did_not_say Warning
    BUILD=$WORK/package
    CONDA_BUILD=1 configure
    variable_is DEMO_ACCELERATOR cuda
}

test_a_default_list_warns_if_it_cannot_run_here() {
    machine 'host GTX1080'
    two_toolkits
    answering_project '61-real 75-real 90'
    configure
    said Warning 'cannot run here' 'GTX 1080' 'cuda-12.4/bin/nvcc) fits'
    describes_no_machine "$BUILD/gpuprobe-generated/demo/demo_gpu.h"
    machine 'host H100 cuda=12040'
    configure
    said Warning 'cannot run here' 'driver for CUDA 13.0'
    machine 'host H100 GTX1080'
    configure
    said "cannot run on this machine's NVIDIA GeForce GTX 1080"
    for fine in 'host H100' 'file notes'; do
        machine "$fine"
        configure
        did_not_say Warning cannot
    done
}

test_a_default_list_gets_the_toolkit_that_serves() {
    needs_new_nvcc
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    unset CUDACXX
    PATH=${NVCC%/*}:$PATH
    machine 'host GTX1080' "link usr/local/cuda-12.4 $TEST_TOOLS/cuda12"
    echo 'find_package(GpuProbe REQUIRED COMPONENTS cuda)' |
        project C 'set(GPUPROBE_DEFAULT_BUILD_FOR 61-real 90-real 120)'
    configure
    variable_is GpuProbe_cuda_REASON 'for 61-real;90'
    did_not_say Warning
}

test_a_default_list_keeps_its_ptx() {
    toolkit 12.4
    export CUDACXX="$NVCC"
    while IFS='|' read -r default needs wanted; do
        answering_project "$default" "$needs"
        configure
        variable_is DEMO_CUDA_ARCHITECTURES "$wanted"
    done <<END
80-real 90-real 120||80-real;90
80-real 90a-real 120-virtual||80-real;90-virtual;90a-real
Ampere Blackwell+PTX||80-real;86
75-virtual 86-real|MIN_CC 8.0|86
35-virtual 75-virtual 86-real||75-virtual;86-real
80-real 120-real||80-real
portable||$PORTABLE_12
END
}

test_a_build_directory_keeps_the_sign_of_its_first_configure() {
    machine 'host T4'
    two_toolkits
    answering_project
    configure -DDEMO_WITH_CUDA=OFF
    SOURCE_DATE_EPOCH=1 configure -DDEMO_WITH_CUDA=AUTO
    variable_is DEMO_CUDA_ARCHITECTURES 75-real
    for signs in 'A=1 CONDA_BUILD=1 75-real' "CONDA_BUILD=1 A=1 $PORTABLE_13"; do
        rm -f kept
        # shellcheck disable=SC2086 # There are three words.
        set -- $signs
        for variable in "$1" "$2"; do
            succeeds env "$variable" gpuprobe generate --name demo --output-dir out.d --component cuda --keep-environment kept
            holds out.d/demo_gpu.h "\"$3\""
        done
    done
}

test_autoconf_keeps_the_sign_when_make_runs_it_again() {
    needs autoconf
    machine 'host T4'
    two_toolkits
    source_file configure.ac "AC_INIT([demo], [1])
m4_include([gpuprobe.m4])
GPUPROBE_WITH_CUDA([demo])
AC_OUTPUT"
    cp "$PREFIX/share/aclocal/gpuprobe.m4" "$DEMO"
    cd "$DEMO" || exit
    succeeds autoconf
    succeeds ./configure
    SOURCE_DATE_EPOCH=1 succeeds ./config.status --recheck
    holds demo_gpu.h '"75-real"'
    SOURCE_DATE_EPOCH=1 succeeds ./configure
    succeeds ./config.status --recheck
    holds demo_gpu.h "\"$PORTABLE_13\""
}

test_generate_keeps_an_environment() {
    toolkit 12.4
    set -- gpuprobe generate --name demo --output-dir out.d --component cuda --keep-environment kept
    exits 2 env GPUPROBE_BUILD_FOR=fastest "$@"
    absent kept
    succeeds env GPUPROBE_BUILD_FOR=8.0 "CUDACXX=$NVCC" 'CUDAFLAGS=-DA=100% -DB' TOKEN=secret "$@"
    lacks kept secret
    cp -R out.d first
    succeeds "$@"
    diff -r first out.d
    holds out.d/demo-build-cuda.pc 'users_flags=-DA=100% -DB'
    succeeds env GPUPROBE_BUILD_FOR= "$@"
    succeeds "$@"
    said 'cuda is off: no-gpu'
    echo 'my notes' >kept
    exits 2 "$@"
    said 'GpuProbe did not write it'
    holds kept 'my notes'
}

test_a_later_choice_in_the_environment_is_said_to_be_ignored() {
    two_toolkits
    answering_project
    configure
    said 'use -DGPUPROBE_BUILD_FOR=portable'
    GPUPROBE_BUILD_FOR=portable CUDAARCHS=80 configure
    said 'GPUPROBE_BUILD_FOR=portable is ignored' '-DGPUPROBE_BUILD_FOR="portable"' '-DCMAKE_CUDA_ARCHITECTURES="80"'
    GPUPROBE_BUILD_FOR=portable configure -DGPUPROBE_BUILD_FOR=portable
    did_not_say ignored
    variable_is DEMO_HAVE_CUDA 1
}

test_a_script_leaves_nothing() {
    machine 'host T4'
    two_toolkits
    mkdir here temporary
    echo "$(way_to_gpuprobe)"'
gpuprobe_detect()
gpuprobe_component(cuda NO_LANGUAGE PROJECT demo)' >ask.cmake
    cd here || exit
    export TMPDIR="$WORK/temporary"
    succeeds cmake "-DCMAKE_PREFIX_PATH=$PREFIX" -P ../ask.cmake
    said 'cuda is ON: for 75-real'
    exits 1 cmake "-DCMAKE_PREFIX_PATH=$PREFIX" -DGPUPROBE_BUILD_FOR=fastest -P ../ask.cmake
    echo "include([[$SOURCE/cmake/GpuProbe.cmake]])
gpuprobe_detect()" >../carried.cmake
    succeeds cmake -P ../carried.cmake
    said usable
    same "$(find . "$TMPDIR" -mindepth 1)" ''
}

test_a_default_list_that_starts_with_native() {
    two_toolkits
    answering_project 'native 86-real'
    configure
    variable_is DEMO_CUDA_ARCHITECTURES 86-real
    machine 'host T4'
    configure
    variable_is DEMO_CUDA_ARCHITECTURES '75-real;86-real'
    BUILD=$WORK/package
    SOURCE_DATE_EPOCH=1 configure
    variable_is DEMO_CUDA_ARCHITECTURES '75-real;80-real;86-real;90-real;100-real;110-real;120'
}
