# Declaring a component: its switch, the program's decision, and the variables that it sets.
#
# The record component/<key> has the fields of the program's answer to the question `component`,
# and:
#   name, id, project, project_id   as typed, and as identifiers
#   backends, backend               those that it was declared for; the winner, or else the first
#   description                     its needs, as the program reads them
#   option, mode                    the name of its switch, and the value
#   shows_result                    whether that variable reads as the result after the call
#   depends, has_libraries, no_language, given_compiler, may_enable   from its arguments
#   directory, own_lists, compiled  see architectures.cmake

# Sets `out` to the key of a declared component. The project may be "".
function(_gpuprobe_key_of_component out command project name)
  _gpuprobe_project(project "${project}")
  _gpuprobe_identifier(id "${name}")
  get_property(is_declared GLOBAL PROPERTY _gpuprobe/component/${project_id}/${id}/name SET)
  if(NOT is_declared)
    message(FATAL_ERROR "${command}: the project ${project} has no component '${name}'; "
                        "declare it first with gpuprobe_component")
  endif()
  set(${out} ${project_id}/${id} PARENT_SCOPE)
endfunction()

# Whether a name is only the FALLBACK of one of a project's selections. The project may be "".
function(_gpuprobe_is_fallback out project name)
  _gpuprobe_project(project "${project}")
  _gpuprobe_identifier(id "${name}")
  _gpuprobe_get(its project/${project_id} fallbacks)
  get_property(is_declared GLOBAL PROPERTY _gpuprobe/component/${project_id}/${id}/name SET)
  set(${out} FALSE PARENT_SCOPE)
  if(name IN_LIST its_fallbacks AND NOT is_declared)
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Fails where CMake could not do what the component may come to need, with or without a GPU.
# `function` is the one that the call stands in, or "".
function(_gpuprobe_check_place key function)
  _gpuprobe_get(component component/${key} has_libraries may_enable)
  if(component_has_libraries AND NOT DEFINED PROJECT_SOURCE_DIR)
    message(FATAL_ERROR "gpuprobe_component: LIBRARIES cannot be looked for before project()")
  elseif(NOT component_may_enable)
    return()
  elseif(NOT DEFINED PROJECT_SOURCE_DIR)
    message(FATAL_ERROR "gpuprobe_component: before project(), give NO_LANGUAGE")
  endif()
  # A directory that was added from inside a function inherits that function's name, and is fine.
  set(inherited "")
  get_directory_property(parent PARENT_DIRECTORY)
  if(parent AND function)
    get_directory_property(inherited DIRECTORY "${parent}" DEFINITION CMAKE_CURRENT_FUNCTION)
  endif()
  if(NOT inherited STREQUAL function)
    message(FATAL_ERROR "gpuprobe_component was called inside the function ${function}, where "
                        "CMake cannot enable a language. Call it at file scope or in a macro.")
  endif()
endfunction()

# Fails unless the project can still have a component of that name.
function(_gpuprobe_require_new_component key project project_id name)
  get_property(is_declared GLOBAL PROPERTY _gpuprobe/component/${key}/name SET)
  _gpuprobe_get(project project/${project_id} generations)
  if(name MATCHES ",")
    message(FATAL_ERROR "gpuprobe_component: '${name}' cannot name a component")
  elseif(is_declared)
    message(FATAL_ERROR "gpuprobe_component: ${project} already has a component '${name}'")
  elseif(NOT project_generations STREQUAL "")
    message(FATAL_ERROR "gpuprobe_component: declare '${name}' before gpuprobe_generate, which has "
                        "written the files of ${project} without it")
  endif()
endfunction()

# Creates the switch unless it exists, perhaps as a parent project's plain variable, and reads it.
function(_gpuprobe_read_switch out option help default backends)
  set(mode "${default}")
  if(DEFINED ${option})
    set(mode "${${option}}")
  endif()
  # An earlier component with the same switch has put its result in that variable.
  if("${_gpuprobe_option_${option}}" MATCHES "^([A-Z]+) (.*)$")
    if(mode STREQUAL CMAKE_MATCH_1)
      set(mode "${CMAKE_MATCH_2}")
    endif()
  endif()
  get_property(type CACHE ${option} PROPERTY TYPE)
  if(NOT DEFINED ${option} OR "${type}" STREQUAL "UNINITIALIZED")
    set(modes AUTO ON)
    if(backends MATCHES ";")
      string(TOUPPER "${modes};${backends}" modes)
    endif()
    list(JOIN modes ", " choices)
    set(${option} "${mode}" CACHE STRING "${help}: ${choices} or OFF")
    set_property(CACHE ${option} PROPERTY STRINGS ${modes} OFF)
  endif()
  string(REPLACE "," " " mode "${mode}")
  set(${out} "${mode}" PARENT_SCOPE)
