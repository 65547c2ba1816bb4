# Writes down which tests need what. scheduler.cmake applies the rules when CTest starts.
#
# The build directory gets its own copy of the scheduler and of the program, and finds them by
# relative paths, so that it can be tested where GpuProbe is not installed, or as a copy. They
# lie outside CMakeFiles, which artifacts leave out and --fresh removes.
#
# The record `tests` has: build, the code that declares each set of needs; rules/<directory>, the
# code that gives them to tests; directories; of_components, each "<needs>=<key>".

# Fails unless the value is a whole number from 1 to `limit`.
function(_gpuprobe_check_count command keyword value limit)
  if(NOT value MATCHES "^[1-9][0-9]*$" OR value GREATER limit)
    message(FATAL_ERROR "${command}: ${keyword} is '${value}', not a whole number from 1 to "
                        "${limit}")
  endif()
endfunction()

# Appends a line to a test's needs, as probe/schedule/examine.c reads them, unless the value is
# empty.
function(_gpuprobe_add_need out flag value)
  if(NOT value STREQUAL "")
    string(REGEX REPLACE "[\r\n]" " " value "${value}")
    set(${out} "${${out}}${flag}=${value}\n" PARENT_SCOPE)
  endif()
endfunction()

# Appends the needs that a component gives its tests on a back end. Sets `out_skip` if it is not
# built for that one.
function(_gpuprobe_add_component_needs out out_skip key backend)
  _gpuprobe_get(component component/${key} name on reason backend description architectures compiler
                toolkit_root toolkit_version)
  _gpuprobe_get(backend backend/${backend} finds_driver)
  if(NOT component_on)
    set(${out_skip} "the component ${component_name} is off: ${component_reason}" PARENT_SCOPE)
    return()
  elseif(NOT backend STREQUAL component_backend)
    set(${out_skip} "the component ${component_name} is built for ${component_backend}"
        PARENT_SCOPE)
    return()
  endif()
  _gpuprobe_add_need(${out} --component "${component_description},mode=${backend}")
  _gpuprobe_add_need(${out} --runs "${component_architectures}")
  if(backend_finds_driver)
    _gpuprobe_add_need(${out} --driver-root "${component_toolkit_root}")
  endif()
  if(component_compiler)
    _gpuprobe_add_need(${out} --toolkit-version "${component_toolkit_version}")
  endif()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Reads the keywords that describe a test's GPUs. Sets `out_needs` to the name of those needs, and
# `out_off` to whether the test's component is off.
function(_gpuprobe_describe_test_needs out_needs out_off command)
  cmake_parse_arguments(arg "" "BACKEND;COMPONENT;GPUS;PERCENT;MIN_CC;MIN_MEMORY;PROJECT" ""
                        ${ARGN})
  _gpuprobe_check_arguments(${command})
  if(NOT DEFINED arg_GPUS)
    set(arg_GPUS 1)
  endif()
  if(NOT DEFINED arg_PERCENT)
    set(arg_PERCENT 100)
  endif()
  _gpuprobe_check_count(${command} GPUS "${arg_GPUS}" 4096)
  _gpuprobe_check_count(${command} PERCENT "${arg_PERCENT}" 100)
  _gpuprobe_backends_named(backend ${command} ${arg_BACKEND})
  set(key "")
  if(DEFINED arg_COMPONENT)
    _gpuprobe_key_of_component(key ${command} "${arg_PROJECT}" "${arg_COMPONENT}")
    _gpuprobe_get(component component/${key} backends backend)
    if(NOT DEFINED arg_BACKEND)
      set(backend ${component_backend})
    elseif(NOT backend IN_LIST component_backends)
      list(JOIN component_backends " or " names)
      message(FATAL_ERROR "${command}: BACKEND is ${arg_BACKEND}, but the component "
                          "${arg_COMPONENT} is for ${names}")
    endif()
  endif()
  set(lines "--backend=${backend}\n--min-devices=${arg_GPUS}\n")
  _gpuprobe_add_need(lines --min-cc "${arg_MIN_CC}")
  _gpuprobe_add_need(lines --min-memory "${arg_MIN_MEMORY}")
  _gpuprobe_first_time(first "${lines}")
  if(first AND (DEFINED arg_MIN_CC OR DEFINED arg_MIN_MEMORY)) # So that a mistake is reported now.
    set(request "")
    _gpuprobe_add(request question test needs "${lines}")
    _gpuprobe_ask(answer/test "${request}")
  endif()

  set(skip "")
  _gpuprobe_get(backend backend/${backend} finds_driver roots)
  if(backend_finds_driver)
    _gpuprobe_add_need(lines --driver-root "${${backend_roots}}")
  endif()
  if(DEFINED arg_COMPONENT)
    _gpuprobe_add_component_needs(lines skip ${key} ${backend})
  endif()
  string(COMPARE NOTEQUAL "${skip}" "" is_off)
  set(${out_off} ${is_off} PARENT_SCOPE)
  foreach(setting IN ITEMS GPUPROBE_DRIVER GPUPROBE_FORCE GPUPROBE_REPLAY GPUPROBE_SYSROOT
                           GPUPROBE_TIMEOUT) # Of the machine that builds.
    if(NOT "${${setting}}" STREQUAL "")
      string(APPEND lines "--cmake-setting=${setting}\n")
    endif()
  endforeach()
  _gpuprobe_declare_test_needs(needs ${command} "${lines}" ${arg_PERCENT} "${skip}" "${key}")
  set(${out_needs} ${needs} PARENT_SCOPE)
