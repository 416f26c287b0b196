# SG_WARNINGS: WARN_CFLAGS, which every supported gcc and clang accepts.
AC_DEFUN([SG_WARNINGS], [
  WARN_CFLAGS="-Wall -Wextra -Wconversion -Wsign-conversion -Wshadow -Wformat=2 -Wcast-qual"
  WARN_CFLAGS="$WARN_CFLAGS -Wwrite-strings -Wstrict-prototypes -Wmissing-prototypes -Wundef -Wvla"
  AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
  AS_IF([test "$enable_werror" = yes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
  AC_SUBST([WARN_CFLAGS])
])