endfunction()

# Sets `out` to a component as the program reads it, "name,min-cc=8.0,driver-only", from the
# caller's arg_<keyword> for each of the keywords that follow.
function(_gpuprobe_describe_component out description)
  foreach(keyword IN LISTS ARGN)
    if(DEFINED arg_${keyword})
      string(TOLOWER "${keyword}" setting)
      string(REPLACE "_" "-" setting "${setting}")
      string(REGEX REPLACE "[,;]" " " value "${arg_${keyword}}")
      string(APPEND description ",${setting}=${value}")
    endif()
  endforeach()
  if(arg_DRIVER_ONLY)
    string(APPEND description ",driver-only")
  endif()
  set(${out} "${description}" PARENT_SCOPE)
endfunction()

# Reads gpuprobe_component's arguments, and starts its record as that of a component that is off.
function(_gpuprobe_declare_component out_key name)
  set(needs MIN_CC MIN_MEMORY MIN_DEVICES MIN_DRIVER VENDOR)
  set(lists BACKEND MIN_TOOLKIT ARCHITECTURES PREFER LIBRARIES DEPENDS)
  cmake_parse_arguments(
    PARSE_ARGV 2 arg "DRIVER_ONLY;NO_LANGUAGE" "${needs};OPTION;DEFAULT;PROJECT;COMPILER"
    "${lists};DOC") # A macro splits a text at its semicolons, so DOC may arrive as several words.
  set(help "Build the component ${name}")
  if(DEFINED arg_DOC)
    set(help "${arg_DOC}")
    list(POP_FRONT arg_DOC)
  endif()
  _gpuprobe_check_arguments(gpuprobe_component ${arg_LIBRARIES} ${arg_DOC} ${arg_MIN_TOOLKIT})
  if(DEFINED arg_COMPILER AND NOT arg_NO_LANGUAGE)
    message(FATAL_ERROR "gpuprobe_component: COMPILER goes with NO_LANGUAGE. A language's compiler "
                        "is named by CMAKE_<LANG>_COMPILER.")
  endif()
  _gpuprobe_project(project "${arg_PROJECT}")
  _gpuprobe_use_backends(backends gpuprobe_component ${arg_BACKEND})
  _gpuprobe_identifier(id "${name}")
  set(key ${project_id}/${id})
  _gpuprobe_require_new_component(${key} "${project}" ${project_id} "${name}")

  _gpuprobe_describe_component(description "${name}" ${needs} ${lists})
  list(GET backends 0 backend)
  set(may_enable FALSE)
  foreach(each IN LISTS backends)
    _gpuprobe_get(its backend/${each} language)
    if(its_language AND NOT arg_NO_LANGUAGE AND NOT arg_DRIVER_ONLY AND NOT DEFINED arg_VENDOR)
      set(may_enable TRUE)
    endif()
  endforeach()
  set(depends "${arg_DEPENDS}")
  string(COMPARE NOTEQUAL "${arg_LIBRARIES}" "" has_libraries)
  set(no_language ${arg_NO_LANGUAGE})
  set(given_compiler "${arg_COMPILER}")
  string(COMPARE NOTEQUAL "${arg_OPTION}" "" shows_result)
  list(APPEND arg_OPTION ${project_id}_WITH_${id})
  list(GET arg_OPTION 0 option)
  list(APPEND arg_DEFAULT AUTO)
  list(GET arg_DEFAULT 0 default)
  _gpuprobe_read_switch(mode ${option} "${help}" "${default}" "${backends}")
  set(on 0)
  set(reason "switched off")
  foreach(field IN ITEMS name id project project_id backends backend description option mode on
                         reason shows_result depends has_libraries no_language given_compiler
                         may_enable)
    set_property(GLOBAL PROPERTY _gpuprobe/component/${key}/${field} "${${field}}")
  endforeach()
  set_property(GLOBAL APPEND PROPERTY _gpuprobe/project/${project_id}/components ${key})
  set(${out_key} ${key} PARENT_SCOPE)
endfunction()

# Sets `out` to the keys of those of a component's dependencies that are declared before it. The
# program refuses the others.
function(_gpuprobe_keys_of_dependencies out key)
  _gpuprobe_get(its component/${key} depends project_id)
  string(REGEX MATCHALL "[^;, ]+" names "${its_depends}")
  set(keys "")
  foreach(name IN LISTS names)
    _gpuprobe_identifier(id "${name}")
    get_property(is_declared GLOBAL PROPERTY _gpuprobe/component/${its_project_id}/${id}/name SET)
    if(is_declared)
      list(APPEND keys ${its_project_id}/${id})
    endif()
  endforeach()
  list(REMOVE_ITEM keys ${key})
  list(REMOVE_DUPLICATES keys)
  set(${out} "${keys}" PARENT_SCOPE)
