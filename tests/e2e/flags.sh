# shellcheck shell=sh
# A toolkit that does not build says which flag to change, or which GCC to install.

# shellcheck source=tests/support/doctor.sh
. "$SUPPORT/doctor.sh"

# is_off [NAME=VALUE...]: generates a component of the back end in $backend, which ends up off.
is_off() {
    succeeds env "$@" gpuprobe generate --name demo --output-dir pc --component "k,backend=$backend" --build-for '90;gfx90a'
    said 'k is off'
}

test_nvcc() {
    only_simulated_toolkits
    toolkit 13.0
    export CUDACXX="$NVCC"
    backend=cuda
    is_off 'CUDAFLAGS=-O2 -Xcompiler -flto=auto'
    said 'Fix: take -flto out of CUDAFLAGS, or add -Xcompiler=-fno-lto at its end'
    is_off CUDAFLAGS=-O2 NVCC_APPEND_FLAGS=-Xcompiler=-flto
    said 'take -flto out of NVCC_APPEND_FLAGS'
    is_off 'NVCC_PREPEND_FLAGS=-O2 --no-such-flag -g'
    said "take '--no-such-flag' out of NVCC_PREPEND_FLAGS"
    rm "$WORK/cuda-13.0/calls"
    succeeds gpuprobe generate --name demo --output-dir pc --component k --build-for 90
    lacks "$WORK/cuda-13.0/calls" second-trial
}

test_clang() {
    only_simulated_toolkits
    rocm 6.2 gfx90a
    export ROCM_PATH="$WORK/rocm-6.2"
    backend=hip
    is_off 'HIPFLAGS=-O2 -fcf-protection'
    said 'Fix: take -fcf-protection out of HIPFLAGS, or add -fcf-protection=none at its end'
}

test_a_gcc_that_is_too_new() {
    only_simulated_toolkits
    toolkit 12.4
    export CUDACXX="$NVCC"
    backend=cuda
    echo 'error: #error -- unsupported GNU version! gcc versions later than 13 are not supported!' >cuda-12.4/complaint
    is_off
    said 'Fix: install g++-13, the newest GCC that this nvcc accepts, and GpuProbe will find it'
    is_off CUDAHOSTCXX=g++
    said 'install g++-13' 'name it as the host compiler'
    echo 'gcc: No such file or directory' >cuda-12.4/complaint
    is_off
    said 'Fix: install g++, which nvcc needs'
}

test_link_time_optimisation_with_a_real_nvcc() {
    needs_nvcc
    backend=cuda
    is_off CUDAFLAGS=-Xcompiler=-flto CUDAHOSTCXX=g++
    said fatbinData 'add -Xcompiler=-fno-lto'
}
