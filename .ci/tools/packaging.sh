# shellcheck shell=bash
need_packages debhelper dpkg-dev lintian groff-base meson autoconf automake \
    rpm gcc-i686-linux-gnu libc6-dev-i386-cross
need_conda wheel python=3.12 pip scikit-build-core
need_conda recipes rattler-build conan actionlint
