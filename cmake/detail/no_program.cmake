# Stands in for every answer where the probe could not be built.
foreach(_gpuprobe_field IN ITEMS
        advice architectures asks_backend compiler gpus impossible include_folders libraries notices
        packaging_warning recipe reports switched_off toolkit_version union uses_toolkit
        wants_emulated_report wants_toolchain warn warning)
  set(answer_${_gpuprobe_field} "")
endforeach()
set(answer_verdict "not-probed: the probe could not be built")
set(answer_reason "${answer_verdict}")
set(answer_on 0)
set(answer_protocol none)
set(answer_unusable 1)
set(answer_has_values 1)
set(answer_values_digest none)
set(answer_values STATUS REASON USABLE USABLE_COUNT DEVICE_COUNT)
set(answer_value_STATUS not-probed)
set(answer_value_REASON "the probe could not be built")
set(answer_value_USABLE 0)
set(answer_value_USABLE_COUNT 0)
set(answer_value_DEVICE_COUNT 0)
