# The templates are compiled into the program, through a header that is made from them.

# Sets `out` to the text of built_in_templates.h, which holds the probe's templates as C strings.
function(_gpuprobe_templates_as_c out root)
  set(rows "")
  foreach(name IN ITEMS build.pc check.cmake exports.cmake gpu.cmake gpu.h gpu.pc with.pc)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/templates/${name}.in")
    file(READ "${root}/templates/${name}.in" text)
    string(REPLACE "\r" "" text "${text}")
    string(REGEX REPLACE "([\\\\\"?])" "\\\\\\1" text "${text}")
    string(REPLACE "\n" "\\n\"\n     \"" text "${text}")
    string(APPEND rows "    {\"${name}.in\",\n     \"${text}\"},\n")
  endforeach()
  set(${out} "\
static const struct {
    const char *name, *text;
} built_in_templates[] = {
${rows}};
" PARENT_SCOPE)
endfunction()

# Sets `out` to the folders that the probe's sources include from, and writes the one made header.
function(_gpuprobe_include_folders out)
  get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
  _gpuprobe_own_folder(made)
  string(APPEND made /embedded)
  _gpuprobe_templates_as_c(header "${root}")
  file(CONFIGURE OUTPUT "${made}/built_in_templates.h" @ONLY CONTENT "@header@")
  set(${out} "${root}/probe" "${root}/probe/include" "${made}" PARENT_SCOPE)
endfunction()
