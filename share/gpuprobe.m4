# gpuprobe.m4: optional GPU support for Autoconf projects, decided by the gpuprobe program.
# SPDX-License-Identifier: BSD-3-Clause
# serial 5

# GPUPROBE_CHECK(cuda|hip|ze, [SETTINGS], [IF-ON], [IF-OFF])
#
# For a project with options of its own: it adds none, and leaves no file. SETTINGS are the
# component's, as [driver-only,libraries=cuda], and the shell expands them. mode=on makes a failure
# an error, root=DIR names the toolkit, and option=--with-x is what messages call that folder.
# With NAME as CUDA, ROCM or ZE, it sets and substitutes:
#   gpuprobe_have_name      yes or no
#   GPUPROBE_NAME_CPPFLAGS  the folders of the toolkit's headers
#   GPUPROBE_NAME_LDFLAGS   the folders of its libraries, and of the driver's stub
#   GPUPROBE_NAME_LIBS      what links the component with any compiler
#   GPUPROBE_NAME_COMPILER  for kernels, with GPUPROBE_NVCC_FLAGS or GPUPROBE_HIP_FLAGS
AC_DEFUN([GPUPROBE_CHECK], [
AC_REQUIRE([_GPUPROBE_FUNCTIONS])
gpuprobe_name=
m4_case([$1],
  [cuda], [_GPUPROBE_DECIDE([cuda], [CUDA], [CUDA], [$2])],
  [hip], [_GPUPROBE_DECIDE([rocm], [ROCm], [ROCM], [backend=hip,$2])],
  [ze], [_GPUPROBE_DECIDE([ze], [Level Zero], [ZE], [backend=ze,$2])],
  [m4_fatal([$0 takes cuda, hip or ze, not '$1'])])
AS_IF([test $gpuprobe_have = yes], [$3], [$4])
])

# GPUPROBE_WITH_CUDA(NAME, [SETTINGS], [DEFAULT])
#
# The same check behind --with-cuda=auto|yes|no|DIR. DEFAULT is auto, yes or no; auto if left out.
# It writes NAME_gpu.h, NAME-gpu.pc and, if CUDA is on, NAME-with-cuda.pc in the top build folder.
# Kernels are compiled with CUDACXX, CUDAFLAGS and GPUPROBE_NVCC_FLAGS, and should depend on
# NAME-nvcc.stamp, which changes only when their command does. GPUPROBE_FILES lists all the files,
# for DISTCLEANFILES.
AC_DEFUN([GPUPROBE_WITH_CUDA], [
AC_REQUIRE([_GPUPROBE_PROJECT])
_GPUPROBE_WITH([$1], [cuda], [CUDA], [CUDA], [$2], [$3])
_GPUPROBE_IF_KERNELS([$2], [
AC_ARG_VAR([CUDAARCHS], [CUDA architectures, unless GPUPROBE_BUILD_FOR is set])
AC_ARG_VAR([CUDACXX], [the CUDA compiler, nvcc])
AC_ARG_VAR([CUDAFLAGS], [flags for nvcc])
AC_ARG_VAR([CUDAHOSTCXX], [the host compiler for nvcc])
AC_ARG_VAR([GPUPROBE_EXPORTED], [set by gpuprobe env, to mark the variables that it chose])
AS_IF([test -n "$gpuprobe_root" && test -n "$CUDACXX"],
      [AC_MSG_NOTICE([--with-cuda=$with_cuda wins over CUDACXX ($CUDACXX)])])
CUDACXX=${gpuprobe_compiler:-$CUDACXX}
_GPUPROBE_STAMP([$1-nvcc.stamp], [$CUDACXX $CUDAFLAGS $GPUPROBE_NVCC_FLAGS])])
])

