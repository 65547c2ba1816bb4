# shellcheck shell=bash
# The libraries of gpuprobe inspect, the tools that pack its test files, and its peer.
need_packages libarchive-dev libzstd-dev zlib1g-dev libarchive-tools zstd xz-utils bzip2 pigz
need_conda cuobjdump cuda-cuobjdump
