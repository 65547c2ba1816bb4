cmake_minimum_required(VERSION 3.20)
project(square VERSION 1.0 LANGUAGES C)

find_package(GpuProbe REQUIRED)

gpuprobe_component(rocm BACKEND hip)

add_executable(square main.c)
gpuprobe_target_component(square rocm SOURCES square.hip)
gpuprobe_generate(TARGET square)

enable_testing()
add_test(NAME anywhere COMMAND square)
gpuprobe_add_test(NAME on_gpu COMMAND square --require-gpu COMPONENT rocm)