# GPUPROBE_WITH_ROCM(NAME, [SETTINGS], [DEFAULT])
#
# The same for AMD's HIP, with --with-rocm. Kernels are compiled with HIPCXX and GPUPROBE_HIP_FLAGS,
# which has HIPFLAGS, and depend on NAME-hip.stamp.
AC_DEFUN([GPUPROBE_WITH_ROCM], [
AC_REQUIRE([_GPUPROBE_PROJECT])
_GPUPROBE_WITH([$1], [rocm], [ROCm], [ROCM], [backend=hip,$2], [$3])
ROCM_PATH=${gpuprobe_root:-$ROCM_PATH}
AC_SUBST([ROCM_PATH])
_GPUPROBE_IF_KERNELS([$2], [
AC_ARG_VAR([GPU_TARGETS], [AMD architectures, unless GPUPROBE_BUILD_FOR is set])
AC_ARG_VAR([GPUPROBE_EXPORTED], [set by gpuprobe env, to mark the variables that it chose])
AC_ARG_VAR([HIPCXX], [the HIP compiler, a clang++])
AC_ARG_VAR([HIPFLAGS], [flags for the HIP compiler])
AC_ARG_VAR([ROCM_PATH], [the folder of ROCm, unless --with-rocm names one])
HIPCXX=${gpuprobe_compiler:-$HIPCXX}
_GPUPROBE_STAMP([$1-hip.stamp], [$HIPCXX $GPUPROBE_HIP_FLAGS])])
])

# GPUPROBE_WITH_ZE(NAME, [SETTINGS], [DEFAULT])
#
# The same for Intel's Level Zero, which has no compiler, with --with-ze.
AC_DEFUN([GPUPROBE_WITH_ZE], [
AC_REQUIRE([_GPUPROBE_PROJECT])
_GPUPROBE_WITH([$1], [ze], [Level Zero], [ZE], [backend=ze,$2], [$3])
])

# _GPUPROBE_IF_KERNELS(SETTINGS, CODE)
m4_define([_GPUPROBE_IF_KERNELS], [m4_bmatch([$1], [driver-only\|run-only], [], [$2])])

# _GPUPROBE_STAMP(FILE, COMMAND)
m4_define([_GPUPROBE_STAMP], [
AS_ECHO(["$2"]) | gpuprobe_save "$1"
gpuprobe_add_files "$1"])

# _GPUPROBE_WITH(NAME, component, LABEL, COMPONENT, SETTINGS, DEFAULT)
# Adds --with-component, and writes the project's files for this component and those before it.
m4_define([_GPUPROBE_WITH], [
m4_bmatch([$6], [^\(auto\|yes\|no\|\) *$], [],
          [m4_fatal([the default of --with-$2 is auto, yes or no, not '$6'])])
AC_ARG_WITH([$2],
  [AS_HELP_STRING([--with-$2=auto|yes|no|DIR],
                  [build for $3; DIR is the toolkit or its include folder
                   @<:@default=]m4_default_nblank([$6], [auto])[@:>@])],
  [], [with_$2=m4_default_nblank([$6], [auto])])
AS_CASE([$with_$2],
  [auto], [gpuprobe_choice=mode=auto],
  [yes], [gpuprobe_choice=mode=on],
  [no], [gpuprobe_choice=mode=off],
  [test -d "$with_$2" || AC_MSG_ERROR([--with-$2: '$with_$2' is not auto, yes, no or a folder])
   gpuprobe_choice="mode=on,root=$with_$2"])
gpuprobe_name="$1"
[gpuprobe_id=`echo "$gpuprobe_name" | sed 's/^[0-9]/_&/; s/[^A-Za-z0-9]/_/g'`]
gpuprobe_header=`echo "$gpuprobe_id" | tr A-Z a-z`_gpu.h
gpuprobe_add_files "$gpuprobe_header" "$1-gpu.pc" "$1-with-$2.pc"
_GPUPROBE_DECIDE([$2], [$3], [$4], [$5,option=--with-$2,$gpuprobe_choice],
                 [Name a toolkit with --with-$2=DIR, or pass --without-$2.])
test "$gpuprobe_have,$with_$2" != no,auto ||
  AC_MSG_NOTICE([pass --with-$2 to require $3, with or without a GPU])
])

# _GPUPROBE_DECIDE(component, LABEL, COMPONENT, SETTINGS, [ADVICE])
# With a gpuprobe_name, that project's files are written too.
m4_define([_GPUPROBE_DECIDE], [
gpuprobe_decide $1 "$2" "m4_normalize([$4])" "$5"
gpuprobe_have_$1=$gpuprobe_have
AC_SUBST([gpuprobe_have_$1])
AC_SUBST([GPUPROBE_$3_CPPFLAGS], [$gpuprobe_cppflags])
AC_SUBST([GPUPROBE_$3_LDFLAGS], [$gpuprobe_ldflags])
AC_SUBST([GPUPROBE_$3_LIBS], [$gpuprobe_libs])
AC_SUBST([GPUPROBE_$3_COMPILER], [$gpuprobe_compiler])
m4_case([$1], [cuda], [AC_SUBST([GPUPROBE_NVCC_FLAGS], [$gpuprobe_compiler_flags])], [rocm], [
# Clang was tried with ROCM_PATH in its environment, which Make's may lack.
gpuprobe_folder=${gpuprobe_compiler:+${gpuprobe_root:-$ROCM_PATH}}
AC_SUBST([GPUPROBE_HIP_FLAGS],
         ["${gpuprobe_folder:+--rocm-path=$gpuprobe_folder }$gpuprobe_compiler_flags"])])
])

