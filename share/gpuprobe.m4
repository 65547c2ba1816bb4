# gpuprobe.m4: optional GPU support for Autoconf projects, decided by the gpuprobe program.
# SPDX-License-Identifier: BSD-3-Clause
# serial 3

# GPUPROBE_WITH_CUDA(NAME, [SETTINGS], [DEFAULT])
#
# Adds --with-cuda=auto|yes|no|DIR. SETTINGS are the component's, as [min-cc=8.0,min-memory=8GB].
# DEFAULT is auto, yes or no; auto if left out.
# Writes NAME_gpu.h, NAME-gpu.pc and, if CUDA is on, NAME-with-cuda.pc in the top build folder.
# Sets and substitutes:
#   gpuprobe_have_cuda      yes or no
#   CUDACXX, CUDAFLAGS      the compiler that was tried, and the user's flags
#   GPUPROBE_NVCC_FLAGS     the architectures and the host compiler
#   GPUPROBE_CUDA_CPPFLAGS  the folders of the toolkit's headers
#   GPUPROBE_CUDA_LDFLAGS   the folders of its libraries, and of the driver's stub
#   GPUPROBE_CUDA_LIBS      what links the component with any compiler
# Kernels should depend on NAME-nvcc.stamp, which changes only when their command does.
AC_DEFUN([GPUPROBE_WITH_CUDA], [
AC_REQUIRE([_GPUPROBE_TOOLS])
_GPUPROBE_OPTION([cuda], [CUDA], [$3])
AC_ARG_VAR([CUDAARCHS], [CUDA architectures, unless GPUPROBE_BUILD_FOR is set])
AC_ARG_VAR([CUDACXX], [the CUDA compiler, nvcc])
AC_ARG_VAR([CUDAFLAGS], [flags for nvcc])
AC_ARG_VAR([CUDAHOSTCXX], [the host compiler for nvcc])
AS_IF([test -n "$gpuprobe_root_cuda" && test -n "$CUDACXX"], [
  AC_MSG_NOTICE([--with-cuda=$with_cuda wins over CUDACXX ($CUDACXX)])
  CUDACXX=])
_GPUPROBE_COMPONENT([$1], [cuda], [CUDA], [CUDA], [$2])
GPUPROBE_NVCC_FLAGS=
AS_IF([test $gpuprobe_have_cuda = yes], [
  test -n "$CUDACXX" || CUDACXX=$gpuprobe_compiler
  GPUPROBE_NVCC_FLAGS=`gpuprobe_pkg_config --variable=nvcc_flags "./$1-with-cuda.pc"`
  GPUPROBE_NVCC_FLAGS="$GPUPROBE_NVCC_FLAGS${CUDAHOSTCXX:+ -ccbin $CUDAHOSTCXX}"
  _GPUPROBE_ADD_FOLDER([CUDA], [libraries=cudart])
  _GPUPROBE_ADD_FOLDER([CUDA], [libraries=cuda])])
AC_SUBST([GPUPROBE_NVCC_FLAGS])
AS_ECHO(["$CUDACXX $CUDAFLAGS $GPUPROBE_NVCC_FLAGS"]) | gpuprobe_save "$1-nvcc.stamp"
])

