# shellcheck shell=bash
need_packages debhelper dpkg-dev lintian groff-base meson autoconf automake
need_conda wheel python=3.12 pip scikit-build-core
need_conda recipes rattler-build conan actionlint
