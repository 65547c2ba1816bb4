# Level Zero: the loader's header and library, and no language.
_gpuprobe_set(backend/ze entry _GPUPROBE_ZE)
_gpuprobe_set(backend/ze toolkit_header level_zero/ze_api.h)

# Appends the prefix that was named. The program reads the environment's itself.
function(_gpuprobe_ze_add_toolchain out)
  _gpuprobe_add(${out} --toolkit-root "${ZE_ROOT}")
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

# Its libraries are plain files.
function(_gpuprobe_ze_find_toolkit record)
  _gpuprobe_forget_files_of_other_toolkit(${record})
endfunction()
