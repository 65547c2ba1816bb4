# shellcheck shell=sh
# The checks of real_gpu.sh, on the simulated driver and a simulated nvidia-smi.

# shellcheck source=tests/support/smi_checks.sh
. "$SUPPORT/smi_checks.sh"

# A T4 and an H100, with options for the driver, and an nvidia-smi that agrees.
two_gpus() {
    machine "host T4@0000:3b:00.0 H100@10000:a1:00.0 $*"
    RESULTS=$WORK
    cp "$SUPPORT/simulated_smi.sh" bin/nvidia-smi
    cat >agreed.csv <<'END'
driver_version,cuda,uuid,pci.bus_id,compute_cap,memory.total,memory.free,clocks.max.sm,clocks.max.memory,name
580.82.07,13.0,GPU-00000000-0000-0000-0000-000000000000,00000000:3B:00.0,7.5,15360,11400,1590,5001,Tesla T4
580.82.07,13.0,GPU-00000001-0000-0000-0000-000000000000,00010000:A1:00.0,9.0,81559,61300,1980,2619,NVIDIA H100 80GB HBM3
END
    cp agreed.csv bin/nvidia-smi.csv
}

# catches CHECK SED-SCRIPT WORDS: with nvidia-smi's table so changed, the check fails with the words.
catches() {
    sed "$2" agreed.csv >bin/nvidia-smi.csv
    absent has-failed
    set +e # As a condition, the subshell would ignore its own set -e.
    (set -e && "$1") >complaint 2>&1
    check_code=$?
    set -e
    [ $check_code != 77 ] || exit 77
    [ $check_code != 0 ] || fail "$1 passes after '$2'"
    rm -f has-failed
    holds complaint "$3"
}

test_report() {
    two_gpus
    check_report
    catches check_report '3d' 'usable GPUs'
    catches check_report 's/GPU-00000001/GPU-00000007/' 'usable GPUs'
    catches check_report 's/compute_cap/unknown/' 'no figures'
    catches check_report 's/HBM3/PCIe/' '(name)'
    catches check_report 's/A1:00/A2:00/' 'PCI address'
    catches check_report 's/,9.0,/,8.9,/' 'compute capability'
    catches check_report 's/,13.0,/,12.9,/' 'CUDA version'
    catches check_report 's/580.82/575.82/' 'driver version'
    for wrong in 'total memory 81559 95000 80000' 'free memory 61300 63000 60000' \
        'GPU clock 1980 7000 1900' 'memory clock 2619 5238 2500'; do
        # shellcheck disable=SC2086 # A list of words.
        set -- $wrong
        catches check_report "s/,$3,/,$4,/" "$1 $2"
        catches check_report "s/,$3,/,$5,/" "$1 $2"
    done
    two_gpus bad_attribute=36
    catches check_report '' 'GpuProbe has no memory clock'
    sed -i 's|,5001,|,[N/A],|; s|,2619,|,[N/A],|' bin/nvidia-smi.csv
    check_report
}

test_launch() {
    two_gpus
    check_launch
    holds doctor.txt 'the test kernel ran'
    two_gpus fault=cuLaunchKernel:idle:1
    catches check_launch '' 'results are wrong'
}

test_library() {
    two_gpus
    check_library
    catches check_library '3d' "the library's GPUs"
}

test_run() {
    two_gpus
    check_run
    catches check_run 's/,7.5,/,9.0,/' 'GPUs seen with --min-cc 9.0'
    catches check_run 's/,9.0,/,8.0,/' 'not 77'
}

test_examples_may_not_skip() {
    needs_nvcc
    two_gpus error=100
    catches check_examples '' 'the kernel of on_gpu did not run'
}

test_capture() {
    two_gpus
    sed -i 's/GPU-0000000/GPU-1234567/' agreed.csv bin/nvidia-smi.csv # Unlike any replacement.
    check_capture
    catches check_capture 's/A1:00/A2:00/' 'GPUs in the capture'
    catches check_capture 's/GPU-12345670[-0]*/Tesla/' "'Tesla' is in"
}

test_speed() {
    two_gpus
    check_speed
    holds speed.txt ratio
    two_gpus error=999
    catches check_speed '' 'exit codes'
}
