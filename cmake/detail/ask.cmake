# Putting a question to the gpuprobe program. probe/cli/cmake.c is the other side.
#
# A request is text with one option on each line. An answer is a file of answer_<name> variables.
# No answer outlives its configure: the program keeps what is slow to learn, and checks it first.

# Stops the configure. What it took from the environment is not kept, since that may be the cause.
function(_gpuprobe_refuse text)
  _gpuprobe_get(taken configure from_environment)
  foreach(entry IN LISTS taken_from_environment)
    unset(${entry} CACHE)
  endforeach()
  message(FATAL_ERROR "${text}")
endfunction()

# Has a command answer a request. Sets `out` to the answer's file, which lasts until the next call.
function(_gpuprobe_run out command memo_folder request)
  _gpuprobe_get(configure configure session)
  if(configure_session STREQUAL "")
    string(RANDOM LENGTH 24 configure_session)
    string(TIMESTAMP configure_session "${configure_session}-%s")
    _gpuprobe_set(configure session "${configure_session}")
  endif()
  _gpuprobe_state_path(file question)
  file(REMOVE "${file}" "${file}.cmake") # Some file systems flush a file that is overwritten.
  file(WRITE "${file}" "--protocol=3\n--cache-dir=${memo_folder}\n--session=${configure_session}\n"
                       "--answer=${file}.cmake\n${request}")
  execute_process(COMMAND ${command} "--request=${file}" cmake RESULT_VARIABLE result OUTPUT_QUIET
                  ERROR_VARIABLE log ERROR_STRIP_TRAILING_WHITESPACE)
  if(log MATCHES "unknown option '--protocol" OR (result EQUAL 0 AND NOT EXISTS "${file}.cmake"))
    _gpuprobe_refuse("GpuProbe: ${command} is of another release than this module, which is \
${GpuProbe_VERSION}. Unset GPUPROBE_EXECUTABLE, or set it to that release's program.")
  elseif(NOT result EQUAL 0 AND log MATCHES "gpuprobe: ")
    _gpuprobe_refuse("${log}")
  elseif(NOT result EQUAL 0)
    _gpuprobe_refuse("GpuProbe: ${command} failed (${result}). ${log}")
  elseif(log MATCHES "gpuprobe: ")
    message(NOTICE "${log}")
  endif()
  set(${out} "${file}.cmake" PARENT_SCOPE)
endfunction()

# Sets `out` to the file with the answer to a request.
function(_gpuprobe_ask out request)
  _gpuprobe_program(program)
  if(program STREQUAL "")
    set(${out} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/no_program.cmake" PARENT_SCOPE)
    return()
  endif()
  _gpuprobe_state_path(memos memos)
  _gpuprobe_run(answer "${program}" "${memos}" "${request}")
  set(${out} "${answer}" PARENT_SCOPE)
endfunction()

# Sets `out` to one field of an answer that cannot change during a configure, which is asked once.
function(_gpuprobe_look_up out field request)
  string(MD5 key "${request}")
  _gpuprobe_get(kept answers ${key})
  if(kept_${key} STREQUAL "")
    _gpuprobe_ask(answer "${request}")
    file(READ "${answer}" kept_${key})
    _gpuprobe_set(answers ${key} "${kept_${key}}")
  endif()
  cmake_language(EVAL CODE "${kept_${key}}")
  set(${out} "${answer_${field}}" PARENT_SCOPE)
endfunction()

# Has the emulator describe the machine of a cross build, once for each set of back ends. Adds the
# report to a request.
function(_gpuprobe_add_emulated_report out backends)
  _gpuprobe_emulated_program(command)
  list(JOIN backends - subject)
  _gpuprobe_state_path(folder emulated/${subject})
  _gpuprobe_first_time(first "emulated report ${subject}")
  if(first AND command)
    list(JOIN backends "\n--ask=" asked)
    set(question "--question=values\n--save-report=${folder}/report.json\n--ask=${asked}\n")
    _gpuprobe_add_settings(question)
    _gpuprobe_run(unused "${command}" "${folder}" "${question}")
  endif()
  if(command)
    set(${out} "${${out}}--machine-report=${folder}/report.json\n" PARENT_SCOPE)
  endif()
endfunction()

# The same as _gpuprobe_ask for a question about the target, whose notices it passes on. A QUIET
# caller does not hear advice about a GPU that is usable. The values are those of the back ends that
# the project has asked about; one that the question itself is about may follow.
function(_gpuprobe_ask_about_target out project_id request quiet)
  _gpuprobe_get(asked project/${project_id} backends)
  _gpuprobe_add_asked(request ${project_id})
  _gpuprobe_add_target_options(request ${asked_backends} ${ARGN})
  _gpuprobe_add_settings(request)
  _gpuprobe_add(request --known-values "${_gpuprobe_values}")
  set(offer "")
  if(CMAKE_CROSSCOMPILING AND CMAKE_CROSSCOMPILING_EMULATOR)
    set(offer "--has-emulator\n")
  endif()
  _gpuprobe_ask(answer "${request}${offer}")
  include("${answer}")
  if(answer_wants_emulated_report)
    _gpuprobe_add_emulated_report(request "${answer_backends}")
    _gpuprobe_ask(answer "${request}")
    include("${answer}")
  endif()
  set(${out} "${answer}" PARENT_SCOPE)

  if(answer_reports)
    _gpuprobe_follow_reports("${answer_reports}" "${answer_request}")
  endif()
  while(answer_notices MATCHES "^([^\n]+)\n?(.*)$")
    set(answer_notices "${CMAKE_MATCH_2}")
    _gpuprobe_say_once(STATUS "${CMAKE_MATCH_1}")
  endwhile()
  if(NOT answer_has_values)
    return()
  endif()
  if(answer_packaging_warning AND NOT _GPUPROBE_WARNED_OF_PACKAGING)
    set(_GPUPROBE_WARNED_OF_PACKAGING TRUE CACHE INTERNAL "Once for each build directory")
    message(WARNING "GpuProbe: ${answer_packaging_warning}.")
  endif()
  if(answer_warning)
    _gpuprobe_say_once(WARNING "${answer_warning}.")
  endif()
  if(answer_advice AND NOT quiet)
    _gpuprobe_say_once(STATUS "${answer_verdict}")
  endif()
endfunction()

# Reads the answer whose file the variable names, and gives its values to the caller of the function
# that this stands in. Most commands find them as the one before left them.
macro(_gpuprobe_read_answer file_variable)
  include("${${file_variable}}")
  if(answer_has_values AND NOT _gpuprobe_values STREQUAL answer_values_digest)
    set(_gpuprobe_values "${answer_values_digest}" PARENT_SCOPE)
    foreach(_gpuprobe_key IN LISTS answer_values)
      set(GPUPROBE_${_gpuprobe_key} "${answer_value_${_gpuprobe_key}}" PARENT_SCOPE)
    endforeach()
  endif()
endmacro()
