# The options that tell the program which CUDA toolchain was named, and how the build will use it.

# The flags that CMake has given the CUDA compiler, or will give it.
function(_gpuprobe_cuda_flags out)
  if(DEFINED CMAKE_CUDA_FLAGS)
    string(STRIP "${CMAKE_CUDA_FLAGS}" flags)
  else()
    string(STRIP "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS_INIT}" flags)
  endif()
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# Appends what the user or the project named, and what is in use if CUDA is enabled.
function(_gpuprobe_add_named_toolchain out)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(taken "${_GPUPROBE_COMPILER}")
  if("CUDA" IN_LIST languages)
    if(NOT CMAKE_CUDA_COMPILER_LOADED) # It was enabled in another directory.
      include("${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake" OPTIONAL)
    endif()
    string(APPEND ${out} "--enabled-by-project\n")
    set(taken "")
  elseif(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    set(CMAKE_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}")
  endif()
  if(taken STREQUAL "0;${CMAKE_CUDA_COMPILER}") # We chose it, so we may choose again.
    _gpuprobe_add(${out} --earlier-compiler "${CMAKE_CUDA_COMPILER}")
  elseif(CMAKE_CUDA_COMPILER)
    list(JOIN CMAKE_CUDA_COMPILER " " command)
    if(taken STREQUAL "" OR taken STREQUAL "1;${CMAKE_CUDA_COMPILER}") # Else they were another's.
      string(STRIP "${command} ${CMAKE_CUDA_COMPILER_ARG1}" command)
    endif()
    _gpuprobe_add(${out} --nvcc "${command}")
  endif()
  _gpuprobe_cuda_flags(flags)
  _gpuprobe_add(${out} --cuda-flags "${flags}")
  _gpuprobe_add(${out} --toolkit-root "${CUDAToolkit_ROOT}")
  _gpuprobe_add(${out} --host-compiler "${CMAKE_CUDA_HOST_COMPILER}")
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Sets <out> to code that gives a scratch project what CMake would compile CUDA with here, and
# <out>_digest to text that changes with it.
function(_gpuprobe_rehearsal_settings out)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
  set(names AR BUILD_TYPE CUDA_COMPILER_FORCED CUDA_COMPILER_LAUNCHER CUDA_COMPILER_TARGET
      CUDA_FLAGS_${configuration} CUDA_RUNTIME_LIBRARY CUDA_STANDARD CUDA_STANDARD_REQUIRED
      EXE_LINKER_FLAGS GENERATOR_INSTANCE GENERATOR_PLATFORM GENERATOR_TOOLSET LINKER MAKE_PROGRAM
      MT RANLIB SYSROOT TOOLCHAIN_FILE TRY_COMPILE_PLATFORM_VARIABLES TRY_COMPILE_TARGET_TYPE)
  if(CMAKE_CROSSCOMPILING)
    list(APPEND names MODULE_PATH SYSTEM_NAME SYSTEM_PROCESSOR SYSTEM_VERSION)
  endif()
  if(NOT CMAKE_CUDA_ARCHITECTURES) # OFF. Otherwise CMake is to find its own default.
    list(APPEND names CUDA_ARCHITECTURES)
  endif()
  list(TRANSFORM names PREPEND CMAKE_)
  _gpuprobe_cuda_flags(CMAKE_CUDA_FLAGS)
  set(generator "${CMAKE_GENERATOR}")
  set(code "")
  foreach(name IN LISTS names CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ITEMS CMAKE_CUDA_FLAGS generator)
    if(NOT "${${name}}" STREQUAL "")
      _gpuprobe_quote(value "${${name}}")
      string(APPEND code "set(${name} ${value} CACHE INTERNAL \"\")\nset(${name} ${value})\n")
    endif()
  endforeach()
  set(times "")
  foreach(file IN LISTS CMAKE_TOOLCHAIN_FILE CMAKE_CUDA_COMPILER_LAUNCHER)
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
function(_gpuprobe_add_rehearsal out)
  _gpuprobe_rehearsal_settings(settings)
  _gpuprobe_state_path(script rehearsals/${settings_digest}.cmake)
  _gpuprobe_quote(run "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rehearsal/run.cmake")
  file(WRITE "${script}" "${settings}if(CMAKE_SCRIPT_MODE_FILE)\n  include(${run})\nendif()\n")
  # Enabling CUDA fills in some of the settings, which is no reason to rehearse again.
  if("${_GPUPROBE_REHEARSAL}" MATCHES "^${settings_digest};(.+)$")
    set(settings_digest ${CMAKE_MATCH_1})
  endif()
  string(APPEND ${out} "--cmake=${CMAKE_COMMAND}\n--rehearsal=${script}\n"
                       "--rehearsal-digest=${settings_digest}\n")
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Appends all that a component's toolchain is chosen and tried by.
function(_gpuprobe_add_toolchain out)
  _gpuprobe_add(${out} --prefixes "${CMAKE_PREFIX_PATH};${CMAKE_FIND_ROOT_PATH}")
  _gpuprobe_get(enabled configure toolchain)
  if(enabled_toolchain) # CMake has one CUDA toolchain for the whole build.
    set(${out} "${${out}}${enabled_toolchain}" PARENT_SCOPE)
    return()
  endif()
  _gpuprobe_add_named_toolchain(${out})
  _gpuprobe_add_rehearsal(${out})
  foreach(language IN ITEMS c cxx)
    string(TOUPPER CMAKE_${language}_COMPILER variable)
    string(STRIP "${${variable}} ${${variable}_ARG1}" command)
    if(${variable}_LOADED)
      _gpuprobe_add(${out} --${language}-compiler "${command}")
    endif()
  endforeach()
  if(TARGET CUDA::toolkit) # Its libraries go with its compiler.
    _gpuprobe_add(${out} --earlier-compiler "${CUDAToolkit_NVCC_EXECUTABLE}")
  elseif(NOT CMAKE_GENERATOR MATCHES "Visual Studio") # There the toolset chooses.
    string(APPEND ${out} "--choose-toolkit\n")
  endif()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()
