# shellcheck shell=sh
# CTest: configured on a machine with no GPU, and run on others.

# suite <<EOF: a project whose tests are `${hold} NAME [PEERS]`. That logs when it starts and ends
# and what it sees, and stays until PEERS tests have been running at once.
suite() {
    source_file hold.sh <<'END'
echo "start $1 $CUDA_VISIBLE_DEVICES" >>"$LOG"
for _ in $(seq 300); do
    [ "$(grep -c ^start "$LOG")" -ge "${2:-1}" ] && break
    sleep 0.1
done
sleep 0.2
echo "end $1 $CUDA_VISIBLE_DEVICES" >>"$LOG"
END
    # shellcheck disable=SC2016 # For CMake.
    { echo 'enable_testing()
set(hold sh "${CMAKE_SOURCE_DIR}/hold.sh")' && cat; } | project "$@"
    configure
    export LOG="$WORK/log"
}

run_suite() {
    code=$1
    shift
    : >"$LOG"
    exits "$code" ctest --test-dir "$BUILD" -j8 --output-on-failure "$@"
}

gpus_of() { sed -n "s/^start $1 //p" "$LOG" | grep '' || fail "the test $1 did not start"; }

# The most tests that ever ran at once on one GPU, and in all.
peaks() {
    awk '{
        step = $1 == "start" ? 1 : -1
        if ((running += step) > overall) overall = running
        for (i = split($3, gpus, ","); i; i--) if ((on[gpus[i]] += step) > each) each = on[gpus[i]]
    } END { print each + 0, overall + 0 }' "$LOG"
}

peak_is() { same "$(peaks)" "$1" 'tests at once on one GPU, and in all'; }

test_skips_with_the_reason() {
    suite <<'END'
gpuprobe_component(cuda)
gpuprobe_add_test(NAME any COMMAND ${hold} any)
gpuprobe_add_test(NAME many COMMAND ${hold} many GPUS 3)
gpuprobe_add_test(NAME off COMMAND $<TARGET_FILE:never_built> COMPONENT cuda)
set_tests_properties(many PROPERTIES WILL_FAIL ON SKIP_RETURN_CODE 4)
END
    run_suite 0 -V
    said 'any (Skipped)' 'many (Skipped)' 'off (Skipped)' 'skipping this test: no-gpu' 'the component cuda is off'
    GPUPROBE_REQUIRE_GPU=1 run_suite 8
    said '3 tests failed out of 3'
    machine 'host A100*2'
    run_suite 0 -V
    said 'needs 3 GPUs' 'off (Skipped)'
    same "$(grep -c ^start "$LOG")" 1
    machine
    GPUPROBE_FORCE=usable run_suite 0 -R ^any
    holds "$LOG" 'start any'
}

test_each_test_gets_its_own_gpus() {
    suite <<'END'
foreach(name a b c d e)
  gpuprobe_add_test(NAME ${name} COMMAND ${hold} ${name} 2)
endforeach()
gpuprobe_add_test(NAME pair COMMAND ${hold} pair 1 GPUS 2 PERCENT 10)
END
    machine 'host A100*2'
    run_suite 0 -E pair
    peak_is '1 2'
    run_suite 0 -R pair
    same "$(gpus_of pair | tr , '\n' | sort | xargs)" '0 1'
    succeeds ctest --test-dir "$BUILD" --show-only=json-v1
    said RESOURCE_GROUPS
}

test_sharing() {
    suite <<'END'
foreach(name a b c d e f)
  gpuprobe_add_test(NAME ${name} COMMAND ${hold} ${name} 4 PERCENT 25)
endforeach()
END
    machine 'host A100'
    run_suite 0
    peak_is '4 4'
    echo '{"version": {"major": 1, "minor": 0}, "local": [{"widgets": [{"id": "0"}]}]}' >own.json
    run_suite 0 --resource-spec-file "$WORK/own.json"
    peak_is '4 4'
}

