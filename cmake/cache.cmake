# What a build directory keeps from one configure to the next, in these internal cache entries:
#   _GPUPROBE_FIRST_<variable>     what the environment had for it at the first configure
#   _GPUPROBE_ENV_<name>           one that CMake reads when it enables a language, until then
#   _GPUPROBE_KEPT_<LANG>_<part>   the toolchain that CMake has examined, and will not change
#   _GPUPROBE_UNCHOSEN_<variable>  the help and the value of a cached list that nobody asked for
#   _GPUPROBE_COMPILED_<key>       see files.cmake
#   _GPUPROBE_WAS_ON_<key>         whether a component was on, for a warning if it no longer is

# Stops the configure. What it took from the environment is not kept, since that may be the cause.
function(_gpuprobe_refuse text)
  _gpuprobe_get(taken configure from_environment)
  foreach(entry IN LISTS taken_from_environment)
    unset(${entry} CACHE)
  endforeach()
  _gpuprobe_tidy_after_script()
  message(FATAL_ERROR "${text}")
endfunction()

# Sets `out` to a variable of the environment as the user has it, or unsets `out`. What
# `gpuprobe env` has exported is not the user's; probe/toolkit/exports.h describes its marks.
function(_gpuprobe_users_environment out name)
  string(FIND "$ENV{GPUPROBE_EXPORTED}" "|${name}=$ENV{${name}}|" exported_at)
  if(exported_at GREATER_EQUAL 0)
    set(name GPUPROBE_BEFORE_${name})
  endif()
  unset(${out} PARENT_SCOPE)
  if(DEFINED ENV{${name}})
    set(${out} "$ENV{${name}}" PARENT_SCOPE)
  endif()
endfunction()

# Caches a variable of the environment, unless the entry exists.
function(_gpuprobe_cache_from_environment entry type name)
  if(NOT DEFINED CACHE{${entry}})
    _gpuprobe_users_environment(_gpuprobe_value ${name})
    set(${entry} "${_gpuprobe_value}" CACHE ${type} "")
    _gpuprobe_append(configure from_environment ${entry})
  endif()
endfunction()

# Keeps the first configure's value of the environment's `name`, which stands for the CMake variable
# `variable`. Another value in a later configure does not count, and the user is told so.
function(_gpuprobe_keep_first_choice variable name)
  _gpuprobe_cache_from_environment(_GPUPROBE_FIRST_${variable} INTERNAL ${name})
  _gpuprobe_users_environment(_gpuprobe_value ${name})
  set(now "${_gpuprobe_value}")
  if(NOT now STREQUAL "" AND NOT now STREQUAL "${_GPUPROBE_FIRST_${variable}}"
     AND NOT now STREQUAL "$CACHE{${variable}}")
    _gpuprobe_say_once(WARNING "${name}=${now} is ignored, because the environment counts only in \
the first configure of a build directory. Give CMake the option -D${variable}=\"${now}\" instead.")
  endif()
endfunction()

# Keeps what to build for, and the variables by which probe/toolkit/sign.c knows a package build.
function(_gpuprobe_keep_build_for)
  _gpuprobe_cache_from_environment(GPUPROBE_BUILD_FOR STRING GPUPROBE_BUILD_FOR)
  set_property(CACHE GPUPROBE_BUILD_FOR PROPERTY TYPE STRING)
  set_property(CACHE GPUPROBE_BUILD_FOR PROPERTY HELPSTRING
               "native, portable, native-or-portable, none, architectures, or saved reports")
  _gpuprobe_keep_first_choice(GPUPROBE_BUILD_FOR GPUPROBE_BUILD_FOR)
  foreach(name IN ITEMS CIBUILDWHEEL CONDA_BUILD EBUILD_PHASE IN_NIX_SHELL RPM_BUILD_ROOT SKBUILD
                        SKBUILD_STATE SOURCE_DATE_EPOCH)
    _gpuprobe_cache_from_environment(_GPUPROBE_FIRST_${name} INTERNAL ${name})
    if(NOT _GPUPROBE_FIRST_${name} STREQUAL "")
      _gpuprobe_add_known(_GPUPROBE_FIRST_${name} "${_GPUPROBE_FIRST_${name}}")
    endif()
  endforeach()
endfunction()

# As in any CMake project, the first configure's environment counts, so that a rerun from another
# shell builds the same. A component may be off then, so what its language reads is held for later.
function(_gpuprobe_keep_environment backend)
  _gpuprobe_get(backend backend/${backend} language lists lists_from environment)
  _gpuprobe_first_time(first "what to build for")
  if(first)
    _gpuprobe_keep_build_for()
  endif()
  foreach(variable name IN ZIP_LISTS backend_lists backend_lists_from)
    _gpuprobe_keep_first_choice(${variable} ${name})
  endforeach()
  if(backend_language AND NOT DEFINED _GPUPROBE_KEPT_${backend_language}_COMPILER)
    _gpuprobe_note_examined_toolchain(${backend_language})
  endif()
  foreach(name IN LISTS backend_environment)
    _gpuprobe_users_environment(_gpuprobe_value ${name})
    if(DEFINED _GPUPROBE_KEPT_${backend_language}_COMPILER)
      unset(_GPUPROBE_ENV_${name} CACHE)
    elseif(DEFINED _gpuprobe_value)
      set(_GPUPROBE_ENV_${name} "${_gpuprobe_value}" CACHE INTERNAL "")
    elseif(NOT "${_GPUPROBE_ENV_${name}}" STREQUAL "")
      set(ENV{${name}} "${_GPUPROBE_ENV_${name}}")
      message(STATUS "GpuProbe: ${name} is $ENV{${name}}, as in an earlier configure. Set it "
                     "again, even to nothing, to replace that.")
    endif()
  endforeach()
