# shellcheck shell=sh
# Toolkit, driver, GPU and target, through `archs` and `generate`.

archs_are() {
    wanted=$1
    shift
    succeeds gpuprobe archs --nvcc "$NVCC" "$@"
    printed "$wanted"
}

# decides 'ARCHITECTURES or off' COMPONENT [OPTION...]
decides() {
    wanted=$1 component=$2
    shift 2
    succeeds gpuprobe generate --name demo --output-dir out.d --nvcc "$NVCC" --component "c,$component" "$@"
    if [ "$wanted" = off ]; then
        holds out.d/demo_gpu.h 'DEMO_HAVE_C 0'
    else
        holds out.d/demo_gpu.h 'DEMO_HAVE_C 1'
        holds out.d/demo_gpu.h "DEMO_C_ARCHITECTURES \"$wanted\""
    fi
}

test_native() {
    while IFS='|' read -r host release wanted note; do
        machine "host $host"
        toolkit "$release"
        archs_are "$wanted"
        [ -z "$note" ] || said "$note"
    done <<'END'
RTX5090 T4 B200 T4|13.0|75-real;100-real;120-real
H100 cuda=12000|12.9|90-real
RTX5090 cuda=12090|12.4|90-virtual|CUDA 12.8 or later
RTX4090 cuda=12020|11.7|86-real
THOR|12.4|90-virtual
GTX1080 A100|13.0|80-real|CUDA 12.9 or earlier
K80 cuda=10020|10.2|37-real
FUTURE|13.0|121-virtual
END
}

test_nothing_would_run() {
    while IFS='|' read -r host release why; do
        machine "host $host"
        toolkit "$release"
        exits 1 gpuprobe archs --nvcc "$NVCC"
        printed ''
        said "$why"
    done <<'END'
V100|13.0|(compute capability 7.0), which needs CUDA 12.9 or earlier
H100 cuda=12040|13.0|runs on a driver for CUDA 12.4
H100 cuda=11040|11.7|only PTX
H100 error=802|13.0|Fabric Manager
END
}

test_targets_without_hardware() {
    machine 'host T4'
    toolkit 13.0
    archs_are '75-real;80-real;90-real;100-real;110-real;120' --build-for portable
    archs_are '87-real;88-real;89-real;90-real;100-real;110-real;120' --build-for Portable --min-cc 8.7 --min-devices 9
    archs_are '90;100-real' --build-for '75 90 10.0' --min-cc 8.0
    exits 1 gpuprobe archs --nvcc "$NVCC" --build-for none
    exits 1 gpuprobe archs --nvcc "$NVCC" --build-for 75 --min-cc 8.0
    succeeds env CUDAARCHS=80 gpuprobe archs --nvcc "$NVCC"
    printed 80
    succeeds env CUDAARCHS=80 GPUPROBE_BUILD_FOR=86 gpuprobe archs --nvcc "$NVCC"
    printed 86
    same "$(driver_calls load)" 0
}

test_native_or_portable() {
    toolkit 12.4
    archs_are '80-real;90' --build-for native-or-portable --min-cc 8.0
    archs_are '80-real;90' --force usable --min-cc 8.0
    machine 'host A10G'
    archs_are 86-real --build-for native-or-portable
}

test_spellings_and_formats() {
    toolkit 13.0
    while IFS='|' read -r typed wanted; do
        archs_are "$wanted" --build-for "$typed"
    done <<'END'
86|86
8.6, SM_80;compute_75|75-virtual;80-real;86-real
12.0+ptx 9.0a|90a-real;120
sm_86 compute_86;;|86
100f-REAL 100-virtual 100a|100-virtual;100a;100f-real
END
    archs_are '8.6;9.0a;12.0+PTX' --build-for '120 sm_90a 8.6' --format torch
    archs_are '-gencode=arch=compute_86,code=sm_86 -gencode=arch=compute_90,code=compute_90' \
        --build-for '8.6 compute_90' --format nvcc
    archs_are '--cuda-gpu-arch=sm_86 --no-cuda-include-ptx=sm_86 --cuda-gpu-arch=sm_90 --cuda-include-ptx=sm_90' \
        --build-for '8.6 90' --format clang
}

test_bad_lists() {
    toolkit 12.4
    while IFS='|' read -r typed why; do
        exits 2 gpuprobe archs --nvcc "$NVCC" --build-for "$typed"
        said "$why"
    done <<'END'
8|'8'
8.6.0|8.6.0
80a|'a' begins at 90
Ampere+Tegra|is not an architecture
nativ|The choices are native
;|empty
100 100f|both 100 and 100f
80 120|120 was asked for, but CUDA 12.4
END
}