# GPUPROBE_WITH_ROCM(NAME, [SETTINGS], [DEFAULT])
#
# The same for AMD's HIP: --with-rocm, gpuprobe_have_rocm and GPUPROBE_ROCM_{CPPFLAGS,LDFLAGS,LIBS}.
# Kernels are compiled with HIPCXX and GPUPROBE_HIP_FLAGS, which has HIPFLAGS, and depend on
# NAME-hip.stamp.
AC_DEFUN([GPUPROBE_WITH_ROCM], [
AC_REQUIRE([_GPUPROBE_TOOLS])
_GPUPROBE_OPTION([rocm], [ROCm], [$3])
AC_ARG_VAR([GPU_TARGETS], [AMD architectures, unless GPUPROBE_BUILD_FOR is set])
AC_ARG_VAR([HIPCXX], [the HIP compiler, a clang++])
AC_ARG_VAR([HIPFLAGS], [flags for the HIP compiler])
AC_ARG_VAR([ROCM_PATH], [the folder of ROCm, unless --with-rocm names one])
AS_IF([test -n "$gpuprobe_root_rocm"], [
  # The program would go on to another ROCm.
  test -f "$gpuprobe_root_rocm/include/hip/hip_version.h" ||
    AC_MSG_ERROR([--with-rocm: $gpuprobe_root_rocm has no include/hip/hip_version.h])
  ROCM_PATH=$gpuprobe_root_rocm])
_GPUPROBE_COMPONENT([$1], [rocm], [ROCm], [ROCM], [backend=hip,$2])
GPUPROBE_HIP_FLAGS=
AS_IF([test -n "$gpuprobe_compiler"], [
  test -n "$HIPCXX" || HIPCXX=$gpuprobe_compiler
  # Clang was tried with ROCM_PATH in its environment, which Make's may lack.
  GPUPROBE_HIP_FLAGS="${ROCM_PATH:+--rocm-path=$ROCM_PATH }$gpuprobe_compiler_flags"])
AS_IF([test $gpuprobe_have_rocm = yes], [_GPUPROBE_ADD_FOLDER([ROCM], [backend=hip,libraries=amdhip64])])
AC_SUBST([GPUPROBE_HIP_FLAGS])
AS_ECHO(["$HIPCXX $GPUPROBE_HIP_FLAGS"]) | gpuprobe_save "$1-hip.stamp"
])

# GPUPROBE_WITH_ZE(NAME, [SETTINGS], [DEFAULT])
#
# The same for Intel's Level Zero, which has no compiler: --with-ze, gpuprobe_have_ze and
# GPUPROBE_ZE_{CPPFLAGS,LDFLAGS,LIBS}.
AC_DEFUN([GPUPROBE_WITH_ZE], [
AC_REQUIRE([_GPUPROBE_TOOLS])
_GPUPROBE_OPTION([ze], [Level Zero], [$3])
AC_ARG_VAR([ZE_ROOT], [the folder of Level Zero, unless --with-ze names one])
ZE_ROOT=${gpuprobe_root_ze:-$ZE_ROOT}
_GPUPROBE_COMPONENT([$1], [ze], [Level Zero], [ZE], [backend=ze,$2])
AS_IF([test $gpuprobe_have_ze = yes], [_GPUPROBE_ADD_FOLDER([ZE], [backend=ze,libraries=ze_loader])])
])

# _GPUPROBE_ADD_FOLDER(COMPONENT, SETTINGS)
# Adds the folder of a library that the component need not link, for a project's own AC_CHECK_LIB.
m4_define([_GPUPROBE_ADD_FOLDER], [
gpuprobe_file=$gpuprobe_scratch/library-build-folder.pc
rm -f $gpuprobe_file
gpuprobe_generate --name library --output-dir $gpuprobe_scratch --build-for portable \
  --component folder,driver-only,$2 >&AS_MESSAGE_LOG_FD 2>&1
gpuprobe_flags=`gpuprobe_pkg_config --libs-only-L $gpuprobe_file 2>/dev/null`
AS_CASE(["  $GPUPROBE_$1_LDFLAGS "], [*" $gpuprobe_flags "*], [],
        [GPUPROBE_$1_LDFLAGS="$GPUPROBE_$1_LDFLAGS${GPUPROBE_$1_LDFLAGS:+ }$gpuprobe_flags"])])

# _GPUPROBE_OPTION(component, LABEL, DEFAULT)
# Adds --with-component. Sets gpuprobe_mode, and gpuprobe_root_component if a toolkit is named.
m4_define([_GPUPROBE_OPTION], [
m4_bmatch([$3], [^\(auto\|yes\|no\|\) *$], [],
          [m4_fatal([the default of --with-$1 is auto, yes or no, not '$3'])])
AC_ARG_WITH([$1],
  [AS_HELP_STRING([--with-$1=auto|yes|no|DIR],
                  [build for $2; DIR is the toolkit or its include folder
                   @<:@default=]m4_default_nblank([$3], [auto])[@:>@])],
  [], [with_$1=m4_default_nblank([$3], [auto])])
gpuprobe_root_$1=
AS_CASE([$with_$1],
  [auto], [gpuprobe_mode=auto],
  [yes], [gpuprobe_mode=on],
  [no], [gpuprobe_mode=off],
  [gpuprobe_mode=on
   gpuprobe_root_$1=`CDPATH= cd -- "$with_$1" 2>/dev/null && pwd`
   AS_IF([test -z "$with_$1" || test -z "$gpuprobe_root_$1"],
         [AC_MSG_ERROR([--with-$1: '$with_$1' is not auto, yes, no or a folder])])
   # NVIDIA's include is a link to targets/<processor>/include, which people name too.
   gpuprobe_root_$1=`AS_ECHO(["$gpuprobe_root_$1"]) |
     sed -e ['s|/targets/[^/]*/include$|/include|'] -e 's|\(.\)/include$|\1|'`])
])

