# What the public commands share in reading their arguments.

# Fails on what cmake_parse_arguments could not place. Further arguments are the items of lists that
# a misspelt keyword after them would have joined.
function(_gpuprobe_check_arguments command unparsed missing_values)
  if(NOT unparsed STREQUAL "")
    list(JOIN unparsed " " words)
    message(FATAL_ERROR "${command}: unknown arguments: ${words}")
  elseif(NOT missing_values STREQUAL "")
    message(FATAL_ERROR "${command}: ${missing_values} needs a value")
  endif()
  foreach(word IN LISTS ARGN)
    if(word MATCHES "^[A-Z_]+$" AND NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${word}")
      message(FATAL_ERROR "${command}: unknown keyword ${word}")
    endif()
  endforeach()
endfunction()

# "my-lib" as "MY_LIB".
function(_gpuprobe_identifier out name)
  string(MAKE_C_IDENTIFIER "${name}" name)
  string(TOUPPER "${name}" name)
  set(${out} "${name}" PARENT_SCOPE)
endfunction()

# Sets <out> to the given project, or else the current one, and <out>_id to its identifier.
function(_gpuprobe_project out given)
  if(given STREQUAL "" AND NOT DEFINED PROJECT_NAME)
    message(FATAL_ERROR "GpuProbe: call project() first, or give PROJECT <name>")
  elseif(given STREQUAL "")
    set(given "${PROJECT_NAME}")
  endif()
  string(REGEX REPLACE "[^A-Za-z0-9_.+-]" "-" given "${given}") # It names files.
  _gpuprobe_identifier(id "${given}")
  set(${out} "${given}" PARENT_SCOPE)
  set(${out}_id "${id}" PARENT_SCOPE)
endfunction()

# The identifier of the current project, for a command that works before project() too.
function(_gpuprobe_current_project_id out)
  _gpuprobe_identifier(id "${PROJECT_NAME}")
  if(id STREQUAL "")
    set(id none)
  endif()
  set(${out} ${id} PARENT_SCOPE)
endfunction()

# Sets `out` to the record of a declared component. The project may be "".
function(_gpuprobe_component_record out command project name)
  _gpuprobe_project(project "${project}")
  _gpuprobe_identifier(id "${name}")
  _gpuprobe_get(known component/${project_id}/${id} on)
  if(known_on STREQUAL "")
    message(FATAL_ERROR "${command}: the project ${project} has no component '${name}'; "
                        "declare it first with gpuprobe_component")
  endif()
  set(${out} component/${project_id}/${id} PARENT_SCOPE)
endfunction()

# Text as a quoted argument in generated CMake code.
function(_gpuprobe_quote out text)
  string(REGEX REPLACE "([\\\\\"$@])" "\\\\\\1" text "${text}")
  set(${out} "\"${text}\"" PARENT_SCOPE)
endfunction()
