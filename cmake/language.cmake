# A component's language. The program chooses a toolchain and has a scratch project check it
# (templates/check.cmake.in); then CMake enables the language with it, as in any project.

# Appends to a request all that a back end's toolchain is chosen and checked by.
function(_gpuprobe_add_toolchain out backend)
  _gpuprobe_read_backend(${backend})
  _gpuprobe_add_variables(
    ${out} "" CMAKE_COMMAND CMAKE_GENERATOR CMAKE_PREFIX_PATH CMAKE_FIND_ROOT_PATH
    CMAKE_C_COMPILER CMAKE_C_COMPILER_ARG1 CMAKE_C_COMPILER_LOADED CMAKE_CXX_COMPILER
    CMAKE_CXX_COMPILER_ARG1 CMAKE_CXX_COMPILER_LOADED ${backend_PACKAGE}_NVCC_EXECUTABLE)
  if(backend_LANGUAGE)
    set(own CMAKE_${backend_LANGUAGE})
    set(kept _GPUPROBE_KEPT_${backend_LANGUAGE})
    if(NOT DEFINED ${own}_FLAGS) # As CMake will make them.
      string(STRIP "$ENV{${backend_LANGUAGE}FLAGS} ${${own}_FLAGS_INIT}" ${own}_FLAGS)
    endif()
    _gpuprobe_add_variables(
      ${out} "" ${own}_COMPILER ${own}_COMPILER_ARG1 ${own}_HOST_COMPILER ${own}_FLAGS
      ${kept}_COMPILER ${kept}_COMPILER_ARG1 ${kept}_HOST_COMPILER ${kept}_HOST_CHOICE)
    _gpuprobe_get(language language/${backend_LANGUAGE} is_noted)
    _gpuprobe_add(${out} "enabled ${backend_LANGUAGE}" "${language_is_noted}"
                  "cached ${own}_ARCHITECTURES" "$CACHE{${own}_ARCHITECTURES}")
    if(NOT DEFINED ${kept}_COMPILER)
      _gpuprobe_add_checked(${out} ${own} ${backend_CHECKED})
    endif()
  endif()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Appends the variables that the scratch check takes from this build. `own` is CMAKE_<LANG>.
function(_gpuprobe_add_checked out own)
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
    ${out} checked= ${own}_COMPILER_FORCED ${own}_COMPILER_LAUNCHER ${own}_COMPILER_TARGET
    ${own}_FLAGS ${own}_FLAGS_${configuration} ${own}_RUNTIME_LIBRARY ${own}_STANDARD
    ${own}_STANDARD_REQUIRED CMAKE_AR CMAKE_BUILD_TYPE CMAKE_EXE_LINKER_FLAGS
    CMAKE_GENERATOR_INSTANCE CMAKE_GENERATOR_PLATFORM CMAKE_GENERATOR_TOOLSET CMAKE_LINKER
    CMAKE_MAKE_PROGRAM CMAKE_MT CMAKE_RANLIB CMAKE_SYSROOT CMAKE_TOOLCHAIN_FILE
    CMAKE_TRY_COMPILE_TARGET_TYPE CMAKE_TRY_COMPILE_PLATFORM_VARIABLES
    ${CMAKE_TRY_COMPILE_PLATFORM_VARIABLES} ${ARGN})
  if(CMAKE_TOOLCHAIN_FILE) # It may read any -D.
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

