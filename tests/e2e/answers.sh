# shellcheck shell=sh disable=SC2016 # The dollars are for CMake, or an inner shell.
# Builds that want only the answer, and run their compilers themselves.
# shellcheck source=tests/support/steering.sh
. "$SUPPORT/steering.sh"

test_generations() {
    toolkit 13.0
    export CUDACXX="$NVCC"
    for each in 'ampere:80-real;86-real' 'Turing Hopper+PTX:75-real;90' 'ADA;Lovelace:89-real' \
        'Blackwell+PTX:100-real;103-real;120-real;121'; do
        succeeds gpuprobe archs --build-for "${each%:*}"
        printed "${each#*:}"
    done
    exits 2 gpuprobe archs --build-for Pascal
    said 'CUDA 12.9 or earlier'
    exits 2 gpuprobe generate --name demo --output-dir out.d --component c,architectures=Ampere
    said 'is a generation' '80 86'
    rocm 6.2 gfx90a
    HIPCXX=$CLANG exits 1 gpuprobe archs --backend hip --build-for Ampere
    said 'lists nothing for HIP'
}

test_no_language_decides_and_sets_nothing_of_cmakes() {
    two_toolkits GTX1080
    source_file main.c '#include <cuda.h>
int main(void) { return CUDA_VERSION != 12040; }'
    project <<'END'
function(ask)
  gpuprobe_component(inside NO_LANGUAGE)
endfunction()
ask()
gpuprobe_component(first NO_LANGUAGE)
gpuprobe_component(cuda NO_LANGUAGE COMPILER "${WRAPPER}")
add_executable(demo main.c)
gpuprobe_target_component(demo cuda)
END
    wrap "$WORK/bin/wrapper" "$OLD"
    configure "-DWRAPPER=$WORK/bin/wrapper"
    said 'first is OFF' 'CUDA 12.4' fits
    same "$(variable DEMO_CUDA_COMPILER) $(variable DEMO_CUDA_COMPILER_FLAGS) $(variable DEMO_CUDA_TORCH_ARCH_LIST)" \
        "$WORK/bin/wrapper -gencode=arch=compute_61,code=sm_61 6.1"
    build
    succeeds "$BUILD/demo"
    configure -DWRAPPER=/no/such/wrapper
    said 'cuda is OFF' "COMPILER names '/no/such/wrapper'"
    BUILD=$WORK/listed
    CUDAARCHS=80-real configure "-DWRAPPER=$OLD"
    configure
    variable_is DEMO_FIRST_ARCHITECTURES 80-real
    same "$(grep -c '^CMAKE_CUDA_' "$BUILD/CMakeCache.txt") $(find "$BUILD/variables" -name 'CMAKE_CUDA_*')" '0 '
}

# Like Kokkos's, it passes on only the options that it knows, and its default is too old for CUDA 13.
test_a_wrapper_that_is_the_cxx_compiler() {
    needs_nvcc
    machine 'host H100'
    cat >wrapper <<END
#!/bin/sh
arch=-arch=sm_20
for word; do
    shift
    case \$word in
    -arch=* | -gencode=*) arch=\$word ;;
    -v | --list-gpu-code | -ccbin=*) set -- "\$@" -Xcompiler "\$word" ;;
    *) set -- "\$@" "\$word" ;;
    esac
done
exec $NVCC \$arch "\$@"
END
    chmod +x wrapper
    echo "gpuprobe_component(cuda NO_LANGUAGE COMPILER $WORK/wrapper LIBRARIES cudart)" | project CXX
    CUDAHOSTCXX=g++ configure
    variable_is DEMO_CUDA_COMPILER_FLAGS -gencode=arch=compute_90,code=sm_90
}

before_project() {
    mkdir -p "$DEMO"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' "$(way_to_gpuprobe)" "$1" 'project(demo C)' \
        "include([[$SUPPORT/dump_variables.cmake]])" >"$DEMO/CMakeLists.txt"
}

test_answers_before_project() {
    machine 'libcuda ORIN'
    toolkit 12.4
    export CUDACXX="$NVCC"
    before_project 'gpuprobe_detect()
gpuprobe_component(cuda NO_LANGUAGE PROJECT demo)'
    configure -Werror=dev
    same "$(variable DEMO_CUDA_ARCHITECTURES) $(variable GPUPROBE_DEVICE0_KIND)" '87-real integrated'
    BUILD=$WORK/cross
    configure_fails -DCMAKE_SYSTEM_NAME=Linux
    said 'this is a cross build. Set GPUPROBE_BUILD_FOR'
    configure -DGPUPROBE_BUILD_FOR=80
    for mistake in 'NO_LANGUAGE LIBRARIES cublas:LIBRARIES cannot be looked for before project()' ':give NO_LANGUAGE'; do
        before_project "gpuprobe_component(cuda PROJECT demo ${mistake%:*})"
        configure_fails
        said "${mistake#*:}"
    done
}

test_answers_in_a_script() {
    machine 'host H100'
    toolkit 12.4
    printf '%s\n' "$(way_to_gpuprobe)" 'gpuprobe_component(cuda NO_LANGUAGE PROJECT demo)' \
        'message("${GPUPROBE_MAX_CC} ${DEMO_CUDA_COMPILER}")' >ask.cmake
    CUDACXX=$NVCC succeeds cmake "-DCMAKE_PREFIX_PATH=$PREFIX" -P ask.cmake
    same "$(cat err)" "90 $NVCC"
}

test_the_old_find_cuda_gets_the_same_toolkit() {
    two_toolkits T4
    echo 'gpuprobe_component(cuda NO_LANGUAGE)' | project
    configure
    variable_is DEMO_CUDA_COMPILER "$NVCC"
    variable_is CUDA_TOOLKIT_ROOT_DIR "${NVCC%/bin/nvcc}"
    BUILD=$WORK/named
    configure "-DCUDA_TOOLKIT_ROOT_DIR=${OLD%/bin/nvcc}"
    variable_is DEMO_CUDA_COMPILER "$OLD"
    variable_is CUDAToolkit_ROOT "${OLD%/bin/nvcc}"
}
