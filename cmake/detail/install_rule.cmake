# The rule that generates a project's files as they are installed, when their folders are final.
include_guard(GLOBAL)

# Writes down what the project's exports need, which is known only when its targets are final.
function(_gpuprobe_write_exports project_id)
  _gpuprobe_get(project project/${project_id} exports)
  list(REMOVE_DUPLICATES project_exports)
  list(TRANSFORM project_exports PREPEND "--exports=")
  _gpuprobe_get(rules project/${project_id} install_requests)
  list(REMOVE_DUPLICATES rules_install_requests)
  list(JOIN project_exports "\n" exports)
  foreach(file IN LISTS rules_install_requests)
    file(APPEND "${file}" "${exports}\n")
  endforeach()
endfunction()

# The install component and the folder for <project>-gpu.cmake may be "".
function(_gpuprobe_add_install_rule project_id program request component include_dir pc_dir
         cmake_dir)
  _gpuprobe_add_settings(request)
  string(MD5 digest "${request}")
  _gpuprobe_state_path(request_file install/${digest})
  file(WRITE "${request_file}" "${request}")
  _gpuprobe_append(project/${project_id} install_requests "${request_file}")
  _gpuprobe_at_end(_gpuprobe_write_exports ${project_id})

  _gpuprobe_quote(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/install_script.cmake")
  set(code "include(${script})\n  _gpuprobe_install_generated(")
  foreach(variable IN ITEMS program request_file include_dir pc_dir cmake_dir)
    _gpuprobe_quote(value "${${variable}}")
    string(REPLACE "\\$<" "$<" value "${value}")
    string(APPEND code "\n    ${value}")
  endforeach()
  if(component STREQUAL "")
    install(CODE "${code})")
  else()
    install(CODE "${code})" COMPONENT "${component}")
  endif()
endfunction()
