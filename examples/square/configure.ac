AC_INIT([demo], [1.0.0])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign -Wall -Werror])
AC_PROG_CC

m4_ifndef([GPUPROBE_WITH_CUDA], [m4_fatal([gpuprobe.m4 was not found; set ACLOCAL_PATH])])
GPUPROBE_WITH_CUDA([demo], [min-cc=7.5])
AM_CONDITIONAL([HAVE_CUDA], [test "$gpuprobe_have_cuda" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
