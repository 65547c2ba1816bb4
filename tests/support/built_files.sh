# shellcheck shell=sh
# Files with GPU code, for gpuprobe inspect. Their tables are assembled here, so they need no toolkit.
# The code in them is filler, which counts as a kernel.

# cuda_part ENTRY...: assembly for the container of one source file. An entry is sm_90, sm_90a or
# sm_100f for machine code, compute_80@8.4 for PTX of that version, or lto_90. A machine code entry
# may end in @1.8 for that version of its format, and in +zstd.
cuda_part() {
    echo ".balign 8; .long 0xba55ed50; .short 1, 16; .quad $((72 * $#))"
    for entry; do
        flags=0 version=1.7
        case $entry in sm_*) kind=2 ;; compute_*) kind=1 ;; *) kind=8 ;; esac
        case $entry in *+zstd) flags=0x8000 entry=${entry%+zstd} ;; esac
        case $entry in *@*) version=${entry#*@} entry=${entry%@*} ;; esac
        case $entry in *a) flags=$((flags | 0x100000)) ;; *f) flags=$((flags | 0x200000)) ;; esac
        echo ".short $kind, 0x101; .long 64; .quad 8; .long 8, 0; .short ${version#*.}, ${version%.*}"
        echo ".long $(echo "$entry" | tr -cd 0-9), 0, 0; .quad $flags, 0, 0; .ascii \"a kernel\""
    done
}

# hip_part CHIP...: assembly for the bundle of one source file.
hip_part() {
    echo ".balign 8; 1: .ascii \"__CLANG_OFFLOAD_BUNDLE__\"; .quad $#"
    for chip; do
        echo ".quad 2f - 1b, 8, $((25 + ${#chip})); .ascii \"hipv4-amdgcn-amd-amdhsa--$chip\""
    done
    echo '2: .ascii "a kernel"'
}

section() { echo ".section $1, \"a\""; }

# assemble FILE [FLAG...]: a shared library, or with -c an object, from standard input.
assemble() {
    mkdir -p "$(dirname "$1")"
    "$TEST_CC" -shared -nostdlib -x assembler - -o "$@"
}

# cuda_library FILE ENTRIES...: a shared library with one part for each list of entries.
cuda_library() {
    library_path=$1
    shift
    {
        section .nv_fatbin
        # shellcheck disable=SC2086 # A list of words.
        for entries; do cuda_part $entries; done
    } | assemble "$library_path"
}

# bare FILE: the bytes of the assembly on standard input, as a file of their own.
bare() {
    { section .bare && cat; } | assemble "$1" -c
    objcopy -O binary "$1"
}

# The code that inspect finds in a path, in CMake's spelling, with a line for each file.
code_in() {
    gpuprobe inspect --build-for none "$1" | sed -n 's/^  code: *[A-Z]* //p'
}

# built_for SOURCE LIST: the object that the build has made of a source holds exactly that code.
built_for() {
    same "$(code_in "$(find "$BUILD" -path "*/$1.o")")" "$2" "$1"
}
