# cmake -P cmake/bundle.cmake DIR
#
# Writes the five files that a project carries in place of an installed GpuProbe.
cmake_minimum_required(VERSION 3.20...4.0)
include("${CMAKE_CURRENT_LIST_DIR}/project/amalgamate.cmake")

# Sets `out` to the module as one file: each file that it includes stands in place of that line.
function(_gpuprobe_join_module out root version)
  file(READ "${root}/cmake/GpuProbe.cmake" module)
  file(STRINGS "${root}/cmake/GpuProbe.cmake" lines REGEX "^include\\(")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "[a-z]+\\.cmake" name "${line}")
    file(READ "${root}/cmake/${name}" text)
    if(name STREQUAL "sources.cmake")
      set(at @)
      file(READ "${root}/cmake/project/bundled_sources.cmake.in" text)
      string(CONFIGURE "${text}" text @ONLY)
    elseif(name STREQUAL "version.cmake")
      string(REGEX REPLACE "file\\(STRINGS.*_gpuprobe_version}\"\\)"
                           "set(_gpuprobe_version ${version})" text "${text}")
    endif()
    string(REPLACE "${line}" "# ==== ${name} ====\n${text}" module "${module}")
  endforeach()
  foreach(name IN ITEMS architectures.cmake install.cmake link.cmake run.cmake tests/rules.cmake
                        tests/scheduler.cmake)
    file(READ "${root}/cmake/${name}" text)
    string(APPEND module
           "\n# ==== ${name} ====\n_gpuprobe_set(file/${name} text [====[\n${text}]====])\n")
  endforeach()
  set(${out} "\
# GpuProbe's bundle, ${version}: the CMake module. Written by cmake/bundle.cmake; do not edit.
# SPDX-License-Identifier: BSD-3-Clause
#
${module}" PARENT_SCOPE)
endfunction()

# The folder may be a project's own, with a licence or a module of the same name.
function(_gpuprobe_refuse_to_replace file mark)
  if(EXISTS "${file}")
    file(READ "${file}" start LIMIT 100)
    if(NOT start MATCHES "${mark}")
      message(FATAL_ERROR "${file} is not a file of GpuProbe's bundle, so nothing was written. "
                          "Give the bundle a folder of its own.")
    endif()
  endif()
endfunction()

# Every text is complete before the first file is touched.
function(_gpuprobe_write_bundle folder)
  get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/.." ABSOLUTE)
  file(READ "${root}/LICENSE" text_LICENSE)
  file(READ "${root}/share/gpuprobe.m4" text_gpuprobe.m4)
  file(READ "${root}/probe/include/gpuprobe.h" text_gpuprobe.h)
  string(REGEX MATCH "define GPUPROBE_VERSION_STRING \"([^\"]+)" version "${text_gpuprobe.h}")
  set(version "${CMAKE_MATCH_1}")
  _gpuprobe_join_module(text_GpuProbe.cmake "${root}" "${version}")
  _gpuprobe_amalgamate(text_gpuprobe.c "${root}")
  string(PREPEND text_gpuprobe.c "\
/* GpuProbe's bundle, ${version}: the probe. Written by cmake/bundle.cmake; do not edit.
 * SPDX-License-Identifier: BSD-3-Clause
 *
 * The program:  cc gpuprobe.c -o gpuprobe -ldl -pthread
 * The library:  cc -DGPUPROBE_AS_LIBRARY -c gpuprobe.c */")

  _gpuprobe_refuse_to_replace("${folder}/LICENSE" "GpuProbe")
  _gpuprobe_refuse_to_replace("${folder}/GpuProbe.cmake" "GpuProbe's bundle")
  _gpuprobe_refuse_to_replace("${folder}/gpuprobe.c" "GpuProbe's bundle")
  set(names GpuProbe.cmake gpuprobe.c gpuprobe.h gpuprobe.m4 LICENSE)
  file(MAKE_DIRECTORY "${folder}")
  foreach(name IN LISTS names)
    file(WRITE "${folder}/${name}.new" "${text_${name}}")
  endforeach()
  foreach(name IN LISTS names)
    file(RENAME "${folder}/${name}.new" "${folder}/${name}")
  endforeach()
  message(STATUS "Wrote the bundle of GpuProbe ${version} to ${folder}")
endfunction()

# The folder is the one argument after -P and this script.
math(EXPR last "${CMAKE_ARGC} - 1")
math(EXPR option "${CMAKE_ARGC} - 3")
if(NOT CMAKE_ARGV${option} STREQUAL "-P" OR CMAKE_ARGV${last} MATCHES "^(-|$)")
  message(FATAL_ERROR "usage: cmake -P cmake/bundle.cmake DIR")
endif()
get_filename_component(folder "${CMAKE_ARGV${last}}" ABSOLUTE)
_gpuprobe_write_bundle("${folder}")
