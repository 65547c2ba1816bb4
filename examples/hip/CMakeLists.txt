# One kernel source, for whichever vendor's GPU is here.
cmake_minimum_required(VERSION 3.20)
project(square VERSION 1.0 LANGUAGES C)

find_package(GpuProbe REQUIRED)

gpuprobe_component(cuda)
gpuprobe_component(rocm BACKEND hip)
gpuprobe_select(backend FROM cuda rocm FALLBACK cpu)

add_executable(square main.c)
gpuprobe_target_component(square ${SQUARE_BACKEND} SOURCES square.cu)
target_compile_definitions(square PRIVATE BACKEND="${SQUARE_BACKEND}")

enable_testing()
add_test(NAME anywhere COMMAND square)
if(NOT SQUARE_BACKEND STREQUAL "cpu")
  target_compile_definitions(square PRIVATE HAVE_KERNEL)
  gpuprobe_add_test(NAME on_gpu COMMAND square --require-gpu COMPONENT ${SQUARE_BACKEND})
endif()