endfunction()

# Has the program decide. If the back end that it chooses needs libraries, CMake searches for them
# in that toolkit, and the program decides again.
function(_gpuprobe_ask_about_component key)
  set(record component/${key})
  _gpuprobe_get(its ${record} name id project project_id backends description option mode
                no_language given_compiler)
  _gpuprobe_begin_request(request component "${its_project}")
  _gpuprobe_add(request key ${key} description "${its_description},mode=${its_mode}"
                option ${its_option} mode "${its_mode}" no_language ${its_no_language}
                compiler "${its_given_compiler}"
                was_on "${_GPUPROBE_WAS_ON_${its_project_id}_${its_id}}")
  _gpuprobe_add_toolchain(request ${its_backends})
  if(its_description MATCHES ",depends=")
    _gpuprobe_keys_of_dependencies(dependencies ${key})
    _gpuprobe_add_decisions(request ${dependencies})
  endif()
  set(answer_wants_libraries TRUE)
  while(answer_wants_libraries)
    _gpuprobe_ask(${record} "${request}")
    _gpuprobe_get(answer ${record} winner wants_libraries lacks_program architectures)
    if(answer_winner)
      _gpuprobe_set(${record} backend ${answer_winner})
    endif()
    if(answer_wants_libraries)
      _gpuprobe_add_found_libraries(request ${key})
    endif()
  endwhile()
  _gpuprobe_set(${record} compiled "${answer_architectures}")
  string(TOUPPER "${its_mode}" mode)
  if(answer_lacks_program AND mode AND NOT mode STREQUAL "AUTO")
    _gpuprobe_refuse("${its_option} is ${its_mode}, but ${its_name} cannot be built: \
${answer_lacks_program}")
  elseif(answer_lacks_program)
    _gpuprobe_set(${record} reason "${answer_lacks_program}")
    message(STATUS "${its_project}: ${its_name} is OFF: ${answer_lacks_program}")
  endif()
endfunction()

# For a component that is switched off, the program is not run. Its project's values still include
# those of the first back end, as they do in a project with no component.
function(_gpuprobe_switch_off key)
  _gpuprobe_get(its component/${key} name project project_id backends reason)
  message(STATUS "${its_project}: ${its_name} is OFF: ${its_reason}")
  _gpuprobe_backends_named(plain gpuprobe_component)
  foreach(backend IN LISTS its_backends)
    _gpuprobe_first_time(first "${its_project_id} has switched off ${backend}")
    if(first AND backend STREQUAL plain)
      _gpuprobe_add_known(asked "${its_project_id} ${backend}")
    endif()
    _gpuprobe_review_cache(${backend})
  endforeach()
endfunction()

