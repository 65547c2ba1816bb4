# shellcheck shell=sh
# HIP and Level Zero in the commands, the library and CTest. tests/machines has their verdicts.

test_declarations_match_the_vendors_headers() {
    needs_file "$TEST_TOOLS/rocr/include/hsa/hsa.h"
    needs_file /usr/include/level_zero/ze_api.h
    succeeds "$TEST_CC" -fsyntax-only -I"$SOURCE/probe" -I"$TEST_TOOLS/rocr/include" \
        "$SOURCE/tests/programs/hsa_api.c" "$SOURCE/tests/programs/ze_calls.c"
}

test_check_and_get() {
    machine 'amd gfx1100 gfx90a gfx90a' rocr
    succeeds gpuprobe get hip_status hip_usable_count hip_architectures device0_architecture usable
    printed "$(printf '%s\n' usable 3 'gfx90a;gfx1100' gfx1100 0)"
    exits 1 gpuprobe check
    succeeds gpuprobe check --backend HIP --min-devices 2 --min-memory 32GB
    exits 1 gpuprobe check --backend hip --min-devices 3 --min-memory 32GB
    said 'only 2 will do' gfx1100
    exits 2 gpuprobe check --min-cc 8.0 --backend hip
    said 'min-cc' 'means nothing for the back end hip'
    exits 2 gpuprobe check --backend rocm
    said 'hip (AMD)'
    exits 1 gpuprobe check --backend hip --force no-gpu
}

test_the_report_leads_with_the_gpus_that_are_there() {
    machine 'amd gfx1100 gfx90a gfx90a' rocr
    succeeds gpuprobe
    same "$(head -n 1 out)" 'hip usable: the HIP driver offers 3 GPUs'
    said '1-2: 2 x' 'at 0000:41:00.0, 0000:42:00.0'
    did_not_say 'ze ' NVIDIA
    machine intel
    succeeds gpuprobe
    said 'ze no-driver: found Intel GPU 8086:0bd5'
    amend ze_driver 'env SIMULATED_ZE_DEVICES=1/a780/0'
    succeeds gpuprobe
    said ' 1 multiprocessor,'
}

# The mask counts cards by address and then the processor's graphics; the driver lists by family.
test_a_command_gets_the_intel_gpu_that_fits() {
    machine intel ze_driver 'env SIMULATED_ZE_DEVICES=1/0bd5/18,1/0bd5/18,3/e20b/30,2/7d55/0'
    set -- gpuprobe run --backend ze --min-memory 32GB --
    succeeds "$@" printenv ZE_AFFINITY_MASK
    printed 0,1
    succeeds "$@" gpuprobe check --backend ze --min-memory 32GB --min-devices 2
    ZE_AFFINITY_MASK=3,1,2,0.0 succeeds "$@" printenv ZE_AFFINITY_MASK
    printed 1
    export ZE_ENABLE_PCI_ID_DEVICE_ORDER=1 SIMULATED_ZE_DEVICES=2/7d55/0,1/0bd5/18,3/e20b/30
    succeeds "$@" printenv ZE_AFFINITY_MASK
    printed 1
}

test_what_a_crashing_runtime_printed_is_kept() {
    machine 'amd gfx90a' 'tattling_runtime fputs("Memory\040fault\n",stderr);abort()'
    exits 1 gpuprobe check --backend hip
    said crashed 'it printed: Memory fault'
}

test_code_must_run_for_check_and_run() {
    machine 'host T4 H100'
    succeeds gpuprobe check --architectures 90-real
    exits 1 gpuprobe check --architectures 80-real
    said 'its code is for 80-real'
    succeeds gpuprobe run --architectures 90-real -- printenv CUDA_VISIBLE_DEVICES
    printed 1
    exits 77 gpuprobe run --architectures 100 -- true
    exits 2 gpuprobe check --architectures '90;gfx90a'
    said 'choose one with --backend'
    exits 2 gpuprobe check --architectures 90 --backend hip
    said 'lists nothing for HIP'
    machine 'amd gfx1036 gfx1100' rocr
    exits 1 gpuprobe check --architectures gfx1100
    said HIP_VISIBLE_DEVICES=1
    HIP_VISIBLE_DEVICES=1 succeeds gpuprobe check --architectures gfx1100
    HIP_VISIBLE_DEVICES=1 exits 1 gpuprobe check --architectures gfx11-generic
    said 'whose runtime loads gfx1100'
    link_with_library "$SOURCE/tests/programs/library_calls.c" -o calls
    same "$(./calls can-run gfx1100)$(./calls can-run 'gfx1036;gfx1100')" 01
}

# The first runtime is replaced by one that says when it is loaded, and then runs this code.
layer_tattling_runtime() {
    printf '%s\n' '#include <stdio.h>' '#include <stdlib.h>' '#include <unistd.h>' \
        "__attribute__((constructor)) static void loaded(void) { fclose(fopen(\"$WORK/loaded\", \"w\")); $*; }" >tattle.c
    layer_file opt/rocm/lib/libhsa-runtime64.so.1
    "$TEST_CC" -shared -fPIC tattle.c -o "$GPUPROBE_SYSROOT/opt/rocm/lib/libhsa-runtime64.so.1"
}

