# HIP: what the user asked for, and which toolchain was named.
_gpuprobe_set(backend/hip language HIP)
_gpuprobe_set(backend/hip extension hip)
_gpuprobe_set(backend/hip entry _GPUPROBE_HIP)
_gpuprobe_set(backend/hip root_variable ROCM_PATH)
_gpuprobe_set(backend/hip toolkit_header hip/hip_runtime_api.h)
_gpuprobe_set(backend/hip rehearsed "HIP_COMPILER_ROCM_LIB;HIP_COMPILER_ROCM_ROOT;HIP_PLATFORM;\
LIBRARY_ARCHITECTURE;PREFIX_PATH")
# Strongest first. The last two belong to find_package(hip).
_gpuprobe_set(backend/hip variables "CMAKE_HIP_ARCHITECTURES;GPU_TARGETS;AMDGPU_TARGETS")

# The cache entry that holds what a variable was given by CMake, by find_package(hip) or by us.
function(_gpuprobe_hip_default_entry out variable)
  string(REPLACE CMAKE_HIP_ CMAKE_DEFAULT_ variable ${variable})
  set(${out} _GPUPROBE_HIP_${variable} PARENT_SCOPE)
endfunction()

# Notes that nobody chose the value which a variable has in the cache.
function(_gpuprobe_hip_note_default variable)
  _gpuprobe_hip_default_entry(entry ${variable})
  set(${entry} "$CACHE{${variable}}" CACHE INTERNAL "A value that nobody chose")
endfunction()

# Sorts the cache's values into requests and defaults, once for each configure. The environment
# counts only on the first, so that a rerun from another shell asks for the same.
function(_gpuprobe_hip_read_cache variable)
  _gpuprobe_hip_default_entry(entry ${variable})
  get_property(help CACHE ${variable} PROPERTY HELPSTRING)
  if(NOT DEFINED ${entry} AND NOT DEFINED ${variable} AND NOT "$ENV{${variable}}" STREQUAL ""
     AND NOT variable MATCHES "^CMAKE_")
    set(${variable} "$ENV{${variable}}" CACHE STRING "AMD GPUs to build for")
    _gpuprobe_append(configure from_environment "${variable};${entry}")
  endif()
  if(NOT DEFINED ${entry} AND CMAKE_HIP_COMPILER_LOADED AND "${help}" STREQUAL "HIP architectures")
    _gpuprobe_hip_note_default(${variable}) # The project has enabled HIP, and CMake has guessed.
  elseif(NOT DEFINED ${entry} OR "${help}" MATCHES "command line")
    set(${entry} "" CACHE INTERNAL "A value that nobody chose")
  endif()
  if("$CACHE{${variable}}" STREQUAL "${${entry}}") # What is cached later is no request either.
    _gpuprobe_at_end(_gpuprobe_hip_note_default ${variable})
  endif()
endfunction()

# The first of the three variables that holds a choice.
function(_gpuprobe_hip_requested_architectures out)
  _gpuprobe_get(its backend/hip variables)
  _gpuprobe_first_time(first "HIP's cache")
  set(chosen "")
  foreach(variable IN LISTS its_variables)
    if(first)
      _gpuprobe_hip_read_cache(${variable})
    endif()
    _gpuprobe_hip_default_entry(entry ${variable})
    set(value "${${variable}}")
    if(value STREQUAL "" OR value STREQUAL "${${entry}}" OR value STREQUAL "${_gpuprobe_HIP_union}")
      continue()
    elseif(chosen STREQUAL "")
      set(chosen "${value}")
      set(winner "${variable} (${value})")
    elseif(NOT value STREQUAL chosen AND NOT DEFINED _gpuprobe_HIP_union)
      _gpuprobe_say_once(STATUS "${winner} wins over ${variable} (${value})")
    endif()
  endforeach()
  set(${out} "${chosen}" PARENT_SCOPE)
endfunction()

# Appends the root that was named. The program reads the environment's itself.
function(_gpuprobe_hip_add_toolchain out)
  _gpuprobe_add(${out} --toolkit-root "${ROCM_PATH}")
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Its libraries are plain files.
function(_gpuprobe_hip_find_toolkit record)
  _gpuprobe_forget_files_of_other_toolkit(${record})
endfunction()

# CMake would cache this as it examined the compiler.
function(_gpuprobe_hip_take_toolchain answer)
  set(CMAKE_HIP_PLATFORM amd CACHE STRING "HIP platform")
  _gpuprobe_take_over(HIP "${answer}" "")
endfunction()

# The compiler's file is in place, so CMake looks at neither the compiler nor the hardware.
function(_gpuprobe_hip_before_enabling record)
endfunction()

# Enabling leaves nothing to repair.
function(_gpuprobe_hip_after_enabling record)
endfunction()

# Directories without a component need a list too, and find_package(hip) would put a default of its
# own in place of one that is not cached.
function(_gpuprobe_hip_after_component out record)
  _gpuprobe_get(its ${record} union)
  _gpuprobe_get(hip backend/hip variables)
  set(followers "")
  foreach(variable IN LISTS hip_variables)
    # What the project made of an earlier result stays.
    if(NOT PROJECT_BINARY_DIR STREQUAL "${_gpuprobe_HIP_union_project}"
       OR "${${variable}}" STREQUAL "${_gpuprobe_HIP_union}")
      list(APPEND followers ${variable})
    endif()
    _gpuprobe_hip_default_entry(entry ${variable})
    if(its_union AND "$CACHE{${variable}}" STREQUAL "${${entry}}")
      set(${variable} "${its_union}" CACHE STRING "AMD GPUs to build for" FORCE)
      _gpuprobe_hip_note_default(${variable})
    endif()
  endforeach()
  set(${out} "${followers}" PARENT_SCOPE)
endfunction()

# As CMake spells them, for a list with commas or semicolons.
function(_gpuprobe_hip_architecture_flags out target architectures)
  string(REPLACE "," ";" flags "${architectures}")
  list(REMOVE_DUPLICATES flags)
  list(TRANSFORM flags PREPEND --offload-arch=)
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# With -fgpu-rdc, the link makes the device code, and needs to know for what.
function(_gpuprobe_hip_link_device_code target lists)
  _gpuprobe_hip_architecture_flags(flags ${target} "${lists}")
  list(TRANSFORM flags REPLACE "^.+$" "$<$<LINK_LANGUAGE:HIP>:\\0>")
  set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS ${flags})
endfunction()

# There is only one.
function(_gpuprobe_hip_default_runtime out)
  set(${out} amdhip64 PARENT_SCOPE)
endfunction()

# A target cannot choose another.
function(_gpuprobe_hip_runtime_condition out runtime target default)
  set(${out} 1 PARENT_SCOPE)
endfunction()

# Clang knows every standard that CMake asks it for.
function(_gpuprobe_hip_review_target target)
endfunction()