# _GPUPROBE_COMPONENT(NAME, component, LABEL, COMPONENT, SETTINGS)
# Decides, and writes the project's files for this component and those before it. Sets
# gpuprobe_have_component, GPUPROBE_COMPONENT_*, gpuprobe_compiler and gpuprobe_compiler_flags.
m4_define([_GPUPROBE_COMPONENT], [
AS_IF([test -n "$gpuprobe_lack" && test $gpuprobe_mode != off], [
  test $gpuprobe_mode = auto ||
    AC_MSG_ERROR([$gpuprobe_lack. To build without $3, pass --without-$2.])
  AC_MSG_WARN([building without $3: $gpuprobe_lack])
  gpuprobe_mode=off])
gpuprobe_target=$GPUPROBE_BUILD_FOR
AS_IF([test "$cross_compiling" = yes && test -z "$GPUPROBE_BUILD_FOR"], [
  # One list, so that a back end with no entry in it does not look at this machine.
  gpuprobe_target="$CUDAARCHS;${GPU_TARGETS:-$AMDGPU_TARGETS}"
  AS_CASE([$gpuprobe_target],
    [OFF\;* | off\;*], [gpuprobe_target=],
    [\;], [AC_MSG_NOTICE([this machine's GPUs say nothing about a cross build; set GPUPROBE_BUILD_FOR])
           gpuprobe_target=none])])

AC_MSG_CHECKING([whether to build for $3])
gpuprobe_name="$1"
gpuprobe_notes=$gpuprobe_scratch/project-$gpuprobe_name
AS_MKDIR_P(["$gpuprobe_notes"])
echo "$2,m4_ifnblank([$5], [[$5,]])mode=$gpuprobe_mode" >"$gpuprobe_notes/$2.component"
AS_IF([gpuprobe_write_files >"$gpuprobe_notes/said" 2>&1], [], [
  AC_MSG_RESULT([no])
  gpuprobe_said=`gpuprobe_news`
  AC_MSG_ERROR([$gpuprobe_said
Name a toolkit with --with-$2=DIR, or pass --without-$2.])])

gpuprobe_have_$2=no
gpuprobe_compiler= gpuprobe_compiler_flags=
GPUPROBE_$4_CPPFLAGS= GPUPROBE_$4_LDFLAGS= GPUPROBE_$4_LIBS=
test ! -f "$1-with-$2.pc" || gpuprobe_have_$2=yes
gpuprobe_file="./$1-build-$2.pc"
AS_IF([test -f "$gpuprobe_file"], [
  GPUPROBE_$4_CPPFLAGS=`gpuprobe_pkg_config --cflags "$gpuprobe_file"` ||
    AC_MSG_ERROR([$PKG_CONFIG cannot read $gpuprobe_file])
  GPUPROBE_$4_LDFLAGS=`gpuprobe_pkg_config --libs-only-L "$gpuprobe_file"`
  GPUPROBE_$4_LIBS=`gpuprobe_pkg_config --libs "$gpuprobe_file"`
  gpuprobe_compiler=`gpuprobe_pkg_config --variable=compiler "$gpuprobe_file"`
  gpuprobe_compiler_flags=`gpuprobe_pkg_config --variable=compiler_flags "$gpuprobe_file"`])
# The project's distclean need not know of these.
rm -f "$1-build-cuda.pc" "$1-build-rocm.pc" "$1-build-ze.pc"
AC_MSG_RESULT([$gpuprobe_have_$2])
gpuprobe_said=`gpuprobe_news`
test -z "$gpuprobe_said" || AC_MSG_NOTICE([$gpuprobe_said])
test $gpuprobe_have_$2,$gpuprobe_mode != no,auto ||
  AC_MSG_NOTICE([pass --with-$2 to require $3, with or without a GPU])
AC_SUBST([gpuprobe_have_$2])
AC_SUBST([GPUPROBE_$4_CPPFLAGS])
AC_SUBST([GPUPROBE_$4_LDFLAGS])
AC_SUBST([GPUPROBE_$4_LIBS])
])

# Sets GPUPROBE and PKG_CONFIG, or says in gpuprobe_lack which cannot be had. The variables are
# precious, so that a configure that Make reruns asks for the same.
AC_DEFUN([_GPUPROBE_TOOLS], [
AC_ARG_VAR([GPUPROBE], [the gpuprobe program])
AC_ARG_VAR([GPUPROBE_BUILD_FOR], [native (default), portable, none, or GPU architectures])
AC_ARG_VAR([CC_FOR_BUILD], [the C compiler for programs that run during the build])
AC_ARG_VAR([PKG_CONFIG], [the pkg-config program])
# configure removes a folder of this name as it ends.
gpuprobe_scratch=conf$$gpuprobe
gpuprobe_lack=
AC_CHECK_PROGS([PKG_CONFIG], [pkg-config pkgconf])
test -n "$PKG_CONFIG" || gpuprobe_lack='pkg-config was not found'
AS_IF([test -z "$GPUPROBE"], [_GPUPROBE_COMPILE])
AS_IF([test -z "$GPUPROBE"], [AC_PATH_PROG([GPUPROBE], [gpuprobe])])
test -n "$GPUPROBE" ||
  gpuprobe_lack='gpuprobe was not found, and no gpuprobe.c was compiled; install it or set GPUPROBE'
_GPUPROBE_FUNCTIONS
])

# This file's path from the top source folder. Autoconf would take a folder m4_local for a macro.
m4_define([_GPUPROBE_THIS_FILE], m4_bpatsubst(m4_dquote(m4_dquote(__file__)), [_], [@&t@_]))

# Compiles a bundle's gpuprobe.c for the build machine, without the project's flags.
m4_define([_GPUPROBE_COMPILE], [
gpuprobe_file="$srcdir/_GPUPROBE_THIS_FILE"
for gpuprobe_folder in "${gpuprobe_file%/*}" "$srcdir/gpuprobe" "$srcdir"; do
  gpuprobe_file=$gpuprobe_folder/gpuprobe.c
  # The project may have a file of its own with that name.
  sed 1q "$gpuprobe_file" 2>/dev/null | grep 'GpuProbe.s bundle' >/dev/null || continue
  AC_MSG_CHECKING([whether $gpuprobe_file compiles])
  gpuprobe_compiler=$CC_FOR_BUILD
  test -n "$CC_FOR_BUILD" || test "$cross_compiling" != no || gpuprobe_compiler=$CC
  AS_CASE([`uname -s`], [Linux], [gpuprobe_flags=-ldl], [gpuprobe_flags=])
  AS_IF([${gpuprobe_compiler:-cc} -std=gnu99 -w "$gpuprobe_file" -o gpuprobe-for-build \
           $gpuprobe_flags >&AS_MESSAGE_LOG_FD 2>&1],
        [AC_MSG_RESULT([yes])
         GPUPROBE=`pwd`/gpuprobe-for-build],
        [AC_MSG_RESULT([no; config.log says why, and CC_FOR_BUILD names another compiler])])
  break
done])

# The shell functions of the macros above. In them, $[]1 is the shell's $1.
m4_define([_GPUPROBE_FUNCTIONS], [
# Saves standard input in a file, unless it is there already: a new time would cause rebuilds.
gpuprobe_save () {
  cat >$gpuprobe_scratch/new &&
    { cmp -s $gpuprobe_scratch/new "$[]1" || mv -f $gpuprobe_scratch/new "$[]1"; }
}

# The files are this build's own, and their paths are this machine's.
gpuprobe_pkg_config () {
  gpuprobe_answer=`PKG_CONFIG_PATH=. PKG_CONFIG_SYSROOT_DIR= $PKG_CONFIG "$[]@"` &&
    AS_ECHO(["${gpuprobe_answer% }"])
}

# With the cache, one configure starts each driver once, and tries each compiler once.
gpuprobe_generate () (
  GPUPROBE_BUILD_FOR=$gpuprobe_target
  export GPUPROBE_BUILD_FOR CC CXX CUDACXX HIPCXX ROCM_PATH ZE_ROOT
  "$GPUPROBE" generate --cache-dir $gpuprobe_scratch --choose-toolkit \
    ${gpuprobe_root_cuda:+"--toolkit-root=$gpuprobe_root_cuda"} "$[]@"
)

gpuprobe_write_files () {
  test -n "$GPUPROBE" || { gpuprobe_write_without_program; return; }
  set -- --name "$gpuprobe_name" --project-version "${PACKAGE_VERSION:-0}" --output-dir .
  for gpuprobe_file in "$gpuprobe_notes"/*.component; do
    set -- "$[]@" --component "`cat "$gpuprobe_file"`"
  done
  gpuprobe_generate "$[]@"
}

# What the program has not said before, with configure's options in place of its own and CMake's.
gpuprobe_news () {
  echo >>"$gpuprobe_notes/told"
  grep -v -x -F -f "$gpuprobe_notes/told" "$gpuprobe_notes/said" |
    sed -e "${gpuprobe_root_cuda:+s|--nvcc=\(.*\)/bin/nvcc|--with-cuda=\1|}" \
        -e 's/CMAKE_[[A-Z]]*_COMPILER, //; s/--nvcc=/CUDACXX=/; s/--host-compiler=/CUDAHOSTCXX=/' \
        -e 's/CUDAToolkit_ROOT/--with-cuda/; s/--toolkit-root/--with-cuda/' \
        -e 's/set ROCM_PATH/set --with-rocm/; s/ROCM_PATH,/--with-rocm,/; s/ZE_ROOT/--with-ze/'
  cat "$gpuprobe_notes/said" >>"$gpuprobe_notes/told"
}

# The names and values that the program gives for the target none.
gpuprobe_write_without_program () {
  [gpuprobe_id=`echo "$gpuprobe_name" | sed 's/^[0-9]/_&/; s/[^A-Za-z0-9]/_/g'`]
  gpuprobe_header=`echo "$gpuprobe_id" | tr A-Z a-z`_gpu.h
  gpuprobe_id=`echo "$gpuprobe_id" | tr a-z A-Z`
  gpuprobe_components=`cat "$gpuprobe_notes"/*.component | sed -n 's/,.*//p'`
  gpuprobe_values='status=not-probed usable=0 usable_count=0 device_count=0 nvidia_count=0
    amd_count=0 intel_count=0 min_cc=0 max_cc=0 min_memory_mib=0 driver_cuda_version=0
    hip_status=not-probed hip_usable=0 hip_usable_count=0 hip_architectures=
    ze_status=not-probed ze_usable=0 ze_usable_count=0 ze_architectures='
  for gpuprobe_each in $gpuprobe_components; do rm -f "$gpuprobe_name-with-$gpuprobe_each.pc"; done
  {
    echo "/* Generated by GpuProbe for $gpuprobe_name. Do not edit. */"
    echo "@%:@ifndef ${gpuprobe_id}_GPU_H_INCLUDED"
    echo "@%:@define ${gpuprobe_id}_GPU_H_INCLUDED"
    for gpuprobe_each in `echo $gpuprobe_components | tr a-z A-Z`; do
      echo "@%:@define ${gpuprobe_id}_HAVE_$gpuprobe_each 0"
      echo "@%:@define ${gpuprobe_id}_${gpuprobe_each}_ARCHITECTURES \"\""
    done
    for gpuprobe_each in $gpuprobe_values; do
      gpuprobe_key=`echo ${gpuprobe_each%=*} | tr a-z A-Z`
      gpuprobe_value=${gpuprobe_each@%:@*=}
      test "$gpuprobe_value" = 0 || gpuprobe_value=\"$gpuprobe_value\"
      echo "@%:@define ${gpuprobe_id}_GPU_$gpuprobe_key $gpuprobe_value"
    done
    echo "@%:@define ${gpuprobe_id}_GPU_FOR_EACH_DEVICE(X)"
    echo "@%:@endif"
  } | gpuprobe_save "$gpuprobe_header" || return
  {
    echo "@%:@ Generated by GpuProbe for $gpuprobe_name. Do not edit."
    printf '%s\n' 'prefix=${pcfiledir}' 'includedir=${prefix}'
    printf 'have_%s=0\n' $gpuprobe_components
    printf '%s\n' $gpuprobe_values '' "Name: $gpuprobe_name-gpu" \
      "Description: The GPUs and components that $gpuprobe_name was configured for" \
      "Version: ${PACKAGE_VERSION:-0}" 'Cflags: -I${includedir}'
  } | gpuprobe_save "$gpuprobe_name-gpu.pc"
}
])
