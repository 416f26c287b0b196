# SG_SGUARD: the admin tool's libraries. Without libcgroup only "strays" is left out.
AC_DEFUN([SG_SGUARD], [
  have_libcgroup=no
  AS_IF([test "$enable_sguard" = yes], [
    PKG_CHECK_MODULES([HWLOC], [hwloc >= 2])
    PKG_CHECK_MODULES([CGROUP], [libcgroup],
      [have_libcgroup=yes
       AC_DEFINE([HAVE_LIBCGROUP], [1], [Define to build "sguard strays".])],
      [AC_MSG_WARN([libcgroup is missing: leaving out "sguard strays"])])])
  AM_CONDITIONAL([BUILD_STRAYS], [test "$have_libcgroup" = yes])
])
