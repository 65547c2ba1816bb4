# What the module asks of a back end. Its files are read only when a command names it.
#
# backends/<name>/backend.cmake fills in the record backend/<name>:
#   language, extension  CMake's language for its kernels and their files' ending; "" for none
#   entry                how the names of its internal cache entries start
#   rehearsed            further CMAKE_<name> variables that enabling the language depends on
#   package, namespace   of CMake's own module and targets for its libraries, if it has any
#   root_variable        names a prefix in which its driver may lie
#   toolkit_header       by which the user of an export finds its headers, if it has none
# The functions _gpuprobe_<name>_<hook> are defined there, or in the folder's use.cmake, which is
# read once a component is on:
#   add_toolchain(out)                  appends the options that name its toolkit to a request
#   find_toolkit(record)                readies this directory for a search for libraries
# With a language there are also:
#   requested_architectures(out)        the list that the user or the project asked for, or ""
#   take_toolchain(answer)              before the language is first enabled, if we do that
#   before_enabling(record), after_enabling(record)
#                                       around enable_language, to set the caller's variables
#   after_component(out record)         the names of further variables that get the result
#   architecture_flags(out target list) the compiler's flags for a list of architectures
#   link_device_code(target lists)      for a target whose sources each got their own flags
#   default_runtime(out)                this directory's choice of runtime, for the next hook
#   runtime_condition(out runtime target default)
#                                       a generator expression: whether that runtime is linked
#   review_target(target)               for each target with kernels, when it is final
# With a language, its rehearsal.cmake is described in rehearsal/run.cmake.

# Sets `out` to the back end that the user typed, or the default one for "", and reads its files.
function(_gpuprobe_use_backend out command typed)
  _gpuprobe_get(known configure backends)
  string(TOLOWER "${typed}" name)
  if(name STREQUAL "")
    list(GET known_backends 0 name)
  elseif(NOT name IN_LIST known_backends)
    list(JOIN known_backends ", " names)
    message(FATAL_ERROR "${command}: '${typed}' is not a back end; use one of ${names}")
  endif()
  if(NOT COMMAND _gpuprobe_${name}_add_toolchain)
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../backends/${name}/backend.cmake")
  endif()
  set(${out} ${name} PARENT_SCOPE)
endfunction()

# Reads the rest of a back end's files, and the part of the module that a component needs when on.
function(_gpuprobe_use_toolkit backend)
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/libraries.cmake")
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../backends/${backend}/use.cmake" OPTIONAL)
endfunction()

# From here on, the project's values include those of a back end.
function(_gpuprobe_note_backend project_id backend)
  _gpuprobe_get(its project/${project_id} backends)
  if(NOT backend IN_LIST its_backends)
    _gpuprobe_append(project/${project_id} backends ${backend})
  endif()
endfunction()
