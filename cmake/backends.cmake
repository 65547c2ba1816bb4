# The back ends, one row each. The first is meant where a command names none.
#
#   LANGUAGE, EXTENSION  CMake's language for its kernels, and the ending of their files
#   PACKAGE, NAMESPACE   CMake's own module and targets for its libraries
#   ROOT                 names its toolkit's folder
#   FINDS_DRIVER         where that folder holds the driver too: further variables that lead to it
#   LISTS                hold architectures, the language's own first
#   LISTS_FROM           the variable of the environment for each of them, or -
#   ENVIRONMENT          read by CMake as it enables the language
#   CHECKED              further variables on which enabling it depends
#   DEVICE_LINK_IF       the condition under which a flag reaches the link of device code
_gpuprobe_set(backends names "cuda;hip;ze")
set_property(GLOBAL PROPERTY _gpuprobe/backend/cuda/row
  LANGUAGE CUDA EXTENSION cu PACKAGE CUDAToolkit NAMESPACE CUDA:: ROOT CUDAToolkit_ROOT
  LISTS CMAKE_CUDA_ARCHITECTURES LISTS_FROM CUDAARCHS
  ENVIRONMENT CUDACXX CUDAHOSTCXX CUDAFLAGS
  DEVICE_LINK_IF DEVICE_LINK)
set_property(GLOBAL PROPERTY _gpuprobe/backend/hip/row
  LANGUAGE HIP EXTENSION hip ROOT ROCM_PATH
  FINDS_DRIVER CMAKE_HIP_COMPILER CMAKE_HIP_FLAGS CMAKE_PREFIX_PATH
  LISTS CMAKE_HIP_ARCHITECTURES GPU_TARGETS AMDGPU_TARGETS LISTS_FROM - GPU_TARGETS AMDGPU_TARGETS
  ENVIRONMENT HIPCXX HIPFLAGS
  CHECKED CMAKE_HIP_COMPILER_ROCM_LIB CMAKE_HIP_COMPILER_ROCM_ROOT CMAKE_HIP_PLATFORM
          CMAKE_LIBRARY_ARCHITECTURE CMAKE_PREFIX_PATH
  DEVICE_LINK_IF $<LINK_LANGUAGE:HIP>)
set_property(GLOBAL PROPERTY _gpuprobe/backend/ze/row ROOT ZE_ROOT)

# Sets backend_<KEYWORD> to each part of a row.
macro(_gpuprobe_read_backend name)
  get_property(_gpuprobe_row GLOBAL PROPERTY _gpuprobe/backend/${name}/row)
  cmake_parse_arguments(
    backend "" "LANGUAGE;EXTENSION;PACKAGE;NAMESPACE;ROOT;DEVICE_LINK_IF"
    "FINDS_DRIVER;LISTS;LISTS_FROM;ENVIRONMENT;CHECKED" ${_gpuprobe_row})
endmacro()

# Sets `out` to the back end that the user typed, or the first for "".
function(_gpuprobe_backend_named out command typed)
  _gpuprobe_get(all backends names)
  string(TOLOWER "${typed}" name)
  if(name STREQUAL "")
    list(GET all_names 0 name)
  elseif(NOT name IN_LIST all_names)
    list(JOIN all_names ", " names)
    message(FATAL_ERROR "${command}: '${typed}' is not a back end; use one of ${names}")
  endif()
  set(${out} ${name} PARENT_SCOPE)
endfunction()

# The same, and from now on each request has that back end's variables.
function(_gpuprobe_use_backend out command typed)
  _gpuprobe_backend_named(name ${command} "${typed}")
  _gpuprobe_first_time(first "back end ${name}")
  if(first)
    _gpuprobe_append(configure backends ${name})
    _gpuprobe_keep_environment(${name})
    _gpuprobe_at_end(_gpuprobe_review_cache ${name})
  endif()
  set(${out} ${name} PARENT_SCOPE)
endfunction()
