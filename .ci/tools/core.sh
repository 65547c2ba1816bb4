# shellcheck shell=bash
need_packages build-essential cmake ninja-build git pkgconf strace util-linux valgrind libgtest-dev \
    clang clang-format clang-tidy cmake-format shellcheck
need_conda cmake-oldest cmake=3.20
need_conda cmake-newest 'cmake>=4'
