# What a build directory keeps from one configure to the next, in these internal cache entries:
#   _GPUPROBE_FIRST_<variable>     the environment's list for it, at the first configure
#   _GPUPROBE_ENV_<name>           one that CMake reads when it enables a language, until then
#   _GPUPROBE_KEPT_<LANG>_<part>   the toolchain that CMake has examined, and will not change
#   _GPUPROBE_UNCHOSEN_<variable>  the help and the value of a cached list that nobody asked for
#   _GPUPROBE_PACKAGE_SIGN         the variable that showed a package build
#   _GPUPROBE_WAS_ON_<key>         for a warning

# Stops the configure. What it took from the environment is not kept, since that may be the cause.
function(_gpuprobe_refuse text)
  _gpuprobe_get(taken configure from_environment)
  foreach(entry IN LISTS taken_from_environment)
    unset(${entry} CACHE)
  endforeach()
  message(FATAL_ERROR "${text}")
endfunction()

# Caches a variable of the environment, unless the entry exists.
function(_gpuprobe_cache_from_environment entry type name)
  if(NOT DEFINED CACHE{${entry}})
    set(${entry} "$ENV{${name}}" CACHE ${type} "")
    _gpuprobe_append(configure from_environment ${entry})
  endif()
endfunction()

# As in any CMake project, the first configure's environment counts, so that a rerun from another
# shell builds the same. A component may be off then, so what its language reads is held for later.
function(_gpuprobe_keep_environment backend)
  _gpuprobe_read_backend(${backend})
  _gpuprobe_cache_from_environment(GPUPROBE_BUILD_FOR STRING GPUPROBE_BUILD_FOR)
  set_property(CACHE GPUPROBE_BUILD_FOR PROPERTY TYPE STRING)
  set_property(CACHE GPUPROBE_BUILD_FOR PROPERTY HELPSTRING
               "native, portable, native-or-portable, none, architectures, or saved reports")
  foreach(variable name IN ZIP_LISTS backend_LISTS backend_LISTS_FROM)
    _gpuprobe_cache_from_environment(_GPUPROBE_FIRST_${variable} INTERNAL ${name})
  endforeach()
  foreach(name IN LISTS backend_ENVIRONMENT)
    if(DEFINED _GPUPROBE_KEPT_${backend_LANGUAGE}_COMPILER)
      unset(_GPUPROBE_ENV_${name} CACHE)
    elseif(DEFINED ENV{${name}})
      set(_GPUPROBE_ENV_${name} "$ENV{${name}}" CACHE INTERNAL "")
    elseif(NOT "${_GPUPROBE_ENV_${name}}" STREQUAL "")
      set(ENV{${name}} "${_GPUPROBE_ENV_${name}}")
      message(STATUS "GpuProbe: ${name} is $ENV{${name}}, as in an earlier configure. Set it "
                     "again, even to nothing, to replace that.")
    endif()
  endforeach()
endfunction()

# Reconfigures when a saved report changes. The cache gets the request with absolute paths, since
# CMake may next be run from another folder.
function(_gpuprobe_follow_reports reports request)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${reports})
  if(GPUPROBE_BUILD_FOR AND GPUPROBE_BUILD_FOR STREQUAL "$CACHE{GPUPROBE_BUILD_FOR}")
    set_property(CACHE GPUPROBE_BUILD_FOR PROPERTY VALUE "${request}")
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

# Brings the entries up to date with what the project has done. It sets two fields of the back end:
# `open`, its lists that the cache has no request for, and `unchosen`, the values that they had.
#
# CMake caches a default list as it enables a language, with a help string that -D replaces. What
# is cached once a component has been decided without a request, by anyone, is no request either.
function(_gpuprobe_review_cache backend)
  _gpuprobe_read_backend(${backend})
  set(language "${backend_LANGUAGE}")
  get_property(enabled GLOBAL PROPERTY ENABLED_LANGUAGES)
  _gpuprobe_get(its language/${language} is_noted)
  if(language IN_LIST enabled AND NOT its_is_noted)
    _gpuprobe_note_toolchain(${language} "${CMAKE_BINARY_DIR}")
  endif()
  _gpuprobe_get(its backend/${backend} open_at_component)
  set(open "")
  foreach(variable IN LISTS backend_LISTS)
    set(memory _GPUPROBE_UNCHOSEN_${variable})
    get_property(help CACHE ${variable} PROPERTY HELPSTRING)
    set(entry "${help}=$CACHE{${variable}}")
    set(may_be_default FALSE)
    set(compiler CMAKE_${language}_COMPILER)
    if((language IN_LIST enabled AND NOT DEFINED ${memory})
       OR ("${${memory}}" STREQUAL "="
           AND (language IN_LIST enabled OR DEFINED CACHE{${compiler}})))
      set(may_be_default TRUE)
    endif()
    if(entry STREQUAL "=" OR entry STREQUAL "${${memory}}" OR variable IN_LIST its_open_at_component
       OR (may_be_default AND entry MATCHES "^${language} architectures=${backend_DEFAULT_LIST}$"))
      list(APPEND open ${variable})
      _gpuprobe_set(backend/${backend} "unchosen/$CACHE{${variable}}" TRUE)
    else()
      set(entry "")
    endif()
    set(${memory} "${entry}" CACHE INTERNAL "")
  endforeach()
  _gpuprobe_set(backend/${backend} open "${open}")
endfunction()
