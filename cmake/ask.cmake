# Putting a question to the program. probe/module/ is the other side.
#
# A request is entries of the form name=value, each ended by a record separator. The answer is code
# that sets answer_* variables. What the program learns in one run, it gets back with every later
# request of the configure, as `known`. Nothing here reads that.

# Appends pairs of names and values to the request in the variable `out`.
function(_gpuprobe_add out)
  string(ASCII 30 separator)
  foreach(name_at RANGE 1 ${ARGC} 2)
    math(EXPR value_at "${name_at} + 1")
    if(value_at LESS ARGC)
      string(APPEND ${out} "${ARGV${name_at}}=${ARGV${value_at}}${separator}")
    endif()
  endforeach()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Appends the CMake variables whose names follow, as they are, each after the prefix.
function(_gpuprobe_add_variables out prefix)
  string(ASCII 30 separator)
  foreach(name IN LISTS ARGN)
    string(APPEND ${out} "${prefix}${name}=${${name}}${separator}")
  endforeach()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Sets `out` to a request with the settings, and every way of saying what to build for.
function(_gpuprobe_begin_request out question project)
  _gpuprobe_use_backend(unused GpuProbe "")
  _gpuprobe_identifier(project_id "${project}")
  set(entries "")
  _gpuprobe_own_folder(folder)
  _gpuprobe_add(entries question ${question} project "${project_id}" project_name "${project}"
                own_folder "${folder}")
  _gpuprobe_add_variables(
    entries "" CMAKE_BINARY_DIR CMAKE_SOURCE_DIR CMAKE_CURRENT_SOURCE_DIR PROJECT_BINARY_DIR
    PROJECT_SOURCE_DIR CMAKE_CROSSCOMPILING SKBUILD SKBUILD_STATE GPUPROBE_BUILD_FOR
    GPUPROBE_DEFAULT_BUILD_FOR GPUPROBE_DRIVER GPUPROBE_FORCE GPUPROBE_REPLAY GPUPROBE_SYSROOT
    GPUPROBE_TIMEOUT GPUPROBE_VERBOSE)
  if(CMAKE_CROSSCOMPILING)
    _gpuprobe_add_variables(
      entries "" CMAKE_CROSSCOMPILING_EMULATOR CMAKE_HOST_SYSTEM_NAME CMAKE_HOST_SYSTEM_PROCESSOR
      CMAKE_SYSROOT CMAKE_SYSTEM_NAME CMAKE_SYSTEM_PROCESSOR)
  endif()
  _gpuprobe_get(named configure backends)
  foreach(backend IN LISTS named_backends)
    _gpuprobe_read_backend(${backend})
    set(ours _gpuprobe_${backend_LANGUAGE})
    _gpuprobe_add_variables(entries "" ${backend_ROOT} ${backend_FINDS_DRIVER} ${backend_LISTS}
                            ${ours}_request ${ours}_union ${ours}_union_project)
    _gpuprobe_review_cache(${backend} MAY_ASK)
    _gpuprobe_get(lists backend/${backend} open)
    foreach(variable IN LISTS lists_open)
      _gpuprobe_add(entries "unchosen ${variable}" "$CACHE{${variable}}"
                    "first ${variable}" "${_GPUPROBE_FIRST_${variable}}")
    endforeach()
  endforeach()
  set(${out} "${entries}" PARENT_SCOPE)
endfunction()

# Adds entries to what every later request of this configure has.
function(_gpuprobe_add_known name value)
  _gpuprobe_get(its configure known)
  _gpuprobe_add(its_known ${name} "${value}")
  _gpuprobe_set(configure known "${its_known}")
endfunction()