test_needs_and_outer_visibility() {
    suite <<'END'
gpuprobe_add_test(NAME a COMMAND ${hold} a)
gpuprobe_add_test(NAME b COMMAND ${hold} b)
gpuprobe_add_test(NAME new COMMAND ${hold} new MIN_CC 8.0)
gpuprobe_add_test(NAME large COMMAND ${hold} large MIN_MEMORY 64GiB)
gpuprobe_add_test(NAME both COMMAND ${hold} both GPUS 2)
END
    machine 'host H100 T4 A100'
    CUDA_VISIBLE_DEVICES=1,MIG-00000002 run_suite 0
    same "$(gpus_of new) $(gpus_of large)" 'MIG-00000002 MIG-00000002'
    same "$(gpus_of both | tr , '\n' | sort | xargs)" '1 MIG-00000002'
    same "$(peaks | cut -d ' ' -f 1)" 1 'tests at once on one GPU'
}

test_everything_passes_through() {
    source_file show.c '#include <stdio.h>
int main(int argc, char **argv) { while (--argc) printf("<%s>", *++argv); return 77; }'
    suite <<'END'
gpuprobe_add_test(NAME "odd name" COMMAND show "" "a;b" "\"\${c}\\" $<TARGET_FILE_NAME:show> --verbose)
add_executable(show show.c)
gpuprobe_add_test(NAME dies COMMAND sh -c "pwd; kill -SEGV $$" WORKING_DIRECTORY /usr)
add_test(NAME plain COMMAND show "" "a;b")
END
    build
    machine 'host T4'
    run_suite 8
    # shellcheck disable=SC2016 # Literal.
    said '<><a;b><"${c}\><show><--verbose>' 'odd name (Failed)' 'dies (SEGFAULT)' /usr '<><a;b> '
}

test_the_driver_starts_once() {
    suite <<'END'
foreach(number RANGE 199)
  math(EXPR memory "${number} % 3 + 1")
  gpuprobe_add_test(NAME t${number} COMMAND true MIN_MEMORY ${memory}GB)
endforeach()
END
    machine 'host A100*4'
    run_suite 0
    said '100% tests passed' 'out of 200'
    did_not_say Skipped
    same "$(driver_calls cuInit)" 1
}

test_existing_tests_and_subdirectories() {
    # shellcheck disable=SC2016 # For CMake.
    source_file sub/CMakeLists.txt 'add_test(NAME named COMMAND ${hold} named)
add_test(NAME gpu_a COMMAND ${hold} gpu_a)
add_test(NAME cpu COMMAND ${hold} cpu)
gpuprobe_schedule_tests(TESTS named MATCHING "^gpu_" MIN_CC 9.0)'
    suite <<'END'
add_test(NAME gpu_elsewhere COMMAND ${hold} elsewhere)
add_subdirectory(sub)
END
    machine 'host T4 H100'
    run_suite 0
    same "$(gpus_of named)|$(gpus_of gpu_a)|$(gpus_of cpu)|$(gpus_of elsewhere)" '1|1||'
    machine
    BUILD=$BUILD/sub run_suite 0
    said 'named (Skipped)' 'gpu_a (Skipped)'
}

test_discovered_tests() {
    needs c++
    needs_file /usr/include/gtest/gtest.h
    source_file cases.cpp '#include <cstdlib>
#include <gtest/gtest.h>
TEST(Gpu, IsTheSecond) { ASSERT_STREQ(std::getenv("CUDA_VISIBLE_DEVICES"), "1"); }'
    suite CXX <<'END'
find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(cases cases.cpp)
target_link_libraries(cases GTest::gtest_main)
gtest_discover_tests(cases)
gtest_discover_tests(cases TEST_PREFIX late. DISCOVERY_MODE PRE_TEST)
gpuprobe_schedule_tests(TARGETS cases MIN_CC 9.0)
END
    build
    run_suite 0
    said ' Gpu.IsTheSecond (Skipped)'
    same "$(grep -cE ' - .*\((Skipped|Disabled)\)' "$WORK/out")" 2 # From 4.5, PRE_TEST is discover_tests.
    machine 'host T4 H100'
    run_suite 0
    same "$(grep -c ' Passed ' "$WORK/out")" 2
}

