# Enabling a language with the toolchain that passed the rehearsal. The rehearsal's result is put
# where CMake keeps its own, so the compiler is examined once, and other directories find it as
# usual.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/kernel_targets.cmake")

# Caches the compiler of an answer as CMake would have, and notes whether it was our choice.
function(_gpuprobe_cache_compiler language entry answer)
  include("${answer}")
  set(variable CMAKE_${language}_COMPILER)
  set(${variable} "${answer_compiler}" CACHE FILEPATH "${language} compiler" FORCE)
  mark_as_advanced(${variable})
  set(${entry}_COMPILER "${answer_compiler_is_named};${answer_compiler}" CACHE INTERNAL
      "Whether it was named, and its path")
  unset(${variable}_ARG1 CACHE)
  if(NOT answer_compiler_arguments STREQUAL "")
    set(${variable}_ARG1 " ${answer_compiler_arguments}" CACHE STRING "Its arguments")
  endif()
endfunction()

# Makes the rehearsal's result the build's own. Each directory that enables the language will run
# the further code, in which <default> stands for the architecture that CMake chose.
function(_gpuprobe_take_over language answer code)
  include("${answer}")
  cmake_language(EVAL CODE "${answer_takeover}") # Sets compiler_file and default_architecture.
  set(file "${CMAKE_PLATFORM_INFO_DIR}/CMake${language}Compiler.cmake")
  if(compiler_file STREQUAL "")
    file(REMOVE "${file}")
  else()
    # The rehearsal was shown no GPU, and another directory may ask for CMake's `native`.
    string(REGEX REPLACE "(set\\(CMAKE_${language}_ARCHITECTURES_NATIVE )[^\n]*"
           "\\1\"${answer_native_architectures}\")" compiler_file "${compiler_file}")
    if(default_architecture MATCHES "^[0-9]+$")
      string(REPLACE "<default>" "${default_architecture}" code "${code}")
      string(APPEND compiler_file "${code}")
    endif()
    file(CONFIGURE OUTPUT "${file}" CONTENT "@compiler_file@" @ONLY)
  endif()
endfunction()

# Prepares the build for the toolchain in the answer about a component that has kernels.
function(_gpuprobe_take_toolchain backend answer)
  _gpuprobe_first_time(first "toolchain of ${backend}")
  if(NOT first)
    return()
  endif()
  include("${answer}")
  _gpuprobe_get(its backend/${backend} language entry rehearsed)
  message(STATUS "GpuProbe: ${answer_toolchain}")
  string(STRIP "${answer_compiler} ${answer_compiler_arguments}" command)
  set(trial "--compiler=${command}\n")
  _gpuprobe_language_flags(flags ${its_language})
  _gpuprobe_add(trial --compiler-flags "${flags}")
  _gpuprobe_add(trial --host-compiler "${answer_host_compiler}")
  _gpuprobe_add(trial --toolkit-root "${answer_toolkit_root}")
  _gpuprobe_set(backend/${backend} trial "${trial}")
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(its_language IN_LIST languages)
    return()
  endif()

  set(toolchain "")
  _gpuprobe_add_toolchain(toolchain ${backend})
  _gpuprobe_set(backend/${backend} toolchain "${toolchain}--compiler=${command}\n")
  _gpuprobe_cache_compiler(${its_language} ${its_entry} "${answer}")
  cmake_language(CALL _gpuprobe_${backend}_take_toolchain "${answer}")
  foreach(name IN LISTS its_rehearsed)
    _gpuprobe_set(backend/${backend} ${name} "${CMAKE_${name}}")
  endforeach()
endfunction()

# Notes that the settings as enabling the language left them are those that were rehearsed.
function(_gpuprobe_note_rehearsed_settings backend)
  _gpuprobe_get(its backend/${backend} entry toolchain rehearsed)
  _gpuprobe_first_time(first "rehearsed settings of ${backend}")
  if(first AND its_toolchain MATCHES "--rehearsal-digest=([0-9a-f]+)")
    set(rehearsed ${CMAKE_MATCH_1})
    foreach(name IN LISTS its_rehearsed) # Enabling sets some of these, and does not cache them.
      _gpuprobe_get(CMAKE backend/${backend} ${name})
    endforeach()
    _gpuprobe_rehearsal_settings(settings ${backend})
    set(${its_entry}_REHEARSAL "${settings_digest};${rehearsed}" CACHE INTERNAL "Equal settings")
  endif()
endfunction()

# Enables a language at the caller's file scope, for a component that is on.
macro(_gpuprobe_enable_language record backend language)
  if(NOT CMAKE_${language}_COMPILER_LOADED)
    _gpuprobe_get(_gpuprobe_its ${record} compiler)
    set(CMAKE_${language}_COMPILER "${_gpuprobe_its_compiler}")
    unset(_gpuprobe_its_compiler)
    cmake_language(CALL _gpuprobe_${backend}_before_enabling ${record})
    set(_gpuprobe_is_reading_compiler TRUE)
    enable_language(${language})
    unset(_gpuprobe_is_reading_compiler)
    _gpuprobe_note_rehearsed_settings(${backend})
    cmake_language(CALL _gpuprobe_${backend}_after_enabling ${record})
  endif()
endmacro()

# Runs at the end of a component's directory, where its variable hides the cache's.
function(_gpuprobe_notice_cached_list record)
  _gpuprobe_get(its ${record} backend cached_list)
  _gpuprobe_get(backend backend/${its_backend} language entry)
  set(variable CMAKE_${backend_language}_ARCHITECTURES)
  set(cached "$CACHE{${variable}}")
  if(NOT cached STREQUAL its_cached_list AND NOT cached STREQUAL "${${variable}}"
     AND NOT cached STREQUAL "${${backend_entry}_CMAKE_DEFAULT_ARCHITECTURES}")
    _gpuprobe_say_once(WARNING "${variable}=${cached} was cached after a component had set that \
variable to ${${variable}}, so it counts only from the next configure. Set it without CACHE.")
  endif()
endfunction()

# Has the targets of this directory and those below it looked at when they are final.
function(_gpuprobe_review_at_end record language)
  _gpuprobe_first_time(first "review of ${CMAKE_CURRENT_BINARY_DIR} for ${language}")
  if(first)
    _gpuprobe_set(${record} directory "${CMAKE_CURRENT_BINARY_DIR}")
    _gpuprobe_set(${record} cached_list "$CACHE{CMAKE_${language}_ARCHITECTURES}")
    _gpuprobe_at_end(_gpuprobe_review_targets ${record})
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _gpuprobe_notice_cached_list ${record})")
  endif()
endfunction()

# Sets `out` to what CMAKE_<LANG>_ARCHITECTURES is to be after a component: the union of the
# components, unless the project has set OFF or has rewritten an earlier union.
function(_gpuprobe_default_architectures out language union)
  set(before "${CMAKE_${language}_ARCHITECTURES}")
  set(${out} "${before}" PARENT_SCOPE)
  if(before STREQUAL union OR (NOT before AND NOT before STREQUAL "")
     OR (PROJECT_BINARY_DIR STREQUAL "${_gpuprobe_${language}_union_project}"
         AND NOT before STREQUAL "${_gpuprobe_${language}_union}"))
    return()
  endif()
  set(${out} "${union}" PARENT_SCOPE)
  # The targets so far were created with the old value, and did not ask for it.
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(value TARGET ${target} PROPERTY ${language}_ARCHITECTURES)
    if("${value}" STREQUAL before)
      _gpuprobe_set(target/${target}/${language} inherited "${before}")
    endif()
  endforeach()
endfunction()
