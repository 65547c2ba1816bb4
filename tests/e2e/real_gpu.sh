# shellcheck shell=sh
# The only cases that use this machine's own GPUs. tests/on_real_gpu runs them.

# shellcheck source=tests/support/smi_checks.sh
. "$SUPPORT/smi_checks.sh"

# nvidia-smi says whether there are any. With TEST_NEEDS_GPU=1 it is a failure if there are none.
on_real_gpu() {
    unset GPUPROBE_SYSROOT
    if ! nvidia-smi -L 2>/dev/null | grep -q '^GPU 0' || nvidia-smi -L | grep -q MIG; then
        [ -z "${TEST_NEEDS_GPU:-}" ] || fail 'nvidia-smi shows no whole GPU'
        does_not_apply 'nvidia-smi shows no whole GPU'
    fi
    RESULTS=$OWN_BUILD/real-gpu
    mkdir -p "$RESULTS"
    "$1"
}

test_capture() { on_real_gpu check_capture; }
test_report() { on_real_gpu check_report; }
test_launch() { on_real_gpu check_launch; }
test_library() { on_real_gpu check_library; }
test_run() { on_real_gpu check_run; }
test_examples() { on_real_gpu check_examples; }
test_speed() { on_real_gpu check_speed; }