# Names the toolchain that passed the check, as a user would, unless the build directory has one.
function(_gpuprobe_before_enabling key)
  _gpuprobe_read_component(${key})
  _gpuprobe_get(its component/${key} answer)
  cmake_language(EVAL CODE "${its_answer}")
  set(own CMAKE_${component_language})
  if(NOT DEFINED _GPUPROBE_KEPT_${component_language}_COMPILER)
    set(_GPUPROBE_KEPT_${component_language}_HOST_CHOICE "${answer_host_choice}" CACHE INTERNAL "")
    set(parts COMPILER COMPILER_ARG1 HOST_COMPILER)
    set(fields compiler arguments host_compiler)
    set(types FILEPATH STRING FILEPATH)
    foreach(part field type IN ZIP_LISTS parts fields types)
      if(NOT answer_${field} STREQUAL "")
        set(${own}_${part} "${answer_${field}}" CACHE ${type} "${component_language} ${field}"
            FORCE)
        mark_as_advanced(${own}_${part})
        unset(${own}_${part} PARENT_SCOPE)
      endif()
    endforeach()
  endif()
  foreach(name IN LISTS answer_cache)
    set(${name} "${answer_cache_${name}}" CACHE STRING "Of the ${component_language} compiler")
  endforeach()
  foreach(name IN LISTS answer_environment)
    _gpuprobe_set(environment ${name} "$ENV{${name}}")
    set(ENV{${name}} "${answer_environment_${name}}")
  endforeach()
  if(answer_arguments) # CMake's own checks of the compiler would go without them.
    set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ${CMAKE_TRY_COMPILE_PLATFORM_VARIABLES}
        ${own}_COMPILER_ARG1 PARENT_SCOPE)
  endif()
  # With no list, CMake caches its default, for the directories that know nothing of GpuProbe.
  # Publishing the component puts the real list here.
  set(${own}_ARCHITECTURES ${answer_architecture} PARENT_SCOPE)
endfunction()

# Puts the environment back, and mends the one link that a passed-over host compiler would break.
function(_gpuprobe_after_enabling key)
  _gpuprobe_read_component(${key})
  _gpuprobe_get(its component/${key} answer)
  cmake_language(EVAL CODE "${its_answer}")
  foreach(name IN LISTS answer_environment)
    _gpuprobe_get(before environment ${name})
    set(ENV{${name}} "${before_${name}}")
  endforeach()
  # CMake would put the older compiler's C++ library first in every link, and the project's objects
  # would miss their newer symbols.
  if(answer_host_choice STREQUAL "another" AND CMAKE_CXX_COMPILER_LOADED)
    set(variable CMAKE_${component_language}_IMPLICIT_LINK_DIRECTORIES)
    set(folders "")
    foreach(folder IN LISTS ${variable})
      if(NOT EXISTS "${folder}/libstdc++.so")
        list(APPEND folders "${folder}")
      endif()
    endforeach()
    set(${variable} "${folders}" PARENT_SCOPE)
  endif()
endfunction()

# Other directories and find_package(hip) get the environment's list, as they would from CMake; or
# the union, where CMake has no default to cache or `gpuprobe env` is to steer them.
function(_gpuprobe_settle_cached_lists backend union lacks_default)
  _gpuprobe_read_backend(${backend})
  _gpuprobe_get(its backend/${backend} open_at_component)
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
  set(variable CMAKE_${backend_LANGUAGE}_ARCHITECTURES)
  _gpuprobe_set(backend/${backend} cached "$CACHE{${variable}}")
  _gpuprobe_first_time(first "${variable} in ${CMAKE_CURRENT_BINARY_DIR}")
  if(first)
    cmake_language(
      EVAL CODE "cmake_language(DEFER CALL _gpuprobe_warn_of_hidden_list ${backend} ${variable})")
  endif()
endfunction()

# Runs at the end of a component's directory, where its variable hides the cache's.
function(_gpuprobe_warn_of_hidden_list backend variable)
  _gpuprobe_get(its backend/${backend} cached)
  set(cached "$CACHE{${variable}}")
  if(NOT cached STREQUAL its_cached AND NOT cached STREQUAL "${${variable}}")
    _gpuprobe_say_once(WARNING "${variable}=${cached} was cached after a component had set that \
variable to ${${variable}}, which hides it. Set it before the component, or without CACHE.")
  endif()
endfunction()
