# Enabling CUDA, and compiling and linking its sources.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/standard.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake")

# Caches the rest of the toolchain as CMake would have.
function(_gpuprobe_cuda_take_toolchain answer)
  include("${answer}")
  _gpuprobe_steer_find_package("${answer_real_compiler}" "${answer_toolkit_root}")
  if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "") # For a rerun from another shell.
    set(CMAKE_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}" CACHE FILEPATH "nvcc's host compiler" FORCE)
  endif()
  if(answer_toolkit_root AND NOT DEFINED CUDAToolkit_ROOT)
    set(CUDAToolkit_ROOT "${answer_toolkit_root}" CACHE PATH "The compiler's toolkit")
  endif()
  if("$CACHE{CMAKE_CUDA_ARCHITECTURES}" STREQUAL "${_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES}")
    unset(CMAKE_CUDA_ARCHITECTURES CACHE)
  endif()
  # The default is spelt as no user would spell it.
  _gpuprobe_take_over(CUDA "${answer}" [[

# From GpuProbe: the default that CMake caches for the first directory that enables CUDA itself.
if("${CMAKE_CUDA_ARCHITECTURES}" STREQUAL "" AND NOT _gpuprobe_is_reading_compiler)
  set(_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES "<default>-real;<default>-virtual" CACHE INTERNAL "")
  set(CMAKE_CUDA_ARCHITECTURES "${_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES}"
      CACHE STRING "CUDA architectures" FORCE)
endif()
]])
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

# No further variable gets the result.
function(_gpuprobe_cuda_after_component out record)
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

# A separate link of the device code needs the architectures of all sources. A target has one if it
# is separable, or links a library that is.
function(_gpuprobe_cuda_link_device_code target lists)
  set(words "${lists}")
  list(FILTER words INCLUDE REGEX "^[a-z]")
  if(words) # native or all, of which the other sources have a part.
    list(GET words 0 lists)
  endif()
  _gpuprobe_cuda_architecture_flags(flags ${target} "${lists}")
  list(TRANSFORM flags REPLACE "^.+$" "$<DEVICE_LINK:\\0>")
  set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS ${flags})

  get_property(separable TARGET ${target} PROPERTY CUDA_SEPARABLE_COMPILATION)
  string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configurations)
  list(TRANSFORM configurations PREPEND _)
  foreach(suffix IN LISTS configurations ITEMS "")
    get_property(optimised TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION${suffix})
    if(separable AND optimised)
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

# Whatever is being linked chooses by its CUDA_RUNTIME_LIBRARY, which may also be None. If it has no
# such property, the target chooses.
function(_gpuprobe_cuda_runtime_condition out runtime target default)
  get_property(own TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY)
  if(NOT own)
    set(own "${default}")
  endif()
  set(kind shared)
  if(runtime STREQUAL "cudart_static")
    set(kind static)
  endif()
  set(chosen "$<GENEX_EVAL:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>")
  set(${out} "$<STREQUAL:$<LOWER_CASE:$<IF:$<BOOL:${chosen}>,${chosen},${own}>>,${kind}>"
      PARENT_SCOPE)
endfunction()
