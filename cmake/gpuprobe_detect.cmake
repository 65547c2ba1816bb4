# gpuprobe_detect([REQUIRED] [QUIET])
#
# Sets GPUPROBE_STATUS, GPUPROBE_USABLE_COUNT and the other values. REQUIRED fails if hardware was
# looked at and no GPU is usable.
function(gpuprobe_detect)
  cmake_parse_arguments(PARSE_ARGV 0 arg "REQUIRED;QUIET" "" "")
  _gpuprobe_check_arguments(gpuprobe_detect "${arg_UNPARSED_ARGUMENTS}" "")
  _gpuprobe_ask_about_target(answer "--question=values\n" ${arg_QUIET})
  _gpuprobe_read_answer(answer)
  if(arg_REQUIRED AND answer_unusable)
    message(FATAL_ERROR "gpuprobe_detect: a usable GPU is required, but the status is "
                        "${answer_verdict}")
  endif()
  if(NOT arg_QUIET)
    _gpuprobe_say_once(STATUS "${answer_verdict}")
  endif()
endfunction()
