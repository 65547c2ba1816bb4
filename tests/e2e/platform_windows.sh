# shellcheck shell=sh
# Windows: built with mingw-w64 and run under Wine.
# shellcheck source=tests/toolchains/platform.sh
. "$SOURCE/tests/toolchains/platform.sh"
# shellcheck source=tests/support/built_files.sh
. "$SUPPORT/built_files.sh"

# The cases share one Wine prefix, which is slow to make. Each has it to itself until it ends.
on_windows() {
    needs wine wineserver
    platform windows x86_64-w64-mingw32-gcc
    export WINEPREFIX="$PLATFORMS/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
    unset DISPLAY WAYLAND_DISPLAY GPUPROBE_SYSROOT
    SYSTEM32=$WINEPREFIX/drive_c/windows/system32
    # A randomly placed heap can cover a page that Wine needs. Containers may forbid setarch.
    if [ ! -e "$WORK/bin/wine" ] && setarch -R true 2>/dev/null; then
        printf '#!/bin/sh\nexec setarch -R "%s" "$@"\n' "$(command -v wine)" >"$WORK/bin/wine"
        chmod +x "$WORK/bin/wine"
        hash -r
    fi
    exec 8>"$PLATFORMS/wine.lock"
    flock 8
    rm -f "$SYSTEM32"/nvcuda.dll*
    # Wine's own processes start here, where they inherit neither the lock nor a pipe.
    wine cmd /c exit >/dev/null 2>&1 </dev/null 8>&- || fail 'Wine does not start'
}

windows() { wine "$@" 8>&-; }
gpuprobe_exe() { windows "$TARGET_PREFIX/bin/gpuprobe.exe" "$@"; }

# nvcuda_in FOLDER GPU... [OPTION...]
nvcuda_in() {
    (
        export GPUPROBE_SYSROOT="$1"
        shift
        amend "libcuda $* folder=. file=nvcuda.dll"
    )
}

nvcuda() { nvcuda_in "$SYSTEM32" "$@"; }

# Windows' process ids are not Linux's, so a child is known by its command and its prefix.
no_child_is_left() {
    askers=$(grep -als 'ask-driver-[0-9]' /proc/[0-9]*/cmdline | cut -d/ -f3)
    for process in $askers; do
        grep -qszxF "WINEPREFIX=$WINEPREFIX" "/proc/$process/environ" || continue
        has_ended "$process" || fail "the driver's process $process was left behind"
    done
}

test_usable() {
    on_windows
    nvcuda RTX4090 H100
    reports usable gpuprobe_exe --free-memory
    json_is driver.path C:/windows/system32/nvcuda.dll
    json_is fix null
    json_is devices.count 2
    json_is devices.0.compute_capability 8.9
    json_is devices.1.total_memory_bytes 85029027840
    json_is devices.1.free_memory_bytes 63771770880
    lacks "$WORK/out" "$(printf '\r')"
    succeeds gpuprobe_exe get max_cc
    printed 90
    exits 1 gpuprobe_exe check --min-cc 10.0
    exits 2 gpuprobe_exe --timeout soon
}

test_an_adapter_without_its_driver() {
    on_windows
    key='HKLM\System\CurrentControlSet\Enum\PCI\VEN_10DE&DEV_2684'
    succeeds windows reg add "$key\\1" /f /v ClassGUID /d '{4d36e97e-e325-11ce-bfc1-08002be10318}'
    succeeds windows reg add "$key\\1" /f /v HardwareID /t REG_MULTI_SZ \
        /d 'PCI\VEN_10DE&DEV_2684\0PCI\VEN_10DE&DEV_2684&CC_030000'
    gpuprobe_exe get status device0_cc >statuses
    gpuprobe_exe capture >machine.capture
    nvcuda RTX4090
    gpuprobe_exe get status device_count >>statuses
    CUDA_VISIBLE_DEVICES=-1 gpuprobe_exe get status >>statuses
    succeeds windows reg delete "$key" /f # The other cases share the registry.
    same "$(xargs <statuses)" 'no-driver 89 usable 1 hidden'
    succeeds gpuprobe --replay machine.capture
    said no-driver 'fix: install the NVIDIA driver'
}

