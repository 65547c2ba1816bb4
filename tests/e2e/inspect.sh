# shellcheck shell=sh
# gpuprobe inspect, on files whose tables the tests write themselves.
# shellcheck source=tests/support/built_files.sh
. "$SUPPORT/built_files.sh"

# The lines "PATH: verdict" of the last command, joined by commas.
verdicts_are() {
    same "$(grep -E '^[^ ].*: (runs|partly|fails|not judged)$' "$WORK/out" | paste -sd ,)" "$1"
}

test_verdicts_for_this_machine() {
    cuda_library whole.so 'sm_80 sm_90a' 'sm_80 sm_90a'
    cuda_library mixed.so 'sm_80 sm_90' sm_75 sm_75
    succeeds gpuprobe inspect whole.so
    printed 'whole.so: not judged
  code:   CUDA 80-real;90a-real'
    machine 'host RTX4090 H100'
    succeeds gpuprobe inspect --strict whole.so
    verdicts_are 'whole.so: runs'
    succeeds gpuprobe inspect mixed.so
    said 'mixed.so: partly' '2 of its 3 parts have code for 75-real, which does not run on NVIDIA'
    exits 1 gpuprobe --strict inspect mixed.so
    machine 'host H100 T4'
    exits 1 gpuprobe inspect --json -- whole.so
    read_json
    json_is files.count 1
    json_is files.0.backend cuda
    json_is files.0.architectures.1 90a-real
    json_is files.0.verdict fails
    json_is files.0.reason 'its code is for 80-real;90a-real, which does not run on Tesla T4 (compute capability 7.5)'
    said '"fix": "add 75-real to the architectures' '"min_driver": null'
    machine 'hardware H100'
    succeeds gpuprobe inspect whole.so
    said 'whole.so: not judged' 'no GPU is usable with CUDA: no-driver'
}