test_a_runtime_is_loaded_only_when_asked_about() {
    link_with_library "$SOURCE/tests/programs/library_calls.c" -o calls
    machine 'host T4' 'tattling_runtime'
    succeeds gpuprobe --json
    absent loaded
    amend 'amd gfx90a'
    succeeds gpuprobe check
    succeeds gpuprobe get usable_count
    succeeds gpuprobe generate --name demo --output-dir files --component cuda,run-only
    succeeds ./calls json
    succeeds ./calls can-run 75
    absent loaded
    exits 1 gpuprobe check --backend hip
    said driver-error 'has no hsa_init'
    exists loaded
}

test_a_runtime_that_fails_leaves_the_others_alone() {
    link_with_library "$SOURCE/tests/programs/library_calls.c" -o calls
    machine 'host T4' 'amd gfx90a' intel ze_driver 'tattling_runtime pause()'
    succeeds gpuprobe get status hip_status ze_status --timeout 3
    printed "$(printf '%s\n' usable timeout usable)"
    amend 'tattling_runtime abort()'
    succeeds ./calls value hip_status
    printed crashed
}

test_run_narrows_the_list() {
    machine 'amd gfx90a gfx1100 gfx90a gfx90a' rocr
    set -- gpuprobe run --backend hip --min-memory 32GB --
    succeeds "$@" printenv HIP_VISIBLE_DEVICES
    printed 0,2,3
    ROCR_VISIBLE_DEVICES=1,2,3 CUDA_VISIBLE_DEVICES=2,0 succeeds "$@" printenv HIP_VISIBLE_DEVICES
    printed 2
    exits 77 gpuprobe run --backend ze -- true
}

test_library() {
    link_with_library "$SOURCE/tests/programs/library_calls.c" -o calls
    machine 'amd gfx90a' rocr
    for question in 'usable hip=1' 'usable cuda=0' 'usable ze=0' 'usable rocm=-1' 'can-run gfx90a=1' \
        'can-run gfx942=0' 'can-run 80;gfx90a=1' 'can-run 80=0' 'value hip_usable_count=1'; do
        # shellcheck disable=SC2086 # A command and its argument.
        succeeds ./calls ${question%=*}
        printed "${question#*=}"
    done
    succeeds ./calls check backend=hip,min-memory=32GB
    printed '1 '
    succeeds ./calls check backend=ze
    said '0 no-gpu: no Intel GPU'
}

test_saved_reports_keep_every_back_end() {
    machine 'amd gfx90a' rocr
    gpuprobe --json >node.json
    sed 's/"hip_index": 0/"hip_index": null/' node.json >contradicting.json
    exits 2 gpuprobe generate --name demo --output-dir files --build-for contradicting.json
    said 'its status for hip is usable, but none'
    machine
    succeeds gpuprobe generate --name demo --output-dir files --build-for node.json \
        --component rocm,backend=hip,run-only
    holds files/demo_gpu.h 'DEMO_HAVE_ROCM 1'
    holds files/demo_gpu.h 'DEMO_GPU_HIP_ARCHITECTURES "gfx90a"'
}

test_ctest_books_each_back_end() {
    project <<'EOF'
enable_testing()
foreach(name IN ITEMS a b)
  gpuprobe_add_test(NAME hip_${name} BACKEND hip
                    COMMAND sh -c "gpuprobe get hip_architectures >>seen; sleep 0.5")
endforeach()
gpuprobe_add_test(NAME cuda COMMAND sh -c "gpuprobe get max_cc >>seen")
gpuprobe_add_test(NAME ze BACKEND ze COMMAND sh -c "echo mask $ZE_AFFINITY_MASK >>seen")
gpuprobe_add_test(NAME own BACKEND hip COMMAND sh -c "gpuprobe get hip_status >>seen")
set_tests_properties(own PROPERTIES ENVIRONMENT HIP_VISIBLE_DEVICES=-1)
EOF
    configure
    succeeds ctest --test-dir "$BUILD"
    same "$(grep -c '\*\*\*Skipped' "$WORK/out")" 5
    machine 'host T4' 'amd gfx90a gfx1102 gfx1032 gfx942' rocr intel ze_driver
    echo '{"version": {"major": 1, "minor": 0}, "local": [{}]}' >pinning.json
    for way in --progress "--resource-spec-file $WORK/pinning.json"; do
        rm -f "$BUILD/seen"
        # shellcheck disable=SC2086 # An option and its value.
        ROCR_VISIBLE_DEVICES=1,3 succeeds ctest --test-dir "$BUILD" -j4 $way
        same "$(sort "$BUILD/seen" | tr '\n' ,)" '75,gfx1102,gfx942,hidden,mask 0,'
    done
}

test_mistakes_in_a_test_are_errors() {
    echo 'gpuprobe_add_test(NAME t COMMAND true BACKEND hip MIN_CC 8.0)' | project
    configure_fails
    said 'means nothing for the back end hip'
    echo 'gpuprobe_component(cuda)
gpuprobe_add_test(NAME t COMMAND true BACKEND hip COMPONENT cuda)' | project
    configure_fails
    said 'the component cuda is for cuda'
}

test_a_translator_gets_only_ptx() {
    machine 'function 0000:03:00.0 1002 73bf 030000 amdgpu' 'libcuda A10G@0000:03:00.0 name=Radeon[ZLUDA]'
    toolkit 12.4
    succeeds gpuprobe archs --nvcc "$NVCC"
    printed 86-virtual
    link_with_library "$SOURCE/tests/programs/library_calls.c" -o calls
    same "$(./calls can-run 86-real)$(./calls can-run 80-virtual)" 01
}
