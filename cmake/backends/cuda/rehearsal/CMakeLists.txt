# The scratch project of run.cmake. It writes down what enabling CUDA found, for the real build.
cmake_minimum_required(VERSION 3.20...4.0)
include("${settings}")
project(rehearsal NONE)
include("${settings}") # What the project set wins over its toolchain file.
include("${CMAKE_CURRENT_LIST_DIR}/../../../detail/arguments.cmake")

set(CMAKE_CUDA_COMPILER "${compiler}")
if(NOT arguments STREQUAL "") # Every CMake takes these from CUDACXX.
  unset(CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)
  # Behind a launcher, CMake cannot tell nvcc's default.
  set(CMAKE_CUDA_ARCHITECTURES "${architecture}" CACHE STRING "CUDA architectures")
endif()
if(NOT host_compiler STREQUAL "")
  set(CMAKE_CUDA_HOST_COMPILER "${host_compiler}")
endif()
if(NOT toolkit_root STREQUAL "")
  set(CUDAToolkit_ROOT "${toolkit_root}")
endif()
# So CMake's own check of the compiler is built as the project's sources will be, at no extra cost.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_CUDA_COMPILER_ARG1
     CMAKE_CUDA_COMPILER_LAUNCHER)
set(CMAKE_TRY_COMPILE_CONFIGURATION "${CMAKE_BUILD_TYPE}")

get_cmake_property(entries_before CACHE_VARIABLES)
enable_language(CUDA)
get_cmake_property(entries CACHE_VARIABLES)

if(CMAKE_CUDA_STANDARD GREATER CMAKE_CUDA_STANDARD_COMPUTED_DEFAULT)
  file(WRITE "${CMAKE_BINARY_DIR}/standard.cu" "int main() {}\n")
  try_compile(works "${CMAKE_BINARY_DIR}" "${CMAKE_BINARY_DIR}/standard.cu" OUTPUT_VARIABLE log)
  if(NOT works)
    message(FATAL_ERROR "CMAKE_CUDA_STANDARD ${CMAKE_CUDA_STANDARD} does not compile.\n\n${log}")
  endif()
endif()

# The file is internal to CMake. Without it, the real build examines the compiler again.
set(compiler_file "")
if(EXISTS "${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake")
  file(READ "${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake" compiler_file)
endif()
_gpuprobe_quote(compiler_file "${compiler_file}")
set(takeover "set(compiler_file ${compiler_file})\n")
string(APPEND takeover "set(default_architecture \"$CACHE{CMAKE_CUDA_ARCHITECTURES}\")\n")

# The tools that CMake finds along with a compiler, for a project that has no other language.
list(REMOVE_ITEM entries ${entries_before} CMAKE_CUDA_ARCHITECTURES CMAKE_CUDA_COMPILER
     CMAKE_CUDA_COMPILER_ARG1 CMAKE_CUDA_COMPILER_LAUNCHER)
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