test_the_driver_counts() {
    for row in 6.5:10.2 7.8:11.8 8.5:12.5 8.6:12.7 8.8:12.9 9.1:13.1; do
        cuda_library ptx.so "compute_70@${row%:*}"
        succeeds gpuprobe inspect ptx.so
        said "driver: for CUDA ${row#*:} or later"
    done
    cuda_library from_13.so sm_90@1.8
    cuda_library machine_code.so 'sm_90 compute_90@8.8'
    cuda_library ptx.so 'sm_80 compute_80@8.8'
    cuda_library zstd.so sm_90+zstd
    machine 'host H100 cuda=12020'
    exits 1 gpuprobe inspect ./*.so
    verdicts_are './from_13.so: fails,./machine_code.so: runs,./ptx.so: fails,./zstd.so: fails'
    said "install NVIDIA's driver 580 or later" 'install a driver for CUDA 12.9 or later, or add 90-real' \
        'only with a driver for CUDA 12.4, and its driver is for CUDA 12.2'
    machine 'host H100 cuda=13000'
    succeeds gpuprobe inspect --strict ./*.so
}

test_lists_and_saved_reports() {
    cuda_library cuda.so 'sm_80 sm_90'
    machine 'host T4'
    gpuprobe --json >t4.json
    machine 'host H100'
    succeeds gpuprobe inspect --build-for '8.6;Hopper' cuda.so
    exits 1 gpuprobe inspect --build-for '80;100;120' cuda.so
    said 'compute capability 10.0' 'compute capability 12.0'
    exits 1 env GPUPROBE_BUILD_FOR=t4.json gpuprobe inspect cuda.so
    said 'Tesla T4 in t4.json'
    same "$(driver_calls load)" 0
    exits 1 gpuprobe inspect --build-for 'native;75' cuda.so
    exits 2 gpuprobe inspect --build-for portable cuda.so
    said 'depend on a toolkit'
    machine
    gpuprobe --json >none.json
    exits 2 gpuprobe inspect --build-for none.json cuda.so
    said 'no usable GPU in none.json'
}

test_two_back_ends() {
    cuda_library cuda.so sm_90
    { section .hip_fatbin && hip_part gfx90a:xnack+ gfx1030; } | assemble hip.so
    { section .hip_fatbin && hip_part gfx942 && section .nv_fatbin && cuda_part sm_90; } | assemble both.so
    succeeds gpuprobe inspect --build-for '90;gfx942' both.so
    verdicts_are 'both.so: runs,both.so: runs'
    succeeds gpuprobe inspect --build-for gfx90a hip.so
    exits 1 gpuprobe inspect --build-for gfx90a:xnack- hip.so
    exits 1 gpuprobe inspect --build-for gfx10-3-generic hip.so
    said '(gfx1036)' HSA_OVERRIDE_GFX_VERSION=10.3.0
    machine 'host H100'
    succeeds gpuprobe inspect cuda.so hip.so
    verdicts_are 'cuda.so: runs,hip.so: not judged'
    exits 1 gpuprobe inspect hip.so
    said 'its code is for HIP, and NVIDIA H100' 'use a build for CUDA'
}

test_an_override_on_this_machine() {
    machine 'amd gfx1032' rocr
    { section .hip_fatbin && hip_part gfx1030; } | assemble sibling.so
    { section .hip_fatbin && hip_part gfx1032; } | assemble own.so
    exits 1 gpuprobe inspect sibling.so
    export HSA_OVERRIDE_GFX_VERSION=10.3.0
    said HSA_OVERRIDE_GFX_VERSION=10.3.0
    succeeds gpuprobe inspect sibling.so
    exits 1 gpuprobe inspect own.so
    said 'unset HSA_OVERRIDE_GFX_VERSION'
}

# The code that counts, beside code that is not linked and a container among other constants.
sections_of_every_kind() {
    section .rodata && cuda_part sm_50
    section .nv_fatbin && cuda_part sm_90 && echo '.zero 4096' && cuda_part sm_80
    section __nv_relfatbin && cuda_part sm_60
}

test_archives_give_what_their_files_give() {
    needs bsdtar zstd xz bzip2 dpkg-deb
    sections_of_every_kind | assemble tree/lib/a.so
    sections_of_every_kind | assemble an_object_with_a_long_name.o -c
    ar rc tree/lib/b.a an_object_with_a_long_name.o
    echo text >tree/lib/c.txt
    wanted='80-real;90-real
60-real;80-real;90-real'
    same "$(code_in tree)" "$wanted"
    for name in demo.zip demo.tar demo.tar.gz demo.tar.bz2 demo.tar.xz pkg-demo.tar.zst; do
        bsdtar -C tree -caf $name ./lib
    done
    bsdtar --format zip --options compression=store -cf demo.conda pkg-demo.tar.zst
    pzstd -q demo.tar
    bsdtar -czf nested.tgz demo.zip
    mkdir tree/DEBIAN
    printf 'Package: demo\nVersion: 1\nArchitecture: all\nMaintainer: a\nDescription: b\n' >tree/DEBIAN/control
    succeeds dpkg-deb -Zxz --build tree demo.deb
    for path in demo.zip demo.tar* demo.conda/pkg-demo.tar.zst nested.tgz/demo.zip demo.deb/data.tar.xz; do
        succeeds gpuprobe inspect --build-for 90 "${path%/*}"
        verdicts_are "$path/lib/a.so: partly,$path/lib/b.a: partly"
        same "$(code_in "${path%/*}")" "$wanted" "$path"
    done
    gzip tree/lib/a.so
    same "$(code_in tree/lib/a.so.gz)" '80-real;90-real'
}

test_a_member_larger_than_what_is_kept_of_it() {
    { sections_of_every_kind && section .filler && echo '.fill 40000000, 1, 7'; } | assemble large.so
    gzip -1 large.so
    same "$(code_in large.so.gz)" '80-real;90-real'
    # With lld, this long name comes between the names of the sections and their table.
    needs ld.lld-19
    {
        section .nv_fatbin && cuda_part sm_90
        head -c 20000000 /dev/zero | tr '\0' x && echo ': .zero 8'
    } | assemble long.o -c
    ld.lld-19 -shared long.o -o long.so
    gzip -1 long.so
    same "$(code_in long.so.gz)" 90-real
}

test_other_shapes_of_elf() {
    needs clang
    { section .nv_fatbin && cuda_part sm_53; } >code.s
    succeeds clang --target=armv7-linux-gnueabihf -c code.s -o arm32.o
    same "$(code_in arm32.o)" 53-real
    { seq 66000 | sed 's/.*/.section .s&, "a"; .byte 1/' && cat code.s; } | assemble many.o -c
    same "$(code_in many.o)" 53-real
    assemble bare.so <code.s
    objcopy --only-keep-debug bare.so debug
    exits 1 gpuprobe inspect debug
    dd if=/dev/zero of=bare.so bs=1 seek=40 count=8 conv=notrunc 2>/dev/null # No table of sections.
    same "$(code_in bare.so)" 53-real
}

