# GpuProbe: which GPUs does this machine really have, and what should be built for them?
#
# Include this file, or use find_package(GpuProbe). docs/cmake.md is the manual. Every decision is
# made by the gpuprobe program; these files only pass arguments and apply its answers.

if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "GpuProbe needs CMake 3.20 or later; this is ${CMAKE_VERSION}")
endif()
# With several copies in one build, the first serves them all.
if(COMMAND gpuprobe_detect)
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...4.0)
# In the cache, so that the parent of a vendored copy sees it too.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../probe/include/gpuprobe.h" _gpuprobe_file
     REGEX "define GPUPROBE_VERSION_STRING")
string(REGEX REPLACE "[^0-9.]" "" _gpuprobe_file "${_gpuprobe_file}")
set(GpuProbe_VERSION "${_gpuprobe_file}" CACHE INTERNAL "The version of GpuProbe")
foreach(_gpuprobe_file IN ITEMS
        detail/arguments detail/ask detail/backend detail/program detail/request
        detail/state backends/list
        gpuprobe_add_test gpuprobe_component gpuprobe_detect gpuprobe_generate gpuprobe_install
        gpuprobe_schedule_tests gpuprobe_select gpuprobe_target_component)
  include("${CMAKE_CURRENT_LIST_DIR}/${_gpuprobe_file}.cmake")
endforeach()
unset(_gpuprobe_file)
cmake_policy(POP)
