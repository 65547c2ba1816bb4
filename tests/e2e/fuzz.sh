# shellcheck shell=sh
# Every parser under libFuzzer, AddressSanitizer and UBSan, in short rounds that are the same each
# time. FUZZ_SECONDS=60 makes each round that long and random; FUZZ_ONLY=archs picks targets.

fuzz_compile() {
    # With trace-cmp, addresses become input and no two runs are the same.
    [ -n "${FUZZ_SECONDS:-}" ] || set -- -fno-sanitize-coverage=trace-cmp "$@"
    clang -g1 -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Wall -Wextra \
        -I"$SOURCE/probe" -I"$SOURCE/probe/include" -I"$OWN_BUILD/CMakeFiles/GpuProbe/embedded" "$@"
}

# fuzz TARGET RUNS [FOLDER-OF-MORE-SEEDS]
fuzz() {
    fuzzed=$((fuzzed + 1))
    case " ${FUZZ_ONLY:-$1} " in *" $1 "*) ;; *) return 0 ;; esac
    mkdir -p "$WORK/$1/corpus"
    cd "$WORK/$1" || exit
    if [ "$1" = built_file ]; then
        needs_file /usr/include/archive.h
        succeeds fuzz_compile "$SOURCE/tests/fuzz/$1_fuzz.c" "$SOURCE/probe/inspect_stages.c" "$WORK/stages.o" \
            -DGP_HAVE_LIBARCHIVE -DGP_HAVE_ZSTD -DGP_HAVE_ZLIB -larchive -lzstd -lz -ldl -o fuzzer
    else
        succeeds fuzz_compile "$SOURCE/tests/fuzz/$1_fuzz.c" "$WORK/stages.o" -ldl -o fuzzer
    fi
    length="-seed=1 -runs=$2"
    [ -z "${FUZZ_SECONDS:-}" ] || length=-max_total_time=$FUZZ_SECONDS
    # shellcheck disable=SC2086 # The length is a list of words.
    succeeds ./fuzzer $length -max_len=4000 -reload=0 corpus "$SOURCE/tests/fuzz/seeds/$1" ${3:+"$3"}
    echo "$1: $(grep DONE "$WORK/err")"
}

test_parsers() {
    needs clang
    echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' >empty.c
    fuzz_compile empty.c -o empty || skip "clang has no libFuzzer"
    succeeds fuzz_compile -c "$SOURCE/tests/fuzz/stages_with_seams.c" -o stages.o
    fuzzed=0
    fuzz archs 10000
    fuzz component 30000
    fuzz saved_report 10000 "$SOURCE/tests/data"
    fuzz system_files 800
    fuzz amd_machine 1000
    fuzz capture 3000 "$SOURCE/tests/captures"
    fuzz journal 10000
    fuzz library_file 10000
    fuzz smi_rows 4000
    fuzz driver_answer 800
    fuzz template 15000
    fuzz compiler_output 5000
    fuzz built_file 5000
    set -- "$SOURCE"/tests/fuzz/*_fuzz.c
    same "$fuzzed" $# 'targets that are run'
}
