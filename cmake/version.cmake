# This copy's version. Every copy in a build reads its own, also one that will not serve.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../probe/include/gpuprobe.h" _gpuprobe_version
     REGEX "define GPUPROBE_VERSION_STRING")
string(REGEX REPLACE "[^0-9.]" "" _gpuprobe_version "${_gpuprobe_version}")

# Sets `out` to a message about the copy that serves, and another that is not used for that reason.
# A release before 0.4.0 does not record its folder, and the first one not its version.
function(_gpuprobe_describe_copies out version folder)
  string(STRIP "GpuProbe $CACHE{GpuProbe_VERSION}" serving)
  get_property(serving_folder GLOBAL PROPERTY _gpuprobe/serving_folder)
  if(serving_folder)
    string(APPEND serving " in ${serving_folder}")
  endif()
  set(${out} "${serving} was loaded first and serves this whole build, so GpuProbe ${version} in \
${folder} is not used. Replace the first copy, or load the other one before it." PARENT_SCOPE)
endfunction()
