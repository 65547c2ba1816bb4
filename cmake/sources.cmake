# Where the probe's sources and the module's other files are. The bundle has its own version of
# this.
include("${CMAKE_CURRENT_LIST_DIR}/templates.cmake")

# Sets `out` to the path of a file that an install or a test run reads.
function(_gpuprobe_module_file out name)
  set(${out} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}" PARENT_SCOPE)
endfunction()

# Sets `out_arguments` to what a compiler is given to build the program, and `out_files` to all that
# it reads.
function(_gpuprobe_program_sources out_arguments out_files)
  _gpuprobe_include_folders(folders)
  list(GET folders 0 probe)
  list(GET folders -1 made)
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${probe}")
  file(GLOB_RECURSE files "${pattern}/*.[ch]")
  list(TRANSFORM folders PREPEND -I)
  set(${out_arguments} ${folders} "${probe}/program.c" PARENT_SCOPE)
  set(${out_files} ${files} "${made}/built_in_templates.h" PARENT_SCOPE)
endfunction()
