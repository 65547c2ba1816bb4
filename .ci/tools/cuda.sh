# shellcheck shell=bash
need_packages clang-19 ccache
need_conda cuda12 cuda-nvcc-impl=12.4
need_conda gcc14 gxx=14
if ! command -v nvcc >/dev/null && [[ ! -x /usr/local/cuda/bin/nvcc ]]; then
    need_conda cuda13 cuda-nvcc-impl=13.0 cuda-driver-dev=13.0
fi
