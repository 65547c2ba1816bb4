# GpuProbe: which GPUs does this machine really have, and what should be built for them?
#
# Include this file, or use find_package(GpuProbe). docs/cmake.md is the manual. The gpuprobe
# program makes every decision; the module hands it CMake's variables and applies its answers.

if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "GpuProbe needs CMake 3.20 or later; this is ${CMAKE_VERSION}")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/version.cmake")
# With several copies in one build, the first serves them all.
if(COMMAND gpuprobe_detect)
  if("$CACHE{GpuProbe_VERSION}" VERSION_LESS _gpuprobe_version)
    _gpuprobe_describe_copies(_gpuprobe_copies ${_gpuprobe_version} "${CMAKE_CURRENT_LIST_DIR}")
    message(WARNING "${_gpuprobe_copies}")
    unset(_gpuprobe_copies)
  endif()
  unset(_gpuprobe_version)
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...4.0)

# In the cache, so that the parent of a vendored copy sees it too.
set(GpuProbe_VERSION "${_gpuprobe_version}" CACHE INTERNAL "The version of GpuProbe")
set_property(GLOBAL PROPERTY _gpuprobe/serving_folder "${CMAKE_CURRENT_LIST_DIR}")
unset(_gpuprobe_version)

# gpuprobe_detect([BACKEND <hip>] [REQUIRED] [QUIET])
#
# Sets GPUPROBE_STATUS, GPUPROBE_USABLE_COUNT and the other values. REQUIRED fails if hardware was
# looked at and the back end can use no GPU.
function(gpuprobe_detect)
  cmake_parse_arguments(PARSE_ARGV 0 arg "REQUIRED;QUIET" "BACKEND" "")
  _gpuprobe_check_arguments(gpuprobe_detect)
  _gpuprobe_use_backends(backend gpuprobe_detect ${arg_BACKEND})
  _gpuprobe_begin_request(request detect "${PROJECT_NAME}")
  _gpuprobe_add(request backend "${backend}" required ${arg_REQUIRED} quiet ${arg_QUIET})
  _gpuprobe_ask(answer/detect "${request}")
  _gpuprobe_get(answer answer/detect lacks_program)
  if(arg_REQUIRED AND answer_lacks_program)
    message(FATAL_ERROR "gpuprobe_detect: a usable GPU is required, but ${answer_lacks_program}")
  endif()
  _gpuprobe_publish_values(answer/detect)
endfunction()

# gpuprobe_component(<name> [BACKEND <hip>...]
#     [MIN_CC <8.0>] [MIN_MEMORY <8GB>] [MIN_DEVICES <n>] [MIN_DRIVER <12.4>] [MIN_TOOLKIT <12.4>]
#     [ARCHITECTURES <90a>... | PREFER <120a>...] [LIBRARIES <library>...] [DEPENDS <component>...]
#     [DRIVER_ONLY | VENDOR <amd>] [OPTION <variable>] [DEFAULT <mode>] [DOC <text>]
#     [NO_LANGUAGE [COMPILER <file>]] [PROJECT <name>])
#
# Adds the switch <PROJECT>_WITH_<NAME> (AUTO, ON, OFF or a back end), and sets
# <PROJECT>_HAVE_<NAME> and <PROJECT>_<NAME>_BACKEND, _ARCHITECTURES, _TOOLKIT_VERSION, _COMPILER,
# _COMPILER_FLAGS, _TORCH_ARCH_LIST and _REASON. It is a macro because a language can only be
# enabled at file scope.
macro(gpuprobe_component)
  _gpuprobe_decide_component(_gpuprobe_key _gpuprobe_language "${CMAKE_CURRENT_FUNCTION}" ${ARGV})
  if(_gpuprobe_language)
    _gpuprobe_before_enabling(${_gpuprobe_key})
    enable_language(${_gpuprobe_language})
    _gpuprobe_after_enabling(${_gpuprobe_key})
  endif()
  _gpuprobe_publish_component(${_gpuprobe_key})
  unset(_gpuprobe_key)
  unset(_gpuprobe_language)
endmacro()

