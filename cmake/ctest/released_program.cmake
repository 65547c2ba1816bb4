# For a build directory whose compiled-in program is that of release 0.1.0, while these scripts are
# newer: that lasts until its next build. The program can say which GPUs fit but cannot book them,
# so these replace two functions of scheduler.cmake, and give each test whole GPUs in turn.

# Asks about each set of needs. The program keeps the driver's answer for the session.
function(_gpuprobe_examine_build folder)
  set(all ${_gpuprobe_build/${folder}/needs})
  list(TRANSFORM all REPLACE ":.*" "")
  foreach(needs IN LISTS all)
    _gpuprobe_consult(code problem . ${_gpuprobe_released_probe} "--request=${folder}/${needs}"
                      ctest "--cache-dir=${folder}/runs" "--session=${_gpuprobe_released_session}")
    cmake_language(EVAL CODE "${code}")
    set(route direct)
    if(problem)
      set(route refused)
      set(answer_skip "${problem}")
    elseif(NOT answer_skip STREQUAL "")
      set(route skip)
    elseif(answer_fitting STREQUAL "")
      set(route plain)
    endif()
    _gpuprobe_keep(_gpuprobe_needs/${needs}/route ${route})
    _gpuprobe_keep(_gpuprobe_needs/${needs}/reason "${answer_skip}")
    _gpuprobe_keep(_gpuprobe_needs/${needs}/fitting "${answer_fitting}")
    _gpuprobe_keep(_gpuprobe_needs/${needs}/names "${answer_names}")
  endforeach()
  _gpuprobe_keep("_gpuprobe_build/${folder}/needs" "")
endfunction()

# Pins the test to the GPUs at the front of the queue, which then go to its back.
function(_gpuprobe_note_direct_test name needs)
  set(queue "${_gpuprobe_needs/${needs}/fitting}")
  set(visible "")
  set(locks "")
  foreach(unused RANGE 1 ${_gpuprobe_needs/${needs}/gpus})
    list(POP_FRONT queue gpu)
    list(APPEND queue ${gpu})
    list(GET _gpuprobe_needs/${needs}/names ${gpu} gpu_name)
    list(APPEND visible "${gpu_name}")
    list(APPEND locks gpuprobe_gpu${gpu}_0)
  endforeach()
  _gpuprobe_keep(_gpuprobe_needs/${needs}/fitting "${queue}")
  list(JOIN visible "," visible)
  __set_tests_properties("${name}" PROPERTIES ENVIRONMENT "CUDA_VISIBLE_DEVICES=${visible}"
                         RESOURCE_LOCK "${locks}")
endfunction()
