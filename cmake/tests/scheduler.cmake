# Runs inside CTest as it reads its tests, on the machine that will run them.
#
# A test's command cannot be changed once it is added, and discovered tests are added only now. So
# this takes the place of CTest's add_test, and sends each test on one of these routes:
#
#   plain    unchanged: it needs no GPU, or there is none to book
#   launch   behind `gpuprobe start`, so that CTest may pick its GPUs when it starts
#   direct   unchanged, where the launcher could change its result; its GPUs are fixed beforehand
#   skip     replaced by a stand-in that says why
#   refused  not run, since the program gave no answer
#
# GPU tests and the properties that matter go into a journal (probe/schedule/journal.c). After the
# last test the program reads it, and answers with the properties that book the GPUs.
#
# The state is in variables, which take no command to read. <dir> is the real path of a directory's
# CTestTestfile.cmake, and <needs> a digest. Generated files set the first, so its name is fixed.
#
#   _gpuprobe_named/<dir>/<test>       its needs
#   _gpuprobe_running/<dir>/<file>     the needs of the tests that run the file
#   _gpuprobe_running/<dir>            whether there are any such
#   _gpuprobe_patterns/<dir>           a list of <needs>/<digest>; _gpuprobe_pattern/<digest>
#   _gpuprobe_needs/<needs>/…          build, route, reason, pool
#   _gpuprobe_build/<folder>/…         programs, emulated, needs (a list of <needs>:<percent>)
#   _gpuprobe_run/…                    start, program, scratch, keys
#   _gpuprobe_directory/<list file>    answers that are kept for speed, as are
#   _gpuprobe_macro/<needs>/<count>/<program> and _gpuprobe_found/<program>
#
# The global properties are _gpuprobe_journal, and _gpuprobe_stand_in/<test>, the <dir>s in which
# a test of that name was replaced.
if(COMMAND _gpuprobe_declare_build)
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...4.0)

# Sets a variable for every scope.
function(_gpuprobe_keep variable value)
  set("${variable}" "${value}" CACHE INTERNAL "")
endfunction()

