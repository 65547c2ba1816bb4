# shellcheck shell=sh disable=SC2016 # The dollars are for an inner shell, or for make.
# The variables of gpuprobe env, with simulated compilers.
# shellcheck source=tests/support/steering.sh
. "$SUPPORT/steering.sh"
python_environment

test_leads_to_the_toolkit_that_serves() {
    two_toolkits GTX1080
    home=${OLD%/bin/*}
    exports CUDAARCHS 61-real TORCH_CUDA_ARCH_LIST 6.1 CUDACXX "$OLD" CUDA_HOME "$home" CUDA_PATH "$home" \
        CUDAToolkit_ROOT "$home" LDFLAGS - NVCC_APPEND_FLAGS -
    said "with CUDA 12.4 ($OLD), the build is asked for 61-real"
    succeeds gpuprobe env -- sh -c 'command -v nvcc'
    printed "$OLD"
    exits 1 gpuprobe env --min-cc 8.0 -- touch ran
    said 'nothing for CUDA: needs a GPU with at least'
    absent ran
    CUDACXX=$NVCC exits 1 gpuprobe env
    said "select it with CUDACXX=$OLD"
    printed ''
    exits 2 gpuprobe env cmake
    said 'put -- before'
}

test_each_project_gets_its_own_spelling() {
    two_toolkits RTX4090
    exports NVCC_GENCODE -gencode=arch=compute_89,code=sm_89 GPU_COMPUTE_CAPABILITY 89 CUDA_COMPUTE_CAP 89 \
        FLASH_ATTN_CUDA_ARCHS 80 TCNN_CUDA_ARCHITECTURES 89 COMPUTE -
    GPUPROBE_BUILD_FOR='75-real;86-real;90-real;90a-real;121' exports TCNN_CUDA_ARCHITECTURES '75;86;90;121' \
        FLASH_ATTN_CUDA_ARCHS '80;90;120' GPU_COMPUTE_CAPABILITY - CUDA_COMPUTE_CAP -
    GPUPROBE_BUILD_FOR=75 exports FLASH_ATTN_CUDA_ARCHS - \
        CUPY_NVCC_GENERATE_CODE 'arch=compute_75,code=sm_75;arch=compute_75,code=compute_75'
    NVCC_GENCODE=-arch=sm_80 exports NVCC_GENCODE -arch=sm_80
    said 'NVCC_GENCODE stays -arch=sm_80'
    CUDAARCHS=OFF exports CUDAARCHS OFF CUDACXX "$NVCC" NVCC_GENCODE - TORCH_CUDA_ARCH_LIST -
}

test_an_old_cmake_gets_no_family_suffix() {
    two_toolkits RTX5090
    mkdir tools
    for row in 3.25.1:120 3.31.7:120 3.31.8:120f 4.0.1:120 4.0.2:120f 4.1.0:120f; do
        printf '#!/bin/sh\necho cmake version %s\n' "${row%:*}" >tools/cmake
        chmod +x tools/cmake
        PATH=$WORK/tools:$PATH GPUPROBE_BUILD_FOR=120f exports CUDAARCHS "${row#*:}" TORCH_CUDA_ARCH_LIST 12.0+PTX
    done
}

test_the_users_lists() {
    two_toolkits RTX4090
    TORCH_CUDA_ARCH_LIST='8.0 8.6+PTX' exports CUDAARCHS 89-real TORCH_CUDA_ARCH_LIST '8.0 8.6+PTX'
    did_not_say warning
    for list in CUDAARCHS=90-real CUDAARCHS=Hopper TORCH_CUDA_ARCH_LIST=7.5 GPUPROBE_BUILD_FOR=90; do
        succeeds gpuprobe env -- "$list" true
        said "warning: what ${list%=*} asks for cannot run here" 'RTX 4090'
    done
    machine 'host RTX4090'
    CONDA_BUILD=1 CUDAARCHS=90 succeeds gpuprobe env -- true
    same "$(driver_calls cuInit)" 0 'calls of the driver in a package build'
    machine
    exits 1 gpuprobe env
    said no-gpu
    CUDAARCHS=Ampere exports TORCH_CUDA_ARCH_LIST '8.0;8.6'
    did_not_say warning
    TORCH_CUDA_ARCH_LIST=7.5 exports CUDAARCHS 75-real
    TORCH_CUDA_ARCH_LIST=Hopper exports CUDAARCHS 90
    TORCH_CUDA_ARCH_LIST=Ampere succeeds gpuprobe archs --format torch
    printed '8.0;8.6+PTX'
}

test_the_users_cuda_home_stays_if_it_can_build() {
    two_toolkits H100
    old=${OLD%/bin/*} new=${NVCC%/bin/*}
    CUDA_HOME=$old CUDA_PATH=$new exports CUDA_HOME "$old" CUDA_PATH "$new"
    CUDA_HOME=$new GPUPROBE_BUILD_FOR=61 exports CUDA_HOME "$old"
    said "CUDA_HOME becomes $old, since $new cannot build for 61"
    pytorch cuda 12.8
    CUDA_HOME=$new exports CUDA_HOME "$old"
    said 'is refused by PyTorch'
}

test_path_changes_no_other_tool() {
    two_toolkits GTX1080
    for folder in "${OLD%/*}" "$WORK/venv/bin"; do wrap "$folder/python" true; done
    for path in "$WORK/venv/bin:$PATH" "${NVCC%/*}::$WORK/venv/bin:$PATH"; do
        PATH=$path succeeds gpuprobe env -- sh -c 'command -v python; command -v nvcc'
        printed "$WORK/venv/bin/python
$OLD"
    done
    wrap "${NVCC%/*}/python" true
    exports PATH "$PATH"
    said "a build that runs nvcc by name gets $NVCC" 'would change python too'
}

test_the_host_compiler_that_was_announced_wins() {
    machine 'host RTX4090'
    toolkit 12.4
    for name in g++-98 g++-99; do wrap "$WORK/compilers/$name" true; done
    export CUDACXX="$NVCC" PATH="$WORK/compilers:$PATH" CXX="$WORK/compilers/g++-99"
    NVCC_PREPEND_FLAGS=-G exports CUDAHOSTCXX "$CXX" NVCC_PREPEND_FLAGS "-ccbin=$CXX -G" NVCC_APPEND_FLAGS -
    printf '%s\n' default g++ g++-99 >"${NVCC%/bin/*}/refused"
    exports CUDAHOSTCXX "$WORK/compilers/g++-98" NVCC_APPEND_FLAGS "-ccbin=$WORK/compilers/g++-98"
}

test_pytorch_chooses_the_toolkit() {
    two_toolkits H100
    new=$NVCC
    toolkit 12.9 "$GPUPROBE_SYSROOT/usr/local/cuda-12.9"
    for row in "12.4:$OLD" "12.9:$NVCC" "12.6:$NVCC" "13.0:$new"; do
        pytorch cuda "${row%%:*}"
        exports CUDACXX "${row#*:}"
        did_not_say warning
    done
    toolkit 11.7 "$GPUPROBE_SYSROOT/usr/local/cuda-11.7"
    echo 'error: no cuda_runtime.h' >"${NVCC%/bin/*}/complaint"
    pytorch cuda 11.8
    exports CUDACXX "$new"
    said 'warning: PyTorch 2.8.0' 'Install the toolkit of CUDA 11.8'
    printf '\357\273\277cuda = "12.4"\r\n__version__ = "2.4.0"\r\n' >"$SITE/torch/version.py"
    CUDACXX=$new exports CUDACXX "$new"
    said 'warning: PyTorch 2.4.0' 'Name the toolkit of CUDA 12.4 in CUDACXX'
    GPUPROBE_BUILD_FOR=110 exports CUDACXX "$new"
    said 'The toolkit that it accepts falls short'
    machine 'host RTX5090'
    toolkit 12.4 "$GPUPROBE_SYSROOT/usr/local/cuda-12.4"
    succeeds gpuprobe archs --format torch
    printed 9.0+PTX
    succeeds gpuprobe archs
    printed 120-real
    echo 'cuda = None' >"$SITE/torch/version.py"
    exports CUDACXX "$new"
}

test_each_way_to_a_python_environment() {
    two_toolkits H100
    pytorch cuda 12.4
    unset VIRTUAL_ENV
    wrap "$WORK/venv/bin/python3" printenv
    mkdir -p upper/lib/python3.12/site-packages
    printf 'home = %s\ninclude-system-site-packages = true\n' "$WORK/venv/bin" >upper/pyvenv.cfg
    for way in "CONDA_PREFIX=$WORK/venv" "PATH=$WORK/venv/bin:$PATH" "VIRTUAL_ENV=$WORK/upper"; do
        succeeds gpuprobe env -- "$way" printenv CUDACXX
        printed "$OLD"
    done
    succeeds gpuprobe env -- venv/bin/python3 CUDACXX
    printed "$OLD"
    rm upper/pyvenv.cfg
    VIRTUAL_ENV=$WORK/upper CONDA_PREFIX=$WORK/venv exports CUDACXX "$NVCC"
}

test_pytorch_gets_only_entries_that_it_knows() {
    two_toolkits H100
    pytorch cuda 13.0
    printf "    supported_arches = ['7.5', '8.0', '8.6', '8.7',\n  '9.0', '9.0a', '10.0']\n" >"$SITE/torch/utils/cpp_extension.py"
    for row in '89:8.6+PTX' '90a-real:9.0a' '103-real:10.0' '120-real:10.0+PTX' 'all:7.5;8.0;8.6;8.7;9.0;10.0+PTX'; do
        GPUPROBE_BUILD_FOR=${row%:*} exports TORCH_CUDA_ARCH_LIST "${row#*:}"
    done
    said 'PyTorch does not accept'
}

test_hip() {
    rocm 6.2 gfx90a gfx942
    export HIP_PATH="$WORK/rocm-6.2" GPUPROBE_BUILD_FOR='gfx90a;gfx942'
    wrap "$HIP_PATH/bin/hipcc" true
    exports GPU_TARGETS 'gfx90a gfx942' AMDGPU_TARGETS 'gfx90a;gfx942' HCC_AMDGPU_TARGET gfx90a,gfx942 \
        PYTORCH_ROCM_ARCH 'gfx90a;gfx942' ROCM_PATH "$HIP_PATH" HIPCXX - CUDAARCHS -
    ln -s "$(command -v sh)" "$(command -v cat)" bin
    succeeds gpuprobe env -- "PATH=$WORK/bin" sh -c 'command -v hipcc; cat "$ROCM_TARGET_LST"'
    same "$(xargs <out)" "$HIP_PATH/bin/hipcc gfx90a gfx942"
    wrap "$WORK/bin/hipcc" true
    exports PATH "$PATH"
    succeeds gpuprobe env -- cmake -E environment
    said "HIPCXX=$CLANG"
    XDG_CACHE_HOME=/dev/null exports ROCM_TARGET_LST -
    said 'CMake needs -DCMAKE_HIP_ARCHITECTURES="gfx90a;gfx942"'
    toolkit 12.4
    CUDACXX=$NVCC GPUPROBE_BUILD_FOR='80;gfx942' exports CUDAARCHS 80 GPU_TARGETS gfx942
    CUDACXX=$NVCC succeeds gpuprobe env --build-for portable --backend hip
    lacks out CUDAARCHS
}

# Fedora's and Debian's Clang look for their own device libraries only while ROCM_PATH is unset.
test_a_variable_that_fails_its_trial_is_left_out() {
    rocm 6.2 gfx90a
    sed -i '2i [ -z "${ROCM_PATH:-}" ] || ! echo "error: cannot find ROCm device library" || exit 1' "$CLANG"
    HIPCXX=$CLANG GPUPROBE_BUILD_FOR=gfx90a exports ROCM_PATH - GPU_TARGETS gfx90a
    said "ROCM_PATH is not set to $WORK/rocm-6.2" 'cannot find ROCm device library'
}

test_a_clang_that_works_only_through_hipcc() {
    rocm 6.2 gfx90a
    mkdir -p only/bin
    printf '#!/bin/sh\nexec %s "$@"\n' "$CLANG" >only/bin/hipcc
    printf '#!/bin/sh\nexit 1\n' >only/bin/hipconfig
    chmod +x only/bin/*
    ln -s "$(command -v cat)" "$(command -v printenv)" "$WORK/bin/cmake" only/bin
    succeeds gpuprobe env --build-for gfx90a -- "PATH=$WORK/only/bin" printenv HCC_AMDGPU_TARGET
    said "with HIP 6.2 ($WORK/only/bin/hipcc)"
    printed gfx90a
    exits 1 gpuprobe env --build-for gfx90a -- "PATH=$WORK/only/bin" cmake --version
}

test_a_flag_that_clang_needs() {
    needs g++
    rocm 6.2 gfx90a
    sed -i '2i case $* in *--gcc-install-dir=*) ;; *trial.hip*) echo "error: no cmath" && exit 1 ;; esac' "$CLANG"
    flag=--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")
    HIPFLAGS=-O1 HIPCXX=$CLANG GPUPROBE_BUILD_FOR=gfx90a exports HIPFLAGS "$flag -O1" \
        HIPCC_COMPILE_FLAGS_APPEND "$flag" HIPCXX "$CLANG"
}

test_rocms_development_wheel_comes_before_its_core() {
    rocm 7.1 gfx90a
    cp -R rocm-7.1 "$SITE/_rocm_sdk_core"
    mkdir "$SITE/_rocm_sdk_devel"
    pytorch hip 7.1.25424
    export GPUPROBE_BUILD_FOR=gfx90a
    exports ROCM_PATH "$SITE/_rocm_sdk_core"
    cp -R rocm-7.1/. "$SITE/_rocm_sdk_devel"
    exports ROCM_PATH "$SITE/_rocm_sdk_devel"
}

test_clang_leaves_nothing_in_tmpdir() {
    rocm 6.2 gfx90a
    sed -i '2i mktemp -d >/dev/null' "$CLANG"
    mkdir temporary
    for command in env doctor 'archs --backend hip' 'generate --name x --output-dir x --component k,backend=hip'; do
        # shellcheck disable=SC2086 # It has several words.
        TMPDIR=$WORK/temporary HIPCXX=$CLANG gpuprobe $command --build-for gfx90a >out 2>&1 || true
        holds out gfx90a
        same "$(ls -A temporary)" '' "$command"
    done
}

test_assignments_and_none() {
    two_toolkits H100
    succeeds gpuprobe env -- 'A=b=c d' CUDAARCHS=90a printenv A CUDAARCHS TORCH_CUDA_ARCH_LIST
    same "$(paste -sd , out)" 'b=c d,90a,9.0a+PTX'
    exits 2 gpuprobe env -- =1 true
    said "'=1' has no name"
    exits 2 gpuprobe env -- 'a;b=1'
    said "'a;b' cannot be printed"
    machine
    exits 7 gpuprobe env -- GPUPROBE_BUILD_FOR=none sh -c 'printenv CUDACXX; exit 7'
    same "$(cat said)" ''
    GPUPROBE_BUILD_FOR=none succeeds gpuprobe env --json
    printed '{}'
}

ODD="a 'b' \"c\" \$HOME \`x\` !! \\! \\ ; # $(printf '\342\200\231') |d"

# reads_back FORMAT COMMAND...: the command reads the file `variables`, and prints ODD and CUDACXX.
reads_back() {
    machine 'host H100'
    toolkit 12.4 "$WORK/my 'cuda' \$HOME"
    CUDA_HOME=${NVCC%/bin/*} gpuprobe env --format "$1" -- "ODD=$ODD" >variables
    shift
    succeeds "$@"
    printed "$ODD
$NVCC"
}

test_formats() {
    reads_back sh sh -c '. ./variables; printenv ODD CUDACXX'
    reads_back dotenv sh -c 'sed -n s/^ODD=//p variables; sed -n s/^CUDACXX=//p variables'
    export CUDACXX="$NVCC"
    succeeds gpuprobe env --json -- 'ODD="\é'
    read_json
    json_is CUDAARCHS 90-real
    json_is ODD '"\é'
    succeeds gpuprobe env --format csh -- "ODD=it's!"
    holds out "setenv ODD 'it'\\''s'\\!'';"
    succeeds gpuprobe env --format PowerShell -- "ODD=it's ’"
    holds out "\$env:ODD = 'it''s ’’'"
    exits 2 gpuprobe env --format dotenv -- 'ODD=two
lines'
    said 'cannot hold the line break'
    printed ''
    for mistake in '--format fish:use sh, csh' '--json --format sh:exclude each other' '--json -- true:takes no command'; do
        # shellcheck disable=SC2086 # It has several words.
        exits 2 gpuprobe env ${mistake%:*}
        said "${mistake#*:}"
    done
}

test_its_own_exports_are_not_the_users() {
    two_toolkits T4
    pytorch cuda 12.4
    export CUDA_HOME="${NVCC%/bin/*}"
    env | sort >before
    eval "$(gpuprobe env)"
    same "$CUDAARCHS $CUDACXX" "75-real $OLD"
    exits 1 gpuprobe archs --min-memory 40GB
    for keeping in --cache-dir=memos --keep-environment=kept --keep-environment=kept; do
        succeeds gpuprobe generate "$keeping" --name demo --output-dir pc --component big,min-memory=40GB \
            --component new,min-toolkit=13.0
        said 'big is off' 'new is on'
    done
    CUDAARCHS=80 succeeds gpuprobe archs --min-memory 40GB
    printed 80
    CUDACXX=${OLD%/*}/./nvcc succeeds gpuprobe generate --name demo --output-dir pc --component new,min-toolkit=13.0
    said 'new is off'
    succeeds gpuprobe env --build-for 86-real -- gpuprobe archs
    printed 86-real
    rm -r "$SITE/torch"
    eval "$(gpuprobe env)"
    same "$CUDACXX $(command -v nvcc)" "$NVCC $NVCC"
    eval "$(GPUPROBE_BUILD_FOR=none gpuprobe env)"
    env | sort | diff before - || fail 'the environment is not what it was'
}

test_a_project_that_uses_gpuprobe_decides_as_without_it() {
    two_toolkits T4
    pytorch cuda 12.4
    project <<'END'
gpuprobe_component(big NO_LANGUAGE MIN_MEMORY 40GB)
gpuprobe_component(new NO_LANGUAGE MIN_TOOLKIT 13.0)
END
    set -- cmake -S "$DEMO" -B "$BUILD" "-DCMAKE_PREFIX_PATH=$PREFIX"
    for launcher in 'gpuprobe env --' env 'gpuprobe env --'; do
        # shellcheck disable=SC2086 # It has several words.
        succeeds $launcher "$@"
        said 'big is OFF' 'new is ON'
        did_not_say 'is ignored' 'as in an earlier configure'
    done
    rm -r "$BUILD"
    succeeds gpuprobe env -- env CUDAARCHS=80 "$@"
    said 'big is ON'
}

test_so_does_a_configure_script() {
    needs autoreconf
    two_toolkits T4
    write_bundle gpuprobe
    cat >configure.ac <<'END'
AC_INIT([demo], [1])
m4_include([gpuprobe/gpuprobe.m4])
AC_PROG_CC
GPUPROBE_WITH_CUDA([demo], [min-memory=40GB])
AC_MSG_NOTICE([result: $gpuprobe_have_cuda])
AC_OUTPUT
END
    succeeds autoreconf --install
    succeeds gpuprobe env -- ./configure
    said 'result: no'
    succeeds ./config.status --recheck
    said 'result: no'
    succeeds gpuprobe env -- CUDAARCHS=80 ./configure
    said 'result: yes'
}
