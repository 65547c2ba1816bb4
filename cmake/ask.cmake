# Putting a question to the program. The table in probe/module/question.c says which entries each
# question takes, and which fields its answer gives.
#
# A request is text: entries of the form name=value, each ended by a record separator. An answer is
# stored in a record, and _gpuprobe_get reads its fields by name. What the program learns in one
# run, it gets back with every later request of the configure, as `known`. Nothing here reads that.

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

# Appends what the program has decided for the components whose keys follow.
function(_gpuprobe_add_decisions out)
  set(all "${${out}}")
  foreach(key IN LISTS ARGN)
    _gpuprobe_get(its component/${key} decision description architectures compiled)
    set(entries "")
    if(its_decision STREQUAL "")
      _gpuprobe_add(entries off "${key} ${its_description},mode=off")
    else()
      _gpuprobe_add(entries decision "${its_decision}")
    endif()
    if(NOT its_compiled STREQUAL its_architectures)
      _gpuprobe_add(entries compiled "${key} ${its_compiled}")
    endif()
    set_property(GLOBAL APPEND_STRING PROPERTY _gpuprobe/configure/decisions "${entries}")
  endforeach()
  # A variable would be copied whole for each component that is appended to it.
  _gpuprobe_get(gathered configure decisions)
  _gpuprobe_set(configure decisions "")
  set(${out} "${all}${gathered_decisions}" PARENT_SCOPE)
endfunction()

# Adds an entry to every later request of this configure.
function(_gpuprobe_add_known name value)
  set(entry "")
  _gpuprobe_add(entry ${name} "${value}")
  set_property(GLOBAL APPEND_STRING PROPERTY _gpuprobe/configure/known "${entry}")
endfunction()

# Sets `out` to a request with the settings, and every way of saying what to build for.
function(_gpuprobe_begin_request out question project)
  _gpuprobe_use_backends(unused GpuProbe)
  _gpuprobe_identifier(project_id "${project}")
  _gpuprobe_own_folder(folder)
  set(entries "")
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
    _gpuprobe_review_cache(${backend} MAY_ASK)
    _gpuprobe_get(its backend/${backend} language roots finds_driver lists open)
    set(ours _gpuprobe_${its_language})
    _gpuprobe_add_variables(entries "" ${its_finds_driver} ${its_lists} ${ours}_chosen
                            ${ours}_union ${ours}_union_project)
    foreach(variable IN LISTS its_roots)
      if(${variable})
        _gpuprobe_add(entries "root ${backend}" "${${variable}}" "root_variable ${backend}"
                      ${variable})
      endif()
    endforeach()
    foreach(variable IN LISTS its_open)
      _gpuprobe_add(entries "unchosen ${variable}" "$CACHE{${variable}}"
                    "first ${variable}" "${_GPUPROBE_FIRST_${variable}}")
    endforeach()
  endforeach()
  set(${out} "${entries}" PARENT_SCOPE)
endfunction()

# Hands a request to a command. If that gives no answer, the configure stops.
function(_gpuprobe_send record command request)
  _gpuprobe_get(its configure known request_file)
  if(its_request_file STREQUAL "") # An editor may be configuring the same directory.
    string(RANDOM LENGTH 16 name)
    _gpuprobe_own_folder(folder)
    set(its_request_file "${folder}/request-${name}")
    _gpuprobe_set(configure request_file "${its_request_file}")
  endif()
  file(WRITE "${its_request_file}" "${request}${its_known}")
  _gpuprobe_run(problem ${record} "${command}" "${its_request_file}")
  file(REMOVE "${its_request_file}")
  _gpuprobe_tidy_after_script()
  if(NOT problem STREQUAL "")
    _gpuprobe_refuse("${problem}")
  endif()
endfunction()

# Passes on each line of a text as a message.
function(_gpuprobe_say_lines level text)
  while(text MATCHES "^([^\n]+)\n?(.*)$")
    set(text "${CMAKE_MATCH_2}")
    message(${level} "${CMAKE_MATCH_1}")
  endwhile()
endfunction()

# In a cross build, has a probe for the target system write the report that an answer waits for.
function(_gpuprobe_probe_under_emulator record)
  _gpuprobe_get(answer ${record} emulated_report emulated_backends)
  _gpuprobe_emulated_program(emulated)
  if(emulated)
    _gpuprobe_begin_request(request emulated "")
    _gpuprobe_add(request emulated_report "${answer_emulated_report}"
                  emulated_backends "${answer_emulated_backends}")
    _gpuprobe_send(answer/emulated "${emulated}" "${request}")
  else()
    _gpuprobe_add_known(lacks_emulated_probe 1)
  endif()
endfunction()

# Stores the answer to a request in a record, and passes on its messages. If there is no program,
# the record gets only `lacks_program`, which is a reason, and `values`.
function(_gpuprobe_ask record request)
  _gpuprobe_program(program)
  if(program STREQUAL "")
    set(reason "the probe could not be built")
    _gpuprobe_set(${record} lacks_program "not-probed: ${reason}")
    _gpuprobe_set(${record} values
                  "STATUS=not-probed;REASON=${reason};USABLE=0;USABLE_COUNT=0;DEVICE_COUNT=0")
    _gpuprobe_tidy_after_script()
    return()
  endif()
  _gpuprobe_send(${record} "${program}" "${request}")
  _gpuprobe_get(answer ${record} learnt notices warnings error is_native reports build_for
                emulated_report)
  if(NOT answer_learnt STREQUAL "")
    _gpuprobe_add_known(known "${answer_learnt}")
  endif()
  _gpuprobe_say_lines(STATUS "${answer_notices}")
  _gpuprobe_say_lines(WARNING "${answer_warnings}")
  if(answer_is_native AND NOT DEFINED PROJECT_SOURCE_DIR)
    _gpuprobe_set(configure probed_before_project TRUE)
  endif()
  if(NOT answer_error STREQUAL "")
    _gpuprobe_refuse("${answer_error}")
  elseif(NOT answer_reports STREQUAL "")
    _gpuprobe_follow_reports("${answer_reports}" "${answer_build_for}")
  elseif(NOT answer_emulated_report STREQUAL "")
    _gpuprobe_probe_under_emulator(${record})
    _gpuprobe_ask(${record} "${request}")
  endif()
endfunction()

# Sets GPUPROBE_<KEY> for each of the machine's values in an answer: GPUPROBE_STATUS,
# GPUPROBE_MAX_CC and so on. It is a macro, so that they reach the caller of the function that uses
# it.
macro(_gpuprobe_publish_values record)
  _gpuprobe_get(machine ${record} values)
  foreach(pair IN LISTS machine_values)
    if(pair MATCHES "^([^=]+)=([^%]*)$")
      set(GPUPROBE_${CMAKE_MATCH_1} "${CMAKE_MATCH_2}" PARENT_SCOPE)
    else()
      _gpuprobe_split_pair(key "${pair}")
      set(GPUPROBE_${key_name} "${key_value}" PARENT_SCOPE)
    endif()
  endforeach()
endmacro()
