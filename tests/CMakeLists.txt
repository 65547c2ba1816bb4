# tests/README.md says how the suite is laid out.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
  message(STATUS "GpuProbe's tests run on Linux, and test the other platforms from there")
  return()
endif()

# The simulated drivers: drivers/current.so and drivers/old.so, both with libcuda's soname.
foreach(build IN ITEMS current old)
  add_library(driver_${build} MODULE support/simulated_driver.c)
  set_target_properties(driver_${build} PROPERTIES PREFIX "" OUTPUT_NAME ${build} C_STANDARD 99
                        LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}/drivers>")
  # Programs that were not built with a sanitizer load them too.
  target_compile_options(driver_${build} PRIVATE -fno-sanitize=all)
  target_link_options(driver_${build} PRIVATE -fno-sanitize=all LINKER:-soname,libcuda.so.1)
  target_link_libraries(driver_${build} PRIVATE ${CMAKE_DL_LIBS})
endforeach()
target_compile_definitions(driver_old PRIVATE OLD_DRIVER)

# The program, and a caller of the library, with calls into the system that can be made to fail.
add_library(fault_wrappers OBJECT programs/fault_wrappers.c)
foreach(call IN ITEMS malloc realloc calloc opendir rename write fork pipe2 kill prctl)
  target_link_options(fault_wrappers INTERFACE LINKER:--wrap=${call})
endforeach()
add_executable(faulty $<TARGET_OBJECTS:gpuprobe_cli>)
add_dependencies(faulty gpuprobe_cli)
target_link_libraries(faulty PRIVATE fault_wrappers ${CMAKE_DL_LIBS})
add_executable(bystander programs/library_bystander.c)
target_link_libraries(bystander PRIVATE fault_wrappers gpuprobe_static)
set_target_properties(faulty bystander PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>")

get_filename_component(cmake_folder "${CMAKE_COMMAND}" DIRECTORY)
file(CONFIGURE OUTPUT settings.sh @ONLY CONTENT [[
TEST_CC='@CMAKE_C_COMPILER@'
TEST_CFLAGS='@CMAKE_C_FLAGS@'
CONFIGURED_CMAKE_FOLDER='@cmake_folder@'
]])

# What the README's command runs. It is to stay under two minutes on two cores.
set(quick_topics answers backends capture choices cli env env_verdict guide hip_plan inspect launch
    loader machine module one_switch packages plan saved_reports scheduling templates)

# Registers one function of a shell file as a test.
function(add_case name file)
  add_test(NAME ${name} COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/support/run_case.sh"
                                "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/${file}"
                                ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
  if(NOT name STREQUAL "install")
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED installed)
  endif()
  string(REGEX MATCH "^[^.]+" topic ${name})
  if(topic IN_LIST quick_topics)
    set_tests_properties(${name} PROPERTIES LABELS quick)
  endif()
  if(name MATCHES "^real_gpu") # One's contexts would change another's free memory.
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK real_gpu)
  endif()
endfunction()

add_case(install support/fixtures.sh install_for_tests "$<IF:$<BOOL:$<CONFIG>>,$<CONFIG>,none>")
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)

file(GLOB descriptions CONFIGURE_DEPENDS machines/*.machine)
foreach(description IN LISTS descriptions)
  get_filename_component(name "${description}" NAME_WE)
  add_case(machine.${name} support/fixtures.sh check_machine "${description}")
endforeach()

file(GLOB captures CONFIGURE_DEPENDS captures/*.capture)
foreach(capture IN LISTS captures)
  get_filename_component(name "${capture}" NAME_WE)
  add_case(machine.captured-${name} support/fixtures.sh check_capture "${capture}")
endforeach()

file(GLOB case_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" e2e/*.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${case_files})
foreach(file IN LISTS case_files)
  get_filename_component(topic "${file}" NAME_WE)
  file(STRINGS "${file}" cases REGEX "^test_[a-z0-9_]+\\(\\)")
  list(TRANSFORM cases REPLACE "^test_([a-z0-9_]+).*" "\\1")
  foreach(case IN LISTS cases)
    add_case(${topic}.${case} ${file} test_${case})
  endforeach()
endforeach()

# Unit tests see the internal functions, which the products keep static.
add_library(gpuprobe_stages STATIC ../probe/stages.c)
_gpuprobe_use_sources(gpuprobe_stages)
target_include_directories(gpuprobe_stages INTERFACE ../probe)
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  set_target_properties(${name} PROPERTIES C_STANDARD 99)
  target_link_libraries(${name} PRIVATE gpuprobe_stages)
  string(REGEX REPLACE "_test$" "" topic ${name})
  add_test(NAME unit.${topic} COMMAND ${name})
  set_tests_properties(unit.${topic} PROPERTIES LABELS quick)
endforeach()
