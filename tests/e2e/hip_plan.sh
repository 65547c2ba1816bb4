# shellcheck shell=sh
# What is built for HIP and Level Zero, on the command line, with a simulated ROCm.

usual_rocm() {
    rocm 6.2 gfx908 gfx90a gfx942 gfx1030 gfx1032 '(gfx1036)' gfx1100 '(gfx1102)' gfx11-generic
    export ROCM_PATH="$WORK/rocm-6.2"
}

hip_archs_are() {
    wanted=$1
    shift
    succeeds gpuprobe archs --backend hip "$@"
    printed "$wanted"
}

# generate_as CODE SETTINGS [OPTION...]: the component rocm of the project demo.
generate_as() {
    code=$1 settings=$2
    shift 2
    exits "$code" gpuprobe generate --name demo --output-dir pc --component "rocm,backend=hip$settings" "$@"
}

test_exactly_the_reported_chips() {
    usual_rocm
    machine 'amd gfx1100 gfx90a gfx90a' rocr
    hip_archs_are 'gfx90a;gfx1100'
    hip_archs_are '--offload-arch=gfx90a --offload-arch=gfx1100' --format clang
    hip_archs_are 'gfx90a;gfx1100' --min-memory 32GB # The small one is visible too.
    exits 1 gpuprobe archs --backend hip --min-devices 4
    hip_archs_are 'gfx90a;gfx942;gfx1100' --build-for 'native;gfx942;86'
    gpuprobe --json >node.json
    machine 'amd gfx1032' rocr 'env HSA_OVERRIDE_GFX_VERSION=10.3.0'
    hip_archs_are gfx1030
    hip_archs_are 'gfx90a;gfx1100' --build-for node.json
}

test_a_chip_that_the_device_libraries_lack() {
    usual_rocm
    machine 'amd gfx1036 gfx1100 gfx1102' rocr
    generate_as 0 ''
    said 'warning: rocm is off' 'lack gfx1036' 'lack gfx1102' HIP_VISIBLE_DEVICES=1,
    HIP_VISIBLE_DEVICES=1 hip_archs_are gfx1100
    generate_as 0 ,mode=on
    said 'for gfx1100, as required, but it cannot run here'
    machine 'amd gfx1102' rocr
    generate_as 0 ''
    said 'warning: rocm is off' 'lack gfx1102'
    rocm 6.4 gfx1102
    amend "link opt/rocm-6.4 $WORK/rocm-6.4"
    generate_as 0 '' --choose-toolkit
    said 'rocm is off' 'HIP 6.4' 'fits: select it with HIPCXX='
    unset ROCM_PATH
    amend "link opt/rocm/llvm $WORK/rocm-6.2/llvm" "link opt/rocm/chips $WORK/rocm-6.2/chips" \
        "link opt/rocm/include $WORK/rocm-6.2/include" "link opt/rocm/bitcode $WORK/rocm-6.2/bitcode"
    generate_as 0 '' --choose-toolkit
    said 'is used, since the first choice falls short' 'rocm is on: for gfx1102'
}

test_lists() {
    usual_rocm
    hip_archs_are 'gfx908;gfx90a;gfx942;gfx1030;gfx1032;gfx1100' --build-for portable
    hip_archs_are 'gfx90a;gfx1100' --build-for '80;GFX1100, gfx90a gfx1100'
    hip_archs_are 'gfx90a:sramecc+:xnack-;gfx11-generic;amdgcnspirv' \
        --build-for 'amdgcnspirv gfx11-generic gfx90a:xnack-:sramecc+'
    exits 1 gpuprobe archs --backend hip --build-for '80;90'
    said "the build is for '80;90', which lists nothing for HIP"
    exits 1 gpuprobe archs --build-for gfx90a
    said 'lists nothing for CUDA'
    for bad in gfx gfx9 gfx090a gfx90a:xnack gfx90a:xnack+:xnack- gfx11-generi amdgcn; do
        exits 2 gpuprobe archs --backend hip --build-for "$bad"
        said "'$bad' is not an architecture, such as gfx90a"
    done
    exits 2 gpuprobe archs --backend hip --build-for 'gfx90a gfx90a:xnack+'
    said 'cannot build for both gfx90a and gfx90a:xnack+'
    exits 2 gpuprobe archs --backend hip --build-for gfx1102
    said 'gfx1102 was asked for'
}

