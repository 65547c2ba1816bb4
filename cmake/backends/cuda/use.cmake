# Enabling CUDA, and compiling and linking its sources.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/standard.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake")

# Caches the rest of the toolchain as CMake would have.
function(_gpuprobe_cuda_take_toolchain answer)
  include("${answer}")
  _gpuprobe_forget_other_toolkit("${answer_real_compiler}" "${answer_toolkit_root}")
  if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "") # For a rerun from another shell.
    set(CMAKE_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}" CACHE FILEPATH "nvcc's host compiler" FORCE)
  endif()
  if(answer_toolkit_root AND NOT DEFINED CUDAToolkit_ROOT)
    set(CUDAToolkit_ROOT "${answer_toolkit_root}" CACHE PATH "The compiler's toolkit")
  endif()
  _gpuprobe_take_over(architecture CUDA "${answer}")
  # Directories without a component need CMake's default. It is spelt as no user would spell it.
  if(architecture MATCHES "^[0-9]+$" AND (NOT DEFINED CACHE{CMAKE_CUDA_ARCHITECTURES} OR
     "$CACHE{CMAKE_CUDA_ARCHITECTURES}" STREQUAL "${_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES}"))
    set(default "${architecture}-real;${architecture}-virtual")
    set(CMAKE_CUDA_ARCHITECTURES "${default}" CACHE STRING "CUDA architectures" FORCE)
    set(_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES "${default}" CACHE INTERNAL "What CMake chose")
  endif()
endfunction()

# Gives the caller the host compiler that passed the rehearsal.
function(_gpuprobe_cuda_before_enabling record)
  _gpuprobe_get(its ${record} host_compiler)
  if(its_host_compiler STREQUAL "")
    unset(CMAKE_CUDA_HOST_COMPILER PARENT_SCOPE)
  else()
    set(CMAKE_CUDA_HOST_COMPILER "${its_host_compiler}" PARENT_SCOPE)
  endif()
endfunction()

# Where nvcc refused the project's compiler and got an older one, CMake would put that one's C++
# library first in every link, and the project's objects would miss their newer symbols.
function(_gpuprobe_cuda_after_enabling record)
  _gpuprobe_get(its ${record} passed_over_project)
  if(NOT its_passed_over_project OR NOT CMAKE_CXX_COMPILER_LOADED)
    return()
  endif()
  set(folders "")
  foreach(folder IN LISTS CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES)
    if(NOT EXISTS "${folder}/libstdc++.so")
      list(APPEND folders "${folder}")
    endif()
  endforeach()
  set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES "${folders}" PARENT_SCOPE)
endfunction()

# The targets' language standards are looked at when they are final.
function(_gpuprobe_cuda_after_component out record)
  _gpuprobe_at_end(_gpuprobe_fit_standards "${CMAKE_CURRENT_BINARY_DIR}")
  set(${out} "" PARENT_SCOPE)
endfunction()

# The compiler's flags for a value of CUDA_ARCHITECTURES.
function(_gpuprobe_cuda_architecture_flags out target architectures)
  get_target_property(home ${target} BINARY_DIR)
  get_directory_property(compiler DIRECTORY "${home}" DEFINITION CMAKE_CUDA_COMPILER_ID)
  set(request "--question=flags\n--union=${architectures}\n")
  if(architectures MATCHES "^(native|all|all-major)$")
    set(flags "-arch=${architectures}")
  elseif(compiler STREQUAL "Clang")
    _gpuprobe_look_up(flags clang_flags "${request}")
  else()
    _gpuprobe_look_up(flags nvcc_flags "${request}")
  endif()
  string(REPLACE " " ";" flags "${flags}")
  string(REPLACE "," "$<COMMA>" flags "${flags}")
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# A separate link of the device code needs the architectures of all sources.
function(_gpuprobe_cuda_link_device_code target lists)
  get_property(separable TARGET ${target} PROPERTY CUDA_SEPARABLE_COMPILATION)
  if(NOT separable)
    return()
  endif()
  set(words "${lists}")
  list(FILTER words INCLUDE REGEX "^[a-z]")
  if(words) # native or all, of which the other sources have a part.
    list(GET words 0 lists)
  endif()
  _gpuprobe_cuda_architecture_flags(flags ${target} "${lists}")
  list(TRANSFORM flags REPLACE "^.+$" "$<DEVICE_LINK:\\0>")
  set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS ${flags})

  string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configurations)
  list(TRANSFORM configurations PREPEND _)
  foreach(suffix IN LISTS configurations ITEMS "")
    get_property(optimised TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION${suffix})
    if(optimised)
      _gpuprobe_say_once(WARNING "${target} gets no link-time optimisation of its device code, \
since its sources are built for different architectures. Give each component a library of its own.")
    endif()
  endforeach()
endfunction()

# This directory's choice, as CUDA_RUNTIME_LIBRARY spells it.
function(_gpuprobe_cuda_default_runtime out)
  set(kinds ${CMAKE_CUDA_RUNTIME_LIBRARY} ${CMAKE_CUDA_RUNTIME_LIBRARY_DEFAULT} static)
  list(GET kinds 0 kind)
  set(${out} "${kind}" PARENT_SCOPE)
endfunction()

# The library for the target's CUDA_RUNTIME_LIBRARY, which may also be None.
function(_gpuprobe_cuda_runtime_of_target out target default)
  get_property(kind TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY)
  if(NOT kind)
    set(kind "${default}")
  endif()
  string(TOLOWER "${kind}" kind)
  set(${out} "" PARENT_SCOPE)
  if(kind STREQUAL "static")
    set(${out} cudart_static PARENT_SCOPE)
  elseif(kind STREQUAL "shared")
    set(${out} cudart PARENT_SCOPE)
  endif()
endfunction()