endfunction()

# Reconfigures when a saved report changes. The cache gets what to build for with absolute paths,
# since CMake may next be run from another folder.
function(_gpuprobe_follow_reports reports build_for)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${reports})
  if(GPUPROBE_BUILD_FOR AND GPUPROBE_BUILD_FOR STREQUAL "$CACHE{GPUPROBE_BUILD_FOR}")
    set_property(CACHE GPUPROBE_BUILD_FOR PROPERTY VALUE "${build_for}")
  endif()
endfunction()

# Notes the toolchain of the first directory that has enabled a language, at or below the given one.
function(_gpuprobe_note_toolchain language directory)
  set(variable CMAKE_${language})
  get_directory_property(enabled DIRECTORY "${directory}" DEFINITION ${variable}_COMPILER_LOADED)
  if(enabled)
    foreach(part IN ITEMS COMPILER COMPILER_ARG1 HOST_COMPILER)
      get_directory_property(value DIRECTORY "${directory}" DEFINITION ${variable}_${part})
      set(_GPUPROBE_KEPT_${language}_${part} "${value}" CACHE INTERNAL "")
    endforeach()
    _gpuprobe_set(language/${language} is_noted TRUE)
  endif()
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _gpuprobe_get(its language/${language} is_noted)
    if(NOT its_is_noted)
      _gpuprobe_note_toolchain(${language} "${child}")
    endif()
  endforeach()
endfunction()

# CMake may have examined a compiler here that no entry of ours tells of: before the project used
# GpuProbe, or in a configure that was killed. It would keep that compiler, and delete the whole
# cache if we named another.
function(_gpuprobe_note_examined_toolchain language)
  set(file "${CMAKE_PLATFORM_INFO_DIR}/CMake${language}Compiler.cmake")
  if(DEFINED CMAKE_PLATFORM_INFO_DIR AND EXISTS "${file}")
    include("${file}")
    foreach(part IN ITEMS COMPILER COMPILER_ARG1 HOST_COMPILER)
      set(_GPUPROBE_KEPT_${language}_${part} "${CMAKE_${language}_${part}}" CACHE INTERNAL "")
    endforeach()
  endif()
endfunction()

# Sets `out` to whether a cached list is the default of the compiler that CMake has examined. A
# project can cache a list of its own with the same help string, so only the value tells them apart.
function(_gpuprobe_is_default_list out backend variable)
  _gpuprobe_get(backend backend/${backend} language)
  set(kept _GPUPROBE_KEPT_${backend_language}_COMPILER)
  set(request "")
  _gpuprobe_add(request question default backend ${backend} variable ${variable}
                list "$CACHE{${variable}}" compiler "${${kept}}" compiler_ARG1 "${${kept}_ARG1}")
  _gpuprobe_ask(answer/default "${request}")
  _gpuprobe_get(answer answer/default is_default)
  set(${out} "${answer_is_default}" PARENT_SCOPE)
endfunction()

# Finds out which of a back end's cached lists somebody chose. It sets two fields of the back end:
# `open`, the variables for which the cache has no choice, and unchosen/<list> for each value that
# those have had.
#
# A cached list is no choice in three cases. CMake cached it as its default, when it enabled the
# language. Or `gpuprobe env` exported it. Or it was cached only after a component had been decided
# without it. Only the program can tell the first case, so without MAY_ASK such a list is left for a
# later review.
function(_gpuprobe_review_cache backend)
  _gpuprobe_get(backend backend/${backend} language lists)
  set(language "${backend_language}")
  get_property(enabled GLOBAL PROPERTY ENABLED_LANGUAGES)
  _gpuprobe_get(its language/${language} is_noted)
  if(language IN_LIST enabled AND NOT its_is_noted)
    _gpuprobe_note_toolchain(${language} "${CMAKE_BINARY_DIR}")
  endif()
  _gpuprobe_get(its backend/${backend} open_at_component)
  set(open "")
  foreach(variable IN LISTS backend_lists)
    set(memory _GPUPROBE_UNCHOSEN_${variable})
    get_property(help CACHE ${variable} PROPERTY HELPSTRING)
    set(entry "${help}=$CACHE{${variable}}")
    set(is_unchosen FALSE)
    if(entry STREQUAL "=" OR entry STREQUAL "${${memory}}"
       OR variable IN_LIST its_open_at_component)
      set(is_unchosen TRUE)
    elseif("${help}" STREQUAL "${language} architectures"
           AND DEFINED _GPUPROBE_KEPT_${language}_COMPILER
           AND NOT "$CACHE{${variable}}" STREQUAL "${_GPUPROBE_FIRST_${variable}}"
           AND (NOT DEFINED ${memory} OR "${${memory}}" STREQUAL "="))
      string(FIND "$ENV{GPUPROBE_EXPORTED}" "=$CACHE{${variable}}|" exported_at)
      if(exported_at GREATER_EQUAL 0) # CMake has cached the list of `gpuprobe env`.
        set(is_unchosen TRUE)
      elseif("MAY_ASK" IN_LIST ARGN)
        _gpuprobe_is_default_list(is_unchosen ${backend} ${variable})
      else()
        continue()
      endif()
    endif()
    if(is_unchosen)
      list(APPEND open ${variable})
      _gpuprobe_set(backend/${backend} "unchosen/$CACHE{${variable}}" TRUE)
    else()
      set(entry "")
    endif()
    set(${memory} "${entry}" CACHE INTERNAL "")
  endforeach()
  _gpuprobe_set(backend/${backend} open "${open}")
endfunction()
