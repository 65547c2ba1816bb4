# Build directories of release 0.1.0 include this file where GpuProbe is installed, and call its
# three functions, which therefore keep their parameters. They hand over to scheduler.cmake.
include("${CMAKE_CURRENT_LIST_DIR}/scheduler.cmake")
cmake_policy(VERSION 3.20...4.0)

# Declares the build. A program that was compiled into it is still that of the release.
function(_gpuprobe_schedule_with folder program emulated)
  _gpuprobe_keep(_gpuprobe_released_folder "${folder}")
  _gpuprobe_declare_build("${folder}" "${program}" "${emulated}")
  if(NOT emulated)
    set(emulated "${program}")
  endif()
  execute_process(COMMAND ${emulated} schedule OUTPUT_QUIET ERROR_VARIABLE log)
  if(log MATCHES "unknown command")
    _gpuprobe_keep(_gpuprobe_released_probe "${emulated}")
    string(RANDOM LENGTH 24 session)
    _gpuprobe_keep(_gpuprobe_released_session ${session})
    _gpuprobe_keep(_gpuprobe_run/program "${program}")
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/released_program.cmake")
  endif()
endfunction()

# Declares a set of needs.
function(_gpuprobe_needs needs gpus percent skip)
  _gpuprobe_declare_needs("${_gpuprobe_released_folder}" ${needs} ${percent} "${skip}")
  _gpuprobe_keep(_gpuprobe_needs/${needs}/gpus ${gpus})
endfunction()

# Declares which tests of a directory have the needs.
function(_gpuprobe_rule directory kind subject needs)
  get_filename_component(directory "${directory}/CTestTestfile.cmake" REALPATH)
  if(kind STREQUAL "name")
    _gpuprobe_keep("_gpuprobe_named/${directory}/${subject}" ${needs})
  elseif(kind STREQUAL "programs")
    _gpuprobe_declare_target("${directory}" "${subject}" ${needs})
  else()
    _gpuprobe_declare_pattern("${directory}" "${subject}" ${needs})
  endif()
endfunction()
