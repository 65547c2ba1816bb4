# For find_package, where another release was loaded first and serves the build.

# Gives the caller the version that serves, and fails the search if that is not what was asked for.
# The arguments describe the installed copy, which CMake has accepted.
function(_gpuprobe_answer_for_serving_copy installed_version folder)
  set(version "$CACHE{GpuProbe_VERSION}")
  if(version STREQUAL "") # Only the first release does not record its version.
    set(version 0.1.0)
  endif()
  set(GpuProbe_VERSION "${version}" PARENT_SCOPE)
  string(REPLACE "." ";" numbers "${version}")
  set(parts MAJOR MINOR PATCH)
  foreach(part number IN ZIP_LISTS parts numbers)
    set(GpuProbe_VERSION_${part} "${number}" PARENT_SCOPE)
  endforeach()
  set(most "${GpuProbe_FIND_VERSION_MAX}")
  if(version VERSION_LESS "${GpuProbe_FIND_VERSION}" OR GpuProbe_FIND_VERSION_EXACT
     OR (GpuProbe_FIND_VERSION_RANGE_MAX STREQUAL "INCLUDE" AND version VERSION_GREATER most)
     OR (GpuProbe_FIND_VERSION_RANGE_MAX STREQUAL "EXCLUDE" AND NOT version VERSION_LESS most))
    _gpuprobe_describe_copies(copies ${installed_version} "${folder}")
    set(GpuProbe_FOUND FALSE PARENT_SCOPE)
    set(GpuProbe_NOT_FOUND_MESSAGE
        "Version ${GpuProbe_FIND_VERSION_COMPLETE} was asked for. ${copies}" PARENT_SCOPE)
  endif()
endfunction()
