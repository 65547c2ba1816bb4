# The scratch project of run.cmake. It writes down what enabling the language found.
cmake_minimum_required(VERSION 3.20...4.0)
include("${settings}")
project(rehearsal NONE)
include("${settings}") # What the project set wins over its toolchain file.
include("${CMAKE_CURRENT_LIST_DIR}/../arguments.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../../backends/${backend}/rehearsal.cmake")

# Fails with the complaint unless a program of one file builds.
function(require_build name source complaint)
  file(WRITE "${CMAKE_BINARY_DIR}/${name}" "${source}")
  try_compile(works "${CMAKE_BINARY_DIR}" "${CMAKE_BINARY_DIR}/${name}" OUTPUT_VARIABLE log)
  if(NOT works)
    message(FATAL_ERROR "${complaint}\n\n${log}")
  endif()
endfunction()

set(CMAKE_${language}_COMPILER "${compiler}")
if(NOT arguments STREQUAL "") # Every CMake takes these from the environment.
  unset(CMAKE_${language}_COMPILER)
  unset(CMAKE_${language}_COMPILER CACHE)
endif()
before_enabling()
# So CMake's own check of the compiler is built as the project's sources will be, at no extra cost.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_${language}_COMPILER_ARG1
     CMAKE_${language}_COMPILER_LAUNCHER)
set(CMAKE_TRY_COMPILE_CONFIGURATION "${CMAKE_BUILD_TYPE}")

get_cmake_property(entries_before CACHE_VARIABLES)
enable_language(${language})
get_cmake_property(entries CACHE_VARIABLES)
after_enabling()

# The file is internal to CMake. Without it, the real build examines the compiler again.
set(compiler_file "")
if(EXISTS "${CMAKE_PLATFORM_INFO_DIR}/CMake${language}Compiler.cmake")
  file(READ "${CMAKE_PLATFORM_INFO_DIR}/CMake${language}Compiler.cmake" compiler_file)
endif()
_gpuprobe_quote(compiler_file "${compiler_file}")
set(takeover "set(compiler_file ${compiler_file})\n")
string(APPEND takeover "set(default_architecture \"$CACHE{CMAKE_${language}_ARCHITECTURES}\")\n")

# The tools that CMake finds along with a compiler, for a project that has no other language.
list(REMOVE_ITEM entries ${entries_before} CMAKE_${language}_ARCHITECTURES
     CMAKE_${language}_COMPILER CMAKE_${language}_COMPILER_ARG1 CMAKE_${language}_COMPILER_LAUNCHER)
list(FILTER entries INCLUDE REGEX "^CMAKE_")
foreach(entry IN LISTS entries)
  get_property(type CACHE ${entry} PROPERTY TYPE)
  if(type STREQUAL "FILEPATH" OR entry STREQUAL "CMAKE_EXECUTABLE_FORMAT")
    _gpuprobe_quote(value "$CACHE{${entry}}")
    string(APPEND takeover "if(NOT DEFINED ${entry})\n  set(${entry} ${value} CACHE ${type} \"\")\n"
                           "  mark_as_advanced(${entry})\nendif()\n")
  endif()
endforeach()
file(WRITE "${CMAKE_BINARY_DIR}/takeover" "${takeover}")
