#!/bin/sh
# Describes the installing machine, with a program of this package that needs only the C library.
# The package's own files say not-probed. They stay if the probe fails, if the installer skips this
# script as pixi does, or if GPUPROBE_BUILD_FOR shows that an image for other machines is built.
exec 2>>"$PREFIX/.messages.txt"
case ${GPUPROBE_BUILD_FOR:-native} in
[Nn][Aa][Tt][Ii][Vv][Ee]*)
    version=$("$PREFIX/bin/gpuprobe" --version)
    "$PREFIX/bin/gpuprobe" generate --name gpuprobe --project-version "${version##* }" \
        --build-for native --component cuda,run-only \
        --header-dir "$PREFIX/include" --output-dir "$PREFIX/lib/pkgconfig" ||
        echo "gpuprobe: warning: this machine's GPUs were not described, so gpuprobe_gpu.h says not-probed" >&2
    ;;
esac
