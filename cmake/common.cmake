# What all of the module uses: its records, and the reading of arguments.
#
# A record is a set of global properties, its fields, and lasts for one configure. <key> is a
# component's "<PROJECT>/<NAME>", as identifiers.
#   configure           what finish.cmake works on; `known` and `program`, for ask.cmake
#   backend/<name>      its row in backends.cmake, and what cache.cmake knows of its lists
#   project/<PROJECT>   components, exported (keys), fallbacks, version; see files.cmake too
#   component/<key>     its arguments (component.cmake), and the program's answer to `component`
#   target/<target>/…   see kernels.cmake, architectures.cmake and link.cmake
#   answer/<question>   the program's latest answer to any other question

# Sets a field of a record.
function(_gpuprobe_set record field value)
  set_property(GLOBAL PROPERTY "_gpuprobe/${record}/${field}" "${value}")
endfunction()

# Adds an item to a field that is a list, unless it is there.
function(_gpuprobe_append record field item)
  get_property(items GLOBAL PROPERTY "_gpuprobe/${record}/${field}")
  if(NOT item IN_LIST items)
    set_property(GLOBAL APPEND PROPERTY "_gpuprobe/${record}/${field}" "${item}")
  endif()
endfunction()

# Reads each of the fields that follow into <prefix>_<field>. One that was never set is "".
function(_gpuprobe_get prefix record)
  foreach(field IN LISTS ARGN)
    get_property(value GLOBAL PROPERTY "_gpuprobe/${record}/${field}")
    set(${prefix}_${field} "${value}" PARENT_SCOPE)
  endforeach()
endfunction()

# True the first time that it is asked about a subject in this configure.
function(_gpuprobe_first_time out subject)
  get_property(seen GLOBAL PROPERTY "_gpuprobe/seen/${subject}" SET)
  set_property(GLOBAL PROPERTY "_gpuprobe/seen/${subject}" TRUE)
  string(COMPARE EQUAL "${seen}" 0 first)
  set(${out} ${first} PARENT_SCOPE)
endfunction()

# One message, however many commands have it to say.
function(_gpuprobe_say_once level text)
  _gpuprobe_first_time(first "${text}")
  if(first)
    message(${level} "GpuProbe: ${text}")
  endif()
endfunction()

# Sets `out` to the folder for the module's own files. A script has no build directory, so it gets a
# temporary folder.
function(_gpuprobe_own_folder out)
  _gpuprobe_get(its configure folder)
  if(its_folder STREQUAL "")
    set(its_folder "${CMAKE_BINARY_DIR}/CMakeFiles/GpuProbe")
    if(CMAKE_SCRIPT_MODE_FILE)
      set(parents $ENV{TMPDIR} $ENV{TEMP} /tmp)
      list(GET parents 0 parent)
      string(RANDOM LENGTH 16 name)
      get_filename_component(its_folder "${parent}/gpuprobe-${name}" ABSOLUTE)
    endif()
    _gpuprobe_set(configure folder "${its_folder}")
  endif()
  set(${out} "${its_folder}" PARENT_SCOPE)
endfunction()

# Nothing can be deferred to the end of a script, so its folder is removed after each answer.
function(_gpuprobe_tidy_after_script)
  if(CMAKE_SCRIPT_MODE_FILE)
    _gpuprobe_own_folder(folder)
    file(REMOVE_RECURSE "${folder}")
  endif()
endfunction()

# Reads a part of the module that only some projects need.
function(_gpuprobe_load name)
  _gpuprobe_first_time(first "${name}")
  if(first)
    _gpuprobe_module_file(file ${name})
    include("${file}")
  endif()
endfunction()

# Text as a quoted argument in generated CMake code.
function(_gpuprobe_quote out text)
  string(REGEX REPLACE "([\\\\\"$@])" "\\\\\\1" text "${text}")
  set(${out} "\"${text}\"" PARENT_SCOPE)
endfunction()

# Text as an argument of a generator expression.
function(_gpuprobe_expression_text out text)
  string(REPLACE ">" "$<ANGLE-R>" text "${text}")
  string(REPLACE "," "$<COMMA>" text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Fails on what the caller's cmake_parse_arguments, with the prefix arg, could not place. Further
# arguments are the items of lists that a misspelt keyword after them would have joined.
function(_gpuprobe_check_arguments command)
  if(NOT "${arg_UNPARSED_ARGUMENTS}" STREQUAL "")
    list(JOIN arg_UNPARSED_ARGUMENTS " " words)
    message(FATAL_ERROR "${command}: unknown arguments: ${words}")
  elseif(NOT "${arg_KEYWORDS_MISSING_VALUES}" STREQUAL "")
    message(FATAL_ERROR "${command}: ${arg_KEYWORDS_MISSING_VALUES} needs a value")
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