# Sets `out` to the <dir> of the tests that CTest is reading, which is its current directory.
function(_gpuprobe_current_directory out)
  set(directory "${_gpuprobe_directory/${CMAKE_CURRENT_LIST_FILE}}")
  if(NOT directory)
    get_filename_component(directory CTestTestfile.cmake REALPATH)
    get_filename_component(folder "${directory}" DIRECTORY)
    get_filename_component(script "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
    get_filename_component(script_folder "${script}" DIRECTORY)
    if(folder STREQUAL script_folder) # A script from elsewhere may serve several directories.
      _gpuprobe_keep("_gpuprobe_directory/${CMAKE_CURRENT_LIST_FILE}" "${directory}")
    endif()
  endif()
  set(${out} "${directory}" PARENT_SCOPE)
endfunction()

# Declares a build by the folder of its needs. The first of its programs that works is used.
function(_gpuprobe_declare_build folder programs emulated)
  _gpuprobe_keep("_gpuprobe_build/${folder}/programs" "${programs}")
  _gpuprobe_keep("_gpuprobe_build/${folder}/emulated" "${emulated}")
endfunction()

# Declares a set of needs. A reason to skip is known already if the component is off.
function(_gpuprobe_declare_needs folder needs percent skip)
  _gpuprobe_keep(_gpuprobe_needs/${needs}/build "${folder}")
  _gpuprobe_keep(_gpuprobe_needs/${needs}/reason "${skip}")
  if(skip STREQUAL "")
    set(list "_gpuprobe_build/${folder}/needs")
    _gpuprobe_keep("${list}" "${${list}};${needs}:${percent}")
  endif()
endfunction()

# Gives the needs to the directory's tests whose names match.
function(_gpuprobe_declare_pattern directory pattern needs)
  string(MD5 digest "${pattern}")
  _gpuprobe_keep(_gpuprobe_pattern/${digest} "${pattern}")
  _gpuprobe_keep("_gpuprobe_patterns/${directory}"
                 "${_gpuprobe_patterns/${directory}};${needs}/${digest}")
endfunction()

# Gives the needs to the directory's tests that run a target, whose paths are in the folder's files.
# The directory may have moved since it was `built_in` another place.
function(_gpuprobe_declare_target directory folder needs built_in)
  string(REGEX REPLACE "([][*?])" "[\\1]" folder "${folder}")
  file(GLOB files "${folder}/path-*")
  _gpuprobe_keep("_gpuprobe_running/${directory}" TRUE)
  foreach(file IN LISTS files)
    file(READ "${file}" program)
    # The old form of add_test leaves a target's name as it is, for CTest to look for.
    get_filename_component(name "${program}" NAME)
    string(REGEX REPLACE "\\.exe$" "" name "${name}")
    file(RELATIVE_PATH moved "${built_in}" "${program}")
    get_filename_component(moved "${moved}" REALPATH)
    foreach(word IN ITEMS "${program}" "${moved}" "${name}" "./${name}")
      _gpuprobe_keep("_gpuprobe_running/${directory}/${word}" ${needs})
    endforeach()
  endforeach()
endfunction()

# A test's own name wins over a pattern, and that over its program. Sets "" if no rule applies.
function(_gpuprobe_needs_of_test out directory name program arguments)
  set(needs "${_gpuprobe_named/${directory}/${name}}")
  foreach(rule IN LISTS "_gpuprobe_patterns/${directory}")
    if(NOT needs AND rule MATCHES "(.+)/(.+)")
      set(candidate ${CMAKE_MATCH_1})
      set(pattern "${_gpuprobe_pattern/${CMAKE_MATCH_2}}")
      if(name MATCHES "${pattern}")
        set(needs ${candidate})
      endif()
    endif()
  endforeach()
  if(NOT needs)
    set(needs "${_gpuprobe_running/${directory}/${program}}")
  endif()
  # After an emulator or mpirun, only a path is the program.
  foreach(word IN LISTS program arguments)
    if(NOT needs AND word MATCHES "/")
      set(needs "${_gpuprobe_running/${directory}/${word}}")
    endif()
    if(NOT needs AND word MATCHES "/" AND _gpuprobe_running/${directory})
      get_filename_component(word "${word}" REALPATH)
      set(needs "${_gpuprobe_running/${directory}/${word}}")
    endif()
  endforeach()
  set(${out} "${needs}" PARENT_SCOPE)
endfunction()

# Runs the program. Sets `out_code` to the CMake code that it answers, or `out_problem` to why not.
function(_gpuprobe_consult out_code out_problem directory)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${directory}"
                  RESULT_VARIABLE result OUTPUT_VARIABLE answer
                  ERROR_VARIABLE log ERROR_STRIP_TRAILING_WHITESPACE)
  string(FIND "${answer}" "\n# answer\n" start)
  set(${out_code} "" PARENT_SCOPE)
  set(${out_problem} "" PARENT_SCOPE)
  if(NOT result EQUAL 0 OR start EQUAL -1)
    string(REPLACE ";" "," log "${log}") # It may become an entry of a list.
    set(${out_problem} "${ARGV3} failed (${result}). ${log}" PARENT_SCOPE)
    return()
  endif()
  if(log MATCHES "gpuprobe: ")
    message(NOTICE "${log}")
  endif()
  string(SUBSTRING "${answer}" ${start} -1 code)
  set(${out_code} "${code}" PARENT_SCOPE)
endfunction()

# Finds the program that serves this run, and a place for the journal. Sets `out` to any problem.
function(_gpuprobe_prepare_run out folder)
  get_filename_component(start "${_gpuprobe_run/start}" DIRECTORY)
  set(problem "")
  foreach(program IN LISTS "_gpuprobe_build/${folder}/programs")
    if(NOT _gpuprobe_run/scratch)
      _gpuprobe_consult(code problem "${start}" "${program}" schedule -- scratch "${start}/Testing")
      set(answer_folder "")
      cmake_language(EVAL CODE "${code}")
      _gpuprobe_keep(_gpuprobe_run/scratch "${answer_folder}")
      _gpuprobe_keep(_gpuprobe_run/program "${program}")
    endif()
  endforeach()
  set(${out} "${problem}" PARENT_SCOPE)
endfunction()

