# SG_SLURM: where Slurm is installed, and libslurm for the parts that use it.
AC_DEFUN([SG_SLURM], [
  AC_ARG_WITH([slurm],
    [AS_HELP_STRING([--with-slurm=PREFIX], [where Slurm is installed @<:@/usr@:>@])],
    [], [with_slurm=/usr])
  AC_ARG_WITH([slurm-conf],
    [AS_HELP_STRING([--with-slurm-conf=FILE], [slurm.conf @<:@/etc/slurm/slurm.conf@:>@])],
    [], [with_slurm_conf=/etc/slurm/slurm.conf])
  AC_DEFINE_UNQUOTED([SLURM_BINDIR], ["$with_slurm/bin"], [The folder of Slurm's commands.])
  AC_DEFINE_UNQUOTED([SLURM_CONF_PATH], ["$with_slurm_conf"], [Where slurm.conf is by default.])

  SLURM_LIBS=-lslurm
  AS_IF([test "$with_slurm" != /usr], [
    CPPFLAGS="$CPPFLAGS -isystem $with_slurm/include"
    SLURM_LIBS="-L$with_slurm/lib64 -L$with_slurm/lib -lslurm"
    SLURM_LIBS="$SLURM_LIBS -Wl,-rpath,$with_slurm/lib64:$with_slurm/lib"])
  AC_SUBST([SLURM_LIBS])

  AS_CASE([$enable_plugin,$enable_sq,$enable_sguard], [*yes*], [
    AC_CHECK_HEADER([slurm/slurm.h], [], [AC_MSG_ERROR([m4_normalize([
      slurm/slurm.h is missing: install libslurm-dev or slurm-devel, give --with-slurm, or build
      the PAM module alone with --disable-plugin --disable-sq --disable-sguard])])])])
])
