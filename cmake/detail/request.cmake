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
  foreach(setting IN ITEMS SYSROOT REPLAY DRIVER TIMEOUT FORCE)
    if(DEFINED GPUPROBE_${setting})
      string(TOLOWER "--${setting}" flag)
      _gpuprobe_add(${out} ${flag} "${GPUPROBE_${setting}}")
    endif()
  endforeach()
  _gpuprobe_get(known configure backends)
  foreach(backend IN LISTS known_backends)
    get_property(root GLOBAL PROPERTY _gpuprobe/backend/${backend}/root_variable)
    if(root)
      _gpuprobe_add(${out} --driver-root "${${root}}")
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

# Appends the back ends that a project has asked about.
function(_gpuprobe_add_asked out project_id)
  _gpuprobe_get(asked project/${project_id} backends)
  foreach(backend IN LISTS asked_backends)
    string(APPEND ${out} "--ask=${backend}\n")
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
endfunction()

# A back end's architectures as the user set them: not our own result, and not what the project made
# of that result, which is a request for its later targets alone.
function(_gpuprobe_users_architectures out backend language)
  cmake_language(CALL _gpuprobe_${backend}_requested_architectures chosen)
  set(union _gpuprobe_${language}_union)
  if(DEFINED ${union} AND (chosen STREQUAL "${${union}}"
     OR (chosen STREQUAL "" AND "${CMAKE_${language}_ARCHITECTURES}" STREQUAL "${${union}}")
     OR PROJECT_BINARY_DIR STREQUAL "${${union}_project}"))
    set(chosen "${_gpuprobe_${language}_users_choice}")
  endif()
  set(${out} "${chosen}" PARENT_SCOPE)
endfunction()

# Appends every way in which a target may have been chosen, for the default back end and those that
# follow.
function(_gpuprobe_add_target_options out)
  # Read first: with an old CMake, caching a variable drops a plain one of its name.
  set(own "${GPUPROBE_BUILD_FOR}")
  _gpuprobe_first_time(first "environment")
  if(first)
    _gpuprobe_cache_environment()
  endif()
  if(own STREQUAL "")
    set(own "${GPUPROBE_BUILD_FOR}")
  endif()
  _gpuprobe_add(${out} --build-for "${own}")
  _gpuprobe_use_backend(backends GpuProbe "")
  list(APPEND backends ${ARGN})
  list(REMOVE_DUPLICATES backends)
  foreach(backend IN LISTS backends)
    _gpuprobe_get(its backend/${backend} language)
    if(its_language)
      _gpuprobe_users_architectures(architectures ${backend} ${its_language})
    endif()
    if(its_language AND NOT architectures STREQUAL "")
      _gpuprobe_add(${out} --cmake-architectures "${backend} ${architectures}")
    endif()
  endforeach()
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
