# Frozen: build directories of release 0.1.0 call this during `cmake --install`, perhaps with that
# release's program. Later ones call install_script.cmake.
cmake_policy(VERSION 3.20...4.0)

# Sets `out` to where a destination lies in the installed tree, without DESTDIR.
function(_gpuprobe_installed_folder out destination)
  if(NOT IS_ABSOLUTE "${destination}")
    set(destination "${CMAKE_INSTALL_PREFIX}/${destination}")
  endif()
  get_filename_component(destination "${destination}" ABSOLUTE)
  set(${out} "${destination}" PARENT_SCOPE)
endfunction()

# Generates a project's files in place and adds them to the manifest.
#   request_file     the project's name, version and components
#   may_probe        whether the installing machine may be looked at
#   without_probing  the arguments that stand in for it otherwise
function(_gpuprobe_install_files program request_file project components may_probe without_probing
         include_dir pc_dir cmake_dir)
  _gpuprobe_installed_folder(include_dir "${include_dir}")
  _gpuprobe_installed_folder(pc_dir "${pc_dir}")
  string(MAKE_C_IDENTIFIER "${project}_gpu" header)
  string(TOLOWER "${header}.h" header)
  set(files "${include_dir}/${header}" "${pc_dir}/${project}-gpu.pc")
  foreach(component IN LISTS components)
    list(APPEND files "${pc_dir}/${project}-with-${component}.pc")
  endforeach()

  set(stage "$ENV{DESTDIR}")
  set(arguments "--header-dir=${stage}${include_dir}" "--output-dir=${stage}${pc_dir}")
  if(NOT cmake_dir STREQUAL "")
    _gpuprobe_installed_folder(cmake_dir "${cmake_dir}")
    list(APPEND arguments "--cmake-dir=${stage}${cmake_dir}")
    list(APPEND files "${cmake_dir}/${project}-gpu.cmake")
  endif()
  string(TOLOWER "$ENV{GPUPROBE_BUILD_FOR}" target)
  if(may_probe AND stage STREQUAL "" AND target MATCHES "^(native.*)?$")
    list(APPEND arguments --build-for=native)
  else()
    list(APPEND arguments ${without_probing})
  endif()

  execute_process(COMMAND "${program}" "--request=${request_file}" generate ${arguments}
                  RESULT_VARIABLE result ERROR_VARIABLE log ERROR_STRIP_TRAILING_WHITESPACE)
  if(NOT result EQUAL 0)
    message(FATAL_ERROR "Cannot install the GPU files of ${project} (${result}): ${log}")
  elseif(log MATCHES "gpuprobe: warning: ")
    message(WARNING "${log}")
  elseif(NOT log STREQUAL "")
    message(STATUS "${log}")
  endif()
  foreach(file IN LISTS files)
    if(EXISTS "${stage}${file}")
      message(STATUS "Installing: ${stage}${file}")
      file(CHMOD "${stage}${file}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
      list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${file}")
    endif()
  endforeach()
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