# All that can refuse a component. Sets its key, and the language that is still to be enabled or "".
function(_gpuprobe_decide_component out_key out_language function)
  _gpuprobe_declare_component(key ${ARGN})
  _gpuprobe_check_place(${key} "${function}")
  _gpuprobe_get(its component/${key} mode backends)
  string(TOUPPER "${its_mode}" mode)
  if(mode MATCHES "^(0|OFF|NO|FALSE|N)$")
    _gpuprobe_switch_off(${key})
  else()
    _gpuprobe_ask_about_component(${key})
  endif()
  foreach(backend IN LISTS its_backends)
    _gpuprobe_get(lists backend/${backend} open)
    _gpuprobe_set(backend/${backend} open_at_component "${lists_open}")
  endforeach()
  set(${out_key} ${key} PARENT_SCOPE)
  set(${out_language} "" PARENT_SCOPE)
  _gpuprobe_get(its component/${key} language)
  if(its_language)
    _gpuprobe_load(architectures.cmake)
    _gpuprobe_note_planned_list(${key})
    if(NOT CMAKE_${its_language}_COMPILER_LOADED)
      set(${out_language} ${its_language} PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Sets `out` to those variables for a toolkit's folder that are not set. With NO_LANGUAGE, CMake's
# modules learn the toolkit only from these. A warning tells of one that names another toolkit.
function(_gpuprobe_open_roots out key)
  _gpuprobe_get(its component/${key} name backend compiler toolkit_root)
  _gpuprobe_get(backend backend/${its_backend} package roots)
  get_filename_component(root "${its_toolkit_root}" REALPATH)
  set(open "")
  foreach(variable IN LISTS backend_roots)
    get_filename_component(named "${${variable}}" REALPATH)
    string(FIND "${its_compiler}" "${${variable}}/" compiler_at)
    if(NOT backend_package OR its_toolkit_root STREQUAL "")
      break()
    elseif(NOT ${variable})
      list(APPEND open ${variable})
    elseif(NOT named STREQUAL root AND NOT compiler_at EQUAL 0 AND NOT ${variable} MATCHES ";")
      _gpuprobe_say_once(WARNING "${its_name} is built with ${its_compiler}, but ${variable} leads \
find_package to another toolkit, ${${variable}}. Name one toolkit with both.")
    endif()
  endforeach()
  set(${out} "${open}" PARENT_SCOPE)
endfunction()

# Sets `out` to what an OPTION variable reads as: OFF, ON, or the winner among several back ends.
function(_gpuprobe_result_of_switch out key)
  _gpuprobe_get(its component/${key} on winner option mode backends)
  set(result OFF)
  if(its_on AND its_backends MATCHES ";")
    string(TOUPPER ${its_winner} result)
  elseif(its_on)
    set(result ON)
  endif()
  # Where several components share the switch, the first that is on gives the result.
  if("${_gpuprobe_option_${its_option}}" MATCHES "^([A-Z]+) (.*)$")
    if(CMAKE_MATCH_2 STREQUAL its_mode AND NOT CMAKE_MATCH_1 STREQUAL "OFF")
      set(result ${CMAKE_MATCH_1})
    endif()
  endif()
  set(${out} ${result} PARENT_SCOPE)
endfunction()

# Sets the variables of gpuprobe_component's caller.
function(_gpuprobe_publish_component key)
  set(record component/${key})
  _gpuprobe_get(its ${record} id project_id on winner architectures compiler compiler_flags reason
                toolkit_version torch_arch_list language no_language option shows_result)
  _gpuprobe_publish_values(${record})
  set(prefix ${its_project_id}_${its_id})
  set(${its_project_id}_HAVE_${its_id} ${its_on} PARENT_SCOPE)
  set(${prefix}_BACKEND "${its_winner}" PARENT_SCOPE)
  set(${prefix}_ARCHITECTURES "${its_architectures}" PARENT_SCOPE)
  set(${prefix}_COMPILER "${its_compiler}" PARENT_SCOPE)
  set(${prefix}_COMPILER_FLAGS "${its_compiler_flags}" PARENT_SCOPE)
  set(${prefix}_REASON "${its_reason}" PARENT_SCOPE)
  set(${prefix}_TOOLKIT_VERSION "${its_toolkit_version}" PARENT_SCOPE)
  set(${prefix}_TORCH_ARCH_LIST "${its_torch_arch_list}" PARENT_SCOPE)
  set(_GPUPROBE_WAS_ON_${prefix} ${its_on} CACHE INTERNAL "")
  set(_gpuprobe_has_component TRUE PARENT_SCOPE)

  if(its_language)
    _gpuprobe_get(its ${record} lists union chosen_list lacks_default)
    foreach(pair IN LISTS its_lists) # CMAKE_<LANG>_ARCHITECTURES, GPU_TARGETS and AMDGPU_TARGETS.
      _gpuprobe_split_pair(list "${pair}")
      set(${list_name} "${list_value}" PARENT_SCOPE)
    endforeach()
    if(NOT its_architectures STREQUAL "") # probe/module/lists.c reads these three.
      set(_gpuprobe_${its_language}_chosen "${its_chosen_list}" PARENT_SCOPE)
      set(_gpuprobe_${its_language}_union "${its_union}" PARENT_SCOPE)
      set(_gpuprobe_${its_language}_union_project "${PROJECT_BINARY_DIR}" PARENT_SCOPE)
    endif()
    _gpuprobe_settle_cached_lists(${its_winner} "${its_union}" ${its_lacks_default})
  elseif(its_no_language AND its_compiler)
    _gpuprobe_get(its ${record} toolkit_root)
    _gpuprobe_open_roots(variables ${key})
    foreach(variable IN LISTS variables) # CUDAToolkit_ROOT and CUDA_TOOLKIT_ROOT_DIR.
      set(${variable} "${its_toolkit_root}" PARENT_SCOPE)
    endforeach()
  endif()

  if(its_shows_result) # The cache keeps the user's value, and a plain variable has the result.
    _gpuprobe_get(its ${record} mode)
    _gpuprobe_result_of_switch(result ${key})
    set(${its_option} ${result} PARENT_SCOPE)
    set(_gpuprobe_option_${its_option} "${result} ${its_mode}" PARENT_SCOPE)
  endif()
  if(NOT COMMAND add_feature_info)
    include(FeatureSummary)
  endif()
  add_feature_info(${its_option} ${its_on} "${its_reason}")
endfunction()
