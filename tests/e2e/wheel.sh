# shellcheck shell=sh
# GpuProbe's own wheel, and the example that has it among its build requirements.
# shellcheck source=tests/support/built_files.sh
. "$SUPPORT/built_files.sh"

PYTHON=$TEST_TOOLS/wheel/bin/python
WHEELS=$OWN_BUILD/tests/checks/wheels

# pip_of PYTHON COMMAND ARGUMENT...: pip, with no source of packages but $WHEELS.
pip_of() {
    pip_python=$1 pip_command=$2
    shift 2
    "$PYTHON" -m pip --python "$pip_python" --isolated --no-cache-dir "$pip_command" --no-index \
        --find-links "$WHEELS" "$@"
}

# pip's isolated builds need scikit-build-core as wheels, so the installed packages are packed again.
pack_the_build_tools() (
    cd "$("$PYTHON" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')" || exit
    for package in scikit_build_core packaging pathspec; do
        record=$(echo "$package"-*.dist-info)
        "$PYTHON" -m zipfile -c "$WHEELS/${record%.dist-info}-py3-none-any.whl" "$package" "$record"
    done
)

# Builds GpuProbe's wheel from a git URL, on a machine with a GPU.
build_own_wheel() {
    copy_release source
    git -C source init -q
    git -C source add .
    git -C source -c user.name=test -c user.email=test@example.org commit -q -m release
    machine 'host A100'
    succeeds pip_of "$PYTHON" wheel --wheel-dir "$WHEELS" -C cmake.define.CMAKE_C_FLAGS_RELEASE=-O0 \
        "gpuprobe @ git+file://$WORK/source"
    same "$(driver_calls load)" 0 'looks at the build machine'
    rm -rf source
}

# The first case builds the wheels, and the others wait for it.
needs_wheels() {
    needs git flock
    needs_file "$PYTHON" '.ci/tools/packaging.sh installs it'
    mkdir -p "$WHEELS"
    (
        flock 9
        [ ! -e "$WHEELS/complete" ] || exit 0
        pack_the_build_tools
        build_own_wheel
        touch "$WHEELS/complete"
    ) 9>"$WHEELS.lock"
    machine
}

# install_in FOLDER PACKAGE...: a new Python environment.
install_in() {
    environment=$WORK/$1
    shift
    succeeds "$PYTHON" -m venv --without-pip "$environment"
    succeeds pip_of "$environment/bin/python" install "$@"
}

test_holds_nothing_of_its_builder() {
    needs_wheels
    "$PYTHON" -m zipfile -e "$WHEELS/$(gpuprobe --version | tr ' ' -)"-py3-none-*.whl unpacked
    same "$(find unpacked -name 'gpuprobe_gpu.h' -o -name 'gpuprobe-*.pc')" ''
    exits 1 grep -rlE "gpuprobe-test-|/pip-(wheel|req-build|build-env)-|/wheel/data|$TEST_TOOLS" unpacked
}

test_gives_the_programs_and_the_cmake_package() {
    needs_wheels
    install_in env gpuprobe
    hide_installed_gpuprobe
    PATH=$WORK/env/bin:$PATH
    machine 'host T4'
    same "$(gpuprobe get max_cc)" 75

    source_file main.c '#include <gpuprobe.h>
int main(void) { return !gpuprobe_cuda_usable(); }'
    echo 'gpuprobe_detect()
add_executable(demo main.c)
target_link_libraries(demo PRIVATE GpuProbe::gpuprobe)' | project
    configure
    variable_is GpuProbe_DIR "$WORK/env/lib/cmake/GpuProbe"
    variable_is GPUPROBE_MAX_CC 75
    build
    succeeds "$PYTHON" -m pip --python env/bin/python uninstall --yes gpuprobe
    same "$(find env -iname '*gpuprobe*' -type f)" '' 'left behind'
    succeeds "$BUILD/demo"
}

# With --target, pip drops the wheel's folder lib.
test_an_install_without_its_cmake_package_says_so() {
    needs_wheels
    succeeds pip_of "$PYTHON" install --target target gpuprobe
    hide_installed_gpuprobe
    : | project NONE 'find_package(GpuProbe REQUIRED)'
    configure_fails "-DCMAKE_PREFIX_PATH=$WORK/target"
    said 'its files are missing, as after pip install --target'
}

# The seeds have archives, and code that is compressed in each way.
test_inspect_reads_all_that_the_usual_install_reads() {
    needs_wheels
    install_in env gpuprobe
    set -- inspect --build-for '75;gfx1030' "$SOURCE/tests/fuzz/seeds/built_file"
    gpuprobe "$@" >usual 2>&1 || true
    ! grep -q 'built without' usual || skip 'a library of gpuprobe inspect is not installed'
    env/bin/gpuprobe "$@" >from-wheel 2>&1 || true
    holds from-wheel 'zip/zstd'
    diff usual from-wheel
}

# build_example PYTHON [OPTION]
build_example() (
    python=$1
    shift
    hide_installed_gpuprobe
    cp -R "$SOURCE/examples/square" "$DEMO"
    chmod -R u+w "$DEMO"
    succeeds pip_of "$python" wheel --verbose --wheel-dir dist "$@" "$DEMO"
)

# Installs and imports the wheel, which then prints its architectures and a result.
use_wheel() {
    succeeds pip_of "$PYTHON" install --upgrade --target site \
        dist/demo-1.0.0-py3-none-*.whl
    succeeds env CUDA_VISIBLE_DEVICES=-1 PYTHONPATH=site "$PYTHON" -P -c \
        'import demo; print(repr(demo.architectures()), *demo.square([1, 2, 3]))'
}

test_the_example_is_portable_and_has_code_for_this_gpu() {
    needs_new_nvcc
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    needs_wheels
    unset CUDACXX
    PATH=${NVCC%/*}:$PATH
    machine 'host GTX1080' "link usr/local/cuda-12.4 $TEST_TOOLS/cuda12"
    build_example "$PYTHON"
    said 'SKBUILD shows that a wheel is built'
    use_wheel
    printed "'50-real;60-real;61-real;70-real;80-real;90' CPU [1.0, 4.0, 9.0]"
    same "$(code_in dist)" '50-real;60-real;61-real;70-real;80-real;90'
    succeeds sh -ec "$(manual_snippet examples/square/README.md sh 'gpuprobe inspect')"
    said '.whl/demo/libdemo.so: runs'
}

# Here only site-packages leads to GpuProbe, as the environment is not on PATH.
test_the_example_without_a_toolkit_or_isolation() {
    needs_wheels
    install_in 'my env' scikit-build-core gpuprobe
    export CUDACXX="$WORK/no-nvcc"
    build_example "$WORK/my env/bin/python" --no-build-isolation
    use_wheel
    printed "'' CPU [1.0, 4.0, 9.0]"
    exits 1 sh -ec "$(manual_snippet examples/square/README.md sh 'gpuprobe inspect')"
    said 'no GPU code'
}
