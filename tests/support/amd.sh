# shellcheck shell=sh
# Directives for AMD machines. The runtime is AMD's own; the kernel driver under it is simulated.

KFD_TOPOLOGY=sys/devices/virtual/kfd/kfd/topology

# Prints the PCI id, KFD's version, the compute units, the wavefront and the GiB of a chip.
amd_chip() {
    case $1 in
    gfx900) echo 6860 90000 64 64 16 ;;
    gfx90a) echo 740f 90010 104 64 64 ;;
    gfx942) echo 74a1 90402 304 64 192 ;;
    gfx950) echo 75a0 90500 256 64 288 ;;
    gfx1031) echo 73df 100301 40 32 12 ;;
    gfx1032) echo 73ff 100302 32 32 8 ;;
    gfx1036) echo 164e 100306 2 32 1 ;;
    gfx1100) echo 744c 110000 96 32 24 ;;
    gfx1102) echo 7480 110002 32 32 8 ;;
    gfx1103) echo 15bf 110003 12 32 4 ;;
    gfx1151) echo 1586 110501 40 32 15 ;;
    *) fail "no such chip: $1" ;;
    esac
}

# kfd_node GPU-ID GIB PROPERTY...
kfd_node() {
    node=$KFD_TOPOLOGY/nodes/$kfd_nodes is_gpu=$(($1 != 0))
    layer_file "$node/gpu_id" "$1\n"
    layer_file "$node/name" '\n'
    layer_file "$node/mem_banks/0/properties" \
        "heap_type $is_gpu\nsize_in_bytes $(($2 << 30))\nflags 0\nwidth 64\nmem_clk_max 1600\n"
    shift 2
    layer_file "$node/properties" \
        "$(printf '%s %s\n' "$@" mem_banks_count 1 caches_count $((2 * is_gpu)) io_links_count $is_gpu)\n"
    if [ $is_gpu = 1 ]; then
        layer_file "$node/io_links/0/properties" "type 2\nnode_from $kfd_nodes\nnode_to 0\nweight 20\nflags 1\n"
        layer_file "$node/caches/0/properties" 'processor_id_low 0\nlevel 1\nsize 16\ntype 9\n'
        layer_file "$node/caches/1/properties" 'processor_id_low 0\nlevel 2\nsize 8192\ntype 9\n'
    fi
    kfd_nodes=$((kfd_nodes + 1))
}

# kfd_card BUS PARTITIONS, and then what amd_chip prints.
kfd_card() {
    layer_function "$(printf '0000:%02x:00.0' "$1")" 1002 "$3" 038000 amdgpu
    for partition in $(seq 0 $(($2 - 1))); do
        minor=$((127 + kfd_nodes))
        layer_file dev/dri/renderD$minor
        layer_mode dev/dri/renderD$minor 666
        kfd_node $((1000 + kfd_nodes)) $(($7 / $2)) cpu_cores_count 0 simd_count $(($5 * 4 / $2)) \
            simd_per_cu 4 wave_front_size "$6" max_waves_per_simd 8 lds_size_in_kb 64 array_count 8 \
            simd_arrays_per_engine 1 cu_per_simd_array 14 max_slots_scratch_cu 32 "$version_key" "$4" \
            vendor_id 4098 device_id $((0x$3)) location_id $(($1 << 8 | partition)) domain 0 \
            drm_render_minor $minor max_engine_clk_fcompute 1700 fw_version 500 capability 746037888 \
            unique_id $(($1 << 48 | 0xabc)) num_xcc 1
    done
}

# Cards at 0000:40:00.0, 0000:41:00.0 and so on, with their kernel driver.
layer_amd() {
    layer_file $KFD_TOPOLOGY/generation_id '1\n'
    layer_file $KFD_TOPOLOGY/system_properties 'platform_oem 0\nplatform_id 0\nplatform_rev 0\n'
    layer_file sys/module/amdgpu/initstate 'live\n'
    layer_link sys/class/kfd/kfd ../../devices/virtual/kfd/kfd
    layer_file dev/kfd
    layer_mode dev/kfd 666
    kfd_nodes=0 bus=64 version_key=gfx_target_version
    [ "$(layer_option kernel new "$@")" = new ] || version_key=a_key_of_later_kernels
    kfd_node 0 64 cpu_cores_count 16 simd_count 0
    for chip; do
        case $chip in *=*) continue ;; esac
        # shellcheck disable=SC2046 # The chip's figures are a list of words.
        kfd_card $bus "$(layer_option partitions 1 "$@")" $(amd_chip "$chip")
        bus=$((bus + 1))
    done
}

# AMD's runtime: 6.3 in /opt/rocm, or with "old" Debian's 5.2, which any user can read.
layer_rocr() {
    if [ "${1:-}" = old ]; then
        needs_file "/$DEFAULT_LIBRARY_FOLDER/libhsa-runtime64.so.1"
        layer_link "$DEFAULT_LIBRARY_FOLDER/libhsa-runtime64.so.1" "/$DEFAULT_LIBRARY_FOLDER/libhsa-runtime64.so.1"
    else
        needs_file "$TEST_TOOLS/rocr/lib/libhsa-runtime64.so.1"
        mkdir -p "$GPUPROBE_SYSROOT/${1:-opt/rocm}/lib"
        # All of them, since its RUNPATH starts at the link.
        ln -s "$TEST_TOOLS"/rocr/lib/lib*.so.* "$GPUPROBE_SYSROOT/${1:-opt/rocm}/lib"
    fi
    [ -e "$WORK/kfd.so" ] || "$TEST_CC" -shared -fPIC -I"$SUPPORT" "$SUPPORT/simulated_kfd.c" -o "$WORK/kfd.so" -ldl
    export LD_PRELOAD="$WORK/kfd.so" ASAN_OPTIONS=verify_asan_link_order=0
    # A sanitizer loads the system's C++ library first, which is too old for the newer runtime.
    case ${1:-},$TEST_CFLAGS in old,*) ;; *-fsanitize*) LD_PRELOAD="$LD_PRELOAD $TEST_TOOLS/rocr/lib/libstdc++.so.6" ;; esac
}

# rocblas_in PREFIX CHIP...: rocBLAS's files, with kernels for those chips.
rocblas_in() {
    blas_prefix=$1
    shift
    mkdir -p "$blas_prefix/lib/rocblas/library" "$blas_prefix/include/rocblas"
    touch "$blas_prefix/lib/librocblas.so" "$blas_prefix/include/rocblas/rocblas.h"
    for chip; do touch "$blas_prefix/lib/rocblas/library/TensileLibrary_lazy_$chip.dat"; done
}
