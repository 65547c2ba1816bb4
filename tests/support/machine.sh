# shellcheck shell=sh
# Builds a simulated machine: a folder for GPUPROBE_SYSROOT. tests/README.md has the directives.

DEFAULT_LIBRARY_FOLDER=usr/lib/x86_64-linux-gnu

# shellcheck source=tests/support/amd.sh
. "$SUPPORT/amd.sh"
# shellcheck source=tests/support/intel.sh
. "$SUPPORT/intel.sh"

# Starts a new machine, a server with no GPU, and applies each argument as a directive.
machine() {
    GPUPROBE_SYSROOT=$(mktemp -d "$WORK/machine-XXXXXX")
    export GPUPROBE_SYSROOT SIMULATED_KFD_ROOT="$GPUPROBE_SYSROOT"
    chmod 755 "$GPUPROBE_SYSROOT"
    layer_file proc/sys/kernel/random/boot_id 'first-boot\n'
    layer_function 0000:00:00.0 8086 1237 060000
    amend "$@"
}

amend() {
    for directive; do
        set -f
        # shellcheck disable=SC2086 # A directive is a list of words.
        set -- $directive
        set +f
        layer=$1
        shift
        "layer_$layer" "$@"
    done
}

# How often the simulated driver saw "load", "cuInit", "context" or "launch".
driver_calls() {
    driver_callers "$1" | grep -c . || true
}

driver_callers() {
    find "$GPUPROBE_SYSROOT" -name '*.log' -exec sed -n "s/^$1 //p" {} +
}

layer_file() {
    layer_path=$GPUPROBE_SYSROOT/$1
    shift
    [ -d "${layer_path%/*}" ] || mkdir -p "${layer_path%/*}"
    printf '%b' "$*" >"$layer_path"
}

layer_link() {
    mkdir -p "$(dirname "$GPUPROBE_SYSROOT/$1")"
    ln -sfn "$2" "$GPUPROBE_SYSROOT/$1"
}

layer_remove() { rm -r "${GPUPROBE_SYSROOT:?}/$1"; }
layer_mode() { chmod "$2" "$GPUPROBE_SYSROOT/$1"; }
layer_fifo() { layer_file "$1" && layer_remove "$1" && mkfifo "$GPUPROBE_SYSROOT/$1"; }
layer_huge() { head -c 3000000 /dev/zero | tr '\0' 7 >"$GPUPROBE_SYSROOT/$1"; }
layer_env() { export "${1?}"; }

layer_truncate() {
    head -c "$2" "$GPUPROBE_SYSROOT/$1" >"$WORK/truncated"
    mv "$WORK/truncated" "$GPUPROBE_SYSROOT/$1"
}

layer_smi() {
    layer_file usr/bin/nvidia-smi "#!/bin/sh\n$*\n"
    layer_mode usr/bin/nvidia-smi 755
}

layer_function() {
    layer_file "sys/devices/pci/$1/vendor" "0x$2\n"
    layer_file "sys/devices/pci/$1/device" "0x$3\n"
    layer_file "sys/devices/pci/$1/class" "0x$4\n"
    layer_link "sys/bus/pci/devices/$1" "../../../devices/pci/$1"
    [ "${5:-none}" = none ] || layer_link "sys/devices/pci/$1/driver" "../../../bus/pci/drivers/$5"
}

layer_drm() {
    layer_file "sys/class/drm/card$1-DP-1/status" 'connected\n'
    if [ "$2" = framebuffer ]; then
        layer_file sys/devices/platform/simple-framebuffer.0/uevent 'DRIVER=simple-framebuffer\n'
        layer_link "sys/class/drm/card$1/device" ../../../devices/platform/simple-framebuffer.0
    else
        layer_link "sys/class/drm/card$1/device" "../../../devices/pci/$2"
    fi
}

# Prints the last value of a key among the arguments, or the default.
layer_option() {
    option_key=$1 option_value=$2
    shift 2
    for word; do
        case $word in "$option_key"=*) option_value=${word#*=} ;; esac
    done
    printf '%s' "$option_value"
}

