# SG_PAM: Linux-PAM, and the folders of its modules and of systemd's units.
AC_DEFUN([SG_PAM], [
  AC_ARG_WITH([pamdir],
    [AS_HELP_STRING([--with-pamdir=DIR], [PAM's modules @<:@beside pam_deny.so@:>@])])
  AC_ARG_WITH([systemddir],
    [AS_HELP_STRING([--with-systemddir=DIR], [systemd's own folder @<:@/usr/lib/systemd@:>@])],
    [], [with_systemddir=/usr/lib/systemd])
  AS_IF([test "$enable_pam" = yes], [
    AC_CHECK_HEADER([security/pam_ext.h], [],
      [AC_MSG_ERROR([install libpam0g-dev or pam-devel, or give --disable-pam])])
    AC_CHECK_LIB([pam], [pam_start_confdir], [:],
      [AC_MSG_WARN([Linux-PAM is older than 1.4: "make check" leaves out the module])])
    AC_MSG_CHECKING([for PAM's module folder])
    AS_IF([test -z "$with_pamdir"], [
      sg_deny=`$CC -print-file-name=security/pam_deny.so`
      AS_IF([test -f "$sg_deny"], [], [AC_MSG_ERROR([not found; give --with-pamdir])])
      with_pamdir=`realpath "${sg_deny%/*}"`])
    AC_MSG_RESULT([$with_pamdir])])
  AM_CONDITIONAL([HAVE_PAM_CONFDIR], [test "$ac_cv_lib_pam_pam_start_confdir" = yes])
  AC_SUBST([pamdir], [$with_pamdir])
  AC_SUBST([systemddir], [$with_systemddir])
])
