# shellcheck shell=sh
# shellcheck disable=SC2016 # The dollar signs are for CMake and for the tests' own shells.
# A GPU test behaves as the same test does under plain CTest: one suite is run both ways.

# Every test property. Each program here can be launched, so that CTest picks the GPUs.
properties_suite() {
    cat <<'END'
add_executable(show show.c)
function(shell_test name script)
  add_test(NAME ${name} COMMAND sh -c "${script}")
  if(ARGN)
    set_tests_properties(${name} PROPERTIES ${ARGN})
  endif()
endfunction()
add_test(NAME arguments COMMAND show "" "a;b" "\"\${c}\\" "[" NAME -- $<TARGET_FILE_NAME:show>)
add_test(NAME expanded COMMAND show "a;b" COMMAND_EXPAND_LISTS)
add_test(NAME only_in_debug COMMAND show CONFIGURATIONS Debug)
add_test(NAME shadowed COMMAND true WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}/scripts")
add_test(NAME by_configuration COMMAND false WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}/scripts")
shell_test(fails "exit 3")
shell_test(dies "kill -SEGV $$" WILL_FAIL ON)
shell_test(will_fail "exit 1" WILL_FAIL ON)
shell_test(pass_pattern "echo good && exit 1" PASS_REGULAR_EXPRESSION "^good")
shell_test(fail_pattern "echo bad" FAIL_REGULAR_EXPRESSION bad)
shell_test(skip_pattern "echo later" SKIP_REGULAR_EXPRESSION later)
shell_test(skip_code "exit 5" SKIP_RETURN_CODE 5)
shell_test(disabled true DISABLED ON)
shell_test(needs_file true REQUIRED_FILES absent)
shell_test(no_directory true WORKING_DIRECTORY /no/such/directory)
shell_test(directory pwd WORKING_DIRECTORY /usr)
shell_test(own_path "echo $PATH" ENVIRONMENT PATH=/nowhere)
shell_test(own_setting "echo $GPUPROBE_TIMEOUT" ENVIRONMENT GPUPROBE_TIMEOUT=never)
shell_test(hides_gpus "echo $CUDA_VISIBLE_DEVICES" ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
shell_test(picks_gpus "echo $CUDA_VISIBLE_DEVICES" ENVIRONMENT CUDA_VISIBLE_DEVICES=1,0)
shell_test(modified "echo $WORD" ENVIRONMENT WORD=a ENVIRONMENT_MODIFICATION WORD=string_append:b)
shell_test(slow "exec sleep 30" TIMEOUT 0.3 TIMEOUT_SIGNAL_NAME SIGTERM TIMEOUT_SIGNAL_GRACE_PERIOD 1)
shell_test(slow_after_match "echo now && exec sleep 30")
set_property(TEST slow_after_match PROPERTY TIMEOUT_AFTER_MATCH 0.3 now)
shell_test(setup "echo ready >state" FIXTURES_SETUP state)
shell_test(user "cat state" FIXTURES_REQUIRED state)
shell_test(cleanup "rm state" FIXTURES_CLEANUP state)
shell_test(broken_setup false FIXTURES_SETUP broken)
shell_test(stranded true FIXTURES_REQUIRED broken)
shell_test(ordered true DEPENDS fails COST 9 RUN_SERIAL ON RESOURCE_LOCK mine LABELS chosen)
shell_test(described true PROCESSORS 2 PROCESSOR_AFFINITY ON MEASUREMENT size=1
           ATTACHED_FILES Makefile ATTACHED_FILES_ON_FAIL Makefile)
END
}

# The programs that only CTest can find, or that it must miss.
programs_suite() {
    cat <<'END'
add_executable(show show.c)
add_executable(never_built EXCLUDE_FROM_ALL show.c)
add_test(old_form show old)
add_test(NAME bare_script COMMAND local.sh WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}/scripts")
add_test(NAME relative_script COMMAND ./local.sh WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}/scripts")
add_test(NAME on_own_path COMMAND local.sh)
set_tests_properties(on_own_path PROPERTIES ENVIRONMENT "PATH=${CMAKE_SOURCE_DIR}/scripts")
add_test(NAME not_executable COMMAND "${CMAKE_SOURCE_DIR}/show.c")
add_test(NAME missing_will_fail COMMAND never_built)
set_tests_properties(not_executable missing_will_fail PROPERTIES WILL_FAIL ON)
add_test(NAME missing_pattern COMMAND never_built)
set_tests_properties(missing_pattern PROPERTIES PASS_REGULAR_EXPRESSION never_built)
add_test(NAME maker COMMAND sh -c "rm -f made && cp show made")
set_tests_properties(maker PROPERTIES FIXTURES_SETUP made)
add_test(NAME made_by_fixture COMMAND "${CMAKE_BINARY_DIR}/made" late)
set_tests_properties(made_by_fixture PROPERTIES FIXTURES_REQUIRED made)
END
}

# both_ways <<EOF: builds the suite twice, in plain and in scheduled.
both_ways() {
    source_file show.c '#include <stdio.h>
int main(int argc, char **argv) { while (--argc) printf("<%s>", *++argv); puts(""); return 0; }'
    for script in local.sh true Debug/false; do
        source_file "scripts/$script" "#!/bin/sh
echo this is $script"
        chmod +x "$DEMO/scripts/$script"
    done
    { echo 'include(CTest)' && cat && echo 'if(SCHEDULED)
  gpuprobe_schedule_tests(MATCHING .)
endif()'; } | project
    BUILD=$WORK/plain configure "$@"
    BUILD=$WORK/plain build
    BUILD=$WORK/scheduled configure -DSCHEDULED=ON "$@"
    BUILD=$WORK/scheduled build
    machine 'host A100*2'
}

# The exit code, and each test's result and output, without times and in no particular order.
outcome() {
    status=0
    (cd "$1" && shift && ctest -V "$@") >"$1.log" 2>&1 || status=$?
    echo "exit $status"
    grep -E '^[0-9]+: |#[0-9]+: |^Memory Leak|^(Invalid|Potential)' "$1.log" |
        grep -vE '^[0-9]+: ((Test|MemCheck) (command|timeout)|Environment var| [A-Z_]+=)' |
        sed -E "s|^ *[0-9]+/[0-9]+ +||; s| +[0-9.]+ sec$||; s|$WORK/$1||g" | sort
}

# agree CTEST-OPTION...
agree() {
    outcome plain "$@" >plain.outcome
    outcome scheduled "$@" >scheduled.outcome
    grep -q '#[0-9]*: ' plain.outcome || fail "ctest $* ran nothing: $(cat plain.log)"
    succeeds diff plain.outcome scheduled.outcome
}

test_every_property() {
    properties_suite | both_ways
    machine 'host A100*2'
    agree
    holds scheduled.log '"start" "--"'
    holds plain.outcome '<><a;b><"${c}\><[><NAME><--><show>'
    agree --rerun-failed -E slow
    agree -j4 --schedule-random -C Debug -E slow
    holds plain.outcome 'this is Debug/false'
    agree -R '^user$'
    agree -L chosen --repeat until-fail:2
    agree -I 1,9,2 --stop-on-failure
    agree -T test -E slow
    agree -N
}

test_every_property_when_pinned() {
    { properties_suite && echo 'shell_test(widgets "echo $CTEST_RESOURCE_GROUP_0" RESOURCE_GROUPS widgets:1)'; } |
        both_ways
    machine 'host A100*2'
    agree -j4
    holds scheduled.log CUDA_VISIBLE_DEVICES=0
    echo '{"version": {"major": 1, "minor": 0},
           "local": [{"widgets": [{"id": "w"}], "gpus": [{"id": "0"}, {"id": "1"}]}]}' >own.json
    agree -j4 -E slow --resource-spec-file "$WORK/own.json"
    holds plain.outcome ': widgets'
}

test_programs_are_found_and_missed_alike() {
    programs_suite | both_ways
    machine 'host A100*2'
    agree
    holds plain.outcome '<late>'
    holds plain.outcome '<old>'
    agree -j4 -C Debug
}

test_memcheck_examines_the_test() {
    needs valgrind
    source_file overflow.c '#include <stdlib.h>
int main(void) { volatile char *bytes = malloc(4); bytes[4] = 1; return 0; }'
    both_ways -DMEMORYCHECK_COMMAND_OPTIONS=--error-exitcode=9 <<'END'
add_executable(overflow overflow.c)
add_test(NAME overflow COMMAND overflow)
END
    agree -T memcheck
    holds scheduled/Testing/Temporary/MemoryChecker.1.log 'Invalid write'
    cat >dashboard.cmake <<END
set(CTEST_SOURCE_DIRECTORY "$DEMO")
set(CTEST_BINARY_DIRECTORY "\$ENV{PWD}")
set(CTEST_MEMORYCHECK_COMMAND "$(command -v valgrind)")
set(CTEST_MEMORYCHECK_COMMAND_OPTIONS --error-exitcode=9)
ctest_start(Experimental)
ctest_memcheck()
END
    agree -S "$WORK/dashboard.cmake"
    holds plain.outcome Failed
}

test_own_resource_groups() {
    both_ways <<'END'
add_test(NAME own COMMAND sh -c "echo $CTEST_RESOURCE_GROUP_COUNT $CTEST_RESOURCE_GROUP_0_GPUS $CUDA_VISIBLE_DEVICES")
set_tests_properties(own PROPERTIES RESOURCE_GROUPS gpus:1)
add_test(NAME other COMMAND true)
END
    echo '{"version": {"major": 1, "minor": 0}, "local": [{"gpus": [{"id": "1"}]}]}' >plain/own.json
    cp plain/own.json scheduled
    agree -j2 --resource-spec-file own.json
    holds plain.outcome '1 id:1,slots:1'
    holds plain.outcome 'exit 0'
}

test_generated_resource_file() {
    needs_cmake 3.28
    source_file own.json '{"version": {"major": 1, "minor": 0}, "local": [{"widgets": [{"id": "w"}]}]}'
    both_ways <<'END'
add_test(NAME before COMMAND true)
add_test(NAME generate COMMAND true)
set_tests_properties(generate PROPERTIES FIXTURES_SETUP resources
                     GENERATED_RESOURCE_SPEC_FILE "${CMAKE_SOURCE_DIR}/own.json")
add_test(NAME after COMMAND sh -c "echo $CTEST_RESOURCE_GROUP_0_WIDGETS")
set_tests_properties(after PROPERTIES FIXTURES_REQUIRED resources RESOURCE_GROUPS widgets:1)
END
    agree
    holds plain.outcome id:w
}

test_no_property_hides_the_lack_of_a_gpu() {
    properties_suite | both_ways
    machine
    exits 0 ctest --test-dir scheduled -E disabled
    did_not_say Passed Failed 'Not Run'
    GPUPROBE_REQUIRE_GPU=1 exits 8 ctest --test-dir scheduled -E disabled
    did_not_say Passed Skipped
}
