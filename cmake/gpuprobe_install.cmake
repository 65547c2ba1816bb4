# gpuprobe_install([REPROBE] [COMPONENT <install component>] [INCLUDE_DESTINATION <dir>]
#                  [PKGCONFIG_DESTINATION <dir>] [CMAKE_DESTINATION <dir>] [PROJECT <name>])
#
# Installs the generated header and .pc files, and with CMAKE_DESTINATION <project>-gpu.cmake.
# REPROBE takes the machine's values from the machine that installs.
function(gpuprobe_install)
  cmake_parse_arguments(
    PARSE_ARGV 0 arg "REPROBE"
    "COMPONENT;INCLUDE_DESTINATION;PKGCONFIG_DESTINATION;CMAKE_DESTINATION;PROJECT" "")
  _gpuprobe_check_arguments(gpuprobe_install "${arg_UNPARSED_ARGUMENTS}"
                            "${arg_KEYWORDS_MISSING_VALUES}")
  _gpuprobe_project(project "${arg_PROJECT}")
  _gpuprobe_get(its project/${project_id} generation)
  if(its_generation STREQUAL "")
    gpuprobe_generate(PROJECT "${project}")
  endif()
  if(arg_REPROBE) # It may meet a driver that the configure did not.
    _gpuprobe_complete_program()
  endif()
  _gpuprobe_require_program(program gpuprobe_install)
  _gpuprobe_get(its project/${project_id} generation report native)
  set(request "${its_generation}--machine-report=${its_report}\n")
  if(arg_REPROBE AND its_native AND NOT CMAKE_CROSSCOMPILING)
    string(APPEND request "--reprobe\n")
  endif()
  if(DEFINED arg_CMAKE_DESTINATION)
    _gpuprobe_set(project/${project_id} has_package_file TRUE)
  endif()

  if(NOT DEFINED CMAKE_INSTALL_INCLUDEDIR OR NOT DEFINED CMAKE_INSTALL_LIBDIR)
    include(GNUInstallDirs)
  endif()
  if(NOT DEFINED arg_INCLUDE_DESTINATION)
    set(arg_INCLUDE_DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  endif()
  if(NOT DEFINED arg_PKGCONFIG_DESTINATION)
    set(arg_PKGCONFIG_DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
  endif()
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/detail/install_rule.cmake")
  _gpuprobe_add_install_rule(
    ${project_id} "${program}" "${request}" "${arg_COMPONENT}" "${arg_INCLUDE_DESTINATION}"
    "${arg_PKGCONFIG_DESTINATION}" "${arg_CMAKE_DESTINATION}")
endfunction()
