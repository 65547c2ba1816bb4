# shellcheck shell=sh
# The recipes in examples/ for conda, Conan, RPM, Docker and CI, each run on a builder with a GPU.

needs_recipe_tool() {
    needs_file "$TEST_TOOLS/recipes/bin/$1" '.ci/tools/packaging.sh installs it'
    ln -s "$TEST_TOOLS/recipes/bin/$1" "$WORK/bin"
    hide_installed_gpuprobe
}

# It downloads conda-forge's compilers, once.
test_conda() {
    needs micromamba pkg-config
    version=$(gpuprobe --version)
    needs_recipe_tool rattler-build
    copy_release source
    machine 'host A100'
    # Without isolation the recipes see the simulated machine.
    export RATTLER_CACHE_DIR="$TEST_TOOLS/rattler-cache"
    command=$(manual_snippet docs/packaging.md sh rattler-build)
    (cd source && succeeds sh -ec "$command --env-isolation none --log-style plain")
    said 'bin/saxpy: runs'
    theirs=$(sed -n 's/^CUDAARCHS is //p' said | tr ';' '\n' | sort | xargs)
    ours=$(sed -n 's/^built for //p' said | tr ';' '\n' | sort | xargs)
    same "$ours" "${theirs:-a CUDAARCHS}"

    set -- -y -c "$WORK/source/build/conda" -c conda-forge gpuprobe
    succeeds env GPUPROBE_BUILD_FOR=none micromamba create -p "$WORK/image" "$@"
    same "$(pkg_config image --variable=status gpuprobe-gpu)" not-probed
    machine 'host H100'
    succeeds env GPUPROBE_TIMEOUT=soon micromamba create -p "$WORK/careless" "$@"
    same "$(pkg_config careless --variable=status gpuprobe-gpu)" not-probed
    succeeds micromamba create -p "$WORK/user" "$@" saxpy
    succeeds user/bin/gpuprobe inspect --strict source/build/conda/linux-*/saxpy-*.conda
    said 'bin/saxpy: runs'
    same "$(pkg_config user --variable=status saxpy-gpu)" not-probed
    succeeds user/bin/gpuprobe refresh user/lib/pkgconfig/saxpy-gpu.pc
    same "$(pkg_config user --variable=max_cc saxpy-gpu) $(pkg_config user --variable=have_cuda saxpy-gpu)" '90 1'
    same "$(pkg_config user --variable=max_cc gpuprobe-gpu)" 90
    same "$(pkg_config user --modversion gpuprobe-with-cuda)" "${version#* }"
    succeeds micromamba remove -y -p "$WORK/user" gpuprobe
    same "$(find user -type f -path '*gpuprobe*')" '' 'left behind'
}

test_conan() {
    needs make c++
    needs_nvcc
    needs_recipe_tool conan
    copy_release source
    machine 'host A100'
    export CONAN_HOME="$WORK/conan"
    commands=$(manual_snippet docs/packaging.md sh 'conan create')
    (cd source && succeeds sh -ec "$commands --no-remote -s build_type=Debug")
    said 'built for 80-real' '100000 of 100000 results are right'
    holds "$(find conan -path '*/p/include/gpuprobe_gpu.h')" 'GPUPROBE_GPU_STATUS "not-probed"'
    holds "$(find source -name CMakeCache.txt)" "GpuProbe_DIR:PATH=$CONAN_HOME/"
}

# The packages get a prefix in the scratch folder, so that their scripts run without a chroot.
test_rpm() {
    needs rpmbuild rpm make pkg-config
    name=$(gpuprobe --version | tr ' ' -)
    copy_release "$name"
    mkdir SOURCES
    tar -czf "SOURCES/$name.tar.gz" "$name"
    machine 'host A100'
    # With --nodeps, since this system's packages need not be RPMs.
    succeeds rpmbuild -bb --nodeps -D "_topdir $WORK" -D "_dbpath $WORK/database" -D "_prefix $WORK/usr" \
        -D "_datadir $WORK/usr/share" -D '_lib lib' -D "_libdir $WORK/usr/lib" -D 'optflags -O0' \
        -D "_mandir $WORK/usr/share/man" -D '_build_id_links none' "$name/examples/rpm/gpuprobe.spec"
    same "$(driver_calls load)" 0 'looks at the build machine'

    set -- rpm --dbpath "$WORK/database" --nodeps --noplugins
    same "$(rpm --dbpath "$WORK/database" -qlp RPMS/*/*.rpm | grep -v "^$WORK/usr/")" '' 'outside the scratch folder'
    machine 'host H100'
    succeeds "$@" --install RPMS/*/*.rpm
    same "$(pkg_config usr --variable=max_cc gpuprobe-gpu) $(pkg_config usr --modversion gpuprobe-with-cuda)" "90 ${name#*-}"
    exits 1 usr/bin/gpuprobe inspect usr/bin/gpuprobe
    said 'no GPU code'
    PREFIX=$WORK/usr
    echo 'gpuprobe_detect()' | project
    configure
    variable_is GPUPROBE_MAX_CC 90
    variable_is GpuProbe_DIR "$PREFIX/lib/cmake/GpuProbe"

    succeeds env GPUPROBE_TIMEOUT=soon "$@" --reinstall RPMS/*/*.rpm
    said 'gpuprobe-devel: warning'
    did_not_say 'scriptlet failed'
    same "$(pkg_config usr --variable=status gpuprobe-gpu)" not-probed
    succeeds "$@" --erase gpuprobe gpuprobe-devel
    same "$(find usr ! -type d)" '' 'left behind'
}

# No Docker engine is used: the lines of the build stage run here, all but apt-get's.
test_dockerfile_commands() {
    needs make
    needs_nvcc
    copy_release source
    hide_installed_gpuprobe
    machine 'hardware H100' 'file .dockerenv'
    dockerfile=source/examples/docker/Dockerfile
    succeeds sh -ec "$(sed -n '/apt-get/d; s/^ARG //p; s/^RUN //p' $dockerfile)"
    program=$(sed -n 's|^COPY --from=build /work/\([^ ]*\) .*|\1|p' $dockerfile)
    succeeds env CUDA_VISIBLE_DEVICES=-1 "./$program"
    said '80-real;90-real' '100000 of 100000 results are right'
}

# run_job NAME: its `run` steps, all but apt-get's, in a fresh checkout of a project with a bundle.
run_job() (
    cp -R "$SOURCE/examples/saxpy" "$1"
    chmod -R u+w "$1"
    write_bundle "$1/gpuprobe"
    sed -i 's|add_subdirectory(.*|include(gpuprobe/GpuProbe.cmake)|' "$1/CMakeLists.txt"
    cd "$1" || exit
    sh -ec "$(sed -n "/apt-get/d; /^  $1:/,/^\$/s/^ *- run: //p" "$SOURCE/examples/ci/github-actions.yml")"
)

test_ci_workflow_commands() {
    needs make
    needs_nvcc
    needs_recipe_tool actionlint
    succeeds actionlint "$SOURCE/examples/ci/github-actions.yml"
    succeeds run_job compile
    said 'cuda is ON' 'on_gpu (Skipped)'
    machine 'hardware H100'
    exits 8 run_job gpu
    said 'on_gpu (Failed)' no-driver
}
