AC_PREREQ([2.69])
AC_INIT([slurm-guard], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_LN_S
AM_PROG_AR
LT_INIT([disable-static pic-only])
PKG_PROG_PKG_CONFIG

SG_WARNINGS
SG_PART([plugin], [the job_submit plugin])
SG_PART([pam], [the PAM module])
SG_PART([sq], [the queue viewer])
SG_PART([sguard], [the admin tool])

SG_SLURM
SG_LIBRARIES
SG_PLUGIN
SG_PAM
SG_SQ
SG_SGUARD

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