# gpuprobe_select(<name> FROM <component>... [FALLBACK <word>] [PROJECT <name>])
#
# Sets <PROJECT>_<NAME> to the first of the components that is switched ON; else the first that is
# on for a usable GPU; else the first that is on; else the fallback, without which that is an error.
function(gpuprobe_select name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FALLBACK;PROJECT" "FROM")
  _gpuprobe_check_arguments(gpuprobe_select)
  if(NOT DEFINED arg_FROM)
    message(FATAL_ERROR "gpuprobe_select: FROM <component>... is missing")
  endif()
  _gpuprobe_project(project "${arg_PROJECT}")
  foreach(rank IN ITEMS required serving on)
    set(all_${rank} "")
  endforeach()
  set(reasons "")
  foreach(component IN LISTS arg_FROM)
    _gpuprobe_key_of_component(key gpuprobe_select "${project}" "${component}")
    _gpuprobe_get(component component/${key} mode on serves_a_gpu reason)
    string(TOUPPER "${component_mode}" mode)
    if(component_on AND NOT mode MATCHES AUTO)
      list(APPEND all_required "${component}")
    elseif(component_on AND component_serves_a_gpu)
      list(APPEND all_serving "${component}")
    elseif(component_on)
      list(APPEND all_on "${component}")
    endif()
    string(APPEND reasons "\n  ${component}: ${component_reason}")
  endforeach()
  set(candidates ${all_required} ${all_serving} ${all_on} ${arg_FALLBACK})
  _gpuprobe_append(project/${project_id} fallbacks "${arg_FALLBACK}")
  if("${candidates}" STREQUAL "")
    message(FATAL_ERROR "gpuprobe_select: no component for ${name} is on, and there is no "
                        "FALLBACK:${reasons}")
  endif()
  list(GET candidates 0 selected)
  _gpuprobe_identifier(id "${name}")
  message(STATUS "${project}: ${name} is ${selected}")
  set(${project_id}_${id} "${selected}" PARENT_SCOPE)
endfunction()

# gpuprobe_target_component(<target> <component> [PUBLIC] [SOURCES <file>...] [PROJECT <name>])
#
# Does nothing if the component is off, or is a selection's fallback. Otherwise adds the sources,
# with kernels in that component's language and for its architectures alone, and links its libraries
# and runtime. With PUBLIC, and from an INTERFACE library, the target's users get those too.
function(gpuprobe_target_component target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "PUBLIC" "PROJECT" "SOURCES")
  list(REMOVE_ITEM arg_KEYWORDS_MISSING_VALUES SOURCES)
  _gpuprobe_check_arguments(gpuprobe_target_component ${arg_SOURCES})
  _gpuprobe_is_fallback(is_fallback "${arg_PROJECT}" "${name}")
  if(is_fallback)
    return()
  endif()
  _gpuprobe_key_of_component(key gpuprobe_target_component "${arg_PROJECT}" "${name}")
  _gpuprobe_get(component component/${key} on language backend uses_toolkit)
  set(type UTILITY)
  if(TARGET "${target}")
    get_target_property(type ${target} TYPE)
  endif()
  _gpuprobe_locate_sources(located "${arg_SOURCES}" "${CMAKE_CURRENT_SOURCE_DIR}"
                           "${CMAKE_CURRENT_BINARY_DIR}")
  if(NOT type MATCHES "UTILITY|INTERFACE")
    _gpuprobe_check_sources(${target} ${key} "${arg_SOURCES}" "${located_unknown}")
  endif()
  if(NOT component_on)
    return()
  elseif(type STREQUAL "UTILITY")
    message(FATAL_ERROR "gpuprobe_target_component: '${target}' is not a library or a program")
  endif()

  _gpuprobe_finish_later()
  if(component_language)
    _gpuprobe_note_sources(${target} ${key} ${component_backend} "${located_files}")
  endif()
  set(sources "${located_items}")
  set(scope PRIVATE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(scope INTERFACE)
    list(TRANSFORM sources REPLACE "^.+$" "$<BUILD_INTERFACE:\\0>")
  endif()
  target_sources(${target} ${scope} ${sources})
  if(arg_PUBLIC AND scope STREQUAL "PRIVATE")
    set(scope PUBLIC)
  endif()
  if(component_uses_toolkit)
    _gpuprobe_load(link.cmake)
    _gpuprobe_link_component(${target} ${key} ${scope})
  endif()
endfunction()

# gpuprobe_generate([TARGET <target>...] [TEMPLATE <in> OUTPUT <out>]... [PROJECT <name>])
#
# Writes <project>_gpu.h, <project>-gpu.pc, <project>-gpu.cmake and .pc files for each component
# that is on into <PROJECT>_GPU_OUTPUT_DIR, and puts that on the targets' include path.
function(gpuprobe_generate)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "PROJECT" "TARGET;TEMPLATE;OUTPUT")
  _gpuprobe_check_arguments(gpuprobe_generate)
  _gpuprobe_project(project "${arg_PROJECT}")
  set(folder "${CMAKE_BINARY_DIR}/gpuprobe-generated/${project}")
  set(version "${PROJECT_VERSION}")
  if(DEFINED ${project}_VERSION)
    set(version "${${project}_VERSION}")
  endif()
  _gpuprobe_begin_request(request generate "${project}")
  _gpuprobe_add(request version "${version}" folder "${folder}")
  foreach(input output IN ZIP_LISTS arg_TEMPLATE arg_OUTPUT)
    if("${input}" STREQUAL "" OR "${output}" STREQUAL "")
      message(FATAL_ERROR "gpuprobe_generate: each TEMPLATE needs one OUTPUT; "
                          "'${input}${output}' stands alone")
    endif()
    get_filename_component(input "${input}" ABSOLUTE)
    get_filename_component(output "${output}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    if(NOT EXISTS "${input}" OR IS_DIRECTORY "${input}")
      message(FATAL_ERROR "gpuprobe_generate: the template ${input} is not a file")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${input}")
    _gpuprobe_add(request template "${input}=${output}")
  endforeach()
  _gpuprobe_require_program(unused gpuprobe_generate)
  _gpuprobe_set(project/${project_id} version "${version}")
  _gpuprobe_write_files(${project_id} "${request}")
  _gpuprobe_publish_values(answer/generate)
  set(${project_id}_GPU_OUTPUT_DIR "${folder}" PARENT_SCOPE)

  foreach(target IN LISTS arg_TARGET)
    if(NOT TARGET "${target}")
      message(FATAL_ERROR "gpuprobe_generate: '${target}' is neither a target nor a keyword")
    endif()
    get_target_property(type ${target} TYPE)
    set(scope PUBLIC)
    if(type STREQUAL "INTERFACE_LIBRARY")
      set(scope INTERFACE)
    endif()
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}>")
  endforeach()
endfunction()

# gpuprobe_install([REPROBE] [COMPONENT <install component>] [INCLUDE_DESTINATION <dir>]
#                  [PKGCONFIG_DESTINATION <dir>] [CMAKE_DESTINATION <dir>] [PROJECT <name>])
#
# Installs the generated header and .pc files, and with CMAKE_DESTINATION <project>-gpu.cmake.
# REPROBE takes the machine's values from the machine that installs.
function(gpuprobe_install)
  cmake_parse_arguments(
    PARSE_ARGV 0 arg "REPROBE"
    "COMPONENT;INCLUDE_DESTINATION;PKGCONFIG_DESTINATION;CMAKE_DESTINATION;PROJECT" "")
  _gpuprobe_check_arguments(gpuprobe_install)
  _gpuprobe_project(project "${arg_PROJECT}")
  _gpuprobe_require_program(program gpuprobe_install)
  _gpuprobe_get(project project/${project_id} generations)
  if(project_generations STREQUAL "")
    gpuprobe_generate(PROJECT "${project}")
  endif()
  if(DEFINED arg_CMAKE_DESTINATION)
    _gpuprobe_set(project/${project_id} has_package_file TRUE)
  endif()
  if(NOT DEFINED CMAKE_INSTALL_INCLUDEDIR OR NOT DEFINED CMAKE_INSTALL_LIBDIR)
    include(GNUInstallDirs)
  endif()
  if(NOT DEFINED arg_INCLUDE_DESTINATION)
    set(arg_INCLUDE_DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  endif()
  if(NOT DEFINED arg_PKGCONFIG_DESTINATION)
    set(arg_PKGCONFIG_DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
  endif()
  _gpuprobe_begin_request(request install "${project}")
  _gpuprobe_get(project project/${project_id} version)
  _gpuprobe_add(request reprobe ${arg_REPROBE} is_generated 1 version "${project_version}")
  _gpuprobe_load(install.cmake)
  _gpuprobe_add_install_rule(
    ${project_id} "${program}" "${request}" "${arg_COMPONENT}" "${arg_INCLUDE_DESTINATION}"
    "${arg_PKGCONFIG_DESTINATION}" "${arg_CMAKE_DESTINATION}")
endfunction()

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

  _gpuprobe_load(tests/rules.cmake)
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

# gpuprobe_schedule_tests([TESTS <name>...] [TARGETS <executable>...] [MATCHING <regex>]
#                         [COMPONENT <component>] [GPUS <n>] [PERCENT <p>] [MIN_CC <8.0>]
#                         [MIN_MEMORY <8GB>] [BACKEND <cuda|hip|ze>] [PROJECT <name>])
#
# Treats other tests of this directory as gpuprobe_add_test does: those named, those that run one of
# the executables (as gtest_discover_tests' do), and those whose name matches.
function(gpuprobe_schedule_tests)
  set(need_keywords BACKEND COMPONENT GPUS PERCENT MIN_CC MIN_MEMORY PROJECT)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "MATCHING;${need_keywords}" "TESTS;TARGETS")
  _gpuprobe_check_arguments(gpuprobe_schedule_tests)
  if(NOT DEFINED arg_TESTS AND NOT DEFINED arg_TARGETS AND NOT DEFINED arg_MATCHING)
    message(FATAL_ERROR "gpuprobe_schedule_tests: give TESTS, TARGETS or MATCHING")
  endif()
  _gpuprobe_load(tests/rules.cmake)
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

include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/backends.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/sources.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/toolset.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/program.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/run.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ask.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/cache.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/component.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/package.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/language.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/libraries.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/kernels.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/files.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/finish.cmake")
cmake_policy(POP)
