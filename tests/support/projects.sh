# shellcheck shell=sh
# Toolkits, and downstream projects built against the installed GpuProbe.

# toolkit VERSION [FOLDER]: installs a simulated toolkit and sets NVCC.
toolkit() {
    toolkit_home=${2:-$WORK/cuda-$1}
    case $1 in # In nvcc's order, which is not sorted.
    10.2) listed= ;;
    11.7) listed='35 37 50 52 53 60 61 62 70 72 75 80 86 87' ;;
    12.4) listed='50 52 53 60 61 62 70 72 75 80 86 87 89 90' ;;
    12.9) listed='50 52 53 60 61 62 70 72 75 80 86 87 89 90 100 101 103 120 121' ;;
    13.4) listed='75 80 86 87 88 89 90 100 110 103 107 120 121' ;;
    13.0) listed='75 80 86 87 88 89 90 100 110 103 120 121' ;;
    *) fail "there is no simulated toolkit $1" ;;
    esac
    mkdir -p "$toolkit_home/bin" "$toolkit_home/include"
    echo "$1 $listed" >"$toolkit_home/release"
    echo "#define CUDA_VERSION $((${1%.*} * 1000 + ${1#*.} * 10))" >"$toolkit_home/include/cuda.h"
    touch "$toolkit_home/bin/nvcc.profile" "$toolkit_home/settings"
    NVCC=$toolkit_home/bin/nvcc
    cp "$SUPPORT/simulated_nvcc.sh" "$NVCC"
}

installed_nvcc() {
    command -v nvcc || command -v /usr/local/cuda/bin/nvcc || command -v "${TEST_TOOLS:-}/cuda13/bin/nvcc"
}

# Makes the real nvcc the one that is found, and sets NVCC.
needs_nvcc() {
    NVCC=$(installed_nvcc) || skip "nvcc is not installed"
    export CUDACXX="$NVCC"
}

# The folder of the nvcc that really runs, which a wrapper's path does not tell.
real_nvcc_folder() { { "$1" -v no-such-input 2>&1 || true; } | sed -n 's/^#\$ _HERE_=//p'; }

# wrap FILE PROGRAM: a script that runs the program.
wrap() {
    mkdir -p "${1%/*}"
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$2" >"$1"
    chmod +x "$1"
}

# The same as needs_nvcc, for cases that need architectures of CUDA 12.9 or later.
needs_new_nvcc() {
    needs_nvcc
    "$NVCC" --list-gpu-code | grep -q sm_121 || skip "$NVCC is older than CUDA 12.9"
}

write_bundle() { cmake -P "$SOURCE/cmake/bundle.cmake" "$1" >/dev/null; }

# For the rest of the case, neither PATH nor CMake leads to an installed GpuProbe.
hide_installed_gpuprobe() {
    PATH=$(echo "$PATH" | sed "s|$PREFIX/bin:||")
    PREFIX=$WORK/nothing-installed
}

