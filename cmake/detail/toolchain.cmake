# The options that tell the program which toolchain was named, and how the build will use it.
include_guard(GLOBAL)

# The flags that CMake has given a language's compiler, or will give it.
function(_gpuprobe_language_flags out language)
  if(DEFINED CMAKE_${language}_FLAGS)
    string(STRIP "${CMAKE_${language}_FLAGS}" flags)
  else()
    string(STRIP "$ENV{${language}FLAGS} ${CMAKE_${language}_FLAGS_INIT}" flags)
  endif()
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# Whether any directory has found the back end's toolkit as a package, in this configure.
function(_gpuprobe_has_found_toolkit out backend)
  _gpuprobe_get(its backend/${backend} package namespace)
  get_property(packages GLOBAL PROPERTY PACKAGES_FOUND)
  set(${out} FALSE PARENT_SCOPE)
  if(its_package AND (its_package IN_LIST packages OR TARGET ${its_namespace}toolkit))
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Appends the compiler that the user or the project named, or that is in use, and its flags.
function(_gpuprobe_add_named_compiler out language entry)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(taken "${${entry}_COMPILER}")
  if(language IN_LIST languages)
    string(APPEND ${out} "--enabled-by-project\n")
    set(taken "")
  endif()
  set(compiler "${CMAKE_${language}_COMPILER}")
  if(taken STREQUAL "0;${compiler}") # We chose it, so we may choose again.
    _gpuprobe_add(${out} --earlier-compiler "${compiler}")
  elseif(compiler)
    list(JOIN compiler " " command)
    if(taken STREQUAL "" OR taken STREQUAL "1;${compiler}") # Else they were another's.
      string(STRIP "${command} ${CMAKE_${language}_COMPILER_ARG1}" command)
    endif()
    _gpuprobe_add(${out} --compiler "${command}")
  endif()
  _gpuprobe_language_flags(flags ${language})
  _gpuprobe_add(${out} --compiler-flags "${flags}")
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Appends all that the user or the project named for a back end.
function(_gpuprobe_add_named_toolchain out backend)
  _gpuprobe_get(its backend/${backend} language entry)
  if(its_language)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    # Where another directory enabled it, both calls below need what CMake found there.
    if(its_language IN_LIST languages AND NOT CMAKE_${its_language}_COMPILER_LOADED)
      set(_gpuprobe_is_reading_compiler TRUE)
      include("${CMAKE_PLATFORM_INFO_DIR}/CMake${its_language}Compiler.cmake" OPTIONAL)
    endif()
    _gpuprobe_add_named_compiler(${out} ${its_language} ${its_entry})
  endif()
  cmake_language(CALL _gpuprobe_${backend}_add_toolchain ${out})
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Sets <out> to code that gives a scratch project what CMake would compile the back end's language
# with here, and <out>_digest to text that changes with it.
function(_gpuprobe_rehearsal_settings out backend)
  _gpuprobe_get(its backend/${backend} language rehearsed)
  set(language ${its_language})
  string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
  set(names COMPILER_FORCED COMPILER_LAUNCHER COMPILER_TARGET FLAGS_${configuration} RUNTIME_LIBRARY
      STANDARD STANDARD_REQUIRED)
  if(NOT CMAKE_${language}_ARCHITECTURES) # OFF. Otherwise the list is not part of the trial.
    list(APPEND names ARCHITECTURES)
  endif()
  list(TRANSFORM names PREPEND ${language}_)
  list(APPEND names AR BUILD_TYPE EXE_LINKER_FLAGS GENERATOR_INSTANCE GENERATOR_PLATFORM
       GENERATOR_TOOLSET LINKER MAKE_PROGRAM MT RANLIB SYSROOT TOOLCHAIN_FILE
       TRY_COMPILE_PLATFORM_VARIABLES TRY_COMPILE_TARGET_TYPE ${its_rehearsed})
  if(CMAKE_CROSSCOMPILING)
    list(APPEND names MODULE_PATH SYSTEM_NAME SYSTEM_PROCESSOR SYSTEM_VERSION)
  endif()
  list(TRANSFORM names PREPEND CMAKE_)
  _gpuprobe_language_flags(CMAKE_${language}_FLAGS ${language})
  set(generator "${CMAKE_GENERATOR}")
  set(code "")
  foreach(name IN LISTS names CMAKE_TRY_COMPILE_PLATFORM_VARIABLES
          ITEMS CMAKE_${language}_FLAGS generator backend language)
    if(NOT "${${name}}" STREQUAL "")
      _gpuprobe_quote(value "${${name}}")
      string(APPEND code "set(${name} ${value} CACHE INTERNAL \"\")\nset(${name} ${value})\n")
    endif()
  endforeach()
  set(times "")
  foreach(file IN LISTS CMAKE_TOOLCHAIN_FILE CMAKE_${language}_COMPILER_LAUNCHER)
    get_filename_component(program "${file}" PROGRAM)
    file(TIMESTAMP "${program}" program_time "%s")
    file(TIMESTAMP "${file}" file_time "%s")
    string(APPEND times " ${program_time} ${file_time}")
  endforeach()
  string(MD5 digest "${GpuProbe_VERSION} ${CMAKE_VERSION} ${CMAKE_COMMAND} ${code} ${times}")
  set(${out} "${code}" PARENT_SCOPE)
  set(${out}_digest ${digest} PARENT_SCOPE)
endfunction()

# Appends the script with which the program has CMake try a toolchain.
function(_gpuprobe_add_rehearsal out backend entry)
  _gpuprobe_rehearsal_settings(settings ${backend})
  _gpuprobe_state_path(script rehearsals/${settings_digest}.cmake)
  _gpuprobe_quote(run "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rehearsal/run.cmake")
  file(WRITE "${script}" "${settings}if(CMAKE_SCRIPT_MODE_FILE)\n  include(${run})\nendif()\n")
  # Enabling the language fills in some of the settings, which is no reason to rehearse again.
  if("${${entry}_REHEARSAL}" MATCHES "^${settings_digest};(.+)$")
    set(settings_digest ${CMAKE_MATCH_1})
  endif()
  string(APPEND ${out} "--cmake=${CMAKE_COMMAND}\n--rehearsal=${script}\n"
                       "--rehearsal-digest=${settings_digest}\n")
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Appends all that a component's toolchain is chosen and tried by.
function(_gpuprobe_add_toolchain out backend)
  _gpuprobe_add(${out} --prefixes "${CMAKE_PREFIX_PATH};${CMAKE_FIND_ROOT_PATH}")
  _gpuprobe_get(its backend/${backend} language entry toolchain)
  if(its_toolchain) # CMake has one toolchain of a language for the whole build.
    set(${out} "${${out}}${its_toolchain}" PARENT_SCOPE)
    return()
  endif()
  _gpuprobe_add_named_toolchain(${out} ${backend})
  if(its_language)
    _gpuprobe_add_rehearsal(${out} ${backend} ${its_entry})
  endif()
  foreach(language IN ITEMS c cxx)
    string(TOUPPER CMAKE_${language}_COMPILER variable)
    string(STRIP "${${variable}} ${${variable}_ARG1}" command)
    if(${variable}_LOADED)
      _gpuprobe_add(${out} --${language}-compiler "${command}")
    endif()
  endforeach()
  # A toolkit whose libraries are in use stays, and in Visual Studio the toolset chooses.
  _gpuprobe_has_found_toolkit(found ${backend})
  if(NOT found AND NOT CMAKE_GENERATOR MATCHES "Visual Studio")
    string(APPEND ${out} "--choose-toolkit\n")
  endif()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()
