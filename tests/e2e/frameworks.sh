# shellcheck shell=sh
# What gpuprobe doctor makes of the frameworks in a Python environment. They are written here, with
# only the files that tell.

# shellcheck source=tests/support/doctor.sh
. "$SUPPORT/doctor.sh"
# shellcheck source=tests/support/built_files.sh
. "$SUPPORT/built_files.sh"

SITE=$WORK/venv/lib/python3.12/site-packages

# workstation DIRECTIVE...: a machine with an empty environment. The assembler stays on PATH.
workstation() {
    machine "$@"
    [ -e "$WORK/bin/as" ] || {
        ln -s "$(command -v as)" "$(command -v ld)" "$WORK/bin"
        only_simulated_toolkits
    }
    rm -rf "$SITE" && mkdir -p "$SITE"
    export VIRTUAL_ENV="$WORK/venv"
}

package_file() {
    mkdir -p "$(dirname "$SITE/$1")"
    printf '%b\n' "${2:-}" >"$SITE/$1"
}

# pytorch CUDA HIP: each is None, or a version in quotes.
pytorch() {
    package_file torch/version.py "__version__ = '2.8.0'\ncuda: Optional[str] = $1\nhip: Optional[str] = $2"
}

# cuda_pytorch RELEASE ENTRIES...
cuda_pytorch() {
    pytorch "'$1'" None
    shift
    cuda_library "$SITE/torch/lib/libtorch_cuda.so" "$@"
}

rocm_pytorch() {
    pytorch None "'6.2.41133-dd7f95766'"
    { section .hip_fatbin && hip_part "$@"; } | assemble "$SITE/torch/lib/libtorch_hip.so"
}

test_a_pytorch_that_runs() {
    workstation 'host RTX4090'
    installed_toolkit 13.0
    cuda_pytorch 13.0 'sm_80 sm_90'
    doctor 0
    said 'PyTorch 2.8.0, built for CUDA 13.0' 'runs: its code is for 80-real;90-real'
    ends_with 'ready: CUDA builds for a usable GPU, and PyTorch has code for the GPU'
    json_is frameworks.0.verdict runs
    same "$(driver_calls cuInit)" 2 'driver starts, of two runs'
    cuda_pytorch 12.8 sm_80
    doctor 0
    ends_with "ready, with a limit: PyTorch's extensions need a toolkit of CUDA 12" \
        'next: to build extensions, install the toolkit of CUDA 12.8'
    installed_toolkit 12.9 cuda-12.9
    cuda_pytorch 12.8 sm_80 sm_90a
    doctor 0
    said 'partly: 1 of its 2 parts'
    ends_with 'ready, with a limit: PyTorch runs only in part'
}

test_a_pytorch_that_cannot_use_the_gpu() {
    while IFS='|' read -r host release code cause step; do
        workstation "host $host"
        installed_toolkit 12.9
        if [ -n "$release" ]; then cuda_pytorch "$release" "$code"; else pytorch None None; fi
        doctor 1
        said "$cause"
        ends_with 'not ready: PyTorch cannot use the GPU' "next: install a build of PyTorch for CUDA $step"
    done <<'EOF'
T4 cuda=12040|||built for the CPU|12.6 (cu126)
RTX5090|12.4|sm_80 sm_90|which does not run on NVIDIA GeForce RTX 5090|13.0 (cu130) with code for compute capability 12.0
GTX1080|12.8|sm_75 compute_120@8.7|which does not run on NVIDIA GeForce GTX 1080|12.6 (cu126)
A100 cuda=12020|13.0|sm_80|needs a driver for CUDA 13.0|12.6 (cu126), or NVIDIA's driver 580 or later
H100 cuda=12040|12.8|sm_80 compute_80@8.7|only with a driver for CUDA 12.8|12.6 (cu126) with code for compute capability 9.0
EOF
}

test_a_broken_driver_comes_before_pytorch() {
    workstation 'host T4 error=803'
    cuda_pytorch 12.8 sm_90
    doctor 1
    ends_with 'not ready: CUDA has no usable GPU' 'next: reboot'
    workstation
    pytorch None None
    doctor 1
    json_is frameworks.0.verdict null
}

test_pytorch_on_amd() {
    workstation 'amd gfx1100' rocr
    cuda_pytorch 12.8 sm_80
    doctor 1
    ends_with 'next: install a build of PyTorch for ROCm 6.0 or later'
    workstation 'amd gfx1031' rocr
    rocm_pytorch gfx1030 gfx1100
    doctor 1
    said 'built for ROCm 6.2'
    ends_with 'next: try the code for its sibling gfx1030 with HSA_OVERRIDE_GFX_VERSION=10.3.0'
    rocm_pytorch gfx1030 gfx1031
    rocblas_in "$SITE/torch" gfx1030
    doctor 1
    said 'fails: its rocblas has no kernels'
    workstation 'amd gfx1032 gfx90a' rocr
    rocm_pytorch gfx90a
    doctor 1
    ends_with 'not ready: PyTorch' 'next: set HIP_VISIBLE_DEVICES=1,'
}

test_pytorch_on_a_jetson() {
    workstation 'libcuda ORIN cuda=12060'
    cuda_pytorch 12.4 'sm_80 sm_86 sm_90'
    doctor 1
    ends_with "next: install a build of PyTorch for this Jetson's JetPack"
}

test_pytorchs_own_runtime_on_wsl() {
    workstation 'amd gfx1100' rocr
    rocm_pytorch gfx1100
    package_file torch/lib/libhsa-runtime64.so
    doctor 1
    json_is frameworks.0.verdict runs
    amend 'file dev/dxg'
    doctor 1
    ends_with "next: replace $SITE/torch/lib/libhsa-runtime64.so with a copy of"
    cp "$GPUPROBE_SYSROOT/opt/rocm/lib/libhsa-runtime64.so.1" "$SITE/torch/lib/libhsa-runtime64.so"
    doctor 1
    json_is frameworks.0.verdict runs
}