# Gives a route to each set of needs of a build. The driver is started once for all of them.
function(_gpuprobe_examine_build folder)
  _gpuprobe_prepare_run(problem "${folder}")
  set(all ${_gpuprobe_build/${folder}/needs})
  if(all AND NOT problem)
    set(command_line "")
    if(EXISTS /proc/self/cmdline)
      file(READ /proc/self/cmdline command_line LIMIT 30000 HEX)
      string(STRIP "${command_line}" command_line)
    endif()
    string(HEX "${CTEST_RESOURCE_SPEC_FILE}" users_file)
    set(probe "${_gpuprobe_build/${folder}/emulated}")
    if(NOT probe)
      set(probe "${_gpuprobe_run/program}")
    endif()
    get_filename_component(start "${_gpuprobe_run/start}" DIRECTORY)
    _gpuprobe_consult(code problem "${start}" ${probe} schedule -- examine "x${command_line}"
                      "x${users_file}" "${folder}" ${all})
    cmake_language(EVAL CODE "${code}")
  endif()
  if(problem)
    message(NOTICE "GpuProbe cannot tell which GPUs the tests may use: ${problem}")
  elseif(all)
    set_property(GLOBAL APPEND_STRING PROPERTY _gpuprobe_journal "${answer_journal}")
  endif()
  list(TRANSFORM all REPLACE ":.*" "")
  foreach(needs IN LISTS all)
    if(problem)
      set(answer_route_${needs} refused)
      set(answer_reason_${needs} "${problem}")
    endif()
    _gpuprobe_keep(_gpuprobe_needs/${needs}/route "${answer_route_${needs}}")
    _gpuprobe_keep(_gpuprobe_needs/${needs}/reason "${answer_reason_${needs}}")
    _gpuprobe_keep(_gpuprobe_needs/${needs}/pool "${answer_pool_${needs}}")
  endforeach()
  _gpuprobe_keep("_gpuprobe_build/${folder}/needs" "")
endfunction()

# Sets `out` to the route of a test that has the needs, if any, and runs the program.
function(_gpuprobe_choose_route out needs program)
  set(route plain)
  if(needs AND NOT program STREQUAL "NOT_AVAILABLE")
    if(NOT _gpuprobe_needs/${needs}/route)
      _gpuprobe_examine_build("${_gpuprobe_needs/${needs}/build}")
    endif()
    set(route "${_gpuprobe_needs/${needs}/route}")
  endif()
  if(NOT route) # Its component is off.
    set(route skip)
  elseif(route STREQUAL "launch")
    # Only CTest can report a missing program, so launch none that might turn out to be missing.
    set(_gpuprobe_file _gpuprobe_file-NOTFOUND)
    if(IS_ABSOLUTE "${program}" OR program MATCHES "^[^/;]+$")
      find_program(_gpuprobe_file NAMES "${program}" PATHS ENV PATH NO_DEFAULT_PATH)
    endif()
    if(NOT _gpuprobe_file)
      set(route direct)
    endif()
    _gpuprobe_keep("_gpuprobe_found/${program}" "${_gpuprobe_file}")
    unset(_gpuprobe_file CACHE)
  endif()
  if(route MATCHES "skip|refused")
    _gpuprobe_keep(_gpuprobe_run/keys "${_gpuprobe_booking_keys}|${_gpuprobe_result_keys}")
  endif()
  set(${out} ${route} PARENT_SCOPE)
endfunction()

# Notes a GPU test whose command is unchanged.
function(_gpuprobe_note_direct_test name needs)
  string(HEX "${name}" name)
  set_property(GLOBAL APPEND_STRING PROPERTY _gpuprobe_journal "test ${name} ${needs} direct\n")
endfunction()

# Notes a property that may bear on how a test, or any other, is booked.
function(_gpuprobe_note_property name key value)
  if(key MATCHES "RESOURCE|FIXTURES" OR value MATCHES "${_gpuprobe_device_variables}")
    string(HEX "${name}" name)
    string(HEX "${value}" value)
    set_property(GLOBAL APPEND_STRING PROPERTY _gpuprobe_journal
                 "property ${name} ${key} ${value}\n")
  endif()
endfunction()

