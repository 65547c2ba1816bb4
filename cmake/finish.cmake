# The one pass at the end of a configure, when the project's targets are final. Until then, the
# commands only note what they were given.

# Has the pass run at the end of the top directory, unless that is arranged already.
function(_gpuprobe_finish_later)
  get_property(is_arranged GLOBAL PROPERTY _gpuprobe/configure/will_finish)
  if(NOT is_arranged AND NOT CMAKE_SCRIPT_MODE_FILE)
    _gpuprobe_set(configure will_finish TRUE)
    # The call is deferred twice, so that it comes after the project's own deferred calls.
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
                   CALL cmake_language DEFER CALL _gpuprobe_finish)
  endif()
endfunction()

# A command that is called even later than this gets another pass, for what it has noted.
function(_gpuprobe_finish)
  _gpuprobe_get(noted configure backends probed_before_project targets links compiling projects
                install_rules has_tests)
  foreach(field IN ITEMS will_finish targets links)
    _gpuprobe_set(configure ${field} "")
  endforeach()
  if(noted_probed_before_project AND CMAKE_CROSSCOMPILING) # CMake learns that only in project().
    message(FATAL_ERROR "GpuProbe answered for this machine before project(), but this is a cross "
                        "build. Set GPUPROBE_BUILD_FOR to portable, a list, a report or none.")
  endif()
  foreach(backend IN LISTS noted_backends)
    _gpuprobe_review_cache(${backend})
  endforeach()

  list(REMOVE_DUPLICATES noted_targets)
  foreach(target IN LISTS noted_targets)
    _gpuprobe_classify_sources(${target})
  endforeach()
  if(NOT "${noted_targets}${noted_compiling}" STREQUAL "")
    _gpuprobe_assign_architectures("${noted_targets}" "${noted_compiling}")
  endif()

  list(REMOVE_DUPLICATES noted_links)
  foreach(link IN LISTS noted_links)
    string(REPLACE "=" ";" target_and_key "${link}")
    _gpuprobe_finish_links(${target_and_key})
  endforeach()

  foreach(project_id IN LISTS noted_projects)
    _gpuprobe_update_files(${project_id})
  endforeach()
  foreach(rule IN LISTS noted_install_rules)
    _gpuprobe_save_install_request(${rule})
  endforeach()
  if(noted_has_tests)
    _gpuprobe_write_test_rules()
  endif()
endfunction()
