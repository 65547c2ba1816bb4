cmake_minimum_required(VERSION 3.20...4.0)
project(demo LANGUAGES C)

# Under scikit-build-core, a wheel is portable and has code for this machine's GPUs too. An editable
# install is for this machine alone.
find_package(GpuProbe 0.4 REQUIRED)
gpuprobe_component(cuda)

add_library(demo MODULE demo.c)
gpuprobe_target_component(demo cuda SOURCES square.cu)
gpuprobe_generate(TARGET demo)

install(TARGETS demo LIBRARY DESTINATION demo)
