# Runs during `cmake --install`. Existing build directories call it without a reconfigure, so its
# function keeps its parameters.
cmake_policy(VERSION 3.20...4.0)

# Has the program generate a project's files in place, and adds them to the manifest.
function(_gpuprobe_install_generated program request_file header_dir output_dir cmake_dir)
  set(stage "$ENV{DESTDIR}")
  set(folders "")
  foreach(kind IN ITEMS header output cmake)
    if(NOT ${kind}_dir STREQUAL "")
      get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
      get_filename_component(folder "${${kind}_dir}" ABSOLUTE BASE_DIR "${prefix}")
      list(APPEND folders "--${kind}-dir=${stage}${folder}")
    endif()
  endforeach()
  execute_process(COMMAND "${program}" "--request=${request_file}" generate --installing ${folders}
                  RESULT_VARIABLE result OUTPUT_VARIABLE files ERROR_VARIABLE log
                  ERROR_STRIP_TRAILING_WHITESPACE ENCODING UTF-8)
  if(NOT result EQUAL 0)
    message(FATAL_ERROR "Cannot install the GPU files (${result}): ${log}")
  elseif(log MATCHES "gpuprobe: warning: ")
    message(WARNING "${log}")
  elseif(NOT log STREQUAL "")
    message(STATUS "${log}")
  endif()
  string(LENGTH "${stage}" stage_length)
  string(REGEX MATCHALL "[^\r\n]+" files "${files}")
  foreach(file IN LISTS files)
    if(EXISTS "${file}") # A preloaded library may have printed too.
      message(STATUS "Installing: ${file}")
      file(CHMOD "${file}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
      string(SUBSTRING "${file}" ${stage_length} -1 file)
      list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${file}")
    endif()
  endforeach()
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
