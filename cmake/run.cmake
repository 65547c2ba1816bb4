# Runs the program, and stores its answer. Both a configure and `cmake --install` read this file.
#
# An answer is a CMake list of pairs, "name=value". In a value, each character that would steer a
# list is written as % and its code. Some values are such lists of pairs themselves.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...4.0)

# Sets <out>_name and <out>_value to the two parts of a pair.
function(_gpuprobe_split_pair out pair)
  string(REGEX MATCH "^([^=]*)=(.*)$" unused "${pair}")
  set(${out}_name "${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(value "${CMAKE_MATCH_2}")
  if(value MATCHES "%")
    string(REPLACE "%3B" ";" value "${value}")
    string(REPLACE "%5B" "[" value "${value}")
    string(REPLACE "%5C" "\\" value "${value}")
    string(REPLACE "%5D" "]" value "${value}")
    string(REPLACE "%0D" "\r" value "${value}")
    string(REPLACE "%25" "%" value "${value}")
  endif()
  set(${out}_value "${value}" PARENT_SCOPE)
endfunction()

# Runs a command on the request in a file, and makes each pair of its answer a field of the record.
# Further arguments are entries that win over the file's. Sets `out_problem` to "", or to why there
# is no answer.
function(_gpuprobe_run out_problem record command request_file)
  execute_process(COMMAND ${command} cmake-5 -- "${request_file}" ${ARGN} ENCODING UTF-8
                  RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE log
                  ERROR_STRIP_TRAILING_WHITESPACE)
  set(pairs "")
  set(problem "")
  # A preloaded library or an emulator may have printed something before the answer.
  if(result EQUAL 0 AND output MATCHES "\n# answer\n(.*)$")
    set(pairs "${CMAKE_MATCH_1}")
    if(log MATCHES "gpuprobe: ")
      message(NOTICE "${log}")
    endif()
  elseif(result EQUAL 0 OR log MATCHES "unknown command")
    set(problem "GpuProbe: ${command} is of another release than this module, which is \
${GpuProbe_VERSION}. Unset GPUPROBE_EXECUTABLE, or set it to that release's program.")
  elseif(log MATCHES "gpuprobe: ")
    set(problem "${log}")
  else()
    set(problem "GpuProbe: ${command} failed (${result}). ${log}")
  endif()
  set(${out_problem} "${problem}" PARENT_SCOPE)
  foreach(pair IN LISTS pairs)
    if(pair MATCHES "^([^=]+)=([^%]*)$") # Most need no decoding, and this way is faster.
      set_property(GLOBAL PROPERTY "_gpuprobe/${record}/${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
    else()
      _gpuprobe_split_pair(field "${pair}")
      set_property(GLOBAL PROPERTY "_gpuprobe/${record}/${field_name}" "${field_value}")
    endif()
  endforeach()
endfunction()

cmake_policy(POP)
