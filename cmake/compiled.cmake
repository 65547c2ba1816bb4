# Keeps the generated files and the tests true to what is compiled, where a project sets a list of
# its own after a component.
#
# component/<key> has: directory and language, if it has a list; targets; question, the last one
# about its lists; and compiled, the answer.
# project/<PROJECT> has: generations, and generation/<n>, the requests that wrote its files;
# and is_stale, if a component's answer has changed since.

# Starts to follow a component that has enabled its language here.
function(_gpuprobe_note_planned_list key language list)
  get_filename_component(project_id ${key} DIRECTORY)
  _gpuprobe_append(project/${project_id} compiling ${key})
  _gpuprobe_set(component/${key} directory "${CMAKE_CURRENT_BINARY_DIR}")
  _gpuprobe_set(component/${key} language ${language})
  _gpuprobe_set(component/${key} compiled "${list}")
endfunction()

# Sets `out` to entries for the lists that a component's kernels get, or to "" if none is the
# project's own. With no target that has kernels, the directory's variable tells.
function(_gpuprobe_describe_own_lists out key)
  _gpuprobe_get(its component/${key} directory language targets)
  set(language ${its_language})
  get_directory_property(list DIRECTORY "${its_directory}"
                         DEFINITION CMAKE_${language}_ARCHITECTURES)
  get_directory_property(union DIRECTORY "${its_directory}" DEFINITION _gpuprobe_${language}_union)
  set(of_directory "")
  if(NOT list STREQUAL union AND NOT list STREQUAL "")
    _gpuprobe_add(of_directory list "${list}")
  endif()
  set(entries "")
  set(has_own FALSE)
  foreach(target IN LISTS its_targets)
    _gpuprobe_read_component(${key})
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    _gpuprobe_read_target_list(its ${target} ${component_backend})
    if(NOT "${sources}" MATCHES "\\.(cu|hip)($|[;,>])")
      continue()
    elseif(its_own STREQUAL "")
      _gpuprobe_add(entries list planned)
    else()
      _gpuprobe_add(entries list "${its_own}")
      set(has_own TRUE)
    endif()
  endforeach()
  if(entries STREQUAL "")
    set(entries "${of_directory}")
  elseif(NOT has_own)
    set(entries "")
  endif()
  set(${out} "${entries}" PARENT_SCOPE)
endfunction()

# Tells the program of a change to a component's lists, and keeps the code that all of them have.
function(_gpuprobe_settle_compiled key)
  _gpuprobe_get(its component/${key} language question compiled)
  set(question "")
  if(its_language)
    _gpuprobe_describe_own_lists(question ${key})
  endif()
  if(question STREQUAL its_question)
    return()
  endif()
  _gpuprobe_set(component/${key} question "${question}")
  _gpuprobe_add(question question compiled key ${key})
  _gpuprobe_ask(answer "${question}")
  cmake_language(EVAL CODE "${answer}")
  if(NOT answer_list STREQUAL its_compiled)
    get_filename_component(project_id ${key} DIRECTORY)
    _gpuprobe_set(project/${project_id} is_stale TRUE)
    _gpuprobe_set(component/${key} compiled "${answer_list}")
  endif()
endfunction()

# Brings the program, and the files that a project has generated so far, up to date.
function(_gpuprobe_follow_compiled project_id)
  _gpuprobe_get(its project/${project_id} compiling)
  foreach(key IN LISTS its_compiling)
    _gpuprobe_settle_compiled(${key})
  endforeach()
  _gpuprobe_get(its project/${project_id} is_stale generations)
  _gpuprobe_set(project/${project_id} is_stale FALSE)
  foreach(generation IN LISTS its_generations)
    if(its_is_stale)
      get_property(request GLOBAL PROPERTY _gpuprobe/project/${project_id}/generation/${generation})
      _gpuprobe_ask(unused "${request}")
    endif()
  endforeach()
endfunction()

# Keeps the request that has written a project's files, in case its lists change later.
function(_gpuprobe_keep_generation project_id request)
  string(MD5 generation "${request}")
  _gpuprobe_append(project/${project_id} generations ${generation})
  _gpuprobe_set(project/${project_id} generation/${generation} "${request}")
  _gpuprobe_set(project/${project_id} is_generated TRUE)
  _gpuprobe_at_end(_gpuprobe_follow_compiled ${project_id})
endfunction()
