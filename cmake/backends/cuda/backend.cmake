# CUDA: what the user asked for, and which toolchain was named. Every configure reads this file.
_gpuprobe_set(backend/cuda language CUDA)
_gpuprobe_set(backend/cuda extension cu)
_gpuprobe_set(backend/cuda entry _GPUPROBE)
_gpuprobe_set(backend/cuda namespace CUDA::)
_gpuprobe_set(backend/cuda package CUDAToolkit)

# The environment counts once, on the first configure, so that a rerun from another shell asks for
# the same.
function(_gpuprobe_cache_cudaarchs)
  set(_GPUPROBE_CUDAARCHS "$ENV{CUDAARCHS}" CACHE INTERNAL "CUDAARCHS at the first configure")
  if(NOT "$ENV{CUDAARCHS}" STREQUAL "" AND NOT DEFINED CACHE{CMAKE_CUDA_ARCHITECTURES})
    set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures")
    _gpuprobe_append(configure from_environment CMAKE_CUDA_ARCHITECTURES)
  endif()
  if(NOT _GPUPROBE_CUDAARCHS STREQUAL "" AND NOT CMAKE_CUDA_COMPILER_LOADED)
    _gpuprobe_append(configure from_environment _GPUPROBE_CUDAARCHS)
  endif()
endfunction()

# CMake caches a default of its own as it enables CUDA, with a help string that -D replaces.
function(_gpuprobe_notice_default_architectures)
  get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  _gpuprobe_get(our backend/cuda toolchain)
  set(enabled_by_project ${CMAKE_CUDA_COMPILER_LOADED})
  if(our_toolchain)
    set(enabled_by_project FALSE)
  elseif(_GPUPROBE_HAD_NO_ARCHITECTURES AND NOT _GPUPROBE_COMPILER
         AND EXISTS "${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake")
    set(enabled_by_project TRUE) # Later in an earlier configure, or in another directory.
  endif()
  if(NOT DEFINED CACHE{CMAKE_CUDA_ARCHITECTURES})
    set(_GPUPROBE_HAD_NO_ARCHITECTURES TRUE CACHE INTERNAL "So CMake may cache a default")
  elseif("${help}" MATCHES "command line")
    set(_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES "" CACHE INTERNAL "What CMake chose by itself")
  elseif(enabled_by_project AND "${help}" STREQUAL "CUDA architectures" AND NOT _GPUPROBE_CUDAARCHS
         AND NOT _GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES
         AND "$CACHE{CMAKE_CUDA_ARCHITECTURES}" MATCHES "^[0-9]+$")
    set(_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES "$CACHE{CMAKE_CUDA_ARCHITECTURES}"
        CACHE INTERNAL "What CMake chose by itself")
  endif()
endfunction()

# CMAKE_CUDA_ARCHITECTURES, unless it is CMake's default.
function(_gpuprobe_cuda_requested_architectures out)
  # Read first: with an old CMake, caching a variable drops a plain one of its name.
  set(chosen "${CMAKE_CUDA_ARCHITECTURES}")
  if(NOT DEFINED _GPUPROBE_CUDAARCHS)
    _gpuprobe_cache_cudaarchs()
  endif()
  if(chosen STREQUAL "")
    set(chosen "${CMAKE_CUDA_ARCHITECTURES}")
  endif()
  _gpuprobe_notice_default_architectures()
  if(chosen STREQUAL "${_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES}")
    set(chosen "")
  endif()
  set(${out} "${chosen}" PARENT_SCOPE)
endfunction()

# Appends the named root and host compiler, and the toolkit whose libraries are in use.
function(_gpuprobe_cuda_add_toolchain out)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT "CUDA" IN_LIST languages AND NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    set(CMAKE_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}")
  endif()
  _gpuprobe_add(${out} --toolkit-root "${CUDAToolkit_ROOT}")
  _gpuprobe_add(${out} --host-compiler "${CMAKE_CUDA_HOST_COMPILER}")
  _gpuprobe_has_found_toolkit(found cuda)
  if(found) # Its libraries go with its compiler.
    _gpuprobe_add(${out} --earlier-compiler "${CUDAToolkit_NVCC_EXECUTABLE}")
  endif()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()
