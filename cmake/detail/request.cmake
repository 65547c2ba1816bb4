# The options that tell the program what the user and the project chose. It decides what they mean.
# Each _gpuprobe_add function appends to the request in the variable that it is given.

# Appends --flag=value, unless the value is empty.
function(_gpuprobe_add out flag value)
  if(NOT value STREQUAL "")
    string(REGEX REPLACE "[\r\n]" " " value "${value}")
    set(${out} "${${out}}${flag}=${value}\n" PARENT_SCOPE)
  endif()
endfunction()

# Appends the settings that are CMake variables. The program reads the environment itself.
function(_gpuprobe_add_settings out)
  foreach(setting IN ITEMS SYSROOT DRIVER TIMEOUT FORCE)
    if(DEFINED GPUPROBE_${setting})
      string(TOLOWER "--${setting}" flag)
      _gpuprobe_add(${out} ${flag} "${GPUPROBE_${setting}}")
    endif()
  endforeach()
  if(GPUPROBE_VERBOSE)
    string(APPEND ${out} "--verbose\n")
  endif()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Appends the outcome of each component that follows, if it has been declared.
function(_gpuprobe_add_decided out project_id)
  list(REMOVE_DUPLICATES ARGN)
  foreach(name IN LISTS ARGN)
    _gpuprobe_identifier(id "${name}")
    _gpuprobe_get(its component/${project_id}/${id} name on architectures)
    if(its_on)
      string(APPEND ${out} "--decided=${its_name}=on ${its_architectures}\n")
    elseif(NOT its_on STREQUAL "")
      string(APPEND ${out} "--decided=${its_name}=off\n")
    endif()
  endforeach()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# The environment counts once, on the first configure, so that a rerun from another shell asks for
# the same.
function(_gpuprobe_cache_environment)
  if(NOT DEFINED CACHE{GPUPROBE_BUILD_FOR})
    set(GPUPROBE_BUILD_FOR "$ENV{GPUPROBE_BUILD_FOR}" CACHE STRING "")
    _gpuprobe_append(configure from_environment GPUPROBE_BUILD_FOR)
  endif()
  set_property(CACHE GPUPROBE_BUILD_FOR PROPERTY TYPE STRING)
  set_property(CACHE GPUPROBE_BUILD_FOR PROPERTY HELPSTRING
               "native, portable, native-or-portable, none, architectures, or saved reports")
  if(NOT DEFINED _GPUPROBE_CUDAARCHS)
    set(_GPUPROBE_CUDAARCHS "$ENV{CUDAARCHS}" CACHE INTERNAL "CUDAARCHS at the first configure")
    if(NOT "$ENV{CUDAARCHS}" STREQUAL "" AND NOT DEFINED CACHE{CMAKE_CUDA_ARCHITECTURES})
      set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures")
      _gpuprobe_append(configure from_environment CMAKE_CUDA_ARCHITECTURES)
    endif()
    if(NOT _GPUPROBE_CUDAARCHS STREQUAL "" AND NOT CMAKE_CUDA_COMPILER_LOADED)
      _gpuprobe_append(configure from_environment _GPUPROBE_CUDAARCHS)
    endif()
  endif()
endfunction()

# CMake caches a default of its own as it enables CUDA, with a help string that -D replaces.
function(_gpuprobe_notice_default_architectures)
  get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  _gpuprobe_get(our configure toolchain)
  set(enabled_by_project ${CMAKE_CUDA_COMPILER_LOADED})
  if(our_toolchain)
    set(enabled_by_project FALSE)
  elseif(_GPUPROBE_HAD_NO_ARCHITECTURES AND NOT _GPUPROBE_COMPILER
         AND EXISTS "${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake")
    set(enabled_by_project TRUE) # Later in an earlier configure, or in another directory.
  endif()
  if(NOT DEFINED CACHE{CMAKE_CUDA_ARCHITECTURES})
    set(_GPUPROBE_HAD_NO_ARCHITECTURES TRUE CACHE INTERNAL "So CMake may cache a default")
  elseif("${help}" MATCHES "command line")
    set(_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES "" CACHE INTERNAL "What CMake chose by itself")
  elseif(enabled_by_project AND "${help}" STREQUAL "CUDA architectures" AND NOT _GPUPROBE_CUDAARCHS
         AND NOT _GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES
         AND "$CACHE{CMAKE_CUDA_ARCHITECTURES}" MATCHES "^[0-9]+$")
    set(_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES "$CACHE{CMAKE_CUDA_ARCHITECTURES}"
        CACHE INTERNAL "What CMake chose by itself")
  endif()