# manual_snippet PAGE LANGUAGE TEXT: the page's first block of code in the language that holds the text.
manual_snippet() {
    awk -v fence="\`\`\`$2" -v text="$3" '
        /^```/ { if (inside && index(block, text)) { printf "%s", block; exit } inside = $0 == fence; block = ""; next }
        { block = block $0 "\n" }' "$SOURCE/$1" | grep '' || fail "$1 has no $2 block with '$3'"
}

# How a project gets GpuProbe: the installed package, or under TEST_BUNDLE=1 a bundle.
way_to_gpuprobe() {
    if [ -n "${TEST_BUNDLE:-}" ]; then
        echo "include([[$WORK/bundle/GpuProbe.cmake]])"
    else
        echo 'find_package(GpuProbe REQUIRED)'
    fi
}

# project [LANGUAGES [HEAD]] <<EOF: writes demo/CMakeLists.txt, whose variables can be read later.
project() {
    mkdir -p "$DEMO"
    {
        echo 'cmake_minimum_required(VERSION 3.20)'
        echo "project(demo VERSION 1.2.3 LANGUAGES ${1:-C})"
        echo "${2-$(way_to_gpuprobe)}"
        cat
        echo "include([[$SUPPORT/dump_variables.cmake]])"
    } >"$DEMO/CMakeLists.txt"
}

# source_file NAME [TEXT]: the text, or else standard input, as a file of the project.
source_file() {
    mkdir -p "$(dirname "$DEMO/$1")"
    if [ $# -gt 1 ]; then printf '%s\n' "$2"; else cat; fi >"$DEMO/$1"
}

# kernel_project [LANGUAGES] <<EOF: a program with one kernel, in the component cuda.
kernel_project() {
    source_file kernel.cu '__global__ void kernel() {}
extern "C" int launch() { static int once = cudaGetLastError(); kernel<<<1, 1>>>(); return once < 0; }'
    source_file main.c 'int launch(void);
int main(void) { return launch(); }'
    {
        cat
        echo 'add_executable(demo main.c)
gpuprobe_target_component(demo cuda SOURCES kernel.cu)'
    } | project "$@"
}

run_cmake() {
    cmake -S "$DEMO" -B "$BUILD" --no-warn-unused-cli "-DCMAKE_PREFIX_PATH=$PREFIX" \
        -DCMAKE_INSTALL_LIBDIR=lib "$@"
}

# With SHARES_CHECKS=1, a file's cases pass the scratch check's memos on to each other. GpuProbe takes
# a memo only for the same toolchain and settings.
configure() {
    if [ -z "${SHARES_CHECKS:-}" ] || [ -e "$BUILD" ]; then
        succeeds run_cmake "$@"
        return
    fi
    memos=$BUILD/CMakeFiles/GpuProbe/memos
    shared=$OWN_BUILD/tests/checks/$(echo "$(readlink "$WORK/bin/cmake") ${CMAKE_GENERATOR:-}" | cksum | tr ' ' -)
    mkdir -p "$memos" "$shared"
    cp "$shared"/check-* "$memos" 2>/dev/null || true
    succeeds run_cmake "$@"
    cp -n "$memos"/check-* "$shared" 2>/dev/null || true
}

configure_fails() { exits 1 run_cmake "$@"; }
build() { succeeds cmake --build "$BUILD" --verbose "$@"; }

# A CMake variable as it was at the end of the last configure.
variable() { cat "$BUILD/variables/$1" 2>/dev/null || true; }
variable_is() { same "$(variable "$1")" "$2" "$1"; }

# pkg_config FOLDER ARGUMENT...: looks in the folder and its lib/pkgconfig, and nowhere else.
pkg_config() {
    pc_folder=$1
    shift
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$pc_folder:$pc_folder/lib/pkgconfig pkg-config "$@"
}

# Compiles a program against the installed shared library, with the flags that GpuProbe was given.
link_with_library() {
    # shellcheck disable=SC2086 # The flags are a list of words.
    succeeds "$TEST_CC" $TEST_CFLAGS -I"$PREFIX/include" "$@" -L"$PREFIX/lib" -lgpuprobe -pthread -ldl \
        -Wl,-rpath,"$PREFIX/lib"
}

# library PREFIX NAME HEADER [FILE]: a shared library with the one function NAME_call.
library() {
    mkdir -p "$1/include" "$(dirname "$1/${4:-lib/.}")"
    printf '#ifdef __cplusplus\nextern "C"\n#endif\nint %s_call(void);\n' "$2" >"$1/include/$3"
    library_file=$1/${4:-lib/lib$2.so}
    echo "int $2_call(void) { return 0; }" |
        "$TEST_CC" -shared -fPIC -x c - -o "$library_file" "-Wl,-soname,${library_file##*/}"
}

# real_toolkit FOLDER [LIBRARY-FOLDER]: the files of the real CUDA 12.4, laid out as NVIDIA's
# installer does it, to add to and take from. It sets NVCC.
real_toolkit() {
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    origin=$TEST_TOOLS/cuda12
    mkdir -p "$1/bin" "$1/include" "$1/${2:-lib64}/stubs"
    cp "$origin/bin/nvcc" "$1/bin"
    for tool in crt cudafe++ fatbinary nvlink ptxas; do ln -s "$origin/bin/$tool" "$1/bin"; done
    # shellcheck disable=SC2016 # For nvcc.
    sed 's|^TOP .*|TOP = $(_HERE_)/..|' "$origin/bin/nvcc.profile" |
        sed 's|^LIBRARIES.*|LIBRARIES =+ "-L$(TOP)/lib64/stubs" "-L$(TOP)/lib64"|' >"$1/bin/nvcc.profile"
    ln -s "$origin/nvvm" "$1"
    ln -s "$origin"/targets/*/include/* "$1/include"
    ln -s "$origin"/targets/*/lib/lib* "$1/${2:-lib64}"
    cp "$SIMULATED_DRIVERS/current.so" "$1/${2:-lib64}/stubs/libcuda.so"
    NVCC=$1/bin/nvcc
}

# What the build's command for a source asks for: sm_90 for machine code, compute_90 for PTX.
code_of() {
    ninja -C "$BUILD" -t commands | grep -- "-c [^ ]*/$1" | grep -oE ',code=[^ ]*|-arch=[a-z]+' |
        grep -oE '(sm|lto|compute)_[0-9]+[af]?|native' | sort -u | xargs
}

# Unpacks release 0.1.0 from the project's history.
released_source() {
    needs git
    mkdir released
    git -C "$SOURCE" archive 6bdcbe710cef89b5c9ff548a7418c0f6cf21d7ee cmake probe templates >released.tar ||
        does_not_apply 'the source has no history'
    tar -xf released.tar -C released
}

# Makes the rest of the case use the CMake in a folder.
use_cmake() {
    needs_file "$1/cmake"
    ln -sf "$1/cmake" "$1/ctest" "$WORK/bin"
}

# Whether the case's CMake is older than a version.
cmake_is_before() {
    [ "$( (cmake --version | sed -n 's/^cmake version //p' && echo "$1") | sort -V | head -n 1)" != "$1" ]
}

# For a case about what CMake has had only since a version.
needs_cmake() {
    ! cmake_is_before "$1" || use_cmake "$TEST_TOOLS/cmake-newest/bin"
    ! cmake_is_before "$1" || skip "no CMake $1 is installed"
}

# What a release holds: the files that git tracks, or all of a tree that is itself an archive.
copy_release() {
    needs tar
    [ ! -e "$SOURCE/.git" ] || needs git
    mkdir -p "$1"
    if [ -e "$SOURCE/.git" ]; then
        git -c "safe.directory=$SOURCE" -C "$SOURCE" ls-files -z --cached --others --exclude-standard
    else
        (cd "$SOURCE" && find . -path './build*' -prune -o -type f -print0)
    fi | tar -C "$SOURCE" --null --ignore-failed-read -T - -cf - | tar -C "$1" -xf -
}

# rocm VERSION CHIP...: installs a simulated ROCm in $WORK/rocm-VERSION, and sets CLANG. Its Clang
# knows the chips, and its device libraries have those that are not in brackets.
rocm() {
    rocm_home=$WORK/rocm-$1
    mkdir -p "$rocm_home/llvm/bin" "$rocm_home/include/hip" "$rocm_home/lib" "$rocm_home/bitcode"
    printf '#define HIP_VERSION_MAJOR %s\n#define HIP_VERSION_MINOR %s\n' "${1%.*}" "${1#*.}" \
        >"$rocm_home/include/hip/hip_version.h"
    touch "$rocm_home/include/hip/hip_runtime_api.h" "$rocm_home/lib/libamdhip64.so"
    shift
    printf '\t%s\n' generic "$@" | tr -d '()' >"$rocm_home/chips"
    for chip; do
        case $chip in gfx*) touch "$rocm_home/bitcode/oclc_isa_version_${chip#gfx}.bc" ;; esac
    done
    CLANG=$rocm_home/llvm/bin/clang++
    cp "$SUPPORT/simulated_clang.sh" "$CLANG"
}

# Makes the real HIP compiler the one that is found, with a CMake that can use Debian's layout.
needs_hip_compiler() {
    needs clang++-19 ninja
    needs_file /usr/include/hip/hip_runtime.h
    needs_file "$TEST_TOOLS/device-libs/lib/amdgcn/bitcode"
    needs_cmake 3.28
    export HIPCXX=clang++-19 CMAKE_PREFIX_PATH="/$DEFAULT_LIBRARY_FOLDER/cmake" CMAKE_GENERATOR=Ninja
    export HIPFLAGS="--rocm-path=/usr --rocm-device-lib-path=$TEST_TOOLS/device-libs/lib/amdgcn/bitcode"
}
