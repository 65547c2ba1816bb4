#!/bin/sh
# Stands in for ROCm's Clang; `rocm` in projects.sh installs it. It logs each call, and a compile
# fails with the text of the file `complaint` if there is one.
home=${0%/llvm/bin/*}
echo "$*" >>"$home/calls"
case " $* " in
*' --print-supported-cpus '*) cat "$home/chips" ;;
*' -### '*)
    echo "Found HIP installation: $home, version 0.0.0"
    echo " \"clang\" \"-cc1\" \"-mlink-builtin-bitcode\" \"$home/bitcode/ocml.bc\""
    ;;
*' -fcf-protection=none '*) ;;
*' -fcf-protection'*) echo "error: option 'cf-protection=return' cannot be specified on this target" && exit 1 ;;
*) [ ! -e "$home/complaint" ] || ! cat "$home/complaint" ;;
esac
