# gpuprobe_schedule_tests([TESTS <name>...] [TARGETS <executable>...] [MATCHING <regex>]
#                         [COMPONENT <component>] [GPUS <n>] [PERCENT <p>] [MIN_CC <8.0>]
#                         [MIN_MEMORY <8GB>] [BACKEND <cuda|hip|ze>] [PROJECT <name>])
#
# Treats other tests of this directory as gpuprobe_add_test does: those named, those that run one of
# the executables (as gtest_discover_tests' do), and those whose name matches.
function(gpuprobe_schedule_tests)
  set(need_keywords BACKEND COMPONENT GPUS PERCENT MIN_CC MIN_MEMORY PROJECT)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "MATCHING;${need_keywords}" "TESTS;TARGETS")
  _gpuprobe_check_arguments(gpuprobe_schedule_tests "${arg_UNPARSED_ARGUMENTS}"
                            "${arg_KEYWORDS_MISSING_VALUES}")
  if(NOT DEFINED arg_TESTS AND NOT DEFINED arg_TARGETS AND NOT DEFINED arg_MATCHING)
    message(FATAL_ERROR "gpuprobe_schedule_tests: give TESTS, TARGETS or MATCHING")
  endif()
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/detail/test_rules.cmake")
  set(needs "")
  foreach(keyword IN LISTS need_keywords)
    if(DEFINED arg_${keyword})
      list(APPEND needs ${keyword} "${arg_${keyword}}")
    endif()
  endforeach()
  _gpuprobe_describe_test_needs(rule test_is_off gpuprobe_schedule_tests ${needs})
  foreach(test IN LISTS arg_TESTS)
    if(NOT TEST "${test}")
      message(FATAL_ERROR "gpuprobe_schedule_tests: '${test}' is not a test of this directory. For "
                          "tests that are discovered later, use TARGETS or MATCHING.")
    endif()
    _gpuprobe_add_test_rule(name "${test}" ${rule})
  endforeach()
  foreach(target IN LISTS arg_TARGETS)
    if(TARGET "${target}")
      _gpuprobe_add_test_rule(target "${target}" ${rule})
    elseif(NOT test_is_off)
      message(FATAL_ERROR "gpuprobe_schedule_tests: '${target}' is not a target")
    endif()
  endforeach()
  if(DEFINED arg_MATCHING)
    string(REGEX MATCH "${arg_MATCHING}" checked "") # So that a bad one fails now.
    _gpuprobe_add_test_rule(pattern "${arg_MATCHING}" ${rule})
  endif()
endfunction()
