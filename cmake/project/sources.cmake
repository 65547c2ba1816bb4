# What every target built from probe/ needs.
include("${CMAKE_CURRENT_LIST_DIR}/../templates.cmake")

# Gives a target the probe's include folders and system libraries.
function(_gpuprobe_use_sources target)
  get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../.." ABSOLUTE)
  _gpuprobe_include_folders(folders)
  target_include_directories(${target} BEFORE PRIVATE ${folders}
                             PUBLIC "$<BUILD_INTERFACE:${root}/probe/include>")
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  get_target_property(type ${target} TYPE)
  if(type MATCHES "LIBRARY" AND NOT WIN32)
    target_link_libraries(${target} PRIVATE pthread)
  endif()
  set_target_properties(${target} PROPERTIES C_STANDARD 99 POSITION_INDEPENDENT_CODE ON)
endfunction()
