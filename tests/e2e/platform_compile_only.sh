# shellcheck shell=sh
# Platforms and compilers whose programs cannot be run from Linux.
# shellcheck source=tests/toolchains/platform.sh
. "$SOURCE/tests/toolchains/platform.sh"

with_includes() {
    succeeds "$@" -I"$SOURCE/probe" -I"$SOURCE/probe/include" -I"$OWN_BUILD/CMakeFiles/GpuProbe/embedded"
}

# Zig brings each system's C headers and a stand-in for its libc, which is enough to link.
links_for() {
    zig=$TEST_TOOLS/zig/bin/zig
    needs_file "$zig"
    export ZIG_GLOBAL_CACHE_DIR="$PLATFORMS/zig" ZIG_LOCAL_CACHE_DIR="$WORK/zig"
    # shellcheck disable=SC2086 # The flags are a list of words.
    set -- "$zig" cc -target "$1" -std=gnu99 -O0 -fno-sanitize=undefined -rtlib=none $STRICT_FLAGS
    with_includes "$@" "$SOURCE/probe/program.c" -o gpuprobe
    with_includes "$@" "$SOURCE/probe/inspector.c" -o gpuprobe-inspect
    # In a program, since a shared library may leave symbols undefined.
    with_includes "$@" "$SOURCE/probe/library.c" "$SOURCE/tests/programs/platform_library.c" -lpthread -o library
}

test_macos() { links_for aarch64-macos; }
test_freebsd() { links_for x86_64-freebsd; }
test_netbsd() { links_for x86_64-netbsd; }

# As cl.exe: _MSC_VER and no __GNUC__, no GNU extension, no variable-length array. Wine's headers
# stand in for Microsoft's.
test_msvc_dialect() {
    needs clang
    headers=/usr/include/wine/wine
    needs_file "$headers/msvcrt"
    for unit in program library inspector; do
        with_includes clang --driver-mode=cl --target=x86_64-pc-windows-msvc /Zs /W4 /WX -Wgnu -Wvla \
            -Wpointer-arith -Wno-unused-function -D_UCRT /imsvc "$headers/msvcrt" \
            /imsvc "$headers/windows" "/Tc$SOURCE/probe/$unit.c"
    done
}
