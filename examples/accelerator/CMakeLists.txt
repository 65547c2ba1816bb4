cmake_minimum_required(VERSION 3.20)
project(accelerator VERSION 1.0 LANGUAGES C)

find_package(GpuProbe REQUIRED)

# A login node has no GPU, and must still build the components that the compute nodes use.
set(GPUPROBE_DEFAULT_BUILD_FOR native-or-portable)
gpuprobe_component(cuda DRIVER_ONLY)
gpuprobe_component(rocm BACKEND hip DRIVER_ONLY)
gpuprobe_component(ze BACKEND ze)

add_executable(accelerator main.c null.c)
gpuprobe_target_component(accelerator cuda SOURCES cuda.c)
gpuprobe_target_component(accelerator rocm SOURCES rocm.c)
gpuprobe_target_component(accelerator ze SOURCES ze.c)
gpuprobe_generate(TARGET accelerator)
target_link_libraries(accelerator PRIVATE GpuProbe::gpuprobe)
