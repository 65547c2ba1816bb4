# The back ends, one row each. The first is meant where a command names none.
#
# Each column is a field of the record backend/<name>, in lower case:
#   LANGUAGE, EXTENSION  CMake's language for its kernels, and the ending of their files
#   PACKAGE, NAMESPACE   CMake's own module and targets for its libraries
#   ROOTS                the variables that name its toolkit's folder; the first that is set wins
#   FINDS_DRIVER         further variables that lead to that folder, if it holds the driver too
#   LISTS                the variables that hold architectures, the language's own first
#   LISTS_FROM           the variable of the environment for each of them, or -
#   ENVIRONMENT          the environment's variables that CMake reads as it enables the language
#   CHECKED              further variables on which enabling the language depends
#   DEVICE_LINK_IF       the condition under which a flag reaches the link of device code
function(_gpuprobe_define_backend name)
  set(columns LANGUAGE EXTENSION PACKAGE NAMESPACE ROOTS FINDS_DRIVER LISTS LISTS_FROM ENVIRONMENT
              CHECKED DEVICE_LINK_IF)
  cmake_parse_arguments(PARSE_ARGV 1 row "" "" "${columns}")
  foreach(column IN LISTS columns)
    string(TOLOWER ${column} field)
    set_property(GLOBAL PROPERTY _gpuprobe/backend/${name}/${field} ${row_${column}})
  endforeach()
  set_property(GLOBAL APPEND PROPERTY _gpuprobe/backends/names ${name})
  set_property(GLOBAL APPEND PROPERTY _gpuprobe/backends/languages ${row_LANGUAGE})
  set_property(GLOBAL APPEND PROPERTY _gpuprobe/backends/extensions ${row_EXTENSION})
endfunction()

_gpuprobe_define_backend(cuda
  LANGUAGE CUDA EXTENSION cu PACKAGE CUDAToolkit NAMESPACE CUDA::
  ROOTS CUDAToolkit_ROOT CUDA_TOOLKIT_ROOT_DIR
  LISTS CMAKE_CUDA_ARCHITECTURES LISTS_FROM CUDAARCHS
  ENVIRONMENT CUDACXX CUDAHOSTCXX CUDAFLAGS
  DEVICE_LINK_IF DEVICE_LINK)
_gpuprobe_define_backend(hip
  LANGUAGE HIP EXTENSION hip ROOTS ROCM_PATH
  FINDS_DRIVER CMAKE_HIP_COMPILER CMAKE_HIP_FLAGS CMAKE_PREFIX_PATH
  LISTS CMAKE_HIP_ARCHITECTURES GPU_TARGETS AMDGPU_TARGETS LISTS_FROM - GPU_TARGETS AMDGPU_TARGETS
  ENVIRONMENT HIPCXX HIPFLAGS
  CHECKED CMAKE_HIP_COMPILER_ROCM_LIB CMAKE_HIP_COMPILER_ROCM_ROOT CMAKE_HIP_PLATFORM
          CMAKE_LIBRARY_ARCHITECTURE CMAKE_PREFIX_PATH
  DEVICE_LINK_IF $<LINK_LANGUAGE:HIP>)
_gpuprobe_define_backend(ze ROOTS ZE_ROOT)

# Sets `out` to the back ends that the user typed after `command`, or to the first if there are
# none.
function(_gpuprobe_backends_named out command)
  _gpuprobe_get(all backends names)
  string(TOLOWER "${ARGN}" named)
  if(named STREQUAL "")
    list(GET all_names 0 named)
  endif()
  foreach(typed name IN ZIP_LISTS ARGN named)
    if(NOT name IN_LIST all_names)
      list(JOIN all_names ", " names)
      message(FATAL_ERROR "${command}: '${typed}' is not a back end; use one of ${names}")
    endif()
  endforeach()
  set(${out} "${named}" PARENT_SCOPE)
endfunction()

# The same, and from now on each request has the variables of those back ends.
function(_gpuprobe_use_backends out command)
  _gpuprobe_backends_named(named ${command} ${ARGN})
  _gpuprobe_get(used configure backends)
  foreach(name IN LISTS named)
    if(NOT name IN_LIST used_backends)
      _gpuprobe_append(configure backends ${name})
      _gpuprobe_keep_environment(${name})
      _gpuprobe_finish_later()
    endif()
  endforeach()
  set(${out} "${named}" PARENT_SCOPE)
endfunction()
