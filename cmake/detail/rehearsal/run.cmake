# Has CMake enable a language in a scratch project, and leaves the file `takeover` or `complaint` in
# the folder. probe/build/trial.c runs this through the script that holds the real build's settings,
# with: folder, compiler, arguments, architecture, host_compiler, toolkit_root and runtime_folder.
#
# The back end's rehearsal.cmake defines three macros, which see those variables:
# prepare_environment for this script, and before_enabling and after_enabling for the project.
cmake_policy(VERSION 3.20...4.0)
file(REMOVE_RECURSE "${folder}")
include("${CMAKE_CURRENT_LIST_DIR}/../../backends/${backend}/rehearsal.cmake")
prepare_environment()
unset(ENV{${language}FLAGS})
set(ENV{${language}CXX} "\"${compiler}\" ${arguments}")

execute_process(
  COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_LIST_DIR}" -B "${folder}/build" -G "${generator}"
          "-Dsettings=${CMAKE_SCRIPT_MODE_FILE}" "-Dcompiler=${compiler}" "-Darguments=${arguments}"
          "-Dhost_compiler=${host_compiler}" "-Dtoolkit_root=${toolkit_root}"
          "-Darchitecture=${architecture}"
  RESULT_VARIABLE result OUTPUT_VARIABLE log ERROR_VARIABLE log)
if(result EQUAL 0)
  file(RENAME "${folder}/build/takeover" "${folder}/takeover")
  file(REMOVE_RECURSE "${folder}/build")
  return()
endif()

# The last words of a build step that failed, else the start of CMake's own error.
file(WRITE "${folder}/log" "${log}")
set(complaint "it failed")
if(log MATCHES "\n *([^ \n][^\n]*)\n *(ninja: build stopped|[a-z]*make[^ ]*: \\*\\*\\*)")
  set(complaint "${CMAKE_MATCH_1}")
elseif(log MATCHES "CMake Error[^\n]*\n(( [^\n]*\n+)+)")
  string(REGEX REPLACE "[ \n]+" " " complaint "${CMAKE_MATCH_1}")
endif()
string(STRIP "${complaint}" complaint)
string(SUBSTRING "${complaint}" 0 400 complaint)
if(CMAKE_${language}_COMPILER_LAUNCHER)
  list(JOIN CMAKE_${language}_COMPILER_LAUNCHER " " launcher)
  string(APPEND complaint " (with CMAKE_${language}_COMPILER_LAUNCHER ${launcher})")
endif()
file(WRITE "${folder}/complaint" "${complaint}; see ${folder}/log")
