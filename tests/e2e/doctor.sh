# shellcheck shell=sh
# gpuprobe doctor.

# shellcheck source=tests/support/doctor.sh
. "$SUPPORT/doctor.sh"

test_a_machine_that_is_ready() {
    only_simulated_toolkits
    machine 'host H100*8' 'file etc/os-release NAME=Some\nPRETTY_NAME="Some Linux 12"\n'
    installed_toolkit 13.0
    doctor 0
    said "$(gpuprobe --version) on Some Linux 12, Linux " '8 x NVIDIA H100' \
        "CUDA 13.0 ($NVCC), from the usual folder" 'builds for 90-real'
    ends_with 'ready: CUDA builds for a usable GPU'
    did_not_say next: note: HIP 'Level Zero'
    json_is ready true
    json_is next_step null
    [ "$(wc -l <"$WORK/out")" -le 24 ] || fail 'it is more than one screen'
    json_is toolkits.count 1
    json_is toolkits.0.backend cuda
    json_is toolkits.0.compiler "$NVCC"
    json_is toolkits.0.version 13.0
    json_is toolkits.0.architectures 90-real
    json_is findings.0.ready true
    same "$(driver_calls cuInit) $(driver_calls context)" '2 0' 'driver starts and contexts, of two runs'
}

test_a_toolkit_that_is_too_new_for_the_driver() {
    only_simulated_toolkits
    machine 'host A100 cuda=12020'
    installed_toolkit 13.0
    doctor 1
    said 'no toolkit builds for it' 'builds nothing:' 12.2
    ends_with 'not ready: CUDA has a usable GPU, but no toolkit builds for it' \
        "next: install the toolkit of CUDA 12.2, or NVIDIA's driver 580 or later"
    json_is toolkits.0.architectures null
    first=$NVCC
    installed_toolkit 12.4 cuda-12.4
    doctor 0
    said 'with a limit: the toolkit that is found first' "--nvcc=$NVCC with archs and generate"
    json_is toolkits.1.architectures 80-real
    succeeds gpuprobe archs "--nvcc=$NVCC"
    printed 80-real
    export CUDACXX="$first"
    doctor 0
    said 'or change CUDACXX'
}

test_a_toolkit_that_fails_its_trial() {
    only_simulated_toolkits
    machine 'host H100'
    installed_toolkit 13.0
    printf 'error: "no" \033[2Jway\n' >"${NVCC%/bin/*}/complaint"
    doctor 1
    said 'cannot build a trial kernel: error: "no"'
    lacks "$WORK/out" "$(printf '\033')"
    export CUDACXX=/no/such/nvcc
    doctor 1
    said "CUDACXX names '/no/such/nvcc'" 'next: correct CUDACXX'
    json_is toolkits.0.compiler null
}

test_what_is_missing() {
    only_simulated_toolkits
    doctor 1
    said 'no back end has a GPU or a toolkit'
    json_is toolkits.count 0
    installed_toolkit 13.0
    doctor 1
    said 'CUDA has no usable GPU (no-gpu)' 'next: to build for other machines'
    machine 'host H100'
    doctor 1
    said 'CUDA has a usable GPU, but no toolkit' 'next: to build, install the toolkit of CUDA 13.0'
    machine 'host H100 error=803'
    installed_toolkit 13.0
    doctor 1
    said 'driver-mismatch: cuInit returned 803' 'next: reboot' 'builds nothing: no GPU is usable'
    did_not_say fix:
}

test_a_launch_decides_too() {
    only_simulated_toolkits
    machine 'host T4 H100 fault=cuCtxCreate_v2:2:0'
    installed_toolkit 13.0
    doctor 0 --launch
    said 'on GPU 0: cuCtxCreate returned 2' 'next: wait'
    json_is toolkits.0.architectures 90-real
    amend 'libcuda T4 H100 fault=cuLaunchKernel:idle'
    doctor 0
    doctor 1 --launch
}

test_it_is_about_this_machine_whatever_the_target() {
    only_simulated_toolkits
    machine 'host H100' 'env GPUPROBE_BUILD_FOR=nonsense' 'env CUDAARCHS=75'
    installed_toolkit 13.0
    doctor 0
    json_is toolkits.0.architectures 90-real
    said 'note: GPUPROBE_BUILD_FOR is "nonsense"' 'note: CUDAARCHS is "75"'
}