test_modes() {
    toolkit 12.4
    machine 'hardware RTX4090 GTX1080'
    decides off mode=auto
    said 'warning: c is off' '8.9'
    decides 89-real mode=ON,min-cc=7.0
    said 'cannot run here'
    decides 90 mode=true,min-cc=9.0
    exits 1 gpuprobe generate --name demo --output-dir new --nvcc "$NVCC" --component c,mode=on,min-cc=10.0
    exits 1 gpuprobe generate --name demo --output-dir new --nvcc "$NVCC" --component c,mode=on --build-for none
    absent new
    machine 'host T4 A10G' 'hardware H100@0000:80:00.0 bound=vfio-pci'
    decides '75-real;86-real' mode=on,min-devices=3
    decides 86-real min-memory=20GB
    decides off min-cc=8.0,min-devices=2
    decides off min-toolkit=12.5
    decides off min-driver=13.1
}

test_own_architectures() {
    toolkit 12.9
    machine 'host T4 H100 B200 GB10'
    decides '90a-real;100a-real' 'architectures=90a 100a 110a'
    decides '80-virtual;100f-real' 'architectures=80 100f'
    decides '90a;100a' 'architectures=90a 100a 110a' --build-for portable
    decides '90a-real' 'architectures=90a 100a' --build-for '80;90;120'
    machine 'host T4'
    : >"$WORK/cuda-12.9/calls"
    decides off architectures=90a
    same "$(cat "$WORK/cuda-12.9/calls")" '' 'calls to nvcc'
}

test_needs_are_judged_for_each_report() {
    toolkit 12.4
    for saved in 'one:A100 cuda=12040' 'two:H100 H100' 'three:T4 T4 cuda=11080'; do
        machine "host ${saved#*:}"
        gpuprobe --json >"${saved%%:*}.json"
    done
    machine 'host RTX4090'
    decides '80-real;90-real' mode=auto --build-for 'one.json;two.json;three.json'
    said 'three.json: nothing that CUDA 12.4'
    holds out.d/demo_gpu.h 'DEMO_GPU_USABLE_COUNT 5'
    holds out.d/demo_gpu.h 'DEMO_GPU_DRIVER_CUDA_VERSION 11080'
    decides 90-real min-devices=2 --build-for 'one.json;two.json'
    decides off min-devices=3 --build-for 'one.json;two.json'
    same "$(driver_calls load)" 0
}

test_toolkit_precedence() {
    machine 'host H100'
    toolkit 11.7 "$GPUPROBE_SYSROOT/usr/local/cuda"
    for place in cxx root path home bin; do toolkit 12.4 "$WORK/at $place"; done
    found() {
        exits 2 env "PATH=$PREFIX/bin" "$@" gpuprobe archs --build-for 120
    }
    found
    said 'CUDA 11.7'
    set -- "PATH=$WORK/at bin/bin:$PREFIX/bin"
    for step in 'bin:' 'home:CUDA_HOME' 'path:CUDA_PATH' 'root:CUDAToolkit_ROOT'; do
        [ -z "${step#*:}" ] || set -- "$@" "${step#*:}=$WORK/at ${step%:*}"
        found "$@"
        said "at ${step%:*}/bin/nvcc"
    done
    found "$@" "CUDACXX=$WORK/at cxx/bin/nvcc"
    said 'at cxx/bin/nvcc'
    machine 'host H100'
    exits 1 env "PATH=$PREFIX/bin" gpuprobe archs
    said 'no CUDA compiler was found'
}

test_names_a_toolkit_that_fits() {
    machine 'host V100'
    toolkit 12.4 "$GPUPROBE_SYSROOT/usr/local/cuda-12.4"
    fitting=$NVCC
    toolkit 13.0
    exits 1 env "PATH=$PREFIX/bin" gpuprobe archs --nvcc "$NVCC"
    said "select it with --nvcc=$fitting"
}

test_one_trial_with_the_users_flags() {
    machine 'host H100'
    toolkit 12.4
    succeeds env CUDAHOSTCXX=my-c++ 'CUDAFLAGS=-DA="b c"' gpuprobe generate --name demo --output-dir out.d \
        --nvcc "$NVCC" --component a --component b
    same "$(grep -c trial.cu "$WORK/cuda-12.4/calls")" 1
    holds "$WORK/cuda-12.4/calls" '-DA=b c'
    holds "$WORK/cuda-12.4/calls" -ccbin=my-c++
    echo 'host_config.h:1: error: unsupported GNU version!' >"$WORK/cuda-12.4/complaint"
    decides off mode=auto
    said 'unsupported GNU version!'
    did_not_say 'In file included'
    decides '' driver-only
}

test_cache_dir_keeps_answers_and_no_failure() {
    needs g++
    machine 'host H100'
    toolkit 12.4
    echo 'error: out of licences' >"$WORK/cuda-12.4/complaint"
    decides off mode=auto --cache-dir cache
    rm "$WORK/cuda-12.4/complaint"
    decides 90-real mode=auto --cache-dir cache
    decides 90-real mode=auto --cache-dir cache
    same "$(grep -c trial.cu "$WORK/cuda-12.4/calls") $(driver_calls cuInit)" '3 1'
}

