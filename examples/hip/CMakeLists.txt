# One kernel source, for whichever vendor's GPU is here.
cmake_minimum_required(VERSION 3.20)
project(square VERSION 1.0 LANGUAGES C)

find_package(GpuProbe REQUIRED)

# -DSQUARE_WITH_GPU= takes AUTO, ON, CUDA, HIP or OFF.
gpuprobe_component(gpu BACKEND cuda hip)

add_executable(square main.c)
gpuprobe_target_component(square gpu SOURCES square.cu)
if(SQUARE_HAVE_GPU)
  target_compile_definitions(square PRIVATE HAVE_KERNEL BACKEND="${SQUARE_GPU_BACKEND}")
else()
  target_compile_definitions(square PRIVATE BACKEND="cpu")
endif()

enable_testing()
add_test(NAME anywhere COMMAND square)
gpuprobe_add_test(NAME on_gpu COMMAND square --require-gpu COMPONENT gpu)
