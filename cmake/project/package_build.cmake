# Runs during GpuProbe's own install, if no target was chosen at configure time. A package is for
# other machines, so it must not describe the one that builds it.
foreach(sign IN ITEMS SOURCE_DATE_EPOCH SKBUILD CONDA_BUILD)
  if("$ENV{GPUPROBE_BUILD_FOR}" STREQUAL "" AND NOT "$ENV{${sign}}" STREQUAL "")
    message(STATUS "${sign} is set, so this looks like a package build, and this machine is not "
                   "probed. GPUPROBE_BUILD_FOR=native would describe it.")
    set(ENV{GPUPROBE_BUILD_FOR} none)
  endif()
endforeach()
