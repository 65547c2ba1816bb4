# find_package(GpuProbe COMPONENTS cuda): found as an AUTO component would be on.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20...4.0)

# Sets GpuProbe_<component>_FOUND, and fails the search if a required one is not.
function(_gpuprobe_find_components)
  foreach(component IN LISTS GpuProbe_FIND_COMPONENTS)
    set(answer_on 0)
    set(answer_reason "the only component is cuda")
    if(component STREQUAL "cuda")
      # The project will enable CUDA itself, so this is about the toolchain that CMake would take.
      set(request "--question=component\n--component=cuda\n")
      _gpuprobe_add_named_toolchain(request)
      _gpuprobe_ask_about_target(answer "${request}" FALSE)
      _gpuprobe_read_answer(answer)
    endif()
    set(GpuProbe_${component}_FOUND ${answer_on} PARENT_SCOPE)
    set(GpuProbe_${component}_REASON "${answer_reason}" PARENT_SCOPE)
    if(NOT answer_on AND GpuProbe_FIND_REQUIRED_${component})
      set(GpuProbe_FOUND FALSE PARENT_SCOPE)
      set(GpuProbe_NOT_FOUND_MESSAGE "${component} is not available: ${answer_reason}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()
