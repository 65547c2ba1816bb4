cmake_minimum_required(VERSION 3.20)
project(saxpy VERSION 1.0 LANGUAGES C)

# An installed GpuProbe, or else the copy that this example is part of.
find_package(GpuProbe QUIET)
if(NOT GpuProbe_FOUND)
  add_subdirectory(../.. gpuprobe)
endif()

gpuprobe_component(cuda)

add_executable(saxpy main.c)
gpuprobe_target_component(saxpy cuda SOURCES saxpy.cu)
gpuprobe_generate(TARGET saxpy)
gpuprobe_install()
install(TARGETS saxpy)

enable_testing()
add_test(NAME anywhere COMMAND saxpy)
gpuprobe_add_test(NAME on_gpu COMMAND saxpy --require-gpu COMPONENT cuda)
