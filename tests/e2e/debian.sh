# shellcheck shell=sh
# examples/debian: built, checked by lintian, and installed into a scratch root.

build_packages() {
    copy_release source
    cp -R source/examples/debian source
    chmod -R u+w source
    # -d, since the CMake under test need not come from a package.
    (cd source && succeeds dpkg-buildpackage -d --no-sign)
}

# With --force-depends, since the root has no C library of its own.
scratch_dpkg() {
    mkdir -p "$ROOT/var/lib/dpkg"
    succeeds env PATH="$PATH:/usr/sbin:/sbin" dpkg --root="$ROOT" --log="$WORK/dpkg.log" \
        --force-script-chrootless --force-not-root --force-depends "$@"
}

install_packages() {
    scratch_dpkg --install gpuprobe_*.deb libgpuprobe1_*.deb libgpuprobe-dev_*.deb
}

# Holds the installed .pc files and, through their flags, the header against a status and a count.
root_describes() {
    same "$(pkg_config "$PC_FOLDER" --variable=status gpuprobe-gpu)" "$1"
    same "$(pkg_config "$PC_FOLDER" --modversion gpuprobe-gpu)" "$VERSION"
    exits $(($2 == 0)) pkg_config "$PC_FOLDER" --exists gpuprobe-with-cuda
    flags=$(PKG_CONFIG_SYSROOT_DIR=$ROOT PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 \
        pkg_config "$PC_FOLDER" --cflags gpuprobe-gpu)
    echo '#include <gpuprobe_gpu.h>' >use.c
    # shellcheck disable=SC2086 # The flags are a list of words.
    succeeds "$TEST_CC" $flags -E -dM use.c
    said "GPUPROBE_GPU_USABLE_COUNT $2 " "GPUPROBE_HAVE_CUDA $(($2 > 0)) "
}

remove_packages() {
    scratch_dpkg --remove libgpuprobe-dev libgpuprobe1 gpuprobe
    absent "$ROOT/usr"
}

check_contents() {
    same "$(dpkg-deb --field gpuprobe_*.deb Version)" "$VERSION" 'the changelog'
    succeeds dpkg-deb --contents gpuprobe_*.deb
    said usr/bin/gpuprobe-inspect doc/gpuprobe/docs/packaging.md man1/gpuprobe.1.gz bash-completion/completions/gpuprobe
    succeeds dpkg-deb --contents libgpuprobe-dev_*.deb
    said aclocal/gpuprobe.m4 GpuProbeConfig.cmake
    did_not_say gpuprobe_gpu.h gpuprobe-gpu.pc gpuprobe-with-cuda.pc
    same "$(dpkg-deb --field libgpuprobe-dev_*.deb Multi-Arch)" same
    succeeds dpkg-deb --info libgpuprobe1_*.deb symbols
    said 'gpuprobe_usable@Base 0.2.0'
}

check_cmake_finds_the_package() {
    project <<'EOF'
gpuprobe_detect()
add_executable(demo main.c)
target_link_libraries(demo PRIVATE GpuProbe::gpuprobe)
EOF
    source_file main.c '#include <gpuprobe.h>
int main(void) { return !gpuprobe_cuda_usable(); }'
    configure "-DCMAKE_PREFIX_PATH=$ROOT/usr"
    holds "$BUILD/CMakeCache.txt" "GpuProbe_DIR:PATH=$ROOT/usr/"
    variable_is GPUPROBE_USABLE_COUNT 2
    build
    succeeds "$BUILD/demo"
}

