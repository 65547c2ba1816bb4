# Ends a test project: saves each variable of interest in a file of its name.
file(REMOVE_RECURSE "${CMAKE_BINARY_DIR}/variables")
get_cmake_property(dump_names VARIABLES)
list(FILTER dump_names INCLUDE REGEX
     "^(DEMO_|OTHER_|GPUPROBE_|GpuProbe_|SEEN_|USE_|(AMD)?GPU_TARGETS$|CUDAToolkit_ROOT$|\
CUDA_TOOLKIT_ROOT_DIR$|CMAKE_(CUDA|HIP)_(ARCHITECTURES|COMPILER|COMPILER_LOADED)$)")
foreach(dump_name IN LISTS dump_names)
  file(WRITE "${CMAKE_BINARY_DIR}/variables/${dump_name}" "${${dump_name}}")
endforeach()