endfunction()

# CMAKE_CUDA_ARCHITECTURES as the user set it: not CMake's default, not our own result, and not what
# the project made of that result, which is a request for its later targets alone.
function(_gpuprobe_users_architectures out)
  set(chosen "${CMAKE_CUDA_ARCHITECTURES}")
  if(DEFINED _gpuprobe_union AND (chosen STREQUAL _gpuprobe_union
                                  OR PROJECT_BINARY_DIR STREQUAL _gpuprobe_union_project))
    set(chosen "${_gpuprobe_users_choice}")
  elseif(chosen STREQUAL "${_GPUPROBE_CMAKE_DEFAULT_ARCHITECTURES}")
    set(chosen "")
  endif()
  set(${out} "${chosen}" PARENT_SCOPE)
endfunction()

# Appends every way in which a target may have been chosen.
function(_gpuprobe_add_target_options out)
  # Read first: with an old CMake, caching a variable drops a plain one of its name.
  set(own "${GPUPROBE_BUILD_FOR}")
  _gpuprobe_first_time(first "environment")
  if(first)
    set(plain_architectures "${CMAKE_CUDA_ARCHITECTURES}")
    _gpuprobe_cache_environment()
    if(NOT plain_architectures STREQUAL "")
      set(CMAKE_CUDA_ARCHITECTURES "${plain_architectures}")
    endif()
  endif()
  if(own STREQUAL "")
    set(own "${GPUPROBE_BUILD_FOR}")
  endif()
  _gpuprobe_notice_default_architectures()
  _gpuprobe_users_architectures(architectures)
  _gpuprobe_add(${out} --build-for "${own}")
  if(NOT architectures STREQUAL "")
    _gpuprobe_add(${out} --cmake-architectures "cuda ${architectures}")
  endif()
  _gpuprobe_add(${out} --default-build-for "${GPUPROBE_DEFAULT_BUILD_FOR}")
  _gpuprobe_add(${out} --user-folder "$ENV{PWD}")
  string(APPEND ${out} "--user-folder=${CMAKE_BINARY_DIR}\n--user-folder=${CMAKE_SOURCE_DIR}\n"
                       "--project-folder=${CMAKE_CURRENT_SOURCE_DIR}\n")
  _gpuprobe_add(${out} --project-folder "${PROJECT_SOURCE_DIR}")
  if(SKBUILD)
    string(APPEND ${out} "--packaging=SKBUILD\n")
  endif()
  if(CMAKE_CROSSCOMPILING)
    string(APPEND ${out} "--cross=unknown\n")
    _gpuprobe_add(${out} --cross "${CMAKE_SYSTEM_PROCESSOR}")
    if(CMAKE_SYSTEM_NAME STREQUAL CMAKE_HOST_SYSTEM_NAME AND NOT CMAKE_SYSROOT
       AND "${CMAKE_SYSTEM_PROCESSOR}" MATCHES "^(${CMAKE_HOST_SYSTEM_PROCESSOR})?$")
      string(APPEND ${out} "--own-system\n")
    endif()
  endif()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Reconfigures when a saved report changes. The cache gets the request with absolute paths, since
# CMake may next be run from another folder.
function(_gpuprobe_follow_reports reports request)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${reports})
  if(GPUPROBE_BUILD_FOR AND GPUPROBE_BUILD_FOR STREQUAL "$CACHE{GPUPROBE_BUILD_FOR}")
    set_property(CACHE GPUPROBE_BUILD_FOR PROPERTY VALUE "${request}")
  endif()
endfunction()