test_driver_errors() {
    on_windows
    reports no-gpu gpuprobe_exe
    json_is driver.path null
    nvcuda error=100
    reports no-gpu gpuprobe_exe
    json_is driver.error_code 100
    nvcuda H100 error=803
    reports driver-mismatch gpuprobe_exe
    said 'restart Windows'
    nvcuda H100 error=999
    reports driver-error gpuprobe_exe
    said 'Device Manager'
    head -c 8000 "$SIMULATED_DRIVERS/current.so" >"$SYSTEM32/nvcuda.dll"
    reports no-driver gpuprobe_exe
    said 'nvcuda.dll is truncated'
    echo 'not a library' >"$SYSTEM32/nvcuda.dll"
    reports no-driver gpuprobe_exe
    said 'nvcuda.dll is not a whole library'
}

test_driver_misbehaves() {
    on_windows
    nvcuda H100 fault=cuInit:hang
    reports timeout gpuprobe_exe --timeout 2
    did_not_say dmesg
    no_child_is_left
    nvcuda H100 fault=cuInit:crash
    reports crashed gpuprobe_exe
    said 'exception 0xc0000005 (access violation), during cuInit'
    nvcuda H100 fault=cuInit:exit
    reports crashed gpuprobe_exe
    said 'exit(0)'
    nvcuda H100 fault=cuInit:noise fault=load:noise fault=unload:hang
    reports usable gpuprobe_exe
    did_not_say shim
    nvcuda H100 fault=cuInit:daemon
    reports usable gpuprobe_exe
    holds "$SYSTEM32/nvcuda.dll.log" daemon
    no_child_is_left
}

test_planted_driver_is_ignored() {
    on_windows
    for folder in "$WORK" "$WORK/on-path" "$TARGET_PREFIX/bin"; do
        nvcuda_in "$folder" H100
    done
    export WINEPATH="Z:$WORK/on-path"
    reports no-gpu gpuprobe_exe
    nvcuda T4
    reports usable gpuprobe_exe
    json_is devices.0.name 'Tesla T4'
    same "$(cat nvcuda.dll.log on-path/nvcuda.dll.log "$TARGET_PREFIX/bin/nvcuda.dll.log")" '' 'calls'
    reports usable gpuprobe_exe --driver nvcuda.dll
    json_is driver.path "Z:$WORK/nvcuda.dll"
    json_is devices.0.compute_capability 9.0
}

test_hidden_needs_nvidia_smi() {
    on_windows
    nvcuda H100
    export CUDA_VISIBLE_DEVICES=-1
    reports no-gpu gpuprobe_exe
    echo 'int main(void) { puts("00000000:10:00.0, 0x233010DE, [N/A], An H100"); }' >smi.c
    succeeds "$TARGET_CC" -include stdio.h smi.c -o nvidia-smi.exe
    reports no-gpu gpuprobe_exe # Not from the current directory.
    export WINEPATH="Z:$WORK"
    reports hidden gpuprobe_exe
    json_is devices.0.name 'An H100'
}

test_settings_in_any_script() {
    on_windows
    root='корень 根 🙂'
    nvcuda_in "$WORK/$root/Windows/System32" A10G
    reports usable gpuprobe_exe --sysroot "$root"
    json_is driver.path "Z:$WORK/$root/Windows/System32/nvcuda.dll"
    export GPUPROBE_DRIVER="$root\\Windows\\System32\\nvcuda.dll"
    reports usable gpuprobe_exe
    json_is devices.0.name 'NVIDIA A10G'
}

test_run() {
    on_windows
    mkdir 'my tools'
    succeeds "$TARGET_CC" -municode -o 'my tools/echo.exe' "$SOURCE/tests/programs/platform_echo.c"
    exits 77 gpuprobe_exe run -- 'my tools/echo.exe' 0
    nvcuda T4 H100
    # shellcheck disable=SC1003 # The words end in backslashes.
    exits 42 gpuprobe_exe run -- 'my tools/echo' 42 '' 'a b' 'say "hi"' 'C:\a b\' 'x\\"y' 'a\\b' '*' '根🙂'
    printed '[][a b][say "hi"][C:\a b\][x\\"y][a\\b][*][根🙂][unset]'
    cp 'my tools/echo.exe' here.exe
    exits 127 gpuprobe_exe run -- here 0
    echo 'exit 0' >script.bat
    exits 126 gpuprobe_exe run -- ./script.bat
    exits 5 gpuprobe_exe run -- cmd /c exit 5
    export WINEPATH="Z:$WORK/my tools"
    succeeds gpuprobe_exe run --min-cc 8.0 -- ECHO.EXE 0
    printed '[1]'
}