# Defines a macro that ends a call with the arguments of the function that uses it, from `first` on.
# Only a reference to each keeps empty ones and semicolons, and an EVAL for each test would be slow.
# A further argument is code that follows the call.
function(_gpuprobe_define_relay macro call first count)
  while(first LESS count)
    string(APPEND call " \"\${ARGV\${}${first}}\"") # ${} hides it from the macro's own arguments.
    math(EXPR first "${first} + 1")
  endwhile()
  cmake_language(EVAL CODE "macro(${macro})\n${call})\n${ARGN}\nendmacro()")
endfunction()

# Redefining a command leaves the old one under a name with one more underscore. Moving CTest's own
# two steps down keeps them within reach when another script redefines them too.
foreach(_gpuprobe_command IN ITEMS add_test set_tests_properties)
  if(NOT COMMAND _${_gpuprobe_command})
    cmake_language(EVAL CODE "function(${_gpuprobe_command})\nendfunction()")
  endif()
  cmake_language(EVAL CODE "function(_${_gpuprobe_command})\nendfunction()")
endforeach()

# Defines a macro with which add_test, below, adds a test that says why the real one does not run.
function(_gpuprobe_define_stand_in macro route)
  # Not SKIP_RETURN_CODE, which would also change a test of the same name in another directory.
  set(property [[SKIP_REGULAR_EXPRESSION "gpuprobe: skipping this test: "]])
  if(route STREQUAL "refused") # CTest names the file that it lacks: no program has to work.
    set(property [[REQUIRED_FILES "an answer from GpuProbe: ${_gpuprobe_needs/${needs}/reason}"]])
  endif()
  string(CONFIGURE [[
    __add_test("${_name}" "${_gpuprobe_run/program}" skip -- "${_gpuprobe_needs/${needs}/reason}")
    __set_tests_properties("${_name}" PROPERTIES @property@)
    set_property(GLOBAL APPEND PROPERTY "_gpuprobe_stand_in/${_name}" "${directory}"]] call @ONLY)
  _gpuprobe_define_relay(${macro} "${call}" 0 0)
endfunction()

# Sets `out` to a macro with which add_test, below, sends a test of `count` arguments on its route.
function(_gpuprobe_route_macro out needs program count)
  set(macro "${_gpuprobe_macro/${needs}/${count}/${program}}")
  if(NOT macro)
    _gpuprobe_choose_route(route "${needs}" "${program}")
    set(macro _gpuprobe_${route}_${count})
    if(route STREQUAL "launch")
      _gpuprobe_define_relay(${macro} [[
        string(HEX "${_name}" hex)
        set_property(GLOBAL APPEND_STRING PROPERTY _gpuprobe_journal
                     "test ${hex} ${needs} launch\n")
        __add_test("${_name}" "${_gpuprobe_run/program}" start --
                   "${_gpuprobe_needs/${needs}/pool}" "${CTEST_CONFIGURATION_TYPE}"
                   "${_gpuprobe_found/${_program}}"]] 1 ${count})
    elseif(route STREQUAL "direct")
      _gpuprobe_define_relay(${macro} "__add_test(" 0 ${count}
                             [[_gpuprobe_note_direct_test("${_name}" ${needs})]])
    elseif(route STREQUAL "plain")
      _gpuprobe_define_relay(${macro} "__add_test(" 0 ${count})
    else()
      _gpuprobe_define_stand_in(${macro} ${route})
    endif()
    _gpuprobe_keep("_gpuprobe_macro/${needs}/${count}/${program}" ${macro})
  endif()
  set(${out} ${macro} PARENT_SCOPE)
endfunction()

# Stands in for CTest's own. It runs for every test, so each command here counts.
function(add_test _name _program)
  set(directory "${_gpuprobe_directory/${CMAKE_CURRENT_LIST_FILE}}")
  set(needs "${_gpuprobe_named/${directory}/${_name}}")
  set(macro "${_gpuprobe_macro/${needs}/${ARGC}/${_program}}")
  if(NOT needs OR NOT macro OR ARGN MATCHES "${_gpuprobe_device_variables}")
    _gpuprobe_current_directory(directory)
    _gpuprobe_needs_of_test(needs "${directory}" "${_name}" "${_program}" "${ARGN}")
    _gpuprobe_route_macro(macro "${needs}" "${_program}" ${ARGC})
    cmake_language(CALL ${macro})
    if(needs) # The command may be `env VARIABLE=…`.
      _gpuprobe_note_property("${_name}" COMMAND "${ARGN}")
    endif()
    return()
  endif()
  cmake_language(CALL ${macro})
endfunction()

# Sets one property. A stand-in gets none that judges the real test, or that it could not meet.
function(_gpuprobe_set_property name key value)
  _gpuprobe_current_directory(directory)
  get_property(stand_ins GLOBAL PROPERTY "_gpuprobe_stand_in/${name}")
  if(stand_ins AND key MATCHES "^(${_gpuprobe_result_keys}|RESOURCE_GROUPS)$")
    if(directory IN_LIST stand_ins)
      return()
    endif()
    # A namesake's property reaches the stand-in too, which must then fail by a signal.
    __set_tests_properties("${name}" PROPERTIES ENVIRONMENT GPUPROBE_IGNORES_EXIT_CODE=1)
  endif()
  __set_tests_properties("${name}" PROPERTIES "${key}" "${value}")
  if(key MATCHES "^(${_gpuprobe_booking_keys})$")
    _gpuprobe_note_property("${name}" ${key} "${value}")
  endif()
endfunction()

# Takes the arguments of set_tests_properties, and sets one property of one test at a time.
function(_gpuprobe_set_each_property)
  set(names 0)
  while(names LESS ARGC AND NOT ARGV${names} STREQUAL "PROPERTIES")
    math(EXPR names "${names} + 1")
  endwhile()
  math(EXPR last_name "${names} - 1")
  math(EXPR value "${names} + 2")
  while(names AND value LESS ARGC)
    math(EXPR key "${value} - 1")
    foreach(name RANGE ${last_name})
      _gpuprobe_set_property("${ARGV${name}}" "${ARGV${key}}" "${ARGV${value}}")
    endforeach()
    math(EXPR value "${value} + 2")
  endwhile()
endfunction()

# Sets `out` to a macro with which set_tests_properties, below, passes on these arguments.
function(_gpuprobe_properties_macro out arguments count)
  set(command __set_tests_properties)
  if(arguments MATCHES ";(${_gpuprobe_run/keys});")
    set(command _gpuprobe_set_each_property)
  endif()
  if(NOT COMMAND _gpuprobe${command}_${count})
    _gpuprobe_define_relay(_gpuprobe${command}_${count} "${command}(" 0 ${count})
  endif()
  set(${out} _gpuprobe${command}_${count} PARENT_SCOPE)
endfunction()

# Stands in for CTest's own, and looks closer only at calls that have one of the keys.
function(set_tests_properties)
  if(ARGC EQUAL 4 AND ARGV2 STREQUAL "_BACKTRACE_TRIPLES") # All that most tests have.
    __set_tests_properties("${ARGV0}" "${ARGV1}" "${ARGV2}" "${ARGV3}")
  else()
    _gpuprobe_properties_macro(macro "${ARGV}" ${ARGC})
    cmake_language(CALL ${macro})
  endif()
endfunction()

# CTest 4.4's discover_tests adds tests without add_test, so their commands cannot be changed: they
# are pinned, and kept from running where they would be skipped.
function(_gpuprobe_schedule_discovered names)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DISCOVERY_MATCH;TEST_NAME;TEST_LIST"
                        "COMMAND;DISCOVERY_ARGS;DISCOVERY_PROPERTIES;TEST_ARGS;TEST_PROPERTIES")
  _gpuprobe_current_directory(directory)
  list(TRANSFORM arg_COMMAND REPLACE "^TEST_EXECUTABLE=" "") # GoogleTest's script, from 4.5.
  foreach(name IN LISTS names)
    _gpuprobe_needs_of_test(needs "${directory}" "${name}" "" "${arg_COMMAND}")
    _gpuprobe_choose_route(route "${needs}" "")
    set(reason "${_gpuprobe_needs/${needs}/reason}")
    if(route STREQUAL "direct")
      _gpuprobe_note_direct_test("${name}" ${needs})
    elseif(route STREQUAL "skip" AND NOT "$ENV{GPUPROBE_REQUIRE_GPU}")
      message(NOTICE "gpuprobe: disabling ${name}: ${reason}")
      __set_tests_properties("${name}" PROPERTIES DISABLED ON)
    elseif(NOT route STREQUAL "plain")
      string(REPLACE ";" "," reason "${reason}")
      __set_tests_properties("${name}" PROPERTIES REQUIRED_FILES "a GPU: ${reason}")
    endif()
    set(key "")
    foreach(word IN LISTS arg_TEST_PROPERTIES)
      if(key MATCHES "^(${_gpuprobe_booking_keys})$")
        _gpuprobe_note_property("${name}" ${key} "${word}")
      endif()
      set(key "${word}")
    endforeach()
  endforeach()
endfunction()

if(COMMAND discover_tests AND NOT COMMAND _discover_tests)
  # Stands in for CTest's own, to learn the names of the tests.
  function(discover_tests)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" TEST_LIST "")
    _gpuprobe_define_relay(_gpuprobe_discover "_discover_tests(TEST_LIST names" 0 ${ARGC})
    _gpuprobe_discover()
    if(DEFINED arg_TEST_LIST)
      set(names "${${arg_TEST_LIST}}")
      set(${arg_TEST_LIST} "${names}" PARENT_SCOPE)
    endif()
    _gpuprobe_define_relay(_gpuprobe_discover
                           [[_gpuprobe_schedule_discovered("${names}"]] 0 ${ARGC})
    _gpuprobe_discover()
  endfunction()
endif()

# CTest reads CTEST_RESOURCE_SPEC_FILE once after the last test, outside any file. That is the only
# moment at which all tests and their properties are known, and can still be changed.
function(_gpuprobe_book_tests variable access users_file reading_file)
  if(NOT reading_file STREQUAL "" OR NOT access MATCHES "READ" OR NOT _gpuprobe_run/scratch)
    return()
  endif()
  get_property(journal GLOBAL PROPERTY _gpuprobe_journal)
  get_filename_component(top CTestTestfile.cmake REALPATH)
  if(NOT top STREQUAL "${_gpuprobe_run/start}") # A superbuild's tests were read before this file.
    string(APPEND journal "unseen\n")
  endif()
  if(NOT users_file STREQUAL "")
    string(HEX "${users_file}" users_file)
    string(APPEND journal "variable ${users_file}\n")
  endif()
  set(file "${_gpuprobe_run/scratch}/journal")
  file(WRITE "${file}" "${journal}")
  _gpuprobe_consult(code problem . "${_gpuprobe_run/program}" schedule -- book "${file}")
  file(REMOVE_RECURSE "${_gpuprobe_run/scratch}")
  if(problem)
    message(FATAL_ERROR "GpuProbe cannot book the GPUs of the tests: ${problem}")
  endif()
  cmake_language(EVAL CODE "${code}")
  if(answer_resource_file)
    set(${variable} "${answer_resource_file}" PARENT_SCOPE)
  endif()
endfunction()
variable_watch(CTEST_RESOURCE_SPEC_FILE _gpuprobe_book_tests)

_gpuprobe_keep(_gpuprobe_booking_keys "ENVIRONMENT|ENVIRONMENT_MODIFICATION|RESOURCE_GROUPS|\
GENERATED_RESOURCE_SPEC_FILE|FIXTURES_SETUP|FIXTURES_CLEANUP")
# What the back ends' variables that pick or order GPUs end in.
_gpuprobe_keep(_gpuprobe_device_variables "_VISIBLE_DEVICES|_DEVICE_ORDER|_AFFINITY_MASK")
_gpuprobe_keep(_gpuprobe_result_keys "WILL_FAIL|SKIP_RETURN_CODE|SKIP_REGULAR_EXPRESSION|\
PASS_REGULAR_EXPRESSION|REQUIRED_FILES|WORKING_DIRECTORY")
_gpuprobe_keep(_gpuprobe_run/keys "${_gpuprobe_booking_keys}")
get_filename_component(_gpuprobe_start CTestTestfile.cmake REALPATH)
_gpuprobe_keep(_gpuprobe_run/start "${_gpuprobe_start}")
cmake_policy(POP)