test_its_json_is_a_saved_report() {
    only_simulated_toolkits
    machine 'host T4'
    installed_toolkit 13.0
    gpuprobe doctor --json >node.json
    machine
    succeeds gpuprobe archs --nvcc "$NVCC" --build-for node.json
    printed 75-real
}

test_a_replayed_machine() {
    only_simulated_toolkits
    machine 'host T4'
    gpuprobe capture >t4.capture
    machine 'host H100' 'file etc/os-release PRETTY_NAME=Here'
    installed_toolkit 13.0
    doctor 0 --replay t4.capture
    said 'on Here, ' 'builds for 75-real' "note: the GPUs are a capture's"
}

test_progress_on_a_terminal() {
    needs script
    only_simulated_toolkits
    machine 'host H100'
    installed_toolkit 13.0
    succeeds env SHELL=/bin/sh script -qec 'gpuprobe doctor >answer' /dev/null
    said 'trying each CUDA toolkit'
    same "$(cat answer)" "$(gpuprobe doctor)"
}

test_hip_and_level_zero_without_their_gpus() {
    only_simulated_toolkits
    rocm 6.3 gfx90a
    export ROCM_PATH="$WORK/rocm-6.3"
    amend 'file usr/include/level_zero/ze_api.h ZE_API_VERSION_CURRENT = ZE_MAKE_VERSION( 1, 4 )'
    doctor 1
    said 'HIP has no usable GPU (no-gpu)' 'Level Zero has no usable GPU (no-gpu)'
    did_not_say CUDA
    json_is toolkits.0.version 6.3
    json_is toolkits.1.version 1.4
}

test_hip_beside_a_broken_cuda() {
    machine 'host H100 error=803' 'amd gfx90a' 'rocr old'
    only_simulated_toolkits
    doctor 1
    said 'HIP has a usable GPU, but no toolkit' HIPCXX
    rocm 6.3 gfx90a gfx942
    fitting=$CLANG
    rocm 5.2 gfx908
    export HIPCXX="$CLANG" ROCM_PATH="$WORK/rocm-6.3"
    doctor 0 --launch
    said 'CUDA has no usable GPU (driver-mismatch)' 'limit: the toolkit that is found first' "use HIPCXX=$fitting"
    json_is toolkits.0.backend hip
    json_is toolkits.0.architectures null
    json_is toolkits.1.architectures gfx90a
}

test_level_zero() {
    machine intel ze_driver
    only_simulated_toolkits
    doctor 1
    said 'Level Zero has a usable GPU, but no toolkit' ZE_ROOT
    amend 'file usr/include/level_zero/ze_api.h'
    doctor 0
    ends_with 'ready: Level Zero builds'
    json_is toolkits.0.builds true
    json_is toolkits.0.architectures null
}

test_with_a_real_hip_compiler() {
    needs_hip_compiler
    machine 'amd gfx90a' 'rocr old'
    succeeds gpuprobe doctor
    said 'ready: HIP builds' 'from HIPCXX builds for gfx90a'
}

test_with_a_real_nvcc() {
    needs_nvcc
    machine 'host T4 H100 cuda=13020'
    succeeds gpuprobe doctor --json --launch
    read_json
    json_is toolkits.0.origin CUDACXX
    json_is toolkits.0.architectures '75-real;90-real'
}

test_it_names_nobody_and_its_advice_can_be_pasted() {
    only_simulated_toolkits
    machine 'host A100 cuda=12020 folder=scratch/erika7_lab' 'file proc/sys/kernel/hostname orion\n'
    export HOME="$WORK/home/erika7" USER=erika7 GPUPROBE_DRIVER="$GPUPROBE_SYSROOT/scratch/erika7_lab/libcuda.so.1"
    toolkit 13.0 "$WORK/orion/cuda"
    export CUDACXX="$NVCC"
    toolkit 12.4 "$HOME/cuda"
    export CUDA_HOME="$HOME/cuda"
    uuid=$(gpuprobe --json | sed -n 's/.*"uuid": "\(.*\)",/\1/p')
    for format in --json --timeout=60; do
        succeeds gpuprobe doctor $format
        did_not_say erika7 orion "$uuid"
    done
    # shellcheck disable=SC2016 # For the user's shell.
    said '/scratch/${USER}_lab/'
    succeeds sh -c "gpuprobe archs $(grep -o -- '--nvcc=[^ ]*' "$WORK/out")"
    printed 80-real
}

