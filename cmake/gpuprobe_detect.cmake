# gpuprobe_detect([BACKEND <hip>] [REQUIRED] [QUIET])
#
# Sets GPUPROBE_STATUS, GPUPROBE_USABLE_COUNT and the other values. REQUIRED fails if hardware was
# looked at and the back end can use no GPU.
function(gpuprobe_detect)
  cmake_parse_arguments(PARSE_ARGV 0 arg "REQUIRED;QUIET" "BACKEND" "")
  _gpuprobe_check_arguments(gpuprobe_detect "${arg_UNPARSED_ARGUMENTS}"
                            "${arg_KEYWORDS_MISSING_VALUES}")
  _gpuprobe_use_backend(backend gpuprobe_detect "${arg_BACKEND}")
  _gpuprobe_current_project_id(project_id)
  _gpuprobe_note_backend(${project_id} ${backend})
  _gpuprobe_ask_about_target(answer ${project_id} "--question=values\n--backend=${backend}\n"
                             ${arg_QUIET})
  _gpuprobe_read_answer(answer)
  if(arg_REQUIRED AND answer_unusable)
    message(FATAL_ERROR "gpuprobe_detect: a usable GPU is required, but the status is "
                        "${answer_verdict}")
  endif()
  if(NOT arg_QUIET)
    _gpuprobe_say_once(STATUS "${answer_verdict}")
  endif()
endfunction()