test_beside_the_projects_own_resources() {
    suite <<'END'
foreach(name a b c d)
  gpuprobe_add_test(NAME ${name} COMMAND ${hold} ${name})
endforeach()
add_test(NAME widget COMMAND sh -c "echo widget=$CTEST_RESOURCE_GROUP_0_WIDGETS.")
set_tests_properties(widget PROPERTIES RESOURCE_GROUPS widgets:1)
END
    machine 'host A100'
    run_suite 0 -V
    said 'widget=.'
    peak_is '1 1'
    echo '{"version": {"major": 1, "minor": 0},
           "local": [{"widgets": [{"id": "w"}], "gpus": [{"id": "2", "slots": 4}]}]}' >own.json
    machine 'host A100*3'
    run_suite 0 -V --resource-spec-file "$WORK/own.json"
    said 'widget=id:w'
    peak_is '1 1'
    same "$(gpus_of '.' | sort -u)" 2
    configure "-DCTEST_RESOURCE_SPEC_FILE=$WORK/own.json"
    run_suite 0 -V
    said 'widget=id:w'
    same "$(gpus_of '.' | sort -u)" 2
}

# result_is TEST RESULT, in the output of the last ctest.
result_is() {
    grep -qE "#[0-9]+: $1 \.+ *\**$2" "$WORK/out" || fail "$1 is not $2 in: $(cat "$WORK/said")"
}

# shellcheck disable=SC2120 # Its arguments are optional.
one_of_each() {
    suite "$@" <<'END'
add_test(NAME cpu COMMAND true)
gpuprobe_add_test(NAME gpu COMMAND ${hold} gpu MIN_CC 9.0)
END
}

# Skipped without a fitting GPU, and shown only the fitting one where there is one.
is_scheduled() {
    machine 'host T4'
    run_suite 0
    result_is gpu Skipped
    machine 'host T4 H100'
    run_suite 0
    same "$(gpus_of gpu)" 1
}

test_a_launched_program_that_cannot_start_never_passes() {
    source_file broken '#!/no/such/interpreter'
    chmod +x "$DEMO/broken"
    suite <<'END'
gpuprobe_add_test(NAME broken COMMAND "${CMAKE_SOURCE_DIR}/broken")
set_tests_properties(broken PROPERTIES WILL_FAIL ON)
END
    machine 'host T4*2'
    run_suite 8
    said 'cannot run'
}

test_keywords_and_similar_targets() {
    source_file main.c 'int main(void) { return 0; }'
    suite <<'END'
gpuprobe_add_test(NAME kept COMMAND echo NAME other $<1:GPUS>)
foreach(target a-b a_b)
  add_executable(${target} main.c)
endforeach()
add_test(NAME dash COMMAND a-b)
add_test(underscore a_b)
gpuprobe_schedule_tests(TARGETS a-b a_b MIN_CC 9.0)
gpuprobe_component(cuda)
gpuprobe_add_test(NAME elsewhere COMMAND never_built CONFIGURATIONS Other COMPONENT cuda)
END
    build
    machine 'host T4'
    run_suite 0 -V
    result_is kept Passed
    said ': NAME other GPUS' 'dash (Skipped)' 'underscore (Skipped)'
    did_not_say elsewhere
}

test_one_name_in_several_directories() {
    # shellcheck disable=SC2016 # For CMake.
    source_file a/CMakeLists.txt 'gpuprobe_add_test(NAME smoke COMMAND ${hold} a MIN_CC 9.0)'
    # shellcheck disable=SC2016 # For CMake.
    source_file b/CMakeLists.txt 'gpuprobe_add_test(NAME smoke COMMAND ${hold} b)'
    suite <<'END'
add_subdirectory(a)
add_subdirectory(b)
END
    machine 'host T4 H100'
    run_suite 0
    same "$(gpus_of a) $(gpus_of b)" '1 1'
    peak_is '1 1'
}