test_each_variable_speaks_of_its_own_back_end() {
    usual_rocm
    toolkit 13.0
    machine 'host H100' 'amd gfx90a' rocr
    export CUDAARCHS=86 CUDACXX="$NVCC"
    hip_archs_are gfx90a
    export AMDGPU_TARGETS=gfx908
    hip_archs_are gfx908
    export GPU_TARGETS=gfx942
    hip_archs_are gfx942
    unset CUDAARCHS
    succeeds gpuprobe archs
    printed 90-real
    exits 2 env GPU_TARGETS=86 gpuprobe archs --backend hip
    said 'that list is for HIP alone'
    exits 2 env -u GPU_TARGETS AMDGPU_TARGETS=gxf1032 gpuprobe archs --backend hip
    said 'AMDGPU_TARGETS: ' 'such as gfx90a'
}

test_own_architectures() {
    usual_rocm
    machine 'amd gfx90a gfx1100' rocr
    generate_as 0 ',architectures=gfx90a:xnack+ gfx90a:xnack- gfx942 gfx1100'
    said 'rocm is on: for gfx90a:xnack+;gfx90a:xnack-;gfx1100'
    generate_as 0 ',architectures=gfx90a:xnack+ gfx1100'
    said 'rocm is off' HIP_VISIBLE_DEVICES=1,
    generate_as 0 ',architectures=gfx90a gfx11-generic' # This runtime is too old for it.
    said 'rocm is off' HIP_VISIBLE_DEVICES=0,
    generate_as 0 ',architectures=gfx942'
    said 'rocm is off: its code is for gfx942'
    generate_as 0 ',architectures=gfx942 gfx11-generic' --build-for 'gfx908 gfx942 gfx1100'
    said 'for gfx942;gfx11-generic' 'gfx908 is left out, gfx1100 becomes gfx11-generic'
    generate_as 0 ',architectures=gfx90a gfx1100' --build-for gfx11-generic
    said 'for gfx1100;'
}

test_modes() {
    usual_rocm
    generate_as 0 ''
    said 'rocm is off: no-gpu' "such as 'gfx90a;gfx1100'"
    absent "$ROCM_PATH/calls"
    generate_as 0 ,mode=on
    said 'warning: rocm is on: for gfx908;'
    machine 'amd gfx942' # An image build: the hardware, and no runtime.
    generate_as 0 ,mode=on
    said 'rocm is on: for gfx942, as required'
    generate_as 1 ,mode=on,min-toolkit=6.3
    said 'needs HIP 6.3 or later, and the toolkit is HIP 6.2'
    generate_as 1 ,mode=on --build-for 80
    echo 'error: it is broken' >"$ROCM_PATH/complaint"
    generate_as 0 '' --build-for gfx942
    said 'rocm is off' 'cannot build a trial kernel: error: it is broken'
}

test_what_means_nothing_is_an_error() {
    for setting in min-cc=8.0 min-driver=12.0 prefer=gfx90a; do
        generate_as 2 ",$setting"
        said "component rocm: ${setting%=*}" 'means nothing for'
    done
    generate_as 2 ,architectures=90a
    said '90a is an architecture of the back end cuda'
    generate_as 2 ,vendor=amd
    exits 2 gpuprobe generate --name demo --output-dir pc --component ze,backend=ze,architectures=80
    said 'it compiles no kernels'
    exits 2 gpuprobe archs --backend ze
    said 'Level Zero has no architectures'
    exits 2 gpuprobe archs --backend hip --format nvcc
    said 'use cmake, clang or torch'
    exits 2 gpuprobe archs --backend hip --nvcc /bin/sh
    said 'are for CUDA' HIPCXX=
}

test_the_recipe_and_libraries() {
    needs pkg-config
    usual_rocm
    generate_as 0 ,libraries=rocblas --build-for gfx90a
    said 'warning: rocm is off' 'has no library rocblas'
    mkdir "$ROCM_PATH/include/rocblas"
    library "$ROCM_PATH" rocblas rocblas/rocblas.h
    HIPFLAGS=-DMINE generate_as 0 ,libraries=rocblas --build-for gfx90a
    same "$(pkg_config pc --variable=compiler demo-build-rocm)" "$CLANG"
    same "$(pkg_config pc --variable=compiler_flags demo-build-rocm)" '-DMINE -xhip --offload-arch=gfx90a'
    succeeds pkg_config pc --cflags --libs demo-build-rocm
    said -D__HIP_PLATFORM_AMD__ "-I$ROCM_PATH/include" -lrocblas -lamdhip64
    holds pc/demo_gpu.h '#define DEMO_ROCM_ARCHITECTURES "gfx90a"'
    rm "$CLANG"
    generate_as 0 ,driver-only --build-for gfx90a
    same "$(pkg_config pc --variable=toolkit_version demo-build-rocm)" 6.2
    lacks pc/demo-build-rocm.pc amdhip64
}