test_inspect() {
    on_windows
    nvcuda H100
    mkdir -p tree/empty
    cuda_library tree/größe.so sm_80
    exits 1 gpuprobe_exe inspect tree
    said 'tree/größe.so: fails' 'NVIDIA H100'
    exits 2 gpuprobe_exe inspect missing
}

test_generate() {
    on_windows
    mkdir -p 'CUDA 根/bin'
    succeeds "$TARGET_CC" -municode -o 'CUDA 根/bin/nvcc.exe' "$SOURCE/tests/programs/platform_nvcc.c"
    export CUDA_PATH="Z:$WORK/CUDA 根"
    out=вывод/$(printf '%0130d/%0130d' 1 2) # Longer than MAX_PATH.
    nvcuda H100
    succeeds gpuprobe_exe generate --name demo --output-dir "$out" --component cuda
    holds "$out/demo_gpu.h" '#define DEMO_HAVE_CUDA 1'
    holds "$out/demo-with-cuda.pc" 90-real
    lacks "$out/demo_gpu.h" "$(printf '\r')"
    ln "$out/demo_gpu.h" first.h
    succeeds gpuprobe_exe generate --name demo --output-dir "$out" --component cuda
    same "$(stat -c %h first.h)" 2 'links to a header that was not replaced'
    nvcuda error=100
    succeeds gpuprobe_exe generate --name demo --output-dir "$out" --component cuda --prefix 'C:\my\app'
    holds "$out/demo_gpu.h" '#define DEMO_HAVE_CUDA 0'
    holds first.h '#define DEMO_HAVE_CUDA 1' # Replaced, not written over.
    holds "$out/demo-gpu.pc" 'prefix=C:/my/app'
    same "$(cd "$out" && find . -type f | sort | xargs)" './demo-gpu.pc ./demo_gpu.h'
    exits 2 gpuprobe_exe generate --name demo --output-dir first.h/below
    said 'a file has that name'
}

test_library() {
    on_windows
    project <<END
add_executable(shared "$SOURCE/tests/programs/platform_library.c")
add_executable(static "$SOURCE/tests/programs/platform_library.c")
target_link_libraries(shared GpuProbe::gpuprobe)
target_link_libraries(static GpuProbe::static)
END
    configure "-DCMAKE_TOOLCHAIN_FILE=$TOOLCHAINS/windows.cmake" "-DCMAKE_PREFIX_PATH=$TARGET_PREFIX"
    build
    cp "$BUILD/shared.exe" "$TARGET_PREFIX/bin"
    nvcuda_in "$BUILD" T4
    nvcuda H100
    succeeds windows "$BUILD/static.exe"
    said 'usable=1 runs_87=0 runs_90=1 status=usable'
    succeeds windows "$BUILD/static.exe" in-child
    said 'usable=0' 'status=not-probed' 'gpuprobe.exe was not found'
    nvcuda H100 fault=cuInit:crash
    succeeds windows "$TARGET_PREFIX/bin/shared.exe" in-child
    said 'usable=0' 'status=crashed'
}

# Any user may create C:\usr.
test_unix_folders_are_not_searched() {
    on_windows
    cd "$WINEPREFIX/drive_c" || exit
    mkdir -p usr/local/cuda/bin
    succeeds "$TARGET_CC" -municode -o usr/local/cuda/bin/nvcc.exe "$SOURCE/tests/programs/platform_nvcc.c"
    exits 1 gpuprobe_exe archs --build-for portable
    said 'no CUDA compiler was found'
    succeeds gpuprobe_exe archs --build-for portable --sysroot C:/
}

test_module_probes_through_wine() {
    on_windows
    nvcuda RTX4090
    project <<END
enable_testing()
gpuprobe_detect(REQUIRED)
add_executable(echo "$SOURCE/tests/programs/platform_echo.c")
target_link_options(echo PRIVATE -municode)
gpuprobe_add_test(NAME fits COMMAND echo 0 GPU MIN_CC 8.9)
END
    configure "-DCMAKE_TOOLCHAIN_FILE=$TOOLCHAINS/windows.cmake" "-DCMAKE_PREFIX_PATH=$TARGET_PREFIX" \
        -DCMAKE_CROSSCOMPILING_EMULATOR=wine 8>&-
    variable_is GPUPROBE_MAX_CC 89
    build
    cd "$BUILD" || exit
    succeeds ctest -V 8>&-
    said '[GPU][0]'
}