test_a_namesakes_properties_never_pass_a_test_that_did_not_run() {
    source_file gpu/CMakeLists.txt 'gpuprobe_add_test(NAME bad COMMAND false)'
    source_file cpu/CMakeLists.txt 'add_test(NAME bad COMMAND false)
set_tests_properties(bad PROPERTIES WILL_FAIL ON)'
    suite <<'END'
add_subdirectory(gpu)
add_subdirectory(cpu)
END
    run_suite 0
    said '1 - bad (Skipped)'
    GPUPROBE_REQUIRE_GPU=1 run_suite 8
    said '1 tests failed out of 2' 'GPUPROBE_REQUIRE_GPU is set'
}

# shellcheck disable=SC2016 # For CMake.
test_a_namesake_keeps_its_own_list() {
    source_file cpu/CMakeLists.txt 'add_test(NAME unit COMMAND ${hold} cpu)
set_tests_properties(unit PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
if(BOTH)
  gpuprobe_schedule_tests(TESTS unit)
endif()'
    source_file gpu/CMakeLists.txt 'gpuprobe_add_test(NAME unit COMMAND ${hold} gpu)
gpuprobe_add_test(NAME other COMMAND ${hold} other)'
    suite <<'END'
add_subdirectory(cpu)
add_subdirectory(gpu)
END
    machine 'host H100'
    run_suite 0
    same "$(gpus_of cpu) $(gpus_of gpu)" '-1 0'
    echo '{"version": {"major": 1, "minor": 0}, "local": [{}]}' >own.json
    run_suite 0 --resource-spec-file "$WORK/own.json"
    same "$(gpus_of cpu)" -1
    peak_is '1 1'
    configure -DBOTH=ON
    run_suite 0
    peak_is '1 1'
}

test_a_list_that_a_shell_command_sets() {
    suite <<'END'
set(run "sh ${CMAKE_SOURCE_DIR}/hold.sh")
gpuprobe_add_test(NAME exported COMMAND sh -c "export CUDA_VISIBLE_DEVICES=1 && ${run} exported")
gpuprobe_add_test(NAME later COMMAND sh -c "CUDA_VISIBLE_DEVICES=-1 true && ${run} later" MIN_CC 9.0)
foreach(name a b)
  gpuprobe_add_test(NAME ${name} COMMAND sh -c "echo CUDA_VISIBLE_DEVICES=$CUDA_VISIBLE_DEVICES && ${run} ${name} 2")
endforeach()
END
    machine 'host T4 H100'
    run_suite 0 -R 'exported|later'
    same "$(gpus_of exported) $(gpus_of later)" '1 1'
    peak_is '1 1'
    run_suite 0 -R '^[ab]$'
    peak_is '1 2'
}

test_beside_a_test_that_books_the_projects_gpus() {
    suite <<'END'
add_test(NAME own COMMAND ${hold} own)
set_tests_properties(own PROPERTIES RESOURCE_GROUPS gpus:1)
gpuprobe_add_test(NAME new COMMAND ${hold} new MIN_CC 8.0)
END
    machine 'host A100 T4'
    echo '{"version": {"major": 1, "minor": 0}, "local": [{"gpus": [{"id": "0"}, {"id": "1"}]}]}' >own.json
    run_suite 0 --resource-spec-file "$WORK/own.json"
    peak_is '1 1'
}

test_the_projects_gpus_under_a_script() {
    suite <<'END'
gpuprobe_add_test(NAME own COMMAND ${hold} own)
set_tests_properties(own PROPERTIES RESOURCE_GROUPS gpus:1)
gpuprobe_add_test(NAME other COMMAND ${hold} other)
END
    machine 'host A100*4'
    echo '{"version": {"major": 1, "minor": 0}, "local": [{"gpus": [{"id": "3"}]}]}' >own.json
    echo "set(CTEST_SOURCE_DIRECTORY [[$DEMO]])
set(CTEST_BINARY_DIRECTORY [[$BUILD]])
ctest_start(Experimental)
ctest_test(PARALLEL_LEVEL 4 RESOURCE_SPEC_FILE [[$WORK/own.json]])" >script.cmake
    succeeds ctest -S script.cmake
    same "$(gpus_of own)" ''
    peak_is '1 1'
    configure "-DCTEST_RESOURCE_SPEC_FILE=$WORK/own.json"
    : >"$LOG"
    succeeds ctest -S script.cmake
    same "$(gpus_of other)" 3
}

test_a_target_by_any_path() {
    source_file main.c 'int main(void) { return 1; }'
    suite <<'END'
add_executable(program main.c)
set_target_properties(program PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
add_test(NAME by_name COMMAND program)
add_test(relative bin/program)
add_test(NAME roundabout COMMAND "${CMAKE_BINARY_DIR}/bin/../bin/program")
gpuprobe_schedule_tests(TARGETS program)
END
    build
    run_suite 0
    same "$(grep -c '(Skipped)' "$WORK/out")" 3
    mv "$BUILD" moved
    sed -i "s|$BUILD/|$WORK/moved/|g" moved/CTestTestfile.cmake
    BUILD=$WORK/moved run_suite 0
    same "$(grep -c '(Skipped)' "$WORK/out")" 3
}

# As in an artifact of a CI job, or after a --fresh that failed.
test_without_cmakefiles() {
    one_of_each
    rm -r "$BUILD/CMakeFiles"
    is_scheduled
}

test_a_free_gpu_is_taken() {
    suite <<'END'
gpuprobe_add_test(NAME long COMMAND ${hold} long 4)
foreach(name a b c)
  gpuprobe_add_test(NAME ${name} COMMAND ${hold} ${name})
endforeach()
END
    machine 'host A100*2'
    run_suite 0 --timeout 20
    same "$(gpus_of '[abc]' | sort -u | wc -l)" 1 'GPUs that the short tests used'
}

test_a_fixture_outside_the_selection_is_booked() {
    suite <<'END'
gpuprobe_add_test(NAME setup COMMAND ${hold} setup MIN_CC 9.0)
set_tests_properties(setup PROPERTIES FIXTURES_SETUP ready)
gpuprobe_add_test(NAME user COMMAND ${hold} user MIN_CC 9.0)
set_tests_properties(user PROPERTIES FIXTURES_REQUIRED ready)
gpuprobe_add_test(NAME other COMMAND ${hold} other MIN_CC 9.0)
END
    machine 'host T4 H100'
    run_suite 0 -R user
    same "$(gpus_of setup) $(gpus_of user)" '1 1'
    run_suite 0 -R user -I 3,3 -U ON
    same "$(gpus_of other)" 1
    machine
    run_suite 0 -R user
    result_is setup Skipped
}

test_a_test_that_picks_its_gpus_runs_alone() {
    suite <<'END'
foreach(name a b c)
  gpuprobe_add_test(NAME ${name} COMMAND ${hold} ${name})
endforeach()
set_tests_properties(b PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=0,1)
END
    machine 'host A100*2'
    run_suite 0
    same "$(gpus_of b)" 0,1
    peak_is '1 2'
}

test_uuids_where_an_index_misleads() {
    suite <<'END'
set(check gpuprobe check --min-cc 9.0)
gpuprobe_add_test(NAME property COMMAND ${check} MIN_CC 9.0)
set_tests_properties(property PROPERTIES ENVIRONMENT CUDA_DEVICE_ORDER=PCI_BUS_ID)
gpuprobe_add_test(NAME command COMMAND env CUDA_DEVICE_ORDER=PCI_BUS_ID ${check} MIN_CC 9.0)
foreach(name a b)
  gpuprobe_add_test(NAME ${name} COMMAND ${hold} ${name} 2)
endforeach()
END
    machine 'host T4 A100 H100 reversed=1'
    echo '{"version": {"major": 1, "minor": 0}, "local": [{}]}' >own.json
    run_suite 0 -E '^[ab]$'
    did_not_say Skipped
    run_suite 0 -E '^[ab]$' --resource-spec-file "$WORK/own.json"
    did_not_say Skipped
    succeeds gpuprobe run --min-cc 9.0 -- env CUDA_DEVICE_ORDER=PCI_BUS_ID gpuprobe check --min-cc 9.0
    CUDA_VISIBLE_DEVICES=0 succeeds gpuprobe run --min-cc 9.0 -- env CUDA_DEVICE_ORDER=PCI_BUS_ID gpuprobe check --min-cc 9.0
    machine 'hardware A100' 'libcuda MIG@0000:10:00.0 MIG@0000:10:00.0'
    run_suite 0 -R '^[ab]$'
    same "$(gpus_of . | sort | cut -c-12 | xargs)" 'MIG-00000000 MIG-00000001'
    machine 'hardware A100 T4' 'libcuda MIG@0000:10:00.0 MIG@0000:10:00.0 T4@0000:11:00.0'
    succeeds gpuprobe run --min-cc 8.0 -- gpuprobe get usable_count
    printed 2
}

test_an_exclusive_gpu_is_booked_whole() {
    suite <<'END'
foreach(name a b c)
  gpuprobe_add_test(NAME ${name} COMMAND ${hold} ${name} PERCENT 25)
endforeach()
END
    machine 'host A100 compute_mode=3'
    run_suite 0
    peak_is '1 1'
}

test_ptx_that_the_driver_cannot_load() {
    printf -- '--min-devices=1\n--runs=75-real;80-virtual\n--toolkit-version=12.9\n' >abc
    machine 'host H100 cuda=12040'
    succeeds gpuprobe schedule -- examine x x "$WORK" abc:100
    said 'answer_route_abc "skip"' 'only with a driver for CUDA 12.9' 'CUDA 12.4'
    machine 'host H100 T4 cuda=12040'
    succeeds gpuprobe schedule -- examine x x "$WORK" abc:100
    said 'needs abc 1 100 01'
    machine 'host H100 T4 cuda=12090'
    succeeds gpuprobe schedule -- examine x x "$WORK" abc:100
    said 'needs abc 1 100 11'
}

test_the_skip_names_a_setting_of_the_configure() {
    one_of_each
    configure -DGPUPROBE_FORCE=usable
    run_suite 0 -V
    said 'GPUPROBE_FORCE was set as a CMake variable'
    GPUPROBE_FORCE=no-gpu run_suite 0 -V
    did_not_say 'CMake variable'
}

test_two_builds_in_one_run() {
    one_of_each
    BUILD=$WORK/second configure
    mkdir top
    printf 'add_test(widget true)\nset_tests_properties(widget PROPERTIES RESOURCE_GROUPS widgets:1)\n' >top/CTestTestfile.cmake
    printf 'subdirs("%s")\n' "$BUILD" "$WORK/second" >>top/CTestTestfile.cmake
    BUILD=$WORK/top
    run_suite 0
    same "$(grep -c 'gpu (Skipped)' "$WORK/out")" 2
    machine 'host T4 H100'
    run_suite 0
    same "$(gpus_of gpu | xargs)" '1 1'
    peak_is '1 1'
}

test_a_copy_of_the_build() {
    # shellcheck disable=SC2016 # For CMake.
    source_file sub/CMakeLists.txt 'gpuprobe_add_test(NAME gpu COMMAND ${hold} gpu MIN_CC 9.0)'
    suite <<'END'
add_subdirectory(sub)
END
    cp -R "$BUILD" 'a copy'
    BUILD="$WORK/a copy"
    is_scheduled
    rm -r build
    BUILD="$WORK/a copy/sub"
    is_scheduled
}

test_after_a_configure_that_failed() {
    one_of_each
    sed -i 's/^gpuprobe_add_test.*/gpuprobe_add_test(NAME new COMMAND true)\nmessage(SEND_ERROR stop)/' "$DEMO/CMakeLists.txt"
    configure_fails
    sed -i s/SEND_ERROR/FATAL_ERROR/ "$DEMO/CMakeLists.txt"
    configure_fails
    is_scheduled
}

test_without_gpuprobe_on_the_machine() {
    cp -a "$PREFIX" prefix
    PREFIX=$WORK/prefix one_of_each
    rm -r prefix
    is_scheduled
    rm "$BUILD/gpuprobe-tests/gpuprobe"
    run_suite 8
    result_is cpu Passed
    result_is gpu 'Not Run'
    said 'cannot tell which GPUs'
}

test_a_bad_setting_stops_only_gpu_tests() {
    one_of_each
    GPUPROBE_TIMEOUT=soon run_suite 8
    result_is cpu Passed
    result_is gpu 'Not Run'
    said "'soon' is not a time"
}

test_only_testing_is_writable() {
    use_cmake "$CONFIGURED_CMAKE_FOLDER" # The others may lie in a home folder, with their libraries.
    needs_unprivileged
    one_of_each
    machine 'host T4 H100'
    cp "$(command -v ctest)" own-ctest # Another user may not reach the real one.
    unprivileged ./own-ctest --version >/dev/null 2>&1 || does_not_apply 'another user cannot run this ctest'
    mkdir -p "$BUILD/Testing"
    : >"$LOG"
    chmod -R a+rX,a-w "$BUILD"
    chmod a+rwX "$BUILD/Testing" "$LOG"
    TMPDIR=/nonexistent succeeds unprivileged ./own-ctest --test-dir "$BUILD"
    same "$(gpus_of gpu)" 1
}

test_ctests_own_discovery() {
    needs_cmake 4.4
    # shellcheck disable=SC2016 # For the inner shell.
    source_file cases.sh '[ "$1" = list ] && echo gpu || sh "${0%/*}/hold.sh" "$1"'
    suite <<'END'
discover_tests(COMMAND sh "${CMAKE_SOURCE_DIR}/cases.sh" DISCOVERY_ARGS list DISCOVERY_MATCH "(.+)"
               TEST_NAME "\\1" TEST_ARGS "\\1")
gpuprobe_schedule_tests(MATCHING gpu MIN_CC 9.0)
END
    run_suite 0
    said 'Not Run (Disabled)' no-gpu
    GPUPROBE_REQUIRE_GPU=1 run_suite 8
    machine 'host T4 H100'
    run_suite 0
    same "$(gpus_of gpu)" 1
}

test_odd_names_stay_text() {
    needs ninja
    BUILD="$WORK/a [b] 'c' @d@ é"
    export CMAKE_GENERATOR='Ninja Multi-Config'
    source_file main.c '#include <stdlib.h>
int main(void) { const char *gpus = getenv("CUDA_VISIBLE_DEVICES"); return !gpus || *gpus != 49; }'
    suite <<'END'
add_executable(second main.c)
add_test(NAME by_target COMMAND second)
gpuprobe_schedule_tests(TARGETS second MIN_CC 9.0)
gpuprobe_add_test(NAME [[a;b "${c}" \ [ @d@ #]] COMMAND $<TARGET_FILE:second> MIN_MEMORY 70GB)
cmake_language(DEFER CALL gpuprobe_add_test NAME deferred COMMAND sh -c "test $CUDA_VISIBLE_DEVICES = 1" MIN_CC 8.0)
END
    build --config Release
    run_suite 0 -C Release
    same "$(grep -c '(Skipped)' "$WORK/out")" 3
    machine 'host T4 H100'
    run_suite 0 -C Release
    same "$(grep -c ' Passed ' "$WORK/out")" 3
    run_suite 0 -C Release -R '^a;b'
    said '1/1'
}

test_a_component_with_only_ptx_and_an_older_driver() {
    needs_file "$TEST_TOOLS/cuda12/bin/nvcc"
    export CUDACXX="$TEST_TOOLS/cuda12/bin/nvcc" GPUPROBE_BUILD_FOR=80-virtual
    suite <<'END'
gpuprobe_component(cuda)
gpuprobe_add_test(NAME ptx COMMAND true COMPONENT cuda)
END
    machine 'host H100 cuda=12020'
    run_suite 0 -V
    said 'ptx (Skipped)' 'only with a driver for CUDA 12.4'
    machine 'host H100 cuda=12040'
    run_suite 0
    did_not_say Skipped
}
