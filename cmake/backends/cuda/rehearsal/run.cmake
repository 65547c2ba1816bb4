# Has CMake enable CUDA in a scratch project, and leaves the file `takeover` or `complaint` in the
# folder. probe/plan/trial.c runs this through the script that holds the real build's settings,
# with: folder, compiler, arguments, architecture, host_compiler, toolkit_root and runtime_folder.
cmake_policy(VERSION 3.20...4.0)
file(REMOVE_RECURSE "${folder}")

# From 3.24, CMake runs a program that starts the driver, even in a build that must touch no
# hardware. An empty file in the library's place makes that program find none.
file(WRITE "${folder}/no-driver/libcuda.so.1" "")
string(REGEX REPLACE ":$" "" library_path "${folder}/no-driver:$ENV{LD_LIBRARY_PATH}")
set(ENV{LD_LIBRARY_PATH} "${library_path}")
foreach(variable IN ITEMS CUDAARCHS CUDAFLAGS CUDAHOSTCXX)
  unset(ENV{${variable}})
endforeach()
set(ENV{CUDACXX} "\"${compiler}\" ${arguments}")
# nvcc looks for its runtime in lib64, which a Python wheel lacks. CMake keeps the flag for links.
if(runtime_folder MATCHES "^(.*)/lib$")
  if(EXISTS "${CMAKE_MATCH_1}/bin/nvcc.profile" AND NOT EXISTS "${CMAKE_MATCH_1}/lib64"
     AND NOT EXISTS "${CMAKE_MATCH_1}/targets")
    set(ENV{NVCC_APPEND_FLAGS} "$ENV{NVCC_APPEND_FLAGS} -L${runtime_folder}")
  endif()
endif()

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
elseif(log MATCHES "CMake Error[^\n]*\n(([^\n]+\n)+)")
  string(REGEX REPLACE "[ \n]+" " " complaint "${CMAKE_MATCH_1}")
endif()
string(STRIP "${complaint}" complaint)
string(SUBSTRING "${complaint}" 0 400 complaint)
if(CMAKE_CUDA_COMPILER_LAUNCHER)
  list(JOIN CMAKE_CUDA_COMPILER_LAUNCHER " " launcher)
  string(APPEND complaint " (with CMAKE_CUDA_COMPILER_LAUNCHER ${launcher})")
endif()
file(WRITE "${folder}/complaint" "${complaint}; see ${folder}/log")
