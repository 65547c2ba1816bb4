# shellcheck shell=sh disable=SC2016 # The dollars are for Autoconf and Make.
# gpuprobe.m4 in a tarball that carries the bundle. build_systems.sh has the example with kernels.

# tarball FOLDER MACROS: a project with the bundle in that folder, and no installed GpuProbe.
tarball() {
    needs autoconf
    write_bundle "$DEMO/$1"
    {
        printf 'AC_INIT([demo], [1.2])\nm4_include([%s/gpuprobe.m4])\nAC_PROG_CC\n' "$1"
        printf '%s\nAC_CONFIG_FILES([results])\nAC_OUTPUT\n' "$2"
    } >"$DEMO/configure.ac"
    (cd "$DEMO" && succeeds autoconf --warnings=all,error)
    (cd "$DEMO" && autoconf --trace='AC_SUBST_TRACE:$1=@$1@' | sort -u >results.in)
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
    succeeds run_configure --without-cuda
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

test_advice_works_beside_a_named_folder() {
    toolkit 12.9
    toolkit 12.4
    tarball gpuprobe 'GPUPROBE_WITH_CUDA([demo])'
    export GPUPROBE="$INSTALLED" CUDA_HOME="$WORK/cuda-12.9" CUDAARCHS=120
    exits 1 run_configure "--with-cuda=$WORK/cuda-12.4"
    said "select it with --with-cuda=$CUDA_HOME"
    succeeds run_configure "--with-cuda=$CUDA_HOME" "CUDACXX=$NVCC"
    said "wins over CUDACXX ($NVCC)"
}

have() { echo "$(result gpuprobe_have_cuda) $(result gpuprobe_have_rocm) $(result gpuprobe_have_ze)"; }

# A toolkit of each back end, none of them in a usual place.
three_toolkits() {
    toolkit 12.4
    export CUDA_HOME="$WORK/cuda-12.4"
    rocm 6.2 gfx90a gfx942
    library "$WORK/ze" ze_loader unused.h
    mkdir ze/include/level_zero
    echo 'ZE_API_VERSION_CURRENT = ZE_MAKE_VERSION( 1, 9 ),' >ze/include/level_zero/ze_api.h
}

test_three_back_ends_share_one_header() {
    three_toolkits
    macros=$(manual_snippet docs/build-systems.md m4 GPUPROBE_WITH_ROCM)
    tarball gpuprobe "$macros"
    export GPUPROBE="$INSTALLED"
    machine 'host T4' 'amd gfx90a' rocr
    succeeds run_configure "ROCM_PATH=$WORK/rocm-6.2"
    same "$(have)" 'yes yes no'
    same "$(grep -c 'for CUDA' said) $(driver_calls load)" '1 1' 'lines about CUDA, and loads'
    for line in 'HAVE_CUDA 1' 'ROCM_ARCHITECTURES "gfx90a"' 'HAVE_ZE 0' 'GPU_MAX_CC 75' 'GPU_HIP_USABLE 1'; do
        holds "$BUILD/demo_gpu.h" "DEMO_$line"
    done
    same "$(result HIPCXX) $(result GPUPROBE_HIP_FLAGS)" "$CLANG --rocm-path=$WORK/rocm-6.2 -xhip --offload-arch=gfx90a"
    holds "$BUILD/demo-hip.stamp" gfx90a
    same "$(find "$BUILD" -name '*-build-*.pc')" ''

    machine
    succeeds run_configure --with-rocm=../rocm-6.2/include --with-ze=../ze GPU_TARGETS=gfx942
    same "$(have)" 'no yes yes'
    holds "$BUILD/demo_gpu.h" 'DEMO_ROCM_ARCHITECTURES "gfx942"'
    same "$(result GPUPROBE_ZE_CPPFLAGS) $(result GPUPROBE_ZE_LDFLAGS)" "-I$WORK/ze/include -L$WORK/ze/lib"
    holds "$BUILD/results" -lze_loader
    exits 1 run_configure --with-rocm=../ze
    said "--with-rocm: $WORK/ze has no include/hip"
    exits 1 run_configure --with-ze=../rocm-6.2
    said "--with-ze: $WORK/rocm-6.2 has no include/level_zero" --without-ze

    # A cross build with a list for CUDA alone must not take the builder's AMD GPU.
    machine 'amd gfx90a' rocr
    succeeds run_configure "--build=$(uname -m)-linux-gnu" --host=s390x-linux-gnu "CC=$TEST_CC" \
        CUDAARCHS=80 "ROCM_PATH=$WORK/rocm-6.2" --without-ze
    same "$(have)" 'yes no no'

    unset GPUPROBE
    rm "$DEMO/gpuprobe/gpuprobe.c"
    succeeds run_configure --without-cuda --without-rocm --without-ze
    same "$(grep -c 'DEMO_HAVE_.* 0' "$BUILD/demo_gpu.h") $(find "$BUILD" -name '*-with-*')" '3 '
}

test_folders_of_libraries_that_are_not_linked() {
    three_toolkits
    tarball gpuprobe 'GPUPROBE_WITH_ZE([demo])
GPUPROBE_WITH_ROCM([demo], [driver-only])'
    succeeds run_configure "GPUPROBE=$INSTALLED" --with-rocm=../rocm-6.2 --with-ze=../ze/include
    same "$(result GPUPROBE_ROCM_LDFLAGS) $(result GPUPROBE_ROCM_LIBS)" "-L$WORK/rocm-6.2/lib -ldl"
    same "$(result GPUPROBE_ZE_LDFLAGS) $(result GPUPROBE_ZE_LIBS)" "-L$WORK/ze/lib -ldl"
}

test_real_hip_kernel() {
    needs_hip_compiler
    needs make
    tarball gpuprobe 'GPUPROBE_WITH_ROCM([square])'
    succeeds run_configure "GPUPROBE=$INSTALLED" --with-rocm=/usr GPU_TARGETS=gfx1100
    cp "$SOURCE"/examples/hip/*.[ch]* "$BUILD"
    unset HIPCXX HIPFLAGS
    printf 'include results\nall: ; %s\n' '$(HIPCXX) $(GPUPROBE_HIP_FLAGS) -c square.cu && \
$(CC) -DHAVE_KERNEL -DBACKEND= main.c square.o $(GPUPROBE_ROCM_LIBS) -o square' >"$BUILD/Makefile"
    succeeds make -C "$BUILD"
    holds "$BUILD/square" amdgcn-amd-amdhsa--gfx1100
}

# As an MPI has it: its own options, the driver alone, and the check inside a macro of its own.
own_options() {
    tarball gpuprobe "$(manual_snippet docs/build-systems.md m4 GPUPROBE_CHECK)"
    library "$WORK/a,b c" cuda unused.h lib64/stubs/libcuda.so
    echo '#define CUDA_VERSION 12040' >'a,b c/include/cuda.h'
    mkdir tools
    ln -s /usr/bin/* tools
    rm -f tools/nvcc
    # shellcheck disable=SC2123 # It is meant.
    PATH=$WORK/tools
}

test_a_check_adds_no_option_and_leaves_no_file() {
    own_options
    succeeds run_configure --help
    did_not_say GPUPROBE CUDA_ CUDAF CC_FOR_BUILD PKG_CONFIG
    succeeds run_configure --without-cuda
    did_not_say compiles
    succeeds run_configure
    said 'for CUDA... no (no-gpu'
    did_not_say 80\;90 CMAKE
    same "$(cd "$BUILD" && echo *)" 'config.log config.status results'
    export GPUPROBE="$INSTALLED"
    succeeds run_configure "--with-cuda=$WORK/a,b c" "--build=$(uname -m)-linux-gnu" --host=s390x-linux-gnu "CC=$TEST_CC"
    same "$(result GPUPROBE_CUDA_CPPFLAGS) $(result GPUPROBE_CUDA_LIBS)" \
        "-I$WORK/a,b\\ c/include -L$WORK/a,b\\ c/lib64/stubs -lcuda -ldl"
    exits 1 run_configure "--with-cuda=$WORK"
    said 'no cuda.h was found; name a CUDA toolkit with --with-cuda'
}

test_a_check_honours_cppflags_and_ldflags() {
    own_options
    export GPUPROBE="$INSTALLED"
    mv 'a,b c/include' headers && mv 'a,b c/lib64/stubs' driver
    machine 'host T4'
    succeeds run_configure "CPPFLAGS=-I $WORK/headers"
    said 'for CUDA... no' 'none is in CPPFLAGS and LDFLAGS'
    succeeds run_configure "CPPFLAGS=-I $WORK/headers" "LDFLAGS=-L../driver"
    same "$(result gpuprobe_have_cuda)" yes
    lacks "$BUILD/results" -rpath
}

test_a_library_without_kernels_gets_no_compilers_variables() {
    tarball gpuprobe 'GPUPROBE_WITH_CUDA([demo], [driver-only])
GPUPROBE_WITH_ROCM([demo], [driver-only])
GPUPROBE_WITH_ZE([demo])'
    succeeds run_configure --help
    same "$(grep -oE '^  (GPU|CUDA|HIP|ROCM|ZE|PKG|CC_)[A-Z_]*' out | xargs)" GPUPROBE_BUILD_FOR
    succeeds run_configure
    # shellcheck disable=SC2046 # A list of words.
    (cd "$BUILD" && rm -f $(result GPUPROBE_FILES))
    same "$(cd "$BUILD" && echo *)" 'config.log config.status results'
}
