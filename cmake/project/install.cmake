# GpuProbe's own install, in three components: Runtime, Development and Machine.
include(CMakePackageConfigHelpers)
_gpuprobe_load(install.cmake)

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/GpuProbe")
set(data_dir "${CMAKE_INSTALL_DATADIR}/gpuprobe")

# How one installed folder is reached from another: relatively, unless either is fixed.
function(_gpuprobe_route out from to anchor)
  if(IS_ABSOLUTE "${from}" OR IS_ABSOLUTE "${to}")
    get_filename_component(route "${to}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}")
  else()
    file(RELATIVE_PATH route "/prefix/${from}" "/prefix/${to}")
    string(REGEX REPLACE "/$" "" route "${anchor}${route}")
  endif()
  set(${out} "${route}" PARENT_SCOPE)
endfunction()

# Each target has its own export, so that the package can load only those that a project can use.
foreach(kind IN ITEMS cli ${library_kinds})
  install(TARGETS gpuprobe_${kind} EXPORT GpuProbeTargets_${kind}
          RUNTIME COMPONENT Runtime
          LIBRARY COMPONENT Runtime NAMELINK_COMPONENT Development
          ARCHIVE COMPONENT Development
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT GpuProbeTargets_${kind} NAMESPACE GpuProbe:: DESTINATION "${config_dir}"
          COMPONENT Development)
endforeach()
install(FILES probe/include/gpuprobe.h TYPE INCLUDE COMPONENT Development)

# With the sources, a cross build can compile a probe for its host, and a bundle can be written.
install(DIRECTORY cmake probe templates DESTINATION "${data_dir}" COMPONENT Development
        PATTERN project EXCLUDE PATTERN "inspect*" EXCLUDE)
install(FILES cmake/project/amalgamate.cmake cmake/project/bundled_sources.cmake.in
        DESTINATION "${data_dir}/cmake/project" COMPONENT Development)
install(FILES LICENSE DESTINATION "${data_dir}" COMPONENT Development)
install(FILES share/gpuprobe.m4 DESTINATION "${data_dir}/share" COMPONENT Development)

# The manual keeps the layout of the source, so that the links between its pages work.
install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT Runtime)
install(DIRECTORY docs TYPE DOC COMPONENT Runtime)

install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/licenses/gpuprobe" COMPONENT Runtime)
install(FILES share/gpuprobe.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT Runtime)
install(FILES share/gpuprobe.bash RENAME gpuprobe
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" COMPONENT Runtime)
install(FILES share/gpuprobe.m4 DESTINATION "${CMAKE_INSTALL_DATADIR}/aclocal"
        COMPONENT Development)

_gpuprobe_route(modules_from_config "${config_dir}" "${data_dir}/cmake" "")
_gpuprobe_route(bindir_from_config "${config_dir}" "${CMAKE_INSTALL_BINDIR}" "")
_gpuprobe_route(libdir_from_config "${config_dir}" "${CMAKE_INSTALL_LIBDIR}" "")
configure_file(templates/GpuProbeConfig.cmake.in package/GpuProbeConfig.cmake.in @ONLY)
file(GENERATE OUTPUT package/$<CONFIG>/GpuProbeConfig.cmake
     INPUT "${PROJECT_BINARY_DIR}/package/GpuProbeConfig.cmake.in")
# The module serves a build of any pointer size. The config file checks that for the libraries.
# With ARCH_INDEPENDENT, CMake 3.25 writes a file that warns in a script which sets no policies.
function(_gpuprobe_write_version_file)
  set(CMAKE_SIZEOF_VOID_P "")
  write_basic_package_version_file(package/GpuProbeConfigVersion.cmake
                                   COMPATIBILITY AnyNewerVersion)
endfunction()
_gpuprobe_write_version_file()
install(FILES "${PROJECT_BINARY_DIR}/package/$<CONFIG>/GpuProbeConfig.cmake"
              "${PROJECT_BINARY_DIR}/package/GpuProbeConfigVersion.cmake"
        DESTINATION "${config_dir}" COMPONENT Development)

set(pc_dir "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
_gpuprobe_route(pc_prefix "${pc_dir}" "" "\${pcfiledir}/")
foreach(folder IN ITEMS bindir includedir libdir)
  string(TOUPPER ${folder} name)
  _gpuprobe_route(pc_${folder} "" "${CMAKE_INSTALL_${name}}" "\${prefix}/")
endforeach()
foreach(variable IN ITEMS pc_prefix pc_bindir pc_includedir pc_libdir)
  string(REGEX REPLACE "([ #'\"])" "\\\\\\1" ${variable} "${${variable}}")
endforeach()
get_property(pc_private_libraries TARGET gpuprobe_static PROPERTY LINK_LIBRARIES)
list(TRANSFORM pc_private_libraries PREPEND -l)
list(JOIN pc_private_libraries " " pc_private_libraries)
configure_file(templates/gpuprobe.pc.in package/gpuprobe.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/gpuprobe.pc" DESTINATION "${pc_dir}"
        COMPONENT Development)

# gpuprobe_gpu.h and its .pc files, which describe the machine that installs.
function(_gpuprobe_install_machine_files)
  _gpuprobe_begin_request(request install gpuprobe)
  _gpuprobe_add(request version ${PROJECT_VERSION} description cuda,run-only reprobe 1)
  set(program "$<TARGET_FILE:gpuprobe_cli>")
  if(CMAKE_CROSSCOMPILING)
    _gpuprobe_require_program(program "GpuProbe's install")
  endif()
  _gpuprobe_add_install_rule(GPUPROBE "${program}" "${request}" Machine
                             "${CMAKE_INSTALL_INCLUDEDIR}" "${CMAKE_INSTALL_LIBDIR}/pkgconfig" "")
endfunction()
if(GPUPROBE_INSTALL_MACHINE_FILES)
  _gpuprobe_install_machine_files()
endif()
