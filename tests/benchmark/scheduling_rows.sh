# shellcheck shell=sh
# The benchmark's rows for CTest: what it costs to read many GPU tests in order to run one.

# many_tests FOLDER COMMAND [MORE-CODE]: builds a project that has 5,000 tests added by the command.
many_tests() {
    write_project "$1" "find_package(GpuProbe REQUIRED)
enable_testing()
foreach(i RANGE 1 5000)
  $2(NAME test_\${i} COMMAND demo \${i})
endforeach()
${3:-}"
    succeeds cmake -S "$1" -B "$1/build"
    succeeds cmake --build "$1/build"
}

# one_of_many WORK FOLDER RESULT
one_of_many() {
    succeeds ctest --test-dir "$2/build" -R '^test_2500$'
    said "$3"
    row "$1" 'the same among plain tests' '0 0' 21 - ctest --test-dir "$2/build" -R '^test_2500$' -- \
        ctest --test-dir plain_tests/build -R '^test_2500$'
}

row_ctest() {
    many_tests plain_tests add_test
    many_tests gpu_tests gpuprobe_add_test
    many_tests pinned_tests gpuprobe_add_test 'set_tests_properties(test_1 PROPERTIES RESOURCE_GROUPS widgets:1)'
    one_of_many 'ctest for one of 5,000 GPU tests, no GPU' gpu_tests Skipped
    machine 'host H100*8'
    one_of_many 'the same, 8 GPUs' gpu_tests Passed
    one_of_many 'the same, pinned to 8 GPUs' pinned_tests Passed
}