test_a_compat_library_is_advised_only_if_it_works() {
    only_simulated_toolkits
    machine 'host H100 cuda=12020' 'libcuda H100 folder=usr/local/cuda-13.0/compat error=804'
    installed_toolkit 13.0
    exits 1 gpuprobe archs
    said "it needs NVIDIA's driver 580 or later"
    did_not_say compat
    amend 'libcuda H100 folder=usr/local/cuda-13.0/compat'
    for command in archs doctor; do
        exits 1 gpuprobe $command
        said 'cuda-13.0/compat works here'
    done
}

test_a_back_end_without_hardware_gets_one_line() {
    machine 'host T4' 'function 0000:00:02.0 8086 46a6 030000 i915'
    rocm 6.3 gfx90a
    only_simulated_toolkits
    installed_toolkit 13.0
    export HIPCXX="$CLANG"
    rm "$WORK/rocm-6.3/chips"
    doctor 0
    same "$(grep -c HIP "$WORK/out")" 1
    did_not_say 'builds nothing' next:
    ends_with 'ready: CUDA builds for a usable GPU' # The processor's graphics are no limit.
}

test_a_cause_that_toolkits_share_is_given_once() {
    only_simulated_toolkits
    machine 'host H100'
    for release in 12.4 12.9; do
        installed_toolkit $release cuda-$release
        echo 'error: gcc versions later than 13 are not supported!' >"${NVCC%/bin/*}/complaint"
    done
    doctor 1
    same "$(grep -c 'later than 13' "$WORK/out") $(grep -c 'g++-13' "$WORK/out")" '1 1'
    said 'for the same reason as CUDA 12.9'
    ends_with 'next: install g++-13'
}

test_a_gpu_that_the_toolkit_has_dropped() {
    only_simulated_toolkits
    machine 'host GTX1080 flavour=closed'
    installed_toolkit 13.0
    doctor 1
    ends_with 'next: install the toolkit of CUDA 12.9'
    machine 'host GTX1080 RTX4090 flavour=closed'
    installed_toolkit 13.0
    doctor 0
    ends_with 'ready, with a limit: no toolkit here builds for all' 'next: install the toolkit of CUDA 12.9'
    installed_toolkit 12.9 cuda-12.9
    doctor 0
    ends_with "next: use --nvcc=$NVCC"
}

test_ptx_that_does_not_load() {
    only_simulated_toolkits
    machine 'host H100 cuda=12040'
    installed_toolkit 12.9
    doctor 0
    ends_with 'ready, with a limit: PTX from CUDA 12.9'
    installed_toolkit 12.4 cuda-12.4
    doctor 0
    ends_with 'next: where a program needs PTX, build it with CUDA 12.4'
}

test_the_limits_of_a_rocm() {
    machine 'amd gfx1031' rocr
    rocm 6.2 gfx1030 gfx1031
    only_simulated_toolkits
    export ROCM_PATH="$WORK/rocm-6.2" CXXFLAGS='-O2 -fcf-protection'
    doctor 0
    ends_with 'ready, with a limit: CXXFLAGS has -fcf-protection' \
        'next: for such a project, add -fcf-protection=none at the end of CXXFLAGS'
    CXXFLAGS="$CXXFLAGS -fcf-protection=none"
    rocblas_in "$ROCM_PATH" gfx1030
    doctor 0
    did_not_say CXXFLAGS
    ends_with 'ready, with a limit: rocblas has no kernels' \
        'next: try the code for its sibling gfx1030 with HSA_OVERRIDE_GFX_VERSION=10.3.0'
    export HSA_OVERRIDE_GFX_VERSION=10.3.0
    doctor 0
    ends_with 'ready: HIP builds'
}

test_a_processors_graphics_that_keep_hip_from_building() {
    machine 'amd gfx1036 gfx1100' rocr
    rocm 6.2 gfx1100
    only_simulated_toolkits
    export ROCM_PATH="$WORK/rocm-6.2"
    doctor 1
    said '(gfx1100) at 0000:41:00.0, HIP device 1'
    ends_with 'next: set HIP_VISIBLE_DEVICES=1,'
}

test_an_nvcc_that_fails_only_on_std_function() {
    only_simulated_toolkits
    machine 'host A100'
    installed_toolkit 11.7
    sed -i 's/^11.7/11.5/' "${NVCC%/bin/*}/release"
    doctor 0
    ends_with 'ready: '
    echo 'bits/std_function.h:1: error: a parameter pack' >"${NVCC%/bin/*}/functional"
    doctor 0
    ends_with 'ready, with a limit: with this GCC' 'next: install g++-10'
}
