# CMake's CUDA:: targets, for the toolkit that the program chose.
include_guard(GLOBAL)

# FindCUDAToolkit never checks what it has cached, so drop what is another toolkit's, or is gone.
# Then it finds this one, in a directory that has not enabled CUDA too.
function(_gpuprobe_steer_find_package nvcc root)
  get_filename_component(toolkit "${root}/bin/nvcc" REALPATH)
  if(NOT nvcc STREQUAL "")
    get_filename_component(toolkit "${nvcc}" REALPATH)
  endif()
  set(earlier "${_GPUPROBE_TOOLKIT}")
  if(NOT earlier AND EXISTS "$CACHE{CUDAToolkit_BIN_DIR}/nvcc") # The project's own search.
    get_filename_component(earlier "$CACHE{CUDAToolkit_BIN_DIR}/nvcc" REALPATH)
  endif()
  get_cmake_property(entries CACHE_VARIABLES)
  list(FILTER entries INCLUDE REGEX "^(CUDA_CUDART|CUDA_.+_(LIBRARY|INCLUDE_DIR|EXECUTABLE)|\
CUDAToolkit_(BIN_DIR|NVCC_EXECUTABLE|SENTINEL_FILE|.+_INCLUDE_DIR)|_cmake_CUDAToolkit_.+)$")
  foreach(entry IN LISTS entries)
    set(value "$CACHE{${entry}}")
    if((earlier AND NOT earlier STREQUAL toolkit)
       OR (entry MATCHES "^CUDA_" AND IS_ABSOLUTE "${value}" AND NOT EXISTS "${value}"))
      unset(${entry} CACHE)
    endif()
  endforeach()
  set(_GPUPROBE_TOOLKIT "${toolkit}" CACHE INTERNAL "The toolkit of FindCUDAToolkit's entries")
  if(NOT nvcc STREQUAL "" AND NOT CMAKE_CUDA_COMPILER_LOADED)
    set(CUDAToolkit_NVCC_EXECUTABLE "${nvcc}" CACHE FILEPATH "The toolkit's compiler")
  endif()
endfunction()

# Gives the current directory the CUDA:: targets of a component's toolkit, if CMake can.
function(_gpuprobe_cuda_find_toolkit record)
  if(TARGET CUDA::toolkit)
    return()
  endif()
  _gpuprobe_get(its ${record} real_compiler toolkit_root libraries)
  _gpuprobe_steer_find_package("${its_real_compiler}" "${its_toolkit_root}")
  if(its_toolkit_root AND NOT CUDAToolkit_ROOT
     AND (CMAKE_CUDA_COMPILER_LOADED OR NOT its_real_compiler))
    set(CUDAToolkit_ROOT "${its_toolkit_root}")
  endif()
  if(NOT CMAKE_C_COMPILER_LOADED AND NOT CMAKE_CXX_COMPILER_LOADED)
    # Seeing another directory's in the cache, an old CMake would look for Threads and fail.
    set(CMAKE_C_COMPILER "")
    set(CMAKE_CXX_COMPILER "")
  endif()
  foreach(name IN LISTS its_libraries ITEMS cudart)
    _gpuprobe_get(found ${record}/${name} files)
    if(found_files MATCHES "^[^;]+\\.so\\.[0-9.]+") # CMake knows no such name, as wheels have.
      set(CUDA_${name}_LIBRARY "${CMAKE_MATCH_0}" CACHE FILEPATH "Path to a library.")
      if(name STREQUAL "cudart")
        set(CUDA_CUDART "${CUDA_cudart_LIBRARY}" CACHE FILEPATH "Path to a library.")
      endif()
    endif()
  endforeach()
  find_package(CUDAToolkit QUIET)
endfunction()