test_answers_are_kept_until_the_device_libraries_change() {
    usual_rocm
    machine 'amd gfx1100 gfx1102' rocr
    generate_as 0 ,mode=on --cache-dir cache
    : >"$ROCM_PATH/calls"
    generate_as 0 ,mode=on --cache-dir cache
    said 'lack gfx1102'
    lacks "$ROCM_PATH/calls" -###
    lacks "$ROCM_PATH/calls" trial.hip
    touch "$ROCM_PATH/bitcode/oclc_isa_version_1102.bc"
    generate_as 0 '' --cache-dir cache
    said 'for gfx1100;gfx1102'
}

test_an_unusable_temporary_folder_is_no_error_for_auto() {
    usual_rocm
    toolkit 13.0
    succeeds env TMPDIR="$WORK/gone" CUDACXX="$NVCC" gpuprobe generate --name demo --output-dir pc \
        --build-for portable --component cuda --component rocm,backend=hip
    said 'cuda is off' 'rocm is off' "$WORK/gone: No such file"
}

test_level_zero() {
    needs pkg-config
    library "$WORK/ze" ze_loader unused.h
    mkdir ze/include/level_zero
    echo '    ZE_API_VERSION_CURRENT = ZE_MAKE_VERSION( 1, 12 ), ///< latest' >ze/include/level_zero/ze_api.h
    set -- gpuprobe generate --name demo --output-dir pc --component
    succeeds "$@" ze,backend=ze
    said 'ze is off: no-gpu'
    machine intel ze_driver
    succeeds "$@" ze,backend=ze
    said 'warning: ze is off: no level_zero/ze_api.h was found' ZE_ROOT
    export ZE_ROOT="$WORK/ze"
    succeeds "$@" ze,backend=ze,min-toolkit=1.13
    said 'needs Level Zero 1.13 or later, and the toolkit is Level Zero 1.12'
    succeeds "$@" ze,backend=ze
    succeeds pkg_config pc --cflags --libs demo-build-ze
    said "-I$WORK/ze/include"
    did_not_say ze_loader
    machine 'file notes'
    succeeds "$@" ze,backend=ze,libraries=ze_loader --build-for 80 # It needs no entry.
    holds pc/demo-build-ze.pc -lze_loader
}

# Each way leads to the compiler and to the runtime beside it, although /opt/rocm has one too.
test_one_search_for_compiler_and_runtime() {
    rocm 6.2 gfx90a
    core=$WORK/venv/lib/python3.12/site-packages/_rocm_sdk_core
    mkdir -p "${core%/*}" venv/bin elsewhere/bin
    cp -R rocm-6.2 "$core"
    printf '#!/bin/sh\nexit 1\n' >venv/bin/hipconfig
    printf '#!/bin/sh\necho %s\n' "$WORK/rocm-6.2" >elsewhere/bin/hipconfig
    chmod +x venv/bin/hipconfig elsewhere/bin/hipconfig
    machine 'amd gfx90a' rocr "rocr ${core#/}" "rocr ${WORK#/}/rocm-6.2"
    for way in "PATH=$WORK/venv/bin:$PATH" "PATH=$WORK/elsewhere/bin:$PATH" "ROCM_HOME=$WORK/rocm-6.2" \
        "HIPCXX=$CLANG" "HIPFLAGS=--rocm-path=$WORK/rocm-6.2"; do
        case $way in *venv*) root=$core ;; *) root=$WORK/rocm-6.2 ;; esac
        succeeds env "$way" gpuprobe doctor
        said "driver: $GPUPROBE_SYSROOT$root/lib/libhsa" "HIP 6.2 ($root/llvm/bin/clang++)"
    done
    touch rocm-6.2/lib/libhsa-runtime64.so.1
    ROCM_PATH=/opt/rocm HIPCXX=$CLANG succeeds gpuprobe doctor
    said "has another runtime, $WORK/rocm-6.2/lib/libhsa"
}

