#!/bin/sh
# The one file of post-link.sh that the package does not own.
rm -f "$PREFIX/lib/pkgconfig/gpuprobe-with-cuda.pc"
