# gpuprobe_add_test(NAME <name> COMMAND <command> [<argument>...] [COMPONENT <component>]
#                   [GPUS <n>] [PERCENT <p>] [MIN_CC <8.0>] [MIN_MEMORY <8GB>] [PROJECT <name>]
#                   [BACKEND <cuda|hip|ze>] [<other arguments of add_test>])
#
# Adds a test that gets GPUs of its own when CTest runs, or is skipped with the reason.
function(gpuprobe_add_test)
  set(need_keywords BACKEND COMPONENT GPUS PERCENT MIN_CC MIN_MEMORY PROJECT)
  # The arguments go on by reference, so that empty ones and semicolons survive.
  set(for_add_test "")
  set(as_list "")
  set(fits_a_list TRUE)
  set(needs "")
  set(keyword "")
  set(name "")
  foreach(index RANGE ${ARGC})
    if(index EQUAL ARGC)
      break()
    elseif(NOT keyword STREQUAL "")
      if(keyword STREQUAL "NAME")
        set(name "${ARGV${index}}")
      else()
        list(APPEND needs ${keyword} "${ARGV${index}}")
      endif()
      set(keyword "")
    elseif(ARGV${index} IN_LIST need_keywords
           OR (ARGV${index} STREQUAL "NAME" AND name STREQUAL ""))
      set(keyword "${ARGV${index}}")
    else()
      string(APPEND for_add_test " \"\${ARGV${index}}\"")
      list(APPEND as_list "${ARGV${index}}")
      if(NOT ARGV${index} MATCHES "^[^][;\\]+$")
        set(fits_a_list FALSE)
      endif()
    endif()
  endforeach()
  if(NOT keyword STREQUAL "")
    message(FATAL_ERROR "gpuprobe_add_test: ${keyword} needs a value")
  elseif(name STREQUAL "" OR NOT ARGV MATCHES "(^|;)COMMAND;")
    message(FATAL_ERROR "gpuprobe_add_test: NAME and COMMAND are required")
  endif()

  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/detail/test_rules.cmake")
  _gpuprobe_describe_test_needs(rule test_is_off gpuprobe_add_test ${needs})
  if(test_is_off) # Its program may not exist, even as a target.
    cmake_parse_arguments(PARSE_ARGV 0 arg COMMAND_EXPAND_LISTS "NAME;WORKING_DIRECTORY"
                          "COMMAND;CONFIGURATIONS;${need_keywords}")
    add_test(NAME "${name}" COMMAND "${CMAKE_COMMAND}" -E false
             CONFIGURATIONS ${arg_CONFIGURATIONS})
  elseif(fits_a_list) # EVAL would lengthen the backtrace that CTest reads in each run.
    add_test(NAME "${name}" ${as_list})
  else()
    cmake_language(EVAL CODE "add_test(NAME \"\${name}\"${for_add_test})")
  endif()
  _gpuprobe_add_test_rule(name "${name}" ${rule})
endfunction()
