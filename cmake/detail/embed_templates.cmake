# Sets `out` to the text of built_in_templates.h, which holds the probe's templates as C strings.
function(_gpuprobe_templates_as_c out templates_dir)
  set(rows "")
  foreach(name IN ITEMS build.pc.in exports.cmake.in gpu.cmake.in gpu.h.in gpu.pc.in with.pc.in)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${templates_dir}/${name}")
    file(READ "${templates_dir}/${name}" text)
    string(REPLACE "\r" "" text "${text}")
    string(REGEX REPLACE "([\\\\\"?])" "\\\\\\1" text "${text}")
    string(REPLACE "\n" "\\n\"\n     \"" text "${text}")
    string(APPEND rows "    {\"${name}\",\n     \"${text}\"},\n")
  endforeach()
  set(${out} "\
static const struct {
    const char *name, *text;
} built_in_templates[] = {
${rows}};
" PARENT_SCOPE)
endfunction()

# Writes that text to <folder>/built_in_templates.h.
function(_gpuprobe_embed_templates templates_dir folder)
  _gpuprobe_templates_as_c(header "${templates_dir}")
  file(CONFIGURE OUTPUT "${folder}/built_in_templates.h" @ONLY CONTENT "@header@")
endfunction()
