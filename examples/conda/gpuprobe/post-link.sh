#!/bin/sh
# Describes the installing machine. Whoever builds an image for other machines sets
# GPUPROBE_BUILD_FOR, and keeps the package's files, which say not-probed.
case ${GPUPROBE_BUILD_FOR:-native} in
[Nn][Aa][Tt][Ii][Vv][Ee]*)
    version=$("$PREFIX/bin/gpuprobe" --version)
    "$PREFIX/bin/gpuprobe" generate --name gpuprobe --project-version "${version##* }" \
        --build-for native --component cuda,run-only \
        --header-dir "$PREFIX/include" --output-dir "$PREFIX/lib/pkgconfig" 2>>"$PREFIX/.messages.txt"
    ;;
esac
