#!/bin/sh
# Stands in for nvcc where nothing has to be compiled. CMake cannot enable CUDA with it.
# ../release holds its version and then its architectures; ../complaint makes every compile fail;
# ../settings is what -v adds; ../refused names host compilers that it rejects, or "default"
# for the usual one; ../functional is its error for a source that includes that header.
home=${0%/*}/..
read -r version architectures <"$home/release"
echo "$*" >>"$home/calls"

case $1 in
--version)
    echo "Cuda compilation tools, release $version, V$version.1"
    exit
    ;;
-v)
    echo "#\$ _HERE_=${0%/*}" >&2
    cat "$home/settings" >&2
    exit 1
    ;;
--list-gpu-code)
    case $version in 10.* | 11.0) echo "nvcc fatal   : Unknown option '$1'" >&2 && exit 1 ;; esac
    for architecture in $architectures; do echo "sm_$architecture"; done
    exit
    ;;
esac
all="${NVCC_PREPEND_FLAGS:-} $* ${NVCC_APPEND_FLAGS:-}"
case $all in
*--no-such-flag*) echo "nvcc fatal   : Unknown option '--no-such-flag'" >&2 && exit 1 ;;
*-flto*-fno-lto*) ;;
*-flto*.cu\ *.cu\ * | *.cu\ *.cu\ *-flto*) echo "Error: symbol 'fatbinData' is already defined" >&2 && exit 1 ;;
esac
host=default
for word; do
    case $word in
    *.cu) [ ! -f "$home/functional" ] || ! grep -q '<functional>' "$word" || ! cat "$home/functional" || exit 1 ;;
    -ccbin=g++ | -ccbin=*/[gc]++) host=default ;;
    -ccbin=*) host=${word##*[/=]} ;;
    esac
done
if [ -f "$home/refused" ] && grep -qxF -- "$host" "$home/refused"; then
    echo 'host_config.h:1: error: unsupported GNU version!' >&2
    exit 1
fi
if [ -f "$home/complaint" ]; then
    echo 'In file included from cuda_runtime.h:82,' >&2
    cat "$home/complaint" >&2
    exit 1
fi