# Runs a command on a request, and sets `out` to its answer. Further arguments are entries that win.
function(_gpuprobe_run out command request)
  _gpuprobe_get(its configure known request_file)
  if(its_request_file STREQUAL "") # An editor may be configuring the same directory.
    string(RANDOM LENGTH 16 name)
    _gpuprobe_own_folder(folder)
    set(its_request_file "${folder}/request-${name}")
    _gpuprobe_set(configure request_file "${its_request_file}")
  endif()
  file(WRITE "${its_request_file}" "${request}${its_known}")
  execute_process(COMMAND ${command} cmake-5 -- "${its_request_file}" ${ARGN} ENCODING UTF-8
                  RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE log
                  ERROR_STRIP_TRAILING_WHITESPACE)
  file(REMOVE "${its_request_file}")
  string(FIND "${output}" "\n# answer\n" start) # A preloaded library may have printed too.
  if(log MATCHES "unknown command" OR (result EQUAL 0 AND start LESS 0))
    _gpuprobe_refuse("GpuProbe: ${command} is of another release than this module, which is \
${GpuProbe_VERSION}. Unset GPUPROBE_EXECUTABLE, or set it to that release's program.")
  elseif(NOT result EQUAL 0 AND log MATCHES "gpuprobe: ")
    _gpuprobe_refuse("${log}")
  elseif(NOT result EQUAL 0)
    _gpuprobe_refuse("GpuProbe: ${command} failed (${result}). ${log}")
  elseif(log MATCHES "gpuprobe: ")
    message(NOTICE "${log}")
  endif()
  string(SUBSTRING "${output}" ${start} -1 answer)
  set(${out} "${answer}" PARENT_SCOPE)
endfunction()

# Passes on each line of a text as a message.
function(_gpuprobe_say_lines level text)
  while(text MATCHES "^([^\n]+)\n?(.*)$")
    set(text "${CMAKE_MATCH_2}")
    message(${level} "${CMAKE_MATCH_1}")
  endwhile()
endfunction()

# Before project(), CMake does not yet know whether this is a cross build.
function(_gpuprobe_refuse_cross_build)
  if(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "GpuProbe answered for this machine before project(), but this is a cross "
                        "build. Set GPUPROBE_BUILD_FOR to portable, a list, a report or none.")
  endif()
endfunction()

# Sets `out` to the answer to a request, after passing on its messages. Its answer_results is code
# that sets the variables of a command's caller.
function(_gpuprobe_ask out request)
  set(answer [[
foreach(_gpuprobe_field IN ITEMS component emulated_report error is_default is_native lacks_program
                                 link_flags list reports wants_libraries)
  set(answer_${_gpuprobe_field} "")
endforeach()
]])
  _gpuprobe_program(program)
  if(program STREQUAL "")
    string(APPEND answer [=[
set(answer_lacks_program "not-probed: the probe could not be built")
set(answer_results [[
set(GPUPROBE_STATUS not-probed PARENT_SCOPE)
set(GPUPROBE_REASON "the probe could not be built" PARENT_SCOPE)
foreach(_gpuprobe_count IN ITEMS USABLE USABLE_COUNT DEVICE_COUNT)
  set(GPUPROBE_${_gpuprobe_count} 0 PARENT_SCOPE)
endforeach()]])]=])
    _gpuprobe_tidy_after_script()
    set(${out} "${answer}" PARENT_SCOPE)
    return()
  endif()
  _gpuprobe_run(given "${program}" "${request}")
  _gpuprobe_tidy_after_script()
  string(APPEND answer "${given}")
  cmake_language(EVAL CODE "${answer}")
  _gpuprobe_add_known(known "${answer_learnt}")
  _gpuprobe_say_lines(STATUS "${answer_notices}")
  _gpuprobe_say_lines(WARNING "${answer_warnings}")
  if(answer_is_native AND NOT DEFINED PROJECT_SOURCE_DIR)
    _gpuprobe_at_end(_gpuprobe_refuse_cross_build)
  endif()
  if(NOT answer_error STREQUAL "")
    _gpuprobe_refuse("${answer_error}")
  elseif(NOT answer_reports STREQUAL "")
    _gpuprobe_follow_reports("${answer_reports}" "${answer_build_for}")
  elseif(NOT answer_emulated_report STREQUAL "") # It cannot answer before that is written.
    _gpuprobe_emulated_program(emulated)
    if(emulated)
      _gpuprobe_run(unused "${emulated}" "${request}" question=emulated
                    "emulated_report=${answer_emulated_report}"
                    "emulated_backends=${answer_emulated_backends}")
    else()
      _gpuprobe_add_known(lacks_emulated_probe 1)
    endif()
    _gpuprobe_ask(answer "${request}")
  endif()
  set(${out} "${answer}" PARENT_SCOPE)
endfunction()
