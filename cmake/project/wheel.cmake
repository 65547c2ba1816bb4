# What differs when pip builds GpuProbe. pyproject.toml has the options.

# The libraries are looked for in the Python environment and the system, not in the builder's
# folders.
file(RELATIVE_PATH libdir_from_bindir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(gpuprobe_inspect PROPERTIES INSTALL_RPATH_USE_LINK_PATH OFF
                      INSTALL_RPATH "$ORIGIN/${libdir_from_bindir}")

# The prefix of this build is a temporary folder, where the library must not look for the program.
set_property(SOURCE probe/library.c PROPERTY COMPILE_DEFINITIONS "")

# scikit-build-core has CMake search site-packages, also when the environment is not on PATH.
foreach(name IN ITEMS GpuProbeConfig.cmake GpuProbeConfigVersion.cmake)
  configure_file(cmake/project/site_packages.cmake.in wheel/${name} @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/wheel/${name}" COMPONENT Development
          DESTINATION "${SKBUILD_PLATLIB_DIR}/gpuprobe-cmake/share/cmake/GpuProbe")
endforeach()
