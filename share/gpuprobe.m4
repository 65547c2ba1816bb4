# gpuprobe.m4: optional CUDA for Autoconf projects, decided by the gpuprobe program.
# SPDX-License-Identifier: BSD-3-Clause
# serial 2

# GPUPROBE_WITH_CUDA(NAME, [SETTINGS])
#
# Adds --with-cuda=auto|yes|no|DIR. SETTINGS are the component's, as [min-cc=8.0,min-memory=8GB].
# Writes NAME_gpu.h, NAME-gpu.pc and, if CUDA is on, NAME-with-cuda.pc in the top build folder.
# Sets and substitutes:
#   gpuprobe_have_cuda   yes or no
#   CUDACXX, CUDAFLAGS   the compiler that was tried, and the user's flags
#   GPUPROBE_NVCC_FLAGS  the architectures and the host compiler
#   GPUPROBE_CUDA_CPPFLAGS, GPUPROBE_CUDA_LIBS  for host code, and to link with any compiler
# Kernels should depend on NAME-nvcc.stamp, which changes only when their command does.
AC_DEFUN([GPUPROBE_WITH_CUDA], [
AC_REQUIRE([_GPUPROBE_TOOLS])
AC_REQUIRE([_GPUPROBE_CUDA_OPTION])
gpuprobe_target=$GPUPROBE_BUILD_FOR
AS_IF([test "$cross_compiling" = yes && test -z "$GPUPROBE_BUILD_FOR$CUDAARCHS"], [
  AC_MSG_NOTICE([this machine's GPUs say nothing about a cross build; set GPUPROBE_BUILD_FOR])
  gpuprobe_target=none])

AC_MSG_CHECKING([whether to build for CUDA])
AS_IF([gpuprobe_said=`GPUPROBE_BUILD_FOR=$gpuprobe_target CUDACXX=$CUDACXX CC=$CC CXX=$CXX \
         "$GPUPROBE" generate --name "$1" --project-version "${PACKAGE_VERSION:-0}" --output-dir . \
         --choose-toolkit \
         ${gpuprobe_root:+--toolkit-root} ${gpuprobe_root:+"$gpuprobe_root"} \
         --component "cuda,m4_ifnblank([$2], [[$2,]])mode=$gpuprobe_mode" 2>&1`], [], [
  AC_MSG_RESULT([no])
  AC_MSG_ERROR([$gpuprobe_said])])

# By its path, so that an installed copy of the project cannot answer.
AS_IF([test -f "$1-with-cuda.pc"], [
  gpuprobe_have_cuda=yes
  GPUPROBE_NVCC_FLAGS=`PKG_CONFIG_PATH=. $PKG_CONFIG --variable=nvcc_flags "./$1-with-cuda.pc"` ||
    AC_MSG_ERROR([$PKG_CONFIG cannot read $1-with-cuda.pc])
  GPUPROBE_NVCC_FLAGS="$GPUPROBE_NVCC_FLAGS${CUDAHOSTCXX:+ -ccbin $CUDAHOSTCXX}"], [
  gpuprobe_have_cuda=no
  GPUPROBE_NVCC_FLAGS=])
GPUPROBE_CUDA_CPPFLAGS=
GPUPROBE_CUDA_LIBS=
AS_IF([test -f "$1-build-cuda.pc"], [
  test -n "$CUDACXX" || CUDACXX=`$PKG_CONFIG --variable=compiler "./$1-build-cuda.pc"`
  GPUPROBE_CUDA_CPPFLAGS=`$PKG_CONFIG --cflags "./$1-build-cuda.pc"`
  GPUPROBE_CUDA_LIBS=`$PKG_CONFIG --libs "./$1-build-cuda.pc"`
  # The project's distclean need not know of it.
  rm -f "$1-build-cuda.pc"])
AC_MSG_RESULT([$gpuprobe_have_cuda])
AC_MSG_NOTICE([$gpuprobe_said])
AC_SUBST([gpuprobe_have_cuda])
AC_SUBST([GPUPROBE_NVCC_FLAGS])
AC_SUBST([GPUPROBE_CUDA_CPPFLAGS])
AC_SUBST([GPUPROBE_CUDA_LIBS])

gpuprobe_command="$CUDACXX $CUDAFLAGS $GPUPROBE_NVCC_FLAGS"
AS_IF([test "x`cat "$1-nvcc.stamp" 2>/dev/null`" != "x$gpuprobe_command"],
      [AS_ECHO(["$gpuprobe_command"]) >"$1-nvcc.stamp"])
])

# The variables are precious, so that a configure that Make reruns asks for the same.
AC_DEFUN([_GPUPROBE_TOOLS], [
AC_ARG_VAR([GPUPROBE], [the gpuprobe program])
AC_ARG_VAR([GPUPROBE_BUILD_FOR], [native (default), portable, none, or CUDA architectures])
AC_ARG_VAR([CUDAARCHS], [CUDA architectures, unless GPUPROBE_BUILD_FOR is set])
AC_ARG_VAR([CUDACXX], [the CUDA compiler, nvcc])
AC_ARG_VAR([CUDAFLAGS], [flags for nvcc])
AC_ARG_VAR([CUDAHOSTCXX], [the host compiler for nvcc])
AC_ARG_VAR([PKG_CONFIG], [the pkg-config program])
AC_PATH_PROG([GPUPROBE], [gpuprobe])
AS_IF([test -z "$GPUPROBE"], [AC_MSG_ERROR([gpuprobe was not found; install it or set GPUPROBE])])
AC_CHECK_PROGS([PKG_CONFIG], [pkg-config pkgconf])
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config was not found])])
])

# Sets gpuprobe_mode, and gpuprobe_root if a toolkit is named, which then wins over CUDACXX.
AC_DEFUN([_GPUPROBE_CUDA_OPTION], [
AC_ARG_WITH([cuda],
  [AS_HELP_STRING([--with-cuda=auto|yes|no|DIR],
                  [build CUDA code; DIR requires the toolkit there @<:@default=auto@:>@])],
  [], [with_cuda=auto])
gpuprobe_root=
AS_CASE([$with_cuda],
  [auto], [gpuprobe_mode=auto],
  [yes], [gpuprobe_mode=on],
  [no], [gpuprobe_mode=off],
  [gpuprobe_mode=on
   gpuprobe_root=`CDPATH= cd -- "$with_cuda" 2>/dev/null && pwd`
   AS_IF([test -z "$with_cuda" || test -z "$gpuprobe_root"],
         [AC_MSG_ERROR([--with-cuda: '$with_cuda' is not auto, yes, no or a folder])])
   CUDACXX=])
])
