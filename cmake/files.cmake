# A project's generated files, which say what is really compiled.
#
# gpuprobe_generate writes them at once, since the project may read them next. But a project can
# still change a target's architectures after that. So the files start with the lists that the last
# configure ended with, and are written again only if this one ends with others.
#
# The record project/<PROJECT> has: generations, and generation/<digest>, the requests that wrote
# its files; and is_stale, if a component's `compiled` list has changed since.

# Starts a component's `compiled` list as the last configure left it, if its plan is the same.
function(_gpuprobe_expect_compiled key)
  _gpuprobe_get(its component/${key} architectures)
  _gpuprobe_identifier(id ${key})
  set(expected "${its_architectures}")
  if("${_GPUPROBE_COMPILED_${id}}" MATCHES "^(.*)=(.*)$")
    if(CMAKE_MATCH_1 STREQUAL its_architectures)
      set(expected "${CMAKE_MATCH_2}")
    endif()
  endif()
  _gpuprobe_set(component/${key} compiled "${expected}")
endfunction()

# Notes the code that all of a component's kernels have.
function(_gpuprobe_note_compiled key list)
  _gpuprobe_get(its component/${key} architectures compiled project_id)
  if(NOT list STREQUAL its_compiled)
    _gpuprobe_identifier(id ${key})
    set(_GPUPROBE_COMPILED_${id} "${its_architectures}=${list}" CACHE INTERNAL "")
    _gpuprobe_set(component/${key} compiled "${list}")
    _gpuprobe_set(project/${its_project_id} is_stale TRUE)
  endif()
endfunction()

# Writes a project's files, and leaves the answer in the record answer/generate.
function(_gpuprobe_write_files project_id request)
  string(MD5 generation "${request}")
  _gpuprobe_append(configure projects ${project_id})
  _gpuprobe_append(project/${project_id} generations ${generation})
  _gpuprobe_set(project/${project_id} generation/${generation} "${request}")
  _gpuprobe_get(its project/${project_id} components)
  _gpuprobe_add_decisions(request ${its_components})
  _gpuprobe_ask(answer/generate "${request}")
endfunction()

# Writes a project's files again, if they are out of date.
function(_gpuprobe_update_files project_id)
  _gpuprobe_get(its project/${project_id} is_stale generations)
  _gpuprobe_set(project/${project_id} is_stale FALSE)
  foreach(generation IN LISTS its_generations)
    if(its_is_stale)
      get_property(request GLOBAL PROPERTY _gpuprobe/project/${project_id}/generation/${generation})
      _gpuprobe_write_files(${project_id} "${request}")
    endif()
  endforeach()
endfunction()
