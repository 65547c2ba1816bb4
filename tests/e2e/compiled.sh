# shellcheck shell=sh disable=SC2016 # CMake expands its own variables.
# What the generated files and the tests say is what nvcc is told.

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
    same "$(code_of first.cu), $(code_of second.cu), $(code_of plain.cu)" 'sm_90a, sm_90a, sm_75 sm_90'
    same "$(code_of other.cu)" 'sm_75 sm_90 sm_90a'
    source_file late.cu ''
    configure '-DMORE=la$<1:te>.cu' # Only the generator knows this one, so one list serves all.
    same "$(code_of late.cu)" 'sm_75 sm_90 sm_90a'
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
