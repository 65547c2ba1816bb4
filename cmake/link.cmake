# Linking a target to a component's libraries and to the runtime.
#
# It links CMake's own targets, where the toolkit has any. Those are not seen everywhere, so a
# parent directory, or the user of an export that goes without <project>-gpu.cmake, gets the files
# that they stood for here.
#
# The record target/<target>/<key> says how a target uses a component:
#   scope         PRIVATE, PUBLIC or INTERFACE
#   sees_targets  whether its directory has CMake's targets for the toolkit
#   runtime       the kind to link unless the target names another; "" if none is needed from us
#   support       system libraries, which CMake adds only where the language is enabled

# Records how a target uses a component. It is linked when the target is final.
function(_gpuprobe_link_component target key scope)
  _gpuprobe_get(component component/${key} backend language package libraries project_id)
  _gpuprobe_get(backend backend/${component_backend} namespace)
  _gpuprobe_get(earlier target/${target}/${key} scope)
  if(earlier_scope STREQUAL "PUBLIC")
    set(scope PUBLIC)
  endif()
  foreach(property IN ITEMS TYPE SOURCES SOURCE_DIR)
    get_property(its_${property} TARGET ${target} PROPERTY ${property})
  endforeach()
  set(passes_on TRUE)
  if(scope STREQUAL "PRIVATE" AND NOT its_TYPE MATCHES "STATIC|OBJECT")
    set(passes_on FALSE)
  endif()

  set(runtime "")
  set(support ${CMAKE_DL_LIBS})
  # CMake itself links the runtime into a target that has a kernel. A kernel inside a generator
  # expression may be left out, so it does not count.
  list(FILTER its_SOURCES EXCLUDE REGEX ">$")
  _gpuprobe_languages_by_name(languages "${its_SOURCES}")
  if(component_language AND (passes_on OR NOT component_language IN_LIST languages))
    set(support ${CMAKE_${component_language}_IMPLICIT_LINK_LIBRARIES})
    list(FILTER support INCLUDE REGEX "^((std)?c\\+\\+|m)$")
    list(REMOVE_DUPLICATES support)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
      list(APPEND support rt pthread dl)
    endif()
    _gpuprobe_find_runtime(runtime ${key})
  endif()
  set(sees_targets FALSE)
  if(component_package AND TARGET ${backend_namespace}toolkit
     AND its_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    set(sees_targets TRUE)
  endif()
  foreach(field IN ITEMS scope sees_targets runtime support)
    _gpuprobe_set(target/${target}/${key} ${field} "${${field}}")
  endforeach()
  if(passes_on AND (component_language OR component_libraries OR NOT scope STREQUAL "PRIVATE"))
    _gpuprobe_append(project/${component_project_id} exported ${key})
  endif()
  set_property(GLOBAL APPEND PROPERTY _gpuprobe/configure/links ${target}=${key})
endfunction()

# Finds the runtimes of a component's kernels, and sets `out` to the kind that this directory asks
# for; or to "" if the component has chosen, by listing one among its libraries.
function(_gpuprobe_find_runtime out key)
  _gpuprobe_get(component component/${key} language libraries runtimes runtime_kind)
  set(${out} "" PARENT_SCOPE)
  foreach(name IN LISTS component_runtimes)
    if(name IN_LIST component_libraries)
      return()
    endif()
  endforeach()
  _gpuprobe_find_toolkit(${key})
  _gpuprobe_first_time(first "runtimes of ${key}")
  foreach(name IN LISTS component_runtimes)
    if(first)
      _gpuprobe_find_library(${key} ${name})
    endif()
  endforeach()
  set(kinds ${CMAKE_${component_language}_RUNTIME_LIBRARY} ${component_runtime_kind} shared)
  list(GET kinds 0 kind)
  set(${out} "${kind}" PARENT_SCOPE)
endfunction()

# Runs at the end of the configure, when the target's runtime and the project's installs are known.
function(_gpuprobe_finish_links target key)
  _gpuprobe_get(component component/${key} language libraries runtimes runtime_kind)
  _gpuprobe_get(use target/${target}/${key} scope runtime support)
  foreach(name IN LISTS component_libraries)
    _gpuprobe_link_library(${target} ${key} ${name} 1)
  endforeach()
  if(use_runtime AND component_runtime_kind)
    # The program or shared library that is finally linked chooses the runtime by its property,
    # which may also be None. If it has no such property, this target's own choice holds.
    set(property ${component_language}_RUNTIME_LIBRARY)
    get_property(own TARGET ${target} PROPERTY ${property})
    if(NOT own)
      set(own "${use_runtime}")
    endif()
    set(chosen "$<GENEX_EVAL:$<TARGET_PROPERTY:${property}>>")
    set(chosen "$<LOWER_CASE:$<IF:$<BOOL:${chosen}>,${chosen},${own}>>")
    set(kinds static shared)
    foreach(name kind IN ZIP_LISTS component_runtimes kinds)
      _gpuprobe_link_library(${target} ${key} ${name} "$<STREQUAL:${chosen},${kind}>")
    endforeach()
  elseif(use_runtime)
    _gpuprobe_link_library(${target} ${key} ${component_runtimes} 1)
  endif()
  _gpuprobe_link_items(${target} ${use_scope} "${use_support}" "${use_support}" "${use_support}")
  _gpuprobe_include_headers(${target} ${key})
endfunction()

# Files as items of a link line.
function(_gpuprobe_file_items out files)
  _gpuprobe_expression_text(items "${files}")
  # By path, CMake would put the stubs folder in the RPATH, and the program would load the stub.
  list(TRANSFORM items REPLACE "^(.*/stubs)/lib([^/]+)\\.so$" "-L\"\\1\";-l\\2")
  set(${out} "${items}" PARENT_SCOPE)
endfunction()

# Adds items for the target itself, for its users in this build, and for those of its install. It
# sets the properties, since target_link_libraries would bind the project to one of its signatures.
function(_gpuprobe_link_items target scope own built installed)
  get_target_property(type ${target} TYPE)
  if(NOT scope STREQUAL "INTERFACE")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${own})
  endif()
  if(scope STREQUAL "PRIVATE" AND NOT type MATCHES "STATIC|OBJECT")
    return()
  elseif(scope STREQUAL "PRIVATE")
    list(TRANSFORM built REPLACE "^.+$" "$<LINK_ONLY:\\0>")
    list(TRANSFORM installed REPLACE "^.+$" "$<LINK_ONLY:\\0>")
  endif()
  if(NOT installed STREQUAL built)
    list(TRANSFORM built REPLACE "^.+$" "$<BUILD_INTERFACE:\\0>")
    list(TRANSFORM installed REPLACE "^.+$" "$<INSTALL_INTERFACE:\\0>")
    list(APPEND built ${installed})
  endif()
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${built})
endfunction()

