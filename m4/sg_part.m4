# SG_PART(NAME, DESCRIPTION): --disable-NAME, $enable_NAME and the conditional BUILD_NAME.
AC_DEFUN([SG_PART], [
  AC_ARG_ENABLE([$1], [AS_HELP_STRING([--disable-$1], [leave out $2])], [], [enable_$1=yes])
  AM_CONDITIONAL([BUILD_]m4_toupper([$1]), [test "$enable_$1" = yes])
])