test_unions_and_ptx() {
    toolkit 13.0
    machine 'host T4 RTX4090'
    archs_are '75-real;89' --build-for native+PTX
    archs_are '75-real;89-real;90-virtual' --build-for 'native;90-virtual'
    archs_are '75-real;80-real;89-real;90-real;100-real;110-real;120' --build-for 'portable 8.9'
    gpuprobe --json >node
    machine
    archs_are '75-real;89-real;120' --build-for 'node;120'
    archs_are 90-virtual --build-for 'native;90-virtual'
    for nonsense in 'none;80' 'native;none' 'node;native'; do
        exits 2 gpuprobe archs --nvcc "$NVCC" --build-for "$nonsense"
    done
}

test_preferred_forms() {
    toolkit 12.9
    machine 'host T4 RTX5090'
    decides '75-real;120a-real' 'prefer=120a 121a'
    decides '75-real;103-virtual;120a-real' 'prefer=120a 121a' --build-for native+PTX
    decides '90;120a;121f-real' 'prefer=120a 121a' --build-for '90;120;121f-real'
    decides '100-real;103-virtual;120a' 'min-cc=10.0,prefer=120a 121a' --build-for portable
    toolkit 12.4
    decides '75-real;90-virtual' 'prefer=120a'
    machine 'host FUTURE'
    toolkit 13.0
    decides 103-virtual 'prefer=120a 121a'
    for wrong in prefer=120 'prefer=120a 120f' prefer=90a,architectures=90a; do
        exits 2 gpuprobe generate --name demo --output-dir out.d --component "c,$wrong"
        said prefer
    done
}

test_own_architectures_keep_what_was_listed() {
    toolkit 12.9
    decides '75-virtual;80-real;90a' 'architectures=75 80 90a' --build-for '75-virtual;80-real;90a'
    did_not_say ARCHITECTURES
    decides 80-virtual 'architectures=80' --build-for '75;86-virtual'
    said '75 is left out, 86-virtual becomes 80-virtual'
}

test_particular_architectures() {
    toolkit 13.4
    archs_are 107a-real --build-for 10.7a
    toolkit 13.0
    exits 2 gpuprobe archs --nvcc "$NVCC" --build-for 107
    said 'CUDA 13.4 or later'
    exits 2 gpuprobe archs --nvcc "$NVCC" --build-for '90;101'
    said "Thor's 101 is 110"
    decides off architectures=88-real --build-for 89
    toolkit 10.2
    machine 'host K80 cuda=10010'
    exits 1 gpuprobe archs --nvcc "$NVCC"
    said 'driver for CUDA 10.1'
}

test_what_pytorch_accepts() {
    toolkit 13.0
    archs_are '8.6;9.0a;10.0+PTX' --format torch --build-for '88-real;90a-real;100f'
    said 'PyTorch does not accept'
    export TORCH_CUDA_ARCH_LIST='8.0 8.6+PTX' CUDAARCHS=90
    archs_are '8.0;8.6+PTX' --format torch
    archs_are 90
    archs_are 7.5 --format torch --build-for 7.5
}

test_ptx_that_the_driver_cannot_load() {
    machine 'host H100 cuda=12040'
    toolkit 12.9 "$GPUPROBE_SYSROOT/usr/local/cuda-12.9"
    export PATH="${NVCC%/*}:$PATH"
    succeeds gpuprobe archs
    did_not_say PTX
    succeeds gpuprobe archs --build-for native+PTX
    printed 90
    said 'does not load on the driver of this machine, which is for CUDA 12.4' 'CUDA 12.4 or earlier'
    toolkit 12.4 "$GPUPROBE_SYSROOT/usr/local/cuda-12.4"
    succeeds gpuprobe archs --build-for native+PTX
    said "select it with --nvcc=$NVCC"
    succeeds gpuprobe archs --build-for native+PTX --choose-toolkit
    said "($NVCC) is used, since the first choice falls short: PTX from CUDA 12.9"
    succeeds gpuprobe archs --choose-toolkit
    did_not_say 'is used'
    amend 'libcuda RTX5090 cuda=12080' # Machine code for the GPU counts for more than PTX.
    succeeds gpuprobe archs --build-for native+PTX --choose-toolkit
    printed 120
}

test_rubin() {
    toolkit 13.4
    succeeds gpuprobe archs --nvcc "$NVCC" --build-for Rubin+PTX
    printed 107
    toolkit 13.0
    exits 2 gpuprobe archs --nvcc "$NVCC" --build-for Rubin
    said 'it needs CUDA 13.4 or later'
}
