# The target package_source, which writes gpuprobe-<version>.tar.gz.
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME gpuprobe)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME "gpuprobe-${PROJECT_VERSION}")

# CPack matches whole paths, and the source itself may lie in a folder named build.
foreach(tree IN ITEMS SOURCE BINARY)
  string(REGEX REPLACE "([][.+*?^$()|\\])" "\\\\\\1" tree_${tree} "${PROJECT_${tree}_DIR}")
endforeach()
set(CPACK_SOURCE_IGNORE_FILES "/_CPack_Packages/"
    "^${tree_SOURCE}/(\\.git|debian|CMakeUserPresets\\.json)(/|$)"
    "^${tree_SOURCE}/(build(-[^/]*)?|examples/[^/]*/build)(/|$)")
string(FIND "${PROJECT_SOURCE_DIR}/" "${PROJECT_BINARY_DIR}/" source_in_binary)
if(NOT source_in_binary EQUAL 0)
  list(APPEND CPACK_SOURCE_IGNORE_FILES "^${tree_BINARY}(/|$)")
endif()

# CPack adds the target `package` too. That leaves out Machine, which would describe the builder.
set(CPACK_GENERATOR TGZ)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR}" GpuProbe Runtime /
                                 "${PROJECT_BINARY_DIR}" GpuProbe Development /)
include(CPack)