endfunction()

# Writes the lines of needs for the program to a file that is named by its content, and sets `out`
# to that.
function(_gpuprobe_declare_test_needs out command lines percent skip key)
  string(MD5 needs "${CMAKE_BINARY_DIR} ${lines} ${percent} ${skip} ${key}")
  set(${out} ${needs} PARENT_SCOPE)
  get_property(code GLOBAL PROPERTY _gpuprobe/tests/build)
  if("${code}" MATCHES "${needs}")
    return()
  elseif(NOT code)
    _gpuprobe_carry_test_tools(code ${command})
  endif()
  file(WRITE "${CMAKE_BINARY_DIR}/gpuprobe-tests/${needs}" "${lines}")
  if(skip STREQUAL "" AND NOT key STREQUAL "")
    _gpuprobe_append(tests of_components "${needs}=${key}")
  endif()
  _gpuprobe_quote(skip "${skip}")
  string(APPEND code
         "_gpuprobe_declare_needs(\"\${_gpuprobe_here}\" ${needs} ${percent} ${skip})\n")
  set_property(GLOBAL PROPERTY _gpuprobe/tests/build "${code}")
endfunction()

# Copies the scheduler and the program into the build, and sets `out` to code that declares them.
function(_gpuprobe_carry_test_tools out command)
  _gpuprobe_require_program(program ${command})
  _gpuprobe_emulated_program(emulated)
  get_filename_component(real_program "${program}" REALPATH)
  get_filename_component(copy "${real_program}" NAME)
  _gpuprobe_module_file(scheduler tests/scheduler.cmake)
  foreach(file IN ITEMS "${scheduler}" "${real_program}") # file(COPY) goes by times alone.
    get_filename_component(name "${file}" NAME)
    configure_file("${file}" "${CMAKE_BINARY_DIR}/gpuprobe-tests/${name}" COPYONLY
                   FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                    WORLD_READ WORLD_EXECUTE)
  endforeach()
  _gpuprobe_quote(programs "${copy};${program}")
  _gpuprobe_quote(emulated "${emulated}")
  string(CONFIGURE [[
include("${_gpuprobe_here}/scheduler.cmake")
string(CONCAT _gpuprobe_programs "${_gpuprobe_here}/" @programs@)
_gpuprobe_declare_build("${_gpuprobe_here}" "${_gpuprobe_programs}" @emulated@)
]] code @ONLY)
  set(${out} "${code}" PARENT_SCOPE)
endfunction()

