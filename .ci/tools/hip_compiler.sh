# shellcheck shell=bash
# Debian's HIP with Clang 19, and device libraries that are new enough for that Clang.
need_packages hipcc clang-19 clang-tools-19 lld-19 libclang-rt-dev
need_conda device-libs --no-deps rocm-device-libs=6.4.3
