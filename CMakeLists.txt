cmake_minimum_required(VERSION 3.20...4.0)

include(cmake/GpuProbe.cmake)

# Inside another project: the commands and two targets, and no language, test or install rule.
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/project/vendored.cmake)
  return()
endif()

project(GpuProbe VERSION ${GpuProbe_VERSION} LANGUAGES C
        DESCRIPTION "Which GPUs a machine really has, and what to build for them")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()
option(BUILD_TESTING "Build GpuProbe's tests" ON)
option(GPUPROBE_INSTALL_MACHINE_FILES
       "Install a header and .pc files that describe the installing machine" ON)
include(GNUInstallDirs)

include(cmake/project/targets.cmake)
include(cmake/project/inspect.cmake)
include(cmake/project/install.cmake)
include(cmake/project/archive.cmake)
if(SKBUILD)
  include(cmake/project/wheel.cmake)
endif()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
