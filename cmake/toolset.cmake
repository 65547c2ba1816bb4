# Visual Studio's generators. There the toolset names the GPU's compiler, as with `-T cuda=12.4`,
# and the C compiler may work only inside a build.

# Sets `out` to the compiler that the toolset gives a language, or to "" under another generator.
function(_gpuprobe_compiler_of_toolset out language)
  set(version "${CMAKE_VS_PLATFORM_TOOLSET_${language}}")
  set(folder "${CMAKE_VS_PLATFORM_TOOLSET_${language}_CUSTOM_DIR}")
  set(${out} "" PARENT_SCOPE)
  if(NOT CMAKE_GENERATOR MATCHES "^Visual Studio" OR "${version}${folder}" STREQUAL "")
    return()
  elseif(folder STREQUAL "") # NVIDIA's installer sets this variable for each version.
    string(REPLACE "." "_" variable "CUDA_PATH_V${version}")
    set(folder "$ENV{${variable}}")
    if(folder STREQUAL "")
      set(folder "$ENV{ProgramFiles}/NVIDIA GPU Computing Toolkit/CUDA/v${version}")
    endif()
  endif()
  string(REPLACE "\\" "/" folder "${folder}")
  if(IS_DIRECTORY "${folder}/nvcc") # An installer that was only unpacked.
    string(APPEND folder /nvcc)
  endif()
  get_filename_component(compiler "${folder}/bin/nvcc${CMAKE_EXECUTABLE_SUFFIX}" ABSOLUTE)
  set(${out} "${compiler}" PARENT_SCOPE)
endfunction()

# Whether the probe is compiled by try_compile, and not by a call of the compiler.
function(_gpuprobe_compiles_inside_a_build out)
  set(${out} FALSE PARENT_SCOPE)
  if(CMAKE_GENERATOR MATCHES "^Visual Studio" AND NOT CMAKE_CROSSCOMPILING AND NOT CC_FOR_BUILD
     AND (CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED))
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Compiles the probe to `program`, without the project's flags. `sources` are -I flags and then the
# one source file. Sets <out>_result to 0 on success, and <out>_log.
function(_gpuprobe_try_compile_program out program sources)
  get_filename_component(folder "${program}" DIRECTORY)
  list(POP_BACK sources source)
  list(TRANSFORM sources REPLACE "^-I" "")
  set(flags "")
  if(MSVC)
    set(flags /utf-8 /TC /w)
  endif()
  if(NOT CMAKE_C_COMPILER_LOADED) # try_compile goes by the ending. With /TC, it is still C.
    file(WRITE "${folder}/probe.cpp" "#include \"${source}\"\n")
    set(source "${folder}/probe.cpp")
  endif()
  foreach(variable IN ITEMS C_FLAGS CXX_FLAGS EXE_LINKER_FLAGS)
    set(CMAKE_${variable} "${CMAKE_${variable}_INIT}")
    set(CMAKE_${variable}_RELEASE "") # Optimising would take much longer than the probe runs.
  endforeach()
  set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)
  set(CMAKE_TRY_COMPILE_CONFIGURATION Release) # A debug build needs libraries that are not on PATH.
  try_compile(_gpuprobe_is_built "${folder}/build" SOURCES "${source}" OUTPUT_VARIABLE log
              CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${sources}" COMPILE_DEFINITIONS ${flags}
              LINK_LIBRARIES ${CMAKE_DL_LIBS} COPY_FILE "${program}")
  set(result "it does not compile")
  if(_gpuprobe_is_built) # With -A, it may be for another processor.
    execute_process(COMMAND "${program}" --version RESULT_VARIABLE result OUTPUT_QUIET)
  endif()
  unset(_gpuprobe_is_built CACHE)
  set(${out}_result "${result}" PARENT_SCOPE)
  set(${out}_log "${log}" PARENT_SCOPE)
endfunction()
