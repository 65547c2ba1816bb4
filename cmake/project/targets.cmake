# The program and the two libraries, when GpuProbe is the project being built.
include("${CMAKE_CURRENT_LIST_DIR}/sources.cmake")

# Turns on the compiler's warnings for one of GpuProbe's own targets.
function(_gpuprobe_use_warnings target)
  if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra)
  elseif(MSVC)
    target_compile_options(${target} PRIVATE /utf-8)
  endif()
endfunction()

if(NOT DEFINED BUILD_SHARED_LIBS)
  set(library_kinds shared static)
elseif(BUILD_SHARED_LIBS)
  set(library_kinds shared)
else()
  set(library_kinds static)
endif()

add_executable(gpuprobe_cli probe/program.c)
# A kind that was not chosen is built only if a test needs it, and is never installed.
add_library(gpuprobe_shared SHARED EXCLUDE_FROM_ALL probe/library.c)
add_library(gpuprobe_static STATIC EXCLUDE_FROM_ALL probe/library.c)
foreach(kind IN LISTS library_kinds)
  set_target_properties(gpuprobe_${kind} PROPERTIES EXCLUDE_FROM_ALL OFF)
endforeach()

set_target_properties(gpuprobe_cli PROPERTIES OUTPUT_NAME gpuprobe EXPORT_NAME cli)
set_target_properties(gpuprobe_static PROPERTIES OUTPUT_NAME gpuprobe EXPORT_NAME static)
# The soname changes only with a break, which the interface's opaque handles are there to avoid.
set_target_properties(gpuprobe_shared PROPERTIES OUTPUT_NAME gpuprobe EXPORT_NAME gpuprobe
                      VERSION 1.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH} SOVERSION 1)
if(MSVC) # There the shared library's import library has this name.
  set_target_properties(gpuprobe_static PROPERTIES OUTPUT_NAME gpuprobe_static)
endif()
if(WIN32)
  target_compile_definitions(gpuprobe_shared PRIVATE "GPUPROBE_API=__declspec(dllexport)")
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # The process's answer lives as long as the process, also in a plug-in that is unloaded.
  target_link_options(gpuprobe_shared PRIVATE LINKER:-z,nodelete)
endif()

file(RELATIVE_PATH bindir_from_libdir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
foreach(target IN ITEMS gpuprobe_cli gpuprobe_shared gpuprobe_static)
  _gpuprobe_use_sources(${target})
  _gpuprobe_use_warnings(${target})
endforeach()
set_property(SOURCE probe/library.c PROPERTY COMPILE_DEFINITIONS
             "GP_BINDIR=\"${CMAKE_INSTALL_FULL_BINDIR}\""
             "GP_BINDIR_FROM_LIBDIR=\"${bindir_from_libdir}\"")
