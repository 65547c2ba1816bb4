# Every back end. The first is the default. detail/backend.cmake says what each folder defines.
_gpuprobe_set(configure backends "cuda;hip;ze")