# What the GPUPROBE_WITH_* macros share. The variable is precious, so that a configure that Make
# reruns asks for the same.
AC_DEFUN([_GPUPROBE_PROJECT], [
AC_REQUIRE([_GPUPROBE_FUNCTIONS])
AC_ARG_VAR([GPUPROBE_BUILD_FOR], [native (default), portable, none, or GPU architectures])
AC_SUBST([GPUPROBE_FILES], [''])
gpuprobe_find_program
# Make may run it, as in `gpuprobe run`.
AS_IF([test "$gpuprobe_program" = "./$gpuprobe_scratch/gpuprobe"], [
  cp "$gpuprobe_program" gpuprobe-for-build || AC_MSG_ERROR([cannot write gpuprobe-for-build])
  gpuprobe_add_files gpuprobe-for-build
  GPUPROBE=`pwd`/gpuprobe-for-build], [GPUPROBE=$gpuprobe_program])
AC_SUBST([GPUPROBE])
])

# This file's path from the top source folder. Autoconf would take a folder m4_local for a macro.
m4_define([_GPUPROBE_THIS_FILE], m4_bpatsubst(m4_dquote(m4_dquote(__file__)), [_], [@&t@_]))

# The shell functions of the macros above. In them, $[]1 is the shell's $1.
AC_DEFUN([_GPUPROBE_FUNCTIONS], [
# configure removes a folder of this name as it ends.
gpuprobe_scratch=conf$$gpuprobe
gpuprobe_has_searched=no
gpuprobe_sign=

# Sets gpuprobe_program: the user's, else a bundle's, compiled without the project's flags, else the
# one on PATH, else nothing.
gpuprobe_find_program () {
  test $gpuprobe_has_searched = no || return 0
  gpuprobe_has_searched=yes
  gpuprobe_program=$GPUPROBE
  AS_MKDIR_P([$gpuprobe_scratch])
  gpuprobe_file="$srcdir/_GPUPROBE_THIS_FILE"
  for gpuprobe_folder in "${gpuprobe_file%/*}" "$srcdir/gpuprobe" "$srcdir"; do
    test -z "$gpuprobe_program" || return 0
    gpuprobe_file=$gpuprobe_folder/gpuprobe.c
    # The project may have a file of its own with that name.
    sed 1q "$gpuprobe_file" 2>/dev/null | grep 'GpuProbe.s bundle' >/dev/null || continue
    AC_MSG_CHECKING([whether $gpuprobe_file compiles])
    gpuprobe_compiler=$CC_FOR_BUILD
    test -n "$CC_FOR_BUILD" || test "$cross_compiling" != no || gpuprobe_compiler=$CC
    AS_CASE([`uname -s`], [Linux], [gpuprobe_flags=-ldl], [gpuprobe_flags=])
    AS_IF([${gpuprobe_compiler:-cc} -std=gnu99 -w "$gpuprobe_file" -o $gpuprobe_scratch/gpuprobe \
             $gpuprobe_flags >&AS_MESSAGE_LOG_FD 2>&1],
          [AC_MSG_RESULT([yes])
           gpuprobe_program=./$gpuprobe_scratch/gpuprobe],
          [AC_MSG_RESULT([no; config.log says why, and CC_FOR_BUILD names another compiler])])
    break
  done
  test -n "$gpuprobe_program" || gpuprobe_program=`command -v gpuprobe`
}

# gpuprobe_decide COMPONENT LABEL SETTINGS ADVICE: sets gpuprobe_have, _reason, _cppflags, _ldflags,
# _libs, _compiler, _compiler_flags and _root.
gpuprobe_decide () {
  gpuprobe_have=no gpuprobe_reason='switched off' gpuprobe_cppflags= gpuprobe_ldflags=
  gpuprobe_libs= gpuprobe_compiler= gpuprobe_compiler_flags= gpuprobe_root=
  AS_CASE([",$[]3,"], [*,mode=off,* | *,mode=no,*], [gpuprobe_mode=off],
          [*,mode=on,* | *,mode=yes,*], [gpuprobe_mode=on], [gpuprobe_mode=auto])
  test $gpuprobe_mode = off || gpuprobe_find_program
  AS_IF([test -z "$gpuprobe_program" && test $gpuprobe_mode != off], [
    gpuprobe_reason='gpuprobe was not found, and no gpuprobe.c was compiled; install it or set GPUPROBE'
    test $gpuprobe_mode = auto || AC_MSG_ERROR([$gpuprobe_reason. $[]4])
    AC_MSG_WARN([building without $[]2: $gpuprobe_reason])])

  AC_MSG_CHECKING([whether to build for $[]2])
  gpuprobe_notes=$gpuprobe_scratch/project-$gpuprobe_name
  test -n "$gpuprobe_name" || rm -rf "$gpuprobe_notes"
  AS_MKDIR_P(["$gpuprobe_notes"])
  AS_ECHO(["$[]1,$[]3"]) >>"$gpuprobe_notes/components"
  gpuprobe_result=0 gpuprobe_said=
  AS_IF([test -n "$gpuprobe_program"], [
    gpuprobe_answer=`gpuprobe_ask 2>"$gpuprobe_notes/said"` && eval "$gpuprobe_answer"
    gpuprobe_result=$?
    gpuprobe_said=`cat "$gpuprobe_notes/said"`],
    [test -n "$gpuprobe_name"], [gpuprobe_write_without_program])
  AS_IF([test $gpuprobe_result != 0], [
    AC_MSG_RESULT([no])
    AC_MSG_ERROR([$gpuprobe_said
$[]4])])
  # Make may run configure again in another environment. That run gets these arguments, and so takes
  # this build for a package only if the first run did.
  AS_IF([test -z "$GPUPROBE_SIGN" && test -n "$gpuprobe_sign"], [
    GPUPROBE_SIGN=$gpuprobe_sign
    export GPUPROBE_SIGN
    ac_configure_args="$ac_configure_args 'GPUPROBE_SIGN=$gpuprobe_sign'"])
  AC_MSG_RESULT([$gpuprobe_have ($gpuprobe_reason)])
  test -z "$gpuprobe_said" || AC_MSG_NOTICE([$gpuprobe_said])
}

# With the cache, one configure starts each driver once, and tries each compiler once.
gpuprobe_ask () (
  export GPUPROBE_BUILD_FOR CC CXX CPPFLAGS LDFLAGS CUDACXX HIPCXX ROCM_PATH ZE_ROOT
  set -- --cache-dir $gpuprobe_scratch
  test -z "$gpuprobe_name" ||
    set -- "$[]@" --name "$gpuprobe_name" --project-version "${PACKAGE_VERSION:-0}" --output-dir .
  while IFS= read -r gpuprobe_each; do
    set -- "$[]@" --component "$gpuprobe_each"
  done <"$gpuprobe_notes/components"
  test "$cross_compiling" != yes || set -- "$[]@" -- "${host_alias:-unknown}"
  "$gpuprobe_program" autoconf-1 "$[]@"
)

gpuprobe_add_files () {
  for gpuprobe_each; do
    AS_CASE([" $GPUPROBE_FILES "], [*" $gpuprobe_each "*], [],
            [GPUPROBE_FILES="$GPUPROBE_FILES${GPUPROBE_FILES:+ }$gpuprobe_each"])
  done
}

# Saves standard input in a file, unless it is there already: a new time would cause rebuilds.
gpuprobe_save () {
  cat >$gpuprobe_scratch/new &&
    { cmp -s $gpuprobe_scratch/new "$[]1" || mv -f $gpuprobe_scratch/new "$[]1"; }
}

# The names and values that the program gives when it builds for none.
gpuprobe_write_without_program () {
  gpuprobe_id=`echo "$gpuprobe_id" | tr a-z A-Z`
  gpuprobe_components=`sed -n 's/,.*//p' "$gpuprobe_notes/components"`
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
      echo "@%:@define ${gpuprobe_id}_${gpuprobe_each}_TOOLKIT_VERSION \"\""
      echo "@%:@define ${gpuprobe_id}_${gpuprobe_each}_BACKEND \"\""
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
