# A component's language. The program chooses a toolchain and has a scratch project check it
# (templates/check.cmake.in); then CMake enables the language with it, as in any project.

# Appends to a request all that the toolchains of the back ends that follow are chosen and checked
# by.
function(_gpuprobe_add_toolchain out)
  _gpuprobe_add_variables(
    ${out} "" CMAKE_COMMAND CMAKE_GENERATOR CMAKE_PREFIX_PATH CMAKE_FIND_ROOT_PATH
    CMAKE_C_COMPILER CMAKE_C_COMPILER_ARG1 CMAKE_C_COMPILER_LOADED CMAKE_CXX_COMPILER
    CMAKE_CXX_COMPILER_ARG1 CMAKE_CXX_COMPILER_LOADED)
  set(will_check FALSE)
  foreach(backend IN LISTS ARGN)
    _gpuprobe_get(its backend/${backend} language package checked)
    if(NOT its_language)
      continue()
    endif()
    set(own CMAKE_${its_language})
    set(kept _GPUPROBE_KEPT_${its_language})
    if(NOT DEFINED ${own}_FLAGS) # As CMake will make them.
      string(STRIP "$ENV{${its_language}FLAGS} ${${own}_FLAGS_INIT}" ${own}_FLAGS)
    endif()
    _gpuprobe_add_variables(
      ${out} "" ${own}_COMPILER ${own}_COMPILER_ARG1 ${own}_HOST_COMPILER ${own}_FLAGS
      ${kept}_COMPILER ${kept}_COMPILER_ARG1 ${kept}_HOST_COMPILER ${kept}_HOST_CHOICE
      ${its_package}_NVCC_EXECUTABLE)
    _gpuprobe_get(language language/${its_language} is_noted)
    _gpuprobe_compiler_of_toolset(of_toolset ${its_language})
    _gpuprobe_add(${out} "enabled ${its_language}" "${language_is_noted}"
                  "cached ${own}_ARCHITECTURES" "$CACHE{${own}_ARCHITECTURES}"
                  "toolset ${its_language}" "${of_toolset}")
    if(NOT DEFINED ${kept}_COMPILER)
      _gpuprobe_add_checked(${out} ${its_language} ${its_checked})
      set(will_check TRUE)
    endif()
  endforeach()
  if(will_check AND CMAKE_TOOLCHAIN_FILE) # A toolchain file may read any -D.
    get_cmake_property(entries CACHE_VARIABLES)
    list(FILTER entries EXCLUDE REGEX "^CMAKE_PROJECT_|[^A-Za-z0-9_.+-]")
    foreach(entry IN LISTS entries)
      get_property(type CACHE ${entry} PROPERTY TYPE)
      if(NOT type MATCHES "INTERNAL|STATIC")
        _gpuprobe_add(${out} given "${entry}=$CACHE{${entry}}")
      endif()
    endforeach()
  endif()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Appends the variables that the scratch check takes from this build, and those that follow.
function(_gpuprobe_add_checked out language)
  set(own CMAKE_${language})
  string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
  if(NOT DEFINED ${own}_STANDARD AND NOT DEFINED ${own}_STANDARD_REQUIRED)
    set(${own}_STANDARD "${CMAKE_CXX_STANDARD}") # Kernels will take it, if CMake has a flag for it.
  endif()
  if(CMAKE_CROSSCOMPILING)
    list(APPEND ARGN CMAKE_MODULE_PATH CMAKE_SYSTEM_NAME CMAKE_SYSTEM_PROCESSOR
         CMAKE_SYSTEM_VERSION)
  endif()
  if(CMAKE_TOOLCHAIN_FILE) # As CMake does, look in the build directory and then in the source.
    set(base "${CMAKE_BINARY_DIR}")
    if(NOT EXISTS "${base}/${CMAKE_TOOLCHAIN_FILE}")
      set(base "${CMAKE_SOURCE_DIR}")
    endif()
    get_filename_component(CMAKE_TOOLCHAIN_FILE "${CMAKE_TOOLCHAIN_FILE}" ABSOLUTE
                           BASE_DIR "${base}")
  endif()
  _gpuprobe_add_variables(
    ${out} "checked ${language}=" ${own}_COMPILER_FORCED ${own}_COMPILER_LAUNCHER
    ${own}_COMPILER_TARGET ${own}_FLAGS ${own}_FLAGS_${configuration} ${own}_RUNTIME_LIBRARY
    ${own}_STANDARD ${own}_STANDARD_REQUIRED CMAKE_AR CMAKE_BUILD_TYPE CMAKE_EXE_LINKER_FLAGS
    CMAKE_GENERATOR_INSTANCE CMAKE_GENERATOR_PLATFORM CMAKE_GENERATOR_TOOLSET CMAKE_LINKER
    CMAKE_MAKE_PROGRAM CMAKE_MT CMAKE_RANLIB CMAKE_SYSROOT CMAKE_TOOLCHAIN_FILE
    CMAKE_TRY_COMPILE_TARGET_TYPE CMAKE_TRY_COMPILE_PLATFORM_VARIABLES
    ${CMAKE_TRY_COMPILE_PLATFORM_VARIABLES} ${ARGN})
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Names the toolchain that passed the check, as a user would. A build directory that has a toolchain
# keeps it, and under Visual Studio the toolset names it.
function(_gpuprobe_name_toolchain key)
  _gpuprobe_get(its component/${key} language compiler arguments host_compiler host_choice)
  set(named "")
  if(NOT DEFINED _GPUPROBE_KEPT_${its_language}_COMPILER
     AND NOT CMAKE_GENERATOR MATCHES "^Visual Studio")
    set(_GPUPROBE_KEPT_${its_language}_HOST_CHOICE "${its_host_choice}" CACHE INTERNAL "")
    set(parts COMPILER COMPILER_ARG1 HOST_COMPILER)
    set(fields compiler arguments host_compiler)
    set(types FILEPATH STRING FILEPATH)
    foreach(part field type IN ZIP_LISTS parts fields types)
      set(variable CMAKE_${its_language}_${part})
      if(NOT its_${field} STREQUAL "")
        set(${variable} "${its_${field}}" CACHE ${type} "${its_language} ${field}" FORCE)
        mark_as_advanced(${variable})
        list(APPEND named ${variable})
      endif()
    endforeach()
  endif()
  _gpuprobe_set(component/${key} named_variables "${named}")