test_windows_files() {
    needs x86_64-w64-mingw32-gcc bsdtar
    mkdir files
    {
        echo '.section .nv_fatb, "dr"' && cuda_part sm_86
        echo '.section __nv_relfatbin, "dr"' && cuda_part sm_60
    } >code.s
    x86_64-w64-mingw32-gcc -c code.s -o files/a.obj
    x86_64-w64-mingw32-gcc -c -Wa,-mbig-obj code.s -o files/big.obj
    x86_64-w64-mingw32-ar rc files/c.lib files/a.obj
    x86_64-w64-mingw32-gcc -shared -s code.s -o files/d.dll
    bsdtar -caf files.zip files
    for path in files files.zip; do
        same "$(code_in $path | xargs)" '60-real;86-real 60-real;86-real 60-real;86-real 86-real'
    done
    head -c 2000 files/d.dll >short.dll
    exits 2 gpuprobe inspect short.dll
}

test_each_version_of_a_compressed_bundle() {
    needs pigz zstd
    hip_part gfx942 | bare bundle
    pigz -zc bundle >packed-0
    zstd -qc bundle >packed-1
    for method in 0 1; do
        for sizes in '1; .long 0' '2; .long 4f - 3b, 0' '3; .quad 4f - 3b, 0'; do
            {
                section .hip_fatbin
                echo "3: .ascii \"CCOB\"; .short ${sizes%%;*}, $method; ${sizes#*;}; .quad 0"
                echo ".incbin \"packed-$method\"; 4: .balign 4096"
                hip_part gfx90a
            } | assemble demo.so
            gzip -kf demo.so
            same "$(code_in demo.so) $(code_in demo.so.gz)" 'gfx90a;gfx942 gfx90a;gfx942' "$method $sizes"
        done
    done
}

test_a_folder() {
    cuda_library tree/a.so sm_90
    cuda_library tree/b.so sm_90 sm_80
    cuda_library tree/deep/c.so sm_80
    cuda_library outside/d.so sm_90
    ln tree/a.so tree/hard.so
    ln -s a.so tree/link.so
    ln -s ../outside/d.so tree/d.so
    ln -s . tree/loop
    ln -s nowhere tree/dangling
    mkfifo tree/fifo
    exits 1 gpuprobe inspect --build-for 90 tree tree/b.so
    verdicts_are 'tree/a.so: runs,tree/b.so: partly,tree/d.so: runs,tree/deep/c.so: fails'
    same "$(sed -n '/^Summary/,$p' out | xargs)" \
        'Summary of the GPU code in 4 files: fail: 1 tree/deep/c.so run partly: 1 tree/b.so run: 2'
    same "$(cat err)" ''
    exits 2 gpuprobe inspect tree/fifo
    needs script
    succeeds script -qec 'gpuprobe inspect tree' /dev/null
    said 'gpuprobe: reading file 1'
}

test_a_kernel_folder_is_one_file() {
    for chip in gfx90a gfx1030; do hip_part $chip | bare rocblas/library/TensileLibrary_$chip.co; done
    tar -cf rocblas.tar rocblas
    for path in rocblas/library rocblas.tar/rocblas/library; do
        succeeds gpuprobe inspect --build-for 'gfx90a;gfx1030' "${path%%/*}"
        verdicts_are "$path: runs"
    done
    exits 1 gpuprobe inspect --build-for gfx1031 rocblas
    said HSA_OVERRIDE_GFX_VERSION=10.3.0
    exits 1 gpuprobe inspect --build-for gfx90a rocblas/library/TensileLibrary_gfx1030.co
}