# Prints the address and the row of gpus.txt for each argument: KEY, KEY@ADDRESS or KEY*COUNT.
list_gpus() {
    printf '%s\n' "$@" | awk '
        NR == FNR { key = $1; $1 = ""; row[key] = $0; next }
        /=/ || !NF { next }
        {
            split($0, at, "@"); copies = split(at[1], times, "*") > 1 ? times[2] : 1
            if (!(times[1] in row)) exit 1
            for (i = 0; i < copies; i++) {
                address = sprintf("%04x:%02x:00.0", int(count / 200), 16 + count % 200); count++
                print (at[2] ? at[2] : address) row[times[1]]
            }
        }' "$SUPPORT/gpus.txt" - || fail "gpus.txt lacks a GPU of: $*"
}

layer_hardware() {
    bound=$(layer_option bound nvidia "$@")
    list_gpus "$@" | while read -r address id _; do
        layer_function "$address" 10de "$id" 030200 "$bound"
    done
}

layer_module() {
    module_version=$(layer_option kernel 580.82.07 "$@")
    banner='NVIDIA UNIX Open Kernel Module for x86_64'
    [ "$(layer_option flavour open "$@")" = open ] || banner='NVIDIA UNIX x86_64 Kernel Module'
    layer_file proc/driver/nvidia/version \
        "NVRM version: $banner  $module_version  Release Build\nGCC version:  gcc version 12.2.0\n"
    layer_file sys/module/nvidia/version "$module_version\n"
    layer_file sys/module/nvidia_uvm/refcnt '0\n'
    list_gpus "$@" | while read -r address _ _ _ _ _ _ _ _ name; do
        layer_file "proc/driver/nvidia/gpus/$address/information" \
            "Model: \t\t $name\nGPU UUID: \t GPU-????????-????-????-????-????????????\n"
    done
}

layer_nodes() {
    for node in ctl -uvm $(seq 0 $(($1 - 1))); do
        layer_file "dev/nvidia$node"
    done
    chmod 666 "$GPUPROBE_SYSROOT"/dev/nvidia*
}

layer_libcuda() {
    library=$(layer_option folder "$DEFAULT_LIBRARY_FOLDER" "$@")/$(layer_option file libcuda.so.1 "$@")
    layer_file "$library.log"
    layer_mode "$library.log" 666
    cp "$SIMULATED_DRIVERS/$(layer_option build current "$@").so" "$GPUPROBE_SYSROOT/$library"
    compute_mode=$(layer_option compute_mode 0 "$@")
    own_name=$(layer_option name '' "$@")
    {
        printf '%s\n' "$@" | sed -n 's/=/ /p'
        list_gpus "$@" | while read -r address _ cc sms threads mib khz memory_khz integrated name; do
            printf 'gpu %s %s %s %s %s %s %s %s %s %s\n' "$address" "$cc" "$sms" "$threads" \
                $((mib * 1048576)) "$khz" "$memory_khz" "$integrated" "$compute_mode" "${own_name:-$name}"
        done
    } >"$GPUPROBE_SYSROOT/$library.conf"
}

layer_host() {
    layer_hardware "$@"
    layer_module "$@"
    layer_nodes "$(list_gpus "$@" | wc -l)"
    layer_libcuda "$@"
}

# Many PCI functions that are no GPUs, quickly.
add_bridges() {
    awk -v count="$1" 'BEGIN {
        for (i = 0; i < count; i++) printf "0100:%02x:%02x.%d\n", i / 256, i / 8 % 32, i % 8 }' >"$WORK/bridges"
    (
        cd "$GPUPROBE_SYSROOT/sys/bus/pci/devices" || exit
        xargs -r mkdir <"$WORK/bridges"
        while read -r address; do echo 0x060400 >"$address/class"; done <"$WORK/bridges"
    )
}
