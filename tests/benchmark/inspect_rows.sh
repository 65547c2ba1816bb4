# shellcheck shell=sh
# The rows of gpuprobe inspect. They read the libraries of the installed toolkit.
# shellcheck source=tests/support/built_files.sh
. "$SUPPORT/built_files.sh"

toolkit_libraries() { (cd "$(real_nvcc_folder "$NVCC")/../lib64" && pwd -P); }

# inspect_row WORK PEER RUNS PATH PEER-COMMAND...: a row, whose first column has the peak memory.
inspect_row() {
    task=$1 peer_name=$2 runs=$3 path=$4
    shift 4
    ./compare 1 - gpuprobe inspect --build-for 90 "$path" -- "$@" >result # It fills the page cache.
    read -r _ kibibytes _ <result
    row "$task, in $((kibibytes / 1024)) MiB" "$peer_name" '0 0' "$runs" - \
        gpuprobe inspect --build-for 90 "$path" -- "$@"
}

row_inspect_library() {
    needs_file "$TEST_TOOLS/cuobjdump/bin/cuobjdump"
    blas=$(toolkit_libraries)/libcublasLt.so
    inspect_row 'inspect libcublasLt.so' 'cuobjdump -lelf -lptx' "$SLOW_RUNS" "$blas" \
        "$TEST_TOOLS/cuobjdump/bin/cuobjdump" -lelf -lptx "$blas"
}

row_inspect_wheel() {
    needs bsdtar
    (cd "$(toolkit_libraries)" &&
        bsdtar -L --format zip --options compression-level=1 -cf "$WORK/demo.whl" \
            libcublas.so libcublasLt.so libcufft.so libcurand.so libcusolver.so libcusparse.so libnvrtc.so)
    inspect_row "inspect a wheel of $(($(wc -c <demo.whl) / 1000000)) MB" 'bsdtar -xO' "$SLOW_RUNS" demo.whl \
        bsdtar -xOf demo.whl
    rm demo.whl
}

# files_in FOLDER COUNT: so many files in folders of 1,000. One in a hundred is a library with GPU code.
files_in() {
    cuda_library library.so sm_90
    mkdir -p thousand
    yes | head -c $((990 * 8192)) | split -b 8192 - thousand/text
    for copy in $(seq 10); do cp library.so "thousand/$copy.so"; done
    mkdir "$1"
    for copy in $(seq $(($2 / 1000))); do cp -R thousand "$1/$copy"; done
}

row_inspect_scale() {
    files_in large 50000
    files_in small 5000
    inspect_row 'inspect a folder of 50,000 files' 'find and head, for 4 KiB of each' 11 large \
        find large -type f -exec head -qc 4096 {} +
    inspect_row 'the same' '5,000 files' 11 large gpuprobe inspect --build-for 90 small
    rm -r large small
    for count in 10000 100000; do
        { section .nv_fatbin && echo ".rept $count" && cuda_part sm_80 sm_90 && echo .endr; } | assemble $count.so
        gzip -k $count.so
    done
    inspect_row 'inspect a library of 100,000 parts' '10,000 parts' 11 100000.so \
        gpuprobe inspect --build-for 90 10000.so
    inspect_row 'the same, compressed' '10,000 parts' 11 100000.so.gz gpuprobe inspect --build-for 90 10000.so.gz
}
