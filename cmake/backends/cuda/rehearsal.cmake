# CUDA's part in the rehearsal; see detail/rehearsal/run.cmake.

# Sets the environment of the scratch project.
macro(prepare_environment)
  # From 3.24, CMake runs a program that starts the driver, even in a build that must touch no
  # hardware. An empty file in the library's place makes that program find none.
  file(WRITE "${folder}/no-driver/libcuda.so.1" "")
  string(REGEX REPLACE ":$" "" library_path "${folder}/no-driver:$ENV{LD_LIBRARY_PATH}")
  set(ENV{LD_LIBRARY_PATH} "${library_path}")
  unset(ENV{CUDAARCHS})
  unset(ENV{CUDAHOSTCXX})
  # nvcc looks for its runtime in lib64, which a Python wheel lacks. CMake keeps the flag for links.
  if(runtime_folder MATCHES "^(.*)/lib$")
    if(EXISTS "${CMAKE_MATCH_1}/bin/nvcc.profile" AND NOT EXISTS "${CMAKE_MATCH_1}/lib64"
       AND NOT EXISTS "${CMAKE_MATCH_1}/targets")
      set(ENV{NVCC_APPEND_FLAGS} "$ENV{NVCC_APPEND_FLAGS} -L${runtime_folder}")
    endif()
  endif()
endmacro()

# Hands CMake the host compiler and the toolkit that are on trial.
macro(before_enabling)
  if(NOT arguments STREQUAL "") # Behind a launcher, CMake cannot tell nvcc's default.
    set(CMAKE_CUDA_ARCHITECTURES "${architecture}" CACHE STRING "CUDA architectures")
  endif()
  if(NOT host_compiler STREQUAL "")
    set(CMAKE_CUDA_HOST_COMPILER "${host_compiler}")
  endif()
  if(NOT toolkit_root STREQUAL "")
    set(CUDAToolkit_ROOT "${toolkit_root}")
  endif()
endmacro()

# CMake's own check has compiled a kernel, but with the default standard.
macro(after_enabling)
  if(CMAKE_CUDA_STANDARD GREATER CMAKE_CUDA_STANDARD_COMPUTED_DEFAULT)
    require_build(standard.cu "int main() {}\n"
                  "CMAKE_CUDA_STANDARD ${CMAKE_CUDA_STANDARD} does not compile.")
  endif()
endmacro()
