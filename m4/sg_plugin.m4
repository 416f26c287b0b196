# SG_PLUGIN: Slurm's source headers, what differs in them between releases, and the plugin folder.
AC_DEFUN([SG_PLUGIN], [
  AC_ARG_WITH([slurm-source],
    [AS_HELP_STRING([--with-slurm-source=DIR], [the source of the installed Slurm, unpacked])])
  AC_ARG_WITH([slurm-plugindir],
    [AS_HELP_STRING([--with-slurm-plugindir=DIR], [Slurm's PluginDir @<:@as built into libslurm@:>@])])
  AS_IF([test "$enable_plugin" = yes], [SG_PLUGIN_SOURCE SG_PLUGIN_PROBES SG_PLUGIN_FOLDER])
  AC_SUBST([SLURM_SOURCE], [$with_slurm_source])
  AC_SUBST([slurmplugindir], [$with_slurm_plugindir])
])

# slurmctld does not start with a plugin built for another release, down to the micro version.
AC_DEFUN([SG_PLUGIN_SOURCE], [
  AS_IF([test -f "$with_slurm_source/src/slurmctld/slurmctld.h" && test -f "$with_slurm_source/META"],
    [with_slurm_source=`cd "$with_slurm_source" && pwd`],
    [AC_MSG_ERROR([m4_normalize([the plugin needs the source of the installed Slurm, which need not
      be built: give --with-slurm-source=DIR (on Debian, "scripts/slurm-source DIR" fetches it),
      or --disable-plugin])])])
  AC_MSG_CHECKING([that the Slurm source is that of the installed Slurm])
  AC_COMPUTE_INT([sg_number], [SLURM_VERSION_NUMBER], [#include <slurm/slurm.h>], [sg_number=0])
  sg_installed=`printf %d.%02d.%d $((sg_number >> 16)) $((sg_number >> 8 & 255)) $((sg_number & 255))`
  sg_source=`[sed -En 's/^[[:blank:]]*(Major|Minor|Micro):[[:blank:]]*//p'] \
    "$with_slurm_source/META" | paste -sd .`
  AS_IF([test "$sg_source" = "$sg_installed"], [AC_MSG_RESULT([$sg_source])], [
    AC_MSG_RESULT([no])
    AC_MSG_ERROR([m4_normalize([$with_slurm_source holds Slurm $sg_source but $sg_installed is
      installed, and slurmctld would not start with that plugin: give --with-slurm-source the
      source of $sg_installed])])])
])

AC_DEFUN([SG_PLUGIN_PROBES], [
  sg_cppflags=$CPPFLAGS
  # Slurm's headers include a config.h, and need nothing from it.
  mkdir -p conftest.slurm && : >conftest.slurm/config.h
  CPPFLAGS="$CPPFLAGS -D_GNU_SOURCE -Iconftest.slurm -isystem $with_slurm_source"
  AC_CHECK_HEADER([src/slurmctld/slurmctld.h], [],
    [AC_MSG_ERROR([the headers in $with_slurm_source do not compile; see config.log])])
  AC_CHECK_DECLS([SELECT_MEMORY], [], [], [#include <slurm/slurm.h>])
  AC_CHECK_MEMBERS([part_record_t.allow_uids_cnt], [], [], [#include <src/slurmctld/slurmctld.h>])
  AC_MSG_CHECKING([whether job_modify can return a message])
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM([#include <src/slurmctld/slurmctld.h>
#include <src/interfaces/job_submit.h>], [return job_submit_g_modify(0, 0, 0, 0);])],
    [AC_MSG_RESULT([yes])
     AC_DEFINE([HAVE_JOB_MODIFY_MESSAGE], [1], [Define if job_modify takes err_msg.])],
    [AC_MSG_RESULT([no])])
  rm -r conftest.slurm
  CPPFLAGS=$sg_cppflags
])

AC_DEFUN([SG_PLUGIN_FOLDER], [
  AC_MSG_CHECKING([for Slurm's plugin folder])
  AS_IF([test -z "$with_slurm_plugindir"], [
    sg_libslurm=`$CC -B"$with_slurm/lib64" -B"$with_slurm/lib" -print-file-name=libslurm.so`
    with_slurm_plugindir=`tr '\0' '\n' <"$sg_libslurm" |
      LC_ALL=C grep -aE -m 1 '^(/.*)?/lib(64|/.*)?/slurm(-wlm)?$'`
    AS_IF([test -z "$with_slurm_plugindir"],
      [AC_MSG_ERROR([not found; give --with-slurm-plugindir])])])
  AC_MSG_RESULT([$with_slurm_plugindir])
])