test_select_prefers_what_was_asked_for_and_what_is_here() {
    usual_rocm
    toolkit 13.0
    export CUDACXX="$NVCC"
    machine 'amd gfx90a' rocr
    project <<'EOF'
gpuprobe_component(cuda DRIVER_ONLY)
gpuprobe_component(rocm BACKEND hip DRIVER_ONLY)
gpuprobe_select(backend FROM cuda rocm FALLBACK cpu)
add_library(demo INTERFACE)
gpuprobe_target_component(demo ${DEMO_BACKEND} SOURCES kernel.c)
EOF
    for request in native-or-portable=rocm portable=cuda none=cpu; do
        configure "-DGPUPROBE_BUILD_FOR=${request%=*}"
        variable_is DEMO_BACKEND "${request#*=}"
    done
    machine 'host T4'
    configure -DGPUPROBE_BUILD_FOR=native -DDEMO_WITH_ROCM=ON
    variable_is DEMO_BACKEND rocm
}

test_a_runtime_that_passes_over_a_gpu_without_code() {
    usual_rocm
    machine 'host T4' 'amd gfx1036 gfx1100' rocr 'file opt/rocm/lib/libamdhip64.so.7' \
        'file opt/rocm/lib/libamdhip64.so.7.15.26333-0000000'
    exits 1 gpuprobe archs --backend hip
    said HIP_VISIBLE_DEVICES=1,
    succeeds gpuprobe
    said '(gfx1100) at 0000:41:00.0, HIP device 1' 'for HIP 7.15'
    amend 'file opt/rocm/lib/libamdhip64.so.7.16.0' # The older one may still be loaded.
    exits 1 gpuprobe check --backend hip --architectures gfx1100
    amend 'remove opt/rocm/lib/libamdhip64.so.7.15.26333-0000000'
    succeeds gpuprobe check --backend hip --architectures gfx1100
    hip_archs_are gfx1100
    said 'lack gfx1036'
    gpuprobe --json >node.json
    gpuprobe capture >node.capture
    machine
    hip_archs_are gfx1100 --build-for node.json
    hip_archs_are gfx1100 --replay node.capture
}

test_check_and_run_name_the_override() {
    machine 'amd gfx1031' rocr
    exits 1 gpuprobe check --backend hip --architectures gfx1030
    said HSA_OVERRIDE_GFX_VERSION=10.3.0
    exits 77 gpuprobe run --backend hip --architectures gfx1030 -- true
    said HSA_OVERRIDE_GFX_VERSION=10.3.0
    succeeds env HSA_OVERRIDE_GFX_VERSION=10.3.0 gpuprobe run --backend hip --architectures gfx1030 -- true
}

test_a_library_without_kernels_for_the_chip() {
    rocm 6.2 gfx1030 gfx1031 gfx1036 gfx1100
    export ROCM_PATH="$WORK/rocm-6.2"
    rocblas_in "$ROCM_PATH" gfx1030 gfx1100
    touch "$ROCM_PATH/lib/rocblas/library/Kernels.so-000-gfx1031.hsaco"
    machine 'amd gfx1031' rocr
    generate_as 0 ,libraries=rocblas
    said 'warning: rocm is off: rocblas has no kernels for' HSA_OVERRIDE_GFX_VERSION=10.3.0
    HSA_OVERRIDE_GFX_VERSION=10.3.0 generate_as 0 ,libraries=rocblas
    said 'gpuprobe: rocm is on: for gfx1030'
    generate_as 0 ,libraries=rocblas,mode=on
    said 'warning: rocm is on: for gfx1031; rocblas has no kernels'
    generate_as 0 ,libraries=rocblas --build-for gfx1031
    said 'gpuprobe: rocm is on'
    mkdir -p own/gfx1031
    ROCBLAS_TENSILE_LIBPATH=$WORK/own generate_as 0 ,libraries=rocblas
    said 'gpuprobe: rocm is on: for gfx1031'
    machine 'amd gfx1036 gfx1100' rocr
    generate_as 0 ,libraries=rocblas
    said 'warning: rocm is on' 'Fix: set HIP_VISIBLE_DEVICES=1,'
    generate_as 0 ,libraries=rocblas,min-devices=2
    said 'rocm is off'
    rm -r "$ROCM_PATH/lib/rocblas"
    generate_as 0 ,libraries=rocblas,min-devices=2
    said 'gpuprobe: rocm is on'
}

test_a_question_for_another_back_end() {
    machine 'amd gfx90a'
    for command in check archs; do
        exits 1 gpuprobe $command
        said 'no NVIDIA GPU was found' 'use --backend hip'
    done
    exits 77 gpuprobe run -- true
    said 'use --backend hip'
    machine 'amd gfx90a' 'host T4 error=803'
    exits 1 gpuprobe check
    did_not_say --backend
    machine intel
    exits 1 gpuprobe archs
    did_not_say --backend
}