# Gives the needs to this directory's tests that have a `name`, match a `pattern` or run a `target`.
function(_gpuprobe_add_test_rule kind subject needs)
  set(rules "_gpuprobe/tests/rules/${CMAKE_CURRENT_BINARY_DIR}")
  _gpuprobe_quote(quoted "${subject}")
  if(kind STREQUAL "name")
    string(SUBSTRING "${quoted}" 1 -1 quoted)
    set(code "set(\"_gpuprobe_named/\${_gpuprobe_dir}/${quoted} ${needs})")
  elseif(kind STREQUAL "pattern")
    set(code "_gpuprobe_declare_pattern(\"\${_gpuprobe_dir}\" ${quoted} ${needs})")
  else()
    string(MD5 folder "${subject}")
    _gpuprobe_first_time(first "test target ${CMAKE_CURRENT_BINARY_DIR} ${subject}")
    if(first)
      file(GENERATE OUTPUT "gpuprobe-tests/${folder}/path-$<CONFIG>"
           CONTENT "$<TARGET_FILE:${subject}>")
    endif()
    _gpuprobe_quote(here "${CMAKE_CURRENT_BINARY_DIR}")
    string(CONCAT code [[_gpuprobe_declare_target("${_gpuprobe_dir}" "${_gpuprobe_own}/]]
                       "${folder}\" ${needs} ${here})")
  endif()
  get_property(known GLOBAL PROPERTY "${rules}" SET)
  set_property(GLOBAL APPEND_STRING PROPERTY "${rules}" "${code}\n")

  # CTest may be started in any directory above this one, and must meet the scheduler first.
  set(above "${CMAKE_CURRENT_BINARY_DIR}")
  while(above AND NOT known)
    get_property(above DIRECTORY "${above}" PROPERTY BINARY_DIR)
    set_property(GLOBAL APPEND PROPERTY _gpuprobe/tests/directories "${above}")
    get_property(above DIRECTORY "${above}" PROPERTY PARENT_DIRECTORY)
  endwhile()
  _gpuprobe_set(configure has_tests TRUE)
  _gpuprobe_finish_later()
endfunction()

# The files are named by their content. So after a configure that fails, the tests of the last one
# that worked still find their own rules.
function(_gpuprobe_write_test_rules)
  _gpuprobe_get(its tests of_components)
  foreach(pair IN LISTS its_of_components) # Of two lists in a file of needs, the last counts.
    string(REPLACE "=" ";" pair "${pair}")
    list(POP_FRONT pair needs key)
    _gpuprobe_get(its component/${key} directory compiled)
    if(its_directory)
      file(APPEND "${CMAKE_BINARY_DIR}/gpuprobe-tests/${needs}" "--runs=${its_compiled}\n")
    endif()
  endforeach()
  get_property(build GLOBAL PROPERTY _gpuprobe/tests/build)
  get_property(directories GLOBAL PROPERTY _gpuprobe/tests/directories)
  list(REMOVE_DUPLICATES directories)
  set(version "${build}")
  foreach(directory IN LISTS directories)
    get_property(rules GLOBAL PROPERTY "_gpuprobe/tests/rules/${directory}")
    string(MD5 version "${version}${directory}${rules}")
  endforeach()
  _gpuprobe_remove_unused_test_rules("${directories}")
  set(build_file "${CMAKE_BINARY_DIR}/gpuprobe-tests/build-${version}.cmake")
  file(WRITE "${build_file}" [[
get_filename_component(_gpuprobe_here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
if(DEFINED "_gpuprobe_build/${_gpuprobe_here}/programs")
  return()
endif()
]] "${build}")
  foreach(directory IN LISTS directories)
    _gpuprobe_write_directory_rules("${directory}" "${build_file}" ${version})
  endforeach()
endfunction()

# Removes the rules that no directory's tests use, as they were last generated.
function(_gpuprobe_remove_unused_test_rules directories)
  set(used none)
  set(files "")
  foreach(directory IN LISTS directories)
    if(EXISTS "${directory}/CTestTestfile.cmake")
      file(STRINGS "${directory}/CTestTestfile.cmake" line LIMIT_COUNT 1 REGEX "-tests/rules-")
      if(line MATCHES "/gpuprobe-tests/rules-([0-9a-f]+)")
        set(used ${CMAKE_MATCH_1})
      endif()
    endif()
    string(REGEX REPLACE "([][*?])" "[\\1]" folder "${directory}/gpuprobe-tests")
    file(GLOB found "${folder}/*-*.cmake")
    list(APPEND files ${found})
  endforeach()
  list(FILTER files EXCLUDE REGEX "-${used}\\.cmake$")
  if(files)
    file(REMOVE ${files})
  endif()
endfunction()

# Writes a directory's rules, and has CTest read them before anything else there.
function(_gpuprobe_write_directory_rules directory build_file version)
  get_property(rules GLOBAL PROPERTY "_gpuprobe/tests/rules/${directory}")
  file(RELATIVE_PATH route "${directory}/gpuprobe-tests" "${build_file}")
  _gpuprobe_quote(route "/${route}")
  _gpuprobe_quote(build_file "${build_file}")
  string(CONFIGURE [[
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...4.0)
get_filename_component(_gpuprobe_own "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
string(CONCAT _gpuprobe_build_file "${_gpuprobe_own}" @route@)
if(NOT EXISTS "${_gpuprobe_build_file}") # This directory is a link to somewhere else.
  set(_gpuprobe_build_file @build_file@)
endif()
include("${_gpuprobe_build_file}")
get_filename_component(_gpuprobe_dir CTestTestfile.cmake REALPATH)
]] head @ONLY)
  set(file "gpuprobe-tests/rules-${version}.cmake")
  file(WRITE "${directory}/${file}" "${head}${rules}cmake_policy(POP)\n")

  get_property(first DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILE)
  get_property(others DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES)
  list(FILTER others EXCLUDE REGEX "/gpuprobe-tests/rules-")
  set_property(DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILE)
  string(CONCAT file [[${CMAKE_CURRENT_LIST_FILE}/../]] "${file}") # For CTest to expand.
  set_property(DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES "${file}" ${first} ${others})
endfunction()
