# SG_LIBRARIES: what more than one part links with.
AC_DEFUN([SG_LIBRARIES], [
  AS_CASE([$enable_sq,$enable_sguard], [*yes*],
    [PKG_CHECK_MODULES([SMARTCOLS], [smartcols >= 2.32])])
  AM_CONDITIONAL([BUILD_TOOLS], [test "$enable_sq" = yes || test "$enable_sguard" = yes])
  AS_CASE([$enable_pam,$enable_sguard], [*yes*], [PKG_CHECK_MODULES([SYSTEMD], [libsystemd])])
  dnl Only "make check" needs CUnit, and says so itself when it is missing.
  PKG_CHECK_MODULES([CUNIT], [cunit], [], [CUNIT_LIBS=-lcunit])
])
