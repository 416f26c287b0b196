# SG_SQ: the short name, and what differs in libslurm between releases.
AC_DEFUN([SG_SQ], [
  AC_ARG_ENABLE([sq-alias],
    [AS_HELP_STRING([--disable-sq-alias], [install slurm-sq without the short name sq])],
    [], [enable_sq_alias=yes])
  AM_CONDITIONAL([SQ_ALIAS], [test "$enable_sq_alias" = yes])

  AS_IF([test "$enable_sq" = yes], [
    AC_CHECK_PROG([MSGFMT], [msgfmt], [msgfmt])
    AS_IF([test -z "$MSGFMT"],
      [AC_MSG_ERROR([msgfmt is missing: install gettext, or give --disable-sq])])
    dnl From 25.05.
    AC_CHECK_MEMBERS([node_info_t.alloc_cpus], [], [], [[#include <slurm/slurm.h>]])
    dnl From 24.05.
    sg_saved_libs=$LIBS
    LIBS="$SLURM_LIBS $LIBS"
    AC_CHECK_FUNCS([slurm_job_state_reason_string])
    LIBS=$sg_saved_libs])
])