# Links one library of a component, where a generator expression holds.
function(_gpuprobe_link_library target key name condition)
  _gpuprobe_get(component component/${key} backend project project_id libraries runtimes)
  _gpuprobe_get(backend backend/${component_backend} namespace)
  _gpuprobe_get(library component/${key}/library/${name} files target)
  _gpuprobe_get(use target/${target}/${key} scope sees_targets)
  _gpuprobe_get(project project/${component_project_id} has_package_file)
  set(files "${library_files}")
  set(imported "${library_target}")
  if(NOT files AND name IN_LIST component_runtimes)
    set(files ${name}) # The scratch check has shown that the linker finds it.
  endif()
  _gpuprobe_file_items(own "${files}")
  set(built "${own}")
  set(installed "${own}")
  # Before 3.28, such a target puts the stubs in the RPATH too.
  if(imported AND (CMAKE_VERSION VERSION_GREATER_EQUAL 3.28 OR NOT files MATCHES "/stubs/"))
    list(TRANSFORM installed REPLACE "^.+$" "$<$<NOT:$<TARGET_EXISTS:${imported}>>:\\0>")
    list(PREPEND installed "$<TARGET_NAME_IF_EXISTS:${imported}>")
    if(use_sees_targets)
      set(built "${installed}")
    endif()
    # A runtime is linked by its file. Its target would add the toolkit's headers with -isystem, and
    # nvcc would then find another toolkit's headers in CPATH first.
    if(use_sees_targets AND name IN_LIST component_libraries)
      set(own ${imported})
    endif()
  endif()
  if(project_has_package_file AND backend_namespace
     AND (imported OR name IN_LIST component_runtimes))
    # Inside an expression, the name reaches the export as it is, even if it is an alias here.
    set(installed $<1:${backend_namespace}${name}>)
  elseif(project_has_package_file)
    set(installed ${component_project}::gpu::${name})
  endif()
  if(NOT condition STREQUAL "1")
    foreach(items IN ITEMS own built installed)
      list(TRANSFORM ${items} REPLACE "^.+$" "$<${condition}:\\0>")
    endforeach()
  endif()
  _gpuprobe_link_items(${target} ${use_scope} "${own}" "${built}" "${installed}")
