# shellcheck shell=sh disable=SC2016 # CMake expands its own variables.
# What the generated files and the tests say is what nvcc builds.
# shellcheck source=tests/support/built_files.sh
. "$SUPPORT/built_files.sh"

export SHARES_CHECKS=1

claim_is() { holds "$1/demo_gpu.h" "#define DEMO_CUDA_ARCHITECTURES \"$2\""; }

test_files_and_tests_follow_the_projects_own_list() {
    needs ninja
    needs_nvcc
    export CMAKE_GENERATOR=Ninja
    machine 'host H100'
    source_file kernel.cu '__global__ void kernel() {}'
    project <<'EOF'
gpuprobe_component(cuda)
gpuprobe_install()
enable_testing()
gpuprobe_add_test(NAME gpu COMMAND true COMPONENT cuda)
if(DEFINED LATER)
  set(CMAKE_CUDA_ARCHITECTURES ${LATER}) # As find_package(Torch) does, with OFF.
endif()
add_library(demo kernel.cu)
if(GIVEN)
  gpuprobe_target_component(demo cuda)
  add_library(second kernel.cu)
  gpuprobe_target_component(second cuda)
  set_property(TARGET second PROPERTY CUDA_ARCHITECTURES ${GIVEN})
endif()
EOF
    generated=$BUILD/gpuprobe-generated/demo
    configure
    claim_is "$generated" 90-real
    variable_is DEMO_CUDA_TORCH_ARCH_LIST 9.0
    configure -DLATER=75-real
    claim_is "$generated" 75-real
    succeeds ctest --test-dir "$BUILD" -V
    said 'gpu (Skipped)' 'its code is for 75-real'
    configure '-DLATER=75;80' '-DGIVEN=80-real;90'
    claim_is "$generated" 80-real
    succeeds cmake --install "$BUILD" --prefix installed
    claim_is installed/include 80-real
    configure -DLATER=OFF -DGIVEN=OFF
    claim_is "$generated" ''
    succeeds ctest --test-dir "$BUILD"
    did_not_say Skipped
    configure -ULATER -UGIVEN -DCMAKE_CUDA_ARCHITECTURES=OFF -DGPUPROBE_BUILD_FOR=90
    claim_is "$generated" ''
    said "the project's own flags decide"
    did_not_say 'wins over'
}

# builds_for LIST [OPTION...]: after a configure with the options, the library has that code.
builds_for() {
    wanted_list=$1
    shift
    configure "$@"
    build
    same "$(code_in "$BUILD/libdemo.a")" "$wanted_list" "$*"
}

test_each_way_of_choosing_reaches_the_library() {
    needs ninja
    needs_new_nvcc
    export CMAKE_GENERATOR=Ninja
    machine 'host A10G'
    gpuprobe --json >node.json
    machine 'host H100'
    source_file kernel.cu '__global__ void kernel() {}'
    project <<'EOF'
gpuprobe_component(cuda ${SETTINGS})
add_library(demo STATIC)
gpuprobe_target_component(demo cuda SOURCES kernel.cu)
if(OWN)
  set_property(TARGET demo PROPERTY CUDA_ARCHITECTURES ${OWN})
endif()
EOF
    builds_for 90-real
    succeeds gpuprobe inspect --strict "$BUILD/libdemo.a"
    builds_for 90a-real '-DSETTINGS=PREFER;90a'
    builds_for 80-virtual -USETTINGS -DOWN=80-virtual
    builds_for 89-real -UOWN -DGPUPROBE_DEFAULT_BUILD_FOR=89-real
    builds_for 75 -DCMAKE_CUDA_ARCHITECTURES=75
    builds_for 86-real "-DGPUPROBE_BUILD_FOR=$WORK/node.json"
    builds_for 90 -DGPUPROBE_BUILD_FOR=native+PTX
    builds_for '80-real;86-real' -DGPUPROBE_BUILD_FOR=Ampere
    BUILD=$WORK/package
    export SOURCE_DATE_EPOCH=1
    builds_for "$(gpuprobe archs --build-for portable --min-cc 11.0)" '-DSETTINGS=MIN_CC;11.0'
}