endfunction()

# Prepares the caller's scope, the cache and the environment for enable_language.
function(_gpuprobe_before_enabling key)
  _gpuprobe_name_toolchain(${key})
  _gpuprobe_get(its component/${key} language named_variables arguments enabling_list enabling_cache
                enabling_environment)
  foreach(variable IN LISTS its_named_variables) # A plain variable would hide the cache's.
    unset(${variable} PARENT_SCOPE)
  endforeach()
  foreach(pair IN LISTS its_enabling_cache)
    _gpuprobe_split_pair(entry "${pair}")
    set(${entry_name} "${entry_value}" CACHE STRING "Of the ${its_language} compiler")
  endforeach()
  foreach(pair IN LISTS its_enabling_environment)
    _gpuprobe_split_pair(variable "${pair}")
    _gpuprobe_set(environment ${variable_name} "$ENV{${variable_name}}")
    set(ENV{${variable_name}} "${variable_value}")
  endforeach()
  if(its_arguments) # CMake's own checks of the compiler would go without these arguments.
    set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ${CMAKE_TRY_COMPILE_PLATFORM_VARIABLES}
        CMAKE_${its_language}_COMPILER_ARG1 PARENT_SCOPE)
  endif()
  # If this list is empty, CMake caches its default, for the directories that know nothing of
  # GpuProbe. The component's real list is set when the component is published.
  set(CMAKE_${its_language}_ARCHITECTURES ${its_enabling_list} PARENT_SCOPE)
endfunction()

# Puts the environment back, and mends the one link that a passed-over host compiler would break.
function(_gpuprobe_after_enabling key)
  _gpuprobe_get(its component/${key} language enabling_environment host_choice)
  foreach(pair IN LISTS its_enabling_environment)
    _gpuprobe_split_pair(variable "${pair}")
    _gpuprobe_get(before environment ${variable_name})
    set(ENV{${variable_name}} "${before_${variable_name}}")
  endforeach()
  # CMake would put the older compiler's C++ library first in every link, and the project's objects
  # would miss their newer symbols.
  if(its_host_choice STREQUAL "another" AND CMAKE_CXX_COMPILER_LOADED)
    set(variable CMAKE_${its_language}_IMPLICIT_LINK_DIRECTORIES)
    set(folders "")
    foreach(folder IN LISTS ${variable})
      if(NOT EXISTS "${folder}/libstdc++.so")
        list(APPEND folders "${folder}")
      endif()
    endforeach()
    set(${variable} "${folders}" PARENT_SCOPE)
  endif()
endfunction()

# Fills in the cached lists that nobody chose, for other directories and find_package(hip). They get
# the environment's list, as they would from CMake. If there is none, they get the union of the
# components where CMake has no default to cache, or where `gpuprobe env` is to steer them.
function(_gpuprobe_settle_cached_lists backend union lacks_default)
  _gpuprobe_get(its backend/${backend} language open_at_component)
  foreach(variable IN LISTS its_open_at_component)
    set(list "${_GPUPROBE_FIRST_${variable}}")
    if(list STREQUAL "" AND (lacks_default OR DEFINED ENV{GPUPROBE_EXPORTED}))
      set(list "${union}")
    endif()
    if(NOT list STREQUAL "")
      set(${variable} "${list}" CACHE STRING "The GPUs to build for" FORCE)
    endif()
  endforeach()
  _gpuprobe_review_cache(${backend})
  _gpuprobe_set(backend/${backend} cached "$CACHE{CMAKE_${its_language}_ARCHITECTURES}")
  _gpuprobe_first_time(first "lists of ${CMAKE_CURRENT_BINARY_DIR}")
  if(first)
    cmake_language(DEFER CALL _gpuprobe_warn_of_hidden_lists)
  endif()
endfunction()

# Runs at the end of a component's directory, where the component's variable hides the cache's. It
# cannot wait for the end of the configure: a list that a parent caches later is for the parent.
function(_gpuprobe_warn_of_hidden_lists)
  _gpuprobe_get(used configure backends)
  foreach(backend IN LISTS used_backends)
    _gpuprobe_get(its backend/${backend} language cached)
    set(variable CMAKE_${its_language}_ARCHITECTURES)
    set(cached "$CACHE{${variable}}")
    if(DEFINED _gpuprobe_${its_language}_union AND NOT cached STREQUAL its_cached
       AND NOT cached STREQUAL "${${variable}}")
      _gpuprobe_say_once(WARNING "${variable}=${cached} was cached after a component had set that \
variable to ${${variable}}, which hides it. Set it before the component, or without CACHE.")
    endif()
  endforeach()
endfunction()
