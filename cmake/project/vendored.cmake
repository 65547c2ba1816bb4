# GpuProbe::gpuprobe and GpuProbe::cli inside a host project. They are built only if it uses them.
if(TARGET GpuProbe::cli OR NOT (CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED))
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/sources.cmake")

add_library(gpuprobe_static STATIC EXCLUDE_FROM_ALL probe/library.c)
add_executable(gpuprobe_cli EXCLUDE_FROM_ALL probe/program.c)
add_library(GpuProbe::gpuprobe ALIAS gpuprobe_static)
add_library(GpuProbe::static ALIAS gpuprobe_static)
add_executable(GpuProbe::cli ALIAS gpuprobe_cli)

foreach(target IN ITEMS gpuprobe_static gpuprobe_cli)
  _gpuprobe_use_sources(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME gpuprobe UNITY_BUILD OFF)
  # The host's warnings are for the host's code. Enabling C for a C++ host would cost it a second
  # compiler check, so its C++ compiler is told to compile C.
  if(MSVC)
    target_compile_options(${target} PRIVATE /w /utf-8 /TC)
  elseif(CMAKE_C_COMPILER_LOADED)
    target_compile_options(${target} PRIVATE -w)
  else()
    target_compile_options(${target} PRIVATE -w "SHELL:-x c" -std=gnu99 -Wno-error)
  endif()
endforeach()
if(MSVC) # The program's import library would have the static library's name.
  set_target_properties(gpuprobe_static PROPERTIES OUTPUT_NAME gpuprobe_static)
endif()
if(NOT CMAKE_C_COMPILER_LOADED)
  set_source_files_properties(probe/library.c probe/program.c PROPERTIES LANGUAGE CXX)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # It would load a C++ library that it does not use, and that a GPU's runtime may find too old.
    target_link_options(gpuprobe_cli PRIVATE LINKER:--as-needed)
  endif()
endif()
