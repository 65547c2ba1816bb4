# shellcheck shell=sh disable=SC2016 # The dollars are for Autoconf and Make.
# gpuprobe.m4 in a tarball that carries the bundle. build_systems.sh has the example with kernels.

# tarball FOLDER MACROS: a project with the bundle in that folder, and no installed GpuProbe.
tarball() {
    needs autoconf pkg-config
    write_bundle "$DEMO/$1"
    {
        printf 'AC_INIT([demo], [1.2])\nm4_include([%s/gpuprobe.m4])\nAC_PROG_CC\n' "$1"
        printf '%s\nAC_CONFIG_FILES([results])\nAC_OUTPUT\n' "$2"
    } >"$DEMO/configure.ac"
    for name in gpuprobe_have_cuda GPUPROBE GPUPROBE_CUDA_CPPFLAGS GPUPROBE_CUDA_LDFLAGS GPUPROBE_CUDA_LIBS; do
        echo "$name=@$name@"
    done >"$DEMO/results.in"
    (cd "$DEMO" && succeeds autoconf --warnings=all,error)
    mkdir -p "$BUILD"
    INSTALLED=$(command -v gpuprobe)
    hide_installed_gpuprobe
}

run_configure() (cd "$BUILD" && "$DEMO/configure" "$@")
result() { sed -n "s/^$1=//p" "$BUILD/results"; }

test_bundle_is_compiled_beside_the_macros() {
    toolkit 12.4
    export CUDA_HOME="$WORK/cuda-12.4"
    machine 'host T4'
    tarball 'm4_local' 'GPUPROBE_WITH_CUDA([demo])'
    echo '#error a file of the project' >"$DEMO/gpuprobe.c"
    succeeds run_configure 'CFLAGS=-std=c89 -Werror -O0'
    same "$(result gpuprobe_have_cuda)" yes
    holds "$BUILD/demo_gpu.h" 'DEMO_CUDA_ARCHITECTURES "75-real"'
    same "$(driver_calls load)" 1
    same "$(cd "$BUILD" && echo *)" \
        'config.log config.status demo-gpu.pc demo-nvcc.stamp demo-with-cuda.pc demo_gpu.h gpuprobe-for-build results'
    succeeds "$(result GPUPROBE)" check

    mkdir "$DEMO/gpuprobe"
    mv "$DEMO/m4_local/gpuprobe.c" "$DEMO/gpuprobe"
    wrap "$WORK/host-cc" "$TEST_CC"
    sed -i "2i touch $WORK/used" host-cc
    succeeds run_configure "--build=$(uname -m)-linux-gnu" --host=s390x-linux-gnu "CC=$TEST_CC" \
        "CC_FOR_BUILD=$WORK/host-cc" GPUPROBE_BUILD_FOR=80
    exists used
    holds "$BUILD/demo_gpu.h" 'DEMO_CUDA_ARCHITECTURES "80"'
}

macros_of() { "$TEST_CC" -E -dM "$1" | sed 's/ *$//' | sort; }

test_without_the_program_the_files_are_still_written() {
    machine 'host T4'
    tarball gpuprobe 'GPUPROBE_WITH_CUDA([3d-Lib])'
    rm "$DEMO/gpuprobe/gpuprobe.c"
    touch "$BUILD/3d-Lib-with-cuda.pc"
    succeeds run_configure --without-cuda PKG_CONFIG=/nowhere
    did_not_say WARNING
    same "$(result gpuprobe_have_cuda)" no
    absent "$BUILD/3d-Lib-with-cuda.pc"
    # If this fails after a new value, add it to gpuprobe_values in gpuprobe.m4.
    succeeds "$INSTALLED" generate --name 3d-Lib --project-version 1.2 --output-dir real --build-for none --component cuda
    macros_of real/_3d_lib_gpu.h >wanted
    holds wanted '_3D_LIB_HAVE_CUDA 0'
    macros_of "$BUILD/_3d_lib_gpu.h" | diff wanted -
    sort -u real/3d-Lib-gpu.pc >wanted
    sort -u "$BUILD/3d-Lib-gpu.pc" | diff wanted -

    touch before
    succeeds run_configure
    said 'WARNING: building without CUDA: gpuprobe was not found'
    same "$(find "$BUILD" -newer before -name '*3d*')" '' 'written again'
    exits 1 run_configure --with-cuda
    said 'gpuprobe was not found' --without-cuda
    exits 1 run_configure GPUPROBE=/nowhere
    said /nowhere
}

test_driver_only_library_finds_the_header_and_the_driver() {
    real_toolkit "$WORK/cuda"
    rm cuda/bin/nvcc
    macros=$(manual_snippet docs/build-systems.md m4 driver-only)
    tarball gpuprobe "$macros"
    export GPUPROBE="$INSTALLED"
    machine 'host T4'
    succeeds run_configure --help
    said '[default=no]'
    succeeds run_configure
    same "$(result gpuprobe_have_cuda)" no

    machine
    mkdir -p cuda/targets/x86_64-linux
    ln -s ../../include cuda/targets/x86_64-linux
    for folder in cuda cuda/include/ cuda/targets/x86_64-linux/include; do
        succeeds run_configure "--with-cuda=../$folder"
        said 'for cuda.h... yes' 'for cuInit in -lcuda... yes'
        same "$(result GPUPROBE_CUDA_CPPFLAGS)" "-I$WORK/cuda/include"
        same "$(result GPUPROBE_CUDA_LDFLAGS)" "-L$WORK/cuda/lib64 -L$WORK/cuda/lib64/stubs"
        same "$(result GPUPROBE_CUDA_LIBS)" -ldl
    done
}

test_messages_name_the_options_of_configure() {
    tarball gpuprobe 'GPUPROBE_WITH_CUDA([demo], [], [yes])'
    export GPUPROBE="$INSTALLED"
    exits 1 run_configure "--with-cuda=$WORK"
    said "--with-cuda: $WORK/bin has no nvcc" --without-cuda
    did_not_say toolkit-root
    succeeds run_configure --with-cuda=auto
    said no-gpu 'pass --with-cuda to require CUDA'
    mkdir tools
    ln -s /usr/bin/* tools
    rm -f tools/nvcc
    PATH=$WORK/tools exits 1 run_configure
    said 'no CUDA compiler was found through CUDACXX, --with-cuda,'
    did_not_say CMAKE

    sed -i 's/\[yes\]/[perhaps]/' "$DEMO/configure.ac"
    (cd "$DEMO" && exits 1 autoconf --force)
    said "auto, yes or no, not 'perhaps'"
}
