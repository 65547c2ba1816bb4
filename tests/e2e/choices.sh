# shellcheck shell=sh
# Choosing and advising toolkits and host compilers, with simulated ones.

# Nothing but the programs that the simulated nvcc needs, and the compilers given.
only_compilers() {
    mkdir -p compilers
    for name; do wrap "$WORK/compilers/$name" true; done
    ln -sf "$(command -v grep)" "$(command -v cat)" "$WORK/bin"
    SMALL_PATH=$WORK/compilers:$WORK/bin:$PREFIX/bin
}

# generate [VARIABLE=VALUE...] -- [OPTION...]
generate() {
    variables=
    while [ "$1" != -- ]; do variables="$variables $1" && shift; done
    shift
    # shellcheck disable=SC2086 # They are words.
    succeeds env "PATH=$SMALL_PATH" $variables gpuprobe generate --name demo --output-dir out.d --component cuda "$@"
}

two_toolkits() {
    only_compilers g++
    toolkit 12.4 "$GPUPROBE_SYSROOT/usr/local/cuda-12.4"
    OLDER=$NVCC
    toolkit 13.0 "$GPUPROBE_SYSROOT/usr/local/cuda"
}

test_another_toolkit_is_taken_only_when_asked_and_not_named() {
    machine 'host V100 H100'
    two_toolkits
    generate -- --choose-toolkit
    said "CUDA 12.4 ($OLDER) is used, since" 'for 70-real;90-real'
    holds out.d/demo-build-cuda.pc "compiler=$OLDER"
    for named in '--' "CUDACXX=$NVCC -- --choose-toolkit" "CUDAToolkit_ROOT=${NVCC%/bin/*} -- --choose-toolkit"; do
        # shellcheck disable=SC2086 # They are words.
        generate $named
        said 'for 90-real' "select it with --nvcc=$OLDER"
    done
    generate -- --choose-toolkit --build-for 70
    holds out.d/demo-build-cuda.pc "compiler=$OLDER"
}

test_a_toolkit_that_gives_ptx_is_kept() {
    machine 'host RTX5090'
    two_toolkits
    generate "CUDA_HOME=${OLDER%/bin/*}" -- --choose-toolkit
    said 'for 90-virtual' "select it with --nvcc=$NVCC"
}

test_no_advice_that_fails_too() {
    machine 'host H100'
    two_toolkits
    wrap "$WORK/compilers/nvcc" "$NVCC"
    for home in "${OLDER%/bin/*}" "${NVCC%/bin/*}"; do
        echo 'bits/mathcalls.h(79): error: exception specification is incompatible' >"$home/complaint"
    done
    generate -- --choose-toolkit
    said 'cuda is off' 'glibc is too new'
    did_not_say fits
    absent out.d/demo-build-cuda.pc
}

test_conda_comes_before_cuda_home() {
    machine 'host H100'
    two_toolkits
    toolkit 12.9 "$WORK/conda"
    ln -s "$NVCC" compilers/real && wrap "$WORK/compilers/nvcc" "$NVCC"
    generate "CUDA_HOME=${OLDER%/bin/*}" "CONDA_PREFIX=$WORK/conda" --
    holds out.d/demo-build-cuda.pc toolkit_version=12.9
    said 'CUDA_HOME and PATH name different toolkits'
    generate "CUDA_HOME=$WORK/conda" --
    did_not_say different
}

test_the_order_of_host_compilers() {
    machine 'host H100'
    toolkit 12.4
    only_compilers g++ g++-9 g++-12 g++-14 own-gcc own-g++
    while IFS='|' read -r variable refused wanted; do
        echo "$refused" | tr ' ' '\n' >cuda-12.4/refused
        generate "CUDACXX=$NVCC" "$variable" --
        same "$(sed -n 's/^nvcc_flags=[^ ]* *//p' out.d/demo-with-cuda.pc)" "${wanted:+-ccbin=$WORK/compilers/$wanted}" "$variable"
    done <<'END'
A=1|none|g++
CXX=g++-9|none|g++-9
CC=own-gcc|none|own-g++
CC=own-gcc|own-g++|g++
NVCC_PREPEND_FLAGS=-ccbin=g++-9|none|
A=1|default g++-14|g++-12
END
    said "$WORK/compilers/g++-12 is used, since" 'unsupported GNU version'
    succeeds env "PATH=$SMALL_PATH" gpuprobe archs --nvcc "$NVCC" --format nvcc
    said "-ccbin=$WORK/compilers/g++-12"
    for installed in --prefix=/usr --header-dir=include; do
        generate "CUDACXX=$NVCC" -- $installed
        lacks out.d/demo-with-cuda.pc ccbin
        absent out.d/demo-build-cuda.pc
    done
    generate "CUDACXX=$NVCC" CUDAHOSTCXX=g++-14 --
    said 'cuda is off' 'the cause is the host compiler g++-14' "CUDAHOSTCXX=$WORK/compilers/g++-12"
}

test_a_failed_trial_fails_with_sigchld_ignored() {
    needs bash
    machine 'host H100'
    toolkit 12.4
    echo 'error: out of licences' >cuda-12.4/complaint
    succeeds bash -c 'trap "" CHLD; exec "$@"' bash gpuprobe generate --name demo --output-dir out.d \
        --component cuda --nvcc "$NVCC"
    said 'cuda is off' 'out of licences'
}

test_a_library_needs_its_header() {
    toolkit 12.4
    only_compilers
    library elsewhere nccl nccl.h
    set -- --nvcc "$NVCC" --build-for 90 --component many,libraries=nccl
    generate -- "$@"
    said 'warning: many is off' 'has no library nccl'
    generate "NCCL_ROOT=$WORK/elsewhere" -- "$@"
    holds out.d/demo-build-many.pc "-L$WORK/elsewhere/lib -lnccl"
    rm elsewhere/include/nccl.h
    generate "CMAKE_PREFIX_PATH=$WORK/elsewhere" -- "$@"
    said 'many is off' 'lacks its header nccl.h'
}
