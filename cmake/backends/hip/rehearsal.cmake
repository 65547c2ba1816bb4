# HIP's part in the rehearsal; see detail/rehearsal/run.cmake.

# The environment is fine as it is.
macro(prepare_environment)
endmacro()

# With no architecture or platform, CMake would run tools that look at the hardware.
macro(before_enabling)
  if(CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "it takes CMake 3.21 or later, and this is ${CMAKE_VERSION}")
  endif()
  set(CMAKE_HIP_ARCHITECTURES "${architecture}")
  set(CMAKE_HIP_PLATFORM amd CACHE STRING "HIP platform")
endmacro()

# CMake's own check compiles no device code.
macro(after_enabling)
  require_build(kernel.hip "#include <hip/hip_runtime.h>
__global__ void trial(int *out) { *out = 1; }
int main() { trial<<<1, 1>>>(static_cast<int *>(nullptr)); }\n" "A kernel does not build.")
endmacro()