test_a_torchvision_of_another_build() {
    workstation 'host A100'
    installed_toolkit 12.9
    cuda_pytorch 12.8 sm_80
    for build in +cpu +cu118; do
        package_file torchvision/version.py "__version__ = '0.23.0$build'"
        doctor 0
        ends_with 'ready, with a limit: torchvision cannot use the GPU' 'next: uninstall torchvision'
    done
    for build in '' +cu126; do
        package_file torchvision/version.py "__version__ = '0.23.0$build'"
        doctor 0
        did_not_say torchvision
    done
}

test_code_that_cannot_be_read() {
    workstation 'host RTX5090'
    installed_toolkit 13.0
    cuda_pytorch 13.0 sm_80
    mkdir alone && cp "$PREFIX/bin/gpuprobe" alone
    succeeds alone/gpuprobe doctor
    said 'not judged: its code was not read'
    did_not_say 'PyTorch has code'
    head -c 2000 "$SITE/torch/lib/libtorch_cuda.so" >short && mv short "$SITE/torch/lib/libtorch_cuda.so"
    doctor 0
    said 'not judged: cannot read'
    package_file torch/version.py "__version__ = '2\033[2J'\ncuda = 'x'"
    doctor 0
    lacks "$WORK/out" "$(printf '\033')"
}

test_it_names_nobody() {
    workstation 'host RTX4090'
    export HOME="$WORK/home/erika7" USER=erika7
    export VIRTUAL_ENV="$HOME/venv"
    SITE=$VIRTUAL_ENV/lib/python3.12/site-packages
    cuda_pytorch 13.0
    for format in --json --timeout=60; do
        exits 1 gpuprobe doctor $format
        said 'holds no GPU code'
        did_not_say erika7
    done
}

test_jax_and_cupy() {
    workstation 'host V100 flavour=closed'
    installed_toolkit 12.9
    package_file jaxlib-0.7.2.dist-info/METADATA
    doctor 0
    ends_with 'ready, with a limit: JAX cannot use the GPU' 'next: install a build of JAX for CUDA 12 (jax[cuda12])'
    package_file jax_plugins/xla_cuda12/__init__.py
    package_file cupy_cuda13x-13.6.0.dist-info/METADATA
    doctor 0
    said 'JAX 0.7.2, built for CUDA 12 not judged: its release fits' 'CuPy 13.6.0, built for CUDA 13 fails'
    ends_with 'next: install a build of CuPy for CUDA 12 (cupy-cuda12x)'
    package_file cupy_cuda12x-13.6.0.dist-info/METADATA
    doctor 0
    ends_with 'next: uninstall them all, then install'
    cuda_library "$SITE/jax_plugins/xla_cuda12/xla_cuda_plugin.so" sm_80
    doctor 0
    said 'JAX 0.7.2, built for CUDA 12 fails: its code is for 80-real'
}

tensorflow() {
    package_file tensorflow/python/platform/build_info.py \
        "build_info = collections.OrderedDict([('cuda_compute_capabilities', [$1]), ('cuda_version', '12.5.1'), ('cudnn_version', '9'), ('is_cuda_build', $2), ('is_rocm_build', False)])"
}

test_tensorflow() {
    workstation 'host RTX5090'
    installed_toolkit 13.0
    tensorflow "'sm_80', 'compute_90'" True
    package_file nvidia/cublas/lib/libcublas.so.12
    doctor 0
    said 'fails: it needs libcudnn.so.9' '(tensorflow[and-cuda]), or put the folder'
    amend 'file usr/lib64/libcudnn.so.9'
    doctor 0
    said 'built for CUDA 12.5 runs: its code is for 80-real;90'
    tensorflow "'sm_80', 'sm_90'" True
    doctor 0
    json_is frameworks.0.verdict fails
    tensorflow "'nonsense'" True
    doctor 0
    json_is frameworks.0.verdict null
    tensorflow '' False
    doctor 0
    ends_with 'next: install a build of TensorFlow for CUDA 12 (tensorflow[and-cuda])'
}

test_onnx_runtime() {
    workstation 'host T4'
    installed_toolkit 13.0
    info=onnxruntime/capi/build_and_package_info.py
    package_file onnxruntime_gpu-1.23.0.dist-info/METADATA
    package_file $info "package_name = 'onnxruntime-gpu'\n__version__ = '1.23.0'\ncuda_version = '12.8'"
    cuda_library "$SITE/onnxruntime/capi/libonnxruntime_providers_cuda.so" sm_75
    amend 'file usr/local/cuda/lib64/libcublas.so.13'
    doctor 0
    said 'fails: it needs libcublas.so.12'
    amend 'file usr/local/cuda-12.8/lib64/libcublas.so.12'
    doctor 0
    said 'ONNX Runtime 1.23.0, built for CUDA 12.8 runs'
    package_file $info "package_name = 'onnxruntime'\n__version__ = '1.23.0'"
    doctor 0
    said 'has overwritten the files of onnxruntime-gpu' 'next: uninstall both, then install'
}

test_pytorch_with_its_own_runtime_is_not_said_to_fail() {
    workstation 'amd gfx1100'
    rocm_pytorch gfx1100
    doctor 1
    said 'no GPU is usable with HIP'
    package_file torch/lib/libhsa-runtime64.so
    doctor 1
    said 'it brings its own runtime, which was not tried'
    did_not_say 'no GPU is usable with HIP'
}
