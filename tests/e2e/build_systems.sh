# shellcheck shell=sh
# The examples for Make, Meson and Autoconf, with the real nvcc.
# shellcheck source=tests/support/built_files.sh
. "$SUPPORT/built_files.sh"

copy_example() {
    cp -R "$SOURCE/examples/square" "$DEMO"
    chmod -R u+w "$DEMO"
}

# With real GPUs hidden, the CUDA runtime fails in the same way on every machine.
run_without_gpus() { succeeds env CUDA_VISIBLE_DEVICES=-1 "$@"; }

# program_is_for [ARCHITECTURE]: the program has those kernels and no others, and computes.
program_is_for() {
    same "$(code_in "$BUILD/demo")" "${1:+$1-real}" kernels
    run_without_gpus "$BUILD/demo"
    printed 'CPU: 1 4 9'
    if [ $# = 0 ]; then did_not_say kernels; else said "the kernels for $1-real cannot run"; fi
}

build_times() { find "$BUILD" \( -name '*.o' -o -name demo \) -printf '%T@ %p\n' | sort; }

rebuilds_nothing() {
    before=$(build_times)
    "$@"
    same "$(build_times)" "$before" 'the times of the objects'
}

# follows_the_machine FUNCTION: one build folder, brought up to date as GPUs come and go.
follows_the_machine() {
    machine 'host H100'
    "$1"
    program_is_for 90
    rebuilds_nothing "$1"
    machine 'host A10G'
    "$1"
    program_is_for 86
    machine
    "$1"
    program_is_for
    rebuilds_nothing "$1"
}

# Another path to the same nvcc, which leaves a log of its calls.
second_toolkit() {
    mkdir -p "$WORK/second/bin"
    printf '#!/bin/sh\necho "$*" >>"%s"\nexec "%s" "$@"\n' "$WORK/second/calls" "$NVCC" \
        >"$WORK/second/bin/nvcc"
    chmod +x "$WORK/second/bin/nvcc"
}

run_make() { make -C "$DEMO" -f plain.mk "BUILD=$BUILD" "$@"; }
build_with_make() { succeeds run_make -j2 "$@"; }

test_make_follows_the_machine() {
    needs make pkg-config
    needs_nvcc
    copy_example
    follows_the_machine build_with_make
}

# staged_install_is_whole PKG-CONFIG-FOLDER: of a build for 80, with the prefix /opt/demo.
staged_install_is_whole() {
    exists stage/opt/demo/bin/demo
    holds stage/opt/demo/include/demo_gpu.h '"80-real"'
    same "$(pkg_config "stage/opt/demo/$1" --cflags demo-with-cuda | xargs)" -I/opt/demo/include
    same "$(find stage -name '*-build-*')" ''
}

test_make_follows_the_request_and_the_toolkit_and_installs() {
    needs make pkg-config
    needs_nvcc
    copy_example
    build_with_make GPUPROBE_BUILD_FOR=8.0
    program_is_for 80
    second_toolkit
    build_with_make GPUPROBE_BUILD_FOR=8.0 "CUDACXX=$WORK/second/bin/nvcc"
    holds second/calls square.cu
    succeeds run_make clean all install GPUPROBE_BUILD_FOR=8.0 PREFIX=/opt/demo "DESTDIR=$WORK/stage"
    staged_install_is_whole lib/pkgconfig
}

test_make_without_a_toolkit() {
    needs make pkg-config
    copy_example
    machine 'host H100'
    export CUDACXX="$WORK/no-nvcc"
    build_with_make
    said 'warning: cuda is off' no-nvcc
    program_is_for
    exits 2 run_make CUDA=on
    said 'cuda is required, but cannot be built'
    exits 2 run_make CUDA=perhaps
    said "'perhaps' is not a mode"
    succeeds run_make distclean CUDA=on
    absent "$BUILD"
}

build_with_meson() {
    if [ -d "$BUILD" ]; then set -- --reconfigure "$@"; fi
    succeeds meson setup "$@" "$BUILD" "$DEMO"
    succeeds ninja -C "$BUILD"
}

# Older Mesons look for nvcc only on PATH.
needs_meson_and_nvcc() {
    needs meson ninja pkg-config
    needs_nvcc
    PATH=$PATH:${NVCC%/*}
}

test_meson_follows_the_machine_and_the_options() {
    needs_meson_and_nvcc
    copy_example
    follows_the_machine build_with_meson
    CUDAFLAGS=-DMINE build_with_meson -Dbuild_for=8.0 -Dprefix=/opt/demo -Dlibdir=lib64
    program_is_for 80
    holds "$BUILD/build.ninja" -DMINE
    succeeds meson install -C "$BUILD" --destdir "$WORK/stage"
    staged_install_is_whole lib64/pkgconfig
    build_with_meson -Dcuda=disabled
    program_is_for
    exits 1 meson setup --reconfigure -Dcuda=enabled -Dbuild_for=none "$BUILD" "$DEMO"
    said 'cuda is required, but cannot be built'
}

test_meson_keeps_the_environment_of_its_setup() {
    needs_meson_and_nvcc
    copy_example
    GPUPROBE_BUILD_FOR=8.0 CUDAFLAGS=-DMINE succeeds meson setup "$BUILD" "$DEMO"
    succeeds meson setup --reconfigure "$BUILD" "$DEMO"
    holds "$BUILD/demo_gpu.h" '"80-real"'
    holds "$BUILD/build.ninja" -DMINE
}

prepare_autoconf() {
    needs autoreconf automake make pkg-config
    copy_example
    succeeds env "ACLOCAL_PATH=$PREFIX/share/aclocal" autoreconf --install "$DEMO"
    mkdir "$BUILD"
}

run_configure() (cd "$BUILD" && "$DEMO/configure" "$@")

build_with_autoconf() {
    succeeds run_configure "$@"
    succeeds make -C "$BUILD" -j2
}

test_autoconf_follows_the_machine() {
    needs_nvcc
    prepare_autoconf
    PATH=$PATH:${NVCC%/*}
    unset CUDACXX
    follows_the_machine build_with_autoconf
    succeeds make -C "$BUILD" distclean
    same "$(find "$BUILD" -type f)" '' 'left by distclean'
}

test_autoconf_follows_the_target_and_the_toolkit() {
    needs_nvcc
    prepare_autoconf
    GPUPROBE_BUILD_FOR=8.0 build_with_autoconf
    unset GPUPROBE_BUILD_FOR
    program_is_for 80
    (cd "$BUILD" && succeeds ./config.status --recheck)
    holds "$BUILD/demo-with-cuda.pc" architectures=80-real
    second_toolkit
    build_with_autoconf --with-cuda=../second GPUPROBE_BUILD_FOR=8.0
    holds second/calls square.cu
    program_is_for 80
}

test_autoconf_switch() {
    prepare_autoconf
    toolkit 12.4
    export CUDA_HOME="$WORK/cuda-12.4"
    succeeds run_configure --with-cuda
    said 'for CUDA... yes'
    holds "$BUILD/Makefile" "CUDACXX = $NVCC"

    machine 'host H100'
    succeeds run_configure "--build=$(uname -m)-linux-gnu" --host=s390x-linux-gnu "CC=$TEST_CC"
    said 'for CUDA... no' 'cross build'
    same "$(driver_calls load)" 0
    succeeds run_configure --without-cuda
    said 'for CUDA... no'
    exits 1 run_configure "--with-cuda=$WORK"
    said 'cuda is required, but cannot be built' "$WORK/bin has no nvcc"
    exits 1 run_configure --with-cuda=perhaps
    said "'perhaps' is not auto, yes, no or a folder"

    machine 'host GTX1080' # Below the example's min-cc.
    succeeds run_configure
    said 'for CUDA... no' 7.5
}