endfunction()

# Folders as items of an include path. nvcc adds its toolkit's folders by itself, with -I. An
# -isystem for the same folder would move it behind CPATH, so nvcc's sources do not get those
# folders from us.
function(_gpuprobe_folder_items out folders target language)
  get_target_property(home ${target} BINARY_DIR)
  get_directory_property(named DIRECTORY "${home}"
                         DEFINITION CMAKE_${language}_TOOLKIT_INCLUDE_DIRECTORIES)
  set(compilers "")
  foreach(folder IN LISTS named)
    get_filename_component(folder "${folder}" REALPATH)
    list(APPEND compilers "${folder}")
  endforeach()
  set(items "")
  foreach(folder IN LISTS folders)
    get_filename_component(real "${folder}" REALPATH)
    # CMake refuses to export a plain path inside the source, where a .venv may hold the toolkit.
    set(condition 1)
    if(real IN_LIST compilers)
      set(condition "$<NOT:$<COMPILE_LANG_AND_ID:${language},NVIDIA>>")
    endif()
    _gpuprobe_expression_text(folder "${folder}")
    list(APPEND items "$<${condition}:${folder}>")
  endforeach()
  set(${out} "${items}" PARENT_SCOPE)
endfunction()

# Gives the target the headers of the toolkit and of the component's libraries.
function(_gpuprobe_include_headers target key)
  _gpuprobe_get(component component/${key} backend project project_id libraries include_folders
                definitions)
  _gpuprobe_get(backend backend/${component_backend} language namespace)
  _gpuprobe_get(use target/${target}/${key} scope)
  _gpuprobe_get(project project/${component_project_id} has_package_file)
  set(folders "${component_include_folders}")
  foreach(name IN LISTS component_libraries)
    _gpuprobe_get(library component/${key}/library/${name} include)
    list(APPEND folders ${library_include})
  endforeach()
  list(REMOVE_DUPLICATES folders)
  _gpuprobe_folder_items(folders "${folders}" ${target} "${backend_language}")
  if(project_has_package_file AND NOT use_scope STREQUAL "PRIVATE")
    list(TRANSFORM folders REPLACE "^.+$" "$<BUILD_INTERFACE:\\0>")
    set(toolkit ${component_project}::gpu::${component_backend}_toolkit)
    if(backend_namespace)
      set(toolkit $<1:${backend_namespace}toolkit>)
    endif()
    _gpuprobe_link_items(${target} INTERFACE "" "" ${toolkit})
  endif()
  if(component_definitions)
    target_compile_definitions(${target} ${use_scope} ${component_definitions})
  endif()
  target_include_directories(${target} SYSTEM ${use_scope} ${folders})
endfunction()