# examples/saxpy/debian: a package that uses GpuProbe.
check_downstream_package() {
    needs_nvcc
    mkdir downstream
    cp -R "$SOURCE/examples/saxpy" downstream
    chmod -R u+w downstream
    (cd downstream/saxpy && CMAKE_PREFIX_PATH=$ROOT/usr succeeds dpkg-buildpackage -d --no-sign)
    said 'debian/saxpy/usr/bin/saxpy: runs'
    succeeds lintian --fail-on error,warning downstream/*.changes
    machine 'host GTX1080'
    exits 1 "$ROOT/usr/bin/gpuprobe" inspect downstream/saxpy_*.deb
    said 'usr/bin/saxpy: fails'
    scratch_dpkg --install downstream/saxpy_*.deb
    said 'the component cuda cannot run here'
    same "$(pkg_config "$PC_FOLDER" --variable=max_cc saxpy-gpu)" 61
    holds "$ROOT/usr/include/saxpy_gpu.h" 'SAXPY_HAVE_CUDA 1'
    PKG_CONFIG_PATH=$PC_FOLDER exits 77 sh -c "$(sed -n 's/^Test-Command: //p' downstream/saxpy/debian/tests/control)"
    GPUPROBE_TIMEOUT=soon scratch_dpkg --install downstream/saxpy_*.deb
    said GPUPROBE_TIMEOUT 'saxpy: warning'
    scratch_dpkg --remove saxpy
    scratch_dpkg --path-exclude='/usr/include/*' --install downstream/saxpy_*.deb
    said saxpy_gpu.h 'saxpy: warning'
    scratch_dpkg --remove saxpy
}

# dpkg fails if a script does, so each of these installs has left the packages configured.
check_installs_that_cannot_probe() {
    machine 'host T4'
    GPUPROBE_TIMEOUT=soon install_packages
    said GPUPROBE_TIMEOUT 'libgpuprobe-dev: warning'
    root_describes not-probed 0
    remove_packages

    scratch_dpkg --path-exclude='/usr/include/*' --install gpuprobe_*.deb libgpuprobe1_*.deb libgpuprobe-dev_*.deb
    same "$(pkg_config "$PC_FOLDER" --variable=status gpuprobe-gpu)" usable
    scratch_dpkg --remove libgpuprobe-dev libgpuprobe1 gpuprobe
    same "$(find "$ROOT" -path "$ROOT/usr/*" ! -type d)" '' 'left behind'
    rm -rf "${ROOT:?}"

    # In the root of another architecture the program cannot start. Here its ELF header names no processor.
    scratch_dpkg --unpack gpuprobe_*.deb libgpuprobe1_*.deb libgpuprobe-dev_*.deb
    printf '\0\0' | dd of="$ROOT/usr/bin/gpuprobe" bs=1 seek=18 conv=notrunc status=none
    scratch_dpkg --configure --pending
    said 'libgpuprobe-dev: warning'
    absent "$PC_FOLDER/gpuprobe-gpu.pc"
    remove_packages
}

# The second architecture's package is this one under another name, without its files.
check_two_architectures_share_the_header() {
    mkdir other
    dpkg-deb --control libgpuprobe-dev_*.deb other/DEBIAN
    rm other/DEBIAN/md5sums
    sed -i 's/^Architecture: .*/Architecture: s390x/' other/DEBIAN/control
    sed -i "s/$(dpkg-architecture -q DEB_HOST_MULTIARCH)/s390x-linux-gnu/" other/DEBIAN/p*
    succeeds dpkg-deb --build other other.deb
    machine 'host T4'
    install_packages
    scratch_dpkg --force-architecture --install other.deb
    scratch_dpkg --remove libgpuprobe-dev:s390x
    root_describes usable 1
    rm -r "$ROOT/usr/lib/s390x-linux-gnu"
    remove_packages
}

# One case, since every step needs the packages and building them is the slow part.
test_build_lint_install_and_remove() {
    needs dpkg-buildpackage dh lintian pkg-config
    VERSION=$(gpuprobe --version | cut -d ' ' -f 2)
    ROOT=$WORK/root
    PC_FOLDER=$ROOT/usr/lib/$(dpkg-architecture -q DEB_HOST_MULTIARCH)/pkgconfig

    export DEB_BUILD_OPTIONS=noopt
    machine 'host A100'
    build_packages
    same "$(driver_calls load)" 0 'looks at the build machine'
    check_contents
    succeeds lintian --fail-on error,warning ./*.changes

    machine 'host H100*2'
    install_packages
    root_describes usable 2
    check_cmake_finds_the_package
    check_downstream_package
    remove_packages

    check_installs_that_cannot_probe
    check_two_architectures_share_the_header

    machine
    export CUDAARCHS=90 # A user's target is not the machine.
    install_packages
    root_describes no-gpu 0
    remove_packages

    machine 'host T4'
    install_packages
    root_describes usable 1
    amend "remove $DEFAULT_LIBRARY_FOLDER/libcuda.so.1"
    install_packages
    root_describes no-driver 0

    machine 'host T4'
    export GPUPROBE_BUILD_FOR=portable
    install_packages
    root_describes not-probed 0
    same "$(driver_calls load)" 0 'looks at the machine that builds an image'
    remove_packages
}