test_what_cannot_be_read_is_named() {
    needs bsdtar
    cuda_library tree/sound.so sm_90
    head -c -100 tree/sound.so >tree/short.so
    { section .nv_fatbin && cuda_part sm_90 && echo '.quad 1'; } | assemble tree/garbage.so
    { section .nv_fatbin && cuda_part sm_90 | sed '1s/quad 72/quad 720/'; } | assemble tree/overlong.so
    { section .hip_fatbin && hip_part gfxnew; } | assemble tree/chip.so
    { section .llvm.offloading && echo '.quad 1'; } | assemble tree/openmp.so
    { section __nv_relfatbin && cuda_part lto_90; } | assemble tree/lto.o -c
    printf 'BC\300\336' >tree/bitcode.o
    ar rcT tree/thin.a tree/lto.o
    tar -czf tree.tgz tree
    for path in tree tree.tgz/tree; do
        exits 2 gpuprobe inspect --build-for 90 "${path%/*}"
        verdicts_are "$path/sound.so: runs"
        for name in short.so garbage.so overlong.so chip.so openmp.so lto.o bitcode.o thin.a; do
            holds err "cannot read $path/$name: "
        done
    done
    head -c 300 tree.tgz >short.tgz
    for name in tar.xz tar.zst tar.bz2 zip; do
        bsdtar -caf whole.$name tree/sound.so
        head -c 200 whole.$name >short.$name
    done
    for path in short.* missing; do
        exits 2 gpuprobe inspect "$path"
        said "cannot read $path"
        did_not_say 'no GPU code'
    done
    : | gzip >empty.gz
    exits 1 gpuprobe inspect empty.gz "$0" "$PREFIX/bin/gpuprobe"
    said 'no GPU code'
    exits 2 gpuprobe inspect
}

test_a_folder_that_is_closed() {
    needs_unprivileged
    cp "$PREFIX"/bin/gpuprobe* bin # Another user may not reach the build.
    cuda_library tree/closed/a.so sm_90
    cuda_library tree/b.so sm_90
    chmod 0 tree/closed tree/b.so
    exits 2 unprivileged bin/gpuprobe inspect tree
    said 'tree/closed: Permission denied' 'tree/b.so: Permission denied'
}

test_limits() {
    needs zstd
    cuda_library nested sm_90
    cp nested sound.so
    for _ in 1 2 3 4 5 6 7 8; do gzip nested && mv nested.gz nested; done
    same "$(code_in nested)" 90-real
    gzip nested
    exits 2 gpuprobe inspect nested.gz
    said 'nested in more than 8'
    # A library that goes on with 256 GiB of zeros, and has no table that would end it.
    head -c 67108864 /dev/zero | zstd -q >zeros
    for _ in 1 2 3 4 5 6 7 8 9 10 11 12; do cat zeros zeros >twice && mv twice zeros; done
    { head -c 40 sound.so | zstd -q && cat zeros; } | zstd -q >bomb.zst
    exits 2 gpuprobe inspect bomb.zst sound.so
    said 'bomb.zst: it unpacks to more than 10' 'sound.so: not judged'
    truncate -s 100G sparse
    tar -cSf sparse.tar sparse
    exits 2 gpuprobe inspect sparse.tar
    said 'sparse.tar: it unpacks to more than'
}

test_names_stay_text() {
    needs bsdtar
    name=$(printf 'a\033[2J\n"b\\\377.so')
    cuda_library "tree/$name" sm_90
    head -c 100 "tree/$name" >"tree/$name.short"
    tar -cf tree.tar tree
    exits 2 gpuprobe inspect tree.tar
    same "$(wc -l <said) $(tr -d '\n[:print:]\200-\377' <said)" '3 '
    exits 2 gpuprobe inspect --json tree.tar
    read_json
    holds out 'tree.tar/tree/a\u001b[2J\u000a\"b\\�.so"'
    cuda_library größe.so sm_90
    LC_ALL=C.UTF-8 bsdtar -caf names.zip größe.so
    succeeds gpuprobe inspect names.zip
    verdicts_are 'names.zip/größe.so: not judged'
}

test_the_two_programs_move_together() {
    cuda_library demo.so sm_90
    machine 'host H100'
    mkdir moved
    cp "$PREFIX/bin/gpuprobe" moved
    exits 2 moved/gpuprobe inspect demo.so
    said 'needs the program gpuprobe-inspect'
    cp "$PREFIX/bin/gpuprobe-inspect" moved
    ln -s moved/gpuprobe link
    succeeds env PATH=/nonexistent ./link inspect demo.so
    verdicts_are 'demo.so: runs'
}