test_sources_in_generator_expressions() {
    needs ninja
    needs_nvcc
    export CMAKE_GENERATOR=Ninja
    machine 'host T4 H100'
    for name in plain first second other; do source_file $name.cu "__global__ void $name() {}"; done
    project <<'EOF'
gpuprobe_component(cuda)
gpuprobe_component(hopper ARCHITECTURES 90a)
add_library(demo $<$<BOOL:1>:other.cu> ${MORE})
gpuprobe_target_component(demo cuda SOURCES plain.cu)
gpuprobe_target_component(demo hopper SOURCES "$<$<PLATFORM_ID:Linux>:first.cu;second.cu>")
EOF
    configure
    build
    built_for first.cu 90a-real
    built_for second.cu 90a-real
    built_for plain.cu '75-real;90-real'
    built_for other.cu '75-real;90-real;90a-real'
    source_file late.cu '__global__ void late() {}'
    configure '-DMORE=la$<1:te>.cu' # Only the generator knows this one, so one list serves all.
    build
    built_for late.cu '75-real;90-real;90a-real'
}

test_another_toolkits_headers_in_cpath() {
    needs_nvcc
    machine 'host T4'
    mkdir other
    echo '#error of another toolkit' >other/cuda_runtime.h
    export CPATH="$WORK/other"
    kernel_project <<'EOF'
gpuprobe_component(cuda)
add_library(library STATIC)
gpuprobe_target_component(library cuda SOURCES kernel.cu)
EOF
    configure
    build
}

test_a_list_after_the_files_is_claimed_and_rebuilds_nothing() {
    needs ninja
    needs_nvcc
    export CMAKE_GENERATOR=Ninja
    machine 'host H100'
    source_file kernel.cpp '__global__ void kernel() {}'
    source_file user.c '#include "demo_gpu.h"
int has_cuda = DEMO_HAVE_CUDA;'
    project <<'EOF'
gpuprobe_component(cuda)
set_source_files_properties(kernel.cpp PROPERTIES LANGUAGE CUDA)
add_library(demo user.c)
gpuprobe_target_component(demo cuda SOURCES kernel.cpp)
gpuprobe_generate(TARGET demo)
set_property(TARGET demo PROPERTY CUDA_ARCHITECTURES 80-real)
EOF
    builds_for 80-real
    claim_is "$BUILD/gpuprobe-generated/demo" 80-real
    configure
    build
    said 'no work to do'
}

test_the_status_line_tells_what_other_targets_get() {
    needs ninja
    needs_nvcc
    export CMAKE_GENERATOR=Ninja
    machine 'host T4 A100'
    source_file kernel.cu '__global__ void kernel() {}'
    echo 'gpuprobe_component(cuda)
gpuprobe_component(tensor MIN_CC 8.0)
add_library(demo kernel.cu)' | project
    configure
    said 'tensor is ON: for 80-real; a target without gpuprobe_target_component gets 75-real;80-real'
    builds_for '75-real;80-real'
}

test_a_ptx_target_that_the_driver_cannot_load() {
    real_toolkit "$WORK/cuda"
    export CUDACXX="$NVCC"
    machine 'host H100 cuda=12020'
    source_file ptx/kernel.cu '__global__ void kernel() {}'
    source_file ptx/CMakeLists.txt 'add_library(only_ptx OBJECT kernel.cu)
set_property(TARGET only_ptx PROPERTY CUDA_PTX_COMPILATION ON)'
    printf 'gpuprobe_component(cuda)\nadd_subdirectory(ptx)\n' | project
    configure
    said 'cuda is ON' 'only_ptx is compiled to PTX'
    machine 'host H100 cuda=12040'
    configure
    did_not_say 'compiled to PTX'
}
