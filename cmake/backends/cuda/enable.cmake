# Enabling CUDA with the toolchain that passed the rehearsal. The rehearsal's result is put where
# CMake keeps its own, so the compiler is examined once, and other directories find it as usual.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/standard.cmake")

# Caches the toolchain of an answer as CMake would have, and notes which of it was our choice.
function(_gpuprobe_cache_toolchain answer)
  include("${answer}")
  set(CMAKE_CUDA_COMPILER "${answer_compiler}" CACHE FILEPATH "CUDA compiler" FORCE)
  mark_as_advanced(CMAKE_CUDA_COMPILER)
  set(_GPUPROBE_COMPILER "${answer_compiler_is_named};${answer_compiler}" CACHE INTERNAL
      "Whether it was named, and its path")
  unset(CMAKE_CUDA_COMPILER_ARG1 CACHE)
  if(NOT answer_compiler_arguments STREQUAL "")
    set(CMAKE_CUDA_COMPILER_ARG1 " ${answer_compiler_arguments}" CACHE STRING "Its arguments")
  endif()
  if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "") # For a rerun from another shell.
    set(CMAKE_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}" CACHE FILEPATH "nvcc's host compiler" FORCE)
  endif()
  if(answer_toolkit_root AND NOT DEFINED CUDAToolkit_ROOT)
    set(CUDAToolkit_ROOT "${answer_toolkit_root}" CACHE PATH "The compiler's toolkit")
  endif()
endfunction()

# Makes the rehearsal's result the build's own.
function(_gpuprobe_take_over takeover native_architectures)
  cmake_language(EVAL CODE "${takeover}") # Sets compiler_file and default_architecture.
  set(file "${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake")
  if(compiler_file STREQUAL "")
    file(REMOVE "${file}")
  else()
    # The rehearsal was shown no GPU, and another directory may ask for CMake's `native`.
    string(REGEX REPLACE "(set\\(CMAKE_CUDA_ARCHITECTURES_NATIVE )[^\n]*"
           "\\1\"${native_architectures}\")" compiler_file "${compiler_file}")
    file(CONFIGURE OUTPUT "${file}" CONTENT "@compiler_file@" @ONLY)
  endif()
  # Directories without a component need CMake's default. It is spelt as no user would spell it.
  if(default_architecture MATCHES "^[0-9]+$" AND (NOT DEFINED CACHE{CMAKE_CUDA_ARCHITECTURES} OR
     "$CACHE{CMAKE_CUDA_ARCHITECTURES}" STREQUAL "${_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES}"))
    set(default "${default_architecture}-real;${default_architecture}-virtual")
    set(CMAKE_CUDA_ARCHITECTURES "${default}" CACHE STRING "CUDA architectures" FORCE)
    set(_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES "${default}" CACHE INTERNAL "What CMake chose")
  endif()
endfunction()

# Prepares the build for the toolchain in the answer about a component that has kernels.
function(_gpuprobe_take_toolchain answer)
  include("${answer}")
  _gpuprobe_first_time(first "toolchain")
  if(NOT first)
    return()
  endif()
  message(STATUS "GpuProbe: ${answer_toolchain}")
  string(STRIP "${answer_compiler} ${answer_compiler_arguments}" command)
  set(trial "--nvcc=${command}\n")
  _gpuprobe_cuda_flags(flags)
  _gpuprobe_add(trial --cuda-flags "${flags}")
  _gpuprobe_add(trial --host-compiler "${answer_host_compiler}")
  _gpuprobe_add(trial --toolkit-root "${answer_toolkit_root}")
  _gpuprobe_set(configure trial "${trial}")
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if("CUDA" IN_LIST languages)
    return()
  endif()

  set(toolchain "")
  _gpuprobe_add_toolchain(toolchain)
  _gpuprobe_set(configure toolchain "${toolchain}--nvcc=${command}\n")
  _gpuprobe_forget_other_toolkit("${answer_nvcc}" "${answer_toolkit_root}")
  _gpuprobe_cache_toolchain("${answer}")
  _gpuprobe_take_over("${answer_takeover}" "${answer_native_architectures}")
endfunction()

# Notes that the settings as enabling CUDA left them are those that were rehearsed.
function(_gpuprobe_note_rehearsed_settings)
  _gpuprobe_get(enabled configure toolchain)
  _gpuprobe_first_time(first "rehearsed settings")
  if(first AND enabled_toolchain MATCHES "--rehearsal-digest=([0-9a-f]+)")
    set(rehearsed ${CMAKE_MATCH_1})
    _gpuprobe_rehearsal_settings(settings)
    set(_GPUPROBE_REHEARSAL "${settings_digest};${rehearsed}" CACHE INTERNAL "Equal settings")
  endif()
endfunction()

# Where nvcc refused the project's compiler and got an older one, CMake would put that one's C++
# library first in every link, and the project's objects would miss their newer symbols.
function(_gpuprobe_without_older_cxx_library out folders)
  foreach(folder IN LISTS folders)
    if(CMAKE_CXX_COMPILER_LOADED AND EXISTS "${folder}/libstdc++.so")
      list(REMOVE_ITEM folders "${folder}")
    endif()
  endforeach()
  set(${out} "${folders}" PARENT_SCOPE)
endfunction()

# Enables CUDA at the caller's file scope, for a component that is on.
macro(_gpuprobe_enable_cuda record)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    _gpuprobe_get(_gpuprobe_its ${record} compiler host_compiler passed_over_project)
    set(CMAKE_CUDA_COMPILER "${_gpuprobe_its_compiler}")
    set(CMAKE_CUDA_HOST_COMPILER "${_gpuprobe_its_host_compiler}")
    if(CMAKE_CUDA_HOST_COMPILER STREQUAL "")
      unset(CMAKE_CUDA_HOST_COMPILER)
    endif()
    enable_language(CUDA)
    _gpuprobe_note_rehearsed_settings()
    if(_gpuprobe_its_passed_over_project)
      _gpuprobe_without_older_cxx_library(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES
                                          "${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES}")
    endif()
    unset(_gpuprobe_its_compiler)
    unset(_gpuprobe_its_host_compiler)
    unset(_gpuprobe_its_passed_over_project)
  endif()
  _gpuprobe_at_end(_gpuprobe_fit_standards "${CMAKE_CURRENT_BINARY_DIR}")
endmacro()

# Sets `out` to what CMAKE_CUDA_ARCHITECTURES is to be after a component: the union of the
# components, unless the project has set OFF or has rewritten an earlier union.
function(_gpuprobe_default_architectures out union)
  set(before "${CMAKE_CUDA_ARCHITECTURES}")
  set(${out} "${before}" PARENT_SCOPE)
  if(before STREQUAL union OR (NOT before AND NOT before STREQUAL "")
     OR (PROJECT_BINARY_DIR STREQUAL "${_gpuprobe_union_project}"
         AND NOT before STREQUAL _gpuprobe_union))
    return()
  endif()
  set(${out} "${union}" PARENT_SCOPE)
  # The targets so far were created with the old value, and did not ask for it.
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(value TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
    if("${value}" STREQUAL before)
      _gpuprobe_set(target/${target} inherited "${before}")
    endif()
  endforeach()
endfunction()
