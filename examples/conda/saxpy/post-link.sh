#!/bin/sh
# Describes the installing machine, and says so if the kernels cannot run on it.
"$PREFIX/bin/gpuprobe" refresh "$PREFIX/lib/pkgconfig/saxpy-gpu.pc" 2>>"$PREFIX/.messages.txt"
